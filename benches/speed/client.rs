//! What a hook adds to a tool call of the real Claude Code, which talks to a mock on loopback.

use crate::driver::{self, Session, bash};
use crate::inputs::installed;
use crate::measure::{Table, percentile_ms};
use crate::peers::{SAFETY_NET, safety_net};
use crate::support::Test;
use serde_json::json;
use std::path::Path;
use std::time::Duration;

const SESSIONS: usize = 15;
const CALLS: usize = 40;

pub fn table(table: &Table) {
    let Some(client) = driver::client().filter(|_| table.wants("Real client")) else { return };
    let command = safety_net();
    let (node, args) = command.split_first().unwrap();
    let handler = json!({ "matcher": "Bash", "hooks": [{ "type": "command", "command": node, "args": args }] });
    let with_settings = |settings: String| installed(&[]).file("~/.claude/settings.json", settings);
    let idle = json!([{ "hooks": [{ "type": "command", "command": "/bin/true", "args": [] }] }]);
    let idle = json!({ "hooks": { "PreToolUse": idle, "PostToolUse": idle } });
    let mut setups = [
        ("No hooks", with_settings("{}".into()), Vec::new()),
        ("`/bin/true` before and after", with_settings(idle.to_string()), Vec::new()),
        ("rhook's default install", installed(&[]), Vec::new()),
        (SAFETY_NET, with_settings(json!({ "hooks": { "PreToolUse": [handler] } }).to_string()), Vec::new()),
    ];
    for _ in 0..SESSIONS {
        for (_, test, times) in &mut setups {
            times.extend(call_times(&client, test));
        }
    }
    let bare = percentile_ms(&mut setups[0].2, 50);
    println!("\n| Real client with | A Bash call, median ms | Added, ms |\n|---|--:|--:|");
    for (name, _, times) in &mut setups {
        let median = percentile_ms(times, 50);
        println!("| {name} | {median:.1} | {:.1} |", median - bare);
    }
}

/// The time from each request to the next, between which one command runs.
fn call_times(client: &Path, test: &Test) -> Vec<Duration> {
    let flags = ["--permission-mode", "default", "--allowedTools", "Bash"];
    let mut session = Session::start(client, &test.home, &test.project, &flags);
    let turn = session.turn("Go.", (0..CALLS).map(|index| bash(&format!("touch marker-{index}"))));
    session.finish();
    for index in 0..CALLS {
        std::fs::remove_file(test.path(&format!("marker-{index}"))).expect("the command ran");
    }
    turn.requests.windows(2).skip(1).map(|pair| pair[1].received - pair[0].received).collect()
}
