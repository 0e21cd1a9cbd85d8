//! Runs the hooks that are programs, all of an event's at once.

use super::protocol;
use crate::base::diagnostic::Diagnostic;
use crate::catalog::Script;
use crate::host::Call;
use crate::model::outcome::Outcome;
use crate::secrets;
use crate::sys::process::{self, Finished, Program};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// What one hook made of an event.
pub(super) struct Response {
    pub hook: Rc<Script>,
    pub said: Outcome,
    pub crash: Option<Diagnostic>,
    pub time: Duration,
}

/// In a rehearsal they are only recorded, unless they are `under_test`.
pub(super) fn run(call: &Call, hooks: &[&Rc<Script>], under_test: bool) -> Vec<Response> {
    let (site, started) = (&call.site, Instant::now());
    let programs =
        Vec::from_iter(hooks.iter().map(|hook| (program(call, hook), started + site.catalog.time_allowed(hook))));
    let results = if site.effects.is_real() || under_test {
        process::run_hooks(&programs)
    } else {
        let rehearse = |(program, deadline): &(Program, Instant)| site.effects.run(program, *deadline, None);
        programs.iter().map(|program| (rehearse(program).map(Option::unwrap_or_default), Duration::ZERO)).collect()
    };
    let responses = hooks.iter().zip(&programs).zip(results).map(|((hook, (program, _)), (result, time))| {
        let (said, fault) = understood(call, hook, program, result);
        let crash = fault
            .map(|fault| Diagnostic::new(secrets::redact(site.keeper(), &fault)).hint(format!("in {}", hook.path)));
        Response { hook: Rc::clone(hook), said, crash, time }
    });
    responses.collect()
}

fn understood(
    call: &Call,
    hook: &Script,
    program: &Program,
    result: io::Result<Finished>,
) -> (Outcome, Option<String>) {
    let fault = match result {
        Ok(finished) => return protocol::understand(hook.label(), &call.event, &finished),
        Err(error) if error.kind() == ErrorKind::TimedOut => {
            format!("the program ran out of time after {} s", call.site.catalog.time_allowed(hook).as_secs_f64())
        }
        Err(error) => format!("cannot run `{}`: {error}", program.argv[0]),
    };
    (Outcome::default(), Some(fault))
}

fn program(call: &Call, hook: &Script) -> Program {
    let mut program =
        given_the_event(call, |launch_dir| hook.launch.iter().flat_map(|it| it.argv(launch_dir)).collect());
    // The client calls any tool that runs a command `Bash` for a hook that asked for that alone.
    let tool = call.event.tool_name();
    let knows_tool = hook.header.on.iter().any(|on| on.pattern.contains(tool) || !on.pattern.contains("Bash"));
    if call.event.command().is_some() && !knows_tool && !hook.header.on.is_empty() {
        let mut payload = call.event.payload().clone();
        payload.insert("tool_name".to_owned(), "Bash".into());
        program.stdin = format!("{}\n", serde_json::Value::from(payload)).into();
    }
    program
}

/// A program in the surroundings that the client gives a hook. `argv` is told the launch directory.
pub(super) fn given_the_event(call: &Call, argv: impl FnOnce(&str) -> Vec<String>) -> Program {
    let world = &call.site.world;
    // A worktree can be gone by now, and the folders of an example never were.
    let is_there = |dir: &&str| Path::new(dir).is_dir();
    let launch_dir = Some(&*world.launch_dir).filter(is_there).unwrap_or(".");
    let own_vars = world.vars.iter().filter(|(name, value)| *name != "HOME" || is_there(&value.as_str()));
    let mut env = Vec::from_iter(own_vars.map(|(name, value)| (name.clone(), Some(value.clone()))));
    if call.event.sent.is_some() || world.var("CLAUDE_PROJECT_DIR").is_none() {
        env.push(("CLAUDE_PROJECT_DIR".to_owned(), Some(launch_dir.to_owned())));
    }
    let mut stdin = serde_json::to_vec(call.event.payload()).unwrap_or_default();
    stdin.push(b'\n');
    Program {
        argv: argv(launch_dir),
        cwd: Some(call.cwd()).filter(is_there).unwrap_or(launch_dir).to_owned(),
        stdin,
        env,
    }
}
