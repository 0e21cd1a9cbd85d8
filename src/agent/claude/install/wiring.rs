//! Handlers that people wrote themselves to run one script, as in `rhook run guard.rhai`.

use super::settings::is_rhook;
use super::{Handler, find_program};
use crate::catalog::{Catalog, Script};
use crate::env::world::World;
use crate::shell::{self, NoDisk, Surroundings};
use std::rc::Rc;

pub struct Wiring {
    pub program: String,
    pub scripts: Vec<Rc<Script>>,
}

impl Wiring {
    /// `None` for another tool's handler.
    pub fn of(world: &World, catalog: &Catalog, handler: &Handler) -> Option<Self> {
        let argv = argv(world, handler)?;
        let [program, run, names @ ..] = argv.as_slice() else { return None };
        let names = names.iter().filter(|name| !name.starts_with('-'));
        let script = |name: &String| match name.contains('/') {
            true => catalog.named(world, &world.resolve(&world.launch_dir, name)),
            false => catalog.named(world, name),
        };
        (is_rhook(program, "") && run == "run")
            .then(|| Self { program: program.clone(), scripts: names.map(script).collect() })
    }

    /// What it needs and cannot find, a sentence each.
    pub fn missing(&self, world: &World) -> Vec<String> {
        let unread = self.scripts.iter().filter(|script| script.source.is_empty());
        let scripts = unread.filter_map(|script| Some(script.problem.as_ref()?.message.clone()));
        missing_binary(world, &self.program).into_iter().chain(scripts).collect()
    }
}

pub fn missing_binary(world: &World, program: &str) -> Option<String> {
    let place = if program.contains('/') { "missing or not executable" } else { "not on PATH" };
    find_program(world, program).is_none().then(|| format!("the binary `{program}` is {place}"))
}

/// The words that the client would run, as far as they are known here.
fn argv(world: &World, handler: &Handler) -> Option<Vec<String>> {
    let (home, cwd) = (&world.home, &world.launch_dir);
    if let Some(args) = handler.fields["args"].as_array() {
        let words = [handler.command()].into_iter().chain(args.iter().filter_map(|arg| arg.as_str()));
        return Some(words.map(|word| word.replace("${CLAUDE_PROJECT_DIR}", cwd)).collect());
    }
    let line = Some(handler.command()).filter(|line| line.contains("rhook"))?;
    let line = format!("CLAUDE_PROJECT_DIR={}\n{line}", crate::base::text::shell_quote(cwd));
    let analysis = shell::analyse(
        &line,
        &Surroundings { cwd, home, temp: &world.temp_dir, project: world.project_dir(), disk: &NoDisk },
    );
    let command = analysis.commands.iter().find(|command| command.name() == "rhook" && command.program.known)?;
    let words = [&command.program].into_iter().chain(&command.args).filter(|word| word.known);
    Some(words.map(|word| word.text.clone()).collect())
}
