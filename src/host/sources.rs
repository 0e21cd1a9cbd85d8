//! Where a call would take secrets from. Whether they would be shown or sent is for a script to say.

use super::{Call, Target, disk};
use crate::base::paths;
use crate::model::Replacement;
use crate::secrets::{self, Care, FileKind, List, Lists, NameKind, files, variables};
use crate::shell::{Action, Command, Effect, Outlet};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How many bytes of files with ordinary names one call looks into.
const MAX_ORDINARY_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct SecretSource {
    /// That of a file, or `environment`, `variable`, `credential`, `code`, `trace` or `tracked`.
    pub kind: &'static str,
    /// The path, the variable or the program.
    pub name: String,
    /// The access that leads to a file, which may be to a folder above it.
    pub target: Option<Target>,
    /// `None` if it cannot be known beforehand.
    pub content: Option<Rc<SecretText>>,
}

pub struct SecretText {
    pub text: String,
    pub values: Vec<String>,
}

/// `Err` if the file holds no secret.
type Reading = Result<Option<Rc<SecretText>>, ()>;

#[derive(Default)]
struct Found {
    by_command: OnceCell<BTreeMap<usize, Vec<SecretSource>>>,
    files: RefCell<BTreeMap<String, Reading>>,
    ordinary_bytes: Cell<usize>,
    project_files: OnceCell<secrets::SecretFiles>,
}

impl SecretText {
    fn of(text: String, secrets: impl FnOnce(&str) -> Vec<secrets::Secret>) -> Reading {
        let values = Vec::from_iter(secrets(&text).into_iter().map(|secret| text[secret.range].to_owned()));
        if values.is_empty() { Err(()) } else { Ok(Some(Rc::new(Self { text, values }))) }
    }
}

impl Call {
    pub fn command_sources(&self, command: &Command) -> Vec<SecretSource> {
        let find = || {
            let (commands, scanner) = (&self.analysis().commands, self.scanner());
            let (lists, masked_from) = (&scanner.lists, self.masked_anyway_from(&scanner.lists));
            let traces_shell = |command: &Rc<Command>| {
                !command.has_effect(Effect::Network) && lists.has_command(List::Traces, command)
            };
            let traced_from = commands.iter().position(traces_shell).unwrap_or(usize::MAX);
            let of = |command: &Rc<Command>| {
                let mut found = self.read_by(lists, command, command.index >= masked_from);
                found.extend(self.printed_by(lists, command, command.index > traced_from));
                (!found.is_empty()).then_some((command.index, found))
            };
            commands.iter().filter_map(of).collect()
        };
        self.shared::<Found>().by_command.get_or_init(find).get(&command.index).cloned().unwrap_or_default()
    }

    /// The files with secrets that the target is or holds. With `by_name`, only those that are named so are opened.
    pub fn target_sources(&self, target: &Target, by_name: bool) -> Vec<SecretSource> {
        let (access, kind, scanner) = (&target.fact, self.file_kind(target), self.scanner());
        let command = target.command.as_ref();
        let source = |name: &str, kind: FileKind, content| SecretSource {
            kind: kind.name(),
            name: name.to_owned(),
            target: Some(target.clone()),
            content,
        };
        if !access.known || command.is_some_and(|command| command.is_remote) {
            return Vec::from_iter((kind != FileKind::Ordinary).then(|| source(&access.path, kind, None)));
        }
        let is_handed_on = access.action == Action::Send
            || command.is_some_and(|command| scanner.lists.has_command(List::Archives, command));
        let mut named = Vec::from_iter((kind != FileKind::Ordinary || !by_name).then(|| (access.path.clone(), kind)));
        if access.recursive && is_handed_on && !access.glob {
            named.extend(secrets::search(&scanner.lists, &access.path, usize::MAX).0);
        } else if access.recursive && !by_name {
            let found = self.shared::<Found>();
            let all = found.project_files.get_or_init(|| self.site.keeper().secret_files(&scanner.lists, self.cwd()));
            let is_reached = |path: &str| match access.glob {
                true => fast_glob::glob_match(&access.path, path),
                false => paths::below(path, &access.path).is_some_and(|rest| !rest.is_empty()),
            };
            named.extend(all.iter().filter(|(path, _)| is_reached(path)).cloned());
            let matched = if access.glob { Vec::new() } else { self.matched_files(&scanner.lists, target) };
            let is_ordinary = |path: &String| scanner.lists.kind_of(path) == FileKind::Ordinary;
            named.extend(matched.into_iter().filter(is_ordinary).map(|path| (path, FileKind::Ordinary)));
        }
        named.iter().filter_map(|(path, kind)| Some(source(path, *kind, self.reading(path, *kind).ok()?))).collect()
    }

    fn reading(&self, path: &str, kind: FileKind) -> Reading {
        let found = self.shared::<Found>();
        let read = || match kind {
            FileKind::Ordinary if found.ordinary_bytes.get() > MAX_ORDINARY_BYTES => Err(()),
            _ => match files::read_start(path) {
                Ok(Some(text)) => {
                    found.ordinary_bytes.update(|bytes| bytes + text.len() + 4096);
                    SecretText::of(text, |text| self.scanner().in_file(text, kind))
                }
                // What cannot be read as text is judged by its name.
                _ if kind == FileKind::Key => Ok(None),
                Err(error) if kind == FileKind::Settings && error.kind() == std::io::ErrorKind::NotFound => Ok(None),
                _ => Err(()),
            },
        };
        found.files.borrow_mut().entry(format!("{} {path}", kind.name())).or_insert_with(read).clone()
    }

    /// The index from which the line is one pipeline that only picks lines from one file or folder. Masking is
    /// certain there, which spares the commonest commands a look into their files.
    fn masked_anyway_from(&self, lists: &Lists) -> usize {
        let commands = &self.analysis().commands;
        let is_shown = commands.last().is_some_and(|last| last.flow.output == Outlet::Shown && !last.flow.in_loop);
        let stages = commands.iter().rev().skip(1).take_while(|stage| matches!(stage.flow.output, Outlet::Pipe(_)));
        let pipeline = &commands[commands.len().saturating_sub(stages.count() + 1)..];
        let is_plain = is_shown
            && commands.last().is_some_and(|last| last.targets.iter().filter(|access| !access.glob).count() <= 1)
            && pipeline.iter().all(|stage| lists.has_command(List::KeepsLines, stage));
        if is_plain && self.masking() != Replacement::Never { commands.len() - pipeline.len() } else { usize::MAX }
    }

    fn read_by(&self, lists: &Lists, command: &Rc<Command>, is_masked: bool) -> Vec<SecretSource> {
        let is_copy = command.targets.iter().any(|access| access.origin.is_some());
        let is_taken = |action| matches!(action, Action::Read | Action::Send | Action::Move);
        let mut found = Vec::new();
        let here = self.folder_searched_by_default(lists, command);
        for access in command.targets.iter().chain(&here).filter(|access| is_taken(access.action)) {
            let mut files =
                if command.is_remote { Vec::new() } else { disk::matches(access, &mut { disk::MAX_ENTRIES }) };
            files.extend(files.is_empty().then(|| access.clone()));
            let by_name = is_masked || is_copy && access.action != Action::Send || access.action == Action::Move;
            for file in files {
                let ways = Target::both_ways(self, file, Some(command));
                let telling = ways.min_by_key(|target| self.file_kind(target) == FileKind::Ordinary);
                found.extend(telling.iter().flat_map(|target| self.target_sources(target, by_name)));
            }
        }
        if let Some(words) = searched_words(lists, command).filter(|_| !found.is_empty()) {
            let has_word = |text: String| words.iter().any(|word| text.contains(word));
            found.retain(|source| source.content.as_ref().is_none_or(|file| has_word(file.text.to_lowercase())));
        }
        let printed = lists.lines_for(List::PrintsFile, command).filter_map(|line| line.split_once(' '));
        for (file, _) in printed.filter(|(_, pattern)| !command.is_remote && command.matches(pattern)) {
            let repo = self.site.world.repo_at(&command.cwd.text);
            let path = match (file.strip_prefix(".git/"), &repo) {
                (Some(rest), Some(repo)) => paths::join(&repo.common_dir(), rest),
                _ => self.site.world.resolve(&command.cwd.text, file),
            };
            found.extend(self.file_source(&path, FileKind::Ordinary));
        }
        found
    }

    fn file_source(&self, path: &str, kind: FileKind) -> Option<SecretSource> {
        Some(SecretSource {
            kind: kind.name(),
            name: path.to_owned(),
            target: None,
            content: self.reading(path, kind).ok()?,
        })
    }

    /// The variables whose values the command prints as its own output.
    pub fn printed_variables<'a>(&'a self, command: &'a Command) -> Vec<&'a str> {
        let lists = &self.scanner().lists;
        let has_heredoc = command.redirects.iter().any(|redirect| redirect.operator == "<<");
        if lists.has_command(List::PrintsVariables, command) {
            command.operands().map(|word| word.text.as_str()).collect()
        } else if has_heredoc && command.input.as_ref().is_some_and(|input| !input.known) {
            let is_printed = lists.has_command(List::KeepsLines, command);
            variables::expanded(self.event.command().filter(|_| is_printed).unwrap_or_default())
        } else if command.source.contains('$') && lists.has_command(List::PrintsArguments, command) {
            // A value that the line itself spells out is no news.
            let is_spelt = command.args.iter().all(|arg| arg.known) && !command.source.contains(":-");
            variables::expanded(if is_spelt { "" } else { &command.source })
        } else {
            Vec::new()
        }
    }

    pub fn is_secret_variable(&self, name: &str) -> bool {
        let (lists, is_capitals) = (&self.scanner().lists, !name.contains(char::is_lowercase));
        let is_named = lists.name_kind(name) >= NameKind::Weak && name.len() > 4 && !lists.is_plain_name(name);
        is_capitals && (is_named || self.variable(name).is_some_and(|reading| reading.is_ok()))
    }

    /// The variables in `source` that hold a secret or, where their values are not known, are plainly named so.
    pub fn secret_variables<'a>(&self, source: &'a str) -> Vec<&'a str> {
        let is_named = |name| self.scanner().lists.name_kind(name) > NameKind::Weak && self.is_secret_variable(name);
        let mut names = variables::expanded(source);
        names.retain(|name| self.variable(name).map_or_else(|| is_named(name), |reading| reading.is_ok()));
        names
    }

    /// What the variable may hold: its value in the session's environment, or in a file that the line loads.
    fn variable(&self, name: &str) -> Option<Reading> {
        let is_it =
            |line: &&str| line.trim_start_matches("export ").split_once('=').is_some_and(|(own, _)| own == name);
        let own = self.site.world.var(name).map(|value| format!("{name}={value}"));
        let loaded = self.loaded_files().into_iter().filter_map(|source| source.content);
        let lines = loaded.filter_map(|file| file.text.lines().rfind(is_it).map(str::to_owned));
        // Unlike a secret file, an environment is full of random ids.
        let (is_loaded, is_named) = (own.is_none(), self.scanner().lists.name_kind(name) != NameKind::Other);
        let text = own.into_iter().chain(lines).reduce(|all, line| all + "\n" + line.as_str())?;
        Some(SecretText::of(text, |text| {
            self.scanner().find(text, if is_loaded || is_named { Care::Settings } else { Care::Output })
        }))
    }

    fn captures(&self, name: &str) -> bool {
        let mut outlets = self.analysis().commands.iter().map(|command| &command.flow.output);
        outlets.any(|outlet| matches!(outlet, Outlet::Captured(Some(own)) if own == name))
    }

    /// The files with secrets that the line loads, as with `source`.
    fn loaded_files(&self) -> Vec<SecretSource> {
        let loads = self.targets().iter().filter(|target| target.fact.action == Action::Load && !target.fact.recursive);
        loads
            .flat_map(|target| self.target_sources(target, false))
            .filter(|source| source.kind != "key" && source.content.is_some())
            .collect()
    }

    fn environment(&self, kind: &'static str, command: &Command) -> Vec<SecretSource> {
        let source = |content| SecretSource { kind, name: "the environment".to_owned(), target: None, content };
        if command.is_remote {
            return vec![source(None)];
        }
        let text = self.site.keeper().variables().map(|(name, value)| format!("{name}={value}\n")).collect();
        let own = SecretText::of(text, |text| self.masker().find("", text, Care::Output));
        own.ok().map(source).into_iter().chain(self.loaded_files()).collect()
    }

    fn project_settings(&self, lists: &Lists, command: &Command) -> Vec<SecretSource> {
        let files = secrets::search(lists, &command.cwd.text, 1).0.into_iter();
        files
            .filter(|(_, kind)| *kind == FileKind::Settings)
            .filter_map(|(path, kind)| self.file_source(&path, kind))
            .collect()
    }

    fn printed_by(&self, lists: &Lists, command: &Rc<Command>, is_traced: bool) -> Vec<SecretSource> {
        let unknown = |kind, name: &str| SecretSource { kind, name: name.to_owned(), target: None, content: None };
        let is_whole = |pattern: &str| command.matches(pattern) && (command.args.is_empty() || pattern.contains(" -"));
        if command.has_flag("--help") {
            return Vec::new();
        } else if lists.has_command(List::PrintsCredential, command) {
            return vec![unknown("credential", command.name())];
        } else if command.operands().len() == 0 && lists.lines_for(List::PrintsEnvironment, command).any(is_whole) {
            return self.environment("environment", command);
        } else if lists.has_command(List::PrintsSettings, command) {
            return self.project_settings(lists, command);
        }
        let is_traced = is_traced || command.source.contains('$') && lists.has_command(List::Traces, command);
        let (kind, names) = match is_traced {
            true => ("trace", variables::expanded(&command.source)),
            false => ("variable", self.printed_variables(command)),
        };
        let described = |name: &str| match self.variable(name).filter(|_| !command.is_remote) {
            Some(reading) => Some(SecretSource { content: reading.ok()?, ..unknown(kind, name) }),
            // What the line itself works out and calls `ISSUE_KEY` is seldom a secret.
            None if lists.name_kind(name) == NameKind::Weak && self.captures(name) => None,
            None => self.is_secret_variable(name).then(|| unknown(kind, name)),
        };
        let mut found = Vec::from_iter(names.into_iter().filter_map(described));
        if is_traced {
            let is_own = |source: &SecretSource| {
                source
                    .target
                    .as_ref()
                    .and_then(|target| target.command.as_ref())
                    .is_some_and(|by| Rc::ptr_eq(by, command))
            };
            found.extend(self.loaded_files().into_iter().filter(is_own).map(|source| SecretSource { kind, ..source }));
        }
        if let Some(text) = self.printed_by_git(lists, command)
            && let Ok(content) = SecretText::of(text, |text| self.masker().find("", text, Care::Output))
        {
            found.push(SecretSource { content, ..unknown("tracked", "the repository's files") });
        }
        if command.has_effect(Effect::RunCode) && reads_environment(lists, command) {
            found.push(unknown("code", command.name()));
        }
        found
    }
}

/// What a search looks for, in lower case, if that is one plain word or a choice of such.
fn searched_words(lists: &Lists, command: &Command) -> Option<Vec<String>> {
    let pattern = command.operand(0).filter(|_| lists.has_command(List::Searches, command))?;
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || " _-=".contains(c));
    pattern
        .text
        .split('|')
        .map(|word| Some(word.trim_end_matches('\\')).filter(is_plain).map(str::to_lowercase))
        .collect()
}

fn reads_environment(lists: &Lists, command: &Command) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    command.args.iter().chain(command.input.as_deref()).any(|code| {
        let mut starts = lists.words(List::ReadsEnvironment).iter().flat_map(|word| code.text.match_indices(word));
        starts.any(|(at, _)| !code.text[..at].ends_with(joins))
    })
}
