//! The commands that programs with a grammar of their own start.

use super::find;
use super::launch::{Launch, if_shell};
use crate::shell::Surroundings;
use crate::shell::command::Command;
use crate::shell::word::Word;

pub fn launches(grammar: &str, command: &Command, surroundings: &Surroundings) -> Vec<Launch> {
    let embedded = |text: &str| Launch::embedded(Word::new(text));
    let sent = |text: String| if_shell(Word::new(text)).remote(surroundings);
    match grammar {
        "find" | "fd" => find::search(command).into_iter().flat_map(|it| it.commands).map(Launch::program).collect(),
        "xargs" | "parallel" => with_items(command, grammar == "parallel"),
        "tmux" => Vec::from_iter(tmux(command)),
        "git" => Vec::from_iter(git_alias(command)),
        "sed" => {
            let scripts = command.values("-e").chain(command.subcommand());
            let bare = scripts.map(|script| script.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '$'));
            bare.filter_map(|text| embedded(text.strip_prefix("e ")?)).collect()
        }
        "cron" => {
            command.input.iter().flat_map(|it| it.text.lines()).filter_map(scheduled).flat_map(embedded).collect()
        }
        "ssm" => command.values("--parameters").filter_map(|it| ssm_commands(&it.text)).map(sent).collect(),
        "ansible" => Vec::from_iter(ansible(command).map(sent)),
        _ => Vec::new(),
    }
}

fn ansible(command: &Command) -> Option<String> {
    let arguments = &command.value("--args")?.text;
    if !command.matches("* -m=file|*.file -a=*state=absent*") {
        return Some(arguments.clone());
    }
    let mut settings = arguments.split(' ').filter_map(|setting| setting.split_once('='));
    Some(format!("rm -rf {}", settings.find(|(key, _)| matches!(*key, "path" | "dest" | "name"))?.1))
}

/// The parameters are JSON, or the shorthand `commands=[...]`.
fn ssm_commands(parameters: &str) -> Option<String> {
    let rest = parameters.split_once("command")?.1;
    let list = rest.trim_start_matches('s').trim_start_matches(['"', ':', '=', ' ']);
    let as_json = serde_json::Deserializer::from_str(list).into_iter::<Vec<String>>().next().and_then(Result::ok);
    let items = as_json.unwrap_or_else(|| {
        list.split(',').map(|item| item.trim_matches(['[', ']', '"', '\'', ' ']).to_owned()).collect()
    });
    Some(items.join("\n"))
}

/// The command on a line of a crontab.
fn scheduled(line: &str) -> Option<&str> {
    let fields = match line.chars().next()? {
        '@' => 1,
        '*' | '0'..='9' => 5,
        _ => return None,
    };
    (0..fields).try_fold(line, |rest, _| Some(rest.split_once([' ', '\t'])?.1.trim_start()))
}

/// What `xargs` and `parallel` run.
fn with_items(command: &Command, is_parallel: bool) -> Vec<Launch> {
    let words: Vec<Word> = command.operands().cloned().collect();
    let (words, listed) = words.split_at(words.iter().position(|word| word.text == ":::").unwrap_or(words.len()));
    let replaces = command.has_flag("--replace") || is_parallel && words.iter().any(|word| word.text.contains("{}"));
    let placeholder = command
        .value("-I|--replace")
        .map(|word| &*word.text)
        .or(replaces.then_some("{}"))
        .filter(|text| !text.is_empty());
    let items: Vec<Word> = match command.input.as_deref().filter(|_| !command.has_flag("--arg-file")) {
        _ if !listed.is_empty() => listed[1..].to_vec(),
        Some(input) => {
            let by_line = placeholder.is_some() || is_parallel || input.glob || command.has_flag("--null|--delimiter");
            let items = input.text.split(|c: char| matches!(c, '\n' | '\0') || !by_line && c.is_whitespace());
            items.filter(|item| !item.is_empty()).map(|item| input.with_text(item.trim_matches(['"', '\'']))).collect()
        }
        None => vec![Word::unknown()],
    };
    let echo = [Word::new("echo")];
    let words = if words.is_empty() && !is_parallel { &echo } else { words };
    let commands = match placeholder {
        Some(placeholder) => find::substitute(words, placeholder, &items),
        None if words.is_empty() => items.into_iter().map(|item| vec![item]).collect(),
        None => vec![words.iter().cloned().chain(items).collect()],
    };
    let launch =
        |argv: Vec<Word>| if is_parallel { Launch::script(Word::join(&argv, " ")) } else { Launch::program(argv) };
    commands.into_iter().filter(|_| !command.has_flag("--dry-run")).map(|argv| launch(argv).without_input()).collect()
}

fn tmux(command: &Command) -> Option<Launch> {
    let words = command.operands().skip(1);
    match command.subcommand_text() {
        "send-keys" | "send" => {
            let key = |word: &Word| {
                if matches!(&*word.text, "Enter" | "C-m" | "C-j" | "C-c") {
                    "\n"
                } else if word.text == "Space" {
                    " "
                } else {
                    ""
                }
            };
            let text: String = words.map(|word| if key(word).is_empty() { &*word.text } else { key(word) }).collect();
            Some(Launch::typed(&Word::new(text)))
        }
        "new-session" | "new" | "new-window" | "neww" | "split-window" | "splitw" | "run-shell" | "run"
        | "respawn-pane" => {
            // Options of the command would have been taken for those of tmux.
            let first = command.operand(1)?;
            let argv: Vec<Word> = command.args.iter().skip_while(|arg| !std::ptr::eq(*arg, first)).cloned().collect();
            let is_text = argv.len() == 1 || argv[1].text == ";" || first.text.contains(' ');
            Some(if is_text { Launch::script(first.clone()) } else { Launch::program(argv) })
        }
        _ => None,
    }
}

/// What `git -c alias.x=... x` stands for.
fn git_alias(command: &Command) -> Option<Launch> {
    let setting = command.flags.iter().filter(|flag| flag.is_global).filter_map(|flag| flag.value.as_ref());
    let mut bodies = setting.filter_map(|word| {
        word.text.strip_prefix("alias.")?.strip_prefix(command.subcommand_text())?.strip_prefix('=')
    });
    Some(Launch::alias(bodies.next_back()?, command))
}
