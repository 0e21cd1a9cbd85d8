//! How well the words of two English texts fit each other.

use std::collections::HashMap;

/// For each of `others`, the distinct words of `text` that it has too, in lower case, less those in `ignored`.
pub fn shared_words(text: &str, others: &[impl AsRef<str>], ignored: &str) -> Vec<Vec<String>> {
    let text = text.to_lowercase();
    let mut by_stem: HashMap<&str, &str> = words(&text).rev().map(|word| (stem(word), word)).collect();
    for word in words(&ignored.to_lowercase()) {
        by_stem.remove(stem(word));
    }
    let shared_with = |other: &str| {
        let other = other.to_lowercase();
        let mut shared: Vec<&str> = words(&other).filter_map(|word| by_stem.get(stem(word)).copied()).collect();
        shared.sort_unstable();
        shared.dedup();
        shared.into_iter().map(str::to_owned).collect()
    };
    others.iter().map(|other| shared_with(other.as_ref())).collect()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
}

/// Enough to pair `debug` with `debugging` and `debugger`, and `cache` with `cached` and `caches`.
fn stem(word: &str) -> &str {
    let endings = ["ings", "ing", "ers", "er", "ed", "es", "e", "s"];
    let stem =
        endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3)).unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., a, b] if a == b && a.is_ascii() => &stem[..stem.len() - 1],
        _ => stem,
    }
}
