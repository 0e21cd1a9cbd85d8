//! What most hooks on shell commands come to do.

use crate::support::Test;

fn hook(header: &str, code: &str) -> Test {
    Test::new().hook(format!("//! id: pre:bash:job\n//! on: PreToolUse\n{header}\n{code}"))
}

#[track_caller]
fn check(test: &Test, denied: &[&str], passed: &[&str]) {
    for (lines, verdict) in [(denied, "deny"), (passed, "none")] {
        lines.iter().for_each(|line| assert_eq!(test.bash(line).verdict(), verdict, "{line}"));
    }
}

#[test]
fn a_program_is_replaced_by_several_words_where_they_can_stand() {
    let test = hook("", r#"deny(`<${replace_program("pytest", "uv run pytest") ?? "nothing"}>`);"#);
    for (line, expected) in [
        ("pytest -q pytest.ini", "uv run pytest -q pytest.ini"),
        ("nice pytest; sh -c 'pytest -x'", "nice uv run pytest; sh -c 'uv run pytest -x'"),
        ("uv run pytest && pytest", "uv run pytest && uv run pytest"),
        ("python -m pytest", "nothing"),
        ("python3 -mpytest", "nothing"),
        ("sh -c pytest", "nothing"),
        ("'pytest' -q", "nothing"),
    ] {
        test.bash(line).denied(&format!("<{expected}>"));
    }
    let test = hook("", r#"deny(`<${replace_program("pip", "PIP3") ?? "nothing"}>`);"#);
    test.bash("pip list").denied("<PIP3 list>");
    test.bash("python -m pip list").denied("<nothing>");
}

#[test]
fn a_bad_replacement_is_an_error() {
    for bad in ["", "a; b", "a 'b'", "CI=1 a"] {
        hook("", &format!(r#"let line = replace_program("pip", "{bad}");"#)).bash("pip list").asked("plain words");
    }
}

#[test]
fn a_glob_for_a_folder_takes_its_loss() {
    for glob in ["**/migrations/**", "migrations/**", "./db/migrations/**", "./d*/migrations/**"] {
        let code = format!(r#"if targets().some(|it| it.may_match(["{glob}"])) {{ deny("Kept."); }}"#);
        let test = hook(&format!("//! files: write,delete,move {glob}"), &code);
        check(
            &test.file("db/migrations/1.sql", "").file("db/seeds/1.sql", ""),
            &["rm -r db/migrations", "rm -rf db", "mv db old", "git mv db old", "rm -r *", "find db -delete"],
            &["rm -r db/seeds", "rm db", "ls db", "cp -r db old", "mv a db", "find . -name '*.pyc' -delete"],
        );
    }
}

#[test]
fn a_script_is_matched_behind_its_interpreter() {
    let patterns = "//! rule: freeze deny Frozen.\n//! match: deploy.sh|ship.py prod --now";
    let code = r#"if commands("deploy.sh|ship.py prod --now").len == 1 { deny("Frozen."); }"#;
    for test in [hook("//! programs: deploy.sh ship.py", code), hook(patterns, "")] {
        check(
            &test.file("ci/deploy.sh", "echo hi\n"),
            &["bash -e ci/deploy.sh prod --now", ". ./deploy.sh --now prod", "env python3 -u ship.py prod --now"],
            &["bash ci/deploy.sh test --now", "bash -n ci/deploy.sh prod --now", "bash lint.sh deploy.sh prod --now"],
        );
    }
}

#[test]
fn a_commit_or_tag_gives_its_message() {
    let test = hook("", r#"deny(`<${json_string(commands("git")[0].body)}>`);"#).file("message", "saved");
    for (line, expected) in [
        ("git commit -qam one --message=two", r#""one\n\ntwo""#),
        ("git commit -F - <<'END'\none\nEND", r#""one\n""#),
        ("git commit -m \"$(cat <<'END'\none\nEND\n)\"", r#""one""#),
        ("echo one > new; git commit --file=new", r#""one\n""#),
        ("git tag -a v1 -F message", r#""saved""#),
        ("git tag v1 -m one", r#""one""#),
        ("git commit --amend --no-edit", "null"),
    ] {
        test.bash(line).denied(&format!("<{expected}>"));
    }
}
