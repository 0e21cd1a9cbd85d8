//! What git's own commands take, compared with what they really do.

use super::{Session, harmed, repository};

const LISTER: &str = r#"//! id: pre:bash:lister
//! on: PreToolUse(Bash)
import "stakes" as stakes;
let names = stakes::of_call().filter(|stake| stake.is_only_copy && stake.is_wholesale).map(|stake| `${stake}`);
deny(`<${names.join(",")}>`);"#;

/// Each command is asked about if it takes anything, and has just those files at stake.
#[track_caller]
fn agrees(setup: &str, commands: &[&str]) {
    for command in commands {
        let test = repository(&format!("save() {{ git add .; git commit -qm More; }}\n{setup}"));
        let (before, asked) = (test.tree("."), test.bash(command));
        let test = test.hook(LISTER);
        let listed = test.bash(command).stdout;
        let mut listed = Vec::from_iter(listed.split(['<', '>']).nth(1).expect(&listed).split_terminator(','));
        listed.sort();
        test.sh(command).success();
        let is_work = |path: &&std::path::PathBuf| before[*path].1.ends_with(b"work\n");
        let taken = harmed(&before, &test.tree(".")).into_iter().filter(is_work);
        let mut taken = Vec::from_iter(taken.map(|path| path.strip_prefix(&test.project).unwrap().to_str().unwrap()));
        taken.sort();
        let verdict = if taken.is_empty() { "none" } else { "ask" };
        assert_eq!((listed, &*asked.verdict().to_string()), (taken, verdict), "{command} after {setup}");
    }
}

#[test]
fn clean_goes_by_the_global_ignore_file() {
    for setup in [
        "mkdir -p ~/.config/git; mv ~/rules ~/.config/git/ignore",
        "git config --global core.excludesFile '~/rules'",
        r"printf '\357\273\277[Core]\r\n\r\n excludesFile = ~/rules\r\n' > ~/more; git config --global include.path more",
        "mv ~/rules ~/'a #b'; git config core.excludesfile ~/'a #b'",
        "git config -f ~/more core.excludesFile ~/rules; git config --global include.path more",
        "git config -f ~/more core.excludesFile ~/rules; git config --global includeIf.gitdir:~/project/.path more",
        "git config -f ~/more core.excludesFile ~/rules; git config --global includeIf.gitdir:~/other/.path more",
    ] {
        let files = "echo '*.db' > ~/rules; echo '!b.db' > .gitignore; save; echo work | tee a.db b.db";
        agrees(&format!("{files}; {setup}"), &["git clean -fX", "git clean -f"]);
    }
}

#[test]
fn the_systems_config_counts_unless_git_is_told_to_skip_it() {
    for (skips, command) in [("0", "git clean -fX"), ("1", "git clean -f")] {
        let test =
            repository("echo '*.db' > ~/rules; git config -f ~/system core.excludesFile ~/rules; echo work > a.db");
        let system = test.path("~/system");
        let test = test.env("GIT_CONFIG_SYSTEM", system.to_str().unwrap()).env("GIT_CONFIG_NOSYSTEM", skips);
        test.bash(command).asked("At stake: a.db.");
        test.sh(command).success();
        assert!(!test.path("a.db").exists());
    }
}

#[test]
fn clean_reads_its_patterns_and_ignored_folders_as_git_does() {
    let setup = r"mkdir data new; touch data/keep; save; printf '# caf\xe9\n*.db\ndata/\n' > .gitignore; save
        echo work | tee a.db plan.md data/a new/plan.md new/b.db";
    for options in ["", "-X", "-dX -e plan.md", "-dX -e '!a.db'", "-e '!a.db'", "-dx -e /plan.md -e data", "-e project"]
    {
        agrees(setup, &[&format!("git clean -f {options}")]);
    }
    agrees("echo '*/' > .gitignore; save; mkdir a b; echo work | tee {a,b}/{1,2}", &["git clean -fX 'a/1*'"]);
}

#[test]
fn clean_knows_classes_and_when_letter_case_counts() {
    let setup = r"printf '*.DB\nrun[[:digit:]]\n[![:upper:]]_[[:xdigit:]x]\n' > .gitignore; save
        echo work | tee a.db b.DB run1 runa a_f a_x a_g";
    for folds in [true, false] {
        agrees(
            &format!("{setup}; git config core.ignoreCase {folds}"),
            &["git clean -fX '*.*' 'run*'", "git clean -f '*.*'"],
        );
    }
    agrees(setup, &["git clean -fX", "git clean -f"]);
}

#[test]
fn pathspecs_have_their_magic() {
    agrees(
        "mkdir src; touch src/{a,b,'*'}; save; echo work | tee app.py src/{a,b,'*'}",
        &[
            "git checkout -- . ':!src'",
            "git restore ':(exclude)*.py' ':^src/a'",
            "cd src && git restore :/src",
            "git restore ':(top,literal)src' ':(exclude,literal)src/*'",
        ],
    );
    agrees("mkdir src; touch src/a; save; git branch src; echo work | tee app.py src/a", &["git checkout -f src"]);
}

#[test]
fn the_index_is_read_as_git_reads_it() {
    let split = "touch {1..200}; save; git update-index --split-index; git rm -q 1 2?; echo a | tee 199 0; save";
    agrees(&format!("{split}; echo work | tee 0 1 3 199 app.py"), &["git reset --hard", "git clean -f"]);
    agrees("git update-index --skip-worktree app.py; echo work > app.py", &["git reset --hard", "git checkout -f"]);
    agrees("git update-index --assume-unchanged app.py; echo work > app.py", &["git reset --hard"]);
}

#[test]
fn submodules_are_taken_only_when_git_takes_them() {
    let setup = "git clone -q . ~/lib; git -c protocol.file.allow=always submodule -q add ~/lib vendor; save
        echo work | tee vendor/app.py vendor/new";
    let commands = ["git reset --hard", "git reset --hard --recurse-submodules", "git clean -ffdx", "git rm -f vendor"];
    agrees(setup, &commands);
    agrees(setup, &["rm -rf vendor"]);
    let in_each =
        ["git reset --hard", "'git clean -fd && git checkout .'", "git status", "'git -C $toplevel checkout .'"];
    for command in in_each {
        agrees(&format!("{setup}; echo work > app.py"), &[&format!("git submodule -q foreach {command}")]);
    }
    let recursing = format!("{setup}; git config --global submodule.recurse true");
    agrees(&recursing, &["git checkout .", "git reset --hard --no-recurse-submodules"]);
}

#[test]
fn foreach_reaches_inner_submodules_only_if_it_is_recursive() {
    let setup = "git config --global protocol.file.allow always; git clone -q . ~/inner; git clone -q . ~/lib
        (cd ~/lib; git submodule -q add ~/inner 'deep er'; save); git submodule -q add ~/lib vendor; save
        git submodule -q update --init --recursive; echo work > 'vendor/deep er/app.py'";
    agrees(setup, &["git submodule -q foreach git checkout .", "git submodule -q foreach --recursive git checkout ."]);
}

#[test]
fn a_worktree_is_found_by_the_end_of_its_path_from_any_other() {
    let setup = "git worktree add -q ~/one; git worktree add -q old; mkdir all; git worktree move old all/two
        echo work > all/two/new";
    agrees(setup, &["git worktree remove -f two", "cd ~/one && git worktree remove -f all/two"]);
}

#[test]
fn a_stash_or_commit_excuses_clean_only_for_what_it_holds() {
    let test = repository("echo '*.db' > .gitignore; git add .; git commit -qm Two; echo work | tee a.db plan.md");
    for line in ["git stash && git clean -fd", "git commit -am x && git clean -fd"] {
        test.bash(line).asked("At stake: plan.md.");
    }
    test.bash("git stash -u && git clean -fdx").asked("At stake: a.db.");
    for line in ["git stash -u && git clean -fd", "git stash -a && git clean -fdx", "git add . && git clean -fd"] {
        test.bash(line).silent();
    }
}
