//! Parameters as zsh expands them: an array whole and counted from 1, and a string never split unless asked.

use super::Walker;
use crate::base::paths;
use crate::shell::command::Command;
use crate::shell::syntax::pieces::{Quoting, balanced_end, name_length};
use crate::shell::target::resolve;
use crate::shell::word::{SOME_NAME, Word};

/// Set while zsh splits the value of a parameter as bash does.
const SPLITTING: &str = "option:shwordsplit";

impl Walker<'_> {
    pub(super) fn zsh_options(&mut self, command: &Command) {
        let splits = |word: &Word| matches!(&*word.text.to_lowercase().replace('_', ""), "shwordsplit" | "sh" | "ksh");
        if command.operands().any(splits) {
            self.scope.set(SPLITTING, Word::new("on"));
        }
    }

    pub(super) fn splits_words(&self) -> bool {
        self.scope.get(SPLITTING).is_some()
    }

    /// Expands the inside of `${...}`.
    pub(super) fn zsh_parameter(&mut self, body: &str, quoted: bool) -> Vec<Word> {
        let (flags, rest) = body.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", body));
        let (signs, rest) = rest.split_at(rest.find(|c| !"=~^+#".contains(c)).unwrap_or_default());
        let (name, mut rest) = rest.split_at(subject_length(rest));
        let mut items = match name.as_bytes() {
            [b'$', b'{', ..] => Some(self.parameter(name.get(2..name.len() - 1).unwrap_or_default(), false)),
            [b'$', _, ..] | [b'"', ..] => Some(vec![self.string(name)]),
            _ => self.array(if name == "*" { "@" } else { name }),
        };
        let mut stays_apart = !quoted || name == "@" || flags.contains(['@', 'f', 's']) || signs.contains('=');
        if let Some(end) = balanced_end(rest, b'[', b']') {
            let index = self.heredoc(&rest[1..end]);
            stays_apart |= index.text == "@";
            (items, rest) = (items.map(|items| picked(items, &index.text)), &rest[end + 1..]);
        }
        while let [b':', letter @ (b'h' | b't' | b'r' | b'e' | b'a' | b'A' | b'l' | b'u'), ..] = rest.as_bytes() {
            let cwd = self.cwd();
            items.iter_mut().flatten().for_each(|item| *item = modified(item, *letter, &cwd));
            rest = &rest[2..];
        }
        let mut items = match rest {
            "" => items.unwrap_or_else(|| vec![Word::unknown()]),
            _ => self.operation(name, items, rest, if quoted { Quoting::Double } else { Quoting::None }),
        };
        if signs.contains(['#', '+']) {
            return vec![Word::new(SOME_NAME)];
        }
        items = self.flagged(items, flags);
        if signs.contains('=') {
            items = split(&items, " ");
        }
        items.iter_mut().for_each(|item| item.glob |= signs.contains('~'));
        if stays_apart { items } else { vec![Word::join(&items, " ")] }
    }

    fn flagged(&mut self, mut items: Vec<Word>, mut flags: &str) -> Vec<Word> {
        while let Some((flag, rest)) = flags.split_at_checked(1) {
            // As in `j:,:`, the first character after the flag encloses its argument.
            let argument = rest.split_at_checked(1).and_then(|(mark, rest)| rest.split_once(mark));
            let (argument, rest) = argument.filter(|_| "sj".contains(flag)).unwrap_or(("", rest));
            items = match flag {
                "s" if !argument.is_empty() => split(&items, argument),
                "f" => split(&items, "\n"),
                "z" => split(&items, " "),
                "j" if argument.len() < 8 => vec![Word::join(&items, argument)],
                "L" => items.iter().map(|item| item.with_text(item.text.to_lowercase())).collect(),
                "U" => items.iter().map(|item| item.with_text(item.text.to_uppercase())).collect(),
                "e" => items.iter().map(|item| self.heredoc(&item.text)).collect(),
                // These pick or order the items.
                "@" | "k" | "v" | "u" | "o" | "O" | "n" | "i" | "M" | "p" => items,
                _ => vec![Word::unknown()],
            };
            flags = if self.spend(items.iter().map(|item| item.text.len()).sum()) { rest } else { "" };
        }
        items
    }
}

/// A name, or an expansion that stands in its place.
fn subject_length(text: &str) -> usize {
    let end = match text.as_bytes() {
        [b'$', b'{', ..] => balanced_end(&text[1..], b'{', b'}').map(|end| end + 2),
        [b'$', b'(', ..] => balanced_end(&text[1..], b'(', b')').map(|end| end + 2),
        [b'"', ..] => text.rfind('"').map(|end| end + 1),
        [b':', ..] => Some(0),
        _ => None,
    };
    end.unwrap_or_else(|| text.ceil_char_boundary(name_length(text).max(1)))
}

/// An index that is not known could pick any item.
fn picked(items: Vec<Word>, index: &str) -> Vec<Word> {
    let place = |text: &str| {
        text.trim().parse::<isize>().ok().map(|at| if at < 0 { at + 1 + items.len() as isize } else { at })
    };
    let (first, last) = index.split_once(',').unwrap_or((index, index));
    match (place(first), place(last)) {
        // It may be a string, of which this is a part.
        (Some(_), Some(_)) if items.len() == 1 && index.contains(',') => vec![Word::unknown()],
        (Some(first), Some(last)) => {
            (1..).zip(items).filter(|(at, _)| (first..=last).contains(at)).map(|it| it.1).collect()
        }
        _ => items,
    }
}

fn split(items: &[Word], separator: &str) -> Vec<Word> {
    let parts = items.iter().flat_map(|item| item.text.split(separator).map(|part| item.with_text(part)));
    parts.filter(|part| !part.text.is_empty()).collect()
}

fn modified(item: &Word, letter: u8, cwd: &Word) -> Word {
    let (text, name) = (&*item.text, paths::file_name(&item.text));
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    item.with_text(match letter {
        _ if item.is_unbounded() => return Word::unknown(),
        b'h' => paths::parent(text.trim_end_matches('/')).unwrap_or(if text == "/" { "/" } else { "." }).to_owned(),
        b't' => name.to_owned(),
        // `*.zip` without its suffix stands for some names, not for all of them.
        b'r' if item.glob => return item.with_text(text.replace(name, &SOME_NAME.to_string())),
        b'r' => text[..text.floor_char_boundary(text.len() - extension.map_or(0, |it| it.len() + 1))].to_owned(),
        b'e' => extension.unwrap_or_default().to_owned(),
        b'l' => text.to_lowercase(),
        b'u' => text.to_uppercase(),
        _ => return resolve(item, cwd),
    })
}
