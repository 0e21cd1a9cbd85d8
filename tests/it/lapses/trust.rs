//! Trust belongs to a repository and to content.

use crate::support::{Output, Test};
use serde_json::json;
use std::fs;

const TEAM: &str = ".claude/hooks/team.rhai";

fn denying(id: &str, reason: &str) -> String {
    format!("//! id: pre:bash:{id}\n//! on: PreToolUse(Bash)\nif command() == \"{id}\" {{ deny(\"{reason}\"); }}\n")
}

fn commit(test: &Test) {
    test.git(&["add", "-A"]);
    test.git(&["commit", "-qm", "Hooks", "--allow-empty"]);
}

fn trusted_repo() -> Test {
    let test = Test::new().repo().file(TEAM, denying("team", "First."));
    commit(&test);
    test.rhook(&["trust"]).success();
    test
}

fn add_worktree(test: &Test) {
    test.git(&["worktree", "add", "-q", "../linked", "-b", "linked"]);
}

fn in_worktree(test: &Test, command: &str) -> Output {
    test.send_with(command, json!({"cwd": test.path("~/linked")}))
}

fn trust_in_worktree(test: &Test, options: &[&str]) -> Output {
    let mut command = test.command(crate::support::RHOOK);
    test.output(command.arg("trust").args(options).current_dir(test.path("~/linked")), b"").success()
}

#[test]
fn the_trusted_copy_keeps_running_and_the_user_is_told_once() {
    let test = trusted_repo().file(TEAM, denying("team", "Second.")).file(".claude/hooks/b.rhai", denying("b", "B."));
    assert!(test.bash("team").denied("First.").notice().contains("the trusted copy keeps running"));
    assert_eq!(test.bash("team").denied("First.").notice(), "");
    test.bash("b").silent();

    let shown = test.rhook(&["trust", "--dry-run"]).success().stdout;
    assert!(shown.contains("b.rhai (new)") && shown.contains("team.rhai (changed)"), "{shown}");
    assert!(shown.contains("\n-if command() == \"team\" { deny(\"First.\"); }\n+if"), "{shown}");
    test.bash("team").denied("First.");
    assert!(test.rhook(&["trust"]).success().stdout.contains("+if command() == \"team\" { deny(\"Second.\"); }"));
    test.bash("team").denied("Second.");
}

#[test]
fn every_trusted_version_stays_trusted_until_it_is_revoked() {
    let test = trusted_repo();
    test.git(&["checkout", "-qb", "next"]);
    test.write(TEAM, denying("team", "Second."));
    commit(&test);
    test.rhook(&["trust"]).success();
    for (branch, reason) in [("feature", "First."), ("next", "Second.")] {
        test.git(&["checkout", "-q", branch]);
        assert_eq!(test.bash("team").denied(reason).notice(), "");
    }
    test.rhook(&["trust", "--revoke"]).success();
    test.git(&["checkout", "-q", "feature"]);
    assert!(test.bash("team").decided("none", "").notice().contains("are not trusted"));
}

#[test]
fn hooks_that_vanish_keep_running_until_that_is_accepted() {
    let test = trusted_repo();
    fs::remove_dir_all(test.path(".claude")).unwrap();
    assert!(test.bash("team").denied("First.").notice().contains("changed since you trusted them"));
    assert!(test.rhook(&["trust"]).success().stdout.contains("team.rhai (removed)"));
    test.bash("team").silent();
}

#[test]
fn a_changed_config_adds_restrictions_at_once_and_lifts_none() {
    let test =
        trusted_repo().file(".claude/hooks/rhook.toml", "disable = ['team']\n[protected-paths]\nextra = ['plan.md']");
    test.bash("team").denied("First.");
    test.bash("cat plan.md").denied("extra-file");
}

#[test]
fn a_switch_does_not_trust_someone_elses_change() {
    let test = trusted_repo().file(TEAM, denying("team", "Second."));
    assert!(test.rhook(&["enable", "--project", "quality"]).success().stdout.contains("rhook trust"));
    test.bash("team").denied("First.");
}

#[test]
fn its_author_tries_a_hook_as_it_is_written() {
    let test = trusted_repo().file(TEAM, denying("team", "Second."));
    assert!(test.rhook(&["try", "--script", "team", "team"]).stdout.contains("Second."));
}

#[test]
fn trust_holds_in_every_worktree_whichever_gave_it() {
    let test = trusted_repo();
    add_worktree(&test);
    assert_eq!(in_worktree(&test, "team").denied("First.").notice(), "");
    test.write(&format!("~/linked/{TEAM}"), denying("team", "Second."));
    in_worktree(&test, "team").denied("First.");
    trust_in_worktree(&test, &[]);
    in_worktree(&test, "team").denied("Second.");
    test.write(TEAM, denying("team", "Third."));
    test.bash("team").denied("First.");
    test.write(TEAM, denying("team", "Second."));
    test.bash("team").denied("Second.");
    trust_in_worktree(&test, &["--revoke"]);
    test.bash("team").decided("none", "");
}

#[test]
fn hooks_that_only_the_main_checkout_has_serve_its_worktrees() {
    let test = trusted_repo().file(".claude/hooks/own.rhai", denying("own", "Untracked."));
    test.rhook(&["trust"]).success();
    add_worktree(&test);
    assert_eq!(in_worktree(&test, "own").denied("Untracked.").notice(), "");
    test.write(&format!("~/linked/{TEAM}"), denying("team", "Second."));
    trust_in_worktree(&test, &[]);
    assert_eq!(in_worktree(&test, "team").reason(), "[pre:bash:team] Second.");
    assert_eq!(in_worktree(&test, "own").denied("Untracked.").notice(), "");
    fs::remove_dir_all(test.path("~/linked/.claude")).unwrap();
    in_worktree(&test, "own").denied("Untracked.");
}

#[test]
fn a_worktree_is_told_of_the_main_checkouts_untrusted_hooks() {
    let test = Test::new().repo();
    commit(&test);
    add_worktree(&test);
    test.write(TEAM, denying("team", "First."));
    assert!(in_worktree(&test, "team").decided("none", "").notice().contains("~/project/.claude/hooks are not"));
    trust_in_worktree(&test, &[]);
    assert_eq!(in_worktree(&test, "team").denied("First.").notice(), "");
}

#[test]
fn a_folder_cannot_borrow_trust_by_claiming_to_be_a_worktree() {
    let test = trusted_repo().user_hook("asks", "//! on: PreToolUse\ncontext(`${is_trusted()}`);");
    add_worktree(&test);
    test.write("~/download/.git", test.read("~/linked/.git"));
    assert!(in_worktree(&test, "ls").context().ends_with("true"));
    assert!(test.send_with("ls", json!({"cwd": test.path("~/download")})).context().ends_with("false"));
}

#[test]
fn a_record_of_the_first_format_still_counts_and_gets_its_copy() {
    for checkout in ["project", "linked"] {
        let test = Test::new().repo().file(TEAM, denying("team", "First."));
        commit(&test);
        add_worktree(&test);
        let root = test.home.join(checkout).to_str().unwrap().to_owned();
        let files = json!({format!("{root}/{TEAM}"): rhook::base::text::sha256(test.read(TEAM))});
        let record = format!("~/.local/state/rhook/trust/{}.json", rhook::env::state::folder_name(&root));
        test.write(&record, json!({"version": 1, "project": root, "files": files}).to_string());
        assert_eq!(test.send_with("team", json!({"cwd": root})).denied("First.").notice(), "");
        test.write(TEAM, denying("team", "Second."));
        test.bash("team").denied("First.");
        test.rhook(&["trust", "--revoke"]).success();
        in_worktree(&test, "team").decided("none", "");
    }
}

#[test]
fn whatever_happens_to_the_files_only_a_trusted_version_runs() {
    let (test, mut random) = (trusted_repo(), fastrand::Rng::with_seed(12));
    let (mut trusted, mut on_disk) = (vec!["First."], "First.");
    for _ in 0..25 {
        if random.u8(..3) == 0 {
            test.rhook(&["trust"]).success();
            trusted.push(on_disk);
        } else {
            on_disk = random.choice(["First.", "A.", "B.", "C.", "D."]).unwrap();
            test.write(TEAM, denying("team", on_disk));
        }
        test.bash("team").denied(if trusted.contains(&on_disk) { on_disk } else { trusted.last().unwrap() });
    }
}

#[test]
fn an_empty_git_folder_is_no_repository() {
    let test = Test::new().repo().user_hook("root", "//! on: PreToolUse\ncontext(project_dir());");
    fs::create_dir_all(test.path("sandboxed/.git")).unwrap();
    assert!(test.send_with("ls", json!({"cwd": test.path("sandboxed")})).context().ends_with("~/project"));
}

#[test]
fn program_facts_neither_need_trust_nor_end_it() {
    let test = Test::new().user_hook("asks", "//! on: PreToolUse\ncontext(`${is_trusted()}`);");
    test.write(".claude/hooks/programs.txt", "tool wraps\n");
    for expected in ["false", "true"] {
        let output = test.bash("ls");
        assert!(output.context().ends_with(expected) && output.notice().is_empty(), "{output:?}");
        assert!(!test.rhook(&["doctor"]).stdout.contains("rhook trust"));
        test.rhook(&["trust"]).success();
    }
}
