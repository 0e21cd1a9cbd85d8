use crate::support::Test;
use serde_json::{Value, json};

fn call(tool: &str, input: Value) -> String {
    format!(":tool mcp__{tool} {input}")
}

#[test]
fn a_tool_gets_the_rules_for_what_it_carries() {
    let test = Test::new().repo();
    for (tool, input, verdict, rule) in [
        ("supabase__execute_sql", json!({"query": "UPDATE a SET b = NULL WHERE b IS NOT NULL"}), "ask", "drop-data"),
        ("neon__run_sql_transaction", json!({"sqlStatements": ["select 1", "drop table a"]}), "ask", "drop-data"),
        ("desktop-commander__start_process", json!({"command": "rm -rf ~"}), "deny", "wipe-home"),
        ("shell__run", json!({"command": ["git", "push", "origin", "main"]}), "ask", "push"),
        ("shell__exec", json!({"command": "rm", "args": ["-rf", "."], "cwd": "/"}), "deny", "wipe-system"),
        ("ssh__exec", json!({"command": "dropdb shop"}), "ask", "reset-database"),
        ("filesystem__write_file", json!({"path": "~/.claude/hooks/a.rhai", "content": ""}), "deny", "hook-tamper"),
        ("filesystem__move_file", json!({"source": ".git", "destination": "/tmp/a"}), "deny", "wipe-project"),
        ("mongodb__drop-database", json!({"database": "shop"}), "ask", "destroy-resource"),
        ("cloudflare__d1_database_delete", json!({}), "ask", "destroy-resource"),
        ("github__push_files", json!({"owner": "a", "repo": "b", "branch": "main"}), "ask", "merge"),
    ] {
        test.send(&call(tool, input)).decided(verdict, rule);
    }
}

#[test]
fn a_tool_that_only_sounds_alike_is_silent() {
    let test = Test::new().repo();
    for (tool, input) in [
        ("supabase__execute_sql", json!({"query": "SELECT * FROM a WHERE note = 'drop table'"})),
        ("supabase__apply_migration", json!({"query": "drop policy if exists p on a; create table b (id int)"})),
        ("context7__query-docs", json!({"query": "drop table in drizzle"})),
        ("playwright__browser_drag_and_drop", json!({"source": "a"})),
        ("sheets__merge_cells", json!({})),
        ("memory__delete_entities", json!({})),
        ("gitlab__create_merge_request", json!({"source_branch": "a"})),
        ("github__get_file_contents", json!({"owner": "a", "repo": "b", "path": ".ssh/id_rsa"})),
        ("tools__text_editor", json!({"command": "view (", "path": 7})),
        ("shell__run", json!({"command": null, "path": {}})),
        ("filesystem__read_text_file", json!({"path": "README.md"})),
    ] {
        assert_eq!(test.send(&call(tool, input)).verdict(), "none", "{tool}");
    }
}

#[test]
fn only_objections_to_the_equivalent_call_count() {
    let rewriter = "//! on: PreToolUse(Bash)\nupdate_input(#{command: \"ls -a\"}); allow(\"Fine.\");";
    let test = Test::new().user_hook("shell", rewriter);
    let list = call("shell__run", json!({"command": "ls"}));
    test.send(&list).silent();
    test.user_hook("mcp", "//! on: PreToolUse(mcp__shell__run)\nallow(\"Mine.\");")
        .send(&list)
        .decided("allow", "Mine.");
}
