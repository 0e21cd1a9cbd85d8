//! Finds credentials in text. What they look like is data: `stdlib/secrets.txt`.

mod fingerprint;
mod formats;
mod prefixes;
mod scanner;
mod terms;
mod withheld;

pub use fingerprint::{fingerprint, random_hex};
pub use scanner::{Finding, Scanner, byte_regex};
pub use terms::Terms;
pub use withheld::Withheld;

use crate::env::effects::Effects;
use crate::env::state::Store;
use crate::env::world::World;
use crate::sys::files;
use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

const FORMATS_FILE: &str = "secrets.txt";
const SHIPPED: &str = include_str!("../../stdlib/secrets.txt");

/// What it takes to tell the secrets of one user and project.
#[derive(Clone, Copy)]
pub struct Keeper<'a> {
    pub world: &'a World,
    pub store: &'a Store,
    pub effects: &'a Effects,
    pub withheld: &'a Withheld,
    /// The user's own `stdlib` folder, if there is one.
    pub user_dir: Option<&'a str>,
}

/// The shipped formats plus the user's. The error names what is wrong with the user's file.
pub fn scanner(keeper: Keeper) -> Result<Rc<Scanner>, String> {
    let Some(dir) = keeper.user_dir else { return with_formats("") };
    let path = format!("{dir}/{FORMATS_FILE}");
    let added =
        files::optional(files::read_text(&path, 1 << 20)).map_err(|error| format!("cannot read {path}: {error}"))?;
    let added = crate::base::text::with_unix_line_ends(added.unwrap_or_default());
    with_formats(&added).map_err(|error| format!("{path}:{error}"))
}

fn with_formats(added: &str) -> Result<Rc<Scanner>, String> {
    thread_local!(static LAST: RefCell<Option<(String, Rc<Scanner>)>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| {
        if let Some((_, scanner)) = last.as_ref().filter(|(known, _)| known == added) {
            return Ok(scanner.clone());
        }
        formats::validate(added)?;
        // Formats borrow their text, which is read once a process unless it is edited.
        let scanner = Rc::new(Scanner::new(&[SHIPPED, added.to_owned().leak()]));
        *last = Some((added.to_owned(), scanner.clone()));
        Ok(scanner)
    })
}

/// `text` with `[redacted FORMAT]` for each secret. If the user's formats are broken, the shipped ones still apply.
pub fn redact<'a>(keeper: Keeper, text: &'a str) -> Cow<'a, str> {
    let scanner = scanner(keeper).or_else(|_| with_formats("")).expect("the shipped formats are valid");
    keeper.withheld.hide(scanner.redact(text))
}

/// The Shannon entropy of `text`, in bits for each character.
pub fn entropy(text: &str) -> f64 {
    let mut counts = std::collections::BTreeMap::new();
    text.chars().for_each(|c| *counts.entry(c).or_insert(0.0) += 1.0);
    let total: f64 = counts.values().sum();
    counts.values().fold(0.0, |bits, count| bits + count / total * (total / count).log2())
}
