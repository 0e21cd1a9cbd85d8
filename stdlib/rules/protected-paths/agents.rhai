//! files: write,delete,move,permissions .{codex,gemini,copilot,cursor,opencode} .github/{hooks,copilot}{,/**}
//! files: write,delete,move,permissions .codex/{hooks.json,*config.toml,.env,hooks/**,plugins/**,rules/**}
//! files: write,delete,move,permissions .gemini/{settings.json,trustedFolders.json,.env,hooks/**,extensions{,/**}}
//! files: write,delete,move,permissions .copilot/{settings.json,config.json,{hooks,extensions,*plugins}{,/**}}
//! files: write,delete,move,permissions .cursor/{hooks.json,cli.json,cli-config.json,hooks/**,plugins{,/**}}
//! files: write,delete,move,permissions .opencode{,/**} opencode.{json,jsonc} ~/.config/opencode{,/**}
//! files: write,delete,move,permissions /etc/{codex,gemini-cli,github-copilot,cursor,opencode}{,/**}
//! files: write,delete,move,permissions $env:CODEX_HOME/hooks.json $env:CODEX_HOME/config.toml $env:CODEX_HOME/.env
//! files: write,delete,move,permissions $env:COPILOT_HOME/hooks $env:COPILOT_HOME/settings.json
//! files: write,delete,move,permissions $env:OPENCODE_CONFIG_DIR $env:XDG_CONFIG_HOME/opencode
//! files: write .env
//! rule: agent-settings ask This changes what an agent runs or allows, and can switch its hooks off. Tell the user
//!   why, so that they can judge it.
//! match: codex ... features disable hooks
//! match: codex ... --disable hooks
//! match: codex ... *features.hooks=false
//! match: gemini extensions|extension install|link|enable|update
//! match: copilot plugin install|update
//! match: opencode --pure
//! unless: * -h|--help
//! example: ask   :edit .codex/config.toml
//! example: ask   :write ~/.gemini/trustedFolders.json {}
//! example: ask   :write .github/hooks/lint.json {}
//! example: ask   :write opencode.json {"plugins": ["-rhook"]}
//! example: ask   mv ~/.copilot/hooks /tmp
//! example: ask   rm ~/.config/opencode/plugins/rhook.js
//! example: ask   echo OCTO_HOOK_PROFILE=minimal >> .env
//! example: ask   codex features disable hooks
//! example: ask   codex exec --disable hooks go
//! example: none  :write .cursor/rules/style.mdc
//! example: none  :write .opencode/commands/review.md
//! example: none  :write .github/workflows/ci.yml
//! example: none  echo PORT=1 >> .env
//! example: none  cp notes.md .codex
//!
//! The files and commands that decide which hooks run in Codex, Gemini CLI, Copilot CLI, OpenCode and Cursor.

fn check(cmd) {
    report_matches(cmd);
}

fn check_file(target) {
    // A file that is copied into a folder is a target of its own, and instructions run nothing.
    let folders = ".{codex,gemini,copilot,cursor,opencode}";
    if target.matches([folders, "*.md"]) && !target.recursive { return; }
    // Gemini CLI hands a project's `.env` to its hooks.
    if target.matches(".env") && !target.matches(`${folders}/.env`) {
        let steering = #"(?m)^\s*(export\s+)?(OCTO_\w*HOOK|GEMINI_CLI_|BASH_ENV|LD_PRELOAD)\w*\s*="#;
        if !target.new_text.regex_match(steering) { return; }
    }
    report("agent-settings", target);
}
