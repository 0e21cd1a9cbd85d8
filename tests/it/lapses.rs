//! Hooks that would stop running with nobody told.

mod approvals;
mod configs;
mod files;
mod trust;
mod unasked;
mod unreadable;

use crate::field::{self, Scene};
use crate::support::Test;

#[test]
fn the_field_cases_get_their_verdicts() {
    field::check("lapse", Scene::gives_expected_verdict);
}

#[test]
fn the_code_of_a_plugin_among_the_skills_is_guarded_and_a_skills_own_is_not() {
    let test = Test::new().file("~/.claude/skills/mod/hooks/hooks.json", "{}");
    test.send(":write ~/.claude/skills/mod/lib/check.js").asked("claude-plugins");
    test.send(":write ~/.claude/skills/notes/lib/check.js").silent();
}
