//! An approval cannot rest on an empty list of commands.

use crate::support::Test;

#[test]
fn an_approver_of_commands_approves_no_other_tool() {
    for script in [
        r#"if commands().all(|cmd| cmd.name == "ls") { allow(`${tool_name()} is safe.`); }"#,
        r#"for cmd in commands() { if cmd.name != "ls" { return; } } allow("Safe.");"#,
        r#"if tool_name() == "Write" && file_path().ends_with(".log") || !commands().some(|cmd| cmd.name != "ls") {
            allow("Safe.");
        }"#,
    ] {
        let test = Test::new().hook(script);
        assert_eq!(test.bash("ls").verdict(), "allow");
        assert!(test.send(":write ~/.bashrc x").decided("none", "").notice().contains("`commands()`"));
        test.send(":tool mcp__notes__delete").decided("none", "");
    }
}

#[test]
fn a_tool_that_is_picked_out_by_name_can_still_be_allowed() {
    let script = r#"for cmd in commands() { if cmd.name == "npm" { deny("No."); } }
        if tool_name() == "Read" { allow("Reading is free."); }"#;
    assert_eq!(Test::new().hook(script).send(":read a.txt").verdict(), "allow");
}
