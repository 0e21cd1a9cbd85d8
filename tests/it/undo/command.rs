//! `rhook undo` as a person or an agent uses it.

use super::{Session, repository};
use crate::support::Test;

/// The output without its dates.
fn undated(text: &str) -> String {
    regex_lite::Regex::new(r"\d{4}-\d\d-\d\d [\d:]{8}").unwrap().replace_all(text, "TIME").into()
}

fn after_two_losses() -> Test {
    let test = repository("mkdir d; for n in a b c d; do echo $n > d/$n; done; printf 'one\\n\\ttwo\\n' > notes");
    test.call("rm -r d");
    test.call("echo one > notes");
    test
}

#[test]
fn losses_are_listed_newest_first_with_their_call() {
    let test = after_two_losses();
    test.call("rm app.py");
    test.bash("rm -f notes # declined");
    assert_eq!(
        undated(&test.undo("").success().stdout),
        "   2  TIME  echo one > notes\n      changed notes\n   \
         1  TIME  rm -r d\n      deleted d/a, deleted d/b, deleted d/c, and 1 more\n\
         `rhook undo N` brings one back, and `rhook undo --all` lists every save.\n"
    );
    assert!(test.undo("--all").stdout.contains("deleted app.py"));
}

#[test]
fn it_shows_the_plan_and_restores_only_when_told_to() {
    let test = after_two_losses();
    let plan = "   2  TIME  echo one > notes\n      replace  notes\nRestore? [y/N] ";
    assert!(undated(&test.undo("2").failure().stdout).starts_with(plan));
    test.rhook_with(&["undo", "2"], "n\n").failure();
    assert_eq!(test.read("notes"), "one\n");
    let done = test.rhook_with(&["undo", "2"], "y\n").success().stdout;
    assert!(done.contains("Restored 1 item.\nWhat was replaced is saved: `rhook undo 4` brings it back."), "{done}");
    assert_eq!(test.read("notes"), "one\n\ttwo\n");
    assert!(test.undo("2 --yes").success().stdout.starts_with("Nothing to restore"));
}

#[test]
fn an_undo_can_be_undone() {
    let test = after_two_losses();
    test.write("notes", "newer work");
    test.undo("--yes").success();
    test.undo("--yes").success();
    assert_eq!([test.read("notes"), test.read("d/a")], ["one\n\ttwo\n", "a\n"]);
    test.undo("--yes").success();
    assert_eq!(test.read("notes"), "newer work");
}

#[test]
fn it_takes_single_paths_with_or_without_a_number() {
    let test = after_two_losses();
    test.undo("1 d/a --yes").success();
    test.undo("d/c --yes").success();
    assert_eq!(test.sh("ls d").stdout, "a\nc\n");
    assert!(test.undo("1 notes --yes").failure().stderr.contains("save 1 does not have ~/project/notes"));
    assert!(test.undo("nowhere").failure().stderr.contains("no other version of ~/project/nowhere"));
    assert!(test.undo("99").failure().stderr.contains("there is no save 99"));
}

#[test]
fn a_diff_changes_nothing_and_shows_no_secret() {
    let test = after_two_losses().program("tidy", "rm .env");
    assert!(
        test.undo("2 --diff")
            .success()
            .stdout
            .ends_with("--- notes (now)\n+++ notes (saved)\n@@ -1 +1,2 @@\n one\n+\ttwo\n")
    );
    assert_eq!(test.read("notes"), "one\n");

    test.write(".env", "PORT=3000\nDB_PASSWORD=plain-words-9\n");
    test.begin();
    test.call("tidy");
    let shown = test.undo("--diff").success().stdout;
    assert!(shown.contains("+PORT=3000") && !shown.contains("plain-words"), "{shown}");

    let token = format!("{}_{}", "ghp", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    test.write("setup.txt", format!("token {token}\n\x1b[2J"));
    test.call(&format!("rm setup.txt # {token}"));
    let shown = test.undo("--diff").success().stdout;
    assert!(shown.contains("+token") && !shown.contains(&token[4..]) && !shown.contains('\x1b'), "{shown}");
}

#[test]
fn a_file_that_the_call_spared_is_not_taken_back() {
    let test = repository("echo old > a.md; echo old > b.md; touch -d 2020-01-01 a.md");
    test.call("find . -name '*.md' -mtime +30 -delete");
    test.write("b.md", "new");
    test.undo("1 --yes").success();
    assert_eq!([test.read("a.md"), test.read("b.md")], ["old\n", "new"]);
}

#[test]
fn neither_a_declined_call_nor_a_change_of_branch_is_a_loss() {
    let test = repository("git branch old; mkdir d; echo old > d/a; echo two > app.py");
    test.begin();
    test.send_with("rm -rf d", serde_json::json!({"tool_use_id": "declined"})).asked("lose-work");
    test.send(":edit d/a").silent();
    test.write("d/a", "new");
    test.call("git add -A && git commit -qm Two");
    test.call("git checkout -q old").1.silent();
    test.call("git checkout -q main");
    test.call("echo three > new.py; git stash -qu").1.silent();
    assert!(test.undo("").stdout.starts_with("Nothing is lost here."), "{:?}", test.undo(""));
}

#[test]
fn another_project_keeps_its_losses_to_itself() {
    let mut test = after_two_losses();
    test.write("~/other/a", "");
    test.project = test.path("~/other");
    assert!(test.undo("--yes").success().stdout.starts_with("Nothing is lost here."));
    assert!(test.undo("--all").stdout.contains("changed ~/project/notes"));
}

#[test]
fn the_agent_may_undo_but_neither_read_nor_erase_the_store() {
    let test = after_two_losses();
    test.bash("rhook undo 1 --yes").silent();
    for command in
        ["rm -rf STORE", "echo > STORE/saves/1", "cat STORE/objects/*", "grep -r KEY STORE/..", "cp -r STORE x"]
    {
        test.bash(&command.replace("STORE", super::STORE)).denied("");
    }
    assert_eq!(test.sh("find ~/.local/state/rhook/undo -perm /077").success().stdout, "");
}
