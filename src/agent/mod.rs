//! One folder for each agent: its wire format, settings and transcripts.

pub mod adapter;
pub mod binary;
pub mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
pub mod install;
mod opencode;
pub mod roster;
pub mod wire;
