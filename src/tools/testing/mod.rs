//! What `rhook test` runs: header examples, case files and scenarios.

mod cases;
mod examples;
mod expectation;
mod sandbox;
mod scenario;
mod sources;

pub use cases::run_cases;
pub use examples::{examples, run_examples};
pub use scenario::{run_scenarios, scenario_natives};
pub use sources::{hooks_and_modules, nearby_stdlib};

use crate::base::diagnostic::Diagnostic;
use crate::env::git::Repo;
use crate::env::world::World;

/// Each test ends as `Ok`, or with what was expected and what it got.
pub type Results = Vec<Result<(), Diagnostic>>;

/// Where examples and cases take place, unless they say otherwise.
pub fn sample_world() -> World {
    described_world("/home/dev", "/home/dev/project", "feature", "main")
}

fn described_world(home: &str, project: &str, branch: &str, default_branch: &str) -> World {
    let mut world = World::described(home, project);
    world.described_repo = Some(Repo::described(project, branch, default_branch));
    world
}
