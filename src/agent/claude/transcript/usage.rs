//! The tokens that a session has used, from every answer in its transcript.

use crate::model::transcript::TokenUsage;
use crate::sys::files;
use memchr::memmem::Finder;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};

#[derive(Deserialize)]
struct AnswerLine {
    #[serde(default, rename = "isSidechain")]
    is_sidechain: bool,
    message: BilledMessage,
}

#[derive(Deserialize)]
struct BilledMessage {
    id: Option<String>,
    model: Option<String>,
    usage: Tokens,
}

#[derive(Deserialize)]
struct Tokens {
    input_tokens: Option<u32>,
    output_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
}

pub fn usage(path: &str) -> io::Result<TokenUsage> {
    let (mut total, mut answers) = (TokenUsage::default(), BTreeMap::new());
    let marks = [r#""usage""#, r#""assistant""#].map(Finder::new);
    let (mut reader, mut line) = (BufReader::with_capacity(256 << 10, files::open(path)?.0), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let answer = marks.iter().all(|mark| mark.find(json).is_some()).then(|| serde_json::from_slice(json).ok());
        line.clear();
        let Some(AnswerLine { is_sidechain, message: BilledMessage { id, model, usage } }) = answer.flatten() else {
            continue;
        };
        let counts =
            [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.output_tokens]
                .map(|count| i64::from(count.unwrap_or_default()));
        // The client's own messages, such as errors, count nothing.
        if !is_sidechain && counts != [0; 4] {
            (total.context, total.model) = (counts[..3].iter().sum(), model.unwrap_or_default());
        }
        // Each block of an answer has a line, and the last has the final count.
        answers.insert(id.ok_or(answers.len()), counts);
    }
    let sum = |index: usize| answers.values().map(|counts| counts[index]).sum();
    Ok(TokenUsage { input: sum(0), cache_read: sum(1), cache_write: sum(2), output: sum(3), ..total })
}
