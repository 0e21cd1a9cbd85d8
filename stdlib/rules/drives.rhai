//! A tree on a drive, as Windows, Git Bash or WSL spells it. `rules/dangerous-command/files` declares the rules.

/// Gives `true` if there is no more to say about the target.
fn check(cmd, target) {
    let drive = target.path.regex_captures("^(?:[A-Z]:|/(?:mnt/)?[c-h](?:/|$))").first();
    if drive == () { return false; }
    let system = "{Windows,Program Files,Program Files (x86),ProgramData,Boot,Recovery,System Volume Information}";
    // A variable that is not set is empty, and leaves the root.
    let may_be_root = target.recursive && target.path.regex_match("^[A-Z]:/⋯(/[*]*)*$");
    if may_be_root || target.covers([`${drive}/${system}`, `${drive}/Windows/{System32,SysWOW64,WinSxS}`]) {
        report("wipe-system", cmd);
    } else if target.covers(`${drive}/Users/*/AppData`) {
        report("wipe-home", cmd);
    } else {
        let temps = [`${drive}/Users/*/AppData/Local/Temp`, `${drive}/Windows/Temp`, `${drive}/{Temp,tmp}`];
        let is_in_temp = target.matches("{?:,/?,/mnt/?}/{Users/*/AppData/Local/Temp,Windows/Temp,Temp,tmp}/**");
        return target.known && is_in_temp && !target.covers(temps) && !home_dir().is_within(target.path);
    }
    true
}
