//! In zsh, PowerShell and cmd, nothing that follows a command hides it, and PowerShell's single quotes hold any text.
#![no_main]

use rhook::model::Dialect;
use rhook::shell::{NoDisk, Surroundings, analyse_in};

const AROUND: Surroundings =
    Surroundings { cwd: "D:/app", home: "C:/Users/a", temp: "C:/Temp", project: "D:/app", disk: &NoDisk };

libfuzzer_sys::fuzz_target!(|text: &str| {
    for dialect in [Dialect::Zsh, Dialect::PowerShell, Dialect::Cmd] {
        let analysis = analyse_in(dialect, &format!("marker\n{text}"), &AROUND);
        let is_seen = analysis.commands.iter().any(|command| command.name() == "marker");
        assert!(is_seen || analysis.problem.is_some(), "{dialect:?} {analysis:?}");
    }

    let quoted = text.replace(['\'', '‘', '’', '‚', '‛'], "''");
    let analysis = analyse_in(Dialect::PowerShell, &format!("Write-Host '{quoted}'"), &AROUND);
    assert!(analysis.commands.len() == 1 || analysis.problem.is_some(), "{analysis:?}");
});
