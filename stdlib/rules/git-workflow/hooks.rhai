//! programs: git:commit git:push git:merge git:pull git:rebase git:am git:cherry-pick git:revert git:config
//! rule: skip-hooks ask (strict: deny) This skips the repository's git hooks. Fix what they report instead.
//! rule: commit off This records a commit. Show the user the staged change first.
//! rule: rebase off This rewrites local history. Merge instead.
//! example: ask   git commit -anm wip
//! example: ask   git -c core.hooksPath=/dev/null commit -m wip
//! example: ask   HUSKY=0 git commit -m wip
//! example: none  git commit -m "mention --no-verify"
//! example: none  cd /tmp/try && git commit --no-verify -m wip
//! example: none  git rebase --abort
//!
//! Commands that run git hooks, and the ways around those.

fn check(cmd) {
    if cmd.has_flag("--dry-run|--help|-h|--abort|--quit") { return; }
    let skips = if cmd.subcommand == "config" { moves_hooks_away(cmd) } else { skips_hooks(cmd) };
    if skips {
        import "rules/scratch" as scratch;
        if !scratch::excuses_repository("skip-hooks", cmd) { report("skip-hooks", cmd); }
    }
    if cmd.subcommand == "commit" { report("commit", cmd); }
    if cmd.matches(["git rebase !--continue|--skip", "git pull --rebase"]) { report("rebase", cmd); }
}

private fn skips_hooks(cmd) {
    if cmd.has_flag("--no-verify") { return true; }
    let env = cmd.env;
    let settings = cmd.values("-c|--config-env");
    for name in env.keys() { if name.starts_with("GIT_CONFIG_") { settings.push(env[name]); } }
    settings.some(|text| text.to_lower().contains("core.hookspath"))
        || env.HUSKY == "0"
        || env.LEFTHOOK in ["0", "false"]
        || ["SKIP", "HUSKY_SKIP_HOOKS", "OVERCOMMIT_DISABLE"].some(|name| name in env)
}

/// Pointing git at the repository's own hooks is how they are installed.
private fn moves_hooks_away(cmd) {
    let words = cmd.operands.filter(|word| word != "set");
    words.len == 3 && words[1].to_lower() == "core.hookspath"
        && !words[2].regex_match(#"^(\./)?([\w.-]+/)*[\w.-]*(hooks|husky)\b"#)
}
