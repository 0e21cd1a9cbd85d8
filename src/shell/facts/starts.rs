//! The commands and shell text that a command starts, as its facts say.

use super::grammars;
use super::launch::{Launch, Place, Runnable};
use crate::base::paths;
use crate::shell::Surroundings;
use crate::shell::command::Command;
use crate::shell::programs::{AddedFacts, Trait, Verb};
use crate::shell::syntax::pieces::name_length;
use crate::shell::target::resolve;
use crate::shell::word::Word;

pub fn launches(command: &Command, surroundings: &Surroundings, facts: AddedFacts) -> Vec<Launch> {
    // A variable in front, as in `$SUDO rm`, may be empty or a wrapper.
    if !command.program.known && command.program == Word::unknown() {
        let has_option = command.args.first().is_some_and(|arg| arg.text.starts_with('-') && arg.text != "--");
        return Vec::from_iter(wrapped(command.args.clone()).filter(|_| !has_option));
    }
    let grammar = command.detail(Verb::Grammar).unwrap_or_default();
    let mut launches = grammars::launches(grammar, command, surroundings);
    let rest = |value: &Word| {
        Vec::from_iter([value].into_iter().chain(command.operands().skip(command.usage.own_operands)).cloned())
    };
    launches.extend(command.purposes().filter_map(|(purpose, value)| match purpose {
        "shell" => Some(Launch::script(value.clone())),
        "remote-shell" => Some(Launch::script(value.clone()).remote(surroundings)),
        "command" => Some(Launch::program(rest(value))),
        "line" => Some(Launch::script(Word::join(&rest(value), " "))),
        _ => None,
    }));
    for it in command.all_traits().filter(|_| !matches!(grammar, "xargs" | "parallel")) {
        launches
            .extend(started_by(it, command, facts).into_iter().map(|launch| placed(launch, it, command, surroundings)));
    }
    if launches.is_empty()
        && !command.usage.traits.iter().any(|it| it.fact.takes_operands() || it.fact.verb == Verb::NoOptions)
    {
        launches.extend(after_separator(command, facts));
    }
    launches
}

fn started_by(it: &Trait, command: &Command, facts: AddedFacts) -> Vec<Launch> {
    let operands = || Vec::from_iter(command.operands().skip(it.start()).cloned());
    let shell = || facts.called_by("usual.shell").map(|name| Launch::program(vec![Word::new(name)]));
    let shell_on_input = || command.input.as_ref().and_then(|_| shell());
    let launch = match it.fact.verb {
        Verb::Runs => return command.chosen(it).into_iter().filter_map(Launch::embedded).collect(),
        Verb::EvaluatesEach => return command.chosen(it).into_iter().map(Launch::script).collect(),
        Verb::Wraps => wrapped(command.chosen(it)),
        Verb::Evaluates if command.does(Verb::Remotely) && operands().is_empty() => shell_on_input(),
        Verb::Evaluates => Some(Launch::script(Word::join(&operands(), " "))),
        Verb::Types => operands().first().map(Launch::typed),
        Verb::OpensShell => shell_on_input(),
        Verb::Calls => {
            // With `calls git-*`, `git-push` is `git push`.
            let family = it.fact.argument.strip_suffix("-*");
            let subcommand = family.and_then(|family| command.name().strip_prefix(family)?.strip_prefix('-'));
            let words = [family.unwrap_or(it.fact.argument)].into_iter().chain(subcommand);
            let first = if it.depth == 0 { Some(&0) } else { command.usage.operands.get(it.depth) };
            first.map(|at| Launch::program(words.map(Word::new).chain(command.args[*at..].to_vec()).collect()))
        }
        // A framework's own command line is a script that the interpreter is given.
        Verb::Interprets => command.chosen(it).first().and_then(|file| {
            let is_known = facts.always_does(paths::file_name(&file.text), Verb::Framework);
            is_known.then(|| Launch::program(operands()))
        }),
        _ => None,
    };
    Vec::from_iter(launch)
}

/// Puts a launch where the other facts of its line say that it runs.
fn placed(launch: Launch, it: &Trait, command: &Command, surroundings: &Surroundings) -> Launch {
    it.line.facts.iter().fold(launch, |launch, fact| match fact.verb {
        Verb::Remotely => launch.remote(surroundings),
        Verb::SameShell => Launch { in_same_shell: true, ..launch },
        Verb::InContainer | Verb::InPod | Verb::NewContainer => contained(command, fact.verb, launch, surroundings),
        _ => launch,
    })
}

/// Many tools take a command as `tool exec ... -- command`.
fn after_separator(command: &Command, facts: AddedFacts) -> Option<Launch> {
    let (own, rest) = command.args.split_at(command.args.iter().position(|arg| arg.text == "--")?);
    let mut described = own.iter().take(3).flat_map(|arg| facts.always(&format!("any.{}", arg.text)));
    match described.find(|fact| matches!(fact.verb, Verb::Wraps | Verb::Calls))? {
        fact if fact.verb == Verb::Wraps => wrapped(rest.to_vec()),
        // The tool itself gives the program its first operand, which is the host.
        fact => Some(Launch::program([&[Word::new(fact.argument), Word::unknown()], &rest[1..]].concat())),
    }
}

/// The command in `argv`, after the variables that wrappers such as `env` and `sudo` accept before it.
fn wrapped(mut argv: Vec<Word>) -> Option<Launch> {
    let binding = |word: &Word| {
        let (name, value) = word.text.split_once('=').filter(|(name, _)| name_length(name) == name.len())?;
        Some((name.to_owned(), word.with_text(value)))
    };
    let skipped = argv.iter().take_while(|word| matches!(&*word.text, "-" | "--") || binding(word).is_some()).count();
    let env = argv.drain(..skipped).filter_map(|word| binding(&word)).collect();
    (!argv.is_empty()).then(|| Launch { env, ..Launch::program(argv) })
}

fn contained(command: &Command, kind: Verb, mut launch: Launch, surroundings: &Surroundings) -> Launch {
    if let (Some(entrypoint), Runnable::Program(argv)) = (command.value("--entrypoint"), &mut launch.run) {
        argv.insert(0, entrypoint.clone());
    }
    let mount = |word: &Word| {
        let field =
            |keys: &[&str]| word.text.split(',').find_map(|field| keys.iter().find_map(|key| field.strip_prefix(key)));
        let mut parts = word.text.split(':');
        let outside =
            field(&["source=", "src="]).or(parts.next()).filter(|outside| outside.contains('/') || *outside == ".")?;
        let inside = field(&["target=", "dst=", "destination="]).or(parts.next())?;
        Some((resolve(&Word::new(outside), &command.cwd), paths::normalize(inside).into()))
    };
    let place = if kind == Verb::NewContainer {
        Place::Container(command.values("--volume|--mount").filter_map(mount).collect())
    } else {
        Place::Remote
    };
    // The image decides the directory. A container on this machine mostly works in the project or a copy of it.
    let usual = if kind == Verb::InContainer { surroundings.project } else { "/workdir" };
    let cwd = command.value("--workdir").cloned().unwrap_or_else(|| Word::new(usual));
    Launch { cwd: Some(cwd), place: Some(place), ..launch }
}
