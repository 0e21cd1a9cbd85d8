use super::{EFFECTS, HEADER};
use crate::support::Test;
use rhook::base::pattern::Regex;
use serde_json::{Value, json};

#[test]
fn it_shows_the_verdict_its_source_the_analysis_and_the_time() {
    let source = format!(
        "{HEADER}//! rule: no-rm ask Move it aside.\nfor cmd in commands(\"rm\") {{ report(\"no-rm\", cmd); }}"
    );
    let output =
        Test::new().user_hook("mine", &source).rhook(&["try", "--script", "mine", "cd web && rm -r 'old docs'"]);
    let expected = "\
ask  PreToolUse(Bash) cd web && rm -r 'old docs'
  ask   pre:bash:mine  rule no-rm  ~/.claude/hooks/mine.rhai:4
        no-rm: `rm -r 'old docs'`. Move it aside.

Understood as
  cd web
  rm -r 'old docs'  in ~/project/web
    delete ~/project/web/old docs, and all below it
    effects: delete alter

Hooks
  ran      pre:bash:mine  TIME
";
    let shown = output.success().stderr("").stdout;
    assert_eq!(Regex::cached(r"\d+\.\d\d ms").unwrap().replace_all(&shown, "TIME"), expected);
}

#[test]
fn it_says_why_each_hook_was_skipped() {
    let hook =
        |name: &str, line: &str| format!("//! id: pre:bash:{name}\n//! on: PreToolUse(Bash)\n{line}\ndeny(\"No.\");");
    let test = Test::new()
        .user_hook("a", &hook("a", "//! programs: npm"))
        .user_hook("b", &hook("b", "//! tier: strict_only"))
        .user_hook("c", &hook("c", ""))
        .user_hook("d", &hook("d", ""))
        .config("disable = [\"c\"]")
        .env("OCTO_DISABLED_HOOKS", "pre:bash:d");
    let report = test.rhook(&["try", "--json", "ls"]).reply();
    let why = |name: &str| {
        let mut hooks = report["hooks"].as_array().unwrap().iter();
        hooks.find(|hook| hook["hook"] == format!("pre:bash:{name}")).unwrap()["why"].as_str().unwrap()
    };
    let reasons = [
        "for other programs or files",
        "not in the standard profile",
        "disabled in rhook.toml",
        "listed in OCTO_DISABLED_HOOKS",
    ];
    assert_eq!(["a", "b", "c", "d"].map(why), reasons);
    reasons.into_iter().fold(test.rhook(&["try", "ls"]), |output, reason| output.shows(reason));
    assert_eq!(test.rhook(&["try", "--json", "--profile", "strict", "ls"]).reply()["verdict"], "deny");
}

#[test]
fn a_rewrite_shows_with_the_hooks_that_judged_it() {
    let test = Test::with_mine(r#"update_input(#{ command: "git filter-repo" });"#);
    let output =
        test.rhook(&["try", "ls"]).shows("ask  PreToolUse(Bash) ls\n").shows(r#"{"command":"git filter-repo"}"#);
    let output = output.shows(" ms, on the rewritten input\n").shows(" for other events\n");
    assert_eq!(output.stdout.matches("hooks-drift").count(), 1);
}

#[test]
fn a_path_may_start_at_the_home_folder_or_hold_spaces() {
    let test = Test::new().file("paths.rhai", "deny(`${file_path()}|${targets()[0].path}|${new_text()}`);");
    let cases = [
        (":read ~/.ssh/config", "~/.ssh/config", ""),
        (":read my notes.txt", "~/project/my notes.txt", ""),
        (":write \"~/my notes.txt\" two words", "~/my notes.txt", "two words"),
    ];
    for (shorthand, path, text) in cases {
        let report = test.rhook(&["try", "--json", "--script", "paths.rhai", shorthand]).reply();
        assert_eq!(report["findings"][0]["reason"], format!("{path}|{path}|{text}"));
    }
}

#[test]
fn its_reply_is_the_one_that_run_gives() {
    let test = Test::new().repo();
    for shorthand in ["ls", "git filter-repo", "rm -rf ~", ":read .env", ":event Stop", "echo 'open"] {
        let event = test.event(shorthand, Value::Null).to_string();
        test.write("event.json", &event);
        let replied = test.send_raw(&event).stdout;
        for source in [&[shorthand][..], &["--event", "event.json"], &["--event", "-"]] {
            let report = test.rhook_with(&[&["try", "--json"], source].concat(), &event).reply();
            assert_eq!(report["reply"], json!({ "stdout": replied, "stderr": "", "exit_code": 0 }), "{source:?}");
        }
    }
}

#[test]
fn it_shows_effects_and_has_them_only_when_live() {
    let test = Test::with_mine(EFFECTS);
    let before = test.files();
    test.rhook(&["try", "touch marker"])
        .shows("would run [\"touch\",\"started\"]\nwould write ~/project/written\nwould change the state `seen`\n")
        .shows("The verdict may be incomplete");
    assert_eq!(test.files(), before);
    test.rhook(&["try", "--live", "touch marker"]).success();
    assert_eq!(["started", "written", "marker"].map(|name| test.path(name).exists()), [true, true, false]);
}

#[test]
fn a_broken_script_shows_as_it_would_to_the_user() {
    let test = Test::with_mine("comand();");
    test.rhook(&["try", "ls"]).success().shows("ask  PreToolUse(Bash) ls").shows("did you mean `command`?");
}

#[test]
fn slips_on_the_command_line_are_errors_and_no_verdicts() {
    let test = Test::with_mine("").file("bad.json", "{");
    test.rhook(&["try", "--script", "mien", "ls"]).refused("did you mean `mine`?");
    test.rhook(&["try", ":raed .env"]).refused("did you mean `:read`?");
    test.rhook(&["try", "--event", "bad.json"]).refused("bad.json: the event cannot be read: it is not valid JSON");
    test.rhook(&["try", "--event", "none.json"]).refused("cannot read none.json");
}
