//! programs: Stop-Process taskkill wmic
//! example: deny  pwsh -c 'Get-Process | Stop-Process -Force'
//! example: ask   pwsh -c 'Get-Process node | Stop-Process'
//! example: none  pwsh -c 'Get-Process node | Where-Object Path -like *shop* | Stop-Process'
//! example: none  taskkill //F //PID 4321
//!
//! Ending processes on Windows. `signals` and `processes` declare the rules.

fn check(cmd) {
    if cmd.has_effect("signal-all") { return report("kill-everything", cmd); }
    for written in names(cmd) {
        import "rules/dangerous-command/processes" as processes;
        let name = written.to_lower().regex_replace(#"^[*%]+|(\.exe|[*%])+$"#, "");
        if name in ["", "csrss", "lsass", "smss", "wininit", "winlogon", "services", "svchost"] {
            return report("kill-everything", cmd);
        } else if processes::is_common(name) || name in ["pwsh", "powershell", "cmd", "explorer", "devenv", "wsl"] {
            return report("kill-by-name", cmd);
        }
    }
}

/// The names by which it picks processes, unless something else narrows the choice.
private fn names(cmd) {
    if cmd.name == "taskkill" {
        let filters = cmd.values("-fi").map(|filter| name_in(filter));
        return if () in filters { [] } else { cmd.values("-im") + filters };
    } else if cmd.name == "wmic" {
        let ends = cmd.matches("wmic process ... delete|terminate");
        return if ends { [name_in(cmd.operands.join(" "))].filter(|name| name != ()) } else { [] };
    }
    // A program that is only known at run time may take these words for anything.
    if !cmd.name.is_known() { return []; }
    let filters = commands("Where-Object|Get-CimInstance|Get-WmiObject");
    let filter = filters.filter(|other| other.index < cmd.index && other.index >= cmd.index - 3).last();
    let names = if filter == () { cmd.operands } else { [name_in(filter.source)] };
    names.filter(|name| name != () && name != "")
}

private fn name_in(condition) {
    if condition.regex_match(#"(?i)\band\b"#) { return; }
    condition.regex_captures(#"(?i)name\s*(?:=|-?eq|-?like|-match)\s*['"]?([\w.*%]+)"#).get(1)
}
