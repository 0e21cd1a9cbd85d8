//! Where a push goes and which refs it names, by its words and git's settings. The scans and the rules both go by this.

use crate::base::paths;
use crate::shell::{Command, Word};
use std::rc::Rc;

/// Keys and values, weakest first.
pub struct GitSettings(pub Vec<(String, String)>);

/// The `git worktree add` among the commands of `line` that has yet to make the folder in which `command` runs.
pub fn worktree_adder<'a>(line: &'a [Rc<Command>], command: &Command) -> Option<&'a Command> {
    let mut adders = line.iter().take(command.index).filter(|adder| adder.matches("git worktree add *"));
    let holds_it = |dir: Word| paths::below(&command.cwd.text, &dir.text).is_some();
    adders.find(|adder| adder.made_checkout().is_some_and(holds_it)).map(Rc::as_ref)
}

/// The refspecs that the words of a push give, and whether they leave nothing to git's settings.
pub fn spelt_refspecs(command: &Command) -> (Vec<String>, bool) {
    let mut specs = Vec::from_iter(command.operands().skip(2).map(|word| word.text.clone()));
    if let [keyword, name] = &specs[..]
        && keyword == "tag"
    {
        specs = vec![format!("refs/tags/{name}")];
    }
    let sweeps = [("--mirror", "+refs/*"), ("--all", "refs/heads/*"), ("--tags", "refs/tags/*")];
    specs.extend(sweeps.into_iter().filter(|(option, _)| command.has_flag(option)).map(|(_, spec)| spec.to_owned()));
    let is_complete = !specs.is_empty() && specs.iter().all(|spec| spec.contains([':', '*']));
    (specs, is_complete)
}

impl GitSettings {
    /// The `stored` ones, then what the earlier commands of `line` set, then the command's own `-c`.
    pub fn of(stored: &[(String, String)], line: &[Rc<Command>], command: &Command) -> Self {
        let mut all = stored.to_vec();
        let adder = worktree_adder(line, command);
        // A branch that starts from a remote one tracks it.
        if let (Some(start), Some(branch)) = (adder.and_then(|adder| adder.operand(3)), &command.branch.before)
            && let Some(("origin" | "upstream", tracked)) = start.text.split_once('/')
        {
            all.push((format!("branch.{}.merge", branch.text), tracked.to_owned()));
        }
        let dir = &adder.unwrap_or(command).cwd.text;
        for earlier in line.iter().take(command.index).filter(|it| it.matches("git config * * !--get|--unset")) {
            let is_near = paths::below(dir, &earlier.cwd.text).or(paths::below(&earlier.cwd.text, dir)).is_some();
            let mut words = earlier.operands().skip(1).map(|word| word.text.clone()).skip_while(|word| word == "set");
            all.extend(words.next().zip(words.next()).filter(|_| is_near || earlier.has_flag("--global|--system")));
        }
        let own = command.values("-c").map(|word| word.text.split_once('=').unwrap_or((&word.text, "true")));
        all.extend(own.map(|(key, value)| (key.to_owned(), value.to_owned())));
        Self(all)
    }

    fn all(&self, key: &str) -> Vec<&str> {
        self.0.iter().filter(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str()).collect()
    }

    pub(super) fn last(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    pub(super) fn is_on(&self, key: &str) -> bool {
        self.last(key).is_some_and(crate::env::git::is_true)
    }

    /// The name under which `remote`, which may be a URL, is tracked.
    pub(super) fn tracking_name<'a>(&'a self, remote: &'a str) -> Option<&'a str> {
        let mut with_url = self.0.iter().filter(|(_, url)| url == remote);
        let named = with_url.find_map(|(key, _)| key.strip_prefix("remote.")?.strip_suffix(".url"));
        named.or((!remote.contains([':', '*', '?', '[']) && !remote.starts_with(['.', '/'])).then_some(remote))
    }

    /// The remote of a push from `branch`.
    pub(super) fn remote<'a>(&'a self, command: &'a Command, branch: &str) -> &'a str {
        let keys =
            [format!("branch.{branch}.pushRemote"), "remote.pushDefault".into(), format!("branch.{branch}.remote")];
        let given = command.operand(1).or(command.value("--repo")).filter(|word| word.known);
        given.map(|word| &*word.text).or_else(|| keys.iter().find_map(|key| self.last(key))).unwrap_or("origin")
    }

    /// All that a push from `branch` sends, each as `[+]SOURCE[:DESTINATION]`.
    pub fn refspecs(&self, command: &Command, branch: &str) -> Vec<String> {
        let (remote, mode) = (self.remote(command, branch), self.last("push.default").unwrap_or_default());
        let configured = self.all(&format!("remote.{remote}.push"));
        let upstream =
            |name: &str| self.last(&format!("branch.{name}.merge")).filter(|_| matches!(mode, "upstream" | "tracking"));
        let completed = |spec: &String| {
            let name = spec.trim_start_matches('+');
            let is_for_it = |mapping: &&&str| {
                let source = mapping.split_once(':').map(|(source, _)| source.trim_start_matches('+'));
                source.is_some_and(|source| source.trim_start_matches("refs/heads/") == name)
            };
            match (configured.iter().find(is_for_it), upstream(name)) {
                (Some(mapping), _) if spec == name || mapping.starts_with('+') => mapping.to_string(),
                (Some(mapping), _) => format!("+{mapping}"),
                (None, Some(destination)) => format!("{spec}:{destination}"),
                (None, None) => spec.clone(),
            }
        };
        match &spelt_refspecs(command).0[..] {
            [] if self.is_on(&format!("remote.{remote}.mirror")) => vec!["+refs/*".to_owned()],
            [] if !configured.is_empty() => configured.iter().map(ToString::to_string).collect(),
            [] if mode == "matching" => vec![":".to_owned()],
            [] => vec![upstream(branch).map_or("HEAD".to_owned(), |destination| format!("HEAD:{destination}"))],
            given => given.iter().map(completed).collect(),
        }
    }
}
