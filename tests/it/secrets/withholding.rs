//! Output that could not be masked does not reach the model, and no store keeps a password.

use super::{random, token};
use crate::support::{Output, Test};
use serde_json::{Value, json};

const CRASH: &str = "let a = []; a.pad(1_000_000_000_000, 0);";

fn after_printing(test: &Test, stdout: &str) -> Output {
    test.send_with(":post cat notes", json!({"tool_response": {"stdout": stdout, "stderr": "", "interrupted": false}}))
}

/// A crash also writes to stderr.
fn reply(output: &Output) -> Value {
    assert_eq!(output.code, Some(0));
    serde_json::from_str(&output.stdout).unwrap_or_default()
}

fn replacement(output: &Output) -> Value {
    reply(output)["hookSpecificOutput"]["updatedToolOutput"].clone()
}

fn with_masker(body: &str) -> Test {
    let header = "//! id: post:tool:mask-secrets\n//! on: PostToolUse\n//! secrets: output\n//! timeout: 1\n";
    Test::new().user_hook("mask-secrets", &format!("{header}{body}"))
}

fn with_crash(order: i32) -> Test {
    Test::new().user_hook("crash", &format!("//! on: PostToolUse\n//! order: {order}\n{CRASH}"))
}

#[test]
fn output_is_withheld_with_the_cause_when_masking_does_not_finish() {
    for (test, cause) in [
        (with_masker("mask_output([]); throw `odd: ${tool_response().stdout}`;"), "odd: [redacted"),
        (with_masker("loop {}"), "ran out of time"),
        (with_masker("let = ;"), ""),
        (with_masker(CRASH), "ran out of memory"),
        (with_crash(-20), "ran out of memory"),
        (Test::new().config("[mask-secrets]\nshown = 3"), "shown"),
    ] {
        let output = after_printing(&test, &token());
        let withheld = json!({"stdout": "[withheld by rhook]", "stderr": "", "interrupted": false});
        assert_eq!(replacement(&output), withheld, "{output:?}");
        let (context, notice) =
            (&reply(&output)["hookSpecificOutput"]["additionalContext"], &reply(&output)["systemMessage"]);
        assert!(context.to_string().contains(cause) && notice.to_string().contains("so it is withheld"), "{output:?}");
        assert!(!output.stdout.contains(&token()), "{output:?}");
    }
}

#[test]
fn a_fault_withholds_nothing_that_has_been_checked_or_that_nobody_masks() {
    let masked = replacement(&after_printing(&with_crash(5), &format!("use {}", token())));
    assert!(masked["stdout"].as_str().unwrap().starts_with("use [masked:github-token:"), "{masked}");
    assert!(replacement(&after_printing(&with_crash(5), "clean")).is_null());
    assert!(replacement(&after_printing(&with_masker("let = ;"), "clean")).is_null());
    let unmasked = with_crash(-20);
    unmasked.rhook(&["disable", "mask-secrets"]).success();
    assert!(replacement(&after_printing(&unmasked, &token())).is_null());
}

#[test]
fn withheld_output_keeps_the_shape_of_its_tool() {
    let test = with_masker(CRASH);
    let seen = |tool: &str, response: Value| {
        replacement(
            &test.send_with(":post ls", json!({"tool_name": tool, "tool_input": {}, "tool_response": response})),
        )
    };
    let file = |content: &str| json!({"type": "text", "file": {"filePath": "a", "content": content, "numLines": 1}});
    assert_eq!(seen("Read", file(&token())), file("[withheld by rhook]"));
    let blocks = |text: &str| json!([{"type": "text", "text": text}]);
    assert_eq!(seen("mcp__notes__get", blocks(&token())), blocks("[withheld by rhook]"));
}

#[test]
fn undo_keeps_no_password_in_the_text_of_a_call() {
    let (test, password) = (Test::new().repo(), random(3, 12));
    let commands =
        ["echo @ | docker login --password-stdin", "echo @ | sudo -S ls", "cat > .env <<E\nFOO=@\nE", "vault login @"];
    for (index, command) in commands.iter().enumerate() {
        test.write("z.txt", format!("work {index}"));
        test.bash(&format!("rm z.txt; {}", command.replace('@', &password)));
    }
    let stored = |text: &str| test.output(test.command("grep").args(["-rlF", text]).arg(&test.home), b"").stdout;
    assert_ne!(stored("docker login"), "");
    assert_eq!(stored(&password), "");
}
