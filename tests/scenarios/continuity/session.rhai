//! Builds transcripts in the form that Claude Code writes them.

fn line(kind, content) {
    #{"type": kind, timestamp: "2026-01-01T00:00:00.000Z", cwd: cwd(), message: #{role: kind, content: content}}
}

fn typed(text) { line("user", text) }

fn answer(text) { line("assistant", [#{"type": "text", text: text}]) }

/// A call and its result, which is a failure unless `error` is empty.
fn tool(name, input, error) {
    let id = random_id();
    [
        line("assistant", [#{"type": "tool_use", id: id, name: name, input: input}]),
        line("user", [#{"type": "tool_result", tool_use_id: id, content: error, is_error: error != ""}]),
    ]
}

fn edit(path) { tool("Edit", #{file_path: path}, "") }

fn bash(command, error) { tool("Bash", #{command: command}, error) }

fn rejected(name) {
    tool(name, #{}, "The user doesn't want to proceed with this tool use. The user said: private words")
}

/// The event fields that point at a transcript of `lines`.
fn transcript(lines) {
    write_file("~/transcript.jsonl", lines.flatten().map(|line| json_string(line) + "\n").join(""));
    #{transcript_path: path_resolve("~/transcript.jsonl")}
}

fn token() { "ghp" + "_" + sha256("a made-up token").sub_string(0, 36) }
