//! A call that the user declined has no event after it.

use super::{Session, repository};
use serde_json::json;

#[test]
fn a_declined_call_is_not_blamed_for_the_users_edit() {
    for call in ["git reset --hard", "rm app.py", "sed -i d app.py", "python3 tidy.py", ":write app.py new"] {
        let test = repository("echo two > app.py");
        test.begin();
        test.send_with(call, json!({"tool_use_id": "declined"}));
        test.write("app.py", "the user's edit");
        for _ in ["before the next event", "after it"] {
            assert!(test.undo("--yes").success().stdout.starts_with("Nothing is lost here."), "{call}");
            test.begin();
        }
        assert!(test.undo("--all").stdout.contains("(not seen to run)"), "{call}");
        test.undo("app.py --yes").success();
        assert_eq!(test.read("app.py"), "two\n", "{call}");
    }
}

#[test]
fn a_write_that_ran_is_a_loss_and_so_is_a_deletion_that_was_cut_short() {
    let test = repository("echo mine > notes; echo mine > plan");
    test.begin();
    test.send(":write notes new");
    test.write("notes", "new");
    test.send_with(":write notes new", json!({"hook_event_name": "PostToolUse"}));
    test.bash("rm plan");
    test.sh("rm plan").success();
    test.undo("--yes").success();
    test.undo("--yes").success();
    assert_eq!([test.read("notes"), test.read("plan")], ["mine\n", "mine\n"]);
}
