//! The quality and continuity packs with real files, git and programs. Most of their tests are scenarios.

mod continuity;
mod format_safety;
mod format_scope;
mod quality;
mod tools;

use crate::support::{Output, Test};
use serde_json::json;

/// A repository in which `hooks` are on beside the guards.
fn project(hooks: &[&str], config: &str) -> Test {
    Test::new().repo().config(&format!("enable = {hooks:?}\n{config}"))
}

fn trusted(test: Test) -> Test {
    test.rhook(&["trust"]).success();
    test
}

/// Writes a file as the agent would, and gives what the hooks say afterwards.
fn written(test: &Test, path: &str, content: &str) -> Output {
    test.write(path, content);
    test.send_with(":post :tool Write", json!({"tool_input": {"file_path": test.path(path), "content": content}}))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
