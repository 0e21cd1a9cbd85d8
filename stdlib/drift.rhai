//! What the hooks-drift guard says of settings that have drifted.

/// Warns at SessionStart, and refuses a push, for the result of `settings_drift()`.
fn report(drifts) {
    let foreign_hooks = setting("foreign_hooks");
    if foreign_hooks != "ignore" && foreign_hooks != "drift" {
        throw `foreign_hooks is "ignore" or "drift", not "${foreign_hooks}"`;
    }
    let lines = [];
    let repairs = [];
    for drift in drifts {
        // An agent that no longer calls rhook cannot say so itself. This one's checks did run, so pushes go on.
        if drift.agent != agent() {
            let found = `${drift.file}: ${(drift.differences + drift.damage)[0]}`;
            let advice = "`rhook doctor` says what to do.";
            if event_name() == "SessionStart" {
                notify_user(`rhook may not run in ${drift.agent}: ${found}. ${advice}`);
            }
            continue;
        }
        let foreign = [];
        if foreign_hooks == "drift" { foreign = drift.foreign.map(|entry| `${entry} is another tool's handler`); }
        lines += (drift.differences + drift.damage + foreign).map(|line| `${drift.file}: ${line}`);
        if !drift.damage.is_empty() || !foreign.is_empty() { repairs.push(`correct ${drift.file} by hand`); }
        if !drift.differences.is_empty() { repairs.push("run `" + drift.repair + "`"); }
    }
    if lines.is_empty() { return; }

    let repair = repairs.join(", then ");
    if event_name() == "SessionStart" {
        let more = if lines.len() > 1 { ` (and ${lines.len() - 1} more)` } else { "" };
        notify_user(`The hook settings have drifted: ${lines[0]}${more}. Pushes are refused until you ${repair}.`);
    } else {
        let shown = lines.extract(0, 20);
        if lines.len() > 20 { shown.push(`and ${lines.len() - 20} more`); }
        let list = shown.map(|line| `- ${line}`).join("\n");
        let heading = "The hook settings have drifted, so some checks may not have run:";
        deny([heading, list, `Ask the user to ${repair}.`].join("\n"));
    }
}
