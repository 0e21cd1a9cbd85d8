//! The skills and agents that Claude Code can hand work to.

use crate::base::{markdown, paths};
use crate::env::world::World;
use crate::host::WorkerDefinition;
use crate::sys::files;
use std::fs;
use std::io::Read;

const MAX_DEFINITIONS: usize = 200;
const MAX_DEFINITION_BYTES: u64 = 4 << 10;

/// The project's, then the user's. Of two with one kind and name, the first counts.
pub fn installed(world: &World) -> Vec<WorkerDefinition> {
    let mut dirs = vec![paths::join(&world.launch_dir, ".claude"), paths::join(world.project_dir(), ".claude")];
    dirs.push(world.config_dir.clone());
    dirs.dedup();
    let mut workers: Vec<WorkerDefinition> = Vec::new();
    for (kind, name, path) in dirs.iter().flat_map(|dir| definitions(dir)).take(MAX_DEFINITIONS) {
        let worker = read(kind, name, &path);
        workers.extend(worker.filter(|new| !workers.iter().any(|old| (old.kind, &old.name) == (kind, &new.name))));
    }
    workers
}

/// Each definition's kind, the name that its place gives it, and its path.
fn definitions(dir: &str) -> impl Iterator<Item = (&'static str, String, String)> {
    let agents = files::walk(&format!("{dir}/agents")).unwrap_or_default().into_iter().filter_map(move |file| {
        Some(("agent", paths::file_name(file.strip_suffix(".md")?).to_owned(), format!("{dir}/agents/{file}")))
    });
    let folders = fs::read_dir(format!("{dir}/skills")).into_iter().flatten().flatten();
    let mut skills: Vec<String> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    skills.sort();
    agents.chain(skills.into_iter().map(move |name| ("skill", name.clone(), format!("{dir}/skills/{name}/SKILL.md"))))
}

fn read(kind: &'static str, name: String, path: &str) -> Option<WorkerDefinition> {
    let (file, size) = files::open(path).ok()?;
    let mut head = vec![0; size.min(MAX_DEFINITION_BYTES) as usize];
    (&file).read_exact(&mut head).ok()?;
    let fields = markdown::front_matter(&String::from_utf8_lossy(&head));
    let field = |key: &str| fields.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone());
    // The model cannot start such a skill, and a file without a description is no agent.
    if field("disable-model-invocation").as_deref() == Some("true")
        || (kind == "agent" && field("description").is_none())
    {
        return None;
    }
    Some(WorkerDefinition {
        kind,
        name: field("name").filter(|name| !name.is_empty()).unwrap_or(name),
        description: field("description").unwrap_or_default(),
        model: field("model").unwrap_or_default(),
    })
}
