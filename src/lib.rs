//! A scriptable hook runner for coding agents. `docs/architecture.md` maps the modules.

pub mod agent;
pub mod api;
pub mod base;
pub mod catalog;
pub mod cli;
pub mod env;
pub mod host;
pub mod model;
pub mod outgoing;
pub mod runtime;
pub mod secrets;
pub mod shell;
pub mod sys;
pub mod task;
pub mod tools;
pub mod undo;
