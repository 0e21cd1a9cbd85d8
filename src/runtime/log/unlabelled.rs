//! Secrets in a command that no name or format gives away, but only where they go.

use crate::host::Call;
use crate::secrets::{FileKind, List};
use crate::shell::Action;

/// Has `redact` hide what the command writes to a secret file, or hands to a program as a password.
pub fn withhold(call: &Call) {
    let Some(analysis) = call.analysis_if_done() else { return };
    let lists = &call.scanner().lists;
    let mut texts = Vec::new();
    for command in &analysis.commands {
        let written = command.targets.iter().filter(|target| target.action == Action::Write);
        let written = written.filter_map(|target| Some((target.content.as_ref()?, lists.kind_of(&target.path))));
        texts.extend(written.filter(|(_, kind)| *kind != FileKind::Ordinary));
        let input = command.input.as_ref().filter(|_| lists.has_command(List::TakesPassword, command));
        texts.extend(input.map(|input| (input, FileKind::Key)));
    }
    let values = texts.into_iter().flat_map(|(word, kind)| {
        word.text.lines().map(move |line| match line.split_once(['=', ':']) {
            Some((_, value)) if kind == FileKind::Settings => value.trim_matches([' ', '"', '\'', ',']),
            _ => line.trim(),
        })
    });
    call.site.withheld.add(values.filter(|value| value.len() >= 4));
}
