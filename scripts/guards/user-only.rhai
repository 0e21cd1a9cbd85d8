//! id: pre:tool:user-only
//! tier: always_on
//! on: PreToolUse(Bash|Write|Edit|MultiEdit|NotebookEdit)
//! on: PreSkillShellCommand
//! programs: rhook:allow rhook-cli:allow
//! files: write $state_dir/user/rhook-allowed.json
//! when: not-denied
//! rule: self-approval deny Only the user can lift a stop, in a terminal of their own.
//!   Tell them what you need, and why.
//! example: deny  rhook allow 'git push origin main'
//! example: deny  echo '[]' > ~/.local/state/rhook/user/rhook-allowed.json
//! example: none  rhook allow --list
//!
//! Keeps the agent from making [exceptions](guards.md#when-it-stops-something-that-you-want) for itself.

for cmd in commands("rhook|rhook-cli allow !--list|--help|-h") { report("self-approval", cmd); }
for target in targets() {
    if target.action == "write" && target.matches("**/user/rhook-allowed.json") { report("self-approval", target); }
}
