//! `doctor` is right about whether hooks run.

use super::doctor::{finds, healthy, passes, with_client};
use super::{PROJECT_SETTINGS, SETTINGS};
use crate::support::Test;
use serde_json::{Value, json};

fn on_tool_use(handler: Value) -> String {
    json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}).to_string()
}

fn with_plugin(test: Test, id: &str, hooks: &str) -> Test {
    let record = json!({"version": 2, "plugins": {id: [{"scope": "user", "installPath": test.path("~/plugin")}]}});
    let test = test.file("~/.claude/plugins/installed_plugins.json", record.to_string());
    test.edit_settings(|settings| settings["enabledPlugins"] = json!({id: true}));
    test.file("~/plugin/hooks/hooks.json", hooks)
}

#[test]
fn variables_that_start_the_client_without_hooks() {
    for name in ["CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"] {
        let test = healthy().file(PROJECT_SETTINGS, json!({"env": {name: "1"}}).to_string());
        test.edit_settings(|settings| settings["env"] = json!({name: "0"}));
        passes(&test);
        test.edit_settings(|settings| settings["env"] = json!({name: "1"}));
        finds(&test, &format!("{name} in ~/.claude/settings.json"), "remove it");
        finds(&healthy().env(name, "true"), &format!("{name} in the environment"), "remove it");
    }
}

#[test]
#[ignore = "needs a private mount namespace"]
fn managed_switches() {
    for (file, key, value) in [
        ("managed-settings.json", "allowManagedHooksOnly", json!(true)),
        ("managed-settings.d/10-hooks.json", "strictPluginOnlyCustomization", json!(["hooks"])),
        ("managed-settings.json", "disableAllHooks", json!(true)),
    ] {
        let test = healthy().file(&format!("~/managed/{file}"), json!({key: value}).to_string());
        test.managed(&["doctor"]).failure().mentions(&format!("`{key}` in /etc/claude-code/{file}"));
        test.managed(&["install"]).failure().mentions(key);
        test.write("~/managed/managed-settings.d/20-undo.json", json!({key: false}).to_string());
        test.managed(&["doctor"]).success();
    }
}

#[test]
fn other_handlers_that_name_what_is_not_there() {
    let shell = |line: &str| json!({"type": "command", "command": line});
    for handler in [
        shell("python3 \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/check.py"),
        shell("uv run --quiet .claude/hooks/check.py --strict"),
        shell("$CLAUDE_PROJECT_DIR/.claude/hooks/check.py"),
        json!({"type": "command", "command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/check.py"]}),
    ] {
        let test = healthy().file(PROJECT_SETTINGS, on_tool_use(handler));
        finds(&test, "~/project/.claude/hooks/check.py", "correct or remove that handler");
        let test = test.program("check.py", "").file(".claude/hooks/.keep", "");
        std::fs::rename(test.path("~/bin/check.py"), test.path(".claude/hooks/check.py")).unwrap();
        passes(&test);
    }
    for line in ["[ -f ~/a.sh ] && sh ~/a.sh || true", "jq -r .tool_name >> ~/log", "eslint '*.js' \"$FILE\".ts"] {
        passes(&healthy().file(PROJECT_SETTINGS, on_tool_use(shell(line))));
    }
}

#[test]
fn plugins_that_cannot_run_or_that_can_lift_a_deny() {
    let handler = json!({"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/check.sh"});
    let test = with_plugin(healthy(), "lint@market", &on_tool_use(handler));
    finds(&test, "~/plugin/check.sh", "correct or remove");
    passes(&test.file(PROJECT_SETTINGS, r#"{"enabledPlugins": {"lint@market": false}}"#));
    let test = with_plugin(healthy(), "mod@market", r#"{"modules": ["./a.js"]}"#);
    test.rhook(&["doctor"]).success().mentions("mod@market is a mod");
}

#[test]
fn rhooks_own_plugin_counts_as_an_install_while_it_is_on() {
    let handler = json!([{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_DATA}/rhook", "args": ["run", "--plugin"]}]}]);
    let events = rhook::model::KINDS.iter().map(|kind| (kind.name, handler.clone()));
    let hooks = json!({"hooks": Value::from_iter(events)}).to_string();
    let test = with_plugin(with_client("2.1.358").file(SETTINGS, "{}"), "rhook@rhook", &hooks);
    passes(&test);
    assert!(!test.rhook(&["list"]).stdout.contains("rhook install"));
    let test = test.file(PROJECT_SETTINGS, r#"{"enabledPlugins": {"rhook@rhook": false}}"#);
    finds(&test, "turns rhook's plugin off", "set it to true");
}

#[test]
fn it_says_when_rhook_last_answered() {
    let test = healthy();
    test.rhook(&["doctor"]).mentions("has not answered an event yet");
    test.bash("ls").silent();
    test.rhook(&["doctor"]).mentions("last answered an event").mentions("second");
    let mark = std::fs::File::open(test.path("~/.local/state/rhook/last-event")).unwrap();
    mark.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(3 * 86_400 + 5)).unwrap();
    test.rhook(&["doctor"]).mentions("last answered an event 3 days ago.");
}
