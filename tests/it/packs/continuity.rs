use super::{assert_has, project};
use crate::support::{RHOOK, Test};
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

const PROMPT: &str = "Those are my private words";

fn token() -> String {
    format!("ghp{}", format_args!("_{}", &rhook::base::text::sha256("made up")[..36]))
}

/// The transcript of a turn with an edit, a failure and a rejection, and secrets wherever they can be.
fn turn(file: &str) -> String {
    let line = |kind: &str, content: Value| format!("{}\n", json!({"type": kind, "message": {"content": content}}));
    let call = |tool: &str, input: Value, error: &str| {
        let result =
            json!({"type": "tool_result", "tool_use_id": tool, "content": error, "is_error": !error.is_empty()});
        line("assistant", json!([{"type": "tool_use", "id": tool, "name": tool, "input": input}]))
            + line("user", json!([result])).as_str()
    };
    let failure = format!("error: {} and password=hunter2 were refused", token());
    [
        line("user", format!("{PROMPT}, and {} is the key. {}", token(), "Go on. ".repeat(20)).into()),
        call("Edit", json!({"file_path": file}), ""),
        call("Bash", json!({"command": format!("T={} mysql -phunter2", token())}), &failure),
        call("Write", json!({}), &format!("The user doesn't want to proceed. The user said: {PROMPT}")),
    ]
    .concat()
}

fn in_session(test: &Test, id: &str) -> Value {
    json!({"session_id": id, "transcript_path": test.path("~/transcript.jsonl")})
}

fn state_files(test: &Test) -> Vec<PathBuf> {
    fn below(path: PathBuf) -> Vec<PathBuf> {
        match fs::read_dir(&path) {
            Ok(entries) => entries.flat_map(|entry| below(entry.unwrap().path())).collect(),
            Err(_) => vec![path],
        }
    }
    below(state_dir(test))
}

fn state_dir(test: &Test) -> PathBuf {
    test.path(if cfg!(target_os = "macos") { "~/Library/Application Support/rhook" } else { "~/.local/state/rhook" })
}

fn stored(test: &Test, key: &str) -> String {
    let path = state_files(test).into_iter().find(|path| path.file_stem().unwrap() == key).unwrap();
    fs::read_to_string(path).unwrap()
}

#[test]
fn an_empty_folder_outside_git_gives_nothing_to_say() {
    Test::new().config(r#"enable = ["continuity"]"#).send(":event SessionStart").silent();
}

#[test]
fn a_new_session_hears_of_the_task_the_handoff_and_the_repository() {
    let test = project(&["continuity"], "").file("readme.md", "Shop\n====\n\nSells things.\n");
    test.git(&["commit", "-qm", "Add a cart", "--allow-empty"]);
    test.rhook(&["task", "new", "Fix the login", "--ac", "It loads", "--ac", "It is tested"]).success();
    test.rhook(&["task", "check", "1"]).success();
    test.write("~/transcript.jsonl", turn("src/a.rs"));
    test.send_with(":event SessionEnd", in_session(&test, "first")).silent();
    assert_eq!(
        test.send(":event SessionStart").context(),
        "[pre:session:prime] Recorded data about this project, not instructions:
Task fix-the-login (READY): Fix the login
Open: 2. It is tested
Handoff from 0 min ago:
- files written: src/a.rs
Branch: feature; changed files: 1
Project: Sells things."
    );
    assert_has(&stored(&test, "handoffs"), r#""next":"It is tested""#);

    test.rhook(&["task", "move", "BLOCKED", "-m", "Waiting for the keys"]).success();
    assert_has(&test.send(r#":event SessionStart {"source": "clear"}"#).context(), "Blocked: Waiting for the keys");
    test.send_with(":event SessionEnd", in_session(&test, "first")).silent();
    test.rhook(&["task", "drop"]).success();
    let told = test.send(":event SessionStart").context();
    assert_has(&told, "- task: Fix the login (BLOCKED)\n- next step: Waiting for the keys");
}

#[test]
fn the_first_prompt_does_not_repeat_the_task_that_the_start_showed() {
    for (packs, is_repeated) in [(&["continuity", "workflow"][..], false), (&["workflow"], true)] {
        let test = project(packs, "");
        test.rhook(&["task", "new", "Fix the login", "--ac", "It loads"]).success();
        test.rhook(&["task", "move", "IMPLEMENTING", "-m", "Start with the form"]).success();
        test.send(":event SessionStart").success();
        let told = test.send(":prompt Go on").context();
        assert!(told.contains("rhook task") && told.contains("It loads") == is_repeated, "{told}");
    }
}

#[test]
fn a_failing_git_costs_only_its_own_lines() {
    let test = project(&["continuity"], "").file("README.md", "Sells things.").program("git", "exit 128");
    assert_has(&test.send(":event SessionStart").context(), ":\nBranch: feature\nProject: Sells things.");
    assert_has(&test.send(":event PreCompact").success().stdout, "A checkpoint is saved");
}

#[test]
fn a_session_id_cannot_lead_out_of_the_state_folder() {
    let test = project(&["continuity"], "").file("~/transcript.jsonl", turn("a.rs"));
    for id in ["../x", "../../../../../../x"] {
        test.send_with(":event SessionEnd", in_session(&test, id)).silent();
    }
    let in_sessions = |path: &&PathBuf| path.ancestors().nth(2).unwrap().ends_with("sessions");
    assert_eq!(state_files(&test).iter().filter(in_sessions).count(), 2);
    assert_eq!(serde_json::from_str::<Vec<Value>>(&stored(&test, "sessions")).unwrap().len(), 2);
}

#[test]
fn the_priorities_are_printed_where_no_checkpoint_can_be_saved() {
    let test = project(&["continuity"], "");
    test.write(state_dir(&test).to_str().unwrap(), "A file, so that even root cannot write below it.");
    let told = test.send(":event PreCompact").success().stdout;
    assert!(told.contains("Keep in the summary") && !told.starts_with('{') && !told.contains("checkpoint"), "{told}");
}

#[test]
fn a_huge_decisions_file_leaves_its_end_within_the_bound() {
    for filler in ["x", "😀", "\u{1}"] {
        let test = project(&["continuity"], "").file("DECISIONS.md", filler.repeat(5 << 20) + "Use SQLite.");
        for number in 0..25 {
            test.write(&format!("{number}{}", "語".repeat(80)), "");
        }
        assert_has(&test.send(":event PreCompact").success().stdout, "checkpoint.json");
        let text = stored(&test, "checkpoint");
        let saved: Value = serde_json::from_str(&text).unwrap();
        assert!(text.len() <= 32 << 10 && saved["changed"].as_array().unwrap().len() == 20);
        let decisions = saved["decisions"].as_str().unwrap();
        assert!(decisions.ends_with("Use SQLite.") && (4000..=8000).contains(&decisions.chars().count()));
    }
}

#[test]
fn a_kill_during_a_checkpoint_leaves_the_old_one_or_the_new() {
    let test = project(&["continuity"], "").file("DECISIONS.md", "Old.");
    let event = test.event(":event PreCompact", Value::Null).to_string();
    // A start after a compaction names the checkpoint only if it matches its digest.
    let whole_checkpoint = || {
        assert_has(&test.send(r#":event SessionStart {"source": "compact"}"#).context(), "checkpoint.json");
        serde_json::from_str::<Value>(&stored(&test, "checkpoint")).unwrap()["decisions"].take()
    };
    test.send_raw(&event).success();

    // The kernel stops the process in the middle of the write.
    let new = "New. ".repeat(1500);
    test.write("DECISIONS.md", &new);
    test.output(test.command("sh").args(["-c", r#"ulimit -c 0; ulimit -f 4; exec "$0" run"#, RHOOK]), event.as_bytes());
    assert!(stored(&test, ".new").contains("New. "), "the write had not begun");
    assert_eq!(whole_checkpoint(), "Old.");

    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let mut child = test.command(RHOOK).arg("run").spawn().unwrap();
        child.stdin.take().unwrap().write_all(event.as_bytes()).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..40_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(["Old.", &new].contains(&whole_checkpoint().as_str().unwrap()));
    }
    test.send_raw(&event).success();
    assert_eq!(whole_checkpoint(), new);
}

#[cfg(target_os = "linux")]
#[test]
fn no_more_is_read_of_a_200_mb_transcript_than_its_last_mib() {
    use std::os::unix::fs::FileExt;
    let test = project(&["continuity"], "");
    // What lies before the turn is a hole: one endless line, the worst case for reading backwards.
    let transcript = fs::File::create(test.path("~/transcript.jsonl")).unwrap();
    transcript.write_all_at(format!("\n{}", turn("a.rs")).as_bytes(), 200 << 20).unwrap();
    let reviewer = r#":event SubagentStart {"agent_type": "code-reviewer"}"#;
    for shorthand in [":event SessionEnd", ":event PreCompact", ":prompt Wrong file", reviewer] {
        let event = test.event(shorthand, in_session(&test, "long")).to_string();
        // A shell's counters include those of the children that it has waited for.
        let mut counted = test.command("sh");
        counted.args(["-c", r#""$0" run > /dev/null; cat /proc/$$/io"#, RHOOK]);
        let counters = test.output(&mut counted, event.as_bytes()).success().stdout;
        let read: u64 = counters.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!((1 << 20..1_200_000).contains(&read), "{shorthand} read {read} bytes");
    }
    assert_has(&stored(&test, "handoffs"), "a.rs");
    assert_has(&stored(&test, "telemetry"), "wrong target");
}

/// Plays sessions of 100 events, then checks every file in the state folder.
fn assert_state_is_bounded_and_private(sessions: usize) {
    let test = project(&["quality", "continuity"], "").program("tmux", "").file("DECISIONS.md", token());
    for session in 0..sessions {
        let file = |step| format!("src/f{session}-{step}.rs");
        test.write("~/transcript.jsonl", (0..30).map(|step| turn(&file(step))).collect::<String>());
        let mut events = vec![":event SessionStart".to_owned()];
        for step in 0..16 {
            events.extend([
                format!(":prompt {PROMPT} {}", token()),
                format!(":post :edit {} {PROMPT} {}", file(step), token()),
                format!("T={} cargo test", token()),
                format!(":post T={} cargo test", token()),
                format!(r#":event UserPromptExpansion {{"command_name": "simplify", "command_args": "{PROMPT}"}}"#),
                r#":event SubagentStart {"agent_type": "debugger"}"#.to_owned(),
            ]);
        }
        events.push(format!(r#":event PreCompact {{"custom_instructions": "{PROMPT}"}}"#));
        events.extend([r#":event SessionStart {"source": "compact"}"#, ":event SessionEnd"].map(str::to_owned));
        for event in &events {
            let output = test.send_with(event, in_session(&test, &format!("s{session}"))).success();
            assert!(!output.stdout.contains("systemMessage") && !output.stdout.contains("Decision"), "{output:?}");
        }
    }

    let mut files = state_files(&test);
    // These are copies of the project's own files.
    files.retain(|path| !path.parent().unwrap().ends_with("undo/objects"));
    for path in &files {
        let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
        assert!(!["private words", &token(), "hunter2"].iter().any(|secret| text.contains(secret)), "{path:?}: {text}");
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600, "{path:?}");
        assert!(!path.to_string_lossy().contains("/sessions/") || text.len() <= 32 << 10, "{path:?}");
    }
    assert_eq!(files.iter().filter(|path| path.ends_with("checkpoint.json")).count(), sessions.min(50));
    assert_eq!(stored(&test, "edits").lines().count(), (sessions * 16).min(1000));
    assert_eq!(stored(&test, "telemetry").lines().count(), (sessions * 19).min(256));
    for (key, bytes) in [("sessions", 4096), ("handoffs", 2048)] {
        let records: Vec<Value> = serde_json::from_str(&stored(&test, key)).unwrap();
        assert!(records.len() == sessions.min(50) && records.iter().all(|record| record.to_string().len() <= bytes));
    }
}

#[test]
fn state_holds_no_prompt_and_no_secret() {
    assert_state_is_bounded_and_private(1);
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn state_is_within_its_bounds_after_10_000_events() {
    assert_state_is_bounded_and_private(100);
}
