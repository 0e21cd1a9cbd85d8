// Tasks and finished commands for the workflow scenarios.

/// Makes task 12, for issue 12, the active one. `criteria` is a list such as `["[x] One", "[ ] Two"]`.
fn task(state, criteria, fields, comment) {
    let items = criteria.map(|item| "- " + item).join("\n");
    let lines = [
        "# Fix login", "", `- State: ${state}`, "- Issue: 12", fields, "## Acceptance criteria", items, "## Log"
    ];
    write_file(
        ".rhook/tasks/12.md", lines.join("\n") + "\n" + `- 2026-01-05T09:00:00Z READY -> ${state}: ${comment}` + "\n"
    );
    write_file(".rhook/tasks/active", "12");
}

fn task(state, criteria) { task(state, criteria, "", "Waiting for the API key") }

fn task(state) { task(state, ["[x] Find the cause", "[ ] Add a test", "[ ] Update the docs"]) }

fn by_hand(old, replacement) {
    write_file(".rhook/tasks/12.md", read_file(".rhook/tasks/12.md").replaced(old, replacement));
}

/// Sends the event for a command that ended well and printed `output`.
fn ran(command, output) {
    send(":post " + command, #{ tool_response: #{ stdout: output, stderr: "", interrupted: false } })
}

fn ran(command) { ran(command, "") }

fn remote(url) { stub(["git", "config", "--get-regexp"], #{ stdout: "remote.origin.url\n" + url + "\x00" }); }

/// A made-up credential.
fn token() { "ghp_" + sha256("made up").sub_string(0, 36) }
