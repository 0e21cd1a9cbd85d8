//! unless: * --dry-run|--help|-h|--analyze|--version

//! rule: destroy-recovery deny This erases what git keeps so that lost commits can be found.
//!   Let `git gc` expire it in its own time.
//! match: git reflog expire|delete|drop
//! match: git gc --prune=now|all|0*
//! match: git gc -c=gc.*xpire*=now|gc.*xpire*=all|gc.*xpire*=0
//! match: git prune !--expire
//! match: git prune --expire=now|all|0*
//! match: git repack --cruft-expiration=now|all
//! example: deny  git reflog expire --expire=now --all
//! example: deny  git gc --prune=now
//! example: none  git gc

//! rule: filter-history ask This rewrites every commit that it touches. Run it on a fresh clone.
//! match: git filter-branch|filter-repo
//! match: bfg
//! example: ask   git filter-repo --path secrets --invert-paths
//!
//! Rewriting history, and losing the means to undo that.

fn check(cmd) {
    import "rules/scratch" as scratch;
    let rule = if cmd.matches(["git filter-*", "bfg"]) { "filter-history" } else { "destroy-recovery" };
    if !scratch::excuses_repository(rule, cmd) { report_matches(cmd); }
}
