//! Runs hooks on an event and merges what they say. Every command that judges an event comes here.

mod background;
mod engine;
mod explain;
mod failure;
mod functions;
mod imports;
mod judge;
pub mod log;
mod parsed;
mod pieces;
mod programs;
mod protocol;
mod result;
mod stops;

pub use engine::{Interpreter, Startup};
pub use explain::{explain, explain_parse_error};
pub use failure::{RUNNER, fail_closed, stand_in};
pub use imports::locate;
pub use judge::{Judgement, Runner, Selection, Step};
pub use result::check as check_result;
