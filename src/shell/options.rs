//! Splits arguments into options and operands, as the program's entry in `programs` describes.

use super::programs::{self, Role, Usage};
use super::word::Word;

/// One option as it was given.
#[derive(Clone, Debug)]
pub struct Flag {
    /// With its dashes and without its value. Each letter of a cluster is a flag of its own.
    pub name: String,
    pub value: Option<Word>,
    /// Whether it stands before the subcommand, as `-c` does in `git -c user.name=x commit`.
    pub is_global: bool,
    entry: Entry,
}

impl Flag {
    /// Whether this is one of the options in `names`, which `|` separates, under any of its spellings.
    pub fn is(&self, names: &str) -> bool {
        names.split('|').any(|name| self.name == name || self.entry.names().any(|alias| alias == name))
    }

    /// The letter after `=` in the option's entry, which says what its value is for.
    pub(super) fn purpose(&self) -> Option<char> {
        self.entry.0.rsplit_once('=')?.1.chars().next()
    }
}

/// One option of a table, such as `-o,--output=W`.
#[derive(Clone, Copy, Debug, Default)]
struct Entry(&'static str);

impl Entry {
    fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.split(['=', '?']).next().unwrap_or_default().split(',')
    }

    fn values_needed(self) -> usize {
        self.0.matches('=').count()
    }

    fn accepts_value(self) -> bool {
        self.0.contains(['=', '?'])
    }
}

pub(super) struct Parsed {
    pub flags: Vec<Flag>,
    /// Indexes into the arguments.
    pub operands: Vec<usize>,
    pub role: Role,
}

struct Parser<'a> {
    args: std::iter::Enumerate<std::slice::Iter<'a, Word>>,
    /// The program's table, then those of its subcommands.
    tables: Vec<&'static str>,
    parsed: Parsed,
}

pub(super) fn parse(name: &str, args: &[Word]) -> Parsed {
    let Usage { options, role } = programs::lookup(&[name]).unwrap_or_default();
    let parsed = Parsed { flags: Vec::new(), operands: Vec::new(), role };
    let mut parser = Parser { args: args.iter().enumerate(), tables: vec![options], parsed };
    let mut path = vec![name];
    let mut options_ended = role == Role::Verbatim;
    while let Some((index, arg)) = parser.args.next() {
        let is_shell_option = role == Role::Shell && arg.text.starts_with('+');
        if index == 0 && name == "cargo" && arg.text.starts_with('+') {
            // This picks a toolchain.
            continue;
        }
        if index == 0
            && name.ends_with("tar")
            && role == Role::Other
            && !options.is_empty()
            && !arg.text.starts_with('-')
        {
            // In `tar cfz file`, the letters need no dash, and the value follows them all.
            let file = if arg.text.contains('f') { "f" } else { "" };
            parser.cluster(&Word::new(format!("-{}{file}", arg.text.replace('f', ""))));
        } else if options_ended || arg.text.len() < 2 || !(arg.text.starts_with('-') || is_shell_option) {
            parser.parsed.operands.push(index);
            if parser.parsed.role == Role::Group {
                path.push(&arg.text);
                parser.enter_subcommand(&path);
            }
            options_ended |= parser.parsed.role.own_operands().is_some_and(|own| parser.parsed.operands.len() > own);
        } else if arg.text == "--" {
            options_ended = true;
        } else {
            parser.option(arg);
            // What follows `python -m` belongs to the module.
            options_ended = parser.parsed.flags.last().is_some_and(|flag| flag.purpose() == Some('M'));
        }
    }
    parser.parsed
}

impl Parser<'_> {
    fn enter_subcommand(&mut self, path: &[&str]) {
        if path.len() == 2 {
            self.parsed.flags.iter_mut().for_each(|flag| flag.is_global = true);
        }
        if path[0] == "git" {
            // Git's own options end at the subcommand; most programs take theirs anywhere.
            self.tables.clear();
        }
        let Usage { options, role } = programs::lookup(path).unwrap_or_default();
        self.tables.push(options);
        self.parsed.role = role;
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        self.tables.iter().rev().flat_map(|table| table.split_ascii_whitespace()).map(Entry)
    }

    fn exact(&self, name: &str) -> Option<Entry> {
        self.entries().find(|entry| entry.0.contains(name) && entry.names().any(|alias| alias == name))
    }

    /// The one long option that starts with `name`, for programs whose table starts with `~`.
    fn abbreviated(&self, name: &str) -> Option<Entry> {
        let allowed = self.tables.last().is_some_and(|table| table.starts_with('~'));
        let mut matches = self.entries().filter(|entry| allowed && entry.names().any(|alias| alias.starts_with(name)));
        matches.next().filter(|_| matches.next().is_none())
    }

    fn option(&mut self, arg: &Word) {
        let (name, attached) = arg.text.split_once('=').map_or((&*arg.text, None), |(name, value)| (name, Some(value)));
        let attached = attached.map(|value| arg.with_text(value));
        if name.starts_with("--") {
            // The last word holds: `--dry-run --no-dry-run` is no dry run.
            if name == "--no-dry-run" {
                self.parsed.flags.retain(|flag| !flag.is("--dry-run"));
            }
            let entry = self.exact(name).or_else(|| self.abbreviated(name));
            self.push(name, entry.unwrap_or_default(), attached);
        } else if let Some(entry) = self.exact(name).filter(|_| name.len() > 2) {
            self.push(name, entry, attached);
        } else if self.tables[0].starts_with('!') {
            self.push(name, self.exact(name).unwrap_or_default(), attached);
        } else {
            self.cluster(arg);
        }
    }

    fn cluster(&mut self, arg: &Word) {
        const LONGEST_CLUSTER: usize = 64;
        let sign = &arg.text[..1];
        for (at, letter) in arg.text.char_indices().skip(1).take(LONGEST_CLUSTER) {
            let name = format!("{sign}{letter}");
            let entry = self.exact(&name).unwrap_or_default();
            let rest = &arg.text[at + letter.len_utf8()..];
            if entry.accepts_value() || rest.starts_with('=') {
                let value = rest.strip_prefix('=').unwrap_or(rest);
                return self.push(&name, entry, (!rest.is_empty()).then(|| arg.with_text(value)));
            }
            self.push(&name, entry, None);
        }
    }

    fn push(&mut self, name: &str, entry: Entry, attached: Option<Word>) {
        let value = attached.or_else(|| Some(self.args.nth(entry.values_needed().checked_sub(1)?)?.1.clone()));
        self.parsed.flags.push(Flag { name: name.to_owned(), value, is_global: false, entry });
    }
}
