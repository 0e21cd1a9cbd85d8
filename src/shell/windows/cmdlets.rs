//! Binds the arguments of a cmdlet to its parameters, so that the rest of the analysis sees one spelling of each call:
//! the operands in order, then each other parameter under its full name.

use std::sync::Arc;

use super::items::narrowed;
use super::{Argument, as_path, is_provider_path, items};
use crate::base::paths;
use crate::shell::programs::{AddedFacts, Verb};
use crate::shell::target::resolve;
use crate::shell::word::Word;

pub struct Cmdlet {
    /// As the facts list them, as in `-Path,-LiteralPath=operand`.
    parameters: Vec<&'static str>,
    /// The names of those that may be given by place.
    places: &'static str,
    deletes: bool,
}

/// A parameter, and what it was given.
struct Binding {
    name: String,
    /// `None` for a switch.
    purpose: Option<&'static str>,
    values: Vec<Word>,
}

impl Cmdlet {
    pub fn named(program: &str, facts: AddedFacts) -> Option<Self> {
        let mut entries = facts.of_program(paths::file_name(program));
        // A script may bear a name like that of a cmdlet.
        entries.retain(|entry| !entry.key.ends_with('*') || !program.contains('.'));
        let all_facts = || entries.iter().flat_map(|entry| entry.line.facts);
        let places = all_facts().find(|fact| fact.verb == Verb::Cmdlet)?.argument;
        let deletes = all_facts().any(|fact| fact.verb == Verb::Deletes);
        entries.extend(facts.entries("common-parameters"));
        let parameters = entries.iter().flat_map(|entry| entry.line.options.split_whitespace()).collect();
        Some(Self { parameters, places, deletes })
    }

    /// A name may be cut short, and its case does not count.
    fn parameter(&self, given: &str) -> Binding {
        let names = |spec: &'static str| spec.split('=').next().unwrap_or_default().split(',');
        let find = |fits: &dyn Fn(&str) -> bool| self.parameters.iter().find(|spec| names(spec).any(fits));
        let is_start = |name: &str| name.get(..given.len()).is_some_and(|start| start.eq_ignore_ascii_case(given));
        let spec = find(&|name| name.eq_ignore_ascii_case(given)).or_else(|| find(&is_start));
        let name = spec.and_then(|spec| names(spec).next()).unwrap_or(given).to_owned();
        Binding { name, purpose: spec.and_then(|spec| Some(spec.split_once('=')?.1)), values: Vec::new() }
    }

    /// The parameters that are given by name, and the other values.
    fn by_name(&self, arguments: Vec<Argument>) -> (Vec<Binding>, Vec<Vec<Word>>) {
        let (mut bound, mut loose, mut arguments) = (Vec::new(), Vec::new(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            match argument {
                Argument::Parameter(name, attached) => {
                    let binding = self.parameter(&name.text);
                    let is_value = binding.purpose.is_some();
                    let values = attached.or_else(|| match is_value.then(|| arguments.next())?? {
                        Argument::Value(list) | Argument::List(list) | Argument::Block(list) => Some(list),
                        Argument::Parameter(word, _) | Argument::Verbatim(word) => Some(vec![word]),
                    });
                    let setting = values.as_ref().filter(|_| !is_value).map(|value| Word::join(value, "").text);
                    // A switch with an unknown value is taken to have the more dangerous one.
                    let is_off =
                        |it: String| matches!(&*it, "False" | "0" | "") || binding.name == "-WhatIf" && it != "True";
                    if !setting.is_some_and(is_off) {
                        bound.push(Binding { values: values.unwrap_or_default(), ..binding });
                    }
                }
                Argument::Value(list) | Argument::List(list) | Argument::Block(list) => loose.push(list),
                Argument::Verbatim(word) => loose.push(vec![word]),
            }
        }
        (bound, loose)
    }

    /// The arguments and the input. With `-WhatIf` nothing is done, and there are none.
    pub fn bind(
        &self,
        arguments: Vec<Argument>,
        mut input: Option<Arc<Word>>,
        cwd: &Word,
        home: &str,
    ) -> Option<(Vec<Word>, Option<Arc<Word>>)> {
        let (mut bound, mut loose) = self.by_name(arguments);
        let has = |bound: &[Binding], name: &str| bound.iter().any(|it| it.name == name);
        let places = self.places.split(',').map(|name| self.parameter(&format!("-{name}")));
        let mut free = Vec::from_iter(places.filter(|place| place.purpose.is_some() && !has(&bound, &place.name)));
        // The last place takes all that is left.
        let left = loose.split_off(free.len().min(loose.len())).concat();
        free.truncate(loose.len());
        free.iter_mut().zip(loose).for_each(|(place, values)| place.values = values);
        match free.last_mut() {
            Some(last) => last.values.extend(left),
            None => free.push(Binding { name: String::new(), purpose: Some("word"), values: left }),
        }
        bound.append(&mut free);
        let subject = self.parameters.iter().find(|spec| spec.ends_with("=operand"));
        let subject = subject.map(|spec| self.parameter(spec.split([',', '=']).next().unwrap_or_default()));
        if let (Some(subject), Some(piped)) = (subject.filter(|it| !has(&bound, &it.name)), &input) {
            // Where the path comes second, as in `Select-String`, a pipe may hold text instead of files.
            let is_second = self.places.split(',').skip(1).any(|name| name == &subject.name[1..]);
            bound.extend((!is_second || piped.glob).then(|| Binding { values: items(piped), ..subject }));
        }
        bound.sort_by_key(|it| self.parameters.iter().position(|spec| spec.starts_with(&it.name)));

        let values = |purpose| bound.iter().filter(move |it| it.purpose == Some(purpose)).flat_map(|it| &it.values);
        let path = |word: &Word| as_path(word, cwd, home);
        let mut argv = Vec::from_iter(values("operand").map(path));
        if is_provider_path(&cwd.text) {
            argv.iter_mut().for_each(|key| *key = resolve(key, cwd));
        }
        for child in values("child") {
            argv.extend(argv.is_empty().then(|| Word::new(".")));
            argv.iter_mut().for_each(|dir| *dir = path(&Word::join([&*dir, child], "/")));
        }
        if let (Some(old), Some(new)) = (argv.first(), values("sibling").next()) {
            argv.push(if new.text.contains(['/', '\\']) { path(new) } else { path(&Word::join([old, new], "/../")) });
        }
        let filters = Vec::from_iter(values("filter").cloned());
        if self.deletes && !filters.is_empty() {
            argv = argv.iter().flat_map(|path| narrowed(path, &filters, has(&bound, "-Recurse"))).collect();
        }
        argv.extend(values("word").cloned());
        if values("input").next().is_some() {
            input = Some(Arc::new(Word::join(values("input").chain([&Word::new("")]), "\n")));
        }
        for Binding { name, purpose, values } in &bound {
            match *purpose {
                None if name == "-WhatIf" => return None,
                None => argv.push(Word::new(name)),
                Some("operand" | "word" | "child" | "sibling") => {}
                Some(purpose) => {
                    let value =
                        |word| if matches!(purpose, "" | "input" | "code") { Word::clone(word) } else { path(word) };
                    argv.extend(values.iter().flat_map(|word| [Word::new(name), value(word)]));
                }
            }
        }
        Some((argv, input))
    }
}
