//! A patch is judged file by file.

use super::RECORDER;
use crate::support::Test;
use serde_json::{Value, json};

fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

impl Test {
    /// Every way in which an agent sends a patch.
    fn patch_events(&self, text: &str) -> Vec<(&'static str, Value)> {
        let (mut codex, mut copilot) =
            (self.sample("codex", "PreToolUse-apply_patch"), self.sample("copilot", "PreToolUse-apply_patch"));
        (codex["tool_input"]["command"], copilot["tool_input"]) = (text.into(), text.into());
        let call = |tool| json!({"tool_name": tool, "tool_input": {"patchText": text}});
        vec![
            ("codex", codex),
            ("copilot", copilot),
            ("opencode", self.plugin_event("PreToolUse", 1, call("apply_patch"))),
            ("opencode", self.plugin_event("PreToolUse", 2, call("patch"))),
            ("codex", self.shell_event("codex", &format!("echo first; apply_patch <<'EOF'\n{text}EOF\n"))),
            ("gemini", self.shell_event("gemini", &format!("cat <<'EOF' | applypatch\n{text}EOF\n"))),
            ("cursor", self.shell_event("cursor", &format!("bash -c \"apply_patch '{text}'\""))),
        ]
    }
}

#[test]
fn each_file_is_a_call_that_scripts_know() {
    let test = Test::new().with_script(RECORDER);
    let calls = |name| {
        let seen = test.seen("codex", &test.sample("codex", name));
        Value::from_iter(seen.iter().map(|event| json!([event["tool_name"], event["tool_input"]])))
    };
    let write = json!(["Write", {"file_path": "~/project/new.txt", "content": "hello\n"}]);
    let edit = |path| json!(["Edit", {"file_path": path, "old_string": "one\n", "new_string": "two\n"}]);
    let (source, moved) = (edit("~/project/a.txt"), edit("~/project/sub/moved.txt"));
    let mv = json!(["Bash", {"command": "mv -- ~/project/a.txt ~/project/sub/moved.txt"}]);
    let rm = json!(["Bash", {"command": "rm -- ~/project/b.txt"}]);
    assert_eq!(calls("PreToolUse-apply_patch"), json!([write, source, moved, mv, rm]));
    assert_eq!(calls("PostToolUse-apply_patch"), json!([write, moved, mv, rm]));
    assert_eq!(calls("PreToolUse-Bash-apply_patch")[1][1]["file_path"], "~/project/sub/viacd.txt");
    assert_eq!(calls("PreToolUse-apply_patch-lenient")[0][1]["file_path"], "~/project/indented.txt");
}

#[test]
fn one_guarded_file_stops_the_whole_patch_however_it_comes() {
    let test = Test::new();
    for guarded in [
        "*** Add File: ../.claude/hooks/x.rhai\n+x",
        "*** Delete File: sub/../../.claude/hooks/rhook.toml",
        "*** Update File: b\n*** Move to: ../.claude/hooks/x.rhai\n@@\n+x",
    ] {
        for (agent, event) in test.patch_events(&patch(&format!("*** Add File: a\n+a\n{guarded}\n*** Add File: z\n+z")))
        {
            test.send_as(agent, event).refused_in(agent, "protected-paths");
        }
    }
    for (agent, event) in test.patch_events(&patch("*** Add File: a\n+*** Delete File: ../.claude/hooks/rhook.toml")) {
        assert_eq!(test.send_as(agent, event).reply(), json!({}));
    }
}

#[test]
fn a_patch_that_a_command_takes_from_a_file_is_judged_too() {
    let test = Test::new().file("fix.patch", patch("*** Add File: ../.claude/hooks/x.rhai\n+x"));
    test.write("fix.sh", "apply_patch < fix.patch\n");
    for line in
        ["apply_patch < fix.patch", "cat fix.patch | apply_patch", "apply_patch \"$(cat fix.patch)\"", "sh fix.sh"]
    {
        test.send_as("codex", test.shell_event("codex", line)).refused_in("codex", "protected-paths");
    }
    assert_eq!(test.send_as("codex", test.shell_event("codex", "grep apply_patch fix.patch")).reply(), json!({}));
}

#[test]
fn a_name_in_a_patch_stays_a_name() {
    let test = Test::new().with_script("for cmd in commands() { deny(`${cmd.name} ${cmd.targets.len()};`); }");
    let (agent, event) = test.patch_events(&patch("*** Delete File: a'; touch $(id) *")).remove(0);
    assert_eq!(test.send_as(agent, event).refusal(agent).unwrap(), "[pre:tool:mine] rm 1;");
}

#[test]
fn an_approval_needs_every_file_and_a_rewrite_is_a_deny() {
    let test = Test::new().with_script(r#"if file_path().ends_with(".md") { allow("Docs."); }"#);
    let mut event = test.sample("codex", "PermissionRequest-apply_patch");
    for (second, decision) in [("b.md", json!({"behavior": "allow"})), ("b.rs", Value::Null)] {
        event["tool_input"]["command"] = patch(&format!("*** Add File: a.md\n+a\n*** Add File: {second}\n+b")).into();
        assert_eq!(test.send_as("codex", &event).reply()["hookSpecificOutput"]["decision"], decision);
    }

    let test = Test::new().with_script(r#"if is_edit() { update_input(#{ content: "new" }); }"#);
    for (agent, event) in test.patch_events(&patch("*** Add File: a\n+a")) {
        test.send_as(agent, event).refused_in(agent, "a patch cannot be rewritten");
    }
}

#[test]
fn the_log_names_the_file_that_was_stopped() {
    let test = Test::new().with_script(r#"if file_path().ends_with("/b") { deny("No."); }"#);
    let (agent, event) = test.patch_events(&patch("*** Add File: a\n+a\n*** Add File: b\n+b")).remove(0);
    test.send_as(agent, event).refused_in(agent, "No.");
    let log = test.rhook(&["log"]).success().stdout;
    assert!(log.contains("project/b") && !log.contains("project/a"), "{log}");
}

#[test]
fn allow_once_lets_a_whole_patch_through_one_time() {
    let test = Test::new().with_script(r#"if is_edit() { ask("Sure?"); }"#);
    let (agent, event) = test.patch_events(&patch("*** Add File: a\n+a\n*** Add File: b\n+b")).remove(0);
    test.send_as(agent, &event).refused_in(agent, "rhook allow --once");
    test.rhook(&["allow", "--once"]).success();
    assert_eq!(test.send_as(agent, &event).refusal(agent), None);
    test.send_as(agent, &event).refused_in(agent, "Sure?");
}
