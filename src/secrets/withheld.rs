//! Values that no format describes: those that a hook found by its own settings, and those in use.

use super::known::KnownValues;
use super::mask;
use aho_corasick::{AhoCorasick, MatchKind};
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Withheld {
    found: RefCell<(BTreeSet<String>, OnceCell<AhoCorasick>)>,
    in_use: OnceCell<KnownValues>,
}

impl Withheld {
    /// The values of the environment and the secret files, which are read once.
    pub(super) fn in_use(&self, read: impl FnOnce() -> KnownValues) -> &KnownValues {
        self.in_use.get_or_init(read)
    }

    pub fn add<'a>(&self, values: impl Iterator<Item = &'a str>) {
        let (known, automaton) = &mut *self.found.borrow_mut();
        let count = known.len();
        known.extend(values.map(str::to_owned));
        if known.len() > count {
            automaton.take();
        }
    }

    pub fn hide<'a>(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        let (known, automaton) = &*self.found.borrow();
        if !known.iter().any(|value| value.len() <= text.len()) {
            return text;
        }
        let automaton = automaton.get_or_init(|| {
            let mut builder = AhoCorasick::builder();
            builder.match_kind(MatchKind::LeftmostLongest).ascii_case_insensitive(true);
            builder.build(known).expect("the values come from at most 16 MiB of text")
        });
        mask::replaced(&text, automaton.find_iter(&*text).map(|hit| (hit.range(), "[redacted]"))).into_owned().into()
    }
}
