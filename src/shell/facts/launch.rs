//! The commands and shell text that a command starts.

use std::sync::Arc;

use super::embedded::{embedded_scripts, sent_script};
use super::find;
use crate::base::paths;
use crate::shell::Surroundings;
use crate::shell::code::Language;
use crate::shell::command::Command;
use crate::shell::programs::Role;
use crate::shell::syntax::is_shell;
use crate::shell::syntax::pieces::name_length;
use crate::shell::target::resolve;
use crate::shell::word::{FETCHED, Word, is_mark};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Here,
    /// Another machine, or a container that is already running.
    Remote,
    /// A new container, and the folders that it mounts: each as seen outside, then inside.
    Container(Vec<(Word, String)>),
}

pub enum Run {
    Program(Vec<Word>),
    /// `arguments` starts with `$0`.
    Script {
        text: Word,
        arguments: Option<Vec<Word>>,
    },
}

/// Something to run. What is `None` is inherited.
pub struct Launch {
    pub run: Run,
    pub cwd: Option<Word>,
    pub place: Option<Place>,
    pub input: Option<Option<Arc<Word>>>,
    pub env: Vec<(String, Word)>,
    pub in_same_shell: bool,
}

impl Launch {
    fn new(run: Run) -> Self {
        Self { run, cwd: None, place: None, input: None, env: Vec::new(), in_same_shell: false }
    }

    pub fn program(argv: Vec<Word>) -> Self {
        Self::new(Run::Program(argv))
    }

    pub fn script(text: Word) -> Self {
        Self::new(Run::Script { text, arguments: None })
    }

    /// The text of a shell or git alias, with the arguments that follow its name in `command`.
    pub fn alias(text: &str, command: &Command) -> Self {
        let (text, arguments) = match command.subcommand().filter(|_| command.name() == "git") {
            Some(name) => (
                text.strip_prefix('!').map_or_else(|| format!("git {text}"), str::to_owned),
                command.args.iter().skip_while(|arg| !std::ptr::eq(*arg, name)).cloned().collect(),
            ),
            None => (text.to_owned(), std::iter::once(&command.program).chain(&command.args).cloned().collect()),
        };
        let text = Word::new(format!("{} \"$@\"", text.trim_end_matches([';', ' '])));
        Self::new(Run::Script { text, arguments: Some(arguments) })
    }

    /// In the home folder of another machine.
    fn remote(self, surroundings: &Surroundings) -> Self {
        Self { cwd: Some(Word::new(surroundings.home)), place: Some(Place::Remote), ..self }
    }

    fn without_input(self) -> Self {
        Self { input: Some(None), ..self }
    }
}

pub fn launches(command: &Command, surroundings: &Surroundings) -> Vec<Launch> {
    let scripts = |purpose| command.values_for(purpose).cloned().map(Launch::script);
    let remote = scripts('Y').chain(sent_script(command).map(Word::new).map(if_shell));
    let mut launches: Vec<Launch> = scripts('X').chain(remote.map(|launch| launch.remote(surroundings))).collect();
    let embedded = embedded_scripts(command).into_iter().map(Word::new).filter(|text| !text.text.starts_with(is_mark));
    launches.extend(embedded.map(|text| if_shell(text).without_input()));
    let rest = |own| command.operands().skip(own).cloned().collect::<Vec<_>>();
    let module = command.flags.last().filter(|flag| flag.purpose() == Some('M')).and_then(|flag| flag.value.clone());
    let in_same_shell = matches!(command.name(), "command" | "builtin" | "eval");
    match (command.name(), command.role) {
        // A variable in front, as in `$SUDO rm`, may be empty or a wrapper.
        _ if command.program == Word::unknown() => launches.extend(wrapped(command.args.clone())),
        ("command", _) if command.has_flag("-v|-V") => {}
        ("sudo", _) if command.has_flag("--list|--edit") => {}
        ("xargs" | "gxargs" | "parallel", _) => launches.extend(with_items(command)),
        ("env" | "genv", _) if module.is_some() => {
            launches.push(Launch::script(Word::join(module.iter().chain(&rest(0)), " ")))
        }
        ("screen", _) if module.is_some() => launches.extend(command.operand(0).map(typed)),
        ("tmux", _) => launches.extend(tmux(command)),
        ("hyperfine" | "concurrently", _) => launches.extend(rest(0).into_iter().map(Launch::script)),
        ("at" | "batch", _) => launches.push(Launch::program(vec![Word::new("sh")])),
        ("su" | "sudo" | "doas", _)
            if launches.is_empty() && (command.name() == "su" || command.operands().len() == 0) =>
        {
            launches.extend(shell_on_input(command));
        }
        ("git", _) if alias(command).is_some() => launches.extend(alias(command)),
        (name, _) if name == "hub" || name.starts_with("git-") => {
            let words = ["git"].into_iter().chain(name.strip_prefix("git-")).map(Word::new);
            launches.push(Launch::program(words.chain(command.args.iter().cloned()).collect()));
        }
        ("uv", _) if command.matches("uv run http://*|https://*") => {
            launches.push(Launch::program(vec![Word::new("python"), Word::new("-c"), Word::new(FETCHED)]));
        }
        ("uv", _) if command.matches("uv run") && command.operand(1).is_some_and(is_python_source) => {
            launches.push(Launch::program([vec![Word::new("python")], rest(1)].concat()));
        }
        ("yarn" | "pnpm", _) if command.matches("* exec") && command.operands().len() == 2 => {
            launches.extend(rest(1).into_iter().map(Launch::script));
        }
        ("watch", _) if command.has_flag("--exec") => launches.push(Launch::program(rest(0))),
        (_, Role::LogsIn(own)) => {
            let text = (command.operands().len() > own).then(|| Launch::script(Word::join(&rest(own), " ")));
            launches.extend(text.or_else(|| shell_on_input(command)).map(|launch| launch.remote(surroundings)));
        }
        (_, Role::Wraps(own)) => launches.extend(
            wrapped(rest(own)).map(|launch| contained(command, Launch { in_same_shell, ..launch }, surroundings)),
        ),
        (_, Role::Evaluates(own)) => {
            launches.push(Launch { in_same_shell, ..Launch::script(Word::join(&rest(own), " ")) })
        }
        ("nix" | "gdb", _) | (_, Role::Interpreter(Language::Python)) if module.is_some() => {
            launches.push(Launch::program(
                module.into_iter().chain(rest(if command.name() == "nix" { 1 } else { 0 })).collect(),
            ));
        }
        // A framework's own command line is a script that the interpreter is given.
        (_, Role::Interpreter(_))
            if matches!(
                paths::file_name(command.subcommand_text()),
                "manage.py" | "artisan" | "console" | "rails" | "rake" | "ace"
            ) =>
        {
            launches.push(Launch::program(rest(0)));
        }
        (_, Role::Other) if after_separator(command).is_some() => launches.extend(after_separator(command)),
        _ => launches.extend(find::search(command).into_iter().flat_map(|search| search.commands).map(Launch::program)),
    }
    launches
}

/// Many tools take a command as `tool exec ... -- command`.
fn after_separator(command: &Command) -> Option<Launch> {
    let (own, rest) = command.args.split_at(command.args.iter().position(|arg| arg.text == "--")?);
    let verb = own.iter().take(3).find(|arg| matches!(&*arg.text, "exec" | "x" | "enter" | "ssh" | "shell"))?;
    if verb.text == "ssh" {
        // What follows is handed to ssh, options included.
        return Some(Launch::program([&[verb.clone(), Word::unknown()], &rest[1..]].concat()));
    }
    wrapped(rest.to_vec())
}

fn is_python_source(word: &Word) -> bool {
    word.text == "-" || word.text.ends_with(".py")
}

fn shell_on_input(command: &Command) -> Option<Launch> {
    command.input.as_ref().map(|_| Launch::program(vec![Word::new("sh")]))
}

/// The command in `argv`, after the variables that wrappers such as `env` and `sudo` accept before it.
fn wrapped(mut argv: Vec<Word>) -> Option<Launch> {
    let binding = |word: &Word| {
        let (name, value) = word.text.split_once('=').filter(|(name, _)| name_length(name) == name.len())?;
        Some((name.to_owned(), word.with_text(value)))
    };
    let skipped = argv.iter().take_while(|word| matches!(&*word.text, "-" | "--") || binding(word).is_some()).count();
    let env = argv.drain(..skipped).filter_map(|word| binding(&word)).collect();
    (!argv.is_empty()).then(|| Launch { env, ..Launch::program(argv) })
}

/// Moves a launch into the container, if the wrapper is a container tool.
fn contained(command: &Command, mut launch: Launch, surroundings: &Surroundings) -> Launch {
    if !command.matches("docker*|podman*|nerdctl|kubectl|oc|k|kubecolor") {
        return launch;
    }
    if let (Some(entrypoint), Run::Program(argv)) = (command.value("--entrypoint"), &mut launch.run) {
        argv.insert(0, entrypoint.clone());
    }
    let is_new = command.matches("docker|podman|nerdctl run") || command.matches("docker|podman|nerdctl container run");
    let mount = |word: &Word| {
        let field =
            |keys: &[&str]| word.text.split(',').find_map(|field| keys.iter().find_map(|key| field.strip_prefix(key)));
        let mut parts = word.text.split(':');
        let outside =
            field(&["source=", "src="]).or(parts.next()).filter(|outside| outside.contains('/') || *outside == ".")?;
        let inside = field(&["target=", "dst=", "destination="]).or(parts.next())?;
        Some((resolve(&Word::new(outside), &command.cwd), paths::normalize(inside).into()))
    };
    let place = if is_new {
        Place::Container(command.values("--volume|--mount").filter_map(mount).collect())
    } else {
        Place::Remote
    };
    // The image decides the directory. A container on this machine mostly works in the project or a copy of it.
    let usual = if !is_new && command.matches("docker*|podman*|nerdctl") { surroundings.project } else { "/workdir" };
    let cwd = command.value("--workdir").cloned().unwrap_or_else(|| Word::new(usual));
    Launch { cwd: Some(cwd), place: Some(place), ..launch }
}

/// What `xargs` and `parallel` run.
fn with_items(command: &Command) -> Vec<Launch> {
    let words: Vec<Word> = command.operands().cloned().collect();
    let (words, listed) = words.split_at(words.iter().position(|word| word.text == ":::").unwrap_or(words.len()));
    let is_parallel = command.name() == "parallel";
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

/// Text that may be meant for another program, so what is not shell is no error.
pub(super) fn if_shell(text: Word) -> Launch {
    Launch::script(if is_shell(&text.text) { text } else { Word::new("") })
}

/// Keys typed into a terminal.
fn typed(keys: &Word) -> Launch {
    if_shell(Word::new(keys.text.replace("\\n", "\n").replace("^M", "\n")))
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
            Some(typed(&Word::new(text)))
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
fn alias(command: &Command) -> Option<Launch> {
    let setting = command.flags.iter().filter(|flag| flag.is_global).filter_map(|flag| flag.value.as_ref());
    let mut bodies = setting.filter_map(|word| {
        word.text.strip_prefix("alias.")?.strip_prefix(command.subcommand_text())?.strip_prefix('=')
    });
    Some(Launch::alias(bodies.next_back()?, command))
}
