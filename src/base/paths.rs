//! Paths as text, with `/` between their parts on every system. Nothing here reads the disk.
//!
//! An absolute path starts at a root: `/`, a drive as in `C:/`, or a share as in `\\server/share/`. The root, and not
//! the system that rhook runs on, says whether backslashes part names and whether case counts.

use std::fmt;
use std::ops::Deref;

/// A path without `.`, `..` or repeated slashes, so that comparing its text compares places.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct NormalPath(String);

impl NormalPath {
    /// `path` as seen from this directory.
    pub fn join(&self, path: &str) -> Self {
        join(self, path)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for NormalPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<std::path::Path> for NormalPath {
    fn as_ref(&self) -> &std::path::Path {
        self.0.as_ref()
    }
}

impl From<NormalPath> for String {
    fn from(path: NormalPath) -> Self {
        path.0
    }
}

impl From<NormalPath> for rhai::ImmutableString {
    fn from(path: NormalPath) -> Self {
        path.0.into()
    }
}

impl PartialEq<&str> for NormalPath {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl PartialEq<String> for NormalPath {
    fn eq(&self, other: &String) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for NormalPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for NormalPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, formatter)
    }
}

/// The root that `path` starts at, as it is written there. A relative path has the empty one.
pub fn root(path: &str) -> &str {
    match path.as_bytes() {
        [b'/', ..] => "/",
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => &path[..3],
        [b'\\', b'\\', ..] => path.match_indices(['/', '\\']).nth(3).map_or(path, |(at, _)| &path[..=at]),
        _ => "",
    }
}

pub fn is_absolute(path: &str) -> bool {
    !root(path).is_empty()
}

/// Whether it starts at a drive or a share.
pub fn is_windows(path: &str) -> bool {
    root(path).len() > 1
}

/// One spelling for the ways in which Windows and Git Bash write a path, as seen from `base`.
fn with_slashes(base: &str, path: &str) -> String {
    let slashed = path.replace('\\', "/");
    let verbatim = slashed.strip_prefix("//?/").or_else(|| slashed.strip_prefix("//./"));
    let share = verbatim.map_or_else(|| slashed.strip_prefix("//"), |rest| rest.strip_prefix("UNC/"));
    let mounted = slashed.strip_prefix("/cygdrive").unwrap_or(&slashed);
    match (share, verbatim, mounted.as_bytes()) {
        (Some(share), ..) if share.contains('/') => format!(r"\\{share}"),
        (_, Some(plain), _) => plain.to_owned(),
        _ if path.starts_with('\\') => format!("{}{slashed}", with_slashes("", root(base))),
        (.., [b'/', drive] | [b'/', drive, b'/', ..]) if drive.is_ascii_alphabetic() => {
            format!("{}:/{}", char::from(*drive), &mounted[2..])
        }
        _ => slashed,
    }
}

/// Folds `.`, `..` and repeated slashes.
pub fn normalize(path: &str) -> NormalPath {
    join("", path)
}

/// `path` as seen from the directory `base`.
pub fn join(base: &str, path: &str) -> NormalPath {
    if is_windows(base) || is_windows(path) {
        return fold(&with_slashes("", base), &with_slashes(base, path));
    }
    fold(base, path)
}

fn fold(base: &str, path: &str) -> NormalPath {
    let (first, second) = if is_absolute(path) || base.is_empty() { (path, "") } else { (base, path) };
    let mut joined = String::with_capacity(first.len() + second.len() + 1);
    joined.push_str(root(first));
    let parts = first[joined.len()..].split(['/']).chain(second.split(['/']));
    if !joined.is_empty() && !joined.ends_with('/') {
        joined.push('/');
    }
    if let Some(drive) = joined.get_mut(..1) {
        drive.make_ascii_uppercase();
    }
    let start = joined.len();
    for part in parts.filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && joined.len() > start && file_name(&joined[start..]) != ".." {
            joined.truncate(start + joined[start..].rfind('/').unwrap_or_default());
        } else if part != ".." || start == 0 {
            joined.extend((joined.len() > start).then_some('/'));
            joined.push_str(part);
        }
    }
    NormalPath(if joined.is_empty() { ".".to_owned() } else { joined })
}

/// The part of `path` below `dir`: empty for `dir` itself, `None` outside it. Both must be normalized.
pub fn below<'a>(path: &'a str, dir: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(dir.trim_end_matches('/').len())?;
    if !(dir.starts_with(start) || is_windows(dir) && dir.get(..start.len())?.eq_ignore_ascii_case(start)) {
        return None;
    }
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The last component.
pub fn file_name(path: &str) -> &str {
    let has_backslashes = is_windows(path);
    let is_separator = |byte: u8| byte == b'/' || byte == b'\\' && has_backslashes;
    let path = &path[..path.bytes().rposition(|byte| !is_separator(byte)).map_or(0, |last| last + 1)];
    &path[path.bytes().rposition(is_separator).map_or(0, |at| at + 1)..]
}

/// The directory that holds a normalized path; `None` for a root and for a bare name.
pub fn parent(path: &str) -> Option<&str> {
    let root = root(path);
    match path.as_bytes()[root.len()..].iter().rposition(|byte| *byte == b'/').map(|at| root.len() + at) {
        Some(end) => (end + 1 < path.len()).then(|| &path[..end]),
        None => (!root.is_empty() && root.len() < path.len()).then_some(root),
    }
}

/// A normalized path, then each directory above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_windows_spelling_has_one_normal_form() {
        for (path, normal) in [
            (r"src\..\docs\a.md", "C:/Users/dev/docs/a.md"),
            (r"d:\Data\", "D:/Data"),
            (r"\", "C:/"),
            (r"\Windows", "C:/Windows"),
            (r"..\..\..", "C:/"),
            ("/c/Users", "C:/Users"),
            ("/d", "D:/"),
            ("/cygdrive/e/x", "E:/x"),
            ("/tmp/x", "/tmp/x"),
            (r"\\?\C:\a", "C:/a"),
            (r"\\nas\team\a\..\..", r"\\nas/team/"),
            (r"\\?\UNC\nas\team\a", r"\\nas/team/a"),
            ("//nas/team", r"\\nas/team/"),
        ] {
            assert_eq!(join(r"C:\Users\dev", path), normal, "{path}");
        }
        assert_eq!(join("/home/dev", r"a\b"), r"/home/dev/a\b");
        assert_eq!(join("/home/dev", "//c/x"), "/c/x");
    }

    #[test]
    fn case_counts_except_on_a_drive() {
        assert_eq!(below("C:/USERS/dev/A", "C:/Users/Dev"), Some("A"));
        assert_eq!(below("/HOME/dev", "/home"), None);
        assert_eq!(below("C:/x", "/"), None);
    }

    #[test]
    fn a_normal_path_stays_as_it_is_and_lies_below_each_ancestor() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let base = random.choice(["/", "/a/b", "C:/", "C:/a", r"\\nas/team/a"]).unwrap();
            let parts = ["/", "/", "\\", "..", ".", "ab", "é"];
            let written: String = (0..random.usize(..8)).map(|_| random.choice(parts).unwrap()).collect();
            let path = join(base, &format!("./{written}"));
            assert_eq!(normalize(&path), path, "{base} {written}");
            assert!(ancestors(&path).all(|dir| below(&path, dir).is_some()), "{path}");
            assert_eq!(ancestors(&path).last(), Some(root(base)), "{path}");
        }
    }
}
