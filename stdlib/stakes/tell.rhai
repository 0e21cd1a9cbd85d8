//! One line, for the user and the model, when work from before the session is gone.

fn of(loss) {
    if loss == () { return; }
    let gone = loss.stakes.filter(|stake| stake.is_only_copy && stake.is_old && stake.action in ["delete", "discard"]);
    if gone.is_empty() { return; }
    import "stakes" as stakes;
    let undo = "`rhook undo " + loss.number + " --yes`";
    let line = `This call removed the only copy of ${stakes::names(gone)}. If that was not meant, run ${undo}.`;
    notify_user(line);
    context(line);
}
