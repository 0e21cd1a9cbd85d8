//! Splits arguments into options and operands, as the program's facts describe them.

use super::programs::{AddedFacts, FactEntry, Trait, Verb};
use super::word::Word;
use crate::base::wildcard::{choices, fits};

/// One option as it was given.
#[derive(Clone, Debug)]
pub struct Flag {
    /// With its dashes and without its value. Each letter of a cluster is a flag of its own.
    pub name: String,
    pub value: Option<Word>,
    /// Whether it stands before the subcommand, as `-c` does in `git -c user.name=x commit`.
    pub is_global: bool,
    pub(super) spec: OptionSpec,
    /// If it is not listed, the index of an operand right after it.
    pub(super) next_operand: Option<usize>,
    ignores_case: bool,
    /// Whether it is not listed, and may be any long option that starts so.
    may_be_short: bool,
}

impl Flag {
    /// Whether this is one of the options in `names`, which `|` separates, under any of its spellings.
    /// `*` is any text.
    pub fn is(&self, names: &str) -> bool {
        let own = self.name.as_bytes();
        let is_alike = |name: &[u8]| {
            self.may_be_short && name.starts_with(own) || self.ignores_case && name.eq_ignore_ascii_case(own)
        };
        let is_listed = |alias: &[u8]| alias != own && choices(names).any(|name| name == alias);
        fits(names, &self.name)
            || (self.may_be_short || self.ignores_case) && choices(names).any(is_alike)
            || self.spec.names().any(is_listed)
    }
}

/// An option in a line of facts, such as `-o,--output=write`, with that line's condition.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OptionSpec {
    pub text: &'static str,
    pub condition: &'static [&'static str],
    pub depth: usize,
}

impl OptionSpec {
    fn names(self) -> impl Iterator<Item = &'static [u8]> {
        let names = self.text.as_bytes().split(|byte| matches!(byte, b'=' | b'?')).next().unwrap_or_default();
        names.split(|byte| *byte == b',').filter(|name| !name.is_empty())
    }

    fn is_called(self, name: &[u8]) -> bool {
        self.names().any(|alias| alias == name)
    }

    /// What its value is for.
    pub fn purpose(self) -> &'static str {
        self.text.rsplit_once('=').map_or("", |(_, purpose)| purpose)
    }
}

/// How a program reads its arguments.
#[derive(Clone, Debug)]
pub(super) struct Usage {
    /// Indexes into the arguments.
    pub operands: Vec<usize>,
    /// How many of them come before an option that takes all the rest, as `python -m` does.
    pub own_operands: usize,
    pub traits: Vec<Trait>,
    pub has_facts: bool,
    /// The index of an operand that stands where a subcommand or a program does, but right after an unlisted option.
    pub doubtful: Option<usize>,
}

impl Usage {
    /// Cmdlets and the programs of Windows take their arguments in any letter case.
    pub fn ignores_case(&self) -> bool {
        self.traits.iter().any(|it| matches!(it.fact.verb, Verb::Cmdlet | Verb::SlashOptions))
    }
}

struct Parser<'a> {
    args: std::iter::Enumerate<std::slice::Iter<'a, Word>>,
    /// The entries for subcommands that may still come, each with the rest of its path.
    deeper: Vec<FactEntry>,
    /// The options of each line, those of the last subcommand first.
    tables: Vec<OptionSpec>,
    flags: Vec<Flag>,
    usage: Usage,
}

pub(super) fn parse(name: &str, args: &[Word], facts: AddedFacts) -> (Vec<Flag>, Usage) {
    let entries = facts.of_program(name);
    let has_facts = entries.iter().any(|entry| entry.key != "*");
    let usage = Usage { operands: Vec::new(), own_operands: usize::MAX, traits: Vec::new(), has_facts, doubtful: None };
    let mut parser =
        Parser { args: args.iter().enumerate(), deeper: Vec::new(), tables: Vec::new(), flags: Vec::new(), usage };
    parser.adopt(entries);
    let (mut options_ended, mut after_option) = (parser.has(Verb::NoOptions), usize::MAX);
    while let Some((index, arg)) = parser.args.next() {
        let is_option = arg.text.starts_with('-') || arg.text.starts_with('+') && parser.has(Verb::PlusOptions);
        if !options_ended && parser.has(Verb::SlashOptions) && parser.slash_options(arg) {
            options_ended = parser.flags.last().is_some_and(|flag| flag.spec.purpose() == "rest");
            parser.usage.own_operands = if options_ended { parser.usage.operands.len() } else { usize::MAX };
        } else if index == 0 && !is_option && parser.usage.traits.iter().any(|it| it.fact.argument == "tar") {
            // In `tar cfz file`, the letters need no dash, and the value follows them all.
            let file = if arg.text.contains('f') { "f" } else { "" };
            parser.cluster(&Word::new(format!("-{}{file}", arg.text.replace('f', ""))));
        } else if options_ended || arg.text.len() < 2 || !is_option {
            let unlisted = parser.flags.last_mut().filter(|flag| flag.spec.text.is_empty() && flag.value.is_none());
            if let Some(flag) = unlisted.filter(|_| !options_ended && index == after_option) {
                flag.next_operand = Some(index);
                parser.doubt(index, &arg.text);
            }
            parser.operand(index, &arg.text);
            options_ended |= parser.has_reached_what_it_runs();
        } else if arg.text == "--" {
            options_ended = true;
        } else {
            parser.option(arg);
            after_option = index + 1;
            if parser.flags.last().is_some_and(|flag| matches!(flag.spec.purpose(), "command" | "line" | "rest")) {
                (options_ended, parser.usage.own_operands) = (true, parser.usage.operands.len());
                parser.deeper.clear();
            }
        }
    }
    (parser.flags, parser.usage)
}

impl Parser<'_> {
    fn has(&self, verb: Verb) -> bool {
        self.usage.traits.iter().any(|it| it.fact.verb == verb)
    }

    /// Takes on the entries whose path has ended. What they say of operands replaces what the program's own did.
    fn adopt(&mut self, mut entries: Vec<FactEntry>) {
        let depth = self.usage.operands.len();
        let here = entries.iter().filter(|it| it.path.is_empty());
        let facts = here.clone().flat_map(|&FactEntry { line, .. }| line.facts.iter().map(move |fact| (fact, line)));
        let mut traits = Vec::with_capacity(8);
        traits.extend(facts.map(|(fact, line)| Trait { fact, line, depth }));
        let takes_operands = traits.iter().any(|it| it.fact.takes_operands());
        traits.extend(self.usage.traits.iter().filter(|it| !takes_operands || !it.fact.takes_operands()));
        self.usage.traits = traits;
        let table = |entry: &FactEntry| OptionSpec { text: entry.line.options, condition: entry.line.condition, depth };
        for (index, table) in here.map(table).filter(|table| !table.text.is_empty()).enumerate() {
            self.tables.insert(index, table);
        }
        entries.retain(|it| !it.path.is_empty());
        self.deeper = entries;
    }

    fn doubt(&mut self, index: usize, text: &str) {
        let named = |entry: &FactEntry| entry.path.split([':', '|']).any(|word| word == text);
        let may_lead = self.usage.operands.is_empty()
            || !self.deeper.is_empty()
            || self.has(Verb::Wraps)
            || self.has(Verb::Evaluates);
        if may_lead && !self.deeper.iter().any(named) {
            self.usage.doubtful.get_or_insert(index);
        }
    }

    fn operand(&mut self, index: usize, text: &str) {
        self.usage.operands.push(index);
        if self.deeper.is_empty() {
            return;
        }
        if self.usage.operands.len() == 1 {
            self.flags.iter_mut().for_each(|flag| flag.is_global = true);
            // Most programs take their own options after the subcommand too.
            if self.has(Verb::OptionsFirst) {
                self.tables.clear();
            }
        }
        let mut entries = std::mem::take(&mut self.deeper);
        entries.retain_mut(|entry| {
            let (word, rest) = entry.path.split_at(entry.path.bytes().take_while(|byte| *byte != b':').count());
            entry.path = rest.get(1..).unwrap_or_default();
            fits(word, text)
        });
        self.adopt(entries);
    }

    /// Whether all that follows, options included, belongs to another program or to a script.
    fn has_reached_what_it_runs(&self) -> bool {
        self.usage.traits.iter().any(|it| {
            let runs = match it.fact.verb {
                Verb::Wraps | Verb::Evaluates | Verb::Shell => true,
                Verb::Interprets => it.line.condition.is_empty() && it.fact.argument != "awk",
                _ => false,
            };
            runs && self.usage.operands.len() > it.start()
        })
    }

    /// The options whose text holds `part`.
    fn specs(&self, part: &str) -> impl Iterator<Item = OptionSpec> {
        self.tables.iter().flat_map(move |table| {
            let (all, bytes) = (table.text, table.text.as_bytes());
            // Every option starts with a dash, so the last byte is searched for.
            let places = memchr::memchr_iter(part.bytes().next_back().unwrap_or_default(), bytes);
            places.filter(move |last| bytes[..=*last].ends_with(part.as_bytes())).map(move |last| {
                let start = memchr::memrchr(b' ', &bytes[..last]).map_or(0, |space| space + 1);
                let end = memchr::memchr(b' ', &bytes[last..]).map_or(all.len(), |length| last + length);
                OptionSpec { text: all.get(start..end).unwrap_or_default(), ..*table }
            })
        })
    }

    fn exact(&self, name: &str) -> Option<OptionSpec> {
        self.specs(name).find(|spec| spec.is_called(name.as_bytes()))
    }

    /// The one option that starts with `name`.
    fn abbreviated(&self, name: &str) -> Option<OptionSpec> {
        let allowed = self.has(Verb::Abbreviates);
        let mut matches =
            self.specs(name).filter(|spec| allowed && spec.names().any(|alias| alias.starts_with(name.as_bytes())));
        matches.next().filter(|first| matches.all(|other| other.text == first.text))
    }

    fn option(&mut self, arg: &Word) {
        let (name, attached) = arg.text.split_once('=').map_or((&*arg.text, None), |(name, value)| (name, Some(value)));
        let attached = attached.map(|value| arg.with_text(value));
        // The last word holds: `--dry-run --no-dry-run` is no dry run.
        if name == "--no-dry-run" {
            self.flags.retain(|flag| !flag.is("--dry-run"));
        }
        let is_toolchain = name.starts_with('+') && !self.has(Verb::Shell);
        let exact = self.exact(name);
        if name.starts_with("--")
            || self.has(Verb::SingleDash)
            || self.has(Verb::Cmdlet)
            || is_toolchain
            || exact.is_some() && name.len() > 2
        {
            self.push(name, exact.or_else(|| self.abbreviated(name)).unwrap_or_default(), attached);
        } else {
            self.cluster(arg);
        }
    }

    /// Takes `/s`, `/S/Q`, `/name:value` or Git Bash's `//s` as options with a dash, unless it looks like a path.
    fn slash_options(&mut self, arg: &Word) -> bool {
        let Some(text) = arg.text.strip_prefix("//").or(arg.text.strip_prefix('/')) else { return false };
        let (names, value) = text.split_once(':').map_or((text, None), |(names, value)| (names, Some(value)));
        let names = Vec::from_iter(names.split('/').map(|name| format!("-{}", name.to_lowercase())));
        let is_option = |name: &String| name.len() == 2 || self.exact(name).is_some() || value.is_some();
        let are_options = names.iter().all(is_option);
        for name in names.iter().filter(|_| are_options) {
            self.push(name, self.exact(name).unwrap_or_default(), value.map(|value| arg.with_text(value)));
        }
        are_options
    }

    fn cluster(&mut self, arg: &Word) {
        const LONGEST_CLUSTER: usize = 64;
        let sign = &arg.text[..1];
        for (at, letter) in arg.text.char_indices().skip(1).take(LONGEST_CLUSTER) {
            let name = [sign, &arg.text[at..at + letter.len_utf8()]].concat();
            let spec = self.exact(&name).unwrap_or_default();
            let rest = &arg.text[at + letter.len_utf8()..];
            if spec.text.contains(['=', '?']) || rest.starts_with('=') {
                let value = rest.strip_prefix('=').unwrap_or(rest);
                return self.push(&name, spec, (!rest.is_empty()).then(|| arg.with_text(value)));
            }
            self.push(&name, spec, None);
        }
    }

    /// Of several values, the last counts.
    fn push(&mut self, name: &str, spec: OptionSpec, attached: Option<Word>) {
        let value = attached.or_else(|| Some(self.args.nth(spec.text.matches('=').count().checked_sub(1)?)?.1.clone()));
        let may_be_short =
            spec.text.is_empty() && name.len() > 3 && name.starts_with("--") && self.has(Verb::Abbreviates);
        let ignores_case = self.usage.ignores_case();
        self.flags.push(Flag {
            name: name.to_owned(),
            value,
            is_global: false,
            spec,
            next_operand: None,
            may_be_short,
            ignores_case,
        });
    }
}
