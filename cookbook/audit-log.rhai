//! id: post:any:audit-log
//! on: *
//! on_error: warn
//! example: silent ls
//! example: silent :event SessionEnd

if event_name() == "MessageDisplay" { return; }

let subject = if command() != "" { command() } else { file_path() };
let entry = #{ time: format_time(now()), event: event_name(), tool: tool_name(), subject: redact(subject).clip(2000) };
append_file(`${config_dir()}/audit/${session_id()}.jsonl`, json_string(entry) + "\n");
