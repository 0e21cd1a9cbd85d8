//! One `rhook.toml`: which hooks are switched on or off, and a section of settings for each.

use super::Script;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::sys::files;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use toml::Spanned;

pub const CONFIG_FILE: &str = "rhook.toml";

#[derive(Default)]
pub struct Config {
    pub path: String,
    source: String,
    /// Packs, ids and short names.
    pub enable: Vec<String>,
    pub disable: Vec<String>,
    pub(super) sections: Vec<Section>,
}

pub(super) struct Section {
    pub name: String,
    pub values: Map<String, Value>,
    /// Where its name stands in the source.
    pub offset: usize,
}

impl Config {
    pub fn read(path: &str) -> Result<Self, Diagnostic> {
        let source =
            files::read_text(path, 1 << 20).map_err(|error| Diagnostic::new(format!("cannot read {path}: {error}")))?;
        Self::parse(path, source)
    }

    pub fn parse(path: &str, source: String) -> Result<Self, Diagnostic> {
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&source).map_err(|error| {
            Diagnostic::new(format!("this is not valid TOML: {}", error.message())).at_span(
                path,
                &source,
                error.span().unwrap_or(0..0),
            )
        })?;
        let mut config = Self { path: path.to_owned(), source, ..Self::default() };
        for (key, value) in table {
            let (span, name) = (key.span(), key.into_inner());
            let located = |error: Diagnostic| error.at_span(path, &config.source, span.clone());
            match (name.as_str(), value) {
                ("enable" | "disable", value) => {
                    let not_a_list = |_| {
                        located(Diagnostic::new(format!(
                            "`{name}` is a list of packs and hooks, as in `[\"quality\"]`"
                        )))
                    };
                    let names = serde_json::from_value(value).map_err(not_a_list)?;
                    *(if name == "enable" { &mut config.enable } else { &mut config.disable }) = names;
                }
                (_, Value::Object(values)) => config.sections.push(Section { name, values, offset: span.start }),
                _ => {
                    let hint = text::did_you_mean(&name, ["enable", "disable"]);
                    let hint = hint.unwrap_or_else(|| "a setting belongs under its hook's `[short-name]`".to_owned());
                    return Err(located(Diagnostic::new(format!("there is no top-level key `{name}`")).hint(hint)));
                }
            }
        }
        Ok(config)
    }

    pub fn is_empty(&self) -> bool {
        self.enable.is_empty() && self.disable.is_empty() && self.sections.is_empty()
    }

    pub(super) fn sections_of<'a>(&'a self, hook: &'a Script) -> impl Iterator<Item = &'a Section> {
        self.sections.iter().filter(|section| hook.is_called(&section.name))
    }

    pub(super) fn value<'a>(&'a self, hook: &'a Script, key: &str) -> Option<&'a Value> {
        self.sections_of(hook).find_map(|section| section.values.get(key))
    }

    /// Whether this file switches `hook` on or off. Its own name outranks its pack's.
    pub(super) fn switch(&self, hook: &Script, counts_packs: bool) -> Option<bool> {
        let listed = |is_it: &dyn Fn(&String) -> bool| {
            (self.disable.iter().any(is_it).then_some(false)).or_else(|| self.enable.iter().any(is_it).then_some(true))
        };
        listed(&|name| hook.is_called(name)).or_else(|| listed(&|name| counts_packs && hook.pack() == Some(name)))
    }

    /// Points an error at the first `word` from `offset` on.
    pub(super) fn error_at(&self, offset: usize, word: &str, error: Diagnostic) -> Diagnostic {
        let start = offset + self.source[offset..].find(word).unwrap_or_default();
        error.at_span(&self.path, &self.source, start..start + word.len())
    }
}
