//! A hundred scripts, of which one matches: in the hooks folder, in ten packs, and in a project.

use crate::inputs::{installed, one};
use crate::measure::{Row, Table};
use crate::support::Test;

fn with_scripts(folder_of: impl Fn(usize) -> String) -> Test {
    let test = installed(&[]);
    for index in 0..100 {
        let header = format!("//! id: pre:bash:s{index}\n//! on: PreToolUse(Bash)\n//! programs: tool{index}\n");
        test.write(&format!("{}/s{index}.rhai", folder_of(index)), header + "if command() == \"\" { deny(\"No.\"); }");
    }
    test
}

pub fn rows(table: &Table) {
    let add = |name: &str, test: &Test| {
        table.add(&format!("100 scripts {name}"), "", Row::hook(test, one(test, "tool7 --help", "none")));
    };
    if !table.wants("100 scripts") {
        return;
    }
    add("in the hooks folder", &with_scripts(|_| "~/.claude/hooks".into()));
    let packed = with_scripts(|index| format!("~/pack{}", index / 10));
    (0..10).for_each(|pack| drop(packed.rhook(&["add", &format!("../pack{pack}")]).success()));
    add("in ten packs", &packed);
    let project = with_scripts(|_| ".claude/hooks".into());
    project.rhook(&["trust"]).success();
    add("in a trusted project", &project);
    project.write(".claude/hooks/rhook.toml", "# Changed.\n");
    add("from a project's trusted copy", &project);
}
