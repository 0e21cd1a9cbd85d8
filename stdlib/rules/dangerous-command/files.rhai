//! effects: alter
//! rule: delete-outside ask This deletes a tree or a wildcard outside the project and temp folders. Name the files,
//!   or move them aside.
//! rule: delete-cache off (strict: ask, follows: delete-outside) This deletes a cache outside the project.
//! rule: unknown-target ask What this acts on is only known at run time, and an empty variable widens it. Print the
//!   path, then write it out.
//! rule: git-internals ask This removes part of the repository's own records. Use the git command for the job.
//! rule: failed-cd ask The folder does not exist, so `cd` fails and this deletes everything where it started. Join
//!   them with `&&`, or name the folder.
//! rule: wipe-system deny This takes in the root or a system tree. Name the one folder that you mean.
//! rule: wipe-home deny This takes in a whole home folder. Name the one folder that you mean.
//! rule: wipe-project deny This takes in the whole project or its history. Name the folders inside it that you mean.
//! example: deny  cd / && rm -rf usr
//! example: deny  chmod -R 000 ~
//! example: deny  mv .git /tmp/old
//! example: ask   rm -rf ../other-app
//! example: ask   rm -rf /tmp/*
//! example: ask   rm -rf "$BUILD_DIR"/*
//! example: ask   rm -rf .git/hooks
//! example: ask   cd biuld; rm -rf *
//! example: strict:ask rm -rf ~/.cache/pip
//! example: none  rm -rf target /tmp/build-$$ ~/.cache/pip
//!
//! Deleting, moving away, or changing the owner or mode of a whole tree. `keep-work` looks after single files, and
//! trees inside the project.

fn check(cmd) {
    let project = project_dir();
    for target in cmd.targets {
        if target.action !in ["delete", "move", "permissions"] { continue; }
        if target.glob && target.action == "delete" && target.covers(cmd.cwd) {
            import "rules/failed-cd" as cd;
            cd::check(cmd);
        }
        // A session started in the home folder has no project to be at ease in.
        if target.is_within(project) && !home_dir().is_within(project) {
            import "rules/inside" as inside;
            inside::check(cmd, target);
        } else {
            import "rules/outside" as outside;
            outside::check(cmd, target);
        }
    }
}
