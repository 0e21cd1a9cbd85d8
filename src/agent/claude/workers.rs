//! The skills and agents that Claude Code can hand work to, and how well their words fit a prompt.

use crate::base::{markdown, paths};
use crate::env::world::World;
use crate::sys::files;
use std::collections::HashMap;
use std::fs;
use std::io::Read;

const MAX_DEFINITIONS: usize = 200;
const MAX_DEFINITION_BYTES: u64 = 4 << 10;

pub struct Worker {
    /// `agent` or `skill`.
    pub kind: &'static str,
    pub name: String,
    pub description: String,
    pub model: String,
}

/// The project's, then the user's. Of two with one kind and name, the first counts.
pub fn installed(world: &World) -> Vec<Worker> {
    let mut dirs = vec![paths::join(&world.launch_dir, ".claude"), paths::join(world.project_dir(), ".claude")];
    dirs.push(world.config_dir.clone());
    dirs.dedup();
    let mut workers: Vec<Worker> = Vec::new();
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

fn read(kind: &'static str, name: String, path: &str) -> Option<Worker> {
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
    Some(Worker {
        kind,
        name: field("name").filter(|name| !name.is_empty()).unwrap_or(name),
        description: field("description").unwrap_or_default(),
        model: field("model").unwrap_or_default(),
    })
}

/// For each of `others`, the distinct words of `text` that it has too, in lower case, less those in `ignored`.
pub fn shared_words(text: &str, others: &[impl AsRef<str>], ignored: &str) -> Vec<Vec<String>> {
    let text = text.to_lowercase();
    let mut by_stem: HashMap<&str, &str> = words(&text).rev().map(|word| (stem(word), word)).collect();
    for word in words(&ignored.to_lowercase()) {
        by_stem.remove(stem(word));
    }
    let shared_with = |other: &str| {
        let other = other.to_lowercase();
        let mut shared: Vec<&str> = words(&other).filter_map(|word| by_stem.get(stem(word)).copied()).collect();
        shared.sort_unstable();
        shared.dedup();
        shared.into_iter().map(str::to_owned).collect()
    };
    others.iter().map(|other| shared_with(other.as_ref())).collect()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
}

/// Enough to pair `debug` with `debugging` and `debugger`, and `cache` with `cached` and `caches`.
fn stem(word: &str) -> &str {
    let endings = ["ings", "ing", "ers", "er", "ed", "es", "e", "s"];
    let stem =
        endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3)).unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., a, b] if a == b && a.is_ascii() => &stem[..stem.len() - 1],
        _ => stem,
    }
}
