//! No event from any agent lets a call run unjudged, or gets a reply that the agent cannot read.

use super::AGENTS;
use crate::support::{CHECKOUT, Test};
use rhook::agent::roster;
use rhook::model::outcome::Outcome;
use serde_json::{Value, json};

#[test]
fn a_call_that_cannot_be_read_is_refused() {
    let test = Test::new();
    for agent in AGENTS {
        let whole = test.shell_event(agent, "ls");
        let with =
            |key: &str, value: Value| rhook::model::sample::overlaid(whole.clone(), json!({key: value})).to_string();
        let text = whole.to_string();
        for (event, cause) in [
            (String::new(), "it is empty"),
            ("[1]".to_owned(), "not a JSON object"),
            ("{}".to_owned(), "no `hook_event_name`"),
            (text[..text.len() - 9].to_owned(), "not valid JSON"),
            ("[".repeat(100_000), "not valid JSON"),
            (with("tool_name", 5.into()), "`tool_name`"),
            (with("tool_input", Value::Null), "`tool_input.command`"),
            (with("tool_input", "ls".into()), "`tool_input.command`"),
            (with("tool_input", json!({"command": ["ls"]})), "`tool_input.command`"),
        ] {
            test.send_as(agent, event).refused_in(agent, cause);
        }
        let misused = test.rhook_with(&["run", "--agent", agent, "--wrong"], text);
        assert!(
            misused.refusal(agent).is_some() || agent == "copilot" && misused.reply()["permissionDecision"] == "ask"
        );
    }
}

#[test]
fn a_patch_that_cannot_be_read_is_refused() {
    let test = Test::new();
    let mut event = test.sample("codex", "PreToolUse-apply_patch");
    for (patch, cause) in [(json!(5), "is not text"), (json!("--- a\n+++ b\n"), "names no file")] {
        event["tool_input"]["command"] = patch;
        test.send_as("codex", &event).refused_in("codex", cause);
    }
}

#[test]
fn a_damaged_stop_never_keeps_a_turn_going() {
    let test = Test::new();
    for (agent, name) in [("codex", "Stop"), ("gemini", "AfterAgent"), ("cursor", "stop")] {
        let text = test.sample(agent, name).to_string();
        let reply = test.send_as(agent, &text[..text.len() - 1]).reply();
        assert!(reply["decision"].is_null() && reply["followup_message"].is_null(), "{reply}");
    }
}

/// Puts something else in the place of one value, at any depth.
fn damage(value: &mut Value, random: &mut fastrand::Rng) {
    let mut inner: Vec<&mut Value> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && random.u8(..8) > 0 {
        let at = random.usize(..inner.len());
        return damage(inner[at], random);
    }
    let others = [json!(null), json!(-1), json!(""), json!("é%\0"), json!([]), json!(["a", 2]), json!({}), json!(true)];
    *value = others[random.usize(..others.len())].clone();
}

#[test]
fn any_damage_to_a_sample_gives_an_event_or_a_cause() {
    let mut random = fastrand::Rng::with_seed(18);
    let folder = format!("{CHECKOUT}/tests/agent-events");
    let files = rhook::sys::files::walk(&folder).unwrap();
    for file in files.iter().filter(|file| file.ends_with(".json")) {
        let sample: Value = serde_json::from_slice(&std::fs::read(format!("{folder}/{file}")).unwrap()).unwrap();
        for agent in roster::all().skip(1).flat_map(|agent| [agent; 8]) {
            let mut payload = sample.clone();
            (0..random.u8(1..4)).for_each(|_| damage(&mut payload, &mut random));
            let reply = match agent.event(payload.clone(), Vec::new()) {
                Ok(Some(event)) => agent.reply(&event, &Outcome::default()),
                Ok(None) => agent.silence(),
                Err(unreadable) => unreadable.reply(agent),
            };
            assert!(serde_json::from_str::<Value>(&reply.stdout).unwrap().is_object(), "{payload}");
        }
    }
}
