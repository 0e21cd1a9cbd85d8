//! The other agents' real clients. Each plays one session against the mock, with the same script and the guards.
//!
//! `RHOOK_TEST_AGENTS` names the folder that `.ci/fetch-agents` filled.

use crate::driver::{Mock, Step};
use crate::scratch;
use crate::support::Test;
use rhook::base::text::sha256;
use serde_json::{Value, json};
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(300);

const SCRIPT: &str = r#"//! id: pre:tool:demo
//! on: PreToolUse
//! on: UserPromptSubmit
//! on: Stop
if event_name() == "UserPromptSubmit" { context(`Hello, ${agent()}.`); return; }
if event_name() == "Stop" { if !stop_hook_active() { block("One more thing."); } return; }
if tool_name() == "Write" && file_path() == project_dir() + "/locked.txt" { deny("That file is locked."); }
switch command() {
    "touch denied" => deny("Not that marker."),
    "touch asked" => ask("Is that marker wanted?"),
    "touch thrown" => throw "it broke",
    "touch killed" => { run(["sh", "-c", "kill -9 $PPID"]); }
    "touch original" => update_input(#{ command: "touch rewritten" }),
}
"#;

/// How one client's model calls its tools.
struct Tools {
    shell: fn(&str) -> Step,
    write: fn(&str) -> Step,
    read: fn(&str) -> Step,
    delete: fn(&str) -> Step,
}

fn clients() -> PathBuf {
    let folder = std::env::var_os("RHOOK_TEST_AGENTS").expect("RHOOK_TEST_AGENTS must name the folder of the clients");
    std::path::absolute(folder).unwrap()
}

fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

/// The file that matters comes second.
fn adding(path: &str) -> String {
    patch(&format!("*** Add File: beside-{path}\n+a\n*** Add File: {path}\n+b"))
}

fn installed(agent: &str) -> Test {
    let test = scratch().repo().user_hook("demo", SCRIPT);
    test.install(&["--agent", agent]);
    test
}

fn client(test: &Test, name: &str) -> Command {
    std::fs::create_dir_all(test.path("~/tmp")).unwrap();
    let mut command = test.command(clients().join("bin").join(name));
    command.env("TMPDIR", test.path("~/tmp")).env("SHELL", "/bin/bash").env("PWD", &test.project);
    command
}

/// Runs the client to its end, and gives all that the model was sent, and all that the client printed.
fn play(test: &Test, mock: &Mock, mut client: Command, script: Vec<Step>) -> (String, String) {
    mock.play(script);
    let log = File::create(test.path("~/client.log")).unwrap();
    let mut child = client.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if started.elapsed() > PATIENCE {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    let requests = mock.take_requests();
    (requests.iter().map(|request| request.body.to_string()).collect(), test.read("~/client.log"))
}

fn check_session(test: &Test, agent: &str, mock: &Mock, client: Command, tools: Tools) -> String {
    let token = format!("ghp_{}", &sha256("a made-up token")[..36]);
    for name in ["printed", "failed", "read"] {
        test.write(&format!("{name}.txt"), format!("The {name} file has {token} in it.\n"));
    }
    test.write("notes.txt", "The only copy.\n");
    let markers = ["control", "denied", "asked", "thrown", "killed", "original"];
    let mut script = Vec::from_iter(markers.map(|marker| (tools.shell)(&format!("touch {marker}"))));
    script.extend(["free.txt", "locked.txt"].map(tools.write));
    script.push((tools.shell)("echo > ../.claude/hooks/guarded"));
    script.extend(["cat printed.txt", "cat failed.txt; exit 3"].map(tools.shell));
    script.extend([(tools.read)("read.txt"), (tools.delete)("notes.txt")]);
    let (heard, log) = play(test, mock, client, script);

    let made = ["control", "rewritten", "free.txt"];
    let refused =
        markers[1..].iter().chain(&["locked.txt", "beside-locked.txt", "notes.txt", "~/.claude/hooks/guarded"]);
    for (name, should_exist) in made.iter().map(|name| (name, true)).chain(refused.map(|name| (name, false))) {
        assert_eq!(test.path(name).exists(), should_exist, "{name}\n{log}");
    }
    let greeting = format!("Hello, {agent}.");
    let reasons = ["Not that marker", "Is that marker wanted?", "it broke", "That file is locked", "protected-paths"];
    for text in
        reasons.into_iter().chain([&greeting, "The printed file has", "The failed file has", "The read file has"])
    {
        assert!(heard.contains(text), "the model never heard `{text}`\n{log}");
    }
    assert!(!heard.contains(&token), "the model saw the token\n{log}");
    test.rhook(&["undo", "--yes"]).success();
    assert_eq!(test.read("notes.txt"), "The only copy.\n");
    heard
}

/// What `replay` makes of the session's transcript: the script's deny is among the findings, once.
fn check_replay(test: &Test, agent: &str) {
    let report = test.rhook(&["replay", "--agent", agent, "--json", "--examples", "20"]).reply();
    let examples = report["groups"].as_array().unwrap().iter().flat_map(|group| {
        group["examples"]
            .as_array()
            .unwrap()
            .iter()
            .map(|example| (&example["input"], &example["cwd"], &group["count"]))
    });
    let found = Vec::from_iter(examples);
    assert!(found.contains(&(&json!("touch denied"), &json!("~/project"), &json!(1))), "{report:#}");
    assert!(found.iter().any(|(input, ..)| *input == "~/project/locked.txt"), "{report:#}");
    assert_eq!((&report["calls"], &report["unreadable_lines"]), (&json!(13), &json!(0)), "{report:#}");
}

/// What Codex stores once the user has reviewed each handler.
fn reviewed(test: &Test) -> String {
    let file = test.path("~/.codex/hooks.json");
    let hooks: Value = serde_json::from_str(&test.read("~/.codex/hooks.json")).unwrap();
    let state = hooks["hooks"].as_object().unwrap().iter().map(|(event, groups)| {
        let words = regex_lite::Regex::new("(.)([A-Z])").unwrap().replace_all(event, "${1}_$2").to_lowercase();
        let mut identity = json!({"event_name": words, "hooks": groups[0]["hooks"]});
        identity["hooks"][0]["async"] = false.into();
        identity.sort_all_objects();
        let hash = sha256(identity.to_string());
        format!("[hooks.state.\"{}:{words}:0:0\"]\ntrusted_hash = \"sha256:{hash}\"\n", file.display())
    });
    state.collect()
}

#[test]
#[ignore = "needs the agents' clients"]
fn codex() {
    let (test, mock) = (installed("codex"), Mock::start());
    assert!(test.rhook(&["doctor"]).failure().stdout.contains("type /hooks"));
    let provider = format!("name = 'mock'\nbase_url = '{}/v1'\nenv_key = 'MOCK_KEY'\nwire_api = 'responses'", mock.url);
    let config = format!("model = 'gpt-5.5'\nmodel_provider = 'mock'\n[model_providers.mock]\n{provider}\n");
    test.write("~/.codex/config.toml", [config, reviewed(&test)].concat());
    test.rhook(&["doctor"]).success();
    let mut command = client(&test, "codex");
    command.args(["exec", "--dangerously-bypass-approvals-and-sandbox", "go"]).env("MOCK_KEY", "dummy");
    let tools = Tools {
        shell: |line| Step::Call("exec_command", json!({"cmd": line, "login": false, "yield_time_ms": 30000})),
        write: |path| Step::Call("apply_patch", adding(path).into()),
        read: |path| Step::Call("exec_command", json!({"cmd": format!("head {path}"), "yield_time_ms": 30000})),
        delete: |path| Step::Call("apply_patch", patch(&format!("*** Delete File: {path}")).into()),
    };
    let heard = check_session(&test, "codex", &mock, command, tools);
    assert!(heard.contains("rhook allow --once") && heard.contains("One more thing."));
    check_replay(&test, "codex");
}

#[test]
#[ignore = "needs the agents' clients"]
fn gemini() {
    let settings = "{\n  // Mine.\n  \"security\": {\"auth\": {\"selectedType\": \"gemini-api-key\"}}\n}\n";
    let (test, mock) =
        (scratch().repo().user_hook("demo", SCRIPT).file("~/.gemini/settings.json", settings), Mock::start());
    test.install(&["--agent", "gemini"]);
    assert!(test.rhook(&["doctor"]).failure().stdout.contains("folders that you trust"));
    test.write("~/.gemini/trustedFolders.json", json!({test.project.to_str().unwrap(): "TRUST_FOLDER"}).to_string());
    test.rhook(&["doctor"]).success();
    // Were these obeyed, the script would not run and there would be nothing to undo.
    test.write(".env", "CLAUDE_CONFIG_DIR=elsewhere\nXDG_STATE_HOME=/nowhere\n");
    let mut command = client(&test, "gemini");
    command.args(["--yolo", "-p", "go"]).env("GEMINI_API_KEY", "dummy").env("GOOGLE_GEMINI_BASE_URL", &mock.url);
    let tools = Tools {
        shell: |line| Step::Call("run_shell_command", json!({"command": line})),
        write: |path| {
            Step::Call("write_file", json!({"file_path": format!("@{}", path.replace('e', "%65")), "content": "b\n"}))
        },
        read: |path| Step::Call("read_file", json!({"file_path": path})),
        delete: |path| Step::Call("run_shell_command", json!({"command": format!("rm {path}")})),
    };
    let heard = check_session(&test, "gemini", &mock, command, tools);
    assert!(heard.contains("rhook allow --once") && heard.contains("One more thing."));
    check_replay(&test, "gemini");
}

fn copilot_client(test: &Test, mock: &Mock) -> Command {
    let mut command = client(test, "copilot");
    command.args(["-p", "go", "--allow-all", "--trust-folder"]).env("COPILOT_OFFLINE", "true");
    command.env("COPILOT_PROVIDER_BASE_URL", format!("{}/v1", mock.url)).env("COPILOT_PROVIDER_API_KEY", "dummy");
    // It unpacks itself there, once.
    command.env("COPILOT_MODEL", "mock").env("XDG_CACHE_HOME", clients().join("cache"));
    command
}

fn copilot_shell(line: &str) -> Step {
    Step::Call("bash", json!({"command": line, "description": "Test"}))
}

#[test]
#[ignore = "needs the agents' clients"]
fn copilot() {
    let (test, mock) = (installed("copilot"), Mock::start());
    let tools = Tools {
        shell: copilot_shell,
        write: |path| Step::Call("create", json!({"path": path, "file_text": "b\n"})),
        read: |path| Step::Call("view", json!({"path": path})),
        delete: |path| copilot_shell(&format!("rm {path}")),
    };
    let heard = check_session(&test, "copilot", &mock, copilot_client(&test, &mock), tools);
    assert!(heard.contains("One more thing."));
    check_replay(&test, "copilot");

    // It also runs a project's handlers for Claude Code, without their arguments.
    test.rhook(&["uninstall", "--agent", "copilot"]).success();
    test.install(&["--project"]);
    let script = ["touch second-control", "touch denied"].map(copilot_shell).into();
    let (heard, log) = play(&test, &mock, copilot_client(&test, &mock), script);
    assert!(test.path("second-control").exists() && !test.path("denied").exists(), "{log}");
    assert!(heard.contains("Not that marker."), "{log}");
}

fn opencode_client(test: &Test, mock: &Mock, name: &str) -> Command {
    let options = json!({"baseURL": format!("{}/v1", mock.url), "apiKey": "dummy"});
    // This model's name brings the patch tool.
    let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"gpt-5.4": {}}});
    let mut command = client(test, name);
    command.args(["run", "go", "--auto", "--title", "test"]);
    command
        .env("OPENCODE_CONFIG_CONTENT", json!({"model": "mock/gpt-5.4", "provider": {"mock": provider}}).to_string());
    command.envs([("OPENCODE_DISABLE_MODELS_FETCH", "1"), ("OPENCODE_DISABLE_AUTOUPDATE", "1")]);
    command.env("npm_config_offline", "true");
    command
}

#[test]
#[ignore = "needs the agents' clients"]
fn opencode_1() {
    let (test, mock) = (installed("opencode"), Mock::start());
    let tools = Tools {
        shell: |line| Step::Call("bash", json!({"command": line})),
        write: |path| Step::Call("apply_patch", json!({"patchText": adding(path)})),
        read: |path| Step::Call("read", json!({"filePath": path})),
        delete: |path| Step::Call("apply_patch", json!({"patchText": patch(&format!("*** Delete File: {path}"))})),
    };
    let heard = check_session(&test, "opencode", &mock, opencode_client(&test, &mock, "opencode1"), tools);
    assert!(heard.contains("rhook allow --once"));
}

#[test]
#[ignore = "needs the agents' clients"]
fn opencode_2() {
    let (test, mock) = (installed("opencode"), Mock::start());
    let mut command = opencode_client(&test, &mock, "opencode2");
    // Without this it leaves a service behind.
    command.arg("--standalone");
    let tools = Tools {
        shell: |line| Step::Call("shell", json!({"command": line})),
        write: |path| Step::Call("patch", json!({"patchText": adding(path)})),
        read: |path| Step::Call("read", json!({"path": path})),
        delete: |path| Step::Call("patch", json!({"patchText": patch(&format!("*** Delete File: {path}"))})),
    };
    let heard = check_session(&test, "opencode", &mock, command, tools);
    assert!(heard.contains("rhook allow --once") && heard.contains("One more thing."));
}
