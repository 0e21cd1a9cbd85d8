//! Handlers move under rhook, and come back.

use super::{REFUSAL, assert_shows};
use crate::support::{RHOOK, Test};
use serde_json::{Value, json};

const SETTINGS: &str = "~/.claude/settings.json";
const YES: [&str; 2] = ["adopt", "--yes"];

fn command(line: &str) -> Value {
    json!({ "type": "command", "command": line })
}

fn before_bash(handlers: Value) -> Value {
    json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": handlers }] } })
}

fn with_guard(code: &str) -> Test {
    let settings = before_bash(json!([command("~/.claude/hooks/guard.sh")]));
    Test::new().shell_hook("guard.sh", code).file(SETTINGS, settings.to_string())
}

impl Test {
    fn settings_now(&self) -> Value {
        serde_json::from_str(&self.read(SETTINGS)).unwrap()
    }
}

#[test]
fn it_shows_what_would_change_and_asks() {
    let test = with_guard(REFUSAL);
    let before = test.read(SETTINGS);
    let expected = "\
These move from ~/.claude/settings.json to a NAME.hook file each in ~/.claude/hooks:
  adopted:pretooluse:guard  PreToolUse(Bash), 600 s, on a crash: ask
      ~/.claude/hooks/guard.sh

Their own files are not edited. rhook will log them, and OCTO_HOOK_PROFILE=minimal will skip them.
A crash before a tool call will now ask, where it let the call run. That is any exit code but 0 and 2,
or a timeout. `--warn guard` opts that hook out, and `--programs guard=git,rm` starts it only for those.
This also installs rhook, with its guards.
";
    assert_eq!(test.rhook(&["adopt", "--dry-run"]).success().stdout, expected);
    for answer in ["", "\n", "no\n"] {
        assert_shows(test.rhook_with(&["adopt"], answer).success(), "Nothing was changed.");
    }
    assert!(test.rhook(&["adopt", "--yes", "--warn", "gaurd"]).failure().stderr.contains("did you mean `guard`?"));
    assert_eq!(test.read(SETTINGS), before);

    assert_shows(test.rhook_with(&["adopt"], "y\n").success(), "Adopted 1 hook.");
    assert!(!test.read(SETTINGS).contains("guard.sh"));
    test.bash("ls").denied("[adopted:pretooluse:guard] Not today.");
    test.send(":read a").silent();
    test.rhook(&["doctor"]).success();
    assert_shows(test.rhook(&YES).success(), "nothing to adopt");
    std::fs::remove_file(test.path("~/.claude/hooks/guard.sh")).unwrap();
    assert_shows(test.rhook(&["doctor"]).failure(), "guard.sh` is missing");
}

#[test]
fn a_hook_can_opt_out_of_asking_and_be_narrowed_to_programs() {
    let test = with_guard("exit 1");
    test.rhook(&["adopt", "--yes", "--warn", "guard", "--programs", "guard=git,rm"]).success();
    test.bash("ls").silent();
    let output = test.bash("git status");
    assert!(output.verdict() == "none" && output.notice().contains("exited with 1"));
}

#[test]
fn commands_run_as_they_were_written() {
    let handlers = [
        command("[ -d \"$CLAUDE_PROJECT_DIR\" ] && MARK=a sh -c 'echo $MARK'"),
        command("echo b\necho \"$CLAUDE_PROJECT_DIR\" | grep -c project"),
        json!({ "type": "command", "command": "echo", "args": ["c", "$HOME", "${CLAUDE_PROJECT_DIR}"] }),
        command("echo d"),
    ];
    let groups = json!([{ "hooks": handlers }, { "matcher": "startup", "hooks": [command("echo d")] }]);
    let test = Test::new().file(SETTINGS, json!({ "hooks": { "SessionStart": groups } }).to_string());
    test.rhook(&YES).success();
    let context = test.send(":event SessionStart").context();
    let mut said = Vec::from_iter(context.lines().map(|line| line.rsplit("] ").next().unwrap()));
    said.sort();
    assert_eq!(said, ["1", "a", "b", "c $HOME ~/project", "d"]);
}

#[test]
fn what_cannot_be_adopted_stays_with_the_reason() {
    let with = |key: &str, value: Value| rhook::model::sample::overlaid(command("true"), json!({ key: value }));
    let mut settings = before_bash(json!([
        { "type": "prompt", "prompt": "Is it safe?" },
        with("if", "Bash(git *)".into()),
        with("asyncRewake", true.into()),
        with("timeout", 900.into()),
        command("rhook run mine"),
        command("./auto-format.sh"),
    ]));
    settings["hooks"]["PostToolUse"] = json!([{ "matcher": "Bash(git *)", "hooks": [command("true")] }]);
    settings["hooks"]["Tomorrow"] = json!([{ "hooks": [command("true")] }]);
    let test = Test::new().file(SETTINGS, settings.to_string());
    let shown = test.rhook(&YES).stdout;
    let reasons = ["\"prompt\"", "`if`", "`asyncRewake`", "at most 600", "rhook itself", "never runs", "this event"];
    assert!(reasons.iter().all(|reason| shown.contains(reason)), "{shown}");
    // It must not share the switches of the shipped hook.
    assert!(shown.contains("adopted:pretooluse:auto-format-pretooluse"), "{shown}");
    settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().pop();
    for event in ["PreToolUse", "PostToolUse", "Tomorrow"] {
        assert_eq!(test.settings_now()["hooks"][event][0], settings["hooks"][event][0]);
    }
}

#[test]
fn uninstall_gives_back_every_byte() {
    let mut random = fastrand::Rng::with_seed(17);
    for round in 0..8 {
        let mut handler = |n: usize| match random.u8(..4) {
            0 => json!({ "type": "prompt", "prompt": format!("Check {n}.") }),
            1 => json!({ "timeout": 5, "command": format!("./é{n}.sh \"a\"\n"), "type": "command", "async": true }),
            _ => command(&format!("python3 hook{}.py", n % 3)),
        };
        let mut groups = |count: usize| {
            Value::from_iter((0..count).map(|n| json!({ "matcher": "Bash", "hooks": [handler(n), handler(n + 1)] })))
        };
        let first = json!([{ "hooks": [command("./first.sh")] }]);
        let hooks =
            json!({ "SessionEnd": first, "PreToolUse": groups(3), "Stop": [], "PermissionDenied": groups(round % 3) });
        let value = json!({ "hooks": hooks, "model": "opus" });
        let text = match round % 3 {
            0 => value.to_string(),
            1 => format!("{value:#}\n"),
            _ => format!("\u{feff}{value:#}").replace('\n', "\r\n").replace("  ", "\t"),
        };
        let test = Test::new().file(SETTINGS, &text);
        if round % 2 == 0 {
            test.rhook(&["install"]).success();
            test.rhook(&["adopt", "--yes", "first"]).success();
        }
        test.rhook(&YES).success();
        assert!(!test.read(SETTINGS).contains("python3"));
        test.rhook(&["uninstall"]).success();
        assert_eq!(test.read(SETTINGS), text);
        assert_eq!(std::fs::read_dir(test.path("~/.claude/hooks")).into_iter().flatten().count(), 0);
    }
}

#[test]
fn they_come_back_beside_later_changes_and_without_any_state() {
    let test = with_guard(REFUSAL);
    let mut expected = test.settings_now();
    test.rhook(&YES).success();
    let mut changed = test.settings_now();
    for settings in [&mut changed, &mut expected] {
        settings["model"] = "opus".into();
        settings["hooks"]["Setup"] = json!([{ "hooks": [command("true")] }]);
    }
    test.write(SETTINGS, changed.to_string());
    assert_shows(test.rhook(&["uninstall", "--dry-run"]), "guard.sh");
    let elsewhere = test.path("~/other-state");
    let test = test.env("XDG_STATE_HOME", elsewhere.to_str().unwrap());
    assert_shows(test.rhook(&["uninstall"]).success(), "Gave back 1 adopted hook");
    assert_eq!(test.settings_now(), expected);
    assert!(test.path("~/.claude/hooks/guard.sh").exists());
}

#[test]
fn a_failed_adoption_leaves_the_handlers_in_charge() {
    let test = with_guard(REFUSAL).config("not toml");
    let before = test.read(SETTINGS);
    assert!(test.rhook(&YES).failure().stderr.contains("not valid TOML"));
    assert_eq!(test.read(SETTINGS), before);
    assert!(!test.path("~/.claude/hooks/guard.hook").exists());
}

#[test]
fn a_projects_handlers_are_adopted_without_trusting_anything_unread() {
    let text = before_bash(json!([command("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh")])).to_string();
    let test =
        Test::new().repo().file(".claude/settings.json", &text).program("rhook", &format!("exec {RHOOK} \"$@\""));
    let test = test.executable(".claude/hooks/guard.sh", &format!("#!/bin/sh\n{REFUSAL}"));
    test.write(".claude/hooks/unread.rhai", "//! on: Stop\n");
    assert!(test.rhook(&["adopt", "--project", "--yes"]).failure().stderr.contains("rhook trust"));
    std::fs::remove_file(test.path(".claude/hooks/unread.rhai")).unwrap();

    test.rhook(&["adopt", "--project", "--yes"]).success();
    assert_eq!(test.bash("ls").denied("[project:pretooluse:guard] Not today.").notice(), "");
    test.rhook(&["uninstall", "--project"]).success();
    assert_eq!(test.read(".claude/settings.json"), text);
    test.bash("ls").silent();
}
