//! programs: gh:api
//! rule: delete-protected-ref deny This deletes a protected branch through the API. Leave that to the user.
//! example: deny  gh api -X DELETE repos/acme/shop/git/refs/heads/main
//! example: ask   gh api -X PATCH repos/acme/shop/git/refs/heads/main -f sha=4c1d9e2
//! example: ask   gh api graphql -f query='mutation { deleteProjectV2(input: {projectId: "P1"}) { clientMutationId } }'
//! example: none  gh api -X DELETE repos/acme/shop/issues/7/labels/bug
//!
//! Deleting things and moving branches through GitHub's API. `release` and `push` declare the other rules.

fn check(cmd) {
    if cmd.has_flag("--help") { return; }
    if cmd.matches("gh api --method=DELETE|delete") {
        // These are put back as easily as they are taken off.
        if cmd.matches("gh api */issues/*/labels*|*/reactions/*|*/assignees|*/requested_reviewers") { return; }
        report(if names_protected_branch(cmd) { "delete-protected-ref" } else { "delete-repository" }, cmd);
    } else if cmd.matches("gh api */git/refs/* --method=PATCH|patch") {
        if cmd.matches("gh --raw-field|--field=force=true") { return report("force-push", cmd); }
        if names_protected_branch(cmd) { report("push", cmd); }
    } else if cmd.matches("gh api graphql") {
        import "rules/api-deletion" as deletion;
        if deletion::deletes_by_graphql(cmd) { report("delete-repository", cmd); }
    }
}

private fn names_protected_branch(cmd) {
    import "rules/branches" as branches;
    let path = (cmd.operands.get(1) ?? "").split("/git/refs/heads/");
    path.len == 2 && branches::is_protected(cmd, path[1], "origin")
}
