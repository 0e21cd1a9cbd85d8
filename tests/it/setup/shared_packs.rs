//! `add`, `update` and `remove`.

use crate::support::Test;
use serde_json::json;

const PACK: &str = "~/.claude/hooks/packs/team";

fn rule(reason: &str) -> String {
    let header = "//! id: pre:bash:no-ftp\n//! on: PreToolUse(Bash)\n//! example: deny ftp example.com\n";
    format!("{header}import \"lib/names\" as names;\nfor cmd in commands(names::PROGRAM) {{ deny(\"{reason}\"); }}\n")
}

fn publish(test: &Test, reason: &str) -> String {
    test.write("~/team/no-ftp.rhai", rule(reason));
    test.write("~/team/lib/names.rhai", "export const PROGRAM = \"ftp\";");
    for args in [&["init", "-q", "-b", "main"][..], &["add", "-A"], &["commit", "-qm", reason]] {
        test.git(&[&["-C", "../team"], args].concat());
    }
    test.git(&["-C", "../team", "rev-parse", "HEAD"]).trim().to_owned()
}

fn url(test: &Test) -> String {
    format!("file://{}", test.path("~/team").display())
}

#[test]
fn a_pack_from_git_is_pinned_until_it_is_updated() {
    let test = Test::new();
    let first = publish(&test, "First.");
    test.rhook(&["add", &url(&test), "--dry-run"]).success().mentions("pre:bash:no-ftp runs on PreToolUse(Bash)");
    test.bash("ftp a").silent();
    test.rhook(&["add", &url(&test)]).success().mentions("1 passed").mentions(&first[..12]);
    assert!(test.read(&format!("{PACK}/pack.toml")).contains(&first));
    test.rhook(&["update"]).success().mentions("up to date");
    test.rhook(&["add", &url(&test)]).failure().mentions("rhook update team");

    let second = publish(&test, "Second.");
    test.rhook(&["update", "--dry-run"])
        .success()
        .mentions("\n+for cmd in commands(names::PROGRAM) { deny(\"Second.\"); }");
    test.bash("ftp a").denied("First.");
    test.rhook(&["update", "team"]).success().mentions(&second[..12]);
    test.bash("ftp a").denied("Second.");
    test.rhook(&["update", "team", "--ref", &first]).success();
    test.rhook(&["update"]).success().mentions("up to date");

    std::fs::remove_dir_all(test.path("~/team")).unwrap();
    test.bash("ftp a").denied("First.");
    test.rhook(&["update"]).failure().mentions("cannot fetch");
    test.rhook(&["remove", "tema"]).failure().mentions("did you mean `team`?");
    test.rhook(&["remove", "team"]).success();
    test.bash("ftp a").silent();
    assert!(!test.path("~/.claude/hooks/packs").exists());
}

#[test]
fn a_pack_is_listed_and_switched_by_its_name() {
    let test = Test::new().with_rhook_on_path().installed();
    publish(&test, "First.");
    test.write("~/team/end.rhai", super::listener("end", "SessionEnd"));
    test.rhook(&["add", "../team/"]).success();
    assert!(test.is_registered(super::SETTINGS, "SessionEnd"));
    test.rhook(&["list"]).success().mentions("user: team");
    test.rhook(&["doctor"]).success();
    test.rhook(&["disable", "team"]).success();
    test.bash("ftp a").silent();
    test.rhook(&["enable", "team"]).success();
    test.bash("ftp a").denied("First.");
}

#[test]
fn a_pack_that_is_unsound_is_not_added_and_does_not_replace_a_sound_one() {
    let taken = "//! id: pre:push:secret-scan\n//! on: Stop\n";
    let shipped = rhook::catalog::Catalog::shipped_only().find("secret-scan").unwrap().label().to_owned();
    for (file, content, cause) in [
        ("a.rhai", "//! id: pre:bash:a\n//! on: PreToolUse(Bash)\ncomand();".to_owned(), "fails `rhook check`"),
        (
            "a.rhai",
            "//! id: pre:bash:a\n//! on: PreToolUse(Bash)\n//! example: deny ls\n".to_owned(),
            "fails `rhook test`",
        ),
        ("a.rhai", taken.replace("pre:push:secret-scan", &shipped), "has the id"),
        ("rhook.toml", "min_version = \"99\"".to_owned(), "needs rhook 99"),
    ] {
        let test = Test::new();
        publish(&test, "First.");
        test.rhook(&["add", "../team"]).success();
        test.write(&format!("~/team/{file}"), content);
        test.rhook(&["update"]).failure().mentions(cause);
        assert!(!test.path(&format!("{PACK}/{file}")).exists());
        test.bash("ftp a").denied("First.");
    }
    let test = Test::new().file("~/empty/README.md", "");
    test.rhook(&["add", "../empty"]).failure().mentions("has no hook");
    test.rhook(&["add", "../nowhere"]).failure().mentions("neither a folder nor a git URL");
    test.rhook(&["add", "../empty", "--name", "../up"]).failure().mentions("cannot name a pack");
}

#[test]
fn a_link_out_of_a_pack_is_not_followed() {
    let test = Test::new().file("~/private.txt", "Mine.");
    publish(&test, "First.");
    std::os::unix::fs::symlink(test.path("~/private.txt"), test.path("~/team/notes.txt")).unwrap();
    test.rhook(&["add", "../team"]).failure().mentions("a link out of the pack");
}

#[test]
fn edits_to_a_pack_are_not_lost() {
    let test = Test::new();
    publish(&test, "First.");
    test.rhook(&["add", &url(&test)]).success();
    test.write(&format!("{PACK}/no-ftp.rhai"), rule("First.").replace('\n', "\r\n"));
    test.rhook(&["update"]).success();
    test.write(&format!("{PACK}/no-ftp.rhai"), rule("Mine."));
    test.rhook(&["update"]).failure().mentions("has been edited");
    test.rhook(&["remove", "team"]).failure().mentions("has been edited");
    test.rhook(&["update", "--force"]).success();
    test.bash("ftp a").denied("First.");
}

#[test]
fn a_projects_pack_is_committed_with_it_and_comes_under_its_trust() {
    let test = Test::new().repo();
    publish(&test, "First.");
    test.rhook(&["add", "--project", &url(&test)]).success().mentions("rhook trust");
    test.bash("ftp a").decided("none", "");
    test.rhook(&["trust"]).success().mentions("packs/team/no-ftp.rhai");
    publish(&test, "Second.");
    test.rhook(&["update", "--project"]).success();
    assert_eq!(test.bash("ftp a").denied("Second.").notice(), "");
    test.write(".claude/hooks/packs/team/no-ftp.rhai", rule("Pulled."));
    test.bash("ftp a").denied("Second.");

    test.git(&["add", "-A"]);
    test.git(&["commit", "-qm", "Add a pack"]);
    test.git(&["clone", "-q", ".", "../clone"]);
    let in_clone = || test.send_with("ftp a", json!({"cwd": test.path("~/clone")}));
    assert!(in_clone().decided("none", "").notice().contains("not trusted"));
    test.output(test.command(crate::support::RHOOK).arg("trust").current_dir(test.path("~/clone")), b"").success();
    in_clone().denied("Pulled.");
}

#[test]
fn the_agent_is_asked_before_it_changes_the_packs() {
    for command in ["rhook add ./team", "rhook update", "rhook remove team"] {
        Test::new().bash(command).asked("rhook-command");
    }
}

#[test]
fn a_token_in_a_url_is_not_kept() {
    let kept = rhook::tools::shared_pack::without_password;
    assert_eq!(kept("https://dev:made-up@git.example/a@b.git"), "https://git.example/a@b.git");
    assert_eq!(kept("ssh://git@git.example/a.git"), "ssh://git@git.example/a.git");
}

#[test]
fn a_pack_may_have_any_name_that_a_repository_has() {
    for name in ["hooks", "guards"] {
        let test = Test::new();
        publish(&test, "First.");
        test.rhook(&["add", "../team", "--name", name]).success();
        publish(&test, "Second.");
        test.rhook(&["update", name]).success();
        test.rhook(&["disable", "guards"]).success();
        test.bash("ftp a").denied("Second.");
    }
}
