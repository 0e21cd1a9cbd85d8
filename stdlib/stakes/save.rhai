//! Saves what a call would lose. `keep-work` declares the rules.

import "stakes" as stakes;

fn all() {
    let found = [];
    try {
        found = stakes::of_call();
        save_for_undo(found, setting("max_mib"), setting("max_days"));
    } catch (cause) {
        let first = found.find(|stake| stake.is_only_copy);
        return report("cannot-save", culprit(first), `Not saved: ${cause}.`);
    }
    // `git-workflow` asks about git's commands.
    let precious = stakes::precious(found).filter(|stake| stake.command != () && stake.action != "discard"
        || tool_name() == "ExitWorktree");
    if precious.is_empty() { return; }
    report("lose-work", culprit(precious[0]), `At stake: ${stakes::names(precious)}.`);
}

private fn culprit(stake) {
    stake?.command ?? commands().get(0) ?? tool_name()
}
