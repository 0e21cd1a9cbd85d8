// The changes that a finished shell command made to tasks, issues and pull requests.

/// Each as `#{ cmd, kind, verb, name }`, where `name` is such as "pr create". One on a task may have `task` and
/// `state`; one on GitHub may have `number` and `repository`, and has `url` only if gh printed it.
fn done() {
    let response = tool_response();
    if type_of(response) != "map" || response.interrupted == true || response.backgroundTaskId != () { return []; }
    let output = `${response.stdout}` + "\n" + `${response.stderr}`;
    let done = on_tasks(output) + on_github(output);
    done.sort(|a, b| a.cmd.index - b.cmd.index);
    done.map(|action| action + #{ name: `${action.kind} ${action.verb}` })
}

/// Whether it is about this worktree's repository. Its issue 12 is not another's.
fn is_here(action) {
    let cmd = action.cmd;
    if !cmd.cwd.is_known() || git_root(cmd.cwd) != git_root() { return false; }
    let named = cmd.operands.find(|word| "://" in word) ?? cmd.value("--repo") ?? cmd.env.GH_REPO;
    if named == () { return true; }
    let remotes = git_remote_urls();
    remotes.is_empty() || repository_of(named) in remotes.map(|url| repository_of(url))
}

/// Whether an action on a pull request is on the task's, or `()` if that cannot be told.
fn is_pr_of(action, task) {
    let target = action.cmd.operands.get(2);
    if target == () || target == git_branch() { return true; }
    let linked = number_in(task.pr);
    if linked != () && action.number != () { linked == action.number }
}

// `rhook task` confirms each change with a line.
private fn on_tasks(output) {
    let words = #{
        "new": "created", move: "moved", check: "checked", uncheck: "unchecked", add: "added", "use": "selected",
        drop: "dropped",
    };
    let cmds = commands("rhook task * !--help").filter(|cmd| cmd.operands[1] in words && !cmd.is_remote);
    if cmds.is_empty() { return []; }
    let lines = output.regex_find_all(#"(?m)^task .+? \(\w+\): \w+"#);
    let done = [];
    for cmd in cmds {
        let action = #{ cmd: cmd, kind: "task", verb: cmd.operands[1] };
        let at = lines.index_of(|line| line.ends_with(": " + words[action.verb]));
        if at >= 0 {
            let parts = lines.remove(at).regex_captures(#"^task (.+?) \((\w+)\)"#);
            done.push(action + #{ task: parts[1], state: parts[2] });
        } else if exited_well(cmd) {
            done.push(action);
        }
    }
    done
}

// Without a terminal, gh prints a URL for create and edit, a line for close and reopen, and nothing for merge.
private fn on_github(output) {
    let verbs = "create|new|edit|close|reopen|merge|ready|comment|review|delete|transfer|lock|unlock|pin|unpin";
    let cmds = commands(`gh issue|pr ${verbs} !--help !--web !--dry-run`);
    if cmds.is_empty() { return []; }
    let printed = printed_urls(output);
    let done = [];
    for cmd in cmds {
        let action = #{ cmd: cmd, kind: cmd.subcommand, verb: cmd.operands[1].replaced("new", "create") };
        let urls = printed.filter(|url| ("/pull/" in url) == (action.kind == "pr"));
        let is_new = action.verb == "create";
        done += if is_new { created(action, urls, output, cmds) } else { changed(action, urls, output) };
    }
    done
}

private fn printed_urls(output) {
    // A refused `gh pr create` prints the URL of the one that exists.
    let text = output.regex_replace(#"already exists:\s+\S+"#, "");
    // gh gives a URL a line of its own, but one that the command captures may be echoed after other words.
    let start = if commands("gh").some(|cmd| cmd.output == "captured") { "" } else { "^" };
    text.regex_find_all("(?m)" + start + #"https?://\S+/(?:issues|pull)/\d+\r?$"#).map(|url| url.trimmed()).unique()
}

// The last URLs that none of the line's `cmds` names belong to its creations, in order.
private fn created(action, urls, output, cmds) {
    let named = cmds.map(|other| number_in(other.operands.get(2) ?? ""));
    let fresh = urls.filter(|url| number_in(url) !in named);
    let creates = cmds.filter(|other| other.matches(`gh ${action.kind} create|new`)).map(|other| other.index);
    let url = if fresh.len >= creates.len { fresh.tail(creates.len)[creates.index_of(action.cmd.index)] };
    let has_worked = url != () || (exited_well(action.cmd) && "already exists" !in output);
    if has_worked { [located(action, number_in(url ?? ""), url)] } else { [] }
}

// One action for each issue or pull request that the command names.
private fn changed(action, urls, output) {
    let cmd = action.cmd;
    let done = [];
    for target in if cmd.operands.len > 2 { cmd.operands.extract(2) } else { [""] } {
        let number = number_in(target);
        let is_only_one = number == () && urls.len == 1;
        let url = if action.verb == "edit" { urls.find(|url| is_only_one || number == number_in(url)) };
        let is_confirmed = action.verb in ["close", "reopen"]
            && output.regex_match(`(?:Closed|Reopened) (?:issue|pull request) [^ ]*#${number} `);
        if url != () || is_confirmed || exited_well(cmd) {
            done.push(located(action, number ?? number_in(url ?? ""), url));
        }
    }
    done
}

private fn located(action, number, url) {
    action + #{ number: number, url: url, repository: if url != () { repository_of(url) } }
}

// The event says that the whole line succeeded, which `;`, `|` and `||` can make true of a part that failed.
private fn exited_well(cmd) {
    let all = commands();
    let is_decisive = all.extract(cmd.index + 1).all(|later| later.connector == "&&");
    let is_plain = !cmd.is_background && cmd.output != "pipe" && all.all(|other| other.connector != "||");
    event_name() == "PostToolUse" && is_decisive && is_plain
}

private fn number_in(target) {
    let parts = target.regex_captures(#"(?:^#?|/issues/|/pull/)(\d{1,15})(?:$|[/#?)>])"#);
    if !parts.is_empty() { parse_int(parts[1]) }
}

// `owner/name`, from `--repo`, a remote's URL or an issue's.
private fn repository_of(place) {
    place.to_lower().regex_replace(#"/(?:issues|pull)/\d.*|(?:\.git)?/?$"#, "").regex_find(#"[^/:]+/[^/]+$"#)
}
