//! Tells what a machine drew at random from what a person made of words.

/// For each letter from `a` on, those that commonly follow it in English and in identifiers.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwy", "aceijlorstuy", "acehiklorstuy", "abdegilorsuv", "abcdefghilmnopqrstvwxy", "aefilortuy",
    "aeghilnorsu", "aeiort", "abcdefgklmnoprstvxz", "eou", "aeinsu", "adefilostuvy", "abeimopsu",
    "acdefgiklnopstuvy", "abcdefgiklmnoprstuvwxy", "aehiloprstuy", "u", "abcdefgiklmnoprstuvwy", "acefhiklopstuwy",
    "acdefhilmorstuwy", "abcdegilmnprst", "aeio", "aehinors", "aceiptx", "eimnopst", "ae",
];
/// The start of a longer value tells as much as the whole.
const SAMPLE: usize = 128;
/// A run of so many base64 characters may be a key, or one line of it.
const KEY_LENGTH: usize = 32;

/// Whether less than half of the letters and digits of `value` lie in words.
pub fn is_random(value: &str) -> bool {
    let sample = &value.as_bytes()[..value.len().min(SAMPLE)];
    let count = |test: fn(&u8) -> bool| sample.iter().filter(|byte| test(byte)).count();
    let same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_lowercase() || a.is_ascii_uppercase() && b.is_ascii_uppercase()
    };
    let in_words: usize = sample.chunk_by(same_word).filter(|run| is_word(run)).map(<[u8]>::len).sum();
    let total = count(u8::is_ascii_alphanumeric);
    let is_hex = total >= 16 && count(u8::is_ascii_hexdigit) == total && count(u8::is_ascii_digit) > 0;
    let is_varied = sample.iter().any(|byte| *byte != sample[0]);
    sample.is_ascii()
        && is_varied
        && total >= 6
        && count(u8::is_ascii_alphabetic) > 0
        && (is_hex || 2 * in_words < total)
}

/// A longer word may have an odd pair of letters, as where two are joined.
fn is_word(letters: &[u8]) -> bool {
    let is_odd = |[a, b]: &&[u8; 2]| {
        !FOLLOWERS[usize::from(a.to_ascii_lowercase() - b'a')].as_bytes().contains(&b.to_ascii_lowercase())
    };
    // `HTTPServer` is two words, but `AIe` is none.
    let is_jumbled = letters.len() < 7 && matches!(letters, [_, b'A'..=b'Z', .., b'a'..=b'z']);
    letters.len() >= 3 && !is_jumbled && letters.array_windows().filter(is_odd).count() <= letters.len() / 6
}

pub fn has_letter_and_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit()) && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether text that equals `value` can hardly be anything else.
pub fn is_distinctive(value: &str) -> bool {
    value.len() >= 16 || value.len() >= 8 && (has_letter_and_digit(value) || is_random(value))
}

pub fn has_key_like_run(text: &str) -> bool {
    key_like_runs(text).next().is_some()
}

/// The long random runs of base64 characters. Ordinary text is only sampled.
pub fn key_like_runs(text: &str) -> impl Iterator<Item = &str> {
    let is_other = |byte: &u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/' | b'=');
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            if let Some(other) = bytes.get(start..start + KEY_LENGTH)?.iter().rposition(is_other) {
                start += other + 1;
                continue;
            }
            let run = &text[start..bytes[start..].iter().position(is_other).map_or(text.len(), |end| start + end)];
            start += run.len();
            if is_random(run) {
                return Some(run);
            }
        }
    })
}

/// The Shannon entropy of `text`, in bits for each character.
pub fn entropy(text: &str) -> f64 {
    let mut counts = std::collections::BTreeMap::new();
    text.chars().for_each(|c| *counts.entry(c).or_insert(0.0) += 1.0);
    let total: f64 = counts.values().sum();
    counts.values().fold(0.0, |bits, count| bits + count / total * (total / count).log2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawn_values_are_random_and_words_are_not() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut drawn = |length| String::from_iter((0..length).map(|_| random.alphanumeric()));
        assert!((0..2000).filter(|_| !is_random(&drawn(20))).count() <= 10);
        for words in ["otterpond", "getAccessToken", "CONTENT_LENGTH", "correct-horse-battery", "/usr/local/share"] {
            assert!(!is_random(words), "{words}");
        }
    }
}
