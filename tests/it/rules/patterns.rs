use crate::support::{CHECKOUT, Test};
use std::fs;

const RULES: &str = "//! unless: * --dry-run
//! rule: wipe deny Archive it.
//! match: acme|acme-* wipe|purge
// A comment.
//! match: acme tenant ... delete --force
//! unless: acme wipe scratch
//! rule: pause ask Tell the others.
//! match: acme pause
";

fn check_verdicts(test: &Test) {
    test.bash("ls; env A=1 acme-eu purge shop").denied("wipe: `env A=1 acme-eu purge shop`. Archive it.");
    test.bash("acme tenant eu shop delete --force").denied("wipe");
    test.bash("acme pause scratch").asked("pause");
    for command in ["acme wipe scratch", "acme pause --dry-run", "acme tenant shop delete", "echo acme wipe"] {
        test.bash(command).silent();
    }
}

#[test]
fn a_header_of_patterns_is_a_whole_module_or_hook() {
    let hook = format!("//! id: pre:bash:acme\n//! on: PreToolUse(Bash)\n{RULES}");
    let saved_on_windows = format!("\u{feff}{}\r\n\r\n", hook.replace('\n', "\r\n"));
    for test in [
        Test::new().file("~/.claude/hooks/stdlib/rules/dangerous-command/acme.rhai", RULES),
        Test::new().user_hook("acme", &hook),
        Test::new().user_hook("acme", &saved_on_windows),
    ] {
        check_verdicts(&test);
        test.rhook(&["check"]).success();
    }
}

#[test]
fn a_hook_that_imports_a_module_of_patterns_calls_its_check() {
    let test = Test::new().hook(r#"import "rules/dangerous-command/clouds" as clouds; clouds::check(commands()[0]);"#);
    test.bash("terraform destroy").asked("destroy-cloud");
    test.bash("ls; terraform destroy").silent();
}

#[test]
fn patterns_that_could_never_fire_are_a_fault() {
    for (lines, message) in [
        ("//! match: acme\n", "`match` needs a `rule` line above it"),
        ("//! rule: a ask B.\n//! match: --force\n", "a pattern starts with the bare name of a program"),
        ("//! rule: a ask B.\n//! match: ./acme wipe\n", "a pattern starts with the bare name of a program"),
        ("//! rule: a ask B.\n//! match: acme\nprint(1);", "call `report_matches(cmd)`"),
    ] {
        Test::new().user_hook("acme", &format!("//! on: PreToolUse(Bash)\n{lines}")).bash("ls").asked(message);
    }
}

/// A user's copy of a module is chosen by its own header, and a shipped one by the index that the build made.
#[test]
fn the_index_chooses_as_the_headers_do() {
    let test = Test::new();
    for family in fs::read_dir(format!("{CHECKOUT}/stdlib/rules")).unwrap().flatten() {
        for file in fs::read_dir(family.path()).into_iter().flatten().flatten() {
            let name = format!("{}/{}", family.file_name().display(), file.file_name().display());
            test.write(&format!("~/.claude/hooks/stdlib/rules/{name}"), fs::read(file.path()).unwrap());
        }
    }
    test.rhook(&["test", &format!("{CHECKOUT}/tests/cases")]).success();
}

#[test]
fn no_line_of_rhai_is_wider_than_120_columns() {
    let mut wide = Vec::new();
    for folder in ["scripts", "stdlib", "cookbook", "tests/scenarios"] {
        let names = rhook::sys::files::walk(&format!("{CHECKOUT}/{folder}")).unwrap();
        assert!(!names.is_empty());
        for name in names.iter().filter(|name| name.ends_with(".rhai")) {
            let source = fs::read_to_string(format!("{CHECKOUT}/{folder}/{name}")).unwrap();
            let numbers = source.lines().zip(1..).filter(|(line, _)| line.chars().count() > 120);
            wide.extend(numbers.map(|(_, number)| format!("{folder}/{name}:{number}")));
        }
    }
    assert_eq!(wide, [""; 0]);
}
