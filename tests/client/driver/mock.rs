//! A stand-in for the models' APIs on loopback, which plays a script and keeps what it was sent.

use super::streams;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// A subagent whose prompt holds this gets a plain answer, and leaves the script to its parent.
pub const SUBAGENT: &str = "[subagent]";

/// One answer of the model. When the script runs out, it says "Done."
#[derive(Clone)]
pub enum Step {
    Call(&'static str, Value),
    Say(String),
}

pub struct Request {
    pub body: Value,
    pub received: Instant,
}

impl Request {
    pub fn is_from_subagent(&self) -> bool {
        self.body["messages"][0].to_string().contains(SUBAGENT)
    }

    /// All text of the conversation, whoever wrote it.
    pub fn text(&self) -> String {
        fn collect<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
            match value {
                Value::String(text) => texts.push(text),
                Value::Array(items) => items.iter().for_each(|item| collect(item, texts)),
                Value::Object(block) => {
                    ["content", "text"].iter().filter_map(|key| block.get(*key)).for_each(|inner| collect(inner, texts))
                }
                _ => {}
            }
        }
        let mut texts = Vec::new();
        collect(&self.body["messages"], &mut texts);
        texts.join("\n")
    }
}

#[derive(Default)]
struct State {
    script: VecDeque<Step>,
    requests: Vec<Request>,
    answered: usize,
}

pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = mock.state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || serve(&stream, &state));
            }
        });
        mock
    }

    pub fn play(&self, script: impl IntoIterator<Item = Step>) {
        self.state.lock().unwrap().script = script.into_iter().collect();
    }

    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

/// Answers the requests of one connection until the client closes it.
fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let head = reader.by_ref().lines().take_while(|line| !matches!(line, Ok(line) if line.is_empty()));
        let head: Vec<String> = head.collect::<io::Result<_>>()?;
        let Some(target) = head.first().and_then(|line| line.split([' ', '?']).nth(1)) else { return Ok(()) };
        let length =
            head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let model = body["model"].clone();
        let streamed = |events: &dyn Fn(Step, usize) -> String| {
            let (step, number) = answer(body, &mut state.lock().unwrap());
            ("200 OK", "text/event-stream", events(step, number))
        };
        let (status, kind, reply) = match target {
            "/v1/messages" => streamed(&|step, number| events(step, number, &model)),
            "/v1/responses" => streamed(&streams::responses),
            "/v1/chat/completions" => streamed(&streams::chat),
            _ if target.ends_with(":streamGenerateContent") => streamed(&streams::gemini),
            _ if target.ends_with(":generateContent") => ("200 OK", "application/json", streams::gemini_errand()),
            _ => ("404 Not Found", "text/plain", String::new()),
        };
        let head = format!("HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {}", reply.len());
        stream.write_all(format!("{head}\r\n\r\n{reply}").as_bytes())?;
    }
}

fn answer(body: Value, state: &mut State) -> (Step, usize) {
    let request = Request { body, received: Instant::now() };
    // The client's own errands, such as naming a session, offer no tools.
    let is_errand = request.body["tools"].get(0).is_none();
    let step = if is_errand || request.is_from_subagent() { None } else { state.script.pop_front() };
    state.requests.extend((!is_errand).then_some(request));
    state.answered += 1;
    (step.unwrap_or(Step::Say("Done.".into())), state.answered)
}

fn events(step: Step, number: usize, model: &Value) -> String {
    let (block, delta, stop_reason) = match step {
        Step::Call(tool, input) => (
            json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        Step::Say(text) => {
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}), "end_turn")
        }
    };
    let usage = json!({"input_tokens": 10, "output_tokens": 1});
    let message = json!({"id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 1}}),
        json!({"type": "message_stop"}),
    ];
    events.iter().map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())).collect()
}
