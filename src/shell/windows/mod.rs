//! What PowerShell and cmd have in common, and how programs on Windows are given their arguments.

mod cmdlets;
mod items;
mod shells;

pub use self::cmdlets::Cmdlet;
pub use self::items::{deleted, listed, some_of};
pub use self::shells::program_text;
use super::Surroundings;
use super::syntax::tree::Redirection;
use super::word::{SOME_NAME, Word};
use crate::base::{paths, text};

/// One argument of a PowerShell command.
#[derive(Clone)]
pub enum Argument {
    /// With its dash, and with the value after a colon.
    Parameter(Word, Option<Vec<Word>>),
    Value(Vec<Word>),
    /// Values with commas between them, which a native program gets as one word.
    List(Vec<Word>),
    /// What a script block gives.
    Block(Vec<Word>),
    /// All that follows `--%`.
    Verbatim(Word),
}

impl Argument {
    /// A word that is splatted.
    pub fn of(word: Word) -> Self {
        match word.text.split_once(':').filter(|_| word.text.starts_with('-')) {
            Some((name, value)) => Self::Parameter(Word::new(name), Some(vec![word.with_text(value)])),
            None if word.text.starts_with('-') => Self::Parameter(word, None),
            None => Self::Value(vec![word]),
        }
    }
}

/// The items in the text of a pipe.
pub fn items(text: &Word) -> Vec<Word> {
    text.text.lines().map(|line| text.with_text(line)).collect()
}

/// A path as PowerShell and cmd read it on any system: with `~`, backslashes, and wildcards whatever the quotes.
pub fn as_path(word: &Word, cwd: &Word, home: &str) -> Word {
    let mut text = match word.text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => format!("{home}{rest}"),
        // `D:` is the current folder on that drive, which is its root unless one was entered.
        _ if matches!(word.text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':'] | [_, b':', b'*', ..]) => {
            word.text.replacen(':', ":\\", 1)
        }
        _ => word.text.clone(),
    };
    if !paths::is_windows(&text) && (!paths::is_windows(&cwd.text) || !text.starts_with('\\')) {
        text = text.replace('\\', "/");
    }
    if text.ends_with("*.*") {
        text.truncate(text.len() - 2);
    }
    Word { glob: word.glob || text.trim_start_matches(r"\\?").contains(['*', '?']), ..Word::new(text) }
}

/// An argument of a native program, which is only a path if it looks like one.
pub fn native_argument(word: &Word, cwd: &Word, home: &str) -> Word {
    let is_path = ["~", ".\\", "..\\", home, &cwd.text].iter().any(|start| word.text.starts_with(start));
    let is_pattern = word.text.contains('*') && !word.text.contains(char::is_whitespace);
    if is_path { as_path(word, cwd, home) } else { Word { glob: word.glob || is_pattern, ..word.clone() } }
}

pub fn native_arguments(arguments: &[Argument], cwd: &Word, home: &str) -> Vec<Word> {
    let words = arguments.iter().flat_map(|argument| match argument {
        Argument::Parameter(name, None) => vec![name.clone()],
        Argument::Parameter(name, Some(list)) => vec![Word::join([name, &Word::join(list, ",")], ":")],
        Argument::Value(list) => list.clone(),
        Argument::List(list) => vec![Word::join(list, ",")],
        Argument::Block(_) => Vec::new(),
        Argument::Verbatim(line) => split_line(line),
    });
    words.map(|word| native_argument(&word, cwd, home)).collect()
}

/// Splits a command line at the blanks outside double quotes, and drops the quotes.
pub fn split_line(line: &Word) -> Vec<Word> {
    let mut is_quoted = false;
    let parts = line.text.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    parts.filter(|part| !part.is_empty()).map(|part| line.with_text(part.replace('"', ""))).collect()
}

/// `operator` is as written, with its descriptor.
pub fn redirection(operator: &str, file: &Word) -> Redirection {
    let (stream, operator) = operator.split_at(operator.find(['<', '>']).unwrap_or_default());
    let (operator, word) = match operator.find('&') {
        Some(at) => (&operator[..=at], operator[at + 1..].to_owned()),
        None if file.text.is_empty() || file.text.eq_ignore_ascii_case("nul") => (operator, "/dev/null".to_owned()),
        None if paths::is_windows(&file.text) => (operator, text::shell_quote(&file.text).to_string()),
        None => match &*file.text.replace('\\', "/") {
            path if let Some(rest) = path.strip_prefix("~/") => (operator, format!("~/{}", text::shell_quote(rest))),
            path => (operator, text::shell_quote(path).to_string()),
        },
    };
    Redirection { descriptor: stream.parse().ok(), operator: operator.to_owned(), word, heredoc: None }
}

/// Whether the path is in the registry or on another of PowerShell's drives that hold no files.
pub fn is_provider_path(path: &str) -> bool {
    let drives = ["hklm", "hkcu", "hkcr", "hku", "registry", "env", "cert", "alias", "function", "variable", "wsman"];
    let mut prefixes = path.split('/').filter_map(|part| Some(part.split_once(':')?.0));
    prefixes.any(|prefix| drives.iter().any(|drive| drive.eq_ignore_ascii_case(prefix)))
}

/// The usual value of one of the variables that Windows sets.
pub fn usual_variable(name: &str, surroundings: &Surroundings) -> Option<String> {
    let home = surroundings.home;
    let drive = home.get(..2).filter(|drive| drive.ends_with(':'));
    let system = |dir: &str| format!("{}{dir}", drive.unwrap_or("C:"));
    Some(match name {
        "USERPROFILE" => home.to_owned(),
        "HOMEDRIVE" => drive.unwrap_or_default().to_owned(),
        "HOMEPATH" => home[drive.map_or(0, str::len)..].to_owned(),
        "USERNAME" => paths::file_name(home).to_owned(),
        "APPDATA" => format!("{home}/AppData/Roaming"),
        "LOCALAPPDATA" => format!("{home}/AppData/Local"),
        "ONEDRIVE" => format!("{home}/OneDrive"),
        "TEMP" | "TMP" => surroundings.temp.to_owned(),
        "SYSTEMDRIVE" => system(""),
        "SYSTEMROOT" | "WINDIR" => system("/Windows"),
        "COMSPEC" => system("/Windows/System32/cmd.exe"),
        "PROGRAMFILES" | "PROGRAMW6432" => system("/Program Files"),
        "PROGRAMFILES(X86)" => system("/Program Files (x86)"),
        "PROGRAMDATA" | "ALLUSERSPROFILE" => system("/ProgramData"),
        "PUBLIC" => system("/Users/Public"),
        "COMPUTERNAME" | "ERRORLEVEL" | "DATE" | "TIME" => SOME_NAME.to_string(),
        _ => return None,
    })
}
