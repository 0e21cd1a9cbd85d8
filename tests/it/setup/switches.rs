//! `list`, `enable`, `disable`, `eject` and `trust`.

use super::{CONFIG, PROJECT_SETTINGS, SETTINGS, listener};
use crate::support::{RHOOK, Test};
use serde_json::{Value, json};

fn refusal(name: &str) -> String {
    listener(name, "PreToolUse(Bash)") + "deny(\"No.\");\n"
}

fn listed(test: &Test, id: &str) -> Value {
    let rows: Vec<Value> = serde_json::from_str(&test.rhook(&["list", "--json"]).success().stdout).unwrap();
    rows.into_iter().find(|row| row["id"] == id).unwrap()
}

#[test]
fn list_says_what_runs_and_why_not() {
    let test = Test::new()
        .user_hook("a", &refusal("a"))
        .user_hook("b", &(listener("b", "Stop") + "//! tier: strict_only\n"))
        .user_hook("c", &listener("c", "Stopp"))
        .user_hook("d", &refusal("d"))
        .user_hook("f", &(listener("f", "Stop") + "blok(\"No.\");"))
        .user_hook("bare", "")
        .file(".claude/hooks/e.rhai", refusal("e"))
        .env("OCTO_DISABLED_HOOKS", "pre:test:d");
    let expected = json!({
        "id": "pre:test:a", "tier": "standard", "events": ["PreToolUse(Bash)"], "source": "user", "pack": null,
        "path": "~/.claude/hooks/a.rhai", "runs": true, "reason": null,
    });
    assert_eq!(listed(&test, "pre:test:a"), expected);
    for (id, reason) in [
        ("pre:test:b", "not in the standard profile"),
        ("pre:test:c", "broken: there is no event `Stopp`"),
        ("pre:test:d", "listed in OCTO_DISABLED_HOOKS"),
        ("pre:test:e", "the project is not trusted"),
        ("pre:test:f", "broken: there is no function `blok`"),
        ("bare.rhai", "it has no `on` line, so it runs only when named"),
    ] {
        assert_eq!(listed(&test, id)["reason"], reason);
        test.rhook(&["list"]).success().mentions(&format!("no: {reason}"));
    }
}

#[test]
fn a_switch_takes_effect_and_keeps_the_registration_in_step() {
    let test =
        Test::new().user_hook("a", &(listener("a", "Notification") + "//! on: PreToolUse\ndeny(\"No.\");")).installed();
    test.rhook(&["disable", "a"]).success().mentions("Updated ~/.claude/settings.json");
    test.bash("ls").silent();
    assert!(!test.is_registered(SETTINGS, "Notification"));
    test.rhook(&["enable", "pre:test:a"]).success();
    test.bash("ls").denied("No.");
    assert!(test.is_registered(SETTINGS, "Notification"));

    std::fs::remove_file(test.path("~/.claude/hooks/a.rhai")).unwrap();
    test.bash("ls").silent();
}

#[test]
fn a_broken_script_can_be_switched_off() {
    for source in
        [listener("a", "PreToolUse") + "if {", listener("a", "PreToolUs"), "//! idd: a\n//! on: PreToolUse".into()]
    {
        let test = Test::new().user_hook("a", &source).installed();
        test.bash("ls").asked("a.rhai");
        test.rhook(&["disable", "a"]).success();
        test.bash("ls").silent();
    }
}

#[test]
fn a_switch_installs_nothing() {
    let test = Test::new();
    test.rhook(&["enable", "quality"]).success().mentions("run `rhook install`");
    test.rhook(&["list"]).success().mentions("run `rhook install`");
    assert!(!test.path(SETTINGS).exists());
}

#[test]
fn the_configs_comments_and_line_ends_stay() {
    let before = "# Mine.\nenable = [\n  # Loud.\n  \"workflow\", # for now\n  \"quality\" # always\n]\n\n[hooks-drift] # Strict.\nforeign_hooks = 'drift'\n";
    let after = "# Mine.\nenable = [\n  # Loud.\n  # for now\n  \"quality\", # always\n  \"continuity\",\n]\ndisable = [\"guards\"]\n\n[hooks-drift] # Strict.\nforeign_hooks = 'drift'\n";
    for saved in [str::to_owned, |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let test = Test::new().config(&saved(before));
        test.rhook(&["enable", "continuity", "quality"]).success();
        test.rhook(&["disable", "workflow", "guards"]).success();
        assert_eq!(test.read(CONFIG), saved(after));
    }
}

#[test]
fn a_switch_and_its_reverse_leave_the_config_as_it_was() {
    let before = "# Mine.\n[hooks-drift]\nforeign_hooks = 'drift'\n";
    let test = Test::new().config(before);
    for [first, second, name] in [["enable", "disable", "quality"], ["disable", "enable", "git-workflow"]] {
        test.rhook(&[first, name]).success();
        test.rhook(&[first, name]).success().mentions(&format!("Already {first}d: {name}"));
        assert_ne!(test.read(CONFIG), before);
        test.rhook(&[second, name]).success();
        assert_eq!(test.read(CONFIG), before);
    }
}

#[test]
fn a_switch_that_cannot_work_is_refused_whole() {
    let test = Test::new().user_hook("mine", &refusal("mine"));
    test.rhook(&["disable", "mine", "hooks-drift"]).failure().stderr(
        "error: pre:push:hooks-drift is always on, so no switch turns it off; \
         change its settings under `[hooks-drift]` in rhook.toml, or run `rhook eject hooks-drift` and edit your copy\n",
    );
    test.rhook(&["enable", "qualiti"]).failure().mentions("did you mean `quality`?");
    test.rhook(&["enable", "--project", "mine"]).failure().mentions("your own hook");
    assert!(!test.path(CONFIG).exists());
    test.rhook(&["disable", "guards"]).success().mentions("pre:push:hooks-drift stays on");
    test.config("enable = [").rhook(&["enable", "quality"]).failure().mentions("rhook.toml:1:");
}

#[test]
fn an_ejected_hook_replaces_the_shipped_one_and_is_never_overwritten() {
    let (test, copy) = (Test::new(), "~/.claude/hooks/hooks-drift.rhai");
    test.rhook(&["eject", "--project", "hooks-drift"]).failure().mentions("a project cannot replace it");
    test.rhook(&["eject", "hooks-drift"]).success();
    assert_eq!(test.read(copy), include_str!("../../../scripts/guards/hooks-drift.rhai"));
    test.write(copy, test.read(copy).replace("let drifts", "deny(\"Mine.\"); let drifts"));
    test.rhook(&["eject", "pre:push:hooks-drift"]).failure().mentions("already replaces");
    test.rhook(&["eject", "drift"]).success().mentions("~/.claude/hooks/stdlib/drift.rhai");
    test.rhook(&["eject", "drift"]).failure().mentions("exists");
    test.only("hooks-drift").bash("git push").denied("Mine.");
}

#[test]
fn every_shipped_hook_still_works_when_it_is_ejected() {
    let (test, shipped) = (Test::new(), rhook::catalog::Catalog::shipped_only());
    for hook in &shipped.hooks {
        test.rhook(&["eject", hook.label()]).success();
    }
    let rows: Vec<Value> = serde_json::from_str(&test.rhook(&["list", "--json"]).success().stdout).unwrap();
    assert!(rows.len() == shipped.hooks.len() && rows.iter().all(|row| row["source"] == "user"), "{rows:?}");
    test.rhook(&["check"]).success();
    test.bash("rm -rf ~").denied("pre:bash:dangerous-command");
    test.rhook(&["disable", "guards"]).success().mentions("~/.claude/hooks/git-workflow.rhai is in no pack");
    test.rhook(&["eject", "rules/git-workflow"]).failure().mentions("its modules:\n  rules/git-workflow/");
    test.rhook(&["eject", "drifts"]).failure().mentions("did you mean `drift`?");
}

#[test]
fn trust_shows_its_files_outlasts_a_change_and_can_be_revoked() {
    let test = Test::new().file(".claude/hooks/a.rhai", refusal("a"));
    assert_eq!(test.bash("ls").verdict(), "none");
    test.rhook(&["trust"]).success().mentions("  .claude/hooks/a.rhai\n");
    test.bash("ls").denied("No.");
    test.write(".claude/hooks/a.rhai", refusal("b"));
    test.bash("ls").denied("pre:test:a");
    test.rhook(&["trust"]).success().mentions("a.rhai (changed)");
    test.bash("ls").denied("No.");
    test.rhook(&["trust", "--revoke"]).success().mentions("No longer trusted");
    assert_eq!(test.bash("ls").verdict(), "none");
}

#[test]
fn a_projects_switch_keeps_trust_but_never_grants_it() {
    let test = Test::new()
        .file(".claude/hooks/a.rhai", refusal("a"))
        .file(".claude/hooks/b.rhai", listener("b", "Notification"));
    test.rhook(&["install", "--project"]).success();
    test.rhook(&["disable", "--project", "b"]).success().mentions("rhook trust");
    assert!(listed(&test, "pre:test:a")["runs"] == false && !test.is_registered(PROJECT_SETTINGS, "Notification"));
    test.rhook(&["trust"]).success();
    test.rhook(&["enable", "--project", "b"]).success();
    assert!(listed(&test, "pre:test:a")["runs"] == true && test.is_registered(PROJECT_SETTINGS, "Notification"));
}

#[test]
fn a_trusted_projects_events_stay_registered_from_anywhere() {
    let test = Test::new()
        .file(".claude/hooks/a.rhai", listener("a", "Notification") + "//! on: WorktreeCreate\n")
        .installed();
    assert!(!test.is_registered(SETTINGS, "Notification"));
    test.rhook(&["trust"]).success();
    test.output(test.command(RHOOK).arg("install").current_dir(&test.home), b"").success();
    assert!(test.is_registered(SETTINGS, "Notification") && !test.is_registered(SETTINGS, "WorktreeCreate"));
    test.rhook(&["trust", "--revoke"]).success();
    assert!(!test.is_registered(SETTINGS, "Notification"));
}

#[test]
fn a_file_name_cannot_steer_the_terminal() {
    let test = Test::new().file(".claude/hooks/\x1b[2Jx.rhai", "(").program("claude", "");
    for command in ["list", "trust", "doctor"] {
        test.rhook(&[command]).mentions("\\u{1b}[2Jx.rhai");
    }
}
