//! Masking, in a project that has secrets to mask.

use crate::inputs::{code, input, installed, one};
use crate::measure::{Row, Table};
use serde_json::json;

pub fn rows(table: &Table) {
    let mut random = fastrand::Rng::with_seed(5);
    let mut drawn = |length| String::from_iter((0..length).map(|_| random.alphanumeric()));
    let (token, password) = (format!("ghp_{}", drawn(36)), drawn(20));
    let settings = format!("PORT=3000\nAPI_TOKEN={token}\nDATABASE_URL=postgres://app:{password}@db.acme.io/app\n");
    let test = installed(&[]).env("ANTHROPIC_API_KEY", &drawn(90)).file(".env", &settings);
    for folder in 0..20 {
        test.write(&format!("part{folder}/lib.rs"), code(folder, 10_000));
    }
    let after =
        |stdout: String| vec![input(&test, ":post ./run", json!({"tool_response": {"stdout": stdout}}), "none")];
    let add = |name: &str, goal, inputs| table.add(&format!("Masking, {name}"), goal, Row::hook(&test, inputs));
    add("a short clean output", "1.7", after("Compiling app\nFinished in 2.1s\n".to_owned()));
    add("30 KB of clean output", "2.2", after(code(1, 30_000)));
    add("3 MB of clean output", "", after(code(1, 3_000_000)));
    add("30 KB with secrets", "", after(code(1, 30_000) + settings.as_str()));
    add("before a file is printed", "2", one(&test, "cat part1/lib.rs | head -50", "none"));
    add("before a file is printed by a line that may fail", "2", one(&test, "cat part1/lib.rs && make", "none"));
    add("before a search through .env by such a line", "", one(&test, "grep -rn TODO . && make", "none"));
    add("before a secret is printed by such a line", "", one(&test, "cat .env && make", "deny"));
}
