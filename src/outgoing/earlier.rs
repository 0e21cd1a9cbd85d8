//! What the commands so far tell about the later ones. Each is looked at once, however long the line.

use crate::base::paths;
use crate::shell::Command;
use crate::sys::files;
use std::collections::{BTreeMap, BTreeSet};

/// How a repository or worktree comes to be.
#[derive(Clone, Copy)]
pub enum Made {
    Init,
    Clone,
    Worktree,
}

#[derive(Default)]
pub struct Earlier<'a> {
    /// The repositories and worktrees that are created, by root.
    pub made: BTreeMap<String, Made>,
    pub has_temporary_folder: bool,
    /// The folders in which git is asked for the current branch, as in `$(git branch --show-current)`.
    pub branch_asked_in: BTreeSet<&'a str>,
    /// The commands that print text or files, and that no message has been traced to yet.
    pub printers: Vec<&'a Command>,
}

impl<'a> Earlier<'a> {
    pub fn note(&mut self, command: &'a Command) {
        match command.name() {
            "mktemp" => self.has_temporary_folder = true,
            "echo" | "printf" | "cat" | "head" | "tail" | "" => self.printers.push(command),
            "git" if !command.is_remote => self.note_git(command),
            _ => {}
        }
    }

    fn note_git(&mut self, command: &'a Command) {
        let operand = |index| command.operand(index).map(|word| word.text.as_str());
        let made = match (operand(0).unwrap_or_default(), operand(1)) {
            ("init", folder) => Some((folder.unwrap_or("."), Made::Init)),
            ("clone", Some(url)) => {
                Some((operand(2).unwrap_or(paths::file_name(url).trim_end_matches(".git")), Made::Clone))
            }
            ("worktree", Some("add")) => operand(2).map(|folder| (folder, Made::Worktree)),
            _ => None,
        };
        self.made.extend(made.map(|(folder, how)| (files::real_path(&paths::join(&command.cwd.text, folder)), how)));
        if command.matches("git branch --show-current") || command.matches("git rev-parse|symbolic-ref HEAD") {
            self.branch_asked_in.insert(&command.cwd.text);
        }
    }
}
