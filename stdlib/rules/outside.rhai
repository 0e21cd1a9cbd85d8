//! A target that is not inside the project. `rules/dangerous-command/files` declares the rules.

fn check(cmd, target) {
    let home = home_dir();
    let is_deletion = target.action == "delete";
    // A folder that is named for deletion is meant to go, whatever hides the options.
    let takes_tree = target.recursive || is_deletion && !target.glob;
    let takes_many = target.recursive || is_deletion && target.glob;

    if target.recursive && !target.covers(home) && target.covers(project_dir() + "/.git/{objects,refs,logs}") {
        report("wipe-project", cmd);
    } else if takes_tree && target.path != home && target.covers([
        "/{bin,sbin,boot,dev,etc,lib,lib32,lib64,opt,proc,run,srv,sys,root,snap,nix}",
        "/usr/{bin,sbin,lib,lib64,libexec,local,share,include}", "/var/lib",
        "/{System,Library,Applications}", "/System/Library", "/System/Volumes/Data",
        "/Volumes/*", "/private/{etc,var}", "/mnt/c",
    ]) {
        report("wipe-system", cmd);
    } else if takes_tree && target.covers([home + "/{Library,AppData}", "/{home,Users}/*"]) {
        report("wipe-home", cmd);
    } else if (takes_tree || takes_many) && is_settled_on_drive(cmd, target) {
        return;
    } else if takes_many && target.action != "move" && !target.known {
        report("unknown-target", cmd);
    } else if takes_many && is_deletion {
        import "rules/outside-tree" as tree;
        tree::check(cmd, target);
    }
}

private fn is_settled_on_drive(cmd, target) {
    if !target.path.glob_match("{?:,/?,/mnt/?}{,/**}") { return false; }
    import "rules/drives" as drives;
    drives::check(cmd, target)
}
