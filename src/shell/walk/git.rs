//! What a command line does to the branch that is checked out, and what git's aliases and `foreach` run.

use super::Walker;
use crate::base::paths;
use crate::shell::command::Command;
use crate::shell::disk::GitQuestion;
use crate::shell::facts::{self, Launch};
use crate::shell::target::resolve;
use crate::shell::word::Word;

/// What stands for the branch once none is checked out.
const DETACHED: &str = "HEAD";
/// Ends a circle of submodules.
const MAX_SUBMODULES: usize = 1000;

impl Command {
    /// Whether words follow a `--`, which git takes for paths.
    pub fn has_separator(&self) -> bool {
        self.args.iter().rev().skip(1).any(|word| word.text == "--")
    }

    /// The folder in which it makes a repository or a worktree.
    pub fn made_checkout(&self) -> Option<Word> {
        let folder = match (self.subcommand_text(), self.operand(1)) {
            _ if self.name() != "git" || self.is_remote => return None,
            ("init", folder) => folder.unwrap_or(&self.cwd).clone(),
            ("clone", Some(url)) if self.operands().len() == 2 => {
                Word::new(paths::file_name(&url.text).trim_end_matches(".git"))
            }
            ("clone", _) => self.operand(2)?.clone(),
            ("worktree", Some(verb)) if verb.text == "add" => self.operand(2)?.clone(),
            _ => return None,
        };
        Some(resolve(&folder, &self.cwd))
    }
}

impl Walker<'_> {
    /// Notes the branch that the command finds, and the one that it leaves.
    pub(super) fn follow_branch(&mut self, command: &mut Command) {
        let may_switch = command.matches("git checkout|switch|branch");
        let adds_worktree = command.matches("git worktree add *");
        if command.is_remote || !may_switch && !adds_worktree && self.branches.is_empty() {
            return;
        }
        let root = self.worktree_of(command);
        let visited = self.branches.get(&root).map_or(&[][..], Vec::as_slice);
        command.branch.before = visited.last().cloned();
        if adds_worktree {
            return self.add_worktree(command);
        }
        let ask = |question| self.surroundings.disk.git(&command.cwd.text, question).map(Word::new);
        let current = || visited.last().cloned().or_else(|| ask(GitQuestion::Branch));
        let is_renamed = command.matches("git branch * --move|-M");
        let after = match (command.operand(1), command.operand(2)) {
            _ if !may_switch => None,
            (Some(old), Some(new)) if is_renamed => Some(new.clone()).filter(|_| current().as_ref() == Some(old)),
            (new, _) if command.matches("git branch") => new.filter(|_| is_renamed).cloned(),
            _ if let Some(new) = command.value("-b|-B|--create|--force-create|--orphan") => Some(new.clone()),
            _ if command.has_flag("--detach") => Some(Word::new(DETACHED)),
            _ if command.matches("git checkout") && self.names_files(command, visited) => {
                command.branch.restores_files = true;
                None
            }
            (Some(name), _) if matches!(&*name.text, "-" | "@{-1}") => match visited {
                [] => ask(GitQuestion::PreviousBranch),
                [_] => ask(GitQuestion::Branch),
                [.., previous, _] => Some(previous.clone()),
            }
            .or(Some(Word::unknown())),
            (Some(name), _) if command.has_flag("--track") => name.text.split_once('/').map(|(_, it)| Word::new(it)),
            (name, _) => name.filter(|name| name.text != DETACHED).cloned(),
        };
        if let Some(after) = &after {
            self.branches.entry(root).or_default().push(after.clone());
        }
        command.branch.after = after;
    }

    /// The top of the command's worktree, which an earlier command may yet have to add.
    fn worktree_of(&self, command: &Command) -> String {
        let on_disk = facts::repository(command, self.surroundings).text;
        let is_added =
            |dir: &&str| self.branches.contains_key(*dir) && !self.surroundings.disk.exists(&paths::join(dir, ".git"));
        let added = paths::ancestors(&command.cwd.text).take_while(|dir| *dir != on_disk).find(is_added);
        added.map(str::to_owned).unwrap_or(on_disk)
    }

    /// Notes the branch of a new worktree. Unless one is named, git calls it after the folder.
    fn add_worktree(&mut self, command: &mut Command) {
        let Some(folder) = command.made_checkout() else { return };
        let branch = match (command.value("-b|-B"), command.operand(3)) {
            (Some(new), _) => new.clone(),
            _ if command.has_flag("--detach|-d") => Word::new(DETACHED),
            (_, Some(start)) if start.text == "-" => Word::unknown(),
            (_, Some(start)) => start.clone(),
            _ => folder.with_text(paths::file_name(&folder.text)),
        };
        self.branches.insert(folder.text, vec![branch.clone()]);
        command.branch.after = Some(branch);
    }

    /// Whether a `git checkout` overwrites files, and stays on its branch.
    fn names_files(&self, command: &Command, visited: &[Word]) -> bool {
        if command.has_flag("--patch|--ours|--theirs|--pathspec-from-file")
            || command.has_separator()
            || command.operands().len() > 2
        {
            return true;
        }
        let Some(name) = command.operand(1).filter(|name| !command.has_flag("--track") && !visited.contains(name))
        else {
            return false;
        };
        // A file that has been deleted is only known by its looks. Versions look much the same.
        let ending = name.text.rsplit_once('.').map_or("", |(_, ending)| ending);
        let is_version = ["x", "rc", "dev", "beta", "alpha"].contains(&ending.trim_end_matches(char::is_numeric));
        let has_extension = ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric);
        let is_remote = ["origin/", "upstream/"].iter().any(|remote| name.text.starts_with(remote));
        let reads_like_path = name.text.starts_with(['.', ':', '/'])
            || name.text.contains('*')
            || ["/", "file", "LICENSE"].iter().any(|end| name.text.ends_with(end)) && !name.text.contains('-')
            || has_extension && !is_version && !is_remote;
        let disk = self.surroundings.disk;
        (reads_like_path || disk.exists(&resolve(name, &command.cwd).text))
            && disk.git(&command.cwd.text, GitQuestion::BranchCalled(&name.text)).is_none()
    }

    /// The launches of `git submodule foreach`, in each submodule's folder and with the variables that git sets there.
    pub(super) fn in_each_submodule(&self, command: &Command, launches: Vec<Launch>) -> Vec<Launch> {
        let mut pending = Vec::from_iter((!command.is_remote).then(|| self.worktree_of(command)));
        let mut all = Vec::new();
        while let Some(top) = pending.pop().filter(|_| all.len() < MAX_SUBMODULES) {
            let listing = self.surroundings.disk.text(&paths::join(&top, ".gitmodules")).unwrap_or_default();
            let settings = listing.lines().filter_map(|line| line.split_once('='));
            for (_, path) in settings.filter(|(key, _)| key.trim().eq_ignore_ascii_case("path")) {
                let path = path.trim().trim_matches('"');
                let dir = paths::join(&top, path);
                // Git passes over one that is not checked out.
                if !self.surroundings.disk.exists(&dir.join(".git")) {
                    continue;
                }
                let variables = [("toplevel", &*top), ("sm_path", path), ("path", path), ("displaypath", path)];
                let env = variables.map(|(name, value)| (name.to_owned(), Word::new(value)));
                let placed =
                    |launch: &Launch| Launch { cwd: Some(Word::new(&*dir)), env: env.to_vec(), ..launch.clone() };
                all.extend(launches.iter().map(placed));
                pending.extend(command.has_flag("--recursive").then(|| dir.into()));
            }
        }
        // An earlier command may yet check them out.
        if all.is_empty() { launches } else { all }
    }

    /// What git's settings say that the subcommand stands for. Git's own subcommands have facts, and no alias.
    pub(super) fn configured_alias(&self, command: &Command) -> Option<String> {
        let name = command.subcommand().filter(|name| name.known && !command.is_remote)?;
        let key = command.usage.traits.iter().all(|it| it.depth == 0).then(|| format!("alias.{}", name.text))?;
        self.surroundings.disk.git(&command.cwd.text, GitQuestion::Setting(&key))
    }
}
