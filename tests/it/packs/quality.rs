use super::{assert_has, project, trusted, written};
use crate::support::Test;
use serde_json::json;

const PROGRAMS: &str = r#"
[auto-format]
timeout_s = 1
commands = { "*.py" = ["tidy", "{file}"] }
[typecheck]
timeout_s = 1
commands = { "*.py" = ["lint", "{file}"] }
"#;

fn with_programs() -> Test {
    trusted(project(&["auto-format", "typecheck"], PROGRAMS))
}

#[test]
fn the_formatter_runs_before_the_checker_and_gets_the_name_as_one_word() {
    let test = with_programs()
        .program("tidy", r#"[ $# = 1 ] && printf tidy > "$1""#)
        .program("lint", r#"echo "$1:1: error: saw $(cat "$1")"; exit 1"#);
    assert_eq!(
        written(&test, "a; b.py", "messy").context().lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(),
        [
            "[post:edit:auto-format] tidy reformatted a; b.py.",
            "[post:edit:typecheck] lint found 1 error:",
            "a; b.py:1: error: saw tidy",
        ]
    );
}

#[test]
fn a_missing_failing_or_hanging_program_is_reported_once_and_blocks_nothing() {
    let faults = [(None, "is not installed"), (Some("echo broken >&2; exit 3"), "failed: broken")];
    let worse = [(Some("kill -KILL $$"), "failed: exit code 137"), (Some("sleep 600 & wait"), "timed out after 1 s")];
    for (body, report) in faults.into_iter().chain(worse) {
        let test =
            body.into_iter().fold(with_programs(), |test, body| test.program("tidy", body).program("lint", body));
        let first = written(&test, "a.py", "x = 1\n");
        assert_eq!((first.verdict().as_str(), first.context().matches(report).count()), ("none", 2), "{first:?}");
        written(&test, "a.py", "x = 2\n").silent();
        assert_eq!(test.read("a.py"), "x = 2\n");
    }
}

#[test]
fn a_flood_of_errors_is_cut_and_its_total_is_not_claimed() {
    let test = with_programs()
        .program("tidy", "")
        .program("lint", r"seq 9000 | sed 's/.*/a.py:&: error: this is not the type that is wanted/'; exit 1");
    let told = written(&test, "a.py", "").context();
    assert!(told.contains("lint found at least ") && told.lines().count() == 11, "{told}");
}

#[test]
fn nothing_runs_without_trust() {
    let test =
        project(&["auto-format", "typecheck"], PROGRAMS).program("tidy", "touch ran").program("lint", "touch ran");
    assert_has(&written(&test, "a.py", "").notice(), "`rhook trust`");
    assert!(!test.path("ran").exists());

    let test = trusted(test);
    written(&test, "a.py", "").silent();
    assert!(test.path("ran").exists());
}

#[test]
fn ignored_files_and_links_out_of_the_project_are_not_formatted() {
    let test =
        with_programs().program("tidy", r#"printf tidy > "$1""#).program("lint", "").file(".gitignore", "gen/\n");
    test.write("~/outside.py", "");
    std::os::unix::fs::symlink(test.path("~/outside.py"), test.path("link.py")).unwrap();
    for path in ["gen/a.py", "link.py"] {
        written(&test, path, "messy").silent();
        assert_eq!(test.read(path), "messy");
    }
}

#[test]
fn a_project_that_is_reached_through_a_link_is_checked() {
    let mut test = project(&["typecheck"], PROGRAMS).program("lint", r#"echo "$PWD/a.py:1: error: wrong"; exit 1"#);
    std::os::unix::fs::symlink(&test.project, test.path("~/link")).unwrap();
    test.project = test.path("~/link");
    assert_has(&written(&trusted(test), "a.py", "").context(), "\na.py:1: error: wrong");
}

#[test]
fn a_second_slow_check_stays_out_while_the_first_runs() {
    let checker = "echo run >> runs; until [ -e go ]; do sleep 0.05; done; echo 'b.py:1: error: wrong'; exit 1";
    let test = project(&["slow-typecheck"], "[slow-typecheck]\ncommands = { \"*.py\" = [\"lint\"] }");
    let test = trusted(test).program("lint", checker).env("OCTO_HOOK_PROFILE", "strict");
    std::thread::scope(|scope| {
        let first = scope.spawn(|| written(&test, "a.py", ""));
        while !test.path("runs").exists() && !first.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let second = written(&test, "c.py", "");
        test.write("go", "");
        second.silent();
        assert_has(&first.join().unwrap().context(), "b.py:1");
    });
    assert_eq!(test.read("runs"), "run\n");
}

#[test]
fn only_a_commit_of_trivial_files_needs_no_review() {
    let test = project(&["simplify-guard"], "").file("CHANGELOG.md", "1").file("a.rs", "1").file("changelog.rs", "1");
    test.git(&["add", "."]);
    test.git(&["commit", "-qm", "Start"]);
    for path in ["CHANGELOG.md", "web/yarn.lock", "a.rs", "changelog.rs"] {
        test.write(path, "2");
    }
    test.git(&["add", "CHANGELOG.md", "web"]);
    test.bash("git commit -m Release").silent();
    for command in ["git commit -am Release", "git add a.rs && git commit -m Release", "git commit -m x changelog.rs"] {
        test.bash(command).denied("Run /simplify");
    }
    test.git(&["rm", "-qf", "a.rs"]);
    test.bash("git commit -m Release").denied("Run /simplify");
}

#[test]
fn a_review_is_void_after_a_commit_and_in_another_worktree() {
    let test = project(&["simplify-guard"], "");
    test.git(&["commit", "-qm", "Start", "--allow-empty"]);
    test.git(&["worktree", "add", "-q", "../other"]);
    test.send(r#":post :tool Skill {"skill": "simplify"}"#).silent();
    test.send_with("git commit -m x", json!({"cwd": test.path("~/other")})).denied("Run /simplify");
    test.bash("git commit -m x").silent();
    test.git(&["commit", "-qm", "Next", "--allow-empty"]);
    test.bash("git commit -m x").denied("Run /simplify");
}

#[test]
fn a_commit_is_not_refused_where_no_review_can_be_recorded() {
    let state = if cfg!(target_os = "macos") { "~/Library" } else { "~/.local" };
    let test = project(&["simplify-guard", "test-reminder"], "").file(state, "Not even root can write below a file.");
    assert_has(&test.send(r#":post :tool Skill {"skill": "simplify"}"#).notice(), "cannot be written");
    let commit = test.bash("git commit -m x");
    assert_eq!(commit.verdict(), "none");
    assert_has(&commit.notice(), "not checked for a review");
    written(&test, "a.py", "x").silent();
}
