//! auto-format loses nothing, whatever the formatter, the disk or another writer does.

use super::{assert_has, project, trusted, written};
use crate::support::{RHOOK, Test};
use serde_json::json;
use std::fs;
use std::os::unix::fs::PermissionsExt;

/// A formatter of the user's own, which rewrites the file `$1`.
fn own(body: &str) -> Test {
    let config = "[auto-format]\ntimeout_s = 60\ncommands = { \"*.py\" = [\"tidy\", \"{file}\"] }";
    trusted(project(&["auto-format"], config).program("tidy", body))
}

/// A detected one, which reads the text from its input or else the file `a.py`.
fn detected(body: &str) -> Test {
    let prelude = r#"case "$*" in *--stdin*) text=$(cat);; *) text=$(cat a.py); exec > a.py;; esac"#;
    trusted(project(&["auto-format"], "").file("ruff.toml", "").program("ruff", &format!("{prelude}\n{body}")))
}

#[track_caller]
fn assert_holds_only(test: &Test, text: &str) {
    assert_eq!(test.read("a.py"), text);
    let names = fs::read_dir(&test.project).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.filter(|name| ![".git", "ruff.toml"].contains(&name.as_str())).collect::<Vec<_>>(), ["a.py"]);
}

#[test]
fn a_line_that_is_added_while_the_formatter_runs_is_kept() {
    let test = own(r#"text=$(cat "$1"); echo later >> a.py; echo "$text " > "$1""#);
    written(&test, "a.py", "x=1\n").silent();
    assert_holds_only(&test, "x=1\nlater\n");
    let test = detected(r#"echo later >> a.py; echo "$text ""#);
    written(&test, "a.py", "x=1\n").silent();
    assert_holds_only(&test, "x=1\nlater\n");
}

#[test]
fn a_formatter_that_stops_halfway_or_gives_nothing_changes_nothing() {
    for end in ["printf x; exit 1", "printf x; kill -KILL $$", "exit 0"] {
        for test in [own(&format!("exec > \"$1\"; {end}")), detected(end)] {
            assert!(!written(&test, "a.py", "x=1\n").context().contains("reformatted"));
            assert_holds_only(&test, "x=1\n");
        }
    }
}

#[test]
fn what_a_formatter_prints_beside_the_code_does_not_get_into_the_file() {
    for body in [r#"echo Loading plugins; echo "$text""#, r#"echo "$text" | sed s/✔/√/"#] {
        let test = detected(body);
        written(&test, "a.py", "x='✔'\n").silent();
        assert_holds_only(&test, "x='✔'\n");
    }
}

#[test]
fn a_disk_without_room_leaves_the_file_whole() {
    let text = "x=1\n".repeat(5000);
    for test in [own(r#"text=$(cat "$1"); echo "$text " > "$1""#), detected(r#"echo "$text ""#)] {
        test.write("a.py", &text);
        let event = test.event(":post :edit a.py", json!({})).to_string();
        let mut limited = test.command("sh");
        limited.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$0" run"#, RHOOK]);
        let output = test.output(&mut limited, event.as_bytes());
        assert_holds_only(&test, &text);
        assert_has(&output.notice(), "a.py was left unformatted: ");
        assert_eq!(output.context(), "");
    }
}

#[test]
fn the_mode_the_byte_order_mark_and_hard_links_are_kept() {
    let test = detected(r#"echo "$text ""#).file("a.py", "");
    fs::set_permissions(test.path("a.py"), fs::Permissions::from_mode(0o750)).unwrap();
    assert_has(&written(&test, "a.py", "\u{feff}x=1\n").context(), "ruff reformatted a.py");
    assert_holds_only(&test, "\u{feff}x=1 \n");
    assert_eq!(fs::metadata(test.path("a.py")).unwrap().permissions().mode() & 0o777, 0o750);

    fs::hard_link(test.path("a.py"), test.path("~/twin.py")).unwrap();
    written(&test, "a.py", "x=2\n").success();
    assert_eq!(test.read("a.py"), test.read("~/twin.py"));
}
