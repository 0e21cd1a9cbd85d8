//! Each agent is told only what it obeys, and what it cannot carry becomes the nearest safe thing.

use super::AGENTS;
use crate::support::Test;
use serde_json::{Value, json};

fn reply_to_ls(test: &Test, agent: &str) -> Value {
    test.send_as(agent, test.shell_event(agent, "ls")).reply()
}

#[test]
fn a_guards_deny_is_in_the_shape_that_each_agent_obeys() {
    let test = Test::new();
    for agent in AGENTS {
        test.send_as(agent, test.shell_event(agent, "rm -rf ~")).refused_in(agent, "dangerous-command");
        assert_eq!(reply_to_ls(&test, agent), json!({}));
    }
}

#[test]
fn codex_gets_no_key_that_would_void_a_deny() {
    let said = r#"deny("No."); context("Note."); notify_user("Hi."); update_input(#{ command: "id" });
        stop_turn("Enough."); suppress_output();"#;
    let own = json!({
        "permissionDecision": "deny", "permissionDecisionReason": "[pre:tool:mine] No.\n[pre:tool:mine] Enough.",
        "additionalContext": "[pre:tool:mine] Note.", "hookEventName": "PreToolUse",
    });
    let expected = json!({"hookSpecificOutput": own, "systemMessage": "[pre:tool:mine] Hi."});
    assert_eq!(reply_to_ls(&Test::new().with_script(said), "codex"), expected);
}

#[test]
fn an_ask_is_a_deny_wherever_it_would_not_hold() {
    let test = Test::new().with_script(r#"ask("Sure?");"#);
    for agent in ["codex", "gemini", "cursor", "opencode"] {
        let output = test.send_as(agent, test.shell_event(agent, "ls"));
        output.refused_in(agent, "Sure?");
        output.refused_in(agent, "rhook allow --once");
    }
    assert_eq!(reply_to_ls(&test, "copilot")["permissionDecision"], "ask");
    assert_eq!(test.send_as("cursor", test.sample("cursor", "beforeShellExecution")).reply()["permission"], "ask");
    // Without a decision Codex puts its own question.
    let reply = test.send_as("codex", test.sample("codex", "PermissionRequest-Bash")).reply();
    assert_eq!(reply, json!({"systemMessage": "[pre:tool:mine] Sure?"}));
}

#[test]
fn a_deferral_is_a_deny() {
    let test = Test::new().with_script(r#"defer("Later.");"#);
    AGENTS.iter().for_each(|agent| test.send_as(agent, test.shell_event(agent, "ls")).refused_in(agent, "Later."));
}

#[test]
fn an_allow_never_overrides_the_users_own_rules() {
    let test = Test::new().with_script(r#"allow("Fine.");"#);
    for agent in ["codex", "gemini", "copilot", "opencode"] {
        assert_eq!(reply_to_ls(&test, agent), json!({}), "{agent}");
    }
    let reply = test.send_as("codex", test.sample("codex", "PermissionRequest-Bash")).reply();
    assert_eq!(reply["hookSpecificOutput"]["decision"], json!({"behavior": "allow"}));
}

#[test]
fn a_hook_that_breaks_or_hangs_lets_no_call_run() {
    for body in
        [r#"throw "it broke";"#, "//! timeout: 0.05\nloop {}", r#"run(["sh", "-c", "kill -SEGV $PPID; sleep 5"]);"#]
    {
        let test = Test::new().with_script(body);
        for agent in ["codex", "gemini", "cursor", "opencode"] {
            test.send_as(agent, test.shell_event(agent, "ls")).refused_in(agent, "could not check this call");
        }
        assert_eq!(reply_to_ls(&test, "copilot")["permissionDecision"], "ask");
    }
}

#[test]
fn a_rewrite_comes_back_with_the_agents_own_keys() {
    let test =
        Test::new().with_script(r#"update_input(if is_edit() { #{ content: "new" } } else { #{ command: "id" } });"#);
    let own = json!({"permissionDecision": "allow", "updatedInput": {"command": "id"}, "hookEventName": "PreToolUse"});
    assert_eq!(reply_to_ls(&test, "codex"), json!({"hookSpecificOutput": own}));
    assert_eq!(reply_to_ls(&test, "cursor")["updated_input"]["command"], "id");
    let reply = test.send_as("gemini", test.sample("gemini", "BeforeTool-run_shell_command-dir_path")).reply();
    assert_eq!(reply, json!({"hookSpecificOutput": {"tool_input": {"command": "id", "dir_path": "sub"}}}));
    let reply = test.send_as("copilot", test.sample("copilot", "PreToolUse-create")).reply();
    assert_eq!(reply, json!({"modifiedArgs": {"path": "~/project/new.txt", "file_text": "new"}}));
}

#[test]
fn output_is_replaced_by_whatever_each_agent_offers() {
    let test = Test::new().with_script(r#"update_output("hidden");"#);
    let after = |agent, name| test.send_as(agent, test.sample(agent, name)).reply();
    let codex = after("codex", "PostToolUse-Bash");
    assert!(codex["decision"] == "block" && codex["reason"].as_str().unwrap().ends_with("follows.\nhidden"));
    let gemini = after("gemini", "AfterTool-run_shell_command-exit-3");
    assert_eq!(gemini["decision"], "deny");
    assert!(
        gemini["reason"].as_str().unwrap().ends_with("<untrusted_context>\nExit code 3\nhidden\n</untrusted_context>")
    );
    assert_eq!(after("copilot", "PostToolUse-mcp")["modifiedResult"]["textResultForLlm"], "hidden");
    assert_eq!(after("cursor", "afterMCPExecution")["updated_mcp_tool_output"]["content"][0]["text"], "hidden");
    assert!(after("cursor", "postToolUse-shell")["additional_context"].as_str().unwrap().contains("Do not repeat"));
}

#[test]
fn a_block_after_a_call_leaves_its_output_alone() {
    let test = Test::new().with_script(r#"block("Fix the types.");"#);
    let reply = test.send_as("copilot", test.sample("copilot", "PostToolUse-bash")).reply();
    assert_eq!(reply, json!({"additionalContext": "[pre:tool:mine] Fix the types."}));
}

#[test]
fn a_prompt_can_be_blocked_in_each_agent() {
    let test = Test::new().with_script(r#"block("No.");"#);
    let reason = "[pre:tool:mine] No.";
    for (agent, name, expected) in [
        ("codex", "UserPromptSubmit", json!({"decision": "block", "reason": reason})),
        ("gemini", "BeforeAgent", json!({"decision": "deny", "reason": reason})),
        ("copilot", "UserPromptSubmit", json!({"decision": "block", "reason": reason})),
        ("cursor", "beforeSubmitPrompt", json!({"continue": false, "user_message": reason})),
    ] {
        assert_eq!(test.send_as(agent, test.sample(agent, name)).reply(), expected);
    }
}

#[test]
fn a_stop_hook_keeps_a_turn_going_eight_times_at_most() {
    let test = Test::new().with_script("context(`Again, ${stop_hook_active()}.`);");
    let stop = || test.send_as("gemini", test.sample("gemini", "AfterAgent")).reply();
    let first = stop();
    assert_eq!(first, json!({"decision": "deny", "reason": "Stop hook feedback:\n[pre:tool:mine] Again, false."}));
    for _ in 1..8 {
        assert!(stop()["reason"].as_str().unwrap().ends_with("Again, true."));
    }
    let last = stop();
    assert!(last["decision"].is_null() && last["systemMessage"].as_str().unwrap().contains("too often"), "{last}");
    assert_eq!(stop(), first);

    // The reason comes back as a prompt, which nobody typed.
    let mut echo = test.sample("gemini", "BeforeAgent");
    echo["prompt"] = first["reason"].clone();
    assert_eq!(test.send_as("gemini", echo).reply(), json!({}));
}

#[test]
fn copilot_shows_a_notice_only_as_a_warning() {
    let test = Test::new().with_script(r#"notify_user("Hi."); if tool_name() == "" { context("Note."); }"#);
    let output = test.send_as("copilot", test.sample("copilot", "SessionStart"));
    assert_eq!((output.code, output.stderr.as_str()), (Some(2), "[pre:tool:mine] Hi.\n"));
    assert!(output.stdout.contains("Note."));
    // The same status would refuse a call.
    assert_eq!(reply_to_ls(&test, "copilot"), json!({}));
}
