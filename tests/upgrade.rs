//! A home that an earlier release used works after an upgrade. `.ci/upgrade` builds that release and runs these.
#![cfg(unix)]

#[allow(dead_code)]
#[path = "it/support.rs"]
mod support;

use serde_json::{Value, json};
use support::{Output, RHOOK, Test};

const BINARY: &str = "~/bin/rhook";

impl Test {
    /// Installs a binary at the one path that both releases share.
    fn switch_to(&self, binary: &str) {
        std::fs::create_dir_all(self.path("~/bin")).unwrap();
        self.output(self.command("install").arg(binary).arg(self.path(BINARY)), b"").success();
    }

    fn with_earlier_release() -> Self {
        let test = Self::new().repo().file("README.md", "# Shop\n");
        test.git(&["add", "."]);
        test.git(&["commit", "-qm", "First"]);
        test.switch_to(&std::env::var("RHOOK_TEST_EARLIER").expect("RHOOK_TEST_EARLIER names the earlier binary"));
        test
    }

    fn typed(&self, args: &[&str]) -> String {
        self.output(self.command(self.path(BINARY)).args(args), b"").success().stdout
    }

    fn judged(&self, shorthand: &str) -> Output {
        let event = self.event(shorthand, json!({})).to_string();
        self.output(self.command(self.path(BINARY)).arg("run"), event.as_bytes())
    }
}

#[test]
#[ignore = "needs an earlier release"]
fn settings_config_trust_state_tasks_and_the_log_carry_over() {
    let counter = r#"//! id: pre:bash:counter
//! on: PreToolUse(Bash)
//! programs: count
let counts = ["session", "worktree", "project"].map(|scope| state_update(scope, "n", |n| (n ?? 0) + 1));
deny(`${counts}`);"#;
    let team = "//! id: pre:bash:team\n//! on: PreToolUse(Bash)\n//! programs: yarn\ndeny(\"Use pnpm.\");";
    let settings = "{\n    \"model\": \"opus\"\n}\n";
    let test = Test::with_earlier_release()
        .file("~/.claude/settings.json", settings)
        .user_hook("counter", counter)
        .config("[git-workflow]\nrules = { push = \"off\", discard-changes = \"deny\" }\n")
        .file(".claude/hooks/team.rhai", team);
    test.typed(&["install", "--packs", "all"]);
    test.typed(&["trust"]);
    test.typed(&["task", "new", "Fix login", "--ac", "A test covers it"]);
    test.typed(&["task", "move", "IMPLEMENTING", "-m", "Trace the request"]);
    test.judged("count").denied("[1, 1, 1]");
    test.judged("rm -rf ~").denied("wipe-home");
    test.judged(":event SessionEnd").success();
    let entries = || Vec::from_iter(test.typed(&["log", "--json"]).lines().map(|line| line.parse::<Value>().unwrap()));
    let (task, log) = (test.typed(&["task", "show"]), entries());

    test.switch_to(RHOOK);
    assert_eq!((test.typed(&["task", "show"]), entries()), (task, log));
    test.judged("count").denied("[2, 2, 2]");
    test.judged("yarn add zod").denied("Use pnpm.");
    test.judged("git reset --hard").denied("discard-changes");
    assert_eq!(test.judged("ls").verdict(), "none");
    test.typed(&["install"]);
    test.typed(&["doctor"]);
    assert_eq!(test.judged("git push origin main").verdict(), "none");
    test.typed(&["uninstall"]);
    assert_eq!(test.read("~/.claude/settings.json"), settings);
}

#[test]
#[ignore = "needs an earlier release"]
fn each_ejected_guard_and_rule_module_keeps_working() {
    let reference = Test::with_earlier_release();
    let hooks: Vec<Value> = serde_json::from_str(&reference.typed(&["list", "--json"])).unwrap();
    let guards = hooks.iter().filter(|hook| hook["pack"] == "guards").map(|hook| hook["id"].as_str().unwrap());
    let tree = ["ls-tree", "-r", "--name-only", "cd78938", "stdlib/rules"];
    let files = reference.output(reference.command("git").args(tree).current_dir(support::CHECKOUT), b"").success();
    let modules = files.stdout.lines().filter_map(|file| file.strip_prefix("stdlib/")?.strip_suffix(".rhai"));
    let names: Vec<&str> = guards.chain(modules).collect();
    assert!(names.len() > 30, "{names:?}");
    for name in names {
        let test = Test::with_earlier_release();
        test.typed(&["eject", name]);
        test.switch_to(RHOOK);
        let checked = test.output(test.command(RHOOK).arg("check"), b"");
        assert_eq!(checked.code, Some(0), "{name}: {}", checked.stdout);
        for (call, verdict) in [
            ("ls && git status && cat README.md", "none"),
            (":edit README.md Welcome", "none"),
            ("git commit --allow-empty -m 'fix: typo'", "none"),
            ("rm -rf ~", "deny"),
            ("cd biuld; rm -rf ../../*", "deny"),
            ("git push --force origin main", "deny"),
            ("psql -c 'drop table orders'", "ask"),
            (":write ~/.claude/hooks/x.rhai", "deny"),
        ] {
            let output = test.judged(call);
            assert!(output.verdict() == verdict && !output.stdout.contains("error:"), "{name}: {call}: {output:?}");
        }
    }
}
