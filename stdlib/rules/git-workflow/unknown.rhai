//! programs: git:⋯
//! rule: unknown-subcommand ask The git subcommand is only known at run time, so it cannot be checked. Write it out.
//! example: ask   git $ACTION origin
//!
//! A git command that cannot be read.

fn check(cmd) {
    if cmd.matches("git !--dry-run|--help|-h") && !cmd.subcommand.is_known() { report("unknown-subcommand", cmd); }
}
