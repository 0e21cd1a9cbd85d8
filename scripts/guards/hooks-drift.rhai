//! id: pre:push:hooks-drift
//! tier: always_on
//! on: PreToolUse(Bash)
//! on: PreSkillShellCommand
//! on: SessionStart
//! programs: git:push
//! when: not-denied
//! setting: foreign_hooks = "ignore" # With "drift", other tools' handlers in an installed settings file count too.
//! example: none git push
//!
//! Refuses `git push` while rhook's entries in Claude Code's settings differ from what `rhook install`
//! wrote, as some guard may then not have been running. At the start of a session it warns instead.
//! It never edits the settings, and is silent where rhook was never installed.

let drifts = settings_drift();
if drifts.is_empty() { return; }

import "drift" as drift;
drift::report(drifts);
