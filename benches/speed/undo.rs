//! Saving work, in a large checkout. No command runs, so the same files are at stake each time.

use crate::checkout::in_session;
use crate::inputs::{code, input, one};
use crate::measure::{Input, Row, Table};
use crate::support::Test;
use serde_json::json;

type Inputs = fn(&Test) -> Vec<Input>;

pub fn rows(table: &Table) {
    for (files, size) in [(5_000, "5,000"), (50_000, "50,000")] {
        let test = std::cell::LazyCell::new(|| in_session(files));
        let rows: [(&str, &str, Inputs); 6] = [
            ("an edit", "", |test| one(test, &format!(":edit src/mod0/file0.ts {}", code(1, 300)), "none")),
            ("a Write over an edited file", "", |test| one(test, ":write src/mod0/file0.ts x", "none")),
            ("deleting one edited file", "6", |test| one(test, "rm src/mod0/file7.ts", "none")),
            ("`git reset --hard`, which asks", "", |test| one(test, "git reset --hard", "ask")),
            ("`rm -rf node_modules` with 50,000 files", "10", |test| {
                (0..50_000).for_each(|index| test.write(&format!("node_modules/p{}/{index}.js", index / 50), ""));
                one(test, "rm -rf node_modules", "none")
            }),
            ("a prompt", "1.5", |test| vec![input(test, ":prompt Go on", json!({}), "none")]),
        ];
        for (work, goal, inputs) in rows {
            let name = format!("Undo, {size} files: {work}");
            if table.wants(&name) {
                let mut row = Row::hook(&test, inputs(&test));
                if work == "a prompt" {
                    row.baseline = (" × git", vec![vec!["git", "status", "--porcelain"]]);
                }
                table.add(&name, if files == 5_000 { goal } else { "" }, row);
            }
        }
    }
}
