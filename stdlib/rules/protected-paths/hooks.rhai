//! files: write,delete,move,permissions $config_dir/hooks $state_dir $rhook_path ~/**/bin/rhook /{usr,opt}/**/bin/rhook
//! files: delete,move ~/.claude/**/[*].rhai
//! files: write,delete,move,permissions **/{etc/claude-code,ClaudeCode}/{rhook,rhook/**}
//! rule: hook-tamper deny This changes the hooks, their records or rhook itself. Tell the user what should change.
//! example: deny  rm -rf ~/.claude
//! example: deny  echo > ~/.local/state/rhook/trust
//! example: deny  cp /bin/true ~/.cargo/bin/rhook
//! example: none  cat ~/.claude/hooks/rhook.toml
//!
//! The user's hooks, an organisation's policy, rhook's state and the rhook binary.

fn check_file(target) {
    report("hook-tamper", target);
}
