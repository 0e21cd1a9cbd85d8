//! Claude Code's transcripts: one JSON object a line, of which few are conversation.

mod line;
mod tail;

pub use line::{Block, CallStatus, Line};
pub use tail::{Record, RecordKind, ToolCall, stopped_calls, tail};
