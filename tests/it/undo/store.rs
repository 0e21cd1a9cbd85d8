//! The store under limits, failures, damage and many sessions.

use super::{STORE, Session, repository};
use crate::support::{RHOOK, Test};
use serde_json::json;
use std::fs;
use std::io::Write;
use std::time::Duration;

fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn store_files(test: &Test) -> Vec<String> {
    let listing = test.sh(&format!("cd {STORE}; find . -type f | sort")).stdout;
    listing.lines().map(|path| format!("{STORE}/{path}")).collect()
}

fn store_size(test: &Test) -> u64 {
    store_files(test).iter().map(|path| fs::metadata(test.path(path)).unwrap().len()).sum()
}

/// Runs rhook where no file can grow past 16 KiB, as on a disk that fills up.
fn on_full_disk(test: &Test, args: &str, stdin: &str) -> crate::support::Output {
    let line = format!("trap '' XFSZ; ulimit -f 16; exec '{RHOOK}' {args}");
    test.output(test.command("bash").args(["-c", &line]), stdin.as_bytes())
}

#[test]
fn content_is_stored_once_and_the_repository_is_never_written_to() {
    let test = repository("git stash list; echo staged > app.py; git add .");
    let records = || test.sh("find .git -printf '%p %s %T@\\n' | sort").stdout;
    let before = records();
    (0..5).for_each(|n| test.write(&format!("d/{n}"), noise(1, 300_000)));
    test.begin();
    test.bash("rm -rf d; git reset --hard; make");
    assert!((300_000..330_000).contains(&store_size(&test)));
    assert_eq!(records(), before);
}

#[test]
fn the_oldest_saves_make_room_and_expire() {
    let test = repository("").config("[keep-work]\nmax_mib = 1");
    for round in 1..=6 {
        test.write(&format!("{round}.bin"), noise(round, 300_000));
        test.call(&format!("rm {round}.bin"));
        assert!(store_size(&test) <= 1 << 20);
    }
    test.undo("1.bin --yes").failure();
    test.undo("5.bin --yes").success();

    test.sh(&format!("touch -d '15 days ago' {STORE}/saves/*; rm {STORE}/ledger 5.bin")).success();
    test.begin();
    assert!(store_size(&test) < 10_000);
}

#[test]
fn what_cannot_be_saved_asks_with_the_count_the_size_and_the_cause() {
    let test = repository("echo small > a.txt").config("[keep-work]\nmax_mib = 1");
    test.write("video.mp4", noise(1, 2 << 20));
    test.call("rm video.mp4 a.txt").0.asked("Not saved: 2 files (2 MiB): one save may take 768 KiB.");
    test.undo("--yes").success();
    assert_eq!(test.read("a.txt"), "small\n");

    let test = repository("").file("~/.local/state/rhook/undo", "not a folder");
    for command in ["make", "rm app.py", "ls"] {
        test.bash(command).silent();
    }
    test.write("a.txt", "work");
    test.bash("rm a.txt").asked("cannot-save");
    test.bash("make").asked("1 file (1 KiB): Not a directory");
}

#[test]
fn a_full_disk_loses_nothing() {
    let test = repository("").file("big", noise(1, 100_000));
    let event = test.event(":bash echo > big", json!({})).to_string();
    on_full_disk(&test, "run", &event).asked("big could not be copied: File too large");
    assert!(!store_files(&test).iter().any(|path| path.contains("new-")));

    test.call("echo newer > big");
    assert!(on_full_disk(&test, "undo --yes", "").failure().stderr.contains("File too large"));
    assert_eq!(test.sh("cat big; ls -A").stdout, "newer\n.git\napp.py\nbig\n");

    // Nor is anything replaced that cannot be saved first.
    test.write("big", noise(2, 100_000));
    assert!(on_full_disk(&test, "undo --yes", "").failure().stderr.contains("nothing was changed"));
    assert!(fs::read(test.path("big")).unwrap() == noise(2, 100_000));
    test.undo("--yes").success();
    assert!(fs::read(test.path("big")).unwrap() == noise(1, 100_000));
}

#[test]
fn a_kill_during_a_save_or_a_restore_loses_nothing() {
    let test = repository("");
    let fill = |seed: u64| (0..40).for_each(|n| test.write(&format!("d/{n}"), noise(seed + n, 20_000)));
    // It dies as soon as it has begun to change `watched`.
    let kill = |args: &[&str], stdin: &str, watched: &dyn Fn() -> usize| {
        let (before, mut child) = (watched(), test.command(RHOOK).args(args).spawn().unwrap());
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        while watched() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    };
    let objects = || fs::read_dir(test.path(STORE).join("objects")).map_or(0, Iterator::count);
    fill(0);
    let old = test.tree("d");
    let event = test.event(":bash truncate -s 0 d/*", json!({})).to_string();
    (0..3).for_each(|_| kill(&["run"], &event, &objects));
    test.call("truncate -s 0 d/*");
    let number = test.undo("").stdout.split_whitespace().next().unwrap().to_owned();
    fill(100);
    let new = test.tree("d");

    let restored = || old.iter().filter(|(path, was)| fs::read(path).is_ok_and(|now| now == was.1)).count();
    for watched in [&objects as &dyn Fn() -> usize, &restored, &restored] {
        kill(&["undo", &number, "--yes"], "", watched);
        let now = test.tree("d");
        assert!(old.keys().all(|path| now[path] == old[path] || now[path] == new[path]));
    }
    test.undo(&format!("{number} --yes")).success();
    assert!(test.tree("d") == old);
    test.undo(&format!("{} --yes", number.parse::<u32>().unwrap() + 1)).success();
    let saves = test.undo("--all").stdout;
    assert!(test.tree("d") == new || saves.contains("rhook undo"), "{saves}");
}

#[test]
fn sixteen_sessions_share_the_store() {
    let test = repository("for n in $(seq 16); do echo $n > $n.txt; echo same > same$n.txt; done");
    let before = test.tree(".");
    let session = |n: usize| {
        let command = format!("rm {n}.txt same{n}.txt");
        let send =
            |call: &str, event| test.send_with(call, json!({"session_id": format!("s{n}"), "hook_event_name": event}));
        send(":prompt Go", "UserPromptSubmit").silent();
        send(&command, "PreToolUse").silent();
        test.sh(&command).success();
        let told = send(&command, "PostToolUse").context();
        assert!(told.contains(&format!("same{n}.txt")), "{told}");
        told.split("`rhook undo ").nth(1).unwrap().trim_end_matches("`.").to_owned()
    };
    let undos: Vec<String> = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..=16).map(|n| scope.spawn(move || session(n))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    std::thread::scope(|scope| undos.iter().for_each(|args| drop(scope.spawn(|| test.undo(args).success()))));
    assert_eq!(test.tree("."), before);
}

#[test]
fn a_damaged_copy_is_never_restored_and_is_mended_by_the_next_save() {
    let test = repository("echo work > a.txt");
    test.call("echo other > a.txt");
    test.sh(&format!("for f in {STORE}/objects/*; do echo w0rk > $f; done")).success();
    assert!(test.undo("1 --yes").failure().stderr.contains("a.txt: its copy in the store is damaged"));
    assert_eq!(test.read("a.txt"), "other\n");
    test.write("b.txt", "work\n");
    test.call("rm b.txt");
    test.undo("1 --yes").success();
    assert_eq!(test.read("a.txt"), "work\n");
}

#[test]
fn whatever_the_store_or_the_index_holds_new_work_is_still_kept() {
    let mut random = fastrand::Rng::with_seed(14);
    let test = repository("echo a > a.txt; echo b > b.txt").program("tidy", "rm new.txt");
    test.call("rm a.txt");
    let index = fs::read(test.path(".git/index")).unwrap();
    for round in 0..24 {
        test.write(".git/index", &index);
        let files = [store_files(&test), vec![".git/index".to_owned()]].concat();
        for path in files.iter().filter(|_| random.u8(..3) == 0).collect::<Vec<_>>() {
            let mut bytes = fs::read(test.path(path)).unwrap();
            let at = random.usize(..=bytes.len());
            match random.u8(..4) {
                0 => bytes.truncate(at),
                1 => bytes = noise(round, 64),
                2 => bytes = vec![0xff; 24],
                _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
            }
            test.write(path, bytes);
        }
        let listing = test.undo("--all").success();
        assert!(!listing.stderr.contains("panicked"), "{listing:?}");
        test.write("new.txt", format!("round {round}"));
        test.send(":prompt Go").silent();
        test.call(["rm new.txt", "tidy"][round as usize % 2]).0.silent();
        test.undo("--yes").success();
        assert_eq!(test.read("new.txt"), format!("round {round}"));
    }
}
