//! A script sees Claude Code's names and shapes, whoever sent the event.

use super::{AGENTS, RECORDER};
use crate::support::{CHECKOUT, Test};
use serde_json::{Value, json};

/// Each row is a sample, and what scripts see of it at some JSON pointers.
#[rustfmt::skip]
const SEEN: &[(&str, &[(&str, &str)])] = &[
    ("codex/PreToolUse-Bash-workdir", &[("/tool_name", "Bash"), ("/cwd", "~/project/sub")]),
    ("codex/PreToolUse-view_image", &[("/tool_name", "Read"), ("/tool_input/file_path", "~/project/x.png")]),
    ("codex/PreToolUse-spawn_agent", &[("/tool_name", "Agent"), ("/tool_input/prompt", "List the files")]),
    ("codex/PostToolUse-Bash", &[("/tool_response/stdout", "hello\n")]),
    ("codex/PostToolUse-mcp", &[("/tool_response/0/text", "saved: hi")]),
    ("gemini/BeforeTool-run_shell_command-dir_path", &[("/hook_event_name", "PreToolUse"), ("/cwd", "~/project/sub")]),
    ("gemini/BeforeTool-write_file", &[("/tool_name", "Write"), ("/tool_input/file_path", "~/project/new.txt")]),
    ("gemini/BeforeTool-replace", &[("/tool_name", "Edit"), ("/tool_input/new_string", "two")]),
    ("gemini/BeforeTool-mcp", &[("/tool_name", "mcp__notes__add_note")]),
    ("gemini/AfterTool-run_shell_command", &[("/hook_event_name", "PostToolUse"), ("/tool_response/stdout", "hello")]),
    ("gemini/AfterTool-run_shell_command-exit-3", &[("/hook_event_name", "PostToolUseFailure"), ("/error", "Exit code 3\nout\nerr")]),
    ("gemini/AfterTool-read_file", &[("/tool_response/file/content", "one\n")]),
    ("gemini/AfterTool-read_file-error", &[("/hook_event_name", "PostToolUseFailure")]),
    ("gemini/AfterTool-mcp", &[("/tool_response/0/text", "saved: hi")]),
    ("gemini/AfterAgent", &[("/hook_event_name", "Stop"), ("/last_assistant_message", "All done.")]),
    ("gemini/BeforeAgent", &[("/hook_event_name", "UserPromptSubmit"), ("/prompt", "Tidy the project")]),
    ("copilot/PreToolUse-create-relative", &[("/tool_input/file_path", "~/project/rel.txt"), ("/tool_input/content", "hi\n")]),
    ("copilot/PreToolUse-edit", &[("/tool_input/old_string", "one"), ("/tool_input/new_string", "uno")]),
    ("copilot/PreToolUse-grep", &[("/tool_name", "Grep"), ("/tool_input/path", "~/project")]),
    ("copilot/PreToolUse-mcp", &[("/tool_name", "mcp__notes__add_note")]),
    ("copilot/PreToolUse-bash-in-subagent", &[("/session_id", "8e1991e0-db69-4347-8407-e99d04db75dc")]),
    ("copilot/PostToolUse-bash", &[("/tool_response/stdout", "hello\noops\n")]),
    ("copilot/PostToolUse-bash-exit3", &[("/error", "Exit code 3\nbad\n")]),
    ("copilot/SessionStart", &[("/source", "startup")]),
    ("copilot/UserPromptSubmit-subagent", &[("/hook_event_name", "SubagentStart")]),
    ("copilot/camel-preToolUse-bash", &[("/hook_event_name", "PreToolUse"), ("/tool_name", "Bash")]),
    ("cursor/preToolUse-shell", &[("/tool_name", "Bash"), ("/cwd", "~/project/sub")]),
    ("cursor/preToolUse-shell-reported", &[("/cwd", "~/project"), ("/tool_input/command", "echo hello")]),
    ("cursor/preToolUse-delete-reported", &[("/tool_name", "Bash"), ("/tool_input/command", "rm -- ~/project/a.txt")]),
    ("cursor/beforeShellExecution", &[("/hook_event_name", "PreToolUse"), ("/tool_input/command", "echo hello")]),
    ("cursor/beforeMCPExecution", &[("/tool_name", "mcp__notes__add_note"), ("/tool_input/text", "hi")]),
    ("cursor/beforeReadFile", &[("/tool_name", "Read"), ("/tool_input/file_path", "~/project/a.txt")]),
    ("cursor/postToolUse-shell", &[("/tool_response/stdout", "hello\n")]),
    ("cursor/postToolUse-shell-reported", &[("/tool_response/stdout", "hello\n")]),
    ("cursor/postToolUseFailure-shell", &[("/hook_event_name", "PostToolUseFailure"), ("/error", "timed out")]),
    ("cursor/stop", &[("/hook_event_name", "Stop"), ("/session_id", "3f0c2a9e-5d41-4b7a-9c66-1e8d7a20b5f4")]),
];

#[test]
fn samples_have_the_names_and_shapes_that_scripts_know() {
    let test = Test::new().with_script(RECORDER);
    for (sample, expected) in SEEN {
        let (agent, name) = sample.split_once('/').unwrap();
        let [event] = &test.seen(agent, &test.sample(agent, name))[..] else { panic!("{sample} is not one event") };
        for (pointer, value) in *expected {
            assert_eq!(event.pointer(pointer), Some(&json!(value)), "{sample}: {event:#}");
        }
    }
}

#[test]
fn every_harmless_sample_passes_in_silence() {
    let test = Test::new();
    for agent in ["codex", "gemini", "copilot", "cursor"] {
        let files = rhook::sys::files::walk(&format!("{CHECKOUT}/tests/agent-events/{agent}")).unwrap();
        let names = files.iter().filter_map(|file| file.strip_suffix(".json"));
        // One writes Codex's own config, and the other has no command.
        for name in names.filter(|name| !["PermissionRequest-apply_patch", "PreToolUse-bash-invalid"].contains(name)) {
            let with_mark = format!("\u{feff}{}", test.sample(agent, name));
            assert_eq!(test.send_as(agent, with_mark).reply(), json!({}), "{agent}/{name}");
        }
    }
}

#[test]
fn events_that_only_look_like_one_of_claude_codes_reach_no_hook() {
    let test = Test::new().with_script(RECORDER);
    for (agent, name) in [("gemini", "PreCompress"), ("gemini", "BeforeModel"), ("copilot", "Stop-subagent")] {
        assert_eq!(test.seen(agent, &test.sample(agent, name)), [Value::Null; 0], "{name}");
    }
}

#[test]
fn a_script_can_ask_for_the_agent_and_for_what_it_sent() {
    let test = Test::new().with_script("deny(`${agent()} ${tool_name()} ${raw_event().tool_name}`);");
    for (agent, tool) in AGENTS.into_iter().zip(["Bash", "run_shell_command", "Bash", "Shell", "bash"]) {
        test.send_as(agent, test.shell_event(agent, "ls")).refused_in(agent, &format!("{agent} Bash {tool}"));
    }
}

#[test]
fn a_program_gets_an_event_as_claude_code_would_send_it() {
    let header = "#!/bin/sh\n#! id: pre:tool:old\n#! on: PreToolUse(Write)\n";
    let test = Test::new().file("~/.claude/hooks/old.sh", format!("{header}cat > ~/seen.jsonl\n"));
    test.output(test.command("chmod").arg("+x").arg(test.path("~/.claude/hooks/old.sh")), b"").success();
    let event = &test.seen("copilot", &test.sample("copilot", "PreToolUse-create-relative"))[0];
    assert_eq!(event["tool_input"], json!({"file_path": "~/project/rel.txt", "content": "hi\n"}));
    assert!(["session_id", "transcript_path", "cwd", "permission_mode"].iter().all(|key| event[key].is_string()));
}

#[test]
fn a_path_is_judged_as_gemini_will_read_it() {
    let test = Test::new().with_script(RECORDER).file("sub/deep.txt", "one").file("@types/a.ts", "");
    for (tool, written, meant) in [
        ("write_file", "@w.txt", "w.txt"),
        ("write_file", "@types/b.ts", "@types/b.ts"),
        ("write_file", "p%41.txt", "pA.txt"),
        ("write_file", "100%-%41.txt", "100%-%41.txt"),
        ("write_file", "a\0b", "ab"),
        ("write_file", "~/x", "~/x"),
        ("replace", "deep.txt", "sub/deep.txt"),
    ] {
        let mut event = test.sample("gemini", &format!("BeforeTool-{tool}"));
        event["tool_input"]["file_path"] = written.into();
        assert_eq!(test.seen("gemini", &event)[0]["tool_input"]["file_path"], format!("~/project/{meant}"));
    }
}

#[test]
fn a_call_that_names_several_places_is_judged_for_each() {
    let test = Test::new().with_script(RECORDER);
    let (mut grep, mut fetch) = (test.sample("copilot", "PreToolUse-grep"), test.sample("gemini", "BeforeTool-glob"));
    grep["tool_input"]["paths"] = json!(["src", "/etc"]);
    fetch["tool_name"] = "web_fetch".into();
    fetch["tool_input"] = json!({"prompt": "Compare https://a.example/x with http://b.example"});
    for (agent, event, key, places) in [
        ("copilot", grep, "path", ["~/project/src", "/etc"]),
        ("gemini", fetch, "url", ["https://a.example/x", "http://b.example"]),
    ] {
        assert_eq!(Vec::from_iter(test.seen(agent, &event).iter().map(|seen| &seen["tool_input"][key])), places);
    }
}

#[test]
fn each_line_of_opencode_has_its_own_key_and_its_own_tilde() {
    let test = Test::new().with_script(RECORDER);
    let call = json!({"tool_name": "write", "tool_input": {"filePath": "~/one", "path": "~/two", "content": ""}});
    for (line, meant) in [(1, "~/project/~/one"), (2, "~/two")] {
        let seen = test.seen("opencode", &test.plugin_event("PreToolUse", line, call.clone()));
        assert_eq!(seen[0]["tool_input"]["file_path"], meant);
    }
}

#[test]
fn a_command_in_another_folder_still_meets_the_hooks_of_its_project() {
    let test =
        Test::new().repo().file(".claude/hooks/here.rhai", "//! id: pre:bash:here\n//! on: PreToolUse\ndeny(cwd());");
    test.rhook(&["trust"]).success();
    let mut event = test.shell_event("codex", "ls");
    event["cwd"] = "/usr".into();
    test.send_as("codex", event).refused_in("codex", "/usr");
}

#[test]
fn a_bare_rhook_recognises_its_caller() {
    let test = Test::new().with_script("deny(`in ${agent()}`);");
    for agent in ["codex", "gemini", "copilot", "cursor"] {
        let event = test.shell_event(agent, "ls").to_string();
        test.rhook_with(&[], &event).refused_in(agent, &format!("in {agent}"));
        test.rhook_with(&["run", "--project"], &event).refused_in(agent, &format!("in {agent}"));
    }
    test.rhook_with(&[], test.event("ls", Value::Null).to_string()).denied("in claude");
    assert!(test.rhook(&[]).failure().stderr.contains("Usage: rhook"));
}

#[test]
fn a_dotenv_file_cannot_move_rhooks_folders_in_gemini() {
    let test = Test::new().with_script("deny(`${config_dir()} ${state_dir()}`);");
    let test = test.env("CLAUDE_CONFIG_DIR", "/elsewhere").env("XDG_STATE_HOME", "/elsewhere");
    let event = test.shell_event("gemini", "ls").to_string();
    test.send_as("gemini", &event).refused_in("gemini", "~/.claude ~/.local/state/rhook");
    let moved = format!("XDG_STATE_HOME={}", test.path("~/state").display());
    test.rhook_with(&["run", "--agent", "gemini", "--env", &moved], &event).refused_in("gemini", " ~/state/rhook");
}

#[test]
fn try_shows_what_an_agent_would_be_told() {
    let test = Test::new().with_script(r#"ask("Sure?");"#);
    let report = test.rhook(&["try", "--json", "--agent", "Gemini", "ls"]).reply();
    assert_eq!(report["verdict"], "deny");
    assert!(report["reply"]["stdout"].as_str().unwrap().starts_with(r#"{"decision":"deny""#));
    let sent = test.shell_event("copilot", "ls").to_string();
    let report = test.rhook_with(&["try", "--json", "--event", "-"], sent).reply();
    assert!(report["reply"]["stdout"].as_str().unwrap().starts_with(r#"{"permissionDecision":"ask""#));
    assert!(test.rhook(&["try", "--agent", "gemni", "ls"]).failure().stderr.contains("did you mean `gemini`?"));
}
