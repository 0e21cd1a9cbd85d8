//! Redirections: where a command's input comes from and its output goes.

use std::sync::Arc;

use rable::{Node, NodeKind};

use super::Walker;
use super::expand::CONSUMER;
use crate::shell::command::{Command, Effect, Redirect};
use crate::shell::syntax::raw;
use crate::shell::target::{Access, Action};
use crate::shell::word::{FETCHED, SESSION, Word};
use crate::shell::{Problem, facts};

/// The redirections of one command, worked out.
#[derive(Default)]
pub(super) struct Redirections {
    list: Vec<Redirect>,
    targets: Vec<Access>,
    pub(super) input: Option<Arc<Word>>,
    /// Where standard output goes, if not where it went before.
    output: Option<Sink>,
    uses_socket: bool,
}

enum Sink {
    /// An index into the targets, and whether the file is appended to.
    File(usize, bool),
    Consumer,
    Nowhere,
}

/// What is read from a socket: fetched text, and a sign that the other end can answer.
fn socket() -> Arc<Word> {
    Arc::new(Word::new(format!("{FETCHED}{SESSION}")))
}

/// The redirections as written.
pub(super) fn source(nodes: &[Node]) -> impl Iterator<Item = String> {
    nodes.iter().filter_map(|node| match &node.kind {
        NodeKind::Redirect { op, target, fd, .. } => {
            let descriptor = if *fd >= 0 { fd.to_string() } else { String::new() };
            let gap = if op.contains('&') && !op.starts_with('&') { "" } else { " " };
            Some(format!("{descriptor}{op}{gap}{}", if op.ends_with('-') { "" } else { raw(target) }))
        }
        NodeKind::HereDoc { delimiter, .. } => Some(format!("<<{delimiter}")),
        _ => None,
    })
}

impl Walker<'_> {
    pub(super) fn redirections(&mut self, nodes: &[Node]) -> Redirections {
        let mut all = Redirections::default();
        for node in nodes {
            let (operator, descriptor, word) = match &node.kind {
                NodeKind::HereDoc { content, quoted: true, fd, .. } => ("<<", *fd, Word::new(content)),
                NodeKind::HereDoc { content, fd, .. } => ("<<", *fd, self.heredoc(content)),
                // The parser takes a line break for the name of a file, and the next line for arguments.
                NodeKind::Redirect { op, target, .. } if raw(target).starts_with(['\n', ';', '|', ')']) => {
                    self.report(Problem::Syntax(format!("`{op}` is not followed by a file")));
                    continue;
                }
                NodeKind::Redirect { op, target, fd, .. } if op == "<<<" => ("<<<", *fd, self.string(raw(target))),
                NodeKind::Redirect { op, target, fd, .. } => (&**op, *fd, Word::join(&self.fields(raw(target)), " ")),
                _ => continue,
            };
            let descriptor = if descriptor >= 0 { descriptor } else { i32::from(!operator.starts_with('<')) };
            let target = if operator.starts_with("<<") { Word::new("") } else { word.clone() };
            self.redirect(&mut all, operator, descriptor, word);
            all.list.push(Redirect { descriptor, operator: operator.to_owned(), target });
        }
        all
    }

    fn redirect(&mut self, all: &mut Redirections, operator: &str, descriptor: i32, mut word: Word) {
        let is_socket = word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/");
        let is_duplicate = operator.contains('&') && !operator.starts_with('&') && word.text.parse::<u16>().is_ok();
        let readable = if operator.starts_with("<<") {
            word.text.push_str(if operator == "<<<" { "\n" } else { "" });
            Some(Arc::new(word))
        } else if is_socket {
            all.uses_socket = true;
            Some(socket())
        } else if is_duplicate || operator.ends_with('-') || word.text == "-" {
            if descriptor == 1 && word.text != "1" {
                all.output = Some(Sink::Nowhere);
            }
            self.variable(&format!("&{}", word.text)).map(Arc::new)
        } else if operator.starts_with('<') {
            let content = self.content(&word);
            all.targets.extend(self.target(if operator == "<>" { Action::Write } else { Action::Read }, &word));
            Some(content)
        } else {
            let target = self.target(Action::Write, &word);
            if descriptor == 1 {
                all.output = Some(match target {
                    Some(_) => Sink::File(all.targets.len(), operator.ends_with(">>")),
                    None if word.text == CONSUMER => Sink::Consumer,
                    None => Sink::Nowhere,
                });
            }
            all.targets.extend(target);
            None
        };
        match readable {
            Some(content) if descriptor == 0 => all.input = Some(content),
            // Descriptors above 2 stay open, as they do after `exec`; a socket on 1 or 2 may be copied to 0.
            Some(content) if descriptor > 2 || is_socket => {
                self.scope.export(&format!("&{descriptor}"), (*content).clone())
            }
            _ => {}
        }
    }

    /// Walks with the redirections in force. `walk` returns the index of the command that they belong to.
    pub(super) fn redirected(&mut self, mut all: Redirections, walk: impl FnOnce(&mut Self) -> usize) {
        let consumers = std::mem::take(&mut self.consumers);
        let input = all.input.take().or_else(|| self.input.clone());
        let mut owner = 0;
        let run = |walker: &mut Self| walker.with_input(input, |walker| owner = walk(walker));
        if all.output.is_none() && consumers.is_empty() {
            run(self);
        } else {
            let output = Arc::new(self.capture(run));
            match all.output {
                Some(Sink::File(index, appends)) => self.store(&mut all.targets[index], Arc::clone(&output), appends),
                None => self.print(&output),
                Some(Sink::Consumer | Sink::Nowhere) => {}
            }
            for script in consumers {
                self.with_input(Some(Arc::clone(&output)), |walker| walker.subscript(&script));
            }
        }
        let linked: Vec<Access> = all.targets.iter().filter_map(|target| self.behind_new_link(target)).collect();
        all.targets.extend(linked);
        if let Some(command) = self.outcome.commands.get_mut(owner).filter(|_| !all.list.is_empty()) {
            if all.uses_socket {
                command.add_effect(Effect::Network);
            }
            let reading = facts::reading(command);
            all.targets
                .iter_mut()
                .filter(|target| target.action == Action::Read)
                .for_each(|target| target.action = reading);
            command.redirects = all.list;
            command.targets.append(&mut all.targets);
        }
    }

    /// Walks a compound command. Its redirections are listed as a command with no name.
    pub(super) fn redirected_group(&mut self, nodes: &[Node], walk: impl FnOnce(&mut Self)) {
        if nodes.is_empty() {
            return walk(self);
        }
        let all = self.redirections(nodes);
        self.redirected(all, |walker| {
            let owner = walker.nameless(source(nodes).collect::<Vec<_>>().join(" ").into());
            walk(walker);
            owner
        });
    }

    pub(super) fn nameless(&mut self, source: Arc<str>) -> usize {
        let command = Command::new(Word::new(""), Vec::new(), self.cwd(), source);
        self.outcome.commands.push(command);
        self.outcome.commands.len() - 1
    }
}
