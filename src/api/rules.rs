use super::Fallible;
use super::decisions::decide;
use super::gating::thrown;
use super::outputs::emit;
use super::values::to_json;
use crate::base::text;
use crate::catalog::{Level, Script};
use crate::host::{self, Equivalents, Offence, Run, Site, Target};
use crate::model::outcome::{Channel, Verdict};
use crate::secrets;
use crate::shell::Command;
use rhai::plugin::*;
use rhai::{Array, Map};
use std::rc::Rc;

/// The offending part of a command is quoted up to this many characters.
const MAX_DETAIL: usize = 200;

/// A rule as this profile and config have it.
struct ActiveRule {
    level: Level,
    is_set: bool,
    text: String,
}

/// A rule that is declared by the caller, the hook, an import, or another module of the hook's family.
fn find_rule(context: &NativeCallContext, run: &Run, name: &str) -> Fallible<ActiveRule> {
    let Site { catalog, gates, .. } = run.site();
    let scripts = || {
        let imports = Vec::from_iter(run.imports.borrow().iter().map(|(path, _)| run.script_at(Some(path))));
        let family = run.hook.header.modules.iter();
        let family = family.flat_map(|family| catalog.library.modules_below(&format!("rules/{family}"), &run.hook));
        let near = [run.script_at(context.call_source()), run.hook.clone()];
        near.into_iter().chain(imports).chain(family.map(|(_, module)| module))
    };
    for script in scripts() {
        for rule in script.rules() {
            let rule = rule.map_err(thrown)?;
            if rule.name == name {
                let level = catalog.rule_level(&run.hook, &rule, gates.profile);
                let is_set = catalog.sets_rule(&run.hook, &rule, gates.profile);
                return Ok(ActiveRule { level, is_set, text: rule.text() });
            }
        }
    }
    let scripts: Vec<Rc<Script>> = scripts().collect();
    let hint =
        text::did_you_mean(name, scripts.iter().flat_map(|script| script.rules()).flatten().map(|rule| rule.name));
    Err(format!(
        "there is no rule `{name}`; {}",
        hint.as_deref().unwrap_or("declare it with a `rule:` line in the header")
    )
    .into())
}

/// Whether a finding is in a script that the project has committed, and its rule is none of those that ask there.
fn is_the_projects_own(run: &Run, rule: &str, detail: &Dynamic) -> Fallible<bool> {
    let command = offence(detail).command;
    let Some(origin) = command.as_ref().and_then(|command| command.flow.origin.as_ref()) else { return Ok(false) };
    let asking = run.site().catalog.setting(&run.hook, "ask_in_committed_scripts").map_err(thrown)?;
    let is_spared =
        asking.as_ref().and_then(|rules| rules.as_array()).is_some_and(|rules| !rules.contains(&rule.into()));
    Ok(is_spared && run.call.is_committed(&origin.file, run.deadline))
}

fn offence(detail: &Dynamic) -> Offence {
    match detail.clone().try_cast::<Target>() {
        Some(target) => Offence { path: Some(target.fact.path.clone()), command: target.command },
        None => Offence { command: detail.clone().try_cast(), path: None },
    }
}

fn fire(context: &NativeCallContext, rule: &str, detail: Dynamic, note: &str) -> Fallible<()> {
    let run = host::current();
    let ActiveRule { level, text: advice, is_set } = find_rule(context, &run, rule)?;
    if level == Level::Off {
        return Ok(());
    }
    if level < Level::Deny && !is_set && is_the_projects_own(&run, rule, &detail)? {
        return Ok(());
    }
    let broken = Some((rule, offence(&detail)));
    let detail: ImmutableString =
        if detail.is_string() { detail.cast() } else { context.call_native_fn("to_string", (detail,))? };
    let advice = format!("{} {advice}", text::printable(note)).trim_start().to_owned();
    let reason = match text::printable(&text::clip(&secrets::redact(run.site().keeper(), detail.trim()), MAX_DETAIL)) {
        detail if detail.is_empty() => format!("{rule}: {advice}"),
        detail => format!("{rule}: `{detail}`. {advice}"),
    };
    match level {
        Level::Deny => decide(context, Verdict::Deny, broken, &reason),
        Level::Ask => decide(context, Verdict::Ask, broken, &reason),
        _ if run.call.event.kind.carries(Channel::Context) => emit(context, Channel::Context, reason),
        _ => Ok(()),
    }
}

#[export_module(manifest)]
pub mod natives {
    /// Fires a rule from a header's `rule:` line, at the level that `rhook.toml` or the header gives
    /// it. The reason names the rule, quotes `detail` with its secrets removed, and adds the rule's text. A third
    /// argument is a sentence on what is at stake.
    ///
    /// ```rhai
    /// //! rule: no-npm deny This project uses pnpm. Run the same with `pnpm`.
    /// report("no-npm", "npm install");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn report(context: NativeCallContext, rule: &str, detail: Dynamic) -> Fallible<()> {
        fire(&context, rule, detail, "")
    }

    #[rhai_fn(name = "report", return_raw)]
    pub fn report_noting(context: NativeCallContext, rule: &str, detail: Dynamic, note: &str) -> Fallible<()> {
        fire(&context, rule, detail, note)
    }

    /// A rule's level in this profile and with this config: `deny`, `ask`, `hint` or `off`. It
    /// lets a costly check be skipped.
    ///
    /// ```rhai
    /// //! rule: rebase off Rebasing rewrites history.
    /// assert_eq(rule_level("rebase"), "off");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn rule_level(context: NativeCallContext, rule: &str) -> Fallible<ImmutableString> {
        Ok(find_rule(&context, &host::current(), rule)?.level.name().into())
    }

    /// Whether `rhook.toml` gives a rule its level, and not the header.
    ///
    /// ```rhai
    /// //! rule: rebase off Rebasing rewrites history.
    /// assert(!rule_is_set("rebase"));
    /// ```
    #[rhai_fn(return_raw)]
    pub fn rule_is_set(context: NativeCallContext, rule: &str) -> Fallible<bool> {
        Ok(find_rule(&context, &host::current(), rule)?.is_set)
    }

    /// Fires each rule of this script's header whose `match` lines fit the command, and whose `unless` lines do
    /// not. A script with such lines and no code does this by itself.
    ///
    /// ```rhai
    /// //! rule: no-npm deny This project uses pnpm.
    /// //! match: npm install|ci
    /// for cmd in commands() { if !cmd.is_remote { report_matches(cmd); } }
    /// ```
    #[rhai_fn(return_raw)]
    pub fn report_matches(context: NativeCallContext, cmd: Rc<Command>) -> Fallible<()> {
        let script = host::current().script_at(context.call_source());
        script.header.patterns.broken_by(&cmd).try_for_each(|rule| fire(&context, rule, Dynamic::from(cmd.clone()), ""))
    }

    /// Says that this tool call amounts to another, as when an MCP tool runs a shell command. The hooks then judge
    /// that one too, and their objections count. Their approvals and rewrites do not.
    ///
    /// ```rhai
    /// // on: :tool mcp__box__run {"script": "ls"}
    /// if tool_name() == "mcp__box__run" { judge_as("Bash", #{command: tool_input().script}); }
    /// ```
    #[rhai_fn(return_raw)]
    pub fn judge_as(tool: &str, input: Map) -> Fallible<()> {
        let call = &host::current().call;
        let event = call.event.piece(tool, to_json(&input.into())?);
        let event = event.map_err(|cause| format!("{tool} cannot take this input: {cause}"))?;
        call.shared::<Equivalents>().0.borrow_mut().push(event);
        Ok(())
    }

    /// The stdlib modules below `rules/<family>` whose headers ask for one of this event's commands
    /// or files, each as `#{ name, commands, targets }`. The other modules are never parsed.
    ///
    /// ```rhai
    /// for found in rule_modules("git-workflow") {
    ///     import found.name as rules;
    ///     for cmd in found.commands { rules::check(cmd); }
    /// }
    /// ```
    #[rhai_fn(return_raw)]
    pub fn rule_modules(family: &str) -> Fallible<Array> {
        let run = host::current();
        run.uses_analysis.set(true);
        let choices = run.call.rule_modules(&run.hook, family);
        if choices.is_empty() && !run.site().catalog.library.has_modules(&format!("rules/{family}"), &run.hook) {
            return Err(format!("the stdlib has no modules below `rules/{family}`").into());
        }
        let mut found = Array::new();
        for choice in choices.iter() {
            choice.module.problem.clone().map_or(Ok(()), |problem| Err(thrown(problem)))?;
            let commands: Array = choice.commands.iter().cloned().map(Dynamic::from).collect();
            let targets: Array = choice.targets.iter().cloned().map(Dynamic::from).collect();
            let fields = [("name", (&choice.name).into()), ("commands", commands.into()), ("targets", targets.into())];
            found.push(Map::from(fields.map(|(key, value)| (key.into(), value))).into());
        }
        Ok(found)
    }
}
