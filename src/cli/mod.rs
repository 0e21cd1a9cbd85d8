//! The command line: one file for each subcommand.

mod allow;
mod authoring;
mod background;
mod run;
mod setup;
mod task;
mod undo;

use crate::agent::claude;
use crate::sys::failsafe::Reply;
use crate::tools::Status;
use crate::tools::show::BAD;
use anstream::eprintln;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::IsTerminal;

/// A fast, scriptable hook runner for coding agents that never fails open
#[derive(Parser)]
#[command(name = "rhook", version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Authoring(authoring::Command),
    Allow(allow::Args),
    Task(task::Args),
    #[command(hide = true)]
    Background(background::Args),
    Undo(undo::Args),
}

/// Gives the exit code. It is never 2 by accident, which Claude Code would take as a refusal.
pub fn main(args: Vec<OsString>) -> i32 {
    // Building the parser for every subcommand would cost more than judging an event.
    if let Some(run) = run::Args::without_options(&args) {
        run::main(Ok(run), None);
    }
    let result = match Cli::try_parse_from(&args).map(|cli| cli.command) {
        Ok(Command::Run(args)) => run::main(Ok(args), None),
        Ok(Command::Setup(command)) => setup::main(command),
        Ok(Command::Authoring(command)) => authoring::main(command),
        Ok(Command::Background(args)) => background::main(args),
        Ok(Command::Undo(args)) => undo::main(args),
        Ok(Command::Allow(args)) => allow::main(args),
        Ok(Command::Task(args)) => task::main(args),
        Err(help) if args.len() == 1 && !std::io::stdin().is_terminal() => {
            let usage = Reply { stderr: help.to_string(), exit_code: 1, ..Reply::default() };
            run::main(Ok(run::Args::default()), Some(usage))
        }
        Err(error) if error.use_stderr() && is_hook_call(&args) => run::main(Err(error), None),
        Err(error) => {
            let _ = error.print();
            return error.use_stderr().into();
        }
    };
    match result {
        Ok(status) => (status != Status::Success).into(),
        Err(error) => {
            eprintln!("{BAD}error{BAD:#}: {}", crate::base::text::printable(&format!("{error:#}")));
            1
        }
    }
}

/// Whether wrong usage came from a handler in the settings, where exiting with 1 lets the call run.
fn is_hook_call(args: &[OsString]) -> bool {
    let subcommand = args.get(1).and_then(|name| Some(Cli::command().find_subcommand(name)?.get_name().to_owned()));
    !std::io::stdin().is_terminal() && subcommand.map_or_else(claude::is_hook_process, |name| name == "run")
}
