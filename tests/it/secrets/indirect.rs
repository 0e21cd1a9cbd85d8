//! Content that reaches a commit from elsewhere, or that only looks new.

use super::{SECRET_SCAN, random};
use crate::support::Test;

#[test]
fn a_stash_counts_where_the_commit_takes_its_files() {
    let test = Test::published(SECRET_SCAN);
    test.expect("none git stash pop && git commit -am x\nnone git stash apply 3; git commit -am x");
    test.sh("echo TOKEN >> README.md; git stash -q; echo fine > b");
    test.judge("git stash pop && git add -A && git commit -m x && git push").denied("github-token in README.md ");
    test.expect(
        "deny git stash apply stash@{0} && git commit -am x
         deny git stash -u && git stash pop 1 && git commit -am x
         none git stash pop && git add b && git commit -m x
         none git stash pop && git push
         none git stash pop 5; git commit -am x
         none git stash -u && git pull && git stash pop && git add -A && git commit -m x",
    );
    test.sh("echo TOKEN > untracked; git stash -qu");
    test.expect("none git stash pop && git commit -am x\ndeny git stash pop && git add . && git commit -m x");
    test.sh("echo TOKEN > added; git add added; git stash -q");
    test.expect("deny git stash pop && git commit -m x");
}

#[test]
fn files_from_another_revision_or_a_patch_are_scanned() {
    let test = Test::published(SECRET_SCAN);
    test.sh("git checkout -qb spike; echo TOKEN > key; echo fine > b; save; git format-patch -1 --stdout > ~/add.patch
        git diff HEAD HEAD~1 > ~/remove.patch; git checkout -q feature");
    test.expect(
        r#"deny git checkout spike -- key && git commit -m x && git push
        deny git checkout spike . && git commit -m x
        deny git restore --source spike key && git add . && git commit -m x
        none git restore --source spike key && git commit -m x
        none git checkout spike -- b && git commit -m x
        none git checkout -- README.md b && git commit -m x
        none git checkout -b new spike && git commit -m x
        deny git apply ~/add.patch && git add -A && git commit -m x
        deny git apply --index < ~/add.patch && git commit -m x
        deny git am ~/a*.patch && git push
        deny printf '%s\n' '--- a/README.md' '+++ b/README.md' '@@ -1 +1 @@' -hello +TOKEN | git apply; git commit -a
        none git apply ~/add.patch && git add b && git commit -m x
        none git apply --check ~/add.patch && git add -A && git commit -m x
        none git apply ~/remove.patch && git add -A && git commit -m x
        none cargo fmt && make && git add -A && git commit -m x && git push"#,
    );
}

#[test]
fn copied_folders_and_joined_files_are_scanned() {
    let test = Test::published(SECRET_SCAN);
    test.sh("cd; mkdir -p keys/deep app; echo TOKEN > keys/deep/k; echo TOKEN > app/.env; echo .env > app/.gitignore");
    test.judge("cp -r ~/keys . && git add . && git commit -m x").denied("github-token in keys/deep/k:1 ");
    test.judge("mv ~/keys new && git add . && git commit -m x").denied("github-token in new/deep/k:1 ");
    test.expect(
        "deny cp -a ~/keys/. . && git add . && git commit -m x
         deny cp ~/keys/deep/* . && git add . && git commit -m x
         deny cat ~/keys/deep/k >> README.md && git commit -am x
         deny cp ~/keys/deep/k ~/k && cat ~/k >> README.md && git commit -am x
         none cp -r ~/keys . && git commit -am x
         none cp -r ~/app . && git add . && git commit -m x
         none ln -s ~/keys/deep/k ~/keys . && git add . && git commit -m x",
    );
}

#[test]
fn a_moved_file_is_not_new_however_it_is_moved() {
    let test = Test::published(SECRET_SCAN);
    test.sh("mkdir web lib; seq 40 > web/a; echo TOKEN >> web/a; echo A=1 > web/.env.test; echo DB_PASSWORD=otterpond > settings; save
        git push -q");
    test.expect(
        "none git mv web app && git commit -m x
         none mv web app && git add -A && git commit -m x
         none mv web/a b && git add -A && git commit -m x
         deny cp web/a b && git add -A && git commit -m x
         deny echo TOKEN >> settings && git add -A && git mv settings s && git commit -m x
         deny echo new=TOKEN > web/new && git add -A && git mv web app && git commit -m x
         none git mv settings .env && git commit -m x
         deny echo TOKEN > lib/k; git mv settings lib && git add -A && git commit -m x",
    );
    test.sh("mv web app; echo more >> app/a");
    test.expect("none git add -A && git commit -m x");
    test.sh("echo 'new = TOKEN' >> app/a");
    test.judge("git add -A && git commit -m x").denied("app/a:43 ");
    test.sh("seq 40 > app/a; echo TOKEN >> app/a; git add -A");
    test.expect("none git commit -m x");
    test.sh("save");
    test.expect("none git push");
}

#[test]
fn a_reformatted_secret_is_reported_only_where_it_came_in() {
    let test = Test::published(SECRET_SCAN);
    let first = test.sh("echo \"key='TOKEN'\" > a.py; save; git rev-parse HEAD; echo 'key = \"TOKEN\"' > a.py");
    test.expect("none git commit -am format");
    test.judge("git commit -am format && git push").denied(&format!("a.py:1 in commit {}", &first[..7]));
    test.sh("git push -q; save");
    test.expect("none git push");
    test.write("a.py", format!("key = \"ghp_{}\"\n", random(9, 36)));
    test.expect("deny git commit -am rotate");
}
