//! What a git command finds when it runs.

use super::{Command, Fallible, shown};
use crate::api::git::query;
use crate::api::values::or_unit;
use rhai::plugin::*;
use rhai::{Array, Map};

/// The earlier commands of a line may have changed what a git command finds.
#[export_module(manifest)]
pub mod natives {
    /// The branch that is checked out by the time it runs, or `()`.
    ///
    /// ```rhai
    /// // on: git switch -c topic && git push
    /// assert_eq(commands("git push")[0].branch, "topic");
    /// ```
    #[rhai_fn(get = "branch", pure, volatile, return_raw)]
    pub fn branch(cmd: &mut Command) -> Fallible<Dynamic> {
        match &cmd.branch.before {
            Some(branch) => Ok(or_unit((branch.text != "HEAD").then(|| shown(branch)))),
            None => query(&cmd.cwd.text, |git| git.branch()).map(or_unit),
        }
    }

    /// Whether it is a `git checkout` that overwrites files, and not one that changes the branch.
    ///
    /// ```rhai
    /// // on: git checkout main; git checkout -- src
    /// assert_eq(commands().map(|cmd| cmd.restores_files), [false, true]);
    /// ```
    #[rhai_fn(get = "restores_files", pure)]
    pub fn restores_files(cmd: &mut Command) -> bool {
        cmd.branch.restores_files
    }

    /// Git's settings for it, with its own `-c` last: the values of each key, which is in lower case. They can hold
    /// credentials, so do not show them.
    ///
    /// ```rhai
    /// // on: git -c push.default=upstream push
    /// assert_eq(commands()[0].git_settings["push.default"].last(), "upstream");
    /// ```
    #[rhai_fn(get = "git_settings", pure, volatile, return_raw)]
    pub fn git_settings(cmd: &mut Command) -> Fallible<Map> {
        let stored = if cmd.is_remote { Vec::new() } else { query(&cmd.cwd.text, |git| Ok(git.config()?.to_vec()))? };
        let own = cmd.values("-c").map(|word| word.text.split_once('=').unwrap_or((&word.text, "true")));
        let mut settings = std::collections::BTreeMap::<String, Array>::new();
        for (key, value) in stored.iter().map(|(key, value)| (&**key, &**value)).chain(own) {
            settings.entry(key.to_lowercase()).or_default().push(value.into());
        }
        Ok(settings.into_iter().map(|(key, values)| (key.into(), values.into())).collect())
    }
}
