//! The settings editor: text in, text out. Installing and uninstalling are the same edit, towards
//! a registration with or without events.

use super::editor::{Blanks, Editor};
use super::{Registration, Settings};
use crate::base::diagnostic::Diagnostic;
use std::collections::BTreeSet;

/// `text` with rhook's handlers as `registration` says, and all else as it was. `path` is only for errors.
pub fn edit(path: &str, text: &str, registration: &Registration, blanks: &mut Blanks) -> Result<String, Diagnostic> {
    let settings = Settings::parse(path, text)?;
    let mut editor = Editor::new(path, &settings.value, text, registration.needs.0.keys(), blanks)?;

    let mut served = BTreeSet::new();
    let mut unwanted = Vec::new();
    for handler in settings.dispatchers(&registration.command) {
        match registration.needs.0.get(handler.event) {
            Some(need) if need.is_matched_by(&handler) && served.insert(handler.event) => {
                editor.correct(
                    handler.event,
                    (handler.group, Some(handler.index)),
                    registration.corrections(&handler, need),
                );
            }
            _ => unwanted.push(handler),
        }
    }
    for (event, need) in registration.needs.0.iter().filter(|(event, _)| !served.contains(event.as_str())) {
        editor.add(event, &registration.group(event, need));
    }
    // From the end, so that the positions of the others hold.
    unwanted.iter().rev().for_each(|handler| editor.remove(handler.event, (handler.group, Some(handler.index))));
    Ok(editor.finish())
}
