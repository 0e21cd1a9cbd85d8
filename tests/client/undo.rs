//! An agent loses a file that the test made, is told, and gets it back.

use crate::driver::bash;
use crate::{assert_has, assert_lacks, scratch};

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn an_agent_deletes_a_file_is_told_and_gets_it_back() {
    let test = scratch().repo().file("notes.md", "a day of work\n").program("tidy", "rm notes.md; exit 3");
    assert_lacks(&test.play([bash("cp notes.md ../notes.md && rm notes.md")]).heard(), "rhook undo");
    test.write("notes.md", test.read("~/notes.md"));
    test.install(&[]);

    // The second slip is one that cannot be read, and it fails.
    let tidy = test.path("~/bin/tidy");
    for slip in ["rm notes.md", tidy.to_str().unwrap()] {
        let mut session = test.session();
        let heard = session.turn("Tidy up.", [bash(slip)]).heard();
        assert_has(&heard, "This call removed the only copy of notes.md");
        assert!(!test.has("notes.md"));

        let advice = heard.split('`').find(|part| part.starts_with("rhook undo")).unwrap();
        assert_has(&session.turn("Get it back.", [bash(advice)]).heard(), "Restored 1 item.");
        assert_eq!(test.read("notes.md"), "a day of work\n");
        session.finish();
    }
}
