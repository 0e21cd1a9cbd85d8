//! Times whole processes, each run next to one of `/bin/true`, and prints a Markdown table.
//!
//! `cargo bench -- WORD` runs only the rows whose name contains `WORD`.
#![allow(clippy::print_stdout)]

mod agents;
mod checkout;
mod client;
mod commands;
#[allow(unused_imports)]
#[path = "../../tests/client/driver/mod.rs"]
mod driver;
mod guards;
mod inputs;
mod inside;
mod measure;
mod packs;
mod peers;
mod programs;
mod secrets;
mod shells;
#[allow(dead_code)]
#[path = "../../tests/it/support.rs"]
mod support;
mod teams;
mod undo;

use measure::Table;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.first().is_some_and(|arg| arg == measure::MEMORY_PROBE) {
        return measure::probe_memory(&args[1..]);
    }
    let table = Table::start(args.into_iter().find(|arg| !arg.starts_with('-')));
    checkout::rows(&table);
    undo::rows(&table);
    guards::scripts(&table);
    guards::default_install(&table);
    guards::scans(&table);
    inside::rows(&table);
    secrets::rows(&table);
    shells::rows(&table);
    packs::events(&table);
    commands::subcommands(&table);
    programs::rows(&table);
    agents::rows(&table);
    teams::rows(&table);
    peers::rows(&table);
    client::table(&table);
}
