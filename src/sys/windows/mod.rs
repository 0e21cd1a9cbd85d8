//! Windows.

pub mod child;
pub mod disk;
pub mod inodes;
pub mod signals;
