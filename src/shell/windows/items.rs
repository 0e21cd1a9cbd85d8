//! The files that a listing, a filter or `del` stands for, as patterns.

use super::items;
use crate::base::paths;
use crate::shell::command::Command;
use crate::shell::target::resolve;
use crate::shell::word::{SOME_NAME, Word};

/// What is in the folder `path`, or what its last part matches, with names that fit the filters.
pub(super) fn narrowed(path: &Word, filters: &[Word], is_deep: bool) -> Vec<Word> {
    let name = paths::file_name(&path.text);
    let is_pattern = name.contains(['*', '?']);
    let dir = path.text.trim_end_matches(['/', '\\']);
    let dir = if is_pattern { dir[..dir.len() - name.len()].to_owned() } else { format!("{dir}/") };
    let below = |name: &str| Word::pattern(format!("{dir}{}{name}", if is_deep { "**/" } else { "" }));
    match filters {
        [] if is_pattern => vec![below(name)],
        // Without the disk, a name with a dot could be a file or a folder.
        [] if name.trim_end_matches('.').contains('.') => vec![path.clone(), below("*")],
        [] => vec![below("*")],
        _ => filters.iter().map(|filter| below(&filter.text)).collect(),
    }
}

/// Some of the files of a pattern.
pub fn some_of(item: &Word) -> Word {
    item.text.strip_suffix('*').map_or_else(|| item.clone(), |dir| item.with_text(format!("{dir}{SOME_NAME}")))
}

/// What a cmdlet passes on, if `kind` is one of the outputs that only cmdlets have.
pub fn listed(kind: &str, command: &Command) -> Option<Vec<Word>> {
    Some(match kind {
        "operands" => command.operands().cloned().collect(),
        "paths" => command.operands().map(|path| resolve(path, &command.cwd)).collect(),
        "children" => {
            let filters = Vec::from_iter(command.values_for("filter").cloned());
            let paths = command.operands().chain(command.operand(0).is_none().then_some(&command.cwd));
            let is_deep = command.has_flag("--recursive|-Depth");
            paths.flat_map(|path| narrowed(&resolve(path, &command.cwd), &filters, is_deep)).collect()
        }
        "some-items" => {
            let (input, names) = (command.input.as_deref()?, wanted_names(&command.source));
            let narrow = |item: Word| match item.text.strip_suffix("/*").filter(|_| !names.is_empty()) {
                Some(dir) => names.iter().map(|name| item.with_text(format!("{dir}/{name}"))).collect(),
                None => vec![some_of(&item)],
            };
            // Some of all processes are not all of them.
            Some(input).filter(|input| input.known || input.glob).map(items)?.into_iter().flat_map(narrow).collect()
        }
        _ => return None,
    })
}

/// The names that a filter such as `Name -eq 'bin' -or Name -like 'obj*'` lets through, if it is as simple as that.
fn wanted_names(filter: &str) -> Vec<String> {
    let filter = filter.replace(", ", ",").replace(['{', '}', '(', ')', '@', '\'', '"'], "");
    let alternative = |text: &str| {
        Vec::from_iter(text.split_whitespace()).array_windows().find_map(|[property, operator, names]| {
            let property = property.trim_start_matches("$_.").to_lowercase();
            let start = [("name", ""), ("extension", "*")].into_iter().find(|(name, _)| *name == property)?.1;
            let is_plain = matches!(*operator, "-eq" | "-like" | "-in") && !names.contains('$');
            is_plain.then(|| Vec::from_iter(names.split(',').map(|name| format!("{start}{name}"))))
        })
    };
    let is_negated = filter.contains('!') || filter.to_lowercase().contains("-not ");
    let names: Option<Vec<_>> = filter.split(" -or ").map(alternative).collect();
    names.filter(|_| !is_negated && !filter.contains(" -Or ") && !filter.contains(" -OR ")).unwrap_or_default().concat()
}

/// The files that `del` removes: those in a folder that it is given, and with `/s` those of the name at any depth.
pub fn deleted(command: &Command) -> Vec<Word> {
    let is_deep = command.has_flag("-s");
    let files = |path: &Word| match paths::file_name(&path.text) {
        name if name.contains(['*', '?']) || name.trim_matches('.').is_empty() => narrowed(path, &[], is_deep),
        _ => vec![path.clone()],
    };
    command.operands().flat_map(files).collect()
}
