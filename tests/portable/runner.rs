use crate::support::{RHOOK, Test};
use serde_json::json;
use std::time::{Duration, Instant};

/// The tests need a child program on every system, so this test binary plays one when `PUPPET` names a part.
#[test]
#[ignore = "other tests start it"]
fn puppet() {
    let stay = || std::thread::sleep(Duration::from_secs(60));
    match std::env::var("PUPPET").as_deref() {
        Ok("echo") => drop(std::io::copy(&mut std::io::stdin(), &mut std::io::stderr()).unwrap()),
        Ok("child") => {
            let held = std::fs::File::create("held").unwrap();
            held.lock().unwrap();
            std::fs::write("started", "").unwrap();
            stay();
        }
        Ok(part) => {
            let argv = puppet_argv();
            #[allow(clippy::zombie_processes)]
            std::process::Command::new(&argv[0]).args(&argv[1..]).env("PUPPET", "child").spawn().unwrap();
            wait_until(|| std::fs::exists("started").unwrap());
            if part == "parent that hangs" {
                stay();
            }
        }
        Err(_) => {}
    }
}

fn puppet_argv() -> Vec<String> {
    let binary = std::env::current_exe().unwrap();
    [binary.to_str().unwrap(), "--ignored", "--exact", "runner::puppet"].map(str::to_owned).into()
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_script_decides_and_its_printing_stays_out_of_the_reply() {
    let test = Test::new().hook(r#"print("checking"); if commands().some(|c| c.name == "npm") { deny("Use pnpm.") }"#);
    test.bash("cd web && env CI=1 npm install").stderr("checking\n").denied("Use pnpm.");
    test.bash("ls").stderr("checking\n").silent();
}

#[test]
fn a_bad_event_is_refused() {
    Test::new().send_raw("{\"hook_event_name\": \"PreToolUse\", ").denied("not valid JSON");
}

#[test]
fn a_script_that_fails_or_never_ends_asks() {
    Test::new().hook("throw \"broken\";").bash("ls").asked("broken");
    Test::new().hook("//! timeout: 1\nloop {}").bash("ls").asked("ran out of time");
}

#[test]
fn an_event_that_never_arrives_is_refused_before_the_clients_deadline() {
    let test = Test::new();
    let mut child = test.command(RHOOK).arg("run").spawn().unwrap();
    let _open = child.stdin.take();
    test.finished(child).denied("it ran out of time");
}

#[test]
fn a_stack_overflow_still_gives_a_reply() {
    let nesting = "//! timeout: 30\nlet a = []; for i in 0..100_000 { a = [take(a)]; } a.to_string();";
    Test::new().hook(nesting).bash("ls").asked("it overflowed the stack");
}

#[test]
fn running_out_of_memory_still_gives_a_reply() {
    let output = Test::new().hook("let a = []; a.pad(200000000, 1);").bash("ls");
    crate::support::Output { stderr: String::new(), ..output }.asked("out of memory");
}

#[test]
fn a_program_gets_its_input_and_its_output_comes_back() {
    let options = r#"#{ env: #{ PUPPET: "echo" }, stdin: text }"#;
    let argv = json!(puppet_argv());
    let script =
        format!(r#"let text = ""; text.pad(200000, 'x'); deny(`${{run({argv}, {options}).stderr.len()}} back`);"#);
    Test::new().hook(format!("//! timeout: 30\n{script}")).bash("ls").denied("200000 back");
}

#[test]
fn the_children_of_a_program_end_with_it() {
    for (part, timeout) in [("parent that exits", 25), ("parent that hangs", 8)] {
        let options = format!("#{{ env: #{{ PUPPET: {part:?} }}, timeout: {timeout} }}");
        let script = format!("//! timeout: 30\ndeny(`${{try_run({}, {options}).timed_out}}`);", json!(puppet_argv()));
        let test = Test::new().hook(script);
        test.bash("ls").denied(&part.ends_with("hangs").to_string());
        let held = std::fs::File::open(test.path("held")).unwrap();
        wait_until(|| held.try_lock().is_ok());
    }
}

#[test]
fn parallel_sessions_lose_no_update_of_state_and_no_line_of_the_log() {
    let script = r#"//! timeout: 30
        deny(`${state_update("project", "count", |count| (count ?? 0) + 1)}.`);"#;
    let test = Test::new().hook(script);
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| test.bash("ls").denied(".")))));
    test.bash("ls").denied("] 5.");
    assert_eq!(test.rhook(&["log", "--json"]).success().stdout.lines().count(), 5);
}
