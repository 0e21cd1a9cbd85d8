use super::SECRET_SCAN;
use crate::support::Test;

#[test]
fn a_push_from_a_new_worktree_is_scanned_for_the_branch_that_it_will_have() {
    let test = Test::published(SECRET_SCAN);
    test.sh("git checkout -qb leaky; echo TOKEN > a; git add a; git commit -qm a; git checkout -q -");
    test.expect(
        r#"none git worktree add -b fix ../new && cd ../new && git push -u origin fix
        none git worktree add trees/new && git -C trees/new push
        none git worktree add ../new leaky && git push
        deny git worktree add ../new leaky && cd ../new && git push
        deny git worktree add trees/leaky && cd trees/leaky && git push
        deny git worktree add -b fix ../new leaky && cd ../new && git push origin HEAD
        deny git worktree add -b fix ../new leaky && git push origin fix
        deny git worktree add --detach ../new leaky && cd ../new && git push origin HEAD:fix
        deny git worktree add ../new && cd ../new && git merge leaky && git push
        deny git worktree add ../new && cd ../new && echo TOKEN > b && git add . && git commit -m x && git push
        ask  git worktree add ../new && cd ../new && git checkout leaky -- a && git commit -m x && git push"#,
    );
}
