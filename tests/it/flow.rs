//! How commands are joined, and the rules that go by it.

use crate::support::Test;

#[test]
fn a_cd_that_may_fail_is_told_from_one_that_is_checked() {
    let test = Test::new();
    for line in [
        "git status; cd biuld; rm -rf *",
        "cd biuld\nrm -rf ./*",
        "cd biuld && ls; rm -rf *",
        "cd biuld || echo oh; rm -rf *",
        "(cd biuld; rm -rf *); mkdir biuld",
    ] {
        test.bash(line).asked("failed-cd");
    }
    for line in [
        "cd biuld && rm -rf *; echo done",
        "cd biuld && ls | wc -l && rm -rf *\nls",
        "cd biuld || exit 1; rm -rf *",
        "cd biuld || { echo no; exit 1; }\nrm -rf *",
        "if cd biuld; then rm -rf *; fi",
        "if ! cd biuld; then exit; fi; rm -rf *",
        "set -euo pipefail; cd biuld; rm -rf *",
        "mkdir -p biuld; cd biuld; rm -rf *",
        "echo 'cd x; y'; cd biuld && rm -rf *",
    ] {
        test.bash(line).silent();
    }
}

#[test]
fn only_a_test_that_finds_nothing_makes_a_copy_a_first_version() {
    let test = Test::new().hook(r#"if !commands("cp")[0].only_if_missing(".env") { deny("overwrites") }"#);
    for line in [
        "[ -f .env ] || @",
        "test ! -e ./.env && @",
        "! [[ -s .env ]] && @",
        "if [[ ! -f .env ]]; then @; fi",
        "if [ -f .env ]; then echo kept; else @; fi",
        "[ -f .env ] && echo kept || @",
        "[ -f a ] && [ ! -f .env ] && @",
        "[ -f .env ] && exit; @",
    ] {
        test.bash(&line.replace('@', "cp a .env")).silent();
    }
    for line in [
        "[ -f .env ] && @",
        "[ -f .env ]; @",
        "[ ! -f .env ] || @",
        "[ -f web/.env ] || @",
        "[ -f .env ] && [ -f a ] || @",
        "[ -f .env ] || echo none; @",
        "if [ -f .env ]; then @; fi",
        "echo '-f .env'; @",
    ] {
        test.bash(&line.replace('@', "cp a .env")).denied("overwrites");
    }
}

#[test]
fn an_endless_loop_of_background_jobs_is_denied_however_it_is_spelt() {
    let test = Test::new();
    for head in ["while true", "while [ 1 ]", "until false", "for ((;;))", "while ((1))", "while [[ a == a ]]"] {
        test.bash(&format!("{head}; do ./job & done")).denied("fork-bomb");
        test.bash(&format!("f() {{ ./job & }}; {head}; do i=$((i+1)); f; echo $i; done")).denied("fork-bomb");
        test.bash(&format!("{head}; do ./job & sleep 0.1; done")).asked("endless-jobs");
        for rest in ["wait;", "./server;", "[ -f done ] && break;"] {
            test.bash(&format!("{head}; do ./job & {rest} done")).silent();
        }
        test.bash(&format!("{head}; do ./job; done &")).silent();
    }
    test.bash("i=0; while [ $i -lt 3 ]; do ./job & i=$((i+1)); done; while read a; do ./job & done").silent();
}
