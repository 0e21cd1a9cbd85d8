//! files: read,send $state_dir/undo
//! rule: saved-copies deny rhook keeps copies of secret files here. Use `rhook undo` to list, compare or restore them.
//! example: deny  grep -r KEY ~/.local/state/rhook
//! example: deny  grep -rh KEY ~/.local
//! example: none  grep -r TODO ~
//!
//! The copies that `rhook undo` restores.

fn check_file(target) {
    // A search of the whole home has other aims, and its output is masked.
    if target.is_within(state_dir()) || !target.covers(home_dir()) { report("saved-copies", target); }
}
