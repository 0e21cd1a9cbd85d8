//! id: post:edit:typecheck
//! tier: standard
//! on: PostToolUse(Write|Edit|MultiEdit|NotebookEdit)
//! on_error: warn
//! order: -2
//! setting: commands = {} # Your checkers: a glob, and an argument list in which `{file}` is the edited file.
//! setting: detect = true # Whether to use an installed checker that the project is set up for.
//! setting: timeout_s = 30 # How long the checker may take before it rests for the session.
//! example: silent :post :write notes.xyz text
//!
//! In a trusted checkout, reports up to 10 type errors in the edited file; a long list is not repeated.
//! Detects tsc, pyright and mypy.

if setting("commands").is_empty() && file_path().extension() !in ["ts", "tsx", "mts", "cts", "py", "pyi"] { return; }

import "quality/checkers" as checkers;

let job = checkers::find(false);
if job == () { return; }

import "quality/jobs" as jobs;
if !jobs::may_run(job) { return; }

let name = job.file.relative_to(project_dir());
let errors = (jobs::errors(job) ?? []).filter(|error| error.file == name);
// Edits move lines, so the same errors are known by their words.
let words = errors.map(|error| error.text.regex_replace(#":\d+:"#, ""));
let digest = if errors.len > 2 { sha256(`${event().agent_id} ${words}`) };
let is_repeat = digest != () && state_get("session", "typecheck-told") == digest;
state_set("session", "typecheck-told", digest);
if errors.is_empty() { return; }

let report = jobs::summary(job, errors, 10);
context(if is_repeat { `${job.name} still finds the same ${errors.len} errors.` } else { report });
// So that the whole-project check does not say the same again.
if profile() == "strict" { state_set("session", "typecheck-report", sha256(tool_use_id() + report)); }
