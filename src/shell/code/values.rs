//! The value of an expression that builds a string or a path.

use std::collections::BTreeMap;

use super::tokens::Language;
use super::tokens::Token::{self, Name, Symbol, Text};
use crate::base::paths;
use crate::shell::Surroundings;
use crate::shell::syntax::pieces::name_length;
use crate::shell::syntax::unescape;
use crate::shell::word::{SOME_NAME, UNKNOWN};

/// A longer value counts as unknown, so that repeated joining stays small.
const LONGEST_VALUE: usize = 4096;

/// How much of a list or of a call's arguments is read.
const MOST_ITEMS: usize = 32;

pub struct Values<'a> {
    pub language: Language,
    pub surroundings: &'a Surroundings<'a>,
    pub variables: BTreeMap<&'a str, Vec<String>>,
    /// What follows the code on the command line.
    pub arguments: Vec<String>,
    /// Stands for the names in a folder: all of them, or some if the code tests anything.
    pub listed_name: char,
}

/// The expression that starts `tokens`: all up to a comma, a closing bracket or the end of the statement.
pub fn expression<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    const LONGEST: usize = 96;
    let tokens = &tokens[tokens.iter().take_while(|token| **token == Symbol('\n')).take(LONGEST).count()..];
    let mut depth = 0;
    let length = tokens.iter().take(LONGEST).take_while(|token| {
        depth +=
            i32::from(matches!(token, Symbol('(' | '[' | '{'))) - i32::from(matches!(token, Symbol(')' | ']' | '}')));
        depth > 0 || depth == 0 && !matches!(token, Symbol(',' | ';' | '\n') | Name("or" | "if" | "unless"))
    });
    &tokens[..length.count()]
}

/// The expressions that start `tokens`, with commas between them.
pub fn arguments<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut arguments = Vec::new();
    while arguments.len() < MOST_ITEMS {
        let breaks = tokens.iter().take_while(|token| **token == Symbol('\n')).count();
        let argument = expression(&tokens[breaks..]);
        arguments.extend((!argument.is_empty()).then_some(argument));
        match &tokens[breaks + argument.len()..] {
            [Symbol(','), rest @ ..] if !argument.is_empty() => tokens = rest,
            _ => break,
        }
    }
    arguments
}

impl Values<'_> {
    /// The items of a list, or the one value of anything else.
    pub fn list(&self, tokens: &[Token]) -> Vec<String> {
        let joint =
            tokens.windows(3).position(|three| matches!(three, [Symbol(']') | Name(_), Symbol('+'), Symbol('[')]));
        match tokens {
            _ if let Some(at) = joint => {
                self.list(&tokens[..=at]).into_iter().chain(self.list(&tokens[at + 2..])).take(MOST_ITEMS).collect()
            }
            [Symbol('*'), spread @ ..] => self.list(spread),
            [Symbol('['), items @ .., Symbol(']')] => {
                arguments(items).into_iter().map(|item| self.value(item)).collect()
            }
            [Symbol('('), items @ .., Symbol(')')] if arguments(items).len() > 1 => {
                arguments(items).into_iter().map(|item| self.value(item)).collect()
            }
            [Name(_), Symbol('='), value @ ..] | [Symbol('{'), Name("args"), Symbol(':'), value @ ..] => {
                self.list(expression(value))
            }
            [Name("shlex"), Symbol('.'), Name("split"), text @ ..] => vec![self.value(text)],
            [Name(name)] if self.variables.contains_key(name) => self.variables[name].clone(),
            [Text(text, false), Symbol('.'), Name("split"), ..] => text.split(' ').map(str::to_owned).collect(),
            _ => vec![self.value(tokens)],
        }
    }

    pub fn value(&self, tokens: &[Token]) -> String {
        let is_dot_join = matches!(self.language, Language::Perl | Language::Php);
        let (mut value, mut depth) = (String::new(), 0);
        let is_operator = |token: &Token| {
            depth += i32::from(matches!(token, Symbol('(' | '[' | '{')))
                - i32::from(matches!(token, Symbol(')' | ']' | '}')));
            depth == 0 && (matches!(token, Symbol('+' | '/')) || is_dot_join && *token == Symbol('.'))
        };
        let mut next = 0;
        for term in tokens.split(is_operator) {
            value.push_str(if next > 0 && tokens[next - 1] == Symbol('/') { "/" } else { "" });
            value.push_str(&self.term(term));
            next += term.len() + 1;
        }
        if value.len() > LONGEST_VALUE { UNKNOWN.to_string() } else { value }
    }

    fn term(&self, tokens: &[Token]) -> String {
        match tokens {
            [Text(text, fills)] => self.string(text, *fills),
            [Text(text, fills), rest @ ..] if matches!(rest, [Text(..), ..] | [Symbol('\n'), Text(..), ..]) => {
                [self.string(text, *fills), self.term(rest.strip_prefix(&[Symbol('\n')]).unwrap_or(rest))].concat()
            }
            [rest @ .., Symbol('\n')] => self.term(rest),
            [Name(name)] if self.variables.contains_key(name) => self.variables[name].join(" "),
            [Text(text, _), Symbol('%'), values @ ..] => self.formatted(text, "%s", &self.list(values)),
            [path @ .., Symbol('.'), Name("parent")] => paths::join(&self.value(path), "..").into(),
            [Name("__dirname")] => ".".to_owned(),
            [.., Name("env" | "environ" | "ENV" | "_SERVER"), Symbol('.' | '[' | '{'), Name(name) | Text(name, _)]
            | [
                ..,
                Name("env" | "environ" | "ENV" | "_SERVER"),
                Symbol('.' | '[' | '{'),
                Name(name) | Text(name, _),
                Symbol(_),
            ] => self.environment(name),
            [.., Name("argv"), Symbol('['), Name("1"), Symbol(']')] if !self.arguments.is_empty() => {
                self.arguments.iter().find(|argument| *argument != "-").cloned().unwrap_or_else(|| UNKNOWN.to_string())
            }
            [Name("Dir"), Symbol('.'), Name(name)] => self.call(name, &[], &[]),
            [.., Symbol(')')] => {
                let mut depth = 0;
                let open = tokens.iter().rposition(|token| {
                    depth += i32::from(*token == Symbol(')')) - i32::from(*token == Symbol('('));
                    depth == 0
                });
                match tokens.split_at(open.unwrap_or(0)) {
                    ([], [_, inside @ .., _]) => self.value(inside),
                    ([receiver @ .., Name(name)], [_, inside @ .., _]) => {
                        self.call(name, receiver.split_last().map_or(&[], |(_, receiver)| receiver), &arguments(inside))
                    }
                    _ => UNKNOWN.to_string(),
                }
            }
            _ => UNKNOWN.to_string(),
        }
    }

    fn call(&self, name: &str, receiver: &[Token], arguments: &[&[Token]]) -> String {
        let first = || self.value(arguments.first().unwrap_or(&receiver));
        match name {
            "home" | "homedir" => self.surroundings.home.to_owned(),
            "cwd" | "getcwd" | "pwd" => ".".to_owned(),
            "Path" if arguments.is_empty() => ".".to_owned(),
            "tmpdir" | "gettempdir" => self.surroundings.temp.to_owned(),
            "mkdtemp" | "mkdtempSync" | "mktmpdir" | "tempdir" => self.temporary(),
            "getenv" | "get" | "fetch" => self.environment(&first()),
            "expanduser" | "expand_path" | "expandvars" => {
                let path = first();
                path.strip_prefix('~')
                    .or(path.strip_prefix("$HOME"))
                    .map_or(path.clone(), |rest| format!("{}{rest}", self.surroundings.home))
            }
            "str" | "Request" | "URI" | "URL" | "abspath" | "realpath" | "absolute" | "normpath" | "toString" => {
                first()
            }
            "Path" | "join" | "resolve" if !arguments.is_empty() && !matches!(receiver, [Text(..)]) => arguments
                .iter()
                .map(|part| self.value(part))
                .reduce(|base, part| paths::join(&base, &part).into())
                .unwrap_or_default(),
            "resolve" => first(),
            "new" if receiver == [Name("Pathname")] => first(),
            "joinpath" => {
                arguments.iter().fold(self.value(receiver), |base, part| paths::join(&base, &self.value(part)).into())
            }
            "join" if let [Text(separator, _)] = receiver => {
                self.list(arguments.first().unwrap_or(&receiver)).join(separator)
            }
            "format" if let [Text(text, _)] = receiver => {
                self.formatted(text, "{}", &arguments.iter().map(|value| self.value(value)).collect::<Vec<_>>())
            }
            "listdir" => self.listed_name.to_string(),
            "iterdir" | "scandir" => self.listing(&first(), "*"),
            "glob" if matches!(receiver, [Name("glob" | "Dir")]) => self.listing(".", &first()),
            "glob" => self.listing(&self.value(receiver), &first()),
            "rglob" => self.listing(&self.value(receiver), &format!("**/{}", first())),
            _ => UNKNOWN.to_string(),
        }
    }

    /// `template` with each of `values` in place of one `slot`.
    fn formatted(&self, template: &str, slot: &str, values: &[String]) -> String {
        values.iter().fold(self.string(template, false), |text, value| text.replacen(slot, value, 1))
    }

    pub fn temporary(&self) -> String {
        format!("{}/tmp{SOME_NAME}", self.surroundings.temp)
    }

    fn listing(&self, dir: &str, pattern: &str) -> String {
        let pattern =
            pattern.strip_suffix('*').map_or(pattern.to_owned(), |head| format!("{head}{}", self.listed_name));
        if dir == UNKNOWN.to_string() { dir.to_owned() } else { paths::join(dir, &pattern).into() }
    }

    fn environment(&self, name: &str) -> String {
        match name {
            "HOME" => self.surroundings.home.to_owned(),
            "PWD" => ".".to_owned(),
            _ => UNKNOWN.to_string(),
        }
    }

    /// A literal, with `{name}`, `${name}` and `#{name}` filled in if it `fills`.
    pub fn string(&self, text: &str, fills: bool) -> String {
        let opening = match self.language {
            Language::Python => "{",
            Language::JavaScript => "${",
            Language::Perl => "$ENV{",
            _ => "#{",
        };
        let (mut value, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(opening).filter(|_| fills && value.len() <= LONGEST_VALUE) {
            let (inside, after) = after.split_once('}').unwrap_or((after, ""));
            let inner = super::tokens::tokens(inside, self.language);
            value.push_str(before);
            value.push_str(&if self.language == Language::Perl {
                self.environment(inside)
            } else {
                self.value(expression(&inner))
            });
            rest = after;
        }
        value.push_str(rest);
        let has_variables = fills && matches!(self.language, Language::Perl | Language::Php);
        unescape(&if has_variables { self.with_variables(&value) } else { value }, false)
    }

    /// Fills in each `$name` that is not escaped.
    fn with_variables(&self, text: &str) -> String {
        let mut parts = text.split('$');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_at(name_length(part));
            if name.is_empty() || filled.ends_with('\\') {
                filled.truncate(filled.trim_end_matches('\\').len());
                filled.extend(["$", part]);
            } else {
                filled.extend([&self.term(&[Name(name)]), rest]);
            }
            if filled.len() > LONGEST_VALUE {
                return UNKNOWN.to_string();
            }
        }
        filled
    }
}
