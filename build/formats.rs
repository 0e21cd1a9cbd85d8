//! Hashes the prefixes of the shipped secret formats, so that no event has to.

#[allow(dead_code, reason = "the rest is for the binary")]
#[path = "../src/secrets/prefixes.rs"]
mod prefixes;

use prefixes::FormatTable;
use std::{fs, io};

/// A Rust expression for the table. What `Debug` prints of its lists is Rust.
pub fn table() -> io::Result<String> {
    let file = fs::read_to_string("stdlib/secrets.txt")?.leak();
    let FormatTable { formats, placeholders, prefixes, firsts, is_used } = FormatTable::default().with(file);
    Ok(format!(
        "FormatTable {{ formats: Borrowed(&{formats:?}), placeholders: Borrowed(&{placeholders:?}), \
         prefixes: Borrowed(&{prefixes:?}), firsts: Borrowed(&{firsts:?}), is_used: Borrowed(&{is_used:?}) }}"
    ))
}
