//! id: pre:tool:mcp-tools
//! on: PreToolUse(^mcp__)
//! rule: drop-data ask This drops or empties stored data. Take a dump first, or narrow it with a condition.
//! rule: destroy-resource ask This tool destroys a store of data, by its name. Check which one, and take a copy first.
//! rule: merge ask This merges, or writes straight to a main branch. Check that its reviews and checks have passed.
//! example: ask   :tool mcp__neon__run_sql {"sql": "TRUNCATE orders"}
//! example: ask   :tool mcp__supabase__delete_branch {"branch_id": "b1"}
//! example: ask   :tool mcp__github__merge_pull_request {"pullNumber": 4}
//! example: none  :tool mcp__gitlab__get_merge_request {"iid": 4}
//! example: none  :tool mcp__docs__search {"query": "drop table syntax"}
//!
//! Gives MCP tools that carry SQL, a shell command or a path the rules of the other guards, and asks before those
//! that are named for dropping or merging.

// `mcp__db__dropTable` gives `db`, `drop` and `table`.
let words = tool_name().regex_replace("([a-z])([A-Z])", "${1}_$2").to_lower().replaced("-", "_").split("_");
let input = tool_input();
// Some servers take all their arguments in one object.
for key in ["params", "arguments", "args", "input", "request"] {
    if type_of(input[key]) == "map" { input = input[key] + input; }
}
let is_notable = words.some(|word| word in ["delete", "drop", "destroy", "purge", "wipe", "reset", "truncate", "merge"])
    || input.keys().some(|key| key.to_lower().regex_match("sql|query|statement|command|cmd|path|source|branch"));
if is_notable {
    import "rules/mcp" as mcp;
    mcp::check(words, input);
}
