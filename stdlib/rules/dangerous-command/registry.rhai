//! programs: Remove-Item Remove-ItemProperty Set-ItemProperty New-ItemProperty Clear-ItemProperty
//! programs: reg regedit diskpart Remove-CimInstance Remove-WmiObject method.Delete
//! rule: wipe-registry deny This deletes a whole tree of the registry that Windows or every program needs.
//!   Name the one key that you mean.
//! rule: change-registry ask This deletes from the registry or changes it for the whole machine, and there is no undo.
//!   Export the key first (`reg export`), or let the user do it.
//! example: deny  reg delete 'HKLM\SOFTWARE' //f
//! example: deny  pwsh -c 'Get-CimInstance Win32_ShadowCopy | Remove-CimInstance'
//! example: ask   pwsh -c 'Remove-Item HKCU:\Software\Shop -Recurse'
//! example: none  reg query 'HKLM\SOFTWARE\Microsoft'
//!
//! The registry, and what else Windows keeps outside of files. `windows` declares the rules about disks and backups.

fn check(cmd) {
    if cmd.has_flag("-?") { return; }
    if cmd.name == "diskpart" { return check_diskpart(cmd); }
    if cmd.matches("Remove-CimInstance|Remove-WmiObject|method.Delete") {
        if !commands("Get-CimInstance|Get-WmiObject").some(|it| it.source.regex_match("(?i)shadowcopy")) { return; }
        return report("delete-backups", cmd);
    }
    if cmd.matches(["reg import|restore", "regedit *"]) { return report("change-registry", cmd); }
    let removes = cmd.matches(["reg delete", "Remove-*|Clear-*"]);
    if !removes && cmd.matches("reg") && !cmd.matches("reg add") { return; }
    for operand in cmd.operands.filter(|operand| "hk" in operand.to_lower()) {
        let key = operand.to_lower().regex_replace(#"[\\/]+"#, "/");
        let place = key.regex_replace("^.*?(^|/|::)hk", "hk").regex_replace("/[*]?$", "");
        if !place.regex_match("^hk(lm|cu|cr|u|ey_[a-z_]+)(:|/|$)") { continue; }
        let is_tree = place.regex_match("^[^/]+(/(software(/(microsoft|classes))?|system|sam|security))?$")
            || place.regex_match("/(microsoft/windows( nt)?(/currentversion)?|currentcontrolset(/[a-z]+)?)$");
        if is_tree && cmd.matches(["reg delete !-v", "Remove-Item"]) {
            report("wipe-registry", cmd);
        } else if removes || place.regex_match("^(hklm|hkey_local_machine)|/currentversion/run|/environment$") {
            report("change-registry", cmd);
        }
    }
}

private fn check_diskpart(cmd) {
    let script = cmd.input ?? cmd.written_earlier(cmd.value("-s") ?? "-") ?? "⋯";
    if script.regex_match(#"(?i)\b(clean|format|delete)\b"#) {
        report("erase-drive", cmd);
    } else if !script.is_known() {
        report("repartition", cmd);
    }
}
