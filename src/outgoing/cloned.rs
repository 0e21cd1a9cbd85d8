//! What a remote is known to have, where the clone made no tracking refs: a bare one, or one of a single tag.

use crate::env::git::{Git, Result};
use std::collections::BTreeSet;

/// How the reflog's entries start that only move a ref to a commit that existed.
const MOVES: [&str; 6] = ["clone:", "branch:", "checkout:", "reset:", "fetch", "Branch:"];

/// The commits that came from `remote`: those at a ref or in a reflog, but for the ones that were made here.
pub fn commits_from(git: &Git, remote: &str) -> Result<Vec<String>> {
    let setting = |name: &str| {
        let key = format!("remote.{remote}.{name}");
        git.config().map(|all| Vec::from_iter(all.iter().filter(|(known, _)| *known == key).map(|(_, value)| value)))
    };
    // `git remote add` always writes a refspec that tracks, so any other remote is one that was cloned.
    if setting("url")?.is_empty() || setting("fetch")?.iter().any(|refspec| refspec.contains(":refs/remotes/")) {
        return Ok(Vec::new());
    }
    let log = git.ask(&["log", "--walk-reflogs", "--all", "--format=%H %gs"], &[])?.unwrap_or_default();
    let entries = Vec::from_iter(log.lines().map(|line| line.split_once(' ').unwrap_or((line, ""))));
    let is_move = |what: &str| what.is_empty() || MOVES.iter().any(|start| what.starts_with(start));
    let made_here = BTreeSet::from_iter(entries.iter().filter(|(_, what)| !is_move(what)).map(|(commit, _)| *commit));
    // Without a reflog nothing tells the user's own commits from the others.
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let tips = git.ask(&["rev-list", "--no-walk", "--all"], &[])?.unwrap_or_default();
    let seen = BTreeSet::from_iter(tips.lines().chain(entries.iter().map(|(commit, _)| *commit)));
    Ok(seen.difference(&made_here).map(|commit| commit.to_string()).collect())
}
