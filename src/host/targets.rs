//! The files that a tool call acts on, for file tools and shell commands alike.

use super::{Call, Target, disk};
use crate::base::{paths, text};
use crate::shell::{self, Access, Action, Command};
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::rc::Rc;

impl Call {
    pub(super) fn links(&self) -> Rc<disk::Links> {
        self.site.lasting_links.get().map_or_else(|| self.shared(), Rc::clone)
    }

    /// The files that the tool call acts on, worked out on first use.
    pub fn targets(&self) -> &[Target] {
        self.targets.get_or_init(|| all(self))
    }
}

impl Target {
    /// The target as written, then as its links resolve.
    pub fn both_ways(call: &Call, fact: Access, command: Option<&Rc<Command>>) -> impl Iterator<Item = Self> {
        let is_local = command.is_none_or(|command| !command.is_remote);
        let real = is_local.then(|| call.links().behind(&fact)).flatten();
        let facts = [(fact, false)].into_iter().chain(real.map(|fact| (fact, true)));
        facts.map(move |(fact, is_behind_link)| Self { fact: Rc::new(fact), command: command.cloned(), is_behind_link })
    }

    /// Tries `place`, which may start with `~/`, as given and as its links resolve.
    pub fn at(&self, call: &Call, place: &str, test: impl Fn(&Access, &str) -> bool) -> bool {
        let at_home = place.strip_prefix("~/").map(|rest| [call.site.world.home.trim_end_matches('/'), rest].join("/"));
        let place = at_home.as_deref().unwrap_or(place);
        let real = || (!place.contains(['*', '{'])).then(|| call.links().real(place)).filter(|real| real != place);
        test(&self.fact, place) || real().is_some_and(|real| test(&self.fact, &real))
    }

    /// Whether it lies at or below `place`, or takes away a tree that holds it.
    pub fn touches(&self, call: &Call, place: &str) -> bool {
        let takes_tree = self.fact.recursive && self.fact.action != Action::Write;
        self.at(call, place, |fact, place| fact.is_within(place) || takes_tree && fact.covers(place))
    }

    /// Tests globs for what is forbidden: a wildcard counts by its aim, and `dir/**` also takes the loss of `dir`.
    pub fn wary_matcher(&self, call: &Call) -> impl Fn(&str) -> bool {
        let fits = self.matcher(call, true);
        let takes_away = matches!(self.fact.action, Action::Delete | Action::Move);
        move |glob| {
            let takes_folder =
                |dir| (takes_away || self.fact.is_refresh) && fits(dir) || takes_away && self.holds(call, dir);
            fits(glob) || glob.strip_suffix("/**").is_some_and(takes_folder)
        }
    }

    /// Whether it is a tree with a folder that fits the glob `dir`, or one that is too large to tell.
    fn holds(&self, call: &Call, dir: &str) -> bool {
        let world = &call.site.world;
        if !self.fact.recursive && self.fact.action != Action::Move {
            return false;
        }
        let place = match dir.split_at(dir.find('/').unwrap_or(dir.len())) {
            (".", rest) => Some(format!(
                "{}{rest}",
                world.other_worktree_at(&self.fact.path).as_ref().unwrap_or(world.project_dir())
            )),
            ("~", rest) => Some(format!("{}{rest}", world.home)),
            _ => paths::is_absolute(dir).then(|| dir.to_owned()),
        };
        // An anchored glob spares the search, if it has no wildcard or leads elsewhere.
        if let Some(place) = place {
            let Some(wildcard) = place.find(['*', '?', '[', '{']) else { return self.at(call, &place, Access::covers) };
            if !self.touches(call, &place[..place[..wildcard].rfind('/').unwrap_or(0)]) {
                return false;
            }
        }
        let fits = |path: String| {
            let fact = Rc::new(Access { path, ..Access::clone(&self.fact) });
            Self { fact, ..self.clone() }.matcher(call, false)(dir)
        };
        self.command.as_ref().is_none_or(|command| !command.is_remote) && disk::may_hold_folder(&self.fact, fits)
    }

    /// Tests valid globs against the path, ignoring case. Inside the project only the part below its root
    /// counts, as a project may well be called `secrets`. `by_aim` also counts a wildcard that is after such files.
    pub fn matcher(&self, call: &Call, by_aim: bool) -> impl Fn(&str) -> bool + use<> {
        let world = &call.site.world;
        let below = |dir: &str| {
            let real = || self.is_behind_link.then(|| call.links().real(dir));
            let below = |dir: &str| paths::below(&self.fact.path, dir).map(str::to_lowercase);
            below(dir).or_else(|| below(&real()?))
        };
        let path = self.fact.path.to_lowercase();
        let inside =
            Some(world.project_dir().as_str()).filter(|root| paths::below(&world.home, root).is_none()).and_then(below);
        let at_home = below(&world.home).or_else(|| Some(paths::below(&path, &world.home.to_lowercase())?.to_owned()));
        let (site, fact) = (call.site.clone(), self.fact.clone());
        let in_worktree = LazyCell::new(move || {
            paths::below(&fact.path, &site.world.other_worktree_at(&fact.path)?).map(str::to_lowercase)
        });
        let is_pattern = by_aim && self.fact.glob;
        move |glob| {
            let glob = &*text::lowercased(glob);
            let fits =
                |glob: &str, path: &str| fast_glob::glob_match(glob, path) || is_pattern && shell::is_after(path, glob);
            if let Some(glob) = glob.strip_prefix("~/") {
                return at_home.as_ref().is_some_and(|path| fits(glob, path));
            } else if let Some(glob) = glob.strip_prefix("./") {
                return inside.iter().chain(&*in_worktree).any(|path| fits(glob, path));
            } else if glob.starts_with('/') {
                return fits(glob, &path);
            }
            const DEEPEST: usize = 64;
            let path = inside.as_deref().unwrap_or(&path);
            let starts = memchr::memrchr_iter(b'/', path.as_bytes()).map(|at| at + 1).chain([0]);
            starts.take(if glob.contains('/') { DEEPEST } else { 1 }).any(|start| fits(glob, &path[start..]))
        }
    }
}

/// A wildcard gives the files that it matches, or else itself.
fn all(call: &Call) -> Vec<Target> {
    let commands = if call.event.command().is_some() { &call.analysis().commands[..] } else { &[] };
    let of_commands =
        commands.iter().flat_map(|command| command.all_targets().map(move |fact| (fact.clone(), Some(command))));
    let (mut all, mut seen, mut entries_left) = (Vec::new(), BTreeSet::new(), disk::MAX_ENTRIES);
    for (fact, command) in of_file_tool(call).into_iter().map(|fact| (fact, None)).chain(of_commands) {
        let is_remote = command.is_some_and(|command| command.is_remote);
        let key = (fact.action.name(), fact.recursive, fact.follows_link, is_remote, fact.path.clone());
        if fact.action != Action::Write && !seen.insert(key) {
            continue;
        }
        let mut found = if is_remote { Vec::new() } else { disk::matches(&fact, &mut entries_left) };
        found.extend((found.is_empty() || entries_left == 0).then_some(fact));
        all.extend(found.into_iter().flat_map(|fact| Target::both_ways(call, fact, command)));
    }
    all
}

fn of_file_tool(call: &Call) -> Vec<Access> {
    let tool = call.event.tool_use();
    let (action, globs) = match tool.name {
        "Read" => (Action::Read, None),
        "Grep" => (Action::Read, Some(tool.input["glob"].as_str().unwrap_or_default())),
        _ if tool.is_edit() => (Action::Write, None),
        _ => return Vec::new(),
    };
    let path = call.resolve(tool.path().unwrap_or("."));
    let filters = globs.into_iter().flat_map(|globs| globs.split_whitespace());
    let filtered = filters
        .filter(|glob| !glob.starts_with('!'))
        .flat_map(shell::alternatives)
        .map(|glob| Access { glob: true, ..Access::named(action, &glob, &path) });
    filtered.chain([Access { recursive: globs.is_some(), ..Access::named(action, &path, "/") }]).collect()
}
