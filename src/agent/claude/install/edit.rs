//! The settings editor: text in, text out. Installing and uninstalling are the same edit, towards
//! a registration with or without events.

use super::json::Document;
use super::registration::Need;
use super::{Handler, Registration, Settings};
use crate::base::diagnostic::Diagnostic;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

/// What was empty before rhook filled it, as it was written, by its path. These come back when
/// rhook's handlers go; any other container that is left empty was rhook's, and goes with them.
pub type Blanks = BTreeMap<String, String>;

/// The key in [`Blanks`] for a file that held no JSON at all.
const WHOLE_FILE: &str = "file";

/// `text` with rhook's handlers as `registration` says, and all else as it was. `path` is only for errors.
pub fn edit(path: &str, text: &str, registration: &Registration, blanks: &mut Blanks) -> Result<String, Diagnostic> {
    let settings = Settings::parse(path, text)?;
    check_containers(&settings, registration)?;
    let mut text = text.to_owned();
    if text.trim_start_matches('\u{feff}').trim_ascii().is_empty() {
        blanks.insert(WHOLE_FILE.to_owned(), std::mem::replace(&mut text, "{}\n".to_owned()));
    }
    let mut editor = Editor { document: Document::new(text), blanks };

    let mut served = BTreeSet::new();
    let mut unwanted = Vec::new();
    for handler in settings.dispatchers(&registration.command) {
        match registration.needs.0.get(handler.event) {
            Some(need) if need.is_matched_by(&handler) && served.insert(handler.event) => {
                editor.correct(&handler, registration, need);
            }
            _ => unwanted.push(handler),
        }
    }
    for (event, need) in registration.needs.0.iter().filter(|(event, _)| !served.contains(event.as_str())) {
        editor.add(event, registration, need);
    }
    // From the end, so that the positions of the others hold.
    unwanted.iter().rev().for_each(|handler| editor.remove(handler));

    let is_blank = editor.document.is_empty(&[]);
    let original = is_blank.then(|| editor.blanks.remove(WHOLE_FILE)).flatten();
    Ok(original.unwrap_or(editor.document.text))
}

fn check_containers(settings: &Settings, registration: &Registration) -> Result<(), Diagnostic> {
    let Some(hooks) = settings.value.get("hooks").filter(|_| !registration.needs.0.is_empty()) else { return Ok(()) };
    let is_no_list = |event: &&String| hooks.get(event).is_some_and(|groups| !groups.is_array());
    let fault = match registration.needs.0.keys().find(is_no_list) {
        _ if !hooks.is_object() => "`hooks` must be an object".to_owned(),
        Some(event) => format!("`hooks.{event}` must be a list"),
        None => return Ok(()),
    };
    Err(Diagnostic::new(format!("in {}, {fault}", settings.path)))
}

struct Editor<'a> {
    document: Document,
    blanks: &'a mut Blanks,
}

impl Editor<'_> {
    fn correct(&mut self, handler: &Handler, registration: &Registration, need: &Need) {
        let (group, index) = (handler.group.to_string(), handler.index.to_string());
        let path = ["hooks", handler.event, &group, "hooks", &index];
        for (key, value) in registration.corrections(handler, need) {
            let member = [&path[..], &[key]].concat();
            match value {
                Some(value) => self.document.set(&path, key, &value),
                None => {
                    while self.document.get(&member).is_some() {
                        self.document.remove(&member);
                    }
                }
            }
        }
    }

    fn add(&mut self, event: &str, registration: &Registration, need: &Need) {
        let group = registration.group(event, need);
        let (path, key, value): (&[&str], _, _) = if self.document.get(&["hooks", event]).is_some() {
            (&["hooks", event], None, group)
        } else if self.document.get(&["hooks"]).is_some() {
            (&["hooks"], Some(event), json!([group]))
        } else {
            (&[], Some("hooks"), json!({event: [group]}))
        };
        if let Some(blank) = self.document.get(path).filter(|_| self.document.is_empty(path)) {
            self.blanks.insert(path.join("/"), blank.to_owned());
        }
        self.document.append(path, key, &value);
    }

    fn remove(&mut self, handler: &Handler) {
        let (group, index) = (handler.group.to_string(), handler.index.to_string());
        let path = ["hooks", handler.event, &group, "hooks", &index];
        self.document.remove(&path);
        if !self.document.is_empty(&path[..4]) {
            return;
        }
        self.document.remove(&path[..3]);
        for container in [&path[..2], &path[..1], &[]] {
            if !self.document.is_empty(container) {
                return;
            }
            // The record on disk is no reason to write anything but an empty container.
            let blank = self.blanks.remove(&container.join("/"));
            let is_blank = |blank: &String| {
                Some(blank.split_ascii_whitespace().collect::<String>().as_str()) == self.document.get(container)
            };
            match blank.filter(is_blank) {
                Some(blank) => return self.document.replace(container, &blank),
                None if self.document.is_repeated(container) => return,
                None => self.document.remove(container),
            }
        }
    }
}
