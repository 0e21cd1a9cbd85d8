//! Large and odd content, and pushes whose commits are hard to find.

use super::{SECRET_SCAN, random, token};
use crate::support::Test;

#[test]
fn a_token_past_what_memory_holds_is_found_on_its_line() {
    let rows = format!("{}\n", "1,2,3,4,".repeat(128)).repeat(17_000);
    let test = Test::published(SECRET_SCAN).file("rows.csv", format!("{rows}{}\n", token()));
    test.judge("git add -A && git commit -m x").denied("github-token in rows.csv:17001 ");
    test.sh("save");
    test.judge("git push").denied("github-token in rows.csv:17001 in commit");
}

#[test]
fn utf16_is_read_in_either_byte_order() {
    let text = format!("\u{feff}first\r\n$key = '{}'\r\n", token());
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let test = Test::published(SECRET_SCAN).file("a.ps1", Vec::from_iter(text.encode_utf16().flat_map(bytes)));
        test.judge("git add -A && git commit -m x").denied("github-token in a.ps1:2");
        test.sh("save");
        test.judge("git push").denied("github-token in a.ps1:2");
    }
}

#[test]
fn a_long_history_is_scanned_whole() {
    let test = Test::published(SECRET_SCAN);
    test.sh("echo TOKEN > key.txt; save; parent=$(git rev-parse HEAD)
        { printf 'reset refs/heads/feature\\nfrom %s\\n' $parent
          for n in $(seq 600); do printf 'commit refs/heads/feature\\ncommitter a <a@b> 1 +0000\\ndata 0\\n'; done
        } | git fast-import --quiet");
    test.judge("git push").denied("github-token in key.txt:1");
}

#[test]
fn many_moves_start_git_only_a_few_times() {
    let test = Test::published(SECRET_SCAN);
    let git = test.sh("for n in $(seq 40); do echo $n > a$n; done; echo TOKEN >> a40; save; command -v git");
    let test = test.program("git", &format!("echo >> ~/starts; exec {} \"$@\"", git.trim()));
    let moves: String = (1..=40).map(|n| format!("git mv a{n} b{n}\n")).collect();
    test.judge(&format!("{moves}git commit -m x")).silent();
    assert!(test.read("~/starts").len() < 20);
}

#[test]
fn a_file_in_lfs_is_skipped_only_where_lfs_is_set_up() {
    let test = Test::published(SECRET_SCAN).file(".gitattributes", "*.csv filter=lfs\n").file("d.csv", token());
    test.judge("git add -A && git commit -m x").denied("d.csv");
    test.git(&["config", "filter.lfs.clean", "git-lfs clean -- %f"]);
    test.judge("git add -A && git commit -m x").silent();
}

#[test]
fn a_push_that_takes_submodules_along_scans_them() {
    let test = Test::published(SECRET_SCAN);
    test.sh("git init -q lib; (cd lib; echo TOKEN > key.txt; save); save 2>/dev/null");
    test.judge("git push --recurse-submodules=on-demand").denied("lib/key.txt:1");
    test.judge("git push").silent();
}

#[test]
fn a_bare_clone_is_scanned_only_for_its_own_commits() {
    let test = Test::published(SECRET_SCAN);
    test.sh("echo TOKEN > old.txt; save; git push -q; git clone -q --bare ~/origin.git ~/bare.git
        git -C ~/bare.git worktree add -q ~/work -b topic feature; cd ~/work; echo a > a.txt; save");
    test.judge("cd ~/work && git push origin topic").silent();
    test.sh("cd ~/work; echo TOKEN > new.txt; save; echo b > a.txt; save; git pack-refs --all");
    assert!(!test.judge("cd ~/work && git push origin topic").denied("new.txt").reason().contains("old.txt"));
}

#[test]
fn a_token_that_an_editing_command_spells_out_is_found() {
    let test = Test::published(SECRET_SCAN).file(".gitignore", ".env\n").file(".env", "");
    test.sh("echo T=PLACE > cfg.py; echo T=TOKEN > old.py; save");
    test.expect(
        r#"deny perl -pi -e 's/PLACE/TOKEN/' cfg.py && git commit -am x
        deny sed 's/PLACE/TOKEN/' cfg.py > new.py && git add -A && git commit -m x
        deny python3 -c 'p = find(); p.write_text("TOKEN")' && git commit -am x
        none sed -i 's/TOKEN/gone/' old.py && git commit -am x
        none sed -i 's/PLACE/TOKEN/' .env && git add -A && git commit -m x
        none git commit -am x && sed -i 's/PLACE/TOKEN/' cfg.py"#,
    );
}

#[test]
fn a_secret_file_is_one_by_its_name_and_its_content() {
    let test = Test::published(SECRET_SCAN)
        .file(".env", "PORT=80\nDB_PASSWORD=postgres\nSECRET_KEY=change-me\nDB=mysql://root:otterpond@db/shop\n")
        .file("tls/ca.pem", "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n")
        .file("keys/deploy.key", "ssh-ed25519 AAAAC3Nz dev\n");
    test.judge("git add -A && git commit -m x").silent();
    test.sh(&format!("save; echo SMTP_PASSWORD={} >> .env", random(3, 14)));
    test.judge("git commit -am x").denied("env-file in .env");
}

#[test]
fn a_value_from_the_settings_is_not_committed_in_another_file() {
    let value = random(4, 24);
    let test = Test::published(SECRET_SCAN).file(".gitignore", ".env\n").file(".env", format!("ACME_SECRET={value}\n"));
    test.write("app.py", format!("connect('{value}')\n"));
    assert!(!test.judge("git add -A && git commit -m x").denied("ACME_SECRET in app.py:1").stdout.contains(&value));
}
