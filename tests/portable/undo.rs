use crate::support::Test;
use serde_json::json;
use std::fs;

/// Announces `command`, lets `effect` do what it would, and reports it done. Gives what the model is told.
fn play(test: &Test, command: &str, effect: impl FnOnce()) -> String {
    assert_ne!(test.bash(command).verdict(), "deny");
    effect();
    test.send(&format!(":post :bash {command}")).context()
}

fn session(test: Test) -> Test {
    let test = test.file("notes.md", "a day\r\nof work\n").file("drafts/deep/ü.bin", [0, 255, 13, 10]);
    for path in ["notes.md", "drafts/deep/ü.bin"] {
        let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000);
        fs::File::options().write(true).open(test.path(path)).unwrap().set_modified(long_ago).unwrap();
    }
    test.send(":event SessionStart").reply();
    test
}

#[test]
fn a_deleted_file_is_reported_and_comes_back_with_and_without_git() {
    for test in [Test::new(), Test::new().with_empty_repository()].map(session) {
        let told = play(&test, "rm notes.md", || fs::remove_file(test.path("notes.md")).unwrap());
        assert!(told.contains("rhook undo"), "{told}");
        assert!(test.rhook(&["undo"]).success().stdout.contains("notes.md"));
        test.rhook(&["undo", "--yes"]).success();
        assert_eq!(test.read("notes.md"), "a day\r\nof work\n");
    }
}

#[test]
fn a_tree_that_powershell_removes_asks_and_comes_back() {
    let test = session(Test::new().with_empty_repository());
    let call = format!(":tool PowerShell {}", json!({ "command": r"Remove-Item -Recurse -Force .\drafts" }));
    test.send(&call).asked("lose-work");
    fs::remove_dir_all(test.path("drafts")).unwrap();
    test.send(&format!(":post {call}")).reply();
    test.rhook(&["undo", "--yes"]).success();
    assert_eq!(fs::read(test.path("drafts/deep/ü.bin")).unwrap(), [0, 255, 13, 10]);
}

#[test]
fn an_overwritten_file_comes_back_and_so_does_what_the_undo_replaced() {
    let test = session(Test::new().with_empty_repository());
    play(&test, "echo new > notes.md", || test.write("notes.md", "new\n"));
    test.rhook(&["undo", "1", "--yes"]).success();
    assert_eq!(test.read("notes.md"), "a day\r\nof work\n");
    test.rhook(&["undo", "2", "--yes"]).success();
    assert_eq!(test.read("notes.md"), "new\n");
}
