//! id: post:edit:auto-format
//! tier: standard
//! on: PostToolUse(Write|Edit|MultiEdit|NotebookEdit)
//! on_error: warn
//! order: -10
//! setting: commands = {} # Your formatters: a glob, and an argument list in which `{file}` is a copy to format.
//! setting: detect = true # Whether to use an installed formatter on the files that the project formats with it.
//! setting: timeout_s = 10 # How long the formatter may take.
//! example: silent :post :write notes.xyz text
//!
//! In a trusted checkout, formats the edited file if the project itself does, and tells the agent if it changed. It
//! leaves templates and open conflicts alone. Detects rustfmt, gofmt, black, ruff, biome and prettier.

import "quality/formatters" as formatters;

let job = formatters::find();
if job == () { return; }

import "quality/rewrite" as rewrite;
rewrite::format(job);
