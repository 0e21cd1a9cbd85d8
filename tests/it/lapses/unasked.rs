//! An `ask` that Claude Code would drop becomes a `deny`.

use crate::support::Test;
use serde_json::json;

fn verdict(test: &Test, mode: &str, call: &str) -> String {
    test.send_with(call, json!({"permission_mode": mode})).verdict()
}

#[test]
fn only_a_change_to_a_protected_path_in_bypass_mode_is_denied() {
    let test = Test::new().hook(r#"ask("Really?");"#).file(".vscode/a", "");
    std::os::unix::fs::symlink(".vscode", test.path("link")).unwrap();
    let dropped = [
        "echo {} > .vscode/settings.json && git push origin main",
        "mkdir -p web/.idea/x",
        "touch .husky/pre-commit",
        "rmdir .yarn",
        "d=.git; rm $d/index.lock",
        "cp .vscode/a b",
        "sed s/a/b/ .vscode/a",
        "sed -i s/a/b/ ~/.zshrc",
        "echo x | tee -a .NPMRC",
        "touch notes~1",
        ":write link/a",
        ":edit .claude/worktrees/w/.claude/settings.json",
        ":write ~/.claude/agents/a.md",
        ":write lefthook-local.yml",
    ];
    for call in dropped {
        assert_eq!(verdict(&test, "bypassPermissions", call), "deny", "{call}");
        assert_eq!(verdict(&test, "acceptEdits", call), "ask", "{call}");
    }
    let held = [
        "git push origin main",
        "cat .vscode/a && touch b",
        ":read .vscode/a",
        ":write .claude/worktrees/w/a.rs",
        "rm -r .",
    ];
    for call in held {
        assert_eq!(verdict(&test, "bypassPermissions", call), "ask", "{call}");
    }
}

#[test]
fn a_call_that_no_hook_asks_about_is_left_alone() {
    assert_eq!(verdict(&Test::new(), "bypassPermissions", ":write .vscode/settings.json {}"), "none");
}

#[test]
fn a_fault_is_not_dropped_either() {
    let test = Test::new().hook("throw 1;");
    assert_eq!(verdict(&test, "bypassPermissions", "touch .vscode/a"), "deny");
    assert_eq!(verdict(&test, "bypassPermissions", "touch a"), "ask");
}

#[test]
fn an_interactive_session_may_bypass_while_it_plans() {
    for (entrypoint, expected) in [("cli", "deny"), ("sdk-cli", "ask")] {
        let test = Test::new().hook(r#"ask("Really?");"#).env("CLAUDE_CODE_ENTRYPOINT", entrypoint);
        assert_eq!(verdict(&test, "plan", "touch .vscode/a"), expected);
        assert_eq!(verdict(&test, "plan", "touch a"), "ask");
    }
}
