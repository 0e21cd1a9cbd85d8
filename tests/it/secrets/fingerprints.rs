//! A fingerprint stays the same, whatever becomes of the state folder.

use crate::support::Test;
use std::fs;

const STATE: &str = if cfg!(target_os = "macos") { "~/Library" } else { "~/.local" };
const SPARE: &str = "~/.claude/rhook-fingerprint-key";

fn showing() -> Test {
    Test::new().hook(r#"context(fingerprint("a"));"#)
}

fn shown(test: &Test) -> String {
    let told = test.bash("ls").context();
    assert!(told.len() > 16, "{told}");
    told
}

#[test]
fn a_fingerprint_outlasts_a_reset_of_the_state() {
    let test = showing();
    let first = shown(&test);
    // The spare key is made from the one in the state, as after an upgrade.
    let _ = fs::remove_file(test.path(SPARE));
    assert_eq!(shown(&test), first);
    fs::remove_dir_all(test.path(STATE)).unwrap();
    assert_eq!(shown(&test), first);
    assert_ne!(shown(&showing()), first);
}

#[test]
fn a_fingerprint_is_the_same_while_the_state_cannot_be_written_and_afterwards() {
    let test = showing().file(STATE, "A file, so that even root cannot write below it.");
    let first = shown(&test);
    assert_eq!(shown(&test), first);
    fs::remove_file(test.path(STATE)).unwrap();
    assert_eq!(shown(&test), first);
}

#[test]
fn a_fingerprint_is_the_same_where_no_key_can_be_kept() {
    let [one, other] = [(); 2].map(|()| showing().file(STATE, "").file(&format!("{SPARE}/in-the-way"), ""));
    assert_eq!(shown(&one), shown(&one));
    assert_ne!(shown(&one), shown(&other));
}

#[test]
fn a_denial_says_why_a_listed_fingerprint_may_not_match() {
    let test = Test::published(super::SECRET_SCAN).config("[secret-scan]\nallow_fingerprints = ['0000000000000000']");
    test.file("one", super::token()).judge("git add one && git commit").denied("no longer matches");
}
