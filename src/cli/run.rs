//! The hook path. Whatever happens here, the process ends with one valid reply or with none.

use crate::agent::claude::install::{self, Scope};
use crate::agent::claude::{self, Claude, Unreadable};
use crate::catalog::{Catalog, Extent};
use crate::env::effects::Effects;
use crate::env::pulse;
use crate::env::world::World;
use crate::host::Site;
use crate::model::outcome::Outcome;
use crate::model::{Agent, Event};
use crate::runtime::{RUNNER, Runner, Selection, fail_closed, log};
use crate::sys::failsafe::{self, Reply};
use anyhow::anyhow;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// For the event to arrive, and again for the hooks to be found.
const PATIENCE: Duration = Duration::from_secs(5);

const NO_EVENT: &str = "\
error: `rhook run` reads an event from Claude Code on stdin, but stdin is a terminal
  = to see a verdict, run `rhook try 'COMMAND'`; to explore one, run `rhook repl`
";

/// Judge the event on stdin and reply on stdout; this is what Claude Code calls
#[derive(clap::Args, Default)]
pub struct Args {
    /// Paths or ids. With none, every enabled hook that matches the event runs
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<String>,
    /// Stand down if the user's settings run rhook for this event too
    #[arg(long, conflicts_with = "scripts")]
    project: bool,
    /// Stand down if the user's or the project's settings run rhook for this event too
    #[arg(long, conflicts_with_all = ["scripts", "project"])]
    plugin: bool,
    /// Never stand down; the others leave the event to this handler
    #[arg(long, conflicts_with_all = ["scripts", "project", "plugin"])]
    managed: bool,
}

impl Args {
    /// The forms that settings files use, which need no parser.
    pub fn without_options(args: &[OsString]) -> Option<Self> {
        let rest = args.get(2..).filter(|_| args[1] == "run")?;
        let [project, plugin, managed] = ["--project", "--plugin", "--managed"].map(|option| rest == [option]);
        if project || plugin || managed {
            return Some(Self { project, plugin, managed, ..Self::default() });
        }
        let scripts = rest.iter().map(|arg| arg.to_str().filter(|arg| !arg.starts_with('-')).map(str::to_owned));
        Some(Self { scripts: scripts.collect::<Option<_>>()?, ..Self::default() })
    }

    /// The settings whose handlers take precedence over this one.
    fn yields_to(&self) -> &'static [Scope] {
        match self {
            Self { plugin: true, .. } => &[Scope::Managed, Scope::User, Scope::Project],
            Self { project: true, .. } => &[Scope::Managed, Scope::User],
            Self { managed: false, scripts, .. } if scripts.is_empty() => &[Scope::Managed],
            _ => &[],
        }
    }
}

pub fn main(args: Result<Args, clap::Error>) -> ! {
    if std::io::stdin().is_terminal() {
        failsafe::finish(&Reply { stderr: NO_EVENT.into(), exit_code: 1, ..Reply::default() });
    }
    failsafe::arm();
    let _ = catch_unwind(AssertUnwindSafe(|| {
        let cause = format!("no whole event arrived: {}", failsafe::CAUSE);
        failsafe::prepare(Claude::unreadable(&Unreadable { cause, name: None }), PATIENCE);
        let event = claude::read_event(&*crate::sys::raw_stdin())
            .unwrap_or_else(|fault| failsafe::finish(&Claude::unreadable(&fault)));
        failsafe::prepare(fault_reply(&event, failsafe::CAUSE), PATIENCE);
        match args.map_err(usage_error).and_then(|args| Ok((args, claude::world(event.cwd())?))) {
            Ok((args, world)) => answer(&args, world, event),
            Err(error) => failsafe::finish(&fault_reply(&event, &format!("{error:#}"))),
        }
    }));
    failsafe::give_up("it crashed")
}

fn answer(args: &Args, world: World, event: Event) -> ! {
    if install::is_served_by_any(&world, &event, args.yields_to()) {
        failsafe::finish(&Reply::default());
    }
    pulse::mark(&world, event.name() == "SessionStart");
    let extent = match args.scripts.as_slice() {
        [] => Extent::Runnable,
        names if names.iter().all(|name| name.contains('/')) => Extent::NoHooks,
        _ => Extent::Everything,
    };
    let catalog = Catalog::load(&world, extent);
    let named: Vec<_> = args.scripts.iter().map(|name| catalog.named(&world, name)).collect();
    let selection = if named.is_empty() { Selection::Matching } else { Selection::Named(&named) };
    let (site, runner) = (Site::new(&Claude, world, catalog, Effects::real()), Runner::for_hook_process());
    let judgement = runner.judge(&site, selection, event);
    let reply = judgement.reply();
    if log::is_worth_recording(&judgement) {
        // A log that hangs or crashes must leave the verdict as it is.
        failsafe::prepare(reply.clone(), log::PATIENCE);
        log::record(&judgement);
    }
    failsafe::finish(&reply)
}

fn usage_error(error: clap::Error) -> anyhow::Error {
    let message = error.to_string();
    let cause = message.lines().next().unwrap_or_default().strip_prefix("error: ").unwrap_or("it has no subcommand");
    anyhow!("the settings call rhook wrongly: {cause}; they should call `rhook run [SCRIPT...]`")
}

fn fault_reply(event: &Event, cause: &str) -> Reply {
    let outcome = Outcome::default().cut_short(RUNNER, cause, fail_closed(event.kind), Claude.may_drop_ask(event));
    Claude.reply(event, &outcome)
}
