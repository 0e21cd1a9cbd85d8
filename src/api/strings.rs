use super::values::{array, count};
use crate::base::text;
use rhai::Array;
use rhai::plugin::*;

#[export_module(manifest)]
pub mod natives {
    /// The text without space around it. Rhai's own `trim` changes its variable and gives `()`.
    ///
    /// ```rhai
    /// assert_eq(" main\n".trimmed(), "main");
    /// ```
    pub fn trimmed(text: &str) -> ImmutableString {
        text.trim().into()
    }

    /// The text with each `old` replaced. Rhai's own `replace` changes its variable and gives `()`.
    ///
    /// ```rhai
    /// assert_eq("npm run npm".replaced("npm", "pnpm"), "pnpm run pnpm");
    /// ```
    pub fn replaced(text: &str, old: &str, replacement: &str) -> String {
        text.replace(old, replacement)
    }

    /// The text cut to at most `max` characters, ending in `…` if anything was lost.
    ///
    /// ```rhai
    /// assert_eq("héllo world".clip(6), "héllo…");
    /// ```
    pub fn clip(text: &str, max: i64) -> ImmutableString {
        text::clip(text, count(max)).as_ref().into()
    }

    /// The lines, without their LF or CRLF.
    ///
    /// ```rhai
    /// assert_eq("a\r\nb\n".lines(), ["a", "b"]);
    /// ```
    pub fn lines(text: &str) -> Array {
        array(text.lines())
    }

    /// The text on one line, with each run of space made one space.
    ///
    /// ```rhai
    /// assert_eq(" a\n  b ".one_line(), "a b");
    /// ```
    pub fn one_line(text: &str) -> String {
        crate::base::text::one_line(text)
    }

    /// The text without `prefix`, if it starts with that.
    ///
    /// ```rhai
    /// assert_eq("refs/heads/main".strip_prefix("refs/heads/"), "main");
    /// assert_eq("main".strip_prefix("+"), "main");
    /// ```
    pub fn strip_prefix(text: &str, prefix: &str) -> ImmutableString {
        text.strip_prefix(prefix).unwrap_or(text).into()
    }

    /// The text without `suffix`, if it ends with that.
    ///
    /// ```rhai
    /// assert_eq("app.git".strip_suffix(".git"), "app");
    /// ```
    pub fn strip_suffix(text: &str, suffix: &str) -> ImmutableString {
        text.strip_suffix(suffix).unwrap_or(text).into()
    }

    /// The text as one shell word, safe to put in a command line.
    ///
    /// ```rhai
    /// assert_eq("v1.2".shell_quote(), "v1.2");
    /// assert_eq("it's; fine".shell_quote(), #"'it'\''s; fine'"#);
    /// ```
    pub fn shell_quote(text: &str) -> String {
        text::shell_quote(text)
    }

    /// The SHA-256 of the text, in hexadecimal.
    ///
    /// ```rhai
    /// assert("abc".sha256().starts_with("ba7816bf"));
    /// ```
    pub fn sha256(text: &str) -> String {
        text::sha256(text)
    }
}
