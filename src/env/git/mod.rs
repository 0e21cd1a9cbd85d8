//! Read-only questions about git repositories.

mod client;
mod queries;
mod repo;

pub use client::{Git, Result};
pub use repo::Repo;
