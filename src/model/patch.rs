//! The `*** Begin Patch` format, in which several agents make all their edits.
//!
//! Their readers differ in what they forgive, so this one finds every file that any of them might touch.

use super::{FileDeed, FileOperation};

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Add,
    Update,
    Delete,
    MoveTo,
}

const HEADINGS: [(&str, Heading); 4] = [
    ("*** Add File:", Heading::Add),
    ("*** Update File:", Heading::Update),
    ("*** Delete File:", Heading::Delete),
    ("*** Move to:", Heading::MoveTo),
];

/// What `patch` does, in order. All hunks of one file make one edit, with their context.
pub fn operations(patch: &str) -> Vec<FileOperation<'_>> {
    let mut found: Vec<FileOperation> = Vec::new();
    // An indented heading is part of the current file to some readers, and a new file to others.
    // The lines after it then count for both files.
    let (mut current, mut doubtful): (Option<usize>, Option<usize>) = (None, None);
    for line in patch.lines() {
        let Some((heading, path)) = heading(line) else {
            current.into_iter().chain(doubtful).for_each(|index| add_line(&mut found[index].deed, line));
            continue;
        };
        let is_update = |index: &usize| matches!(found[*index].deed, FileDeed::Edit { .. });
        let deed = match heading {
            Heading::Add => FileDeed::Write("".into()),
            Heading::Update => FileDeed::Edit { old: "".into(), new: "".into() },
            Heading::Delete => FileDeed::Delete,
            Heading::MoveTo => {
                let sources = Vec::from_iter(current.into_iter().chain(doubtful).filter(is_update));
                for index in sources {
                    found.push(FileOperation { path: found[index].path, deed: FileDeed::Move { to: path } });
                }
                continue;
            }
        };
        if current.is_some() && !line.starts_with('*') {
            doubtful = Some(found.len());
        } else {
            (current, doubtful) = (Some(found.len()), None);
        }
        found.push(FileOperation { path, deed });
    }
    found
}

fn heading(line: &str) -> Option<(Heading, &str)> {
    // JavaScript counts a byte order mark as space.
    let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
    let line = Some(line.trim_start_matches(is_space)).filter(|line| line.starts_with('*'))?;
    let (heading, path) = HEADINGS.iter().find_map(|(start, heading)| Some((*heading, line.strip_prefix(start)?)))?;
    Some((heading, path.trim_matches(is_space))).filter(|(_, path)| !path.is_empty())
}

fn add_line(deed: &mut FileDeed, line: &str) {
    let (mark, text) = line.split_at_checked(1).unwrap_or((if line.is_empty() { " " } else { "" }, ""));
    let sides = match (deed, mark) {
        (FileDeed::Write(new) | FileDeed::Edit { new, .. }, "+") => [Some(new), None],
        (FileDeed::Edit { old, .. }, "-") => [Some(old), None],
        (FileDeed::Edit { old, new }, " ") => [Some(old), Some(new)],
        _ => return,
    };
    sides.into_iter().flatten().for_each(|side| side.to_mut().extend([text, "\n"]));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit<'a>(path: &'a str, old: &'a str, new: &'a str) -> FileOperation<'a> {
        FileOperation { path, deed: FileDeed::Edit { old: old.into(), new: new.into() } }
    }

    #[test]
    fn an_indented_heading_inside_an_update_is_read_both_ways() {
        let patch = "*** Begin Patch\n*** Update File: a\n@@\n *** Update File: b\n+x\n*** End Patch";
        assert_eq!(operations(patch), [edit("a", "", "x\n"), edit("b", "", "x\n")]);
    }

    #[test]
    fn any_patch_gives_back_the_operations_that_it_was_written_from() {
        let mut random = fastrand::Rng::with_seed(18);
        let texts = ["", "x", "é", "*** Delete File: y", "*** End Patch", "@@", "+", " -"];
        for _ in 0..300 {
            let (mut lines, mut expected) = (vec!["<<'EOF'".to_owned(), "*** Begin Patch".to_owned()], Vec::new());
            for _ in 0..random.usize(1..5) {
                let path = ["a", "sub/b c", "/abs/é", "../~"][random.usize(..4)];
                let text = texts[random.usize(..texts.len())];
                let gap = [" ", "", "  "][random.usize(..3)];
                let (line, kept) = (format!("{text}\n"), format!("kept\n{text}\n"));
                match random.u8(..3) {
                    0 => {
                        lines.extend([format!("*** Add File:{gap}{path}{gap}"), format!("+{text}")]);
                        expected.push(FileOperation { path, deed: FileDeed::Write(line.into()) });
                    }
                    1 => {
                        lines.push(format!("*** Delete File:{gap}{path}"));
                        expected.push(FileOperation { path, deed: FileDeed::Delete });
                    }
                    _ => {
                        lines.extend([format!("*** Update File: {path}"), "*** Move to: z".into(), "@@ fn".into()]);
                        lines.extend([" kept".into(), "-gone".into(), format!("+{text}")]);
                        let deed = FileDeed::Edit { old: "kept\ngone\n".into(), new: kept.into() };
                        expected.push(FileOperation { path, deed });
                        expected.push(FileOperation { path, deed: FileDeed::Move { to: "z" } });
                    }
                }
            }
            lines.extend(["*** End Patch".to_owned(), "EOF".to_owned()]);
            assert_eq!(operations(&lines.join(if random.bool() { "\n" } else { "\r\n" })), expected);
        }
    }
}
