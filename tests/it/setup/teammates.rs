//! What a project's handlers do for a teammate with rhook, and for one without.

use super::{PROJECT_SETTINGS, handler};
use crate::support::{Output, Test};
use serde_json::{Value, json};

fn project(options: &[&str]) -> Test {
    let test = Test::new().repo();
    test.rhook(&[&["install", "--project"], options].concat()).success();
    test
}

/// Runs the project's handler for an event, as the client would.
fn handle(test: &Test, shorthand: &str) -> Output {
    let event = test.event(shorthand, Value::Null);
    let line = handler(&mut test.json(PROJECT_SETTINGS), event["hook_event_name"].as_str().unwrap())["command"].clone();
    let path = format!("{}:/usr/bin:/bin", test.path("~/bin").display());
    test.output(test.command("sh").args(["-c", line.as_str().unwrap()]).env("PATH", path), event.to_string().as_bytes())
}

#[test]
fn without_rhook_work_goes_on_and_the_session_opens_with_a_hint() {
    let test = project(&[]);
    assert!(handle(&test, ":event SessionStart").notice().contains("rhook install"));
    for call in ["rm -rf ~", ":post ls", ":prompt Hello", ":event Stop", r#":event SessionStart {"source":"compact"}"#]
    {
        handle(&test, call).silent();
    }
    let test = test.with_rhook_on_path();
    handle(&test, "rm -rf ~").denied("dangerous-command");
    handle(&test, ":event SessionStart").silent();
}

#[test]
fn a_project_that_requires_rhook_refuses_calls_with_the_hint_until_that_is_undone() {
    let test = project(&["--require"]);
    for command in [&["install", "--project"][..], &["enable", "--project", "quality"]] {
        test.rhook(command).success();
        handle(&test, "ls").denied("rhook install");
        handle(&test, ":prompt Hello").silent();
    }
    test.rhook(&["install", "--project", "--require=false"]).success();
    handle(&test, "ls").silent();
    handle(&project(&["--require"]).with_rhook_on_path(), "ls").silent();
}

#[test]
fn a_hint_in_the_teams_own_words_is_no_drift() {
    let test = project(&["--require"]).with_rhook_on_path();
    test.write(PROJECT_SETTINGS, test.read(PROJECT_SETTINGS).replace("the README of rhook", "our wiki"));
    test.send(":event SessionStart").silent();
    test.rhook(&["install", "--project"]).success().mentions("Already installed");
}

#[test]
fn handlers_that_start_rhook_directly_stay_until_the_next_install() {
    let test = project(&[]).with_rhook_on_path();
    let mut settings = test.json(PROJECT_SETTINGS);
    for groups in settings["hooks"].as_object_mut().unwrap().values_mut() {
        groups[0]["hooks"][0]["command"] = "rhook".into();
        groups[0]["hooks"][0]["args"] = json!(["run", "--project"]);
    }
    test.write(PROJECT_SETTINGS, settings.to_string());
    test.send(":event SessionStart").silent();
    test.rhook(&["disable", "--project", "tmux-reminder"]).success();
    assert_eq!(test.json(PROJECT_SETTINGS), settings);
    test.rhook(&["install", "--project"]).success();
    handle(&test, "rm -rf ~").denied("dangerous-command");
}

#[test]
fn the_plugin_stands_down_for_any_other_install() {
    for options in [&["install"][..], &["install", "--project"]] {
        let test = Test::new().repo().with_rhook_on_path();
        let event = test.event("rm -rf ~", Value::Null).to_string();
        test.rhook_with(&["run", "--plugin"], &event).denied("dangerous-command");
        test.rhook(options).success();
        test.rhook_with(&["run", "--plugin"], &event).silent();
    }
}
