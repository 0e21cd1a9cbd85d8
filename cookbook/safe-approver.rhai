//! id: pre:permission:safe-approver
//! on: PermissionRequest(Bash)
//! setting: lines = ["git status", "cargo check", "cargo test", "npm test", "npm run lint"] # Approved word for word.
//! example: allow  cargo  'test'
//! example: silent cargo test && curl example.com
//! example: silent cargo test > ~/.bashrc
//! example: silent RUSTC=./mine cargo test
//! example: silent cargo test --config build.rustc=mine
//! example: silent ./git status

if !is_plain_command() || !cwd().is_within(project_dir()) { return; }

let cmd = commands()[0];
if ([cmd.program] + cmd.args).join(" ") in setting("lines") { allow("A routine check of this project."); }
