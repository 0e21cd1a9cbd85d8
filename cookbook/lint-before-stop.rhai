//! id: pre:stop:lint-before-stop
//! on: Stop
//! timeout: 60
//! example: silent :event Stop

if stop_hook_active() { return; }

let paths = git_changed().map(|path| path_resolve(path, git_root()));
let files = paths.filter(|file| file.extension() == "py" && file_exists(file));
if files.is_empty() { return; }

let lint = run(["ruff", "check", "--output-format=concise", "--"] + files);
if !lint.ok { block("Fix what the linter found:\n" + (lint.stdout + lint.stderr).clip(3000)); }
