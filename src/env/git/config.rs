//! Git's settings, read from the system's, the user's and the repository's files where git is not to be started.

use super::Repo;
use crate::base::paths::{self, NormalPath};
use crate::base::text;
use crate::sys::files;

/// Ends a circle of includes.
const MAX_FILES: usize = 64;

pub struct ConfigFiles<'a> {
    pub repo: &'a Repo,
    pub home: &'a str,
}

impl ConfigFiles<'_> {
    /// The value that holds for `key`, which is in lower case. One without a value is `true`.
    pub fn get(&self, key: &str) -> Option<String> {
        let global = match std::env::var("GIT_CONFIG_GLOBAL") {
            Ok(file) => vec![paths::normalize(&file)],
            Err(_) => vec![paths::join(self.home, ".gitconfig"), self.user_dir().join("config")],
        };
        let own = [self.repo.git_dir.join("config.worktree"), self.repo.common_dir().join("config")];
        let system = std::env::var("GIT_CONFIG_SYSTEM").unwrap_or_else(|_| "/etc/gitconfig".to_owned());
        let has_system = !std::env::var("GIT_CONFIG_NOSYSTEM").is_ok_and(|value| is_true(&value));
        let system = has_system.then(|| paths::normalize(&system));
        own.iter().chain(&global).chain(&system).find_map(|file| self.last_in(file, key, &mut { MAX_FILES }))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| is_true(&value))
    }

    /// The ignore rules that are weaker than all of the repository's.
    pub fn ignore_file(&self) -> NormalPath {
        let named = self.get("core.excludesfile").map(|path| self.resolve(&self.repo.root, &path));
        named.unwrap_or_else(|| self.user_dir().join("ignore"))
    }

    fn user_dir(&self) -> NormalPath {
        let moved = std::env::var("XDG_CONFIG_HOME").ok().filter(|dir| !dir.is_empty());
        paths::join(self.home, moved.as_deref().unwrap_or(".config")).join("git")
    }

    fn resolve(&self, dir: &str, path: &str) -> NormalPath {
        path.strip_prefix("~/").map_or_else(|| paths::join(dir, path), |path| paths::join(self.home, path))
    }

    fn last_in(&self, file: &str, key: &str, files_left: &mut usize) -> Option<String> {
        *files_left = files_left.checked_sub(1)?;
        let (text, dir) = (text::lossy(files::read(file, 1 << 20).ok()?), paths::parent(file)?);
        let (mut section, mut found) = ("", None);
        for mut line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
            (section, line) = line.strip_prefix('[').and_then(|line| line.split_once(']')).unwrap_or((section, line));
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            // A comment starts only outside quotes.
            let value =
                value.trim().strip_prefix('"').map_or(value.split(['#', ';']).next(), |it| it.split('"').next());
            let (name, value) = (name.trim().to_lowercase(), value?.trim().replace(r"\\", r"\"));
            if name == "path" && self.includes(section, dir) {
                found = self.last_in(&self.resolve(dir, &value), key, files_left).or(found);
            } else if key.split_once('.') == Some((&section.to_lowercase(), &name)) {
                found = Some(value);
            }
        }
        found
    }

    /// Of the conditions of `includeIf`, only that on the repository's folder is known.
    fn includes(&self, section: &str, dir: &str) -> bool {
        let Some((_, place)) = section.split_once("\"gitdir").and_then(|(_, rest)| rest.split_once(':')) else {
            return section.eq_ignore_ascii_case("include");
        };
        let place = place.trim_end_matches('"');
        let is_anchored = place.starts_with(['~', '.']) || paths::is_absolute(place);
        let glob = if is_anchored { self.resolve(dir, place).into() } else { format!("**/{place}") };
        paths::ancestors(&self.repo.git_dir).any(|dir| fast_glob::glob_match(glob.trim_end_matches('/'), dir))
    }
}

/// Whether git reads the value of a setting as true.
pub fn is_true(value: &str) -> bool {
    matches!(&*value.to_lowercase(), "true" | "yes" | "on" | "1")
}
