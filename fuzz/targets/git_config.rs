//! Whatever git's config holds, reading it ends, and a setting at its end holds.
#![no_main]

use rhook::env::git::{ConfigFiles, Repo};
use std::{env, fs, process};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root = format!("{}/rhook-fuzz-{}", env::temp_dir().display(), process::id());
    let repo = Repo::described(&root, "main", "main");
    fs::create_dir_all(&repo.git_dir).unwrap();
    let (file, config) = (repo.git_dir.join("config"), ConfigFiles { repo: &repo, home: &root });
    fs::write(&file, bytes).unwrap();
    config.ignore_file();
    fs::write(&file, [bytes, b"\n[core]\nignoreCase\n"].concat()).unwrap();
    assert!(config.is_on("core.ignorecase"));
    fs::remove_dir_all(&root).unwrap();
});
