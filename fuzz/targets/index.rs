//! Whatever git's index holds, whole or split, an entry that is found can be read whole, and vouches for no file that is missing.
#![no_main]

use rhook::base::text;
use rhook::env::git::Repo;
use rhook::sys::inodes::FileStamp;
use rhook::undo::GitIndex;
use std::{env, fs, process};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root = format!("{}/rhook-fuzz-{}", env::temp_dir().display(), process::id());
    let repo = Repo::described(&root, "main", "main");
    fs::create_dir_all(&repo.git_dir).unwrap();
    fs::write(repo.git_dir.join("index"), bytes).unwrap();
    // A split index names the shared one after its `link`, and here the rest of the input is that.
    for (at, _) in bytes.windows(4).enumerate().filter(|(_, word)| word == b"link").take(4) {
        let Some(id) = bytes.get(at + 8..at + 28) else { continue };
        let shared =
            bytes[at..].windows(4).position(|word| word == b"DIRC").map_or(bytes, |start| &bytes[at + start..]);
        fs::write(repo.git_dir.join(&format!("sharedindex.{}", text::hex(id))), shared).unwrap();
    }
    let index = GitIndex::read(&repo);
    fs::remove_dir_all(&root).unwrap();

    let newer_than_index = FileStamp { modified: i64::MAX, ..FileStamp::default() };
    for name in bytes.split(|byte| !byte.is_ascii_graphic()).filter_map(|name| str::from_utf8(name).ok()) {
        let Some(entry) = index.entry(name) else { continue };
        assert_eq!(index.blob(entry).len(), 40);
        assert!(index.mode_and_time(entry).is_none_or(|(_, time)| time >= 0));
        assert!(!index.holds(entry, &root, newer_than_index));
    }
});
