//! files: read,send $state_dir/undo
//! rule: saved-copies deny rhook keeps copies of secret files here. Use `rhook undo` to list, compare or restore them.
//! example: deny  grep -r KEY ~/.local/state/rhook
//! example: none  grep -r TODO ~
//!
//! The copies that `rhook undo` restores.

fn check_file(target) {
    if target.is_within(state_dir()) { report("saved-copies", target); }
}
