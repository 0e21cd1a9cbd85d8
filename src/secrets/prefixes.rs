//! Finds any of a few hundred literal prefixes. An automaton would take longer to build than an
//! event may last, so this hashes the rarest three bytes of each into a table.

/// How many bytes are hashed, which is also the shortest prefix.
pub const GRAM: usize = 3;
const TABLE_BITS: u32 = 14;
/// Positions that are tested together, with one branch.
const BLOCK: usize = 8;

#[derive(Clone, Copy)]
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
        text.get(..own.len()).is_some_and(|head| head == own || (self.ignores_case && head.eq_ignore_ascii_case(own)))
    }
}

struct Entry {
    prefix: Prefix<'static>,
    format: usize,
    /// Where the hashed bytes lie in the prefix.
    offset: usize,
    /// The next entry with the same hash, counted from 1.
    next: u16,
}

pub struct Prefixes {
    /// The first entry with each hash, counted from 1.
    table: Box<[u16; 1 << TABLE_BITS]>,
    entries: Vec<Entry>,
}

impl Prefixes {
    pub fn new() -> Self {
        let table = vec![0; 1 << TABLE_BITS].try_into().expect("the lengths agree");
        Self { table, entries: Vec::with_capacity(256) }
    }

    pub fn add(&mut self, prefix: Prefix<'static>, format: usize) {
        let grams = prefix.text.as_bytes().array_windows::<GRAM>().enumerate();
        let rarest = grams.min_by_key(|(_, gram)| gram.iter().map(|byte| COMMONNESS[usize::from(*byte)]).sum::<u8>());
        let Some((offset, &[a, b, c])) = rarest else { return };
        let slot = &mut self.table[hash([a, b, c, 0])];
        self.entries.push(Entry { prefix, format, offset, next: *slot });
        *slot = u16::try_from(self.entries.len()).expect("`validate` limits the number of prefixes");
    }

    /// Calls `found` with the format, start and length of each prefix in `text`. Those of one prefix come in order.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, usize, usize)) {
        let mut visit = |at: usize, mut link: u16| {
            while let Some(entry) = self.entries.get(usize::from(link).wrapping_sub(1)) {
                if let Some(start) = at.checked_sub(entry.offset).filter(|start| entry.prefix.opens(&text[*start..])) {
                    found(entry.format, start, entry.prefix.text.len());
                }
                link = entry.next;
            }
        };
        let mut at = 0;
        while let Some(block) = text[at..].first_chunk::<{ BLOCK + GRAM }>() {
            let link = |i: usize| self.table[hash([block[i], block[i + 1], block[i + 2], block[i + 3]])];
            if (0..BLOCK).fold(0, |any, i| any | link(i)) != 0 {
                let mut hits = (0..BLOCK).fold(0_u32, |hits, i| hits | u32::from(link(i) != 0) << i);
                while hits != 0 {
                    let i = hits.trailing_zeros() as usize % BLOCK;
                    visit(at + i, link(i));
                    hits &= hits - 1;
                }
            }
            at += BLOCK;
        }
        for (i, &[a, b, c]) in text[at..].array_windows().enumerate() {
            visit(at + i, self.table[hash([a, b, c, 0])]);
        }
    }
}

/// Hashes the first three bytes without regard to case. The fourth only makes the load cheap.
#[inline]
fn hash(bytes: [u8; 4]) -> usize {
    ((u32::from_le_bytes(bytes) & 0x00df_dfdf).wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS)) as usize
}

const COMMONNESS: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < table.len() {
        table[byte] = commonness(byte as u8);
        byte += 1;
    }
    table
};

/// Roughly the logarithm of how often a byte occurs in source code.
const fn commonness(byte: u8) -> u8 {
    match byte.to_ascii_lowercase() {
        b'e' | b't' | b'-' => 5,
        b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 4,
        b'c' | b'd' | b'l' | b'p' | b'u' | b'm' | b'_' | b'.' | b'/' => 3,
        b'f' | b'g' | b'h' | b'b' => 2,
        b'j' | b'q' | b'z' => 0,
        _ => 1,
    }
}
