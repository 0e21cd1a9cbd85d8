//! Declared rules, their levels, and the cases that pin them.

mod allow;
mod levels;
mod mcp;
mod patterns;
mod reach;
