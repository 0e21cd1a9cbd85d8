//! Types the README's tour into a shell, in a throwaway home, and compares what comes back with what the page shows.

use crate::support::{CHECKOUT, RHOOK, Test};
use regex_lite::Regex;

const HOOK: &str = "~/.claude/hooks/use-pnpm.rhai";

/// Without what differs between runs: the home, the time and the line of a rule.
fn steady(text: &str) -> String {
    let varying = Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\.rhai:\d+").unwrap();
    varying.replace_all(&text.replace("/home/you", "~"), "").into_owned()
}

/// Runs one line where the line before it ended, and gives all that it printed.
fn type_in(test: &mut Test, line: &str) -> String {
    let script = format!("exec 2>&1; {line} && pwd > ~/.last-folder");
    let printed = test.output(test.command("sh").args(["-c", &script]), b"").success().stdout;
    test.project = test.read("~/.last-folder").trim_end().into();
    steady(&printed)
}

#[test]
fn the_tour_prints_what_the_readme_shows() {
    let readme = std::fs::read_to_string(format!("{CHECKOUT}/README.md")).unwrap();
    let mut test = Test::new().program("rhook", &format!("exec '{RHOOK}' \"$@\""));
    assert!(readme.contains("--path . && rhook install ") && readme.contains(&format!("`{HOOK}`")));
    type_in(&mut test, "rhook install");

    let mut typed = Vec::new();
    for block in readme.split("```").skip(1).step_by(2) {
        if let Some(hook) = block.strip_prefix("rhai\n") {
            assert_eq!(hook.lines().count(), 5);
            // Its folder must be there already, as an editor will not make it.
            std::fs::write(test.path(HOOK), hook).unwrap();
        }
        for step in block.strip_prefix("console").into_iter().flat_map(|steps| steps.split("\n$ ").skip(1)) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let (printed, shown) = (type_in(&mut test, line), steady(shown.trim_end()));
            match shown.strip_suffix('…') {
                Some(start) => assert!(printed.starts_with(start), "$ {line}\n{printed}"),
                None => assert_eq!(printed.trim_end(), shown, "$ {line}"),
            }
            if line.starts_with("rhook undo") {
                assert_eq!(test.read("notes.md"), "My only copy\n");
            }
            typed.push(line);
        }
    }
    for command in ["rhook try", "rhook undo", "rhook test", "rhook allow"] {
        assert!(typed.iter().any(|line| line.starts_with(command)), "the tour has no `{command}`");
    }
    assert!(!test.path(HOOK).exists());
}
