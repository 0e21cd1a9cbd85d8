//! programs: claude:plugin claude:plugins
//! files: write,delete,move,permissions $config_dir/plugins
//! files: write,delete,move,permissions **/.claude/skills/*/{hooks,hooks/**,.claude-plugin,.claude-plugin/**}
//! files: write,delete,move,permissions $config_dir/skills
//! rule: claude-plugins ask (follows: claude-settings) A plugin can add hooks, and can lift the verdict of others.
//!   Tell the user why this is needed, so that they can judge it.
//! example: ask   claude plugin disable rhook
//! example: ask   claude plugin marketplace add ./market
//! example: ask   :write ~/.claude/skills/x/hooks/hooks.json {}
//! example: ask   cp -r helper ~/.claude/skills/
//! example: ask   rm -rf ~/.claude/plugins/cache
//! example: none  claude plugin list --json
//! example: none  $PYTHON -m pytest tests
//! example: none  :write ~/.claude/skills/x/SKILL.md
//! example: none  :write packaging/plugin/hooks/hooks.json {}
//!
//! Claude Code's plugins, also those that it loads from a folder of skills.

fn check(cmd) {
    if !cmd.matches("* plugin|plugins * !-h|--help") { return; }
    if !cmd.matches(["claude * list|validate|details|help", "claude * marketplace list"]) {
        report("claude-plugins", cmd);
    }
}

fn check_file(target) {
    let skills = config_dir() + "/skills";
    // A skill's own text is the agent's to write. A whole folder may bring a plugin along.
    let brings_folder = target.action == "write" && (target.recursive || target.command?.matches("mv|ln|git") == true);
    let is_plugin = target.matches(["hooks/hooks.json", ".claude-plugin", ".claude-plugin/**"])
        || target.matches(skills + "/*/{hooks,hooks/**}") || is_in_plugin(target.path, skills);
    if !target.is_within(skills) || is_plugin || brings_folder { report("claude-plugins", target); }
}

/// The code of a mod can lie anywhere in its folder.
private fn is_in_plugin(path, skills) {
    let folder = skills + "/" + path.strip_prefix(skills + "/").split("/")[0];
    !path.ends_with(".md") && file_exists(folder + "/hooks/hooks.json")
}
