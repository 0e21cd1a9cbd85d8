//! What rhook wants in an agent's file, how the file departs from that, and the edit that mends it.

use crate::agent::claude::install::{Blanks, Editor, HandlerPosition, Settings, is_rhook, single_word};
use crate::base::diagnostic::Diagnostic;
use crate::base::{json, text};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Opens a plugin that rhook wrote.
const PLUGIN_MARK: &str = "// Written by `rhook install";
/// Keys that keep an agent from calling a handler, or from waiting for its verdict.
const DISARMING_KEYS: [&str; 2] = ["async", "matcher"];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entries {
    /// An entry is a handler, or a group with one handler under `hooks`.
    Handlers {
        by_event: Map<String, Value>,
        has_version: bool,
        allows_comments: bool,
    },
    Plugin(String),
}

/// An agent's file, and rhook's handlers in it. A plugin has none.
#[derive(Default)]
pub struct HandlerFile {
    pub path: String,
    pub value: Value,
    pub handlers: Vec<OwnHandler>,
}

pub struct OwnHandler {
    pub event: String,
    pub position: HandlerPosition,
    pub matcher: Value,
    pub fields: Value,
}

/// Whether a handler runs every hook: as `install` writes it, or as an agent copies it from Claude Code's.
fn is_own(handler: &Value, binary: &str) -> bool {
    if let (Some(program), Some(args)) = (handler["exec"].as_str(), handler["args"].as_array()) {
        return is_rhook(program, binary) && args.len() == 3 && args[1] == "--agent";
    }
    let line = handler["command"].as_str().unwrap_or_default().trim().trim_start_matches("& ");
    let (program, rest) = line.split_at(line.find(" run").unwrap_or(line.len()));
    let known = line.strip_prefix(&text::shell_quote(binary));
    let args = known.or(single_word(program).filter(|program| is_rhook(program, binary)).map(|_| rest));
    let words = args.map(|args| Vec::from_iter(args.split(['|', ';']).next().unwrap_or_default().split_whitespace()));
    matches!(words.as_deref(), Some([] | ["run"] | ["run", "--agent", _] | ["run", "--agent", _, "--env", ..]))
}

impl OwnHandler {
    fn sees_everything(&self) -> bool {
        self.matcher.is_null() || self.matcher == "" || self.matcher == "*"
    }

    /// A longer timeout and keys that do no harm are the user's to choose.
    fn corrections<'a>(&self, entry: &'a Value) -> Vec<(&'a str, Option<Value>)> {
        let is_right = |key: &str, value: &Value| match value.as_f64().filter(|_| key.starts_with("timeout")) {
            Some(least) => self.fields[key].as_f64() >= Some(least),
            None => self.fields[key] == *value,
        };
        let wanted = entry["hooks"].get(0).unwrap_or(entry).as_object().into_iter().flatten();
        let wrong = wanted.filter(|(key, value)| !is_right(key, value));
        let is_set = |key: &&str| !self.fields[*key].is_null() && self.fields[*key] != false;
        let disarming = DISARMING_KEYS.into_iter().filter(is_set).map(|key| (key, None));
        wrong.map(|(key, value)| (key.as_str(), Some(value.clone()))).chain(disarming).collect()
    }
}

impl Entries {
    pub fn read(&self, path: &str, text: &str, binary: &str) -> Result<HandlerFile, Diagnostic> {
        let mut file = HandlerFile { path: path.to_owned(), ..HandlerFile::default() };
        let Self::Handlers { allows_comments, .. } = self else { return Ok(file) };
        let plain = allows_comments.then(|| json::without_comments(text));
        // The hints speak of Claude Code.
        let parsed = Settings::parse(path, plain.as_deref().unwrap_or(text));
        file.value = parsed.map_err(|error| error.hint(None))?.value;
        for (event, entries) in file.value["hooks"].as_object().into_iter().flatten() {
            for (at, entry) in entries.as_array().into_iter().flatten().enumerate() {
                let group = entry["hooks"].as_array();
                let handlers = group.map_or(std::slice::from_ref(entry), Vec::as_slice).iter().enumerate();
                file.handlers.extend(handlers.filter(|(_, fields)| is_own(fields, binary)).map(|(index, fields)| {
                    let (position, matcher) = ((at, group.map(|_| index)), entry["matcher"].clone());
                    OwnHandler { event: event.clone(), position, matcher, fields: fields.clone() }
                }));
            }
        }
        Ok(file)
    }

    /// How a file with this `text` falls short, a sentence each.
    pub fn differences(&self, file: &HandlerFile, text: &str) -> Vec<String> {
        let by_event = match self {
            Self::Plugin(wanted) if text::with_unix_line_ends(text.to_owned()) == *wanted => return Vec::new(),
            Self::Plugin(_) if text.is_empty() => return vec!["rhook's plugin is missing".to_owned()],
            Self::Plugin(_) => return vec!["the plugin is not the one that rhook writes".to_owned()],
            Self::Handlers { by_event, .. } => by_event,
        };
        let difference = |(event, wanted): (&String, &Value)| {
            let fault = match Vec::from_iter(file.handlers.iter().filter(|handler| handler.event == *event))[..] {
                [] => "rhook's handler is missing".to_owned(),
                [one] if !one.sees_everything() => format!("the matcher {} hides events from rhook", one.matcher),
                [one] => format!("`{}` is not as rhook wrote it", one.corrections(wanted).first()?.0),
                _ => "rhook is registered twice".to_owned(),
            };
            Some(format!("{event}: {fault}"))
        };
        by_event.iter().filter_map(difference).collect()
    }

    /// `text` with these entries, or if they are not `wanted` with none of rhook's, and all else as it was.
    pub fn edited(
        &self,
        file: &HandlerFile,
        text: &str,
        wanted: bool,
        blanks: &mut Blanks,
    ) -> Result<String, Diagnostic> {
        let (by_event, has_version) = match self {
            Self::Handlers { by_event, has_version, .. } => (by_event, *has_version),
            Self::Plugin(plugin) if text.is_empty() || text.contains(PLUGIN_MARK) => {
                return Ok(if wanted { plugin.clone() } else { String::new() });
            }
            Self::Plugin(_) if wanted => return Err(Diagnostic::new(format!("{} is not rhook's; move it", file.path))),
            Self::Plugin(_) => return Ok(text.to_owned()),
        };
        let mut missing = if wanted { by_event.clone() } else { Map::new() };
        let mut editor = Editor::new(&file.path, &file.value, text, missing.keys(), blanks)?;
        if wanted && has_version && file.value.get("version").is_none() {
            editor.add_key("version", &1.into());
        }
        let mut unwanted = Vec::new();
        // Mended in its place, as Codex knows the handlers that the user has reviewed by their positions.
        for handler in &file.handlers {
            match handler.sees_everything().then(|| missing.shift_remove(&handler.event)).flatten() {
                Some(entry) => editor.correct(&handler.event, handler.position, handler.corrections(&entry)),
                None => unwanted.push(handler),
            }
        }
        missing.iter().for_each(|(event, entry)| editor.add(event, entry));
        unwanted.iter().rev().for_each(|handler| editor.remove(&handler.event, handler.position));
        if !wanted {
            editor.remove_added_key("version");
        }
        Ok(editor.finish())
    }
}
