//! What `undo` needs to know of a call.

use super::Call;
use crate::base::text;
use crate::model::{FileDeed, ToolCall};
use crate::secrets;
use crate::shell::{Access, Action, Command, Effect};
use crate::sys::files;
use crate::undo::{self, Cause, Change, Means, OpenCall, UndoStore, Watch};
use std::rc::Rc;
use std::time::Instant;

/// Characters of a command that a save is labelled with.
const MAX_LABEL: usize = 300;

impl Call {
    /// Before a call, whether it may change a file; after one, whether something was kept for it.
    pub fn has_work_at_stake(&self) -> bool {
        match self.event.kind {
            kind if !kind.is_about_a_tool() => true,
            kind if !kind.gates_tool() => OpenCall::exists(&self.site.world.state_dir, &self.undo_key()),
            _ => {
                let changes = |command: &Command| is_hard_to_foresee(command) || command.has_effect(Effect::Write);
                self.event.shell_command().is_none() || self.local_commands().any(|command| changes(command))
            }
        }
    }

    /// Whether the call may change files that are not among its targets.
    pub fn has_unread_effects(&self) -> bool {
        self.local_commands().any(|command| command.has_effect(Effect::Unread))
    }

    fn local_commands(&self) -> impl Iterator<Item = &Rc<Command>> {
        let commands = if self.event.shell_command().is_some() { &self.analysis().commands[..] } else { &[] };
        commands.iter().filter(|command| !command.is_remote)
    }

    /// The folders whose uncommitted work the call may harm beyond its targets.
    pub fn folders_at_risk(&self) -> Vec<&str> {
        let at_risk = self.local_commands().filter(|command| is_hard_to_foresee(command));
        let mut dirs: Vec<&str> = at_risk.map(|command| &*command.cwd.text).collect();
        // A `cd` may fail, and a program may act on the project from anywhere.
        dirs.extend((!dirs.is_empty() || !self.event.kind.is_about_a_tool()).then(|| self.cwd()));
        dirs.retain(|dir| crate::base::paths::is_absolute(dir));
        dirs
    }

    /// The call's writes, deletions and moves, in order.
    pub fn changes(&self) -> Vec<Change> {
        let ToolCall::Files(operations) = self.tool_call() else {
            let accesses =
                self.local_commands().flat_map(|command| command.targets.iter().map(move |it| (it, command)));
            let changes = accesses.filter(|(access, _)| is_change(access));
            return changes
                .map(|(access, command)| Change { access: access.clone(), command: Some(command.clone()) })
                .collect();
        };
        let change = |action, path: &str, appends| Change {
            access: Access { appends, ..Access::named(action, &self.resolve(path), "/") },
            command: None,
        };
        let changes = operations.iter().flat_map(|operation| match operation.deed {
            FileDeed::Write(_) => vec![change(Action::Write, operation.path, false)],
            // An edit keeps the rest of the file, and has the old text in its call.
            FileDeed::Edit { .. } => vec![change(Action::Write, operation.path, true)],
            FileDeed::Delete => vec![change(Action::Delete, operation.path, false)],
            FileDeed::Move { to } => {
                vec![change(Action::Move, operation.path, false), change(Action::Write, to, false)]
            }
            FileDeed::Read | FileDeed::Search { .. } => Vec::new(),
        });
        changes.collect()
    }

    pub fn watch(&self, deadline: Instant) -> Watch<'_> {
        let (world, event) = (&self.site.world, &self.event);
        let call = match event.shell_command() {
            Some(_) if !event.kind.gates_tool() => String::new(),
            Some(command) => {
                let redacted = secrets::redact(self.site.keeper(), &text::clip(command, 2 * MAX_LABEL)).into_owned();
                text::clip(&redacted, MAX_LABEL).into_owned()
            }
            None => format!("{} {}", event.tool_name(), event.file_path().unwrap_or_default()).trim().to_owned(),
        };
        let project = files::real_path(world.project_dir()).to_string();
        Watch {
            store: UndoStore::new(&world.state_dir, Means { effects: &self.site.effects, deadline }),
            session: event.session_id(),
            key: self.undo_key(),
            cause: Cause { time: undo::now(), project, cwd: self.cwd().to_owned(), call },
            home: files::real_path(&world.home).to_string(),
        }
    }

    /// Not every agent numbers its calls, and another hook may rewrite a command.
    fn undo_key(&self) -> String {
        let id = Some(self.event.text("tool_use_id")).filter(|id| !id.is_empty());
        let identity = id.or(self.event.shell_command()).unwrap_or_default();
        OpenCall::key(self.event.session_id(), identity)
    }
}

fn is_change(access: &Access) -> bool {
    matches!(access.action, Action::Write | Action::Delete | Action::Move)
}

/// A deletion or a move is also checked against the checkpoint, in case it was misread.
fn is_hard_to_foresee(command: &Command) -> bool {
    [Effect::Unread, Effect::Delete, Effect::Move].into_iter().any(|effect| command.has_effect(effect))
}
