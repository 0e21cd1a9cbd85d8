//! Each prebuilt install, on a machine with no Rust, from what `packaging/assemble` makes of the test binary.

use crate::driver::bash;
use crate::support::{CHECKOUT, Output, RHOOK, Test};
use crate::{assert_has, client};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const GUARD: &str = "//! id: pre:bash:marker\n//! on: PreToolUse(Bash)\n\
    append_file(home_dir() + \"/runs\", \"x\");\n\
    if command().contains(\"forbidden\") { deny(\"Not that one.\"); }";

/// Two releases, in folders named for their versions.
static RELEASES: LazyLock<PathBuf> = LazyLock::new(|| {
    let (test, out) = (Test::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("releases"));
    let _ = std::fs::remove_dir_all(&out);
    let platform = test.output(test.command("node").args(["-p", "process.platform + '-' + process.arch"]), b"");
    let binary = test.path(&format!("binaries/{}/rhook", platform.success().stdout.trim()));
    std::fs::create_dir_all(binary.parent().unwrap()).unwrap();
    test.output(test.command("strip").arg("-o").arg(&binary).arg(RHOOK), b"").success();
    for version in ["1.0.0", "1.0.1"] {
        // Bytes after its end change nothing, and tell the two apart.
        std::fs::write(&binary, [std::fs::read(&binary).unwrap(), version.into()].concat()).unwrap();
        let mut assemble = test.command(format!("{CHECKOUT}/packaging/assemble"));
        test.output(assemble.arg("binaries").arg(out.join(version)).env("RHOOK_VERSION", version), b"").success();
    }
    out
});

/// A home with one hook, and a `PATH` without Rust or rhook.
fn newcomer() -> Test {
    let test = Test::new().user_hook("marker", GUARD);
    let inherited = std::env::var("PATH").unwrap();
    let dirs =
        inherited.split(':').filter(|dir| !["cargo", "rhook"].iter().any(|name| Path::new(dir).join(name).exists()));
    let path = format!("{}:{}", test.path("~/npm/bin").display(), dirs.collect::<Vec<_>>().join(":"));
    let (prefix, client) = (test.path("~/npm"), client());
    test.env("PATH", &path)
        .env("npm_config_prefix", prefix.to_str().unwrap())
        .env("npm_config_offline", "true")
        .env("RELEASES", RELEASES.to_str().unwrap())
        .env("CLAUDE", client.to_str().unwrap())
        .env("ANTHROPIC_API_KEY", "dummy")
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
}

impl Test {
    fn typed(&self, line: &str) -> Output {
        self.output(self.command("sh").args(["-c", line]), b"")
    }

    /// Checks that a harmless call runs, and that the hook judges each call once or, if `is_guarded` is false, never.
    #[track_caller]
    fn assert_guarded(&self, is_guarded: bool) {
        self.write("~/runs", "");
        let turn = self.play([bash("touch forbidden"), bash("touch control")]);
        assert_eq!((self.has("forbidden"), self.has("control")), (!is_guarded, true), "{}", turn.heard());
        assert_eq!(self.read("~/runs"), if is_guarded { "xx" } else { "" });
        ["forbidden", "control"].iter().for_each(|marker| drop(std::fs::remove_file(self.path(marker))));
    }

    #[track_caller]
    fn assert_native_handler(&self, version: &str) {
        let settings: Value = serde_json::from_str(&self.read("~/.claude/settings.json")).unwrap();
        assert_native(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap(), version);
    }
}

#[track_caller]
fn assert_native(path: impl AsRef<Path>, version: &str) {
    let binary = std::fs::read(path).unwrap();
    assert!(!binary.starts_with(b"#!") && binary.ends_with(version.as_bytes()));
}

#[test]
#[ignore = "needs the real client"]
fn npm_guards_through_an_upgrade_and_its_own_removal() {
    let test = newcomer();
    test.typed("npm install -g $RELEASES/1.0.0/*.tgz && rhook install").success();
    test.assert_native_handler("1.0.0");
    test.assert_guarded(true);
    test.typed("npm install -g $RELEASES/1.0.1/*.tgz").success();
    test.assert_native_handler("1.0.1");
    test.typed("rhook doctor && npm uninstall -g rhook-cli").success();
    test.assert_guarded(true);
    test.typed("~/.local/share/rhook/rhook uninstall && rm -r ~/.local/share/rhook").success();
    test.assert_guarded(false);
}

#[test]
#[ignore = "needs the real client"]
fn npx_guards_after_its_cache_is_gone() {
    let test = newcomer();
    test.typed("npx --yes --package $RELEASES/1.0.0/*.tgz rhook install && rm -r ~/.npm").success();
    test.assert_native_handler("1.0.0");
    test.assert_guarded(true);
}

#[test]
#[ignore = "needs the real client"]
fn the_install_script_guards_and_refuses_a_damaged_archive() {
    let test = newcomer();
    test.typed("sh $RELEASES/1.0.0/install.sh && ~/.local/bin/rhook install").success();
    test.assert_guarded(true);
    let damage = "mkdir bad && cp $RELEASES/1.0.1/*S $RELEASES/1.0.1/*.gz bad && echo >> $(ls bad/*.gz)";
    test.typed(damage).success();
    assert_has(&test.typed("sh $RELEASES/1.0.1/install.sh --from bad").failure().stderr, "does not match its checksum");
    test.assert_native_handler("1.0.0");
    test.typed("sh -s -- --from file://$RELEASES/1.0.1 < $RELEASES/1.0.1/install.sh").success();
    test.assert_native_handler("1.0.1");
    test.assert_guarded(true);
    test.typed("~/.local/bin/rhook uninstall && rm ~/.local/bin/rhook && rmdir ~/.local/bin").success();
    test.assert_guarded(false);
}

/// Serves `plugin` from a git repository, as a remote marketplace does, so that the client copies it to its cache.
fn install_plugin(test: &Test, plugin: &str) {
    let entry = serde_json::json!({"name": "rhook", "source": {"source": "url", "url": format!("file://{}", test.path("~/plugin").display())}});
    let marketplace = serde_json::json!({"name": "rhook", "owner": {"name": "rhook"}, "plugins": [entry]});
    test.write("~/market/.claude-plugin/marketplace.json", marketplace.to_string());
    publish_plugin(test, plugin);
    test.typed("$CLAUDE plugin install rhook --marketplace ~/market").success();
}

fn publish_plugin(test: &Test, plugin: &str) {
    let commit = "git init -q && git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm Release";
    test.typed(&format!("mkdir -p ~/plugin && cd ~/plugin && cp -R {plugin}/. . && {commit}")).success();
}

#[test]
#[ignore = "needs the real client"]
fn the_plugin_guards_once_through_an_upgrade_and_beside_an_install() {
    let (test, link) = (newcomer(), "~/.claude/plugins/data/rhook-rhook/rhook");
    test.typed(&format!("$CLAUDE plugin validate {CHECKOUT} && $CLAUDE plugin validate {CHECKOUT}/packaging/plugin"))
        .success();
    install_plugin(&test, "$RELEASES/1.0.0/marketplace/packaging/plugin");
    test.assert_guarded(true);
    publish_plugin(&test, "$RELEASES/1.0.1/marketplace/packaging/plugin");
    test.typed("$CLAUDE plugin update rhook@rhook").success();
    test.assert_guarded(true);
    assert_native(test.path(link), "1.0.1");
    test.typed(&format!("{link} install")).success();
    test.assert_guarded(true);
    test.typed(&format!("{link} uninstall && $CLAUDE plugin uninstall rhook@rhook")).success();
    test.assert_guarded(false);
}

#[test]
#[ignore = "needs the real client"]
fn the_plugin_without_a_binary_refuses_with_a_hint_until_there_is_one() {
    let test = newcomer();
    install_plugin(&test, &format!("{CHECKOUT}/packaging/plugin"));
    assert_has(&test.play([bash("touch control")]).heard(), "has no binary for this machine");
    assert!(!test.has("control"));
    test.typed("sh $RELEASES/1.0.0/install.sh").success();
    test.assert_guarded(true);
}

#[test]
fn the_plugin_has_this_version_and_sends_every_event_that_a_pack_needs() {
    let read = |file: &str| -> Value {
        serde_json::from_slice(&std::fs::read(format!("{CHECKOUT}/packaging/plugin/{file}")).unwrap()).unwrap()
    };
    assert_eq!(read(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
    let (test, plugin) = (Test::new(), read("hooks/hooks.json"));
    test.install(&["--packs", "all"]);
    let installed: Value = serde_json::from_str(&test.read("~/.claude/settings.json")).unwrap();
    for (event, groups) in installed["hooks"].as_object().unwrap() {
        let (needed, given) = (&groups[0]["hooks"][0], &plugin["hooks"][event][0]["hooks"][0]);
        assert!(given["timeout"].as_u64() >= needed["timeout"].as_u64(), "{event}");
        assert_eq!(given["onFailure"], needed["onFailure"], "{event}");
    }
}

#[test]
fn the_hook_in_the_plugins_skill_passes_its_checks() {
    let skill = std::fs::read_to_string(format!("{CHECKOUT}/packaging/plugin/skills/write-hook/SKILL.md")).unwrap();
    let hook = skill.split("```").nth(1).unwrap().strip_prefix("rhai\n").unwrap();
    let test = Test::new().file("draft.rhai", hook.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    test.rhook(&["check", "draft.rhai"]).success();
    test.rhook(&["test", "draft.rhai"]).success();
}
