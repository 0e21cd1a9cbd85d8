//! Read-only questions about git repositories.

mod client;
mod config;
mod pathspec;
mod queries;
mod repo;

pub use client::{Git, Result};
pub use config::{ConfigFiles, is_true};
pub use pathspec::PathMagic;
pub use repo::Repo;
