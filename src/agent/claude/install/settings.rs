//! One of Claude Code's settings files, read as the client reads it.

use super::launcher::{self, IfMissing};
use crate::base::diagnostic::Diagnostic;
use crate::base::json;
use crate::base::paths;
use crate::sys::files;
use serde_json::{Value, json};

pub(super) const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Settings {
    pub path: String,
    /// Always an object.
    pub value: Value,
}

/// One entry of `hooks.<event>[group].hooks`.
pub struct Handler<'a> {
    pub event: &'a str,
    pub(super) group: usize,
    pub(super) index: usize,
    pub matcher: &'a Value,
    pub fields: &'a Value,
}

impl Settings {
    /// A file that does not exist has no settings.
    pub fn read(path: &str) -> Result<Self, Diagnostic> {
        let text = files::optional(files::read_text(path, MAX_FILE_BYTES));
        let text = text.map_err(|error| Diagnostic::new(format!("cannot read {path}: {error}")))?;
        Self::parse(path, &text.unwrap_or_default())
    }

    pub fn parse(path: &str, text: &str) -> Result<Self, Diagnostic> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let value = match text.trim_ascii() {
            "" => json!({}),
            _ => json::parse(text.as_bytes()).map_err(|error| syntax_error(path, text, &error))?,
        };
        if !value.is_object() || text.starts_with('\u{feff}') {
            return Err(Diagnostic::new("the settings are not a JSON object").at(path, text, 1, 1));
        }
        Ok(Self { path: path.to_owned(), value })
    }

    pub fn handlers(&self) -> impl Iterator<Item = Handler<'_>> {
        self.value["hooks"].as_object().into_iter().flatten().flat_map(|(event, groups)| {
            elements(groups).flat_map(move |(group, entry)| {
                let matcher = &entry["matcher"];
                elements(&entry["hooks"]).map(move |(index, fields)| Handler { event, group, index, matcher, fields })
            })
        })
    }

    pub fn if_missing(&self) -> Option<IfMissing> {
        IfMissing::of(self.handlers().filter_map(|handler| handler.fields["command"].as_str()))
    }

    /// The handlers that run every hook. `binary` names rhook too, whatever its file is called.
    pub fn dispatchers<'a>(&'a self, binary: &'a str) -> impl Iterator<Item = Handler<'a>> {
        self.handlers().filter(move |handler| handler.is_dispatcher(binary))
    }
}

impl Handler<'_> {
    pub fn command(&self) -> &str {
        self.fields["command"].as_str().unwrap_or_default()
    }

    /// Whether this is `rhook run` with no script, as `install` writes it or as a person would.
    pub fn is_dispatcher(&self, binary: &str) -> bool {
        let program = match self.fields.get("args") {
            Some(args) => {
                let known = [json!(["run"]), json!(["run", "--project"]), json!(["run", "--managed"])];
                known.contains(args).then(|| self.command())
            }
            None if launcher::is_launcher(self.command()) => return true,
            None => {
                let line = self.command().trim();
                line.strip_suffix(" --project").unwrap_or(line).strip_suffix(" run").and_then(single_word)
            }
        };
        program.is_some_and(|program| is_rhook(program, binary))
    }

    /// What it runs, for people to recognise.
    pub fn summary(&self) -> String {
        let target = ["command", "url", "tool", "type"].iter().find_map(|key| self.fields[key].as_str());
        let args = self.fields["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        target.into_iter().chain(args).collect::<Vec<_>>().join(" ")
    }
}

/// The elements of a list with their positions. Anything else has none.
pub(super) fn elements(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}

pub fn is_rhook(program: &str, binary: &str) -> bool {
    paths::file_name(program) == "rhook" || (!program.is_empty() && program == binary)
}

/// A shell word without its quotes. Anything longer is someone's own wrapper around rhook.
pub fn single_word(text: &str) -> Option<&str> {
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner: &&str| !inner.contains(quote));
    ['"', '\''].into_iter().find_map(unquoted).or_else(|| (!text.contains([' ', ';', '|', '&'])).then_some(text))
}

fn syntax_error(path: &str, text: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    // The parser counts bytes, and people count characters.
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let hint = if rest.starts_with(['/', '#']) {
        Some("Claude Code allows no comments")
    } else {
        (cause == "trailing comma").then_some("remove the comma before this")
    };
    let fault = Diagnostic::new(format!("this is not valid JSON: {cause}")).hint(hint.map(str::to_owned));
    fault.at(path, text, error.line().max(1), before.chars().count() + 1)
}
