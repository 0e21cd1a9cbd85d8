//! Nothing that follows a command hides it, and any text in single quotes is data.
#![no_main]

use rhook::shell::{NoDisk, Problem, Surroundings, analyse};

const AROUND: Surroundings =
    Surroundings { cwd: "/home/a/app", home: "/home/a", temp: "/tmp", project: "/home/a/app", disk: &NoDisk };

libfuzzer_sys::fuzz_target!(|text: &str| {
    let analysis = analyse(&format!("marker\n{text}"), &AROUND);
    let is_seen = analysis.commands.iter().any(|command| command.name() == "marker");
    assert!(is_seen || matches!(analysis.problem, Some(Problem::Limit(_))), "{analysis:?}");

    let quoted = analyse(&format!("echo {}", rhook::base::text::shell_quote(text)), &AROUND);
    assert!(quoted.problem.is_none() && quoted.commands.len() == 1, "{quoted:?}");
});
