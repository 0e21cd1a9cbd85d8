//! One answer of the model, as the APIs of the other agents stream it.

use super::Step;
use serde_json::{Value, json};

fn data(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// OpenAI's Responses API. A call whose input is text is one of a custom tool.
pub fn responses(step: Step, number: usize) -> String {
    let id = format!("call_{number}");
    let item = match step {
        Step::Call(name, Value::String(input)) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Step::Call(name, input) => {
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()})
        }
        Step::Say(text) => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
    };
    data(&[
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": format!("response_{number}")}}),
    ])
}

/// OpenAI's Chat Completions API.
pub fn chat(step: Step, number: usize) -> String {
    let (delta, reason) = match step {
        Step::Call(name, input) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": format!("call_{number}"), "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
        Step::Say(text) => (json!({"role": "assistant", "content": text}), "stop"),
    };
    let chunk = |delta: Value, reason: Option<&str>| {
        let choices = json!([{"index": 0, "delta": delta, "finish_reason": reason}]);
        let id = format!("chat_{number}");
        json!({"id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": choices})
    };
    data(&[chunk(delta, None), chunk(json!({}), Some(reason))]) + "data: [DONE]\n\n"
}

fn candidate(part: Value) -> Value {
    json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})
}

/// The Gemini API.
pub fn gemini(step: Step, number: usize) -> String {
    data(&[candidate(match step {
        Step::Call(name, args) => json!({"functionCall": {"id": format!("call_{number}"), "name": name, "args": args}}),
        Step::Say(text) => json!({ "text": text }),
    })])
}

/// The answer to one of Gemini CLI's side requests, which is not streamed.
pub fn gemini_errand() -> String {
    candidate(json!({"text": "{}"})).to_string()
}
