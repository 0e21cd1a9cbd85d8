//! Declared rules, their levels, and the cases that pin them.

mod levels;
mod patterns;
