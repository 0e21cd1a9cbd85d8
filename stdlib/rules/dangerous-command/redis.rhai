//! programs: redis-cli valkey-cli keydb-cli
//! example: ask   redis-cli -n 2 flushdb
//! example: ask   redis-cli --scan | xargs redis-cli del
//! example: none  redis-cli get flushall
//!
//! Emptying Redis. `databases` declares the rule.

fn check(cmd) {
    if cmd.has_flag("--help|--version") { return; }
    let statements = [cmd.subcommand] + cmd.inputs;
    let flushes = statements.some(|text| text.regex_match(#"(?im)^\s*flush(all|db)\b"#))
        || cmd.matches("* eval|EVAL *flushall*|*FLUSHALL*|*flushdb*|*FLUSHDB*");
    let deletes_unknown_keys = cmd.matches("* del|DEL|unlink|UNLINK") && "⋯" in cmd.operands;
    if flushes || deletes_unknown_keys { report("reset-database", cmd); }
}
