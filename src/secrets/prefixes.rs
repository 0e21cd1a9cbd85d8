//! Finds the few hundred literal prefixes of the formats, by a table in which the rarest three bytes of each are hashed.
//! The build makes the table for the shipped formats with this file, as an automaton could not be kept in the binary.

use std::borrow::Cow;
use std::ops::Range;

pub const PLACEHOLDER: &str = "placeholder";
/// How many bytes are hashed, which is also the shortest prefix.
pub const GRAM: usize = 3;
const TABLE_BITS: u32 = 15;
/// Positions that are hashed together, which the compiler does with vector instructions.
const BLOCK: usize = 1024;

/// A line of a formats file.
#[derive(Clone, Copy, Debug)]
pub struct FormatLine<'a> {
    pub name: &'a str,
    /// Prefixes, or for a placeholder the names of formats, separated by `|`.
    pub list: &'a str,
    pub regex: &'a str,
}

impl<'a> FormatLine<'a> {
    /// `None` for a comment or a blank line.
    pub fn parse(line: &'a str) -> Option<Self> {
        let word = |text: &'a str| {
            let (word, rest) = text.split_at(text.bytes().position(|byte| byte <= b' ').unwrap_or(text.len()));
            (word, rest.trim_ascii_start())
        };
        let (name, rest) = word(line.trim_ascii());
        let (list, regex) = word(rest);
        (!name.is_empty() && !name.starts_with('#')).then_some(Self { name, list, regex })
    }

    pub fn prefixes(&self) -> impl Iterator<Item = Prefix<'a>> + use<'a> {
        self.list.split('|').map(Prefix::parse)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Prefix<'a> {
    pub text: &'a str,
    pub ignores_case: bool,
}

impl<'a> Prefix<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self { text: text.strip_prefix(['~', '*']).unwrap_or(text), ignores_case: text.starts_with('~') }
    }

    fn opens(&self, text: &[u8]) -> bool {
        let own = self.text.as_bytes();
        let is_same = |(own, other): (&u8, &u8)| own == other || self.ignores_case && own.eq_ignore_ascii_case(other);
        own.len() <= text.len() && own.iter().zip(text).all(is_same)
    }
}

#[derive(Clone, Debug)]
pub struct HashedPrefix {
    pub prefix: Prefix<'static>,
    pub format: usize,
    /// Where the hashed bytes lie in the prefix.
    pub offset: usize,
    /// The next one with the same hash, counted from 1.
    pub next: u16,
}

/// A prefix in a text.
pub struct Mention {
    pub format: usize,
    pub start: usize,
    pub length: usize,
}

#[derive(Clone, Default)]
pub struct FormatTable {
    pub formats: Cow<'static, [FormatLine<'static>]>,
    pub placeholders: Cow<'static, [FormatLine<'static>]>,
    pub prefixes: Cow<'static, [HashedPrefix]>,
    /// The first prefix with each hash, counted from 1.
    pub firsts: Cow<'static, [u16]>,
    /// 1 if there is one. Its used half fits the processor's first cache, and the rest spares a check of bounds.
    pub is_used: Cow<'static, [u8]>,
}

impl FormatTable {
    /// With the lines of a valid formats file added.
    pub fn with(mut self, file: &'static str) -> Self {
        for line in file.lines().filter_map(FormatLine::parse) {
            if line.name == PLACEHOLDER {
                self.placeholders.to_mut().push(line);
            } else {
                line.prefixes().for_each(|prefix| self.add(prefix, self.formats.len()));
                self.formats.to_mut().push(line);
            }
        }
        self
    }

    fn add(&mut self, prefix: Prefix<'static>, format: usize) {
        let grams = prefix.text.as_bytes().array_windows::<GRAM>().enumerate();
        // Text is full of rules such as `-----`.
        let rarest =
            grams.min_by_key(|(_, [a, b, c])| (a == b && b == c, commonness(*a) + commonness(*b) + commonness(*c)));
        let Some((offset, &[a, b, c])) = rarest else { return };
        self.firsts.to_mut().resize(1 << TABLE_BITS, 0);
        self.is_used.to_mut().resize(1 << u16::BITS, 0);
        self.is_used.to_mut()[usize::from(hash(a, b, c))] = 1;
        let slot = &mut self.firsts.to_mut()[usize::from(hash(a, b, c))];
        self.prefixes.to_mut().push(HashedPrefix { prefix, format, offset, next: *slot });
        *slot = u16::try_from(self.prefixes.len()).expect("`validate` limits the number of prefixes");
    }

    /// Each prefix in `text` that has its hashed bytes start in `part`, and that `is_wanted`. Those of one prefix come
    /// in order.
    pub fn find(&self, text: &[u8], part: Range<usize>, is_wanted: impl Fn(&Mention) -> bool) -> Vec<Mention> {
        let (mut hashes, mut found) = ([0; BLOCK], Vec::new());
        for from in part.clone().step_by(BLOCK) {
            let grams = text[from..text.len().min(part.end.min(from + BLOCK) + GRAM - 1)].array_windows();
            let count = grams.len();
            hashes.iter_mut().zip(grams).for_each(|(slot, &[a, b, c])| *slot = hash(a, b, c));
            let mut places = self.used_places(&hashes, count).into_iter().enumerate().flat_map(set_bits);
            while let Some(place) = places.next().filter(|place| *place < count) {
                let mut link = self.firsts[usize::from(hashes[place])];
                while let Some(HashedPrefix { prefix, format, offset, next }) = self.linked(link) {
                    let start = (from + place).checked_sub(*offset).filter(|start| prefix.opens(&text[*start..]));
                    let mention = start.map(|start| Mention { format: *format, start, length: prefix.text.len() });
                    found.extend(mention.filter(&is_wanted));
                    link = *next;
                }
            }
        }
        found
    }

    /// A bit for each hash that some prefix has, in the words that hold the first `count`. A store for each is slower.
    fn used_places(&self, hashes: &[u16; BLOCK], count: usize) -> [u64; BLOCK / 64] {
        let is_used = &self.is_used[..=usize::from(u16::MAX)];
        let with_bit = |bits: u64, hash: &u16| 2 * bits + u64::from(is_used[usize::from(*hash)]);
        let word = |index: usize| hashes[64 * index..][..64].iter().rev().fold(0, with_bit);
        std::array::from_fn(|index| if 64 * index < count { word(index) } else { 0 })
    }

    fn linked(&self, link: u16) -> Option<&HashedPrefix> {
        self.prefixes.get(usize::from(link).wrapping_sub(1))
    }
}

/// The places of the bits that are set in the word at `index` of a list of words.
fn set_bits((index, bits): (usize, u64)) -> impl Iterator<Item = usize> {
    let remaining = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    remaining.take_while(|bits| *bits != 0).map(move |bits| 64 * index + bits.trailing_zeros() as usize)
}

/// Ignores case.
#[inline]
fn hash(a: u8, b: u8, c: u8) -> u16 {
    let term = |byte: u8, factor: u16| u16::from(byte & 0xdf).wrapping_mul(factor);
    term(a, 0x9e37).wrapping_add(term(b, 0x79b9)).wrapping_add(term(c, 0x2545)) >> (u16::BITS - TABLE_BITS)
}

/// Roughly the logarithm of how often a byte occurs in source code.
fn commonness(byte: u8) -> u8 {
    match byte.to_ascii_lowercase() {
        b'e' | b't' => 5,
        b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 4,
        b'c' | b'd' | b'l' | b'p' | b'u' | b'm' | b'_' | b'.' | b'/' => 3,
        b'f' | b'g' | b'h' | b'b' => 2,
        b'j' | b'q' | b'-' | b'z' => 0,
        _ => 1,
    }
}
