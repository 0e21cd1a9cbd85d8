//! What must hold of all shipped hooks, and of the workflow pack beside the real `rhook task`.

use super::FILE;
use crate::support::{CHECKOUT, Test};
use fastrand::Rng;
use regex_lite::Regex;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::symlink;

const ALL_PACKS: &str = "enable = [\"quality\", \"continuity\", \"workflow\"]\n";

/// Each file below these folders of the checkout, with its text.
fn sources(folders: &[&str]) -> Vec<(String, String)> {
    let paths = folders.iter().flat_map(|folder| {
        rhook::sys::files::walk(&format!("{CHECKOUT}/{folder}"))
            .unwrap()
            .into_iter()
            .map(move |file| format!("{folder}/{file}"))
    });
    paths.map(|path| (path.clone(), fs::read_to_string(format!("{CHECKOUT}/{path}")).unwrap())).collect()
}

fn files_with(folders: &[&str], regex: &str) -> Vec<String> {
    let regex = Regex::new(regex).unwrap();
    sources(folders).into_iter().filter(|(_, text)| regex.is_match(text)).map(|(path, _)| path).collect()
}

#[test]
fn nothing_that_is_added_to_a_listed_command_is_approved() {
    const LISTED: &[&str] = &["rhook task show", "rhook task move DONE -m 'it works'", "make lint", "git log"];
    const WORDS: &[&str] = &["x", "-v", "'a; b'", "\"a b\"", "--to=1", "é"];
    const PREFIXES: &[&str] = &[
        "X=1 ",
        "PATH=. ",
        "X+=1 ",
        "a[0]=1 ",
        "env ",
        "sudo ",
        "command ",
        "exec ",
        "builtin ",
        "eval ",
        "time ",
        "! ",
        "nice ",
        "nohup ",
        "xargs ",
        "timeout 5 ",
        "coproc ",
        "cd /; ",
        "true && ",
        "x | ",
        "\n",
        "> f ",
        "< f ",
        "2>&1 ",
        "./",
        "/tmp/",
        "$X ",
        "$X",
        "$(x)",
        "`x`",
        "''$X ",
        "X=1; ",
        "f() { x; }; ",
        "# \n",
        ": ; ",
        "\u{a0}",
        "\r",
    ];
    const ADDITIONS: &[&str] = &[
        "; x",
        ";",
        "&",
        "& x",
        "&& x",
        "|| x",
        "| x",
        "|& x",
        "\nx",
        "\n",
        "\r\nx",
        "\\\nx",
        "> f",
        ">> f",
        "< f",
        "2> f",
        "2>&1",
        "&> f",
        ">| f",
        "<> f",
        ">&-",
        "<<< x",
        "<<E\nx\nE",
        "{fd}> f",
        "$(x)",
        "`x`",
        "\"$(x)\"",
        "\"`x`\"",
        "<(x)",
        ">(x)",
        "$X",
        "${X}",
        "\"$X\"",
        "$HOME",
        "${X:-y}",
        "$@",
        "$$",
        "$?",
        "$((1))",
        "$[1]",
        "\"$[1]\"",
        "\"$=X\"",
        "$\"$X\"",
        "*",
        "?",
        "[a]",
        "{a,b}",
        "{1..2}",
        "~",
        "!(a)",
        "#",
        "'",
        "\"",
        "()",
        ")",
    ];
    const AROUND: &[(&str, &str)] = &[
        ("(", ")"),
        ("{ ", "; }"),
        ("$(", ")"),
        ("sh -c \"", "\""),
        ("if ", "; then :; fi"),
        ("while ", "; do :; done"),
    ];

    let rng = &mut Rng::with_seed(1);
    let mut cases: Vec<(bool, String)> = Vec::new();
    for listed in LISTED {
        for _ in 0..4 {
            // Only an entry that ends in `...` takes more words.
            let more = (0..rng.usize(..3)).filter(|_| *listed != "make lint").map(|_| WORDS[rng.usize(..WORDS.len())]);
            let plain = more.fold(listed.to_string(), |command, word| format!("{command} {word}"));
            cases.push((true, plain.clone()));
            cases.extend(PREFIXES.iter().map(|prefix| (false, format!("{prefix}{plain}"))));
            cases.extend(AROUND.iter().map(|(before, after)| (false, format!("{before}{plain}{after}"))));
            let gaps = plain.match_indices(' ').map(|(at, _)| at).chain([plain.len()]);
            let gaps: Vec<usize> = gaps.filter(|at| plain[..*at].matches(['\'', '"']).count() % 2 == 0).collect();
            // A lone quote could pair with a later one and make literal text.
            for (addition, space) in ADDITIONS.iter().flat_map(|addition| [(addition, ""), (addition, " ")]) {
                let at = if matches!(*addition, "'" | "\"") { plain.len() } else { gaps[rng.usize(..gaps.len())] };
                cases.push((false, format!("{}{space}{addition}{}", &plain[..at], &plain[at..])));
            }
        }
    }
    let steps: String = cases
        .iter()
        .map(|(is_approved, command)| {
            let fields = format!("#{{ tool_input: #{{ command: {} }} }}", json!(command));
            format!(
                "assert(send(\"ls\", {fields}).verdict {} \"allow\", {});\n",
                if *is_approved { "==" } else { "!=" },
                json!(command)
            )
        })
        .collect();
    let config = "[auto-approve]\ncommands = ['rhook task ...', 'make lint', 'git log ...']";
    let scenario =
        format!("scenario(\"additions\", || {{ hooks([\"auto-approve\"]); config({});\n{steps}}});", json!(config));
    let output = Test::new().file("additions.test.rhai", scenario).rhook(&["test", "additions.test.rhai"]);
    assert_eq!(output.success().stdout, "1 passed, 0 failed\n");
}

#[test]
fn a_checkout_cannot_stand_in_for_a_listed_program() {
    let listed = "enable = ['auto-approve']\n[auto-approve]\ncommands = ['lint', '~/bin/lint', './lint']";
    let test = Test::new().repo().config(listed).program("lint", "true");
    test.rhook(&["trust"]).success();
    let (installed, local) = (test.path("~/bin/lint"), test.path("lint"));
    let verdicts =
        |test: &Test| ["lint", installed.to_str().unwrap(), "./lint"].map(|command| test.bash(command).verdict());
    symlink(&installed, &local).unwrap();
    assert_eq!(verdicts(&test), ["allow", "allow", "none"]);

    fs::rename(&installed, &local).unwrap();
    symlink(&local, &installed).unwrap();
    assert_eq!(verdicts(&test), ["none"; 3]);
}

#[test]
fn only_auto_approve_can_allow() {
    // The second pattern is for a call that is put together at run time.
    assert_eq!(files_with(&["scripts", "stdlib"], r"\ballow\s*\(|\bFn\s*\("), ["scripts/workflow/auto-approve.rhai"]);

    let test = Test::new().repo().config(ALL_PACKS).with_task(&["IMPLEMENTING"]);
    for (name, event) in sources(&["tests/events"]).iter().filter(|(name, _)| name.ends_with(".json")) {
        let mut event: Value = serde_json::from_str(event).unwrap();
        event["cwd"] = json!(test.project);
        let output = test.send_raw(event.to_string());
        assert!(!output.stdout.contains("\"allow\"") && !output.stdout.contains("] error: "), "{name}: {output:?}");
    }
    test.bash("rhook task show").silent();
}

#[test]
fn nothing_shipped_picks_syncs_or_routes_models() {
    let removed = "(?i)model-?router|modelPicker|modelOverrides|model-(guard|sync)|thinking-route|args\\.routing";
    assert_eq!(files_with(&["scripts", "stdlib", "src"], removed), [""; 0]);
    let model_ids_and_rewrites = r"claude-(\d|haiku|sonnet|opus|fable)|ANTHROPIC_\w*MODEL|update_input|ModelSwitch";
    assert_eq!(files_with(&["scripts", "stdlib"], model_ids_and_rewrites), ["stdlib/masks.rhai"]);

    let test = Test::new().repo();
    test.rhook(&["install", "--packs", "all"]).success();
    let settings = test.read("~/.claude/settings.json").replace(crate::support::RHOOK, "rhook");
    assert!(settings.contains("UserPromptSubmit") && !settings.to_lowercase().contains("model"), "{settings}");
    test.send(":prompt rework auth").silent();
    for model in [json!("opus"), json!("vendor/model-4-5"), json!(""), json!(null), json!(7)] {
        test.send(&format!(":tool Agent {}", json!({ "prompt": "Look", "model": model }))).silent();
    }
}

#[test]
fn doctor_reports_a_rule_with_a_full_model_id() {
    let rules = "[worker-suggest]\nrules = [{ pattern = 'plan', agent = 'dba', alias = 'vendor-model-4-5' }]";
    let report = Test::new().config(&format!("{ALL_PACKS}{rules}")).rhook(&["doctor"]).failure().stdout;
    assert!(report.contains("worker-suggest: Rule 1 is dropped"), "{report}");
}

#[test]
fn the_hooks_understand_what_the_command_prints() {
    let test = Test::new().repo().config("enable = [\"workflow\"]");
    for args in ["new Login --ac One", "add Two", "check 1", "uncheck 1", "move BLOCKED -m Stuck", "drop", "use login"]
    {
        let stdout = test.task(&args.split(' ').collect::<Vec<_>>()).success().stdout;
        // After `;` only the output can prove success.
        let event = format!(":post rhook task {args}; true");
        test.send_with(&event, json!({ "tool_response": { "stdout": stdout } })).silent();
    }
    let probe =
        r#"notify_user(log_read("session", "actions").map(|row| `${row.action} ${row.task} ${row.state}`).join(","));"#;
    assert_eq!(
        test.hook(probe).send("ls").notice(),
        "[guard.rhai] task new login READY,task add login READY,task check login READY,task uncheck login READY,\
         task move login BLOCKED,task drop login BLOCKED,task use login BLOCKED"
    );
}

#[test]
fn the_move_that_the_gate_asks_for_lifts_its_block() {
    let test = Test::new().config("enable = [\"workflow\"]").with_task_file("# T\nState: blocked\n");
    test.send(":post :edit a.rs").silent();
    test.send(":event Stop").decided("block", "rhook task move BLOCKED");
    test.task(&["move", "BLOCKED", "-m", "No API key"]).success();
    test.send(":event Stop").silent();
}

#[test]
fn the_wording_changes_without_a_build() {
    let lifecycle = fs::read_to_string(format!("{CHECKOUT}/stdlib/workflow/lifecycle.rhai")).unwrap();
    let test = Test::new().config("enable = [\"workflow\"]").with_task(&[]);
    test.write(
        "~/.claude/hooks/stdlib/workflow/lifecycle.rhai",
        lifecycle.replace("Start it before", "Ask Sam before"),
    );
    assert!(test.send(":prompt Go on").context().contains("Ask Sam before you edit"));
}

#[test]
fn trying_an_event_changes_no_task() {
    let test = Test::new().repo().config("enable = [\"workflow\"]").with_task(&[]);
    let response = json!({ "tool_response": { "stdout": "https://github.com/acme/shop/pull/7\n" } });
    let event = test.event(":post gh pr create --fill", response).to_string();
    test.write("event.json", &event);
    test.rhook(&["try", "--event", "event.json"]).success();
    assert!(!test.read(FILE).contains("pull/7"));
    test.send_raw(event).success();
    assert!(test.read(FILE).contains("- Issue: 12\n- PR: https://github.com/acme/shop/pull/7\n"));
}

#[test]
fn an_edit_that_reaches_the_project_through_a_link_counts() {
    let test = Test::new().repo().config("enable = [\"workflow\"]\n");
    symlink(&test.project, test.path("~/link")).unwrap();
    test.rhook(&["task", "new", "Fix login", "--ac", "It works"]).success();
    let edit = format!(":edit {}", test.path("~/link/a.rs").display());
    assert!(test.send(&edit).context().contains("start it first"));
    test.send(&format!(":post {edit}")).silent();
    assert!(test.send(":event Stop").reason().contains("never started"));
}
