//! What a commit would record.

use super::{SECRET_SCAN, random, token};
use crate::support::Test;

#[test]
fn an_untracked_private_key_is_denied_once_it_is_added() {
    let key = format!("-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----\n", "PRIVATE KEY", random(2, 64));
    let test = Test::published(SECRET_SCAN).file("keys/deploy", key).file("app.js", "start();\n");
    test.judge("git add . && git commit").denied("- private-key in keys/deploy:2 (fingerprint ");
    test.expect(
        r#"
        none git commit -m x
        none git commit -am x
        none git add -u && git commit -m x
        none git add app.js && git commit -m x
        none git add -n . && git commit -m x
        none git add . && git commit --dry-run
        none git commit -m x && git add .
        none git add . && git commit -m x app.js
        none git add . ':!keys' && git commit -m x
        none git add -A && git reset -- keys && git commit -m x
        none git add -A && git restore --staged keys/deploy && git commit -m x
        none echo keys/ >> .gitignore && git add . && git commit -m x
        none rm -r keys && git add -A && git commit -m x
        none echo gone > keys/deploy && git add -A && git commit -m x
        none echo 'git add . && git commit'
        none git add *.js && git commit -m x
        deny git add -A; git commit -m x
        deny git stage keys && git commit -m x
        deny git add k* && git commit -m x
        deny git add '*ploy' && git commit -m x
        deny git add "$PWD/keys/deploy" && git commit -m x
        deny cd keys && git add . && git commit -m x
        deny cd keys && git add :/keys && cd .. && git commit -m x
        deny git -C keys add deploy && git commit -m x
        deny git add . && git commit -m x keys
        deny git add . && git commit -im x app.js
        deny git add . && git reset && git add keys && git commit -m x
        deny echo keys/ >> .gitignore && git add -f keys && git commit -m x
        deny echo keys/ >> .gitignore && git add -f keys && git commit -m x keys
        deny echo more >> keys/deploy && git add -A && git commit -m x
        deny mv keys/deploy notes.txt && git add notes.txt && git commit -m x
        deny sh -c 'git add . && env A=1 /usr/bin/git -c user.name=x commit -m x'
        deny for f in app.js keys; do git add "$f"; git commit -m x; done
        ask  git add $(changed-files) && git commit -m x
        "#,
    );
}

#[test]
fn a_modified_file_counts_only_if_the_commit_takes_it() {
    let test = Test::published(SECRET_SCAN);
    test.sh("echo b > b.txt; save; echo 'key = TOKEN' >> README.md; echo more >> b.txt");
    test.judge("git commit -am x").denied("github-token in README.md:2 ");
    test.expect(
        "none git commit -m x
         none git commit -m x b.txt
         deny git commit -m x README.md
         deny git commit -m x -- .
         deny git add -u && git commit --amend --no-edit",
    );
    test.sh("git add README.md; echo hello > README.md");
    test.expect(
        "deny git commit -m x
         deny git commit -m x --include b.txt
         none git commit -m x b.txt
         none git commit -am x
         none git add README.md && git commit -m x
         none git reset HEAD README.md && git commit -m x",
    );
}

#[test]
fn removed_moved_and_binary_content_is_silent() {
    let test = Test::published(SECRET_SCAN);
    test.sh("seq 20 > a; echo TOKEN >> a; echo TOKEN > b; printf 'x\\nTOKEN\\n' > c; save; git mv a moved; git rm -q b
        echo x > c; printf '\\0TOKEN' > staged.bin; git add -A; printf '\\0TOKEN' > new.bin; ln -s moved link");
    test.expect("none git commit -m x\nnone git add . && git commit -m x");
}

#[test]
fn env_files_are_denied_and_their_templates_are_not() {
    let test = Test::published(SECRET_SCAN);
    test.sh("mkdir -p web venv/.env; for f in .env web/.env.local .env.example .env.local.sample venv/.env/a.py; do
        echo DB_PASSWORD=otterpond > $f; done");
    test.judge("git add web && git commit").denied("env-file in web/.env.local (");
    test.expect(
        "deny git add .env && git commit
         none git add .env.* venv && git commit
         none git add venv/* [R]* && git commit
         none printf '.env\\n.env.local\\n' > .gitignore && git add . && git commit
         deny cp .env.example .env.production && git add .env.production && git commit",
    );
    test.sh("git add .env");
    test.expect(
        "deny git commit
         none rm .env && git commit -a
         none git rm --cached .env && git commit -a
         none git reset .env && git commit -a
         deny git rm --cached .env && git add .env && git commit
         none rm -r web; echo .env >> .gitignore && git rm --cached .env && git add -A && git commit",
    );
    test.sh("git commit -qm env; echo B=2 >> .env; echo .env.local > .gitignore");
    test.expect(
        "none git add . && git commit
         deny echo target > .gitignore && git add . && git commit",
    );
}

#[test]
fn files_that_the_same_command_writes_are_seen() {
    let test = Test::published(SECRET_SCAN).file(".gitignore", "*.log\n").file("~/saved", token());
    test.sh("git init -q nested; cd nested; touch a; save");
    test.judge("mkdir -p a/b && cat > a/b/c.py <<END\nimport os\nkey = 'TOKEN'\nEND\ngit add a && git commit -m x")
        .denied("github-token in a/b/c.py:2 ");
    test.expect(
        "deny echo TOKEN >> README.md && git commit -am x
         deny echo TOKEN | tee new.txt && git add *.txt && git commit -m x
         deny echo TOKEN > note-$(date +%s) && git add . && git commit -m x
         deny cp ~/saved ~/a && cp ~/a b && git add b && git commit -m x
         deny mv ~/saved ~/a && cat ~/a > ~/b && mv ~/b c && git add c && git commit -m x
         none echo fine > ~/saved && cp ~/saved b && git add b && git commit -m x
         deny cp ~/saved . && git add . && git commit -m x
         deny echo TOKEN > a && git add a && git commit -m x && echo fine > a && git commit -am y
         none echo TOKEN > new.txt && git commit -am x
         none echo TOKEN > out.log && git add . && git commit -m x
         none echo TOKEN > nested/a && git add . && git commit -m x
         none git add . && echo TOKEN > new.txt && git commit -m x",
    );
}

#[test]
fn the_scan_follows_what_a_one_liner_copies_or_moves() {
    let test = Test::published("pre:push:secret-scan").file(".gitignore", "*.log\nlocal/\n").file("docs/a.md", "A");
    test.file("local/key.txt", token()).expect(
        r#"deny python3 -c "import shutil; shutil.copy('local/key.txt', 'new')" && git add new && git commit -m x
           deny python3 -c "import shutil; shutil.copy('local/key.txt', 'docs')" && git add docs && git commit -m x
           deny python3 -c "import shutil; shutil.copytree('local', 'new')" && git add . && git commit -m x
           deny python3 -c "import os; os.rename('local/key.txt', 'new')" && git add . && git commit -m x
           deny node -e "fs.copyFileSync('local/key.txt', 'docs/b')" && git add -A && git commit -m x
           none python3 -c "import shutil; shutil.copy('README.md', 'new')" && git add new && git commit -m x
           none python3 -c "import shutil; shutil.copy('local/key.txt', 'a.log')" && git add . && git commit -m x"#,
    );
}

#[test]
fn a_secret_is_followed_through_filters_into_a_commit_and_with_its_folder_to_a_host() {
    let test = Test::published("pre:edit:protected-paths").file(".gitignore", "*.log\n.env\n");
    test.file(".env", format!("API_TOKEN={}\nDEBUG=1\n", token())).expect(
        r#"deny grep API .env >> README.md && git commit -am x
           deny sed 's/^/export /' .env > vars.sh && git add vars.sh && git commit -m x && git push
           deny base64 .env > a/b && git add a && git commit -m x
           deny echo "key: $(grep API .env)" > new && git add -A && git commit -m x
           deny grep API .env | tee new >/dev/null && git add . && git commit -m x
           deny grep API .env > out.log && git add -f out.log && git commit -m x
           deny sort -o new .env && git add new && git commit -m x
           deny dd if=.env of=new && git add . && git commit -m x
           deny openssl base64 -in .env -out new && git add . && git commit -m x
           deny sed -n 'w new' .env && git add . && git commit -m x
           deny envsubst < .env > new && git add . && git commit -m x
           deny yq -o json . .env > new && git add . && git commit -m x
           deny python3 -c "open('new', 'w').write(open('.env').read())" && git add . && git commit -m x
           none openssl enc -aes-256-cbc -in .env -out new && git add . && git commit -m x
           none sed -i s/1/0/ .env README.md && git commit -am x
           none sort -o out.log .env && git add . && git commit -m x
           deny python3 -c "import shutil; shutil.copy('.env', 'public')" && aws s3 sync public s3://site
           deny cp .env public/config.txt && aws s3 sync public s3://site
           deny cp README.md .env /tmp/h/ && tar czf /tmp/h.tgz /tmp/h
           none cp .env /tmp/h/ && rsync -a --exclude .env /tmp/h/ host:x
           none grep DEBUG .env > new && git add . && git commit -m x
           none sed 's/=.*/=/' .env > .env.example && git add . && git commit -m x
           none gpg -c .env && git add .env.gpg && git commit -m x
           none age -r x .env > .env.age && git add .env.age && git commit -m x
           none grep API .env > out.log && git add . && git commit -m x
           none grep API .env > /tmp/a && git add -A && git commit -m x
           none grep API .env > new && git commit -am x
           none grep -v DEBUG .env > new && mv new .env && git add -A && git commit -m x
           none grep API .env > new && git add src && git commit -m x"#,
    );
}

#[test]
fn a_first_commit_is_scanned_even_before_git_init() {
    let test = Test::unborn(SECRET_SCAN);
    test.expect("none git add . && git commit -m x && git push");
    test.sh(
        "echo TOKEN > a; git add a; mkdir ~/fresh; echo TOKEN > ~/fresh/b; git init -q --object-format=sha256 ~/wide
        echo TOKEN > ~/wide/c",
    );
    test.expect(
        "deny git commit -m x
         deny cd ~/wide && git add . && git commit -m x
         deny cd ~/fresh && git init && git add . && git commit -m x
         none cd ~/fresh && git init && echo b > .gitignore && git add . && git commit -m x && git push origin main
         none cd ~/fresh && git add . && git commit -m x
         deny git init ~/new && cd ~/new && echo TOKEN > a && git add . && git commit -m x
         deny cd $(mktemp -d) && git init && echo TOKEN > a && git add . && git commit -m x
         none cd $(mktemp -d) && git init && echo hello > a && git add . && git commit -m x
         none mkdir app && cd app && git init && echo hello > a && git add . && git commit -m x",
    );
}

#[test]
fn the_repository_is_the_one_that_the_command_names() {
    let test = Test::published(SECRET_SCAN);
    test.sh("git worktree add -q ~/tree; ln -s ~/tree ~/link; cd ~/tree; echo TOKEN > a; git add a");
    test.expect(
        r#"none git commit -m x
        deny git -C ~/tree commit -m x
        deny cd ../link && git commit -m x
        none (cd ../tree && git status) && git commit -m x
        deny git --git-dir ~/tree/.git commit -m x
        deny GIT_DIR=.git/worktrees/tree GIT_WORK_TREE=../tree git commit -am x
        none git worktree add ../new && cd ../new && echo fine > a && git add . && git commit -m x
        deny git worktree add ../new && cd ../new && echo TOKEN > a && git add . && git commit -m x
        none git worktree add ../new && cd ../new && git push
        none ssh build 'git commit -m x'
        ask  cd "$ELSEWHERE" && git commit -m x"#,
    );
}

#[test]
fn concluding_a_merge_scans_what_is_not_published() {
    let test = Test::published(SECRET_SCAN);
    test.sh("git checkout -qb theirs; echo TOKEN > old; echo TOKEN > README.md; save; git push -q origin theirs
        git checkout -q feature; echo ours > README.md; save; git merge theirs || true");
    test.expect("none git add . && git commit --no-edit");
    test.sh("echo 'mine = TOKEN' >> README.md");
    test.judge("git commit -a").denied("README.md:6 ");
}

#[test]
fn any_file_name_is_read_and_shown_as_text() {
    for name in ["a b.txt", "b/a b/c", "é\"\\.txt", "[id]/:x*", "-n", "tab\tline\n\u{1b}[31m"] {
        let test = Test::published(SECRET_SCAN).file(name, token());
        let shown = format!("in {}:1 ", rhook::base::text::printable(name).replace('\n', "\\n"));
        test.judge("git add . && git commit").denied(&shown);
        test.sh("git add .");
        test.judge("git commit").denied(&shown);
        test.write(name, format!("{} \n", token()));
        test.judge("git commit -a").denied(&shown);
    }
}

#[test]
fn messages_and_bodies_are_scanned_wherever_they_come_from() {
    let test = Test::published(SECRET_SCAN).file("~/note.md", token()).file("~/clean.md", "Fine.");
    test.judge("git commit -m \"$(cat <<'END'\nFix\n\nTOKEN\nEND\n)\"").denied("in the commit message (");
    test.judge("gh pr create -F ~/note.md").denied("in the body, from note.md:1 (");
    test.judge("gh issue create -F - <<END\nTOKEN\nEND").denied("in the body (");
    test.expect(
        r#"deny git commit -m fine -m TOKEN
        deny git commit -F ~/note.md
        deny git commit -F- < ~/note.md
        deny git tag -a v1 -m TOKEN && git push origin v1
        deny gh issue create --title TOKEN --body x
        deny gh -R a/b pr comment 1 -b "see TOKEN"
        deny gh pr edit 1 --body "$(cat ~/note.md)"
        deny cat ~/note.md | gh pr review 1 --comment -F -
        deny echo TOKEN > b.md && gh pr create --body-file b.md
        deny gh issue close 1 --comment TOKEN
        deny gh release create v1 --notes-file ~/note.md
        deny gh gist create ~/*.md
        deny echo TOKEN | gh gist create
        deny gh api repos/a/b/issues/1/comments -F body=@../note.md
        ask  text=$(cat ~/note.md); gh pr create --body "$text"
        none echo fine > ~/note.md && gh pr create -F ~/note.md
        none gh pr create -F ~/clean.md
        none gh pr create -F missing.md
        ask  gh pr create -F "$NOTES"
        deny gh pr create -F <(echo TOKEN)
        deny gh pr create -F <(cat ~/note.md)
        none gh pr create -F <(git log)
        deny f=$(mktemp); echo TOKEN > "$f"; gh pr create -F "$f"
        none f=$(mktemp); git log > "$f"; gh pr create -F "$f"
        deny gh pr create --title x --body "Uses $GITHUB_SECRET"
        deny glab mr create -t x -d TOKEN
        deny glab issue note 1 -m "$(cat ~/note.md)"
        deny glab snippet create -t x ~/note.md
        deny glab mr update 1 -d "Uses $GITHUB_SECRET"
        none glab variable set KEY TOKEN
        none GH_AUTH=TOKEN gh pr create --fill
        none gh secret set KEY --body TOKEN
        none gh issue list --search TOKEN"#,
    );
}

/// Git itself is the judge: each line is first shown to rhook, and then run.
#[test]
fn the_verdict_agrees_with_what_git_then_commits() {
    const FILES: [&str; 5] = ["a.txt", "b.txt", "d/c.txt", "d/e.md", ".f"];
    const SPECS: [&str; 9] = [".", "d", "a.txt", "b.txt", "d/c.txt", "d/e.md", "*", "'*.txt'", ". ':!d'"];
    let (mut denials, mut wrong) = (0, Vec::new());
    for seed in 0..60_u64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut step = |is_prefix: bool| {
            let (file, spec) = (random.choice(FILES).unwrap(), random.choice(SPECS).unwrap());
            match random.usize(..if is_prefix { 5 } else { 12 }) {
                0 | 1 => format!("echo TOKEN >> {file}"),
                2 => format!("echo plain > {file}"),
                3 | 4 => format!("git add {spec}"),
                5 => "git add -A".to_owned(),
                6 => "git add -u".to_owned(),
                7 => format!("git reset -q -- {spec}"),
                8 => format!("git rm -qrf --cached --ignore-unmatch {spec}"),
                9 => format!("rm -f {file}"),
                10 => format!("echo {file} >> .gitignore"),
                _ => "(cd d && git add .)".to_owned(),
            }
        };
        let before: Vec<String> = (0..4).map(|_| step(true) + " || true").collect();
        let steps: Vec<String> = (0..seed % 4).map(|_| step(false)).collect();
        let commit = ["", "-a", "a.txt", "-i d", "d"][seed as usize % 5];
        let line = [steps, vec![format!("git commit -q --allow-empty -m x {commit}")]].concat().join(" && ");
        let test = Test::unborn(SECRET_SCAN);
        test.sh(&format!("mkdir d; echo 1 > a.txt; echo 2 > d/c.txt; save; {}", before.join("; ")));
        let verdict = test.judge(&line).verdict();
        let patch = test.sh(&format!("if {line}; then git show; fi"));
        denials += usize::from(verdict == "deny");
        if !patch.is_empty() && verdict != if patch.contains("\n+ghp_") { "deny" } else { "none" } {
            wrong.push(format!("{verdict}: {before:?} then {line}"));
        }
    }
    assert!(wrong.is_empty() && denials >= 10, "{denials} denials\n{}", wrong.join("\n"));
}

#[test]
fn a_wildcard_finds_files_in_a_folder_with_brackets() {
    let test = Test::published(SECRET_SCAN);
    test.sh("mkdir -p 'app/[id]'; echo TOKEN > 'app/[id]/a.py'; echo fine > 'app/[id]/b.md'");
    test.expect(
        "deny cd 'app/[id]' && git add *.py && git commit -m x
        deny cd 'app/[id]' && git add '*.py' && git commit -m x
        deny git add 'app/[id]'/*.py && git commit -m x
        deny git add . && git reset -- 'app/[id]/*.py' && git commit -m x
        none cd 'app/[id]' && git add *.md && git commit -m x
        none cd 'app/[id]' && git add '*.md' && git commit -m x",
    );
}

#[test]
fn changes_that_git_overlooked_count_once_it_looks_again() {
    for mark in ["assume-unchanged", "skip-worktree"] {
        let test = Test::published(SECRET_SCAN);
        test.sh(&format!("git update-index --{mark} README.md; echo TOKEN >> README.md"));
        test.expect(&format!(
            "none git commit -am x
             none git update-index --no-{mark} README.md && git commit -m x
             deny git update-index --no-{mark} README.md && git commit -am x
             deny git update-index --no-{mark} README.md && git add . && git commit -m x"
        ));
    }
}
