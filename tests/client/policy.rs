//! A managed policy, in a mount namespace of the test's own.

use crate::driver::{Session, bash};
use crate::mounts::MANAGED;
use crate::support::Test;
use crate::{ALLOWED, assert_has, client, scratch};
use serde_json::json;

const RULE: &str = r#"//! id: pre:bash:company
//! on: PreToolUse(Bash)
if command().contains("stopped") { deny("Company policy."); }
if command().contains("control") { append_file("~/runs", "m"); }
"#;
const OWN: &str = "//! on: PreToolUse(Bash)\nif command().contains(\"control\") { append_file(\"~/runs\", \"u\"); }";

fn managed_machine() -> Test {
    let test = scratch().repo().file("~/managed/rhook/company.rhai", RULE);
    test.managed(&["install", "--managed"]).success();
    let words = Test::mounting(MANAGED).into_iter().chain([client().to_str().unwrap().to_owned()]);
    let words = Vec::from_iter(words.map(|word| rhook::base::text::shell_quote(&word)));
    test.program("client", &format!("exec {} \"$@\"", words.join(" ")))
}

/// Checks that the rule holds, and gives the hooks that ran for a call which it lets through.
fn runs_beside_the_rule(test: &Test, flags: &[&str]) -> String {
    let mut session =
        Session::start(&test.path("~/bin/client"), &test.home, &test.project, &[&ALLOWED, flags].concat());
    let turn = session.turn("Go.", [bash("touch stopped"), bash("touch control")]);
    assert_has(&turn.heard(), "Company policy.");
    assert!(std::fs::remove_file(test.path("control")).is_ok() && !test.has("stopped"));
    let runs = test.read("~/runs");
    test.write("~/runs", "");
    runs
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_managed_rule_holds_against_each_switch_of_a_user_or_a_project() {
    let test = managed_machine().config("disable = [\"company\", \"guards\"]");
    for flags in [&["--bare"][..], &["--safe-mode"], &["--setting-sources", "project"]] {
        assert_eq!(runs_beside_the_rule(&test, flags), "m", "{flags:?}");
    }
    let twin =
        test.read("~/managed/managed-settings.d/rhook.json").replace("\"timeout\"", "\"async\": true, \"timeout\"");
    let switches = [
        json!({"disableAllHooks": true, "enabledPlugins": {"rhook@rhook": false}}),
        json!({"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}),
        json!({"env": {"CLAUDE_CODE_SIMPLE": "1"}}),
        json!({"env": {"OCTO_HOOK_PROFILE": "minimal", "OCTO_DISABLED_HOOKS": "pre:bash:company"}}),
    ];
    for file in ["~/.claude/settings.json", ".claude/settings.json"] {
        for settings in switches.iter().map(ToString::to_string).chain([twin.clone()]) {
            test.write(file, &settings);
            assert!(runs_beside_the_rule(&test, &[]).starts_with('m'), "{file}: {settings}");
        }
        test.write(file, "{}");
    }
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn each_hook_runs_once_and_the_users_only_where_the_organisation_lets_them() {
    let test = managed_machine().user_hook("own", OWN);
    test.install(&[]);
    test.install(&["--project"]);
    assert_eq!(runs_beside_the_rule(&test, &[]), "mu");
    test.write("~/managed/managed-settings.json", r#"{"allowManagedHooksOnly": true}"#);
    assert_eq!(runs_beside_the_rule(&test, &[]), "m");
}
