//! Takes a new checkpoint. `keep-work` declares the rules.

fn renew() {
    import "stakes/rebuildable" as rebuildable;
    let left_out = [];
    try {
        left_out = renew_checkpoint(rebuildable::RULES, setting("max_mib"), setting("max_days"));
    } catch (cause) {
        let text = `The uncommitted work cannot be saved: ${cause}.`;
        if tool_name() == "" { return notify_user(text); }
        return report("cannot-save", commands().find(|cmd| cmd.has_effect("unread")) ?? commands()[0], text);
    }
    if !left_out.is_empty() && once("left out") {
        import "stakes" as stakes;
        notify_user(`The checkpoint of uncommitted work has no room for ${stakes::names(left_out)}.`);
    }
}
