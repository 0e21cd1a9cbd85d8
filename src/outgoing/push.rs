//! What a push would send: the names of its refs, the messages of its tags, and the commits that the remote lacks.

use super::checkout::Checkout;
use super::cloned;
use super::content::{Kind, Outgoing, Part};
use super::patch;
use super::refs::{Refs, Tip, Tips};
use crate::base::paths;
use crate::env::git::{Git, Repo, Result};
use crate::shell::{self, Command};
use std::collections::{BTreeMap, BTreeSet};

const MAX_COMMITS: usize = 50_000;
const REF_FORMAT: &str = "--format=%(refname)%00%(if)%(*objectname)%(then)%(contents)%(end)%00";

#[derive(Default)]
pub struct Pushes {
    /// What goes to each remote, by the name under which it is tracked.
    sent: BTreeMap<Option<String>, Tips>,
    /// The full names of the tags that the pushed names may stand for.
    possible_tags: BTreeSet<String>,
    pushes_submodules: bool,
}

/// Git's settings, with those of the command's own `-c` on top.
struct Settings(Vec<(String, String)>);

impl Settings {
    fn of(git: &Git, command: &Command) -> Result<Self> {
        let own = command.values("-c").map(|word| word.text.split_once('=').unwrap_or((&word.text, "true")));
        Ok(Self(git.config()?.iter().cloned().chain(own.map(|(key, value)| (key.into(), value.into()))).collect()))
    }

    fn all<'a>(&'a self, key: &str) -> Vec<&'a str> {
        self.0.iter().filter(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str()).collect()
    }

    fn last(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    fn is_on(&self, key: &str) -> bool {
        self.last(key).is_some_and(|value| matches!(&*value.to_lowercase(), "true" | "yes" | "on" | "1"))
    }

    /// The name under which `remote`, which may be a URL, is tracked.
    fn tracking_name<'a>(&'a self, remote: &'a str) -> Option<&'a str> {
        let mut with_url = self.0.iter().filter(|(_, url)| url == remote);
        let named = with_url.find_map(|(key, _)| key.strip_prefix("remote.")?.strip_suffix(".url"));
        named.or((!remote.contains([':', '*', '?', '[']) && !remote.starts_with(['.', '/'])).then_some(remote))
    }
}

impl Pushes {
    pub fn follow(&mut self, checkout: &Checkout, command: &Command, refs: &Refs, found: &mut Outgoing) -> Result<()> {
        let git = &checkout.git;
        let branch = refs.branch(git)?;
        if command.name() == "gh" {
            found.add(ref_name(&branch));
            self.sent.entry(None).or_default().extend(refs.tips(git, "HEAD")?);
            return Ok(());
        }
        let settings = Settings::of(git, command)?;
        if command.matches("git subtree") {
            let remote = command.operand(2).and_then(|remote| settings.tracking_name(&remote.text));
            self.sent.entry(remote.map(str::to_owned)).or_default().extend(refs.tips(git, "HEAD")?);
            return Ok(());
        }
        let recursion = command.value("--recurse-submodules").map(|word| word.text.as_str());
        let implied = settings.is_on("submodule.recurse").then_some("on-demand");
        let recursion = recursion.or(settings.last("push.recurseSubmodules")).or(implied);
        self.pushes_submodules |=
            matches!(recursion, Some("on-demand" | "only")) && !command.has_flag("--no-recurse-submodules");
        let defaults =
            [format!("branch.{branch}.pushRemote"), "remote.pushDefault".into(), format!("branch.{branch}.remote")];
        let given = command.operand(1).or(command.value("--repo")).filter(|word| word.known);
        let default = || defaults.iter().find_map(|key| settings.last(key)).unwrap_or("origin");
        let remote = given.map_or_else(default, |word| &word.text);
        let mut tips = Tips::new();
        for refspec in refspecs(git, command, &settings, remote)? {
            let refspec = refspec.trim_start_matches('+');
            let (source, destination) = refspec.split_once(':').unwrap_or((refspec, ""));
            if source.is_empty() || source.starts_with('^') {
                continue;
            }
            for name in matching_refs(git, refs, source)? {
                tips.extend(refs.tips(git, &name)?);
                let own_name = if matches!(&*name, "HEAD" | "@") { &branch } else { &name };
                found.add(ref_name(if destination.is_empty() || source.contains('*') {
                    own_name
                } else {
                    destination
                }));
                let tag = format!("refs/tags/{}", name.trim_start_matches("refs/").trim_start_matches("tags/"));
                if name != "HEAD" && name != branch && !refs.changed.contains_key(&tag) {
                    self.possible_tags.insert(tag);
                }
            }
        }
        if command.has_flag("--follow-tags") || settings.is_on("push.followTags") {
            for tip in resolved(git, &tips, |tip| matches!(tip, Tip::History(_)))? {
                let tags = listed_refs(git, &[&format!("--merged={tip}"), "refs/tags"])?;
                for (name, message) in tags.into_iter().filter(|(_, message)| !message.is_empty()) {
                    found.add(ref_name(&name));
                    found.add(tag_message(&name, message));
                }
            }
        }
        let tracked =
            settings.tracking_name(remote).filter(|name| !refs.moved_remotes.iter().any(|moved| moved == name));
        self.sent.entry(tracked.map(str::to_owned)).or_default().extend(tips);
        Ok(())
    }

    pub fn collect(&self, git: &Git, public_remotes: &[String], found: &mut Outgoing) -> Result<()> {
        if !self.possible_tags.is_empty() {
            // One name is quicker to ask for, but a command line holds only so many.
            let only = self.possible_tags.first().filter(|_| self.possible_tags.len() == 1);
            let tags = listed_refs(git, &[only.map_or("refs/tags", String::as_str)])?.into_iter();
            let pushed = tags.filter(|(name, _)| self.possible_tags.contains(name));
            pushed.for_each(|(name, message)| found.add(tag_message(&name, message)));
        }
        let mut seen = BTreeSet::new();
        for (remote, tips) in &self.sent {
            let known: Vec<_> = remote.iter().chain(public_remotes).map(|name| format!("--remotes={name}")).collect();
            let lacking = |option: &str, revisions: Vec<String>, known: &[String]| -> Result<Vec<String>> {
                let limit = format!("--max-count={}", MAX_COMMITS + 1);
                let start = ["rev-list", &limit, option, "--stdin", "--not"];
                let args: Vec<&str> = start.into_iter().chain(known.iter().map(String::as_str)).collect();
                let listing = git.answer(&args, (revisions.join("\n") + "\n").trim_start().as_bytes())?;
                Ok(String::from_utf8_lossy(&listing).lines().map(str::to_owned).collect())
            };
            let mut histories = resolved(git, tips, |tip| matches!(tip, Tip::History(_)))?;
            let picked = resolved(git, tips, |tip| matches!(tip, Tip::Picked(_)))?;
            let cloned =
                remote.as_ref().map(|remote| cloned::commits_from(git, remote)).transpose()?.unwrap_or_default();
            let is_vague = tips.contains(&Tip::Unknown);
            histories.extend(is_vague.then(|| git.head()).transpose()?.flatten());
            let (mut certain, mut possible) = (Vec::new(), Vec::new());
            if !histories.is_empty() {
                histories.extend(cloned.iter().map(|commit| format!("^{commit}")));
                certain = lacking("--do-walk", histories, &known)?;
            }
            for revision in picked {
                certain.extend(lacking("--no-walk", vec![revision], &[])?);
            }
            if is_vague {
                possible = lacking("--branches", Vec::new(), &known)?;
            }
            for (mut commits, is_certain) in [(certain, true), (possible, false)] {
                if commits.len() > MAX_COMMITS {
                    commits.truncate(MAX_COMMITS);
                    found.note_gap(format!("all but the last {MAX_COMMITS} commits are left out"));
                }
                commits.retain(|commit| seen.insert(commit.clone()));
                if commits.is_empty() {
                    continue;
                }
                // Oldest first, so that a finding names the commit that brought it in.
                let input: String = commits.iter().rev().flat_map(|commit| [commit, "\n"]).collect();
                let args = ["diff-tree", "--stdin", "--root", "--always", "-r", "-c", patch::LOG_FORMAT];
                for part in patch::read(git, &args, &input, &|_| true, found)? {
                    found.add(Part { is_certain, ..part });
                }
            }
        }
        if self.pushes_submodules { Self::collect_submodules(git, public_remotes, found) } else { Ok(()) }
    }

    /// The commits of each submodule that its own remote lacks.
    fn collect_submodules(git: &Git, public_remotes: &[String], found: &mut Outgoing) -> Result<()> {
        for entry in git.items(&["ls-files", "-z", "--stage", "--cached"])? {
            let Some((_, path)) = entry.strip_prefix("160000 ").and_then(|entry| entry.split_once('\t')) else {
                continue;
            };
            let root = paths::join(&git.repo.root, path);
            let Some(repo) = Repo::find(&root).filter(|repo| repo.root == root) else { continue };
            let sent = [(Some("origin".to_owned()), [Tip::History("HEAD".to_owned())].into())].into();
            let first = found.parts.len();
            Self { sent, pushes_submodules: true, ..Self::default() }.collect(
                &git.beside(repo),
                public_remotes,
                found,
            )?;
            let files = found.parts[first..].iter_mut().filter(|part| part.kind != Kind::Text);
            files.for_each(|part| part.name = format!("{path}/{}", part.name));
        }
        Ok(())
    }
}

/// The refspecs that the command gives, or that its options and git's settings stand for.
fn refspecs(git: &Git, command: &Command, settings: &Settings, remote: &str) -> Result<Vec<String>> {
    let mut specs: Vec<String> = command.operands().skip(2).map(|word| word.text.clone()).collect();
    let is_mirror = command.has_flag("--mirror") || settings.is_on(&format!("remote.{remote}.mirror"));
    specs.extend(is_mirror.then(|| "refs/*".to_owned()));
    specs.extend(command.has_flag("--all").then(|| "refs/heads/*".to_owned()));
    specs.extend(command.has_flag("--tags").then(|| "refs/tags/*".to_owned()));
    if specs.is_empty() {
        specs.extend(settings.all(&format!("remote.{remote}.push")).into_iter().map(str::to_owned));
    }
    if specs.is_empty() {
        specs.push(if settings.last("push.default") == Some("matching") { ":" } else { "HEAD" }.to_owned());
    }
    // `:` stands for the branches that both sides have.
    if specs.iter().any(|spec| spec.trim_start_matches('+') == ":") {
        let prefix = format!("refs/remotes/{remote}/");
        let theirs = listed_refs(git, &[&prefix])?.into_iter();
        specs.extend(theirs.map(|(name, _)| name.replacen(&prefix, "refs/heads/", 1)));
    }
    Ok(specs)
}

/// The refs, or the one revision, that the source of a refspec stands for.
fn matching_refs(git: &Git, refs: &Refs, source: &str) -> Result<Vec<String>> {
    let Some((start, end)) = source.split_once('*') else { return Ok(vec![source.to_owned()]) };
    let listed = listed_refs(git, &[start.rsplit_once('/').map_or("refs", |(folder, _)| folder)])?;
    let all = listed.into_iter().map(|(name, _)| name).chain(refs.changed.keys().cloned());
    Ok(all.filter(|name| name.starts_with(start) && name.ends_with(end)).collect())
}

/// The names of the refs, each with its message if it is an annotated tag.
fn listed_refs(git: &Git, selection: &[&str]) -> Result<Vec<(String, String)>> {
    let items = git.items(&[&["for-each-ref", REF_FORMAT], selection].concat())?;
    Ok(items.as_chunks().0.iter().map(|[name, message]| (name.trim_start().to_owned(), message.clone())).collect())
}

/// The chosen tips that exist, as `rev-list` takes them. With a name that does not, the push sends nothing.
fn resolved(git: &Git, tips: &Tips, is_chosen: impl Fn(&Tip) -> bool) -> Result<Vec<String>> {
    let (mut found, mut names) = (Vec::new(), String::new());
    for tip in tips.iter().filter(|tip| is_chosen(tip)) {
        match tip {
            Tip::History(name) if name == "HEAD" => found.extend(git.head()?),
            Tip::Picked(range) if range.contains("..") => found.push(range.clone()),
            Tip::History(name) | Tip::Picked(name) => names.extend([name, "\n"]),
            Tip::Unknown => {}
        }
    }
    if !names.is_empty() {
        let listing = git.answer(&["cat-file", "--batch-check=%(objectname)"], names.as_bytes())?;
        // Any other answer is the name and why it leads to nothing.
        found.extend(String::from_utf8_lossy(&listing).lines().filter(|line| !line.contains(' ')).map(str::to_owned));
    }
    Ok(found)
}

fn ref_name(name: &str) -> Part {
    let short = name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/tags/")).unwrap_or(name);
    Part::new(Kind::Text, "the name of a pushed branch or tag", shell::display(short).into_owned())
}

fn tag_message(name: &str, message: String) -> Part {
    Part::new(Kind::Text, format!("the message of the tag {}", name.trim_start_matches("refs/tags/")), message)
}
