//! What a command prints, as far as that can be told.

use std::sync::Arc;

use super::{find, network};
use crate::base::paths;
use crate::shell::Surroundings;
use crate::shell::command::Command;
use crate::shell::programs::Role;
use crate::shell::syntax::unescape;
use crate::shell::target::{Action, resolve};
use crate::shell::word::{DECODED, FETCHED, SESSION, SOME_NAME, UNKNOWN, Word};

/// What a file held before it was appended to: unknown as data, and a comment as a script.
pub const UNSEEN: &str = "#\u{FDD0}";

/// Stands for a listing of every process.
const PROCESS_TABLE: &str = "\u{FDD0} PID";

const MAX_OUTPUT_BYTES: usize = 1 << 20;

/// `serial` tells one temporary file from another. `read` gives the content of a file, or of the input for `-`.
pub fn output(
    command: &Command,
    surroundings: &Surroundings,
    serial: usize,
    read: impl Fn(&Word) -> Arc<Word>,
) -> Word {
    let first = command.subcommand();
    let line = |word: &Word| word.with_text(format!("{}\n", word.text));
    let text = |text: &str| Word::new(format!("{text}\n"));
    match (command.name(), first) {
        ("echo", _) => echo(&command.args),
        ("printf", _) => printf(command.args.strip_prefix(&[Word::new("--")]).unwrap_or(&command.args)),
        ("cat" | "pv", Some(_)) => {
            let mut all = Word::new("");
            for content in command.operands().map(read) {
                if all.text.len() + content.text.len() > MAX_OUTPUT_BYTES {
                    return product(command);
                }
                all.append(&content);
            }
            all
        }
        ("cat" | "pv" | "tee", _) => (*read(&Word::new("-"))).clone(),
        (
            "cd" | "pushd" | "popd" | "export" | "local" | "set" | "unset" | "true" | "false" | ":" | "test" | "["
            | "exit" | "return" | "read" | "shift" | "sleep" | "mkdir" | "rm" | "cp" | "mv" | "chmod" | "touch",
            _,
        ) => Word::new(""),
        ("pwd", _) => line(&command.cwd),
        ("whoami" | "logname", _) => text(paths::file_name(surroundings.home)),
        ("id", _) if command.has_flag("-n") => text(paths::file_name(surroundings.home)),
        ("date" | "id" | "hostname" | "uname" | "nproc" | "uuidgen" | "seq" | "arch", _) => {
            text(&SOME_NAME.to_string())
        }
        ("printenv", Some(name)) if name.text == "HOME" => text(surroundings.home),
        ("pidof" | "pgrep", Some(name)) if matches!(&*name.text, "init" | "systemd" | "launchd" | "." | "") => {
            text("1")
        }
        // The ids of all processes start with that of init.
        ("ps", _) if command.matches("ps -e|-A|-x -o=pid|pid=") => text(&format!("1\n{SOME_NAME}")),
        ("ps", _) if command.matches("ps aux|ax|axu|auxww") || command.matches("ps -e|-A") => text(PROCESS_TABLE),
        ("awk", Some(program)) if prints_column(program) && read(&Word::new("-")).text.trim_end() == PROCESS_TABLE => {
            text(&format!("1\n{SOME_NAME}"))
        }
        ("mktemp", _) => line(&temporary(command, surroundings, serial)),
        ("which" | "command" | "type", Some(name)) => text(&format!("/usr/bin/{}", name.text)),
        ("realpath" | "readlink", Some(path)) if command.name() == "realpath" || !command.flags.is_empty() => {
            line(&resolve(path, &command.cwd))
        }
        ("dirname", Some(path)) if !path.is_unbounded() => line(&path.with_text(
            paths::parent(path.text.trim_end_matches('/')).unwrap_or(if path.text.starts_with('/') {
                "/"
            } else {
                "."
            }),
        )),
        ("basename", Some(path)) if path.known && !path.glob => {
            let name = paths::file_name(&path.text);
            text(command.operand(1).and_then(|suffix| name.strip_suffix(&suffix.text)).unwrap_or(name))
        }
        ("basename", Some(path)) if !path.is_unbounded() => text(&SOME_NAME.to_string()),
        ("git", _) if command.matches("git rev-parse --show-toplevel") => line(&repository(command, surroundings)),
        ("git", _) if command.matches("git rev-parse --git-dir|--git-common-dir|--absolute-git-dir") => {
            text(&format!("{}/.git", repository(command, surroundings).text))
        }
        ("git", _) if command.matches("git rev-parse --short") => text(&SOME_NAME.to_string()),
        _ if prints_settings(command) => text(&format!("SETTING={UNKNOWN}")),
        _ => listing(command).map_or_else(|| line(&product(command)), |names| line(&Word::join(&names, "\n"))),
    }
}

/// Where the text that a command makes, whether it prints or saves it, comes from.
pub fn product(command: &Command) -> Word {
    let input = command.input.as_deref();
    let reads = command.targets.iter().filter(|target| target.action == Action::Read);
    let inherited = reads.filter_map(|target| target.content.as_deref()).chain(input).find_map(Word::origin);
    match (command.name(), input) {
        ("tee" | "sponge" | "dd", Some(input)) => input.clone(),
        _ if network::is_client(command) || !command.requests.is_empty() => Word::new(FETCHED),
        _ if inherited != Some(FETCHED) && is_decoder(command) => Word::new(DECODED),
        _ if command.role == Role::Shell && !command.has_flag("-c") && command.operands().len() == 0 => {
            Word::new(SESSION)
        }
        _ => Word::new(inherited.unwrap_or(UNKNOWN)),
    }
}

/// Whether an awk program prints the column of process ids for every line.
fn prints_column(program: &Word) -> bool {
    matches!(program.text.replace(' ', "").trim_start_matches("NR>1"), "{print$1}" | "{print$2}")
}

fn is_decoder(command: &Command) -> bool {
    match command.name() {
        "base64" | "gbase64" | "base32" | "basenc" | "openssl" => command.has_flag("-d"),
        "gzip" | "bzip2" | "xz" | "zstd" | "brotli" | "lz4" => command.has_flag("-d"),
        "gpg" | "gpg2" | "age" => command.has_flag("-d"),
        "xxd" => command.has_flag("-r"),
        "uudecode" | "zcat" | "bzcat" | "xzcat" | "zstdcat" | "gunzip" | "bunzip2" | "unxz" | "rev" => true,
        "tr" => !command.has_flag("-d|-s") && command.input.as_ref().is_some_and(|input| input.known),
        _ => false,
    }
}

/// Whether it prints shell code that only sets a tool up, as `ssh-agent` and `pyenv init -` do.
fn prints_settings(command: &Command) -> bool {
    const WORDS: &[&str] = &[
        "init",
        "virtualenv-init",
        "env",
        "shellenv",
        "hook",
        "shell.bash",
        "shell-hook",
        "activate",
        "export",
        "completion",
        "completions",
        "docker-env",
        "export-credentials",
        "signin",
        "print-dev-env",
    ];
    !network::is_client(command)
        && (matches!(
            command.name(),
            "ssh-agent" | "dircolors" | "keychain" | "dbus-launch" | "lesspipe" | "path_helper"
        ) || command.role != Role::Filters && command.operands().take(2).any(|word| WORDS.contains(&&*word.text)))
}

/// Patterns for the file names that a command lists, or lets through.
fn listing(command: &Command) -> Option<Vec<Word>> {
    let some_below = |root: &str| Word::pattern(format!("{root}/**/{SOME_NAME}"));
    let piped = command.input.as_deref().filter(|input| input.glob);
    match (command.name(), piped) {
        ("sort" | "uniq" | "tac" | "tr", Some(names)) => Some(vec![names.clone()]),
        ("grep" | "egrep", Some(names)) if command.has_flag("-v") => Some(vec![names.clone()]),
        ("grep" | "egrep" | "head" | "tail", Some(names)) => {
            let narrow = |name: &str| name.strip_suffix('*').map_or(name.to_owned(), |dir| format!("{dir}{SOME_NAME}"));
            Some(names.text.lines().map(|name| Word::pattern(narrow(name))).collect())
        }
        ("ls", _) if command.operands().len() == 0 => Some(vec![Word::pattern("*")]),
        ("ls", _) => {
            let listed =
                |word: &Word| if word.glob || command.has_flag("-d") { word.clone() } else { Word::pattern(SOME_NAME) };
            Some(command.operands().map(listed).collect())
        }
        ("grep" | "rg" | "ag", _) if command.has_flag("-l|-L|--files") => {
            let roots: Vec<Word> = command.targets.iter().map(|target| some_below(&target.path)).collect();
            Some(if roots.is_empty() { vec![some_below(".")] } else { roots })
        }
        ("git", _) if command.matches("git ls-files") || command.has_flag("--name-only") => Some(vec![some_below(".")]),
        _ => find::search(command).filter(|search| search.commands.is_empty()).map(|search| search.found),
    }
}

/// The root of the repository that `command` runs in, which the same command line may only just have made.
fn repository(command: &Command, surroundings: &Surroundings) -> Word {
    let dir = &command.cwd;
    let on_disk = (dir.known && !command.is_remote).then(|| surroundings.disk.repository_root(&dir.text)).flatten();
    let project = paths::below(&dir.text, surroundings.project).map(|_| surroundings.project.to_owned());
    on_disk.or(project).map_or_else(|| dir.clone(), Word::new)
}

fn temporary(command: &Command, surroundings: &Surroundings, serial: usize) -> Word {
    let template = command.subcommand().map_or("tmp.", |template| template.text.trim_end_matches('X'));
    let is_in_temp = command.subcommand().is_none() || command.has_flag("-t|--tmpdir");
    let dir = command
        .value("-p|--tmpdir")
        .map_or(if is_in_temp { surroundings.temp } else { &command.cwd.text }, |dir| &dir.text);
    Word::new(paths::join(dir, &format!("{template}{serial}{SOME_NAME}")))
}

fn echo(args: &[Word]) -> Word {
    let is_option = |arg: &&Word| {
        arg.text.strip_prefix('-').is_some_and(|rest| !rest.is_empty() && rest.trim_matches(['n', 'e', 'E']).is_empty())
    };
    let (options, words) = args.split_at(args.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.text.contains(letter));
    let line = Word::join(words, " ");
    let text = if has('e') { unescape(&line.text, false) } else { line.text.clone() };
    line.with_text(text + if has('n') { "" } else { "\n" })
}

/// The format and its arguments. Widths are ignored.
pub fn printf(args: &[Word]) -> Word {
    let mut output = Word::new("");
    let Some((format, values)) = args.split_first() else { return output };
    // A NUL separates items as a newline does, and would end the decoding.
    let format =
        unescape(&format.text.strip_suffix("\\0").map_or(format.text.clone(), |head| format!("{head}\n")), false);
    let mut values = values.iter();
    loop {
        let (before, mut rest) = (values.len(), &*format);
        while let Some((text, directive)) = rest.split_once('%') {
            output.append(&Word::new(text));
            let mut directive =
                directive.trim_start_matches(|c: char| c.is_ascii_digit() || "-+#.".contains(c)).chars();
            match directive.next() {
                Some('%') => output.text.push('%'),
                Some('b') => {
                    output.append(&Word::new(values.next().map_or(String::new(), |value| unescape(&value.text, false))))
                }
                _ => values.next().into_iter().for_each(|value| output.append(value)),
            }
            rest = directive.as_str();
        }
        output.append(&Word::new(rest));
        if output.text.len() > MAX_OUTPUT_BYTES {
            return Word::new(format!("{UNKNOWN}\n"));
        }
        if values.len() == 0 || values.len() == before {
            return output;
        }
    }
}
