//! All that differs by operating system.

pub mod failsafe;
pub mod files;
pub mod memory;
pub mod process;
