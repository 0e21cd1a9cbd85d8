//! The `example:` lines of a header. They run with default settings, so that they pass anywhere.

use super::expectation::Expectation;
use super::{Results, sample_world};
use crate::agent::claude::Claude;
use crate::base::diagnostic::Diagnostic;
use crate::base::text::split_word;
use crate::catalog::{Catalog, Gates, Script, Tier};
use crate::env::effects::Effects;
use crate::host::Site;
use crate::model::{Event, sample};
use crate::runtime::{Runner, Selection};
use std::rc::Rc;

pub struct Example<'a> {
    line: &'a str,
    /// Written `strict:ask`.
    is_strict: bool,
    expectation: Expectation,
    event: Event,
}

/// The examples in `script`, which is `hook` or one of its modules.
pub fn examples<'a>(script: &'a Script, hook: &'a Script) -> impl Iterator<Item = Result<Example<'a>, Diagnostic>> {
    script.entries("example").map(move |line| {
        let (word, shorthand) = split_word(line);
        let strict = word.strip_prefix("strict:");
        let word = strict.unwrap_or(word);
        let expectation = Expectation::parse(word).map_err(|error| script.error_at(word, error))?;
        let event = event_for(hook, shorthand)
            .map_err(|error| script.error_at(shorthand, Diagnostic::new(format!("{error:#}"))))?;
        Ok(Example { line, is_strict: strict.is_some(), expectation, event })
    })
}

/// A tool call is taken to be at the event that the hook listens to, and bare text is a prompt
/// for a hook that hears only prompts.
fn event_for(hook: &Script, shorthand: &str) -> anyhow::Result<Event> {
    let cwd = &sample_world().launch_dir;
    let on = &hook.header.on;
    if !shorthand.starts_with(':') && !on.is_empty() && on.iter().all(|on| on.kind.name == "UserPromptSubmit") {
        return sample::event(&format!(":prompt {shorthand}"), cwd);
    }
    let mut fields = sample::fields(shorthand, cwd)?;
    let is_implied = fields["hook_event_name"] == "PreToolUse" && !shorthand.starts_with(":event");
    if let Some(on) =
        on.iter().filter(|on| is_implied && on.kind.is_about_a_tool()).min_by_key(|on| on.kind.name != "PreToolUse")
    {
        fields["hook_event_name"] = on.kind.name.into();
    }
    sample::checked(fields, cwd)
}

pub fn run_examples(runner: &Runner, catalog: &Rc<Catalog>, script: &Rc<Script>, hook: &Rc<Script>) -> Results {
    if let Err(problem) = runner.interpreter().parse(script) {
        return vec![Err(problem)];
    }
    let run = |example: Example| {
        let mut world = sample_world();
        if example.is_strict || hook.header.tier == Tier::StrictOnly {
            world.vars.insert(Gates::PROFILE_VAR.into(), "strict".into());
        }
        let site = Site::new(&Claude, world, catalog.clone(), Effects::recorded());
        let judgement = runner.judge(&site, Selection::Named(std::slice::from_ref(hook)), example.event);
        example.expectation.check_judgement(&judgement).map_err(|error| script.error_at(example.line, error))
    };
    examples(script, hook).map(|example| run(example?)).collect()
}
