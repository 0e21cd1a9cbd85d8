//! What is there and cannot be read is a fault, never an empty list.

use crate::support::Test;
use std::fs;

fn link(test: &Test, path: &str) {
    fs::create_dir_all(test.path(path).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(test.path("~/moved"), test.path(path)).unwrap();
}

#[test]
fn a_link_whose_target_has_moved_asks_and_doctor_finds_it() {
    let parts = ["", "/hooks", "/hooks/rhook.toml", "/hooks/a.rhai", "/hooks/stdlib", "/hooks/stdlib/rules"];
    for path in parts.map(|part| format!("~/.claude{part}")).into_iter().chain([".claude/hooks".into()]) {
        let test = Test::new();
        link(&test, &path);
        test.bash("ls").asked(&path);
        test.bash("rm -rf ~").denied("dangerous-command");
        assert!(test.send(":prompt Hello").notice().contains(&path));
        assert!(test.rhook(&["doctor"]).failure().stdout.contains(&path), "{path}");
    }
}

#[test]
fn a_file_in_the_place_of_the_hooks_folder_asks_unless_it_is_empty() {
    Test::new().file("~/.claude/hooks", "deny();").bash("ls").asked("it is a file");
    Test::new().file(".claude/hooks", "").bash("ls").silent();
}

#[test]
fn a_trusted_projects_script_that_cannot_be_read_asks() {
    let test = Test::new().file(".claude/hooks/a.rhai", "//! on: PreToolUse\n");
    test.rhook(&["trust"]).success();
    link(&test, ".claude/hooks/b.rhai");
    test.bash("ls").asked("cannot read ~/project/.claude/hooks/b.rhai");
}

#[test]
fn another_tools_hooks_folder_does_not_hide_the_one_at_the_root() {
    let test = Test::new().repo().file(".claude/hooks/a.rhai", "//! on: PreToolUse\ndeny(\"Root.\");");
    test.rhook(&["trust"]).success();
    test.write("web/.claude/hooks/lint.py", "");
    test.send_with("ls", serde_json::json!({"cwd": test.path("web")})).denied("Root.");
}
