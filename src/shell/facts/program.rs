//! The code that a shell, an interpreter or a freshly written file runs, wherever it comes from.

use std::sync::Arc;

use super::embedded::recipes;
use super::launch::{Launch, Run, if_shell};
use crate::base::paths;
use crate::shell::code::Language;
use crate::shell::command::Command;
use crate::shell::programs::{self, Role};
use crate::shell::word::{FETCHED, Word, is_mark};

pub struct ProgramText {
    pub text: Arc<Word>,
    /// `None` for shell.
    pub language: Option<Language>,
    /// For shell text that can be seen, or that another command makes up: how to run it.
    pub launch: Option<Launch>,
}

enum Source {
    Inline,
    Input,
    File,
}

/// `read` gives the content of a file, or of standard input for `-`.
pub fn program_text(command: &Command, read: impl Fn(&Word) -> Arc<Word>) -> Option<ProgramText> {
    let by_purpose = |purpose| command.values_for(purpose);
    let is_runtime = matches!(command.name(), "deno" | "bun" | "go");
    let language = match command.role {
        Role::Shell if command.has_flag("-n|--version|--help") => return None,
        Role::Shell => None,
        Role::Interpreter(_) if command.has_flag("--check|--version|--help") || by_purpose('M').next().is_some() => {
            return None;
        }
        Role::Interpreter(language) => Some(language),
        _ if is_runtime && by_purpose('C').next().is_some() => Some(Language::JavaScript),
        _ if command.matches("make|gmake !--dry-run") => return makefile(command, read),
        _ => return executable(command, read),
    };
    let skipped = usize::from(is_runtime && command.subcommand_text() != "-");
    let is_option = |word: &&Word| is_runtime && word.text.len() > 1 && word.text.starts_with('-');
    let operands: Vec<Word> = command.operands().skip(skipped).skip_while(is_option).cloned().collect();
    let is_inline = match language {
        None => command.has_flag("-c"),
        Some(language) => language == Language::Awk || is_runtime && command.subcommand_text() == "eval",
    };
    // After `sh -s` and `php --`, operands are arguments for the code on standard input.
    let reads_input = match language {
        None => command.has_flag("-s"),
        Some(Language::Php) => command.args.iter().rev().nth(operands.len()).is_some_and(|arg| arg.text == "--"),
        Some(_) => false,
    };
    let (text, source) = match (by_purpose('F').next(), operands.first()) {
        _ if by_purpose('C').next().is_some() => (Arc::new(Word::join(by_purpose('C'), "\n")), Source::Inline),
        (Some(file), _) => (read(file), Source::File),
        (None, Some(text)) if is_inline => (Arc::new(text.clone()), Source::Inline),
        (None, Some(url)) if is_runtime && url.text.starts_with("http") && url.text.contains("://") => {
            (Arc::new(Word::new(FETCHED)), Source::File)
        }
        (None, Some(file)) if file.text != "-" && !reads_input => (read(file), Source::File),
        _ => (read(&Word::new("-")), Source::Input),
    };
    let arguments = match source {
        Source::Inline => operands.into_iter().skip(1).collect(),
        Source::Input => std::iter::once(command.program.clone()).chain(operands).collect(),
        Source::File => operands,
    };
    let in_same_shell = matches!(command.name(), "source" | ".");
    let arguments = Some(arguments).filter(|arguments: &Vec<Word>| !in_same_shell || arguments.len() > 1);
    let launch = shell_launch(&text, &source, arguments).filter(|_| language.is_none());
    Some(ProgramText { text, language, launch: launch.map(|launch| Launch { in_same_shell, ..launch }) })
}

/// A makefile that is piped in, given inline, or that the same command line wrote.
fn makefile(command: &Command, read: impl Fn(&Word) -> Arc<Word>) -> Option<ProgramText> {
    let usual = ["GNUmakefile", "makefile", "Makefile"].map(Word::new);
    let files = command.values("--file").chain(usual.iter().filter(|_| !command.has_flag("--file")));
    let text = command
        .values("--eval")
        .cloned()
        .map(Arc::new)
        .chain(files.map(read))
        .find(|text| !is_unseen(text) || text.origin().is_some())?;
    let launch = Some(if_shell(Word::new(recipes(&text.text, command))));
    Some(ProgramText { text, language: None, launch })
}

/// The made-up path under which a file in any `bin` folder is also known.
pub fn on_path(name: &str) -> String {
    format!("/$PATH/{name}")
}

/// A file that the same command line wrote, run by its path or from a `bin` folder.
fn executable(command: &Command, read: impl Fn(&Word) -> Arc<Word>) -> Option<ProgramText> {
    let name = &command.program.text;
    let text = if name.contains('/') { read(&command.program) } else { read(&Word::new(on_path(name))) };
    if is_unseen(&text) && text.origin().is_none() {
        return None;
    }
    let shebang = text.text.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let role = |word| programs::lookup(&[paths::file_name(word)]).map(|program| program.role);
    let language = shebang.and_then(|line| {
        let runner = line.split(' ').filter_map(role).find(|role| !matches!(role, Role::Wraps(_)));
        match runner {
            Some(Role::Shell) => None,
            Some(Role::Interpreter(language)) => Some(language),
            _ => Some(Language::Other),
        }
    });
    let arguments = std::iter::once(&command.program).chain(&command.args).cloned().collect();
    let launch = shell_launch(&text, &Source::File, Some(arguments)).filter(|_| language.is_none());
    Some(ProgramText { text, language, launch })
}

fn is_unseen(text: &Word) -> bool {
    text.text.chars().all(|c| is_mark(c) || c.is_whitespace())
}

/// A script file that cannot be seen is left alone, even if `cat` brings it. What other programs print ends
/// in a newline, and is walked as the unknown command that it is.
fn shell_launch(text: &Word, source: &Source, arguments: Option<Vec<Word>>) -> Option<Launch> {
    let (is_walked, input) = match source {
        Source::Inline => (true, None),
        Source::Input => (!is_unseen(text) || text.text.ends_with('\n'), Some(None)),
        Source::File => (!is_unseen(text), None),
    };
    is_walked.then(|| Launch {
        run: Run::Script { text: text.clone(), arguments },
        input,
        ..Launch::program(Vec::new())
    })
}
