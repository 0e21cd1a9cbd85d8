//! Every event that a shipped hook hears, with all four packs on and a task in progress.

use crate::inputs::{cases, input, installed, transcript};
use crate::measure::{Input, Row, Table};
use crate::support::Test;
use serde_json::json;

pub fn with_a_task() -> Test {
    let test = installed(&["--packs", "all"]);
    test.rhook(&["task", "new", "Add coupons", "--ac", "A coupon lowers the total", "--ac", "It expires"]).success();
    test.rhook(&["task", "move", "IMPLEMENTING", "-m", "Start with the price model"]).success();
    test
}

pub fn events(table: &Table) {
    let test = with_a_task();
    let add = |name: &str, goal, inputs| table.add(&format!("All packs, {name}"), goal, Row::hook(&test, inputs));
    let each =
        |events: &[&str]| -> Vec<Input> { events.iter().map(|event| input(&test, event, json!({}), "none")).collect() };
    add("before a command", "5", cases(&test, "", true));
    add("after a command", "5", cases(&test, ":post ", true));
    add("before an edit", "5", each(&[":edit src/lib.rs let total = 1;", ":write docs/notes.md We utilize coupons."]));
    add("after an edit", "5", each(&[":post :edit src/lib.rs let total = 1;", ":post :write docs/notes.md Coupons."]));
    let formatted = with_a_task().program("prettier", "exec cat").file("src/a.ts", "let total = 1;\n");
    formatted.write("package.json", r#"{"scripts": {"format": "prettier --write src"}}"#);
    formatted.rhook(&["trust"]).success();
    let edit = input(&formatted, ":post :edit src/a.ts let total = 1;", json!({}), "none");
    table.add("All packs, after an edit (runs git and a formatter)", "", Row::hook(&formatted, vec![edit]));
    add("stop", "5", vec![Input { verdict: None, ..input(&test, ":event Stop", json!({}), "") }]);
    for size in [1, 200] {
        let path = format!("~/transcript-{size}.jsonl");
        let row = |name: &str| format!("{name}, {size} MB transcript");
        test.write(&path, transcript(&test, 1 << 20).repeat(size));
        let fields = json!({ "transcript_path": test.path(&path) });
        let reading =
            |events: &[&str]| events.iter().map(|event| input(&test, event, fields.clone(), "none")).collect();
        add(
            &row("prompt"),
            "5",
            reading(&[":prompt Rework the checkout so that coupons stack", ":prompt fix the typo"]),
        );
        add(&row("reviewer start"), "5", reading(&[r#":event SubagentStart {"agent_type":"code-reviewer"}"#]));
        add(&row("session end"), "5", reading(&[":event SessionEnd"]));
        add(
            &row("compaction (runs git)"),
            "",
            vec![Input { verdict: None, ..input(&test, ":event PreCompact", fields.clone(), "") }],
        );
    }
    add("session end, no transcript", "5", each(&[":event SessionEnd"]));
    let sessions = (0..50).map(|index| {
        let fields =
            json!({ "session_id": format!("session-{index}"), "transcript_path": test.path("~/transcript-1.jsonl") });
        input(&test, ":event SessionEnd", fields, "none")
    });
    add("session end, 50 stored sessions", "5", sessions.collect());
    add("session start (runs git)", "", each(&[":event SessionStart"]));
}
