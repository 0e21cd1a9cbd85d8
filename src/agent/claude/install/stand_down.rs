//! Whether a project's handler may leave an event to the user's, so that no hook runs twice.

use super::{InstallRecord, Need, Scope, Settings, find_program};
use crate::base::paths;
use crate::env::world::World;
use crate::model::Event;
use crate::sys::process::Program;
use std::time::{Duration, Instant};

const PS_PATIENCE: Duration = Duration::from_secs(2);

/// Whether the client surely starts the user's own `rhook run` for this event. In doubt the answer
/// is no: hooks that run twice are better than guards that never run.
pub fn user_runs_rhook(world: &World, event: &Event) -> bool {
    let Ok(settings) = Settings::read(&Scope::User.settings_path(world)) else { return false };
    let binary = InstallRecord::read(world, Scope::User).map(|record| record.command).unwrap_or_default();
    let changed_file = (event.name() == "FileChanged").then(|| paths::file_name(event.text("file_path")).to_owned());
    let need = Need { watched: changed_file.into_iter().collect(), ..Need::default() };
    let is_served = settings.dispatchers(&binary).any(|handler| {
        handler.event == event.name()
            && handler.fields["args"] == serde_json::json!(["run"])
            && handler.fields.get("timeout").is_none_or(|seconds| seconds.as_f64() >= Some(1.0))
            && handler.is_armed()
            && need.is_matched_by(&handler)
            && find_program(world, handler.command()).is_some()
    });
    is_served && settings.rejections().is_empty() && client_reads_user_settings(world)
}

/// `--setting-sources`, which the Agent SDK passes, can leave the user's settings out.
fn client_reads_user_settings(world: &World) -> bool {
    let Some(pid) = world.var("CLAUDE_PID").and_then(|pid| pid.parse().ok()) else {
        return world.var("CLAUDE_CODE_ENTRYPOINT").is_none_or(|entrypoint| entrypoint == "cli");
    };
    command_line(world, pid).is_some_and(|line| {
        let mut lists = line.split("--setting-sources").skip(1).map(|rest| rest.split(['\0', ' ', '=', '\n']).nth(1));
        lists.all(|list| list.is_some_and(|list| list.split(',').any(|source| source == "user")))
    })
}

/// macOS has no `/proc`.
fn command_line(world: &World, pid: u32) -> Option<String> {
    let from_ps = || {
        let argv = [&find_program(world, "ps")?, "-ww", "-o", "args=", "-p", &pid.to_string()].map(str::to_owned);
        let ps = Program { argv: argv.into(), cwd: "/".to_owned(), ..Program::default() };
        ps.run(Instant::now() + PS_PATIENCE, None).ok().filter(|ps| ps.code == 0).map(|ps| ps.stdout)
    };
    let bytes = std::fs::read(format!("/proc/{pid}/cmdline")).ok().or_else(from_ps)?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
