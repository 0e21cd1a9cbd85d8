//! Drives the real Claude Code, headless, against the mock. It needs only `serde_json`, so that a
//! benchmark can include it with `#[path]`.

// Each target that includes this uses a part of it.
#![allow(dead_code)]

mod mock;
mod streams;

pub use mock::{Mock, Request, Step};

use mock::SUBAGENT;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub const CLIENT_VAR: &str = "RHOOK_TEST_CLIENT";
const PATIENCE: Duration = Duration::from_secs(180);

/// The client binary, if the environment names one.
pub fn client() -> Option<PathBuf> {
    std::env::var_os(CLIENT_VAR).filter(|path| !path.is_empty()).map(|path| std::path::absolute(path).unwrap())
}

pub fn bash(command: &str) -> Step {
    Step::Call("Bash", json!({ "command": command }))
}

/// Starts a subagent of this type and waits for it. It answers at once.
pub fn subagent(kind: &str) -> Step {
    let prompt = format!("{SUBAGENT} Have a look.");
    Step::Call(
        "Agent",
        json!({"subagent_type": kind, "description": "Look", "prompt": prompt, "run_in_background": false}),
    )
}

pub struct Session {
    mock: Mock,
    child: Child,
    lines: Receiver<Value>,
}

/// What came of one prompt.
pub struct Turn {
    pub requests: Vec<Request>,
    /// The client's own output, with each hook's result.
    pub lines: Vec<Value>,
}

impl Session {
    /// `home` is a scratch folder. Its `bin` leads `PATH`, and nothing else of the environment is passed on.
    pub fn start(client: &Path, home: &Path, project: &Path, flags: &[&str]) -> Self {
        let (mock, temp) = (Mock::start(), home.join("tmp"));
        std::fs::create_dir_all(&temp).unwrap();
        let mut child = Command::new(client)
            .args(["-p", "--input-format", "stream-json", "--output-format", "stream-json"])
            .args(["--verbose", "--include-hook-events"])
            .args(flags)
            .current_dir(project)
            .env_clear()
            .env("PATH", format!("{}:{}", home.join("bin").display(), std::env::var("PATH").unwrap()))
            .env("HOME", home)
            .env("TMPDIR", temp)
            .env("ANTHROPIC_API_KEY", "dummy")
            .env("ANTHROPIC_BASE_URL", &mock.url)
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            output.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|line| sender.send(line))
        });
        Self { mock, child, lines }
    }

    /// Sends a prompt, lets the model play `script`, and waits for the turn to end.
    pub fn turn(&mut self, prompt: &str, script: impl IntoIterator<Item = Step>) -> Turn {
        self.mock.play(script);
        let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
        let mut lines: Vec<Value> = Vec::new();
        while lines.last().is_none_or(|line| line["type"] != "result") {
            // With `--permission-prompt-tool stdio`, the user says no to every question.
            if let Some(question) = lines.last().filter(|line| line["type"] == "control_request") {
                let no = json!({"behavior": "deny", "message": "No."});
                let response = json!({"subtype": "success", "request_id": question["request_id"], "response": no});
                let answer = json!({"type": "control_response", "response": response});
                writeln!(self.child.stdin.as_mut().unwrap(), "{answer}").unwrap();
            }
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|error| panic!("no result ({error}) after {lines:#?}")),
            );
        }
        Turn { requests: self.mock.take_requests(), lines }
    }

    /// Ends the session as a user would, so that SessionEnd fires.
    pub fn finish(mut self) {
        drop(self.child.stdin.take());
        let end = std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "the client did not exit");
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Turn {
    /// The whole conversation as the model last saw it.
    pub fn heard(&self) -> String {
        self.requests.iter().rfind(|request| !request.is_from_subagent()).map(Request::text).unwrap_or_default()
    }

    pub fn heard_by_subagent(&self) -> String {
        self.requests.iter().rfind(|request| request.is_from_subagent()).map(Request::text).unwrap_or_default()
    }

    /// What each handler of `event` printed.
    pub fn replies(&self, event: &str) -> Vec<&str> {
        let responses =
            self.lines.iter().filter(|line| line["subtype"] == "hook_response" && line["hook_event"] == event);
        responses.map(|line| line["stdout"].as_str().unwrap_or_default()).collect()
    }
}
