//! Random commands on random trees: afterwards all that git lacks is there, or comes back.

use super::{Session, harmed, scene};
use fastrand::Rng;
use rhook::base::text::shell_quote;
use std::os::unix::fs::{PermissionsExt, symlink};

const FOLDERS: &[&str] = &["", "a/", "a/b/", "my dir/", ".hid/", "[x]/"];
const NAMES: &[&str] = &["one.md", "two.md", "é.txt", "it's.py", ".rc", "local.db", "-n", "[id].tsx", "a*b"];

/// `F` and `G` are files, and `D` is a folder.
const COMMANDS: &[&str] = &[
    "rm -f F G",
    "rm -rf D",
    "rm -rf D/*",
    "rm -f D/*.md",
    "cd D && rm -rf ./* ./.r*",
    "find D -name '*.md' -delete",
    "find D -type f -delete",
    "cp F G",
    "cp -r D/. .",
    "cat F > G",
    ": > F",
    "sed -i 1d F G",
    "ln -sf /nowhere F",
    "mv F G && rm G",
    "git checkout -q -- .",
    "git reset -q --hard",
    "git clean -qfdx",
    "unseen rm -rf D F",
    "unseen truncate -s 1 F G",
    "unseen mv F G",
    "unseen git reset -q --hard",
];

#[test]
fn nothing_that_git_lacks_is_lost() {
    let mut harmful = 0;
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let test = scene("echo '*.db' > .gitignore").program("unseen", "exec \"$@\"");
        let mut files = Vec::new();
        // The same steps make what is committed, what is staged and what is neither.
        let has_git = random.u8(..5) > 0;
        for step in ["git init -q --template=; git add -A; git commit -qm One", "git add -A", "true"] {
            for _ in 0..random.usize(3..8) {
                let path = format!("./{}{}", random.choice(FOLDERS).unwrap(), random.choice(NAMES).unwrap());
                let _ = std::fs::remove_file(test.path(&path));
                let size = *random.choice(&[0, 5, 5, 5000, 300_000]).unwrap();
                test.write(&path, Vec::from_iter((0..size).map(|_| random.u8(..))));
                let mode = std::fs::Permissions::from_mode(*random.choice(&[0o644, 0o600, 0o755]).unwrap());
                std::fs::set_permissions(test.path(&path), mode).unwrap();
                if random.u8(..6) == 0 {
                    std::fs::remove_file(test.path(&path)).unwrap();
                    symlink(random.choice(NAMES).unwrap(), test.path(&path)).unwrap();
                }
                files.push(path);
            }
            test.sh(if has_git { step } else { "true" }).success();
        }
        let folders: Vec<_> = FOLDERS[1..].iter().filter(|dir| test.path(dir).exists()).collect();
        let mut step = || {
            let template = random.choice(COMMANDS).unwrap();
            let word = |c| match c {
                'F' | 'G' => shell_quote(random.choice(&files).unwrap()),
                'D' => shell_quote(random.choice(&folders).unwrap().trim_end_matches('/')),
                c => c.to_string(),
            };
            format!("({}) || true", template.chars().map(word).collect::<String>())
        };
        let command = (0..1 + seed % 3).map(|_| step()).collect::<Vec<_>>().join("; ");
        let changed = test.sh("git diff -z --name-only HEAD; git ls-files -zo").stdout;
        let mut before = test.tree(".");
        before.retain(
            |path, _| if has_git { changed.split('\0').any(|name| *path == test.path(name)) } else { !path.is_dir() },
        );
        let has_prompt = random.bool();
        if has_prompt {
            test.send(":prompt Go").silent();
        }
        let reply = test.bash(&command);
        assert!(reply.verdict() != "deny" && !reply.stdout.contains("error:"), "seed {seed}: {command}: {reply:?}");
        test.sh(&command);
        harmful += usize::from(!harmed(&before, &test.tree(".")).is_empty());
        let has_end = random.bool();
        if has_end {
            test.after(&command).reply();
        }
        let mut undone = test.undo("--yes");
        if let Some(advice) = undone.stdout.split("If it did run, `rhook undo ").nth(1) {
            assert!(has_prompt && !has_end, "seed {seed}: {command}: {undone:?}");
            undone = test.undo(&format!("{} --yes", advice.split('`').next().unwrap()));
        }
        let lost = harmed(&before, &test.tree("."));
        assert!(lost.is_empty() && undone.code == Some(0), "seed {seed}: {command}: {lost:?} {undone:?}");
    }
    assert!(harmful >= 40, "only {harmful} commands did harm");
}
