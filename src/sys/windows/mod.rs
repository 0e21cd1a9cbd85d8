//! Windows.

pub mod child;
pub mod disk;
pub mod signals;
