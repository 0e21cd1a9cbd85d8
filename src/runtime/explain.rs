//! Rhai's errors in the author's words, with a place and a way out.

use super::functions::Functions;
use crate::api::reference::{self, Signature};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::catalog::Script;
use crate::host::Run;
use rhai::{Engine, EvalAltResult, LexError, ParseError, ParseErrorType, Position};

const NOTHING_HINT: &str =
    "`()` comes from a missing key, or from a method such as `trim` that changes its value in place";

fn located(error: Diagnostic, script: &Script, position: Position) -> Diagnostic {
    match position.line() {
        Some(line) => error.at(&script.path, &script.source, line, position.position().unwrap_or(1)),
        None => Diagnostic { message: format!("{} (in {})", error.message, script.path), ..error },
    }
}

pub fn explain_parse_error(ParseError(kind, position): &ParseError, script: &Script) -> Diagnostic {
    let error = match &**kind {
        ParseErrorType::VariableUndefined(name) => unknown_variable(name, script),
        ParseErrorType::ModuleUndefined(name) => Diagnostic::new(format!("no module is imported as `{name}`"))
            .hint(format!("add `import \"{name}\" as {name};` above")),
        ParseErrorType::Reserved(word) => reserved(word),
        ParseErrorType::BadInput(LexError::ImproperSymbol(word, _)) if word.chars().all(char::is_alphabetic) => {
            reserved(word)
        }
        ParseErrorType::BadInput(LexError::MalformedEscapeSequence(escape)) => {
            Diagnostic::new(format!("`{escape}` is not an escape"))
                .hint("write a regex as a raw string: #\"\\d+\"#".to_owned())
        }
        ParseErrorType::BadInput(LexError::MalformedChar(_)) => {
            Diagnostic::new("single quotes hold one character").hint("write text in double quotes".to_owned())
        }
        ParseErrorType::PropertyExpected => Diagnostic::new("a property name is missing, or is a reserved word")
            .hint("a reserved word needs quotes: `x[\"default\"]`, `#{\"default\": 1}`".to_owned()),
        other => Diagnostic::new(lower_first(&other.to_string())),
    };
    let (Some(line), Some(column)) = (position.line(), position.position()) else {
        return located(error, script, *position);
    };
    // Rhai often points at the space before the word.
    let text = script.source.lines().nth(line - 1).unwrap_or_default();
    let at = text.char_indices().skip(column - 1).find(|(_, c)| *c != ' ').map_or(text.len(), |(at, _)| at);
    let hint = foreign_habit(&text[at..]).map(str::to_owned).or(error.hint.clone());
    error.hint(hint).at(&script.path, &script.source, line, text[..at].chars().count() + 1)
}

/// The Rhai for the Python or JavaScript that `rest` starts with.
fn foreign_habit(rest: &str) -> Option<&'static str> {
    const HABITS: &[(&str, &str)] = &[
        ("# ", "comments start with `//`"),
        ("or ", "write `||`"),
        ("and ", "write `&&`"),
        ("not ", "write `!`"),
        ("elif ", "write `else if`"),
        ("True", "write `true`"),
        ("False", "write `false`"),
        ("None", "nothing is written `()`"),
        ("r\"", "write a raw string as #\"…\"#"),
    ];
    let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').trim_start();
    let is_map = after_name.starts_with(':') && !after_name.starts_with("::");
    (HABITS.iter().find(|(habit, _)| rest.starts_with(habit)).map(|(_, hint)| *hint))
        .or(after_name.starts_with("=>").then_some("write a closure as `|x| …`"))
        .or(is_map.then_some("write a map as `#{ key: value }`"))
}

fn reserved(word: &str) -> Diagnostic {
    let hint = match word {
        "eval" => "`eval` is off, as it would hide code from every check".to_owned(),
        "null" | "nil" => "nothing is written `()`".to_owned(),
        "var" => "declare variables with `let`".to_owned(),
        "match" | "case" => format!("use `switch`; as a key, write `x[\"{word}\"]`"),
        _ => format!("choose another name; as a key, write `x[\"{word}\"]`"),
    };
    Diagnostic::new(format!("`{word}` is a reserved word")).hint(hint)
}

fn unknown_variable(name: &str, script: &Script) -> Diagnostic {
    let words: Vec<&str> =
        script.body().0.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let declared = || words.windows(2).filter(|pair| matches!(pair[0], "let" | "const" | "for")).map(|pair| pair[1]);
    let hint = if declared().any(|variable| variable == name) {
        Some(format!("a `fn` cannot see outer variables: pass it in, or make it a `const` and write `global::{name}`"))
    } else if reference::natives().iter().any(|native| native.name == name) {
        Some(format!("that is a function: write `{name}()`"))
    } else if name.chars().all(|c| !c.is_lowercase()) && script.source.contains(&format!("${{{name}}}")) {
        Some(format!("backticks expand `${{…}}` as Rhai; for the environment, write `env(\"{name}\")`"))
    } else {
        text::did_you_mean(name, declared())
    };
    Diagnostic::new(format!("there is no variable `{name}`")).hint(hint)
}

/// A run-time error, pointed at the innermost place in a script.
pub fn explain(engine: &Engine, mut error: &EvalAltResult, run: &Run) -> Diagnostic {
    let mut place = (run.hook.clone(), error.position());
    let mut script = run.hook.clone();
    while let EvalAltResult::ErrorInFunctionCall(_, path, inner, _) | EvalAltResult::ErrorInModule(path, inner, _) =
        error
    {
        if !path.is_empty() {
            script = run.script_at(Some(path));
        }
        error = inner;
        if !error.position().is_none() {
            place = (script.clone(), error.position());
        }
    }
    let explained = match (run.overrun(), error) {
        (Some(limit), _) => Diagnostic::new(limit),
        (_, EvalAltResult::ErrorRuntime(value, _)) => {
            value.clone().try_cast().unwrap_or_else(|| Diagnostic::new(value.to_string()))
        }
        (_, EvalAltResult::ErrorFunctionNotFound(call, _)) => unknown_function(engine, call, &script),
        (_, EvalAltResult::ErrorVariableNotFound(name, _)) => unknown_variable(name, &script),
        (_, EvalAltResult::ErrorDotExpr(message, _)) if message.contains("Unknown property") => {
            unknown_property(engine, message)
        }
        (_, EvalAltResult::ErrorMismatchDataType(wanted, got, _)) => {
            let message = format!("expected {}, but got {}", reference::type_name(wanted), reference::type_name(got));
            Diagnostic::new(message).hint((got == "()").then(|| NOTHING_HINT.to_owned()))
        }
        (_, EvalAltResult::ErrorDataRace(name, _)) => {
            Diagnostic::new(format!("a closure cannot use `{name}` while a method of `{name}` is running"))
                .hint("store the first result with `let`, or use a `for` loop".to_owned())
        }
        (_, EvalAltResult::ErrorStackOverflow(_)) => Diagnostic::new("functions call each other more than 64 deep"),
        (_, other) => {
            Diagnostic::new(lower_first(other.to_string().trim_end_matches(&format!(" ({})", other.position()))))
        }
    };
    if explained.place.is_some() { explained } else { located(explained, &place.0, place.1) }
}

/// A hook's engine lists only some functions, and a scenario's has more.
fn all_signatures(engine: &Engine) -> Vec<Signature> {
    let mut all = reference::signatures(Engine::new_raw().register_global_module(Functions::new().0.all().into()));
    let mut more = reference::signatures(engine);
    more.retain(|extra| all.iter().all(|known| known.name != extra.name));
    all.append(&mut more);
    all
}

/// `call` reads like `name (type, type)`.
fn unknown_function(engine: &Engine, call: &str, script: &Script) -> Diagnostic {
    let (name, types) = call.split_once(" (").unwrap_or((call, ")"));
    let types: Vec<&str> = types.strip_suffix(')').unwrap_or(types).split(", ").map(reference::type_name).collect();
    let known = all_signatures(engine);
    let forms: Vec<&str> = known.iter().filter(|known| known.name == name).map(|known| known.text.as_str()).collect();
    let own = script.source.split("fn ").skip(1).filter_map(|rest| rest.split('(').next());
    let is_operator = !name.starts_with(char::is_alphabetic);
    if forms.is_empty() && !is_operator && !own.clone().any(|own| own == name) {
        let hint = text::did_you_mean(name, known.iter().map(|known| known.name.as_str()).chain(own));
        return Diagnostic::new(format!("there is no function `{name}`")).hint(hint);
    }
    let hint = if types.contains(&"()") {
        Some(NOTHING_HINT.to_owned())
    } else {
        (!is_operator && !forms.is_empty()).then(|| format!("write {}", text::clip(&forms.join(" or "), 200)))
    };
    Diagnostic::new(format!("`{name}` does not take ({})", types.join(", "))).hint(hint)
}

/// `message` quotes the property, then the type.
fn unknown_property(engine: &Engine, message: &str) -> Diagnostic {
    let mut quoted = message.split('\'').skip(1).step_by(2);
    let (name, owner) = (quoted.next().unwrap_or_default(), reference::type_name(quoted.next().unwrap_or_default()));
    let known = all_signatures(engine);
    let hint = if owner == "()" {
        Some(NOTHING_HINT.to_owned())
    } else if name == "length" {
        Some("write `len`".to_owned())
    } else if known.iter().any(|known| known.name == name) {
        Some(format!("that is a method: write `{name}()`"))
    } else {
        text::did_you_mean(name, known.iter().filter_map(|known| known.name.strip_prefix("get$")))
    };
    Diagnostic::new(format!("{owner} has no property `{name}`")).hint(hint)
}

fn lower_first(message: &str) -> String {
    let mut chars = message.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}
