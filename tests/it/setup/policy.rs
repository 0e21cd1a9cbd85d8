//! An organisation's policy, which no user, project or variable lowers.

use super::mounts::MANAGED;
use crate::support::{Output, Test};
use serde_json::Value;

const POLICY: &str = "~/managed/rhook/rhook.toml";
const COMPANY: &str = "//! id: pre:bash:company\n//! on: PreToolUse(Bash)\n//! rule: no-ftp deny Use sftp.\n\
    //! setting: program = \"ftp\"\nimport \"why\";\nfor cmd in commands(setting(\"program\")) { report(\"no-ftp\", cmd); }";

fn with_company_rule() -> Test {
    Test::new().repo().file("~/managed/rhook/company.rhai", COMPANY).file("~/managed/rhook/stdlib/why.rhai", "")
}

fn judge(test: &Test, args: &[&str], call: &str) -> Output {
    test.with_mounts(MANAGED, args, &test.event(call, Value::Null).to_string())
}

fn verdict(test: &Test, call: &str) -> String {
    judge(test, &["run"], call).verdict()
}

#[test]
#[ignore = "needs a private mount namespace"]
fn a_managed_script_cannot_be_switched_off_replaced_or_configured_away() {
    let lowered = "disable = [\"company\"]\n[company]\nprogram = \"x\"\nrules = { no-ftp = \"off\" }";
    let mut test =
        with_company_rule().env("OCTO_HOOK_PROFILE", "minimal").env("OCTO_DISABLED_HOOKS", "pre:bash:company");
    for dir in ["~/.claude/hooks", ".claude/hooks"] {
        test = test
            .file(&format!("{dir}/rhook.toml"), lowered)
            .file(&format!("{dir}/stdlib/why.rhai"), "throw 1;")
            .file(&format!("{dir}/programs.txt"), "ftp wraps")
            .file(&format!("{dir}/twin.rhai"), COMPANY.split("import").next().unwrap());
    }
    test.rhook(&["trust"]).success();
    judge(&test, &["run"], "ftp example.com").denied("Use sftp.");
    test.managed(&["disable", "company"]).failure().mentions("organisation");
}

#[test]
#[ignore = "needs a private mount namespace"]
fn a_level_in_the_policy_is_a_floor_and_other_rules_stay_the_users() {
    let test = Test::new().repo().file(POLICY, "[git-workflow]\nrules = { push = \"ask\" }");
    let test =
        test.config("disable = [\"guards\"]\n[git-workflow]\nrules = { push = \"off\", discard-changes = \"off\" }");
    assert_eq!(verdict(&test, "git push origin feature"), "ask");
    assert_eq!(verdict(&test, "git reset --hard"), "none");
    assert_eq!(verdict(&test, "shutdown now"), "none");
    assert_eq!(verdict(&test.config("[git-workflow]\nrules = { push = \"deny\" }"), "git push origin feature"), "deny");
}

#[test]
#[ignore = "needs a private mount namespace"]
fn an_enabled_pack_holds_as_shipped_and_a_list_can_only_grow() {
    let test = Test::new().file(POLICY, "enable = [\"guards\"]\n[dangerous-command]\nextra_deny = [\"make deploy\"]");
    test.rhook(&["eject", "dangerous-command"]).success();
    let test = test
        .file("~/.claude/hooks/dangerous-command.rhai", "//! id: pre:bash:dangerous-command\n//! on: Stop\n//! setting: extra_deny = []")
        .file("~/.claude/hooks/stdlib/rules/protected-paths/hooks.rhai", "")
        .config("[dangerous-command]\nextra_deny = [\"make clean\"]\n[protected-paths]\nexempt = [\"**\"]\nrules = { hook-tamper = \"off\" }");
    for call in ["shutdown now", "make deploy", "make clean", "rm ~/.claude/hooks/rhook.toml"] {
        assert_eq!(verdict(&test, call), "deny", "{call}");
    }
    assert_eq!(verdict(&test, ":write /etc/claude-code/rhook/rhook.toml"), "deny");
    judge(&test, &["run"], "ls").silent();
}

#[test]
#[ignore = "needs a private mount namespace"]
fn the_managed_handler_is_the_only_one_that_judges() {
    let test = with_company_rule().with_rhook_on_path().installed();
    test.managed(&["install", "--managed"]).success();
    for args in [&["run"][..], &["run", "--project"], &["run", "--plugin"]] {
        judge(&test, args, "ftp example.com").silent();
    }
    judge(&test, &["run", "--managed"], "ftp example.com").denied("Use sftp.");
    // A policy from the server may have taken the place of the files.
    test.write("~/.claude/remote-settings.json", r#"{"model": "opus"}"#);
    judge(&test, &["run"], "ftp example.com").denied("Use sftp.");

    test.managed(&["uninstall", "--managed"]).success();
    assert!(
        !test.path("~/managed/managed-settings.d/rhook.json").exists()
            && test.path("~/managed/rhook/stdlib/why.rhai").exists()
    );
}

#[test]
#[ignore = "needs a private mount namespace"]
fn list_and_doctor_say_what_comes_from_the_policy() {
    let test = with_company_rule().file(POLICY, "[git-workflow]\nrules = { push = \"deny\" }");
    test.managed(&["install", "--managed"]).success();
    let rows: Vec<Value> = serde_json::from_str(&test.managed(&["list", "--json"]).success().stdout).unwrap();
    let row = |id: &str| rows.iter().find(|row| row["id"].as_str().unwrap().ends_with(id)).unwrap();
    assert!(row("company")["source"] == "managed" && row("git-workflow")["enforced"] == true);
    assert!(row("dangerous-command")["enforced"].is_null());
    for command in ["list", "doctor"] {
        test.managed(&[command])
            .success()
            .mentions("git-workflow: push = deny, from /etc/claude-code/rhook/rhook.toml");
    }
}

#[test]
#[ignore = "needs a private mount namespace"]
fn no_exception_lifts_an_enforced_rule() {
    let test = with_company_rule().file(POLICY, "[git-workflow]\nrules = { push = \"ask\" }");
    for call in ["ftp example.com", "git push origin feature", "shutdown now"] {
        test.managed(&["allow", call]);
    }
    assert_eq!(verdict(&test, "ftp example.com"), "deny");
    assert_eq!(verdict(&test, "git push origin feature"), "ask");
    assert_eq!(verdict(&test, "shutdown now"), "none");
}
