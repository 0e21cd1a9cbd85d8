//! Paths as text, with `/` between their parts on every system. Nothing here reads the disk.
//!
//! An absolute path starts at a root: `/`, a drive as in `C:/`, or a share as in `\\server/share/`.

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
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => &path[..3],
        [b'\\', b'\\', ..] => path.match_indices('/').nth(1).map_or(path, |(at, _)| &path[..=at]),
        _ => "",
    }
}

pub fn is_absolute(path: &str) -> bool {
    !root(path).is_empty()
}

/// Folds `.`, `..` and repeated slashes.
pub fn normalize(path: &str) -> NormalPath {
    join("", path)
}

/// `path` as seen from the directory `base`.
pub fn join(base: &str, path: &str) -> NormalPath {
    let (first, second) = if is_absolute(path) || base.is_empty() { (path, "") } else { (base, path) };
    let mut joined = String::with_capacity(first.len() + second.len() + 1);
    joined.push_str(root(first));
    let parts = first[joined.len()..].split('/').chain(second.split('/'));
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
    let rest = path.strip_prefix(dir.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The last component.
pub fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The directory that holds a normalized path; `None` for a root and for a bare name.
pub fn parent(path: &str) -> Option<&str> {
    let root = root(path);
    match path[root.len()..].rsplit_once('/') {
        Some((_, "")) => None,
        Some((dir, _)) => Some(&path[..root.len() + dir.len()]),
        None => (!root.is_empty() && root.len() < path.len()).then_some(root),
    }
}

/// A normalized path, then each directory above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}
