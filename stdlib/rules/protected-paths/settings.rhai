//! files: write,delete,move,permissions .claude .claude/{settings*.json,hooks,hooks/**}
//! files: write,delete,move,permissions managed-settings.json managed-settings.d/* ~/.claude.json
//! files: write,delete,move,permissions $config_dir/settings.json
//! rule: claude-settings ask This changes what Claude Code runs or allows.
//!   Tell the user why, so that they can judge it.
//! rule: disable-hooks ask This sets disableAllHooks, which can switch every guard off.
//!   Tell the user which hook is in the way instead.
//! example: ask   :edit .claude/hooks/lint.rhai
//! example: ask   :write .claude/settings.local.json {"disableAllHooks": true}
//! example: ask   rm -rf .claude
//! example: none  :write .claude/commands/review.md
//! example: none  chmod +x .claude/hooks/lint.sh
//! example: none  cd /tmp/installer-check && rm -rf .claude
//! example: none  cp notes.md .claude
//!
//! Claude Code's settings, and a project's hooks.

fn check_file(target) {
    // A file that is copied into the folder is a target of its own.
    if target.matches(".claude") && !target.recursive { return; }
    import "rules/scratch" as scratch;
    let is_routine = makes_runnable(target) || target.known && scratch::holds(target.path)
        && !target.is_within(config_dir());
    if is_routine && scratch::is_lenient("claude-settings") { return; }

    let text = target.new_text + (target.command?.source ?? "");
    report(if text.contains("disableAllHooks") { "disable-hooks" } else { "claude-settings" }, target);
}

/// Writing the hook was the change, and has been asked about.
private fn makes_runnable(target) {
    target.command?.matches("chmod +x|u+x|a+x|ug+x|755|0755|775|700") == true && target.matches(".claude/hooks/**")
}
