//! One command that would run, and what is known about it.

use std::sync::Arc;

use super::Surroundings;
use super::flow::Flow;
use super::options::{self, Flag, Usage};
use super::programs::AddedFacts;
use super::target::{Access, Action};
use super::word::{self, Word};
use crate::base::paths;
use crate::base::wildcard::sieve_bits;

/// Something a command does, however it is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    Delete,
    Move,
    /// Hands a file to another machine.
    Send,
    /// Changes the mode or owner of a file.
    Permissions,
    /// Changes anything beyond the project and the temp folder.
    Outside,
    /// Deletes, moves or changes the permissions of something.
    Alter,
    Network,
    /// Is a shell or an interpreter.
    RunCode,
    /// Runs code that a network client fetched earlier in the same command.
    RunFetched,
    /// Runs code that a decoder produced earlier in the same command.
    RunDecoded,
    /// Runs a program whose name is only known at run time.
    RunUnknown,
    /// Attaches a shell to a socket.
    SocketShell,
    /// Starts copies of itself without end.
    SelfSpawn,
    /// Is started in the background on each turn of an endless loop, which only pauses in between.
    EndlessJobs,
    /// Is a one-liner that gives a database a statement.
    Query,
    /// Signals the processes of a list that has all of them.
    SignalAll,
    /// May change files here that are not among its targets.
    Unread,
}

impl Effect {
    /// The names that scripts use.
    pub const ALL: &[(&str, Effect)] = &[
        ("read", Self::Read),
        ("write", Self::Write),
        ("delete", Self::Delete),
        ("move", Self::Move),
        ("send", Self::Send),
        ("permissions", Self::Permissions),
        ("outside", Self::Outside),
        ("alter", Self::Alter),
        ("network", Self::Network),
        ("run-code", Self::RunCode),
        ("run-fetched", Self::RunFetched),
        ("run-decoded", Self::RunDecoded),
        ("run-unknown", Self::RunUnknown),
        ("socket-shell", Self::SocketShell),
        ("self-spawn", Self::SelfSpawn),
        ("endless-jobs", Self::EndlessJobs),
        ("query", Self::Query),
        ("signal-all", Self::SignalAll),
        ("unread", Self::Unread),
    ];

    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    pub descriptor: i32,
    /// As written, without the descriptor: `>`, `>>`, `<`, `>&`, `<<`, `<<<` and so on.
    pub operator: String,
    /// The file or descriptor. Empty for a heredoc or here-string, whose text is the command's `input`.
    pub target: Word,
}

/// The branch of a command's repository, as far as the command line changes it. `HEAD` stands for none.
#[derive(Clone, Debug, Default)]
pub struct BranchChange {
    /// What an earlier command has switched to.
    pub before: Option<Word>,
    /// What this one switches to.
    pub after: Option<Word>,
    /// Whether it is a `git checkout` of files.
    pub restores_files: bool,
}

/// A program, builtin or function call. Redirections that belong to no program, as in `done < list`,
/// make a command with an empty name.
#[derive(Clone, Debug)]
pub struct Command {
    /// The first word, with its directory if it has one.
    pub program: Word,
    pub args: Vec<Word>,
    /// The options among `args`, read as the program reads them.
    pub flags: Vec<Flag>,
    /// Where it runs. Options that change directory, such as `git -C`, are applied.
    pub cwd: Word,
    /// Variables set for it by a prefix, by `env` or by an earlier `export`; the last of a name counts.
    pub env: Vec<(String, Word)>,
    pub redirects: Vec<Redirect>,
    /// What arrives on standard input from a pipe, heredoc or redirection.
    pub input: Option<Arc<Word>>,
    /// The simple command that it is part of, as written, without heredoc bodies.
    pub source: Arc<str>,
    /// The files that it, or a redirection of it, acts on.
    pub targets: Vec<Access>,
    /// Those that it writes as a formatter or a generator does. That loses no work, so they are kept apart.
    pub refreshed: Vec<Access>,
    /// The URLs that the code of an interpreter one-liner requests.
    pub requests: Vec<Word>,
    /// The statements that such code gives to a database.
    pub queries: Vec<Word>,
    /// Whether it runs on another machine or in a container.
    pub is_remote: bool,
    /// Its place among the commands.
    pub index: usize,
    pub flow: Flow,
    pub branch: BranchChange,
    /// What the files on disk hold that it gives to a database.
    pub sql_files: Vec<Arc<Word>>,
    /// The script file that this shell or interpreter runs, as if it were called by itself.
    pub script: Option<Box<Command>>,
    pub(super) usage: Usage,
    /// The [`sieve_bits`] of its name and its script's.
    pub(super) sieve: u128,
    name: String,
    effects: u32,
}

impl Command {
    pub(super) fn new(program: Word, args: Vec<Word>, cwd: Word, source: Arc<str>, facts: AddedFacts) -> Self {
        let name = program_name(&program.text, facts);
        let (flags, usage) = options::parse(&name, &args, facts);
        Self {
            program,
            args,
            flags,
            cwd,
            env: Vec::new(),
            redirects: Vec::new(),
            input: None,
            source,
            targets: Vec::new(),
            refreshed: Vec::new(),
            requests: Vec::new(),
            queries: Vec::new(),
            is_remote: false,
            index: 0,
            flow: Flow::default(),
            branch: BranchChange::default(),
            sql_files: Vec::new(),
            script: None,
            usage,
            sieve: sieve_bits(&name),
            name,
            effects: 0,
        }
    }

    /// The base name of the program. Wrappers are commands of their own, listed before the one they run.
    pub fn name(&self) -> &str {
        &self.name
    }

    #[inline]
    pub fn is_name_known(&self) -> bool {
        self.program.known && !self.program.glob || self.is_name_clear_enough()
    }

    fn is_name_clear_enough(&self) -> bool {
        let is_pattern = self.program.glob && !matches!(&*self.name, "[" | "[[") && self.name.contains(['*', '?', '[']);
        // `for test in tests/*.sh` runs scripts, which are no more hidden than one that is named.
        let is_script = self.name.ends_with(".sh") || self.name.ends_with(".py");
        // Nor is a build product such as `target/debug/deps/app-*`.
        let is_product = || {
            let stem = self.name.trim_end_matches(['*', word::SOME_NAME]);
            let is_relative = self.program.text.find('/').is_some_and(|at| at > 0);
            is_relative && !self.program.is_unbounded() && stem.ends_with(['-', '_'])
        };
        !word::has_marks(&self.name) && (!is_pattern || is_script) || is_product()
    }

    /// The arguments that are neither options nor their values. Subcommand words come first.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &Word> + ExactSizeIterator + Clone {
        self.usage.operands.iter().map(|index| &self.args[*index])
    }

    pub fn operand(&self, index: usize) -> Option<&Word> {
        self.usage.operands.get(index).map(|index| &self.args[*index])
    }

    /// The first operand: `push` in `git -C app push`.
    pub fn subcommand(&self) -> Option<&Word> {
        self.operand(0)
    }

    /// Whether the option is given under any of its names. `names` lists one or more, as in `-f|--force`.
    pub fn has_flag(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| flag.is(names))
    }

    /// Each value given to the option, in order.
    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Word> {
        self.flags.iter().filter(|flag| flag.is(names)).filter_map(|flag| flag.value.as_ref())
    }

    /// The last value given to the option.
    pub fn value<'a>(&'a self, names: &'a str) -> Option<&'a Word> {
        self.values(names).last()
    }

    /// Like `values`, but the word after an unlisted option counts too, as whoever asks knows that it takes one. The
    /// letters of a known program are left out, as rules ask several programs about the same ones.
    pub fn likely_values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Word> {
        self.flags.iter().filter(|flag| flag.is(names)).filter_map(|flag| {
            let next = flag.next_operand.filter(|_| flag.name.len() > 2 || !self.usage.has_facts);
            flag.value.as_ref().or(next.map(|at| &self.args[at]))
        })
    }

    /// What the values of its options are for, as its facts say.
    pub(super) fn purposes(&self) -> impl Iterator<Item = (&'static str, &Word)> {
        let given = self.flags.iter().filter_map(|flag| Some((flag.spec, flag.value.as_ref()?)));
        let meant = given.filter(|(spec, _)| self.meets(spec.condition, spec.depth));
        meant.map(|(spec, value)| (spec.purpose(), value)).filter(|(purpose, _)| !purpose.is_empty())
    }

    pub(super) fn values_for(&self, wanted: &str) -> impl Iterator<Item = &Word> {
        self.purposes().filter(move |(purpose, _)| *purpose == wanted).map(|(_, value)| value)
    }

    /// Whether rules would see the same in both.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let options = |it: &Self| Vec::from_iter(it.flags.iter().map(|flag| (flag.name.clone(), flag.spec.text)));
        (&self.program, &self.args, &self.cwd, &self.env) == (&other.program, &other.args, &other.cwd, &other.env)
            && (&self.input, &self.targets, self.is_remote) == (&other.input, &other.targets, other.is_remote)
            && (self.effects, &self.usage.operands) == (other.effects, &other.usage.operands)
            && (&self.name, options(self)) == (&other.name, options(other))
    }

    pub fn env_value(&self, name: &str) -> Option<&Word> {
        self.env.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// What an earlier part of the same command line wrote to a file that this command reads or sends.
    /// `-` and `/dev/stdin` give its input.
    pub fn written_earlier(&self, file: &str) -> Option<&Word> {
        if matches!(file, "-" | "/dev/stdin") {
            return self.input.as_deref();
        }
        let path = paths::join(&self.cwd.text, file);
        let mut reads = self.targets.iter().filter(|target| target.action != Action::Write);
        reads.find(|target| path == target.path)?.content.as_deref()
    }

    pub fn all_targets(&self) -> impl Iterator<Item = &Access> {
        self.targets.iter().chain(&self.refreshed)
    }

    pub fn has_effect(&self, effect: Effect) -> bool {
        self.has_any_effect(effect.bit())
    }

    /// `bits` has the [`Effect::bit`] of each.
    pub fn has_any_effect(&self, bits: u32) -> bool {
        self.effects & bits != 0
    }

    pub(super) fn add_effect(&mut self, effect: Effect) {
        self.effects |= effect.bit();
    }

    /// Derives the effects that follow from the targets, once those are final.
    pub(super) fn note_targets(&mut self, surroundings: &Surroundings) {
        for index in 0..self.targets.len() {
            let target = &self.targets[index];
            let is_inside =
                [surroundings.project, surroundings.temp].iter().any(|dir| *dir != "/" && target.is_within(dir));
            let is_change = !matches!(target.action, Action::Read | Action::Load | Action::Send);
            let effects: &[Effect] = match target.action {
                Action::Read => &[Effect::Read],
                Action::Load => &[],
                Action::Send => &[Effect::Send],
                Action::Write => &[Effect::Write],
                Action::Delete => &[Effect::Delete, Effect::Alter],
                Action::Move => &[Effect::Move, Effect::Alter],
                Action::Permissions => &[Effect::Permissions, Effect::Alter],
            };
            let is_vague = is_change && !target.known && !self.is_remote;
            effects
                .iter()
                .copied()
                .chain((is_change && !is_inside).then_some(Effect::Outside))
                .chain(is_vague.then_some(Effect::Unread))
                .for_each(|effect| self.add_effect(effect));
        }
    }

    pub(super) fn subcommand_text(&self) -> &str {
        self.subcommand().map_or("", |word| &word.text)
    }
}

/// Drops the directory, the version in `npx tool@2` and an ending such as `.exe`.
fn program_name(program: &str, facts: AddedFacts) -> String {
    let name = paths::file_name(program);
    if name.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return name.to_owned();
    }
    let name = name.split_once('@').map_or(name, |(package, _)| if package.is_empty() { name } else { package });
    // To zsh, `=rm` is the path of `rm`.
    let name = name.strip_prefix('=').filter(|name| name.starts_with(char::is_alphabetic)).unwrap_or(name);
    let is_ending = |ending: &str| ["exe", "cmd", "com", "bat"].iter().any(|it| it.eq_ignore_ascii_case(ending));
    let name = name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(name, |(stem, _)| stem);
    // On a disk that ignores case, `RM` runs `rm` and `Git` runs `git`.
    let is_known = || {
        let entries = facts.of_program(name);
        let keeps_case = entries.iter().flat_map(|entry| entry.line.facts).any(|fact| fact.argument == "mixed-case");
        !keeps_case && entries.iter().any(|entry| entry.key != "*")
    };
    let has = |test: fn(&u8) -> bool| name.as_bytes().iter().any(test);
    let is_lowered = has(u8::is_ascii_uppercase) && (!has(u8::is_ascii_lowercase) || is_known());
    if is_lowered { name.to_ascii_lowercase() } else { name.to_owned() }
}
