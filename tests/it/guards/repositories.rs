//! Verdicts that depend on a real repository.

use super::cases;
use crate::support::Test;
use serde_json::Value;

fn commit(test: &Test, subject: &str) {
    test.git(&["add", "-A"]);
    test.git(&["commit", "-q", "--allow-empty", "-m", subject]);
}

/// A clean clone on the branch `feature`.
fn clone_with_default(default: &str) -> Test {
    let test = Test::new().file("README.md", "text");
    test.git(&["init", "-q", "-b", default]);
    commit(&test, "Start");
    test.git(&["init", "-q", "--bare", "-b", default, "../origin.git"]);
    test.git(&["remote", "add", "origin", "../origin.git"]);
    test.git(&["push", "-q", "origin", default]);
    test.git(&["remote", "set-head", "origin", default]);
    test.git(&["switch", "-q", "-c", "feature"]);
    test
}

#[test]
fn the_sample_cases_hold_for_a_hook_process() {
    let test = clone_with_default("main");
    let home = test.home.to_str().unwrap();
    let is_wrong = |case: &Value| {
        let input = case["input"].to_string().replace("/home/dev", home);
        test.send(&format!(":tool {} {input}", case["tool"].as_str().unwrap())).verdict() != case["expect"]
    };
    assert_eq!(cases("guards").into_iter().filter(is_wrong).collect::<Vec<_>>(), [] as [Value; 0]);
}

#[test]
fn a_forced_push_is_judged_by_the_branch_that_it_goes_to() {
    let test = clone_with_default("trunk");
    test.bash("git push -f").asked("force-push:");
    test.bash("git push -f origin trunk").denied("force-push-protected");
    test.git(&["clone", "-q", "-b", "trunk", "../origin.git", "app"]);
    test.bash("git -C app push origin +main").denied("force-push-protected");
    test.bash("cd app && git push --force").denied("force-push-protected");
    test.bash("git -C app push --force-with-lease").denied("force-push-protected");
}

#[test]
fn every_action_that_needs_approval_is_named() {
    let test = clone_with_default("main");
    test.bash("git commit -m \"fix: x\" && git push").silent();
    let reason = test.bash("git push origin main && gh pr merge 7 && npm publish && fly deploy").reason();
    for part in ["`git push origin main`", "`gh pr merge 7`", "`npm publish`", "`fly deploy`"] {
        assert!(reason.contains(part), "{reason}");
    }
}

#[test]
fn checkout_tells_a_branch_from_a_path() {
    let test = clone_with_default("main").file("docs/a.md", "").file("notes", "").env("OCTO_HOOK_PROFILE", "strict");
    test.git(&["branch", "docs"]);
    test.git(&["branch", "fix/next.js"]);
    test.bash("git checkout docs; git checkout fix/next.js").silent();
    test.bash("git checkout notes").asked("discard-changes");
}

#[test]
fn a_subject_gets_a_hint_only_where_others_are_conventional() {
    let test = clone_with_default("main");
    test.bash("git commit -m 'Tidy up'").silent();
    ["feat: a", "fix(cli): b", "docs: c", "feat!: d"].iter().for_each(|subject| commit(&test, subject));
    let hinted = test.bash("git commit -m \"$(cat <<'E'\nTidy up\n\nfix: not the subject\nE\n)\"");
    assert!(hinted.verdict() == "none" && hinted.context().contains("commit-subject: `Tidy up`"), "{hinted:?}");
    test.bash("git commit -m 'chore(deps): tidy up'").silent();
}

#[test]
fn a_visual_change_needs_a_picture_or_an_excuse() {
    let test = clone_with_default("main").file("~/body.md", "Moves the button.");
    test.bash("gh pr create -t x --body-file ~/body.md").silent();
    test.write("web/App.CSS", "a {}");
    commit(&test, "Restyle");
    assert!(test.bash("gh pr create -t x --body-file ~/body.md").context().contains("visual-evidence"));
    let test = test.env("OCTO_HOOK_PROFILE", "strict");
    test.bash("gh pr create -t x --body-file ~/body.md").asked("visual-evidence: `web/App.CSS`");
    test.bash("gh pr edit 3 -b 'Moves the button.'").asked("visual-evidence");
    test.bash("gh pr create -t x -F <(echo Moves the button.)").asked("visual-evidence");
    test.bash("gh pr create -t x -F <(echo '![after](a.png)')").silent();
    test.bash("gh pr edit 3 --add-label ui").silent();
    for body in [
        "![after](a.png)",
        "See https://example.com/demo.mp4",
        "\u{feff}No visual change: a rename",
        "a\r\nNo visual change: b\r\n",
    ] {
        test.write("~/body.md", body);
        test.bash("gh pr create -t x --body-file ~/body.md").silent();
    }
}

#[test]
fn a_credential_in_new_text_asks_unless_git_ignores_the_file() {
    let test = clone_with_default("main").file(".gitignore", "local/\n");
    let mut random = fastrand::Rng::with_seed(1);
    let token = format!("ghp_{}", String::from_iter((0..36).map(|_| random.alphanumeric())));
    for call in [format!(":write a.py x = 1\ntoken = '{token}'"), format!("cat > a.py <<E\nx = 1\n{token}\nE")] {
        let asked = test.send(&call).asked("github-token on line 2");
        assert!(!asked.stdout.contains(&token[4..]));
        test.send(&call.replace("a.py", "local/a.py")).silent();
    }
    assert!(!test.bash(&format!("sudo login {token}")).asked("privileges").stdout.contains(&token[4..]));
}

#[test]
fn the_top_level_is_that_of_the_repository_that_the_command_is_in() {
    let test = clone_with_default("main");
    test.git(&["worktree", "add", "-q", "-b", "topic", "trees/topic"]);
    let wipe = r#"rm -rf "$(git rev-parse --show-toplevel)""#;
    test.bash(wipe).denied("wipe-project");
    test.bash(&format!("cd trees && {wipe}")).denied("wipe-project");
    test.bash(&format!("cd trees/topic && {wipe}")).silent();
    test.bash(&format!("cd \"$SOMEWHERE\" && {wipe}")).asked("unknown-target");
}
