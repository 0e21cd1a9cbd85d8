//! Hooks that are programs, and the programs that merely lie beside them.

use crate::inputs::{installed, one};
use crate::measure::{Row, Table};
use crate::support::Test;

fn with_hooks(count: usize, lines: &str) -> Test {
    let text = |index| format!("#! id: a:b:hook{index}\n#! on: PreToolUse\n#! timeout: 10\n{lines}\n");
    (0..count).fold(installed(&[]), |test, index| test.file(&format!("~/.claude/hooks/{index}.hook"), text(index)))
}

pub fn rows(table: &Table) {
    let add = |name: &str, goal: &str, test: &Test, baseline: Option<&'static str>| {
        let mut row = Row::hook(test, one(test, "ls", "none"));
        if let Some(line) = baseline {
            row.baseline = (" × the hook alone", vec![vec!["/bin/sh", "-c", line]]);
        }
        table.add(name, goal, row);
    };
    add("An adopted hook", "+1.5 ms", &with_hooks(1, "#! command: /bin/true"), Some("/bin/true"));
    add("Three adopted hooks of 1 s", "1", &with_hooks(3, "#! command: sleep 1"), Some("sleep 1"));
    add("An adopted hook for other programs", "", &with_hooks(1, "#! programs: git\n#! command: sleep 1"), None);
    add("An async hook", "", &with_hooks(1, "#! async: true\n#! command: /bin/true"), None);
    for count in [12, 120] {
        let script = "#!/usr/bin/env python3\n# Another tool's hook.\nimport json, sys\n";
        let test =
            (0..count).fold(installed(&[]), |test, index| test.file(&format!("~/.claude/hooks/{index}.py"), script));
        add(&format!("{count} scripts of other tools in the hooks folder"), "", &test, None);
    }
}
