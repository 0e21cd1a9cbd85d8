//! Variables, and the values of expressions.

use super::{PowerShellText, Walker, is_statement};
use crate::base::paths;
use crate::shell::MAX_COMMAND_BYTES;
use crate::shell::syntax::powershell::{Ast, Kind};
use crate::shell::windows::items;
use crate::shell::word::{SOME_NAME, UNKNOWN, Word};

/// The variable that holds the item in a pipeline.
pub(super) const CURRENT: &str = "$_";
/// Stands for a script block, which was walked where it is written.
pub(super) const BLOCK: &str = "{}";
/// Ends the items of an array, so that `+` can tell an array of one string from the string.
const ARRAY: &str = "\u{FDE8}";

/// The name in the walker's scope. Variables of the environment have the name that other shells know.
pub(super) fn variable_key(written: &str) -> String {
    let name = written.get(1..).unwrap_or_default().trim_matches(['{', '}']).to_lowercase();
    match name.split_once(':').unwrap_or(("", &name)) {
        ("env", name) => name.to_uppercase(),
        (_, "psitem") => CURRENT.to_owned(),
        (_, "args") => "@".to_owned(),
        (_, name @ ("pwd" | "home")) => name.to_uppercase(),
        (_, name) => format!("${name}"),
    }
}

/// Unknown text that is made from these words, and comes from where they do.
pub(super) fn derived<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<Word> {
    vec![Word::new(words.into_iter().find_map(Word::origin).unwrap_or(UNKNOWN))]
}

pub(super) fn some_name() -> Vec<Word> {
    vec![Word::new(SOME_NAME)]
}

pub(super) fn variable(walker: &mut Walker, written: &str) -> Vec<Word> {
    let mut value = stored(walker, written);
    value.retain(|item| item.text != ARRAY);
    value
}

fn stored(walker: &mut Walker, written: &str) -> Vec<Word> {
    match &*variable_key(written) {
        "$null" => Vec::new(),
        "$true" => vec![Word::new("True")],
        "$false" => vec![Word::new("False")],
        "$pid" | "$lastexitcode" | "$?" => some_name(),
        "$input" => walker.input.as_deref().map_or_else(|| derived([]), items),
        "$psscriptroot" if let Some(origin) = &walker.flow.origin => {
            Vec::from_iter(paths::parent(&origin.file).map(Word::new))
        }
        "$profile" => vec![Word::new(format!("{}/Documents/PowerShell/profile.ps1", walker.surroundings.home))],
        key => walker.array(key).unwrap_or_else(|| derived([])),
    }
}

impl PowerShellText<'_> {
    pub(super) fn value(self, walker: &mut Walker, node: &Ast) -> Vec<Word> {
        let mut value = self.typed(walker, node);
        value.retain(|item| item.text != ARRAY);
        value
    }

    /// The value, which ends in `ARRAY` if it is one.
    fn typed(self, walker: &mut Walker, node: &Ast) -> Vec<Word> {
        let mut value = derived([]);
        walker.nested(|walker| value = self.evaluate(walker, node));
        let size: usize = value.iter().map(|item| item.text.len() + size_of::<Word>()).sum();
        if walker.spend(size / 4) && size <= 2 * MAX_COMMAND_BYTES { value } else { derived(&value) }
    }

    fn evaluate(self, walker: &mut Walker, node: &Ast) -> Vec<Word> {
        let array = |items: Vec<Word>| [items, vec![Word::new(ARRAY)]].concat();
        match &node.kind {
            Kind::Variable(name) => stored(walker, name),
            Kind::Number(text) | Kind::BareWord(text) => vec![Word::new(text)],
            Kind::StringLiteral { value, .. } => vec![self.string(walker, value)],
            Kind::TypeExpression(name) => vec![Word::new(name)],
            Kind::Paren(inner) => match &inner.kind {
                Kind::Assignment { target, .. } => (self.statement(walker, inner), self.typed(walker, target)).1,
                _ => self.typed(walker, inner),
            },
            Kind::SubExpression(body) => self.output(walker, |walker| self.statement(walker, body)),
            Kind::Array(parts) if let [only] = &parts[..] => array(self.value(walker, only)),
            Kind::Array(_) => array(self.output(walker, |walker| self.statement(walker, node))),
            Kind::ArrayLiteral(_) => array(listed(node).into_iter().flat_map(|it| self.value(walker, it)).collect()),
            // A table is kept as the parameters that it stands for when it is splatted.
            Kind::Hashtable(entries) => {
                entries.iter().flat_map(|(key, value)| self.entry(walker, key, value)).collect()
            }
            Kind::ScriptBlockExpression(body) => (self.block(walker, body, None), vec![Word::new(BLOCK)]).1,
            Kind::Cast { type_name, operand } => cast(&type_name.to_lowercase(), self.typed(walker, operand)),
            Kind::Ternary { condition, if_true, if_false } => {
                self.value(walker, condition);
                [self.value(walker, if_true), self.value(walker, if_false)].concat()
            }
            Kind::Unary { op, operand } | Kind::PostfixUnary { op, operand } => {
                let value = self.value(walker, operand);
                match (&*op.to_lowercase(), &operand.kind) {
                    ("-join", _) => return vec![Word::join(&value, "")],
                    ("-", Kind::Number(text)) => return vec![Word::new(format!("-{text}"))],
                    ("-not" | "!", _) => walker.status = std::mem::take(&mut walker.status).negated(),
                    ("++" | "--", Kind::Variable(name)) => {
                        walker.scope.set(&variable_key(name), Word::new(SOME_NAME));
                        return Vec::new();
                    }
                    _ => {}
                }
                derived(&value)
            }
            Kind::Binary { .. } => self.operations(walker, node),
            Kind::MemberAccess { .. } | Kind::InvokeMember { .. } | Kind::Index { .. } => self.member(walker, node),
            _ if is_statement(node) => self.output(walker, |walker| self.statement(walker, node)),
            _ => {
                node.for_each_child(&mut |part| drop(self.value(walker, part)));
                derived([])
            }
        }
    }

    fn entry(self, walker: &mut Walker, key: &Ast, value: &Ast) -> Vec<Word> {
        let key = Word::join(&self.value(walker, key), "").text;
        self.value(walker, value).iter().map(|item| item.with_text(format!("-{key}:{}", item.text))).collect()
    }

    /// The parser nests `a + b + c` to the left.
    fn operations(self, walker: &mut Walker, mut node: &Ast) -> Vec<Word> {
        let mut later = Vec::new();
        while let Kind::Binary { op, left, right } = &node.kind {
            later.push((op.to_lowercase(), right));
            node = left;
        }
        let mut value = self.typed(walker, node);
        for (op, right) in later.into_iter().rev() {
            value = operate(&op, value, self.value(walker, right));
            if !walker.spend(value.iter().map(|item| item.text.len() + 8).sum::<usize>() / 8) {
                return derived(&value);
            }
        }
        walker.status = Default::default();
        value
    }

    pub(super) fn assign(self, walker: &mut Walker, target: &Ast, op: &str, value: &Ast) {
        walker.assigned = Some(self.of(target).trim_start_matches('$').to_owned());
        let new = self.typed(walker, value);
        walker.assigned = None;
        self.store(walker, target, op.trim_end_matches('='), new);
    }

    /// `op` is what stands before the `=`.
    pub(super) fn store(self, walker: &mut Walker, mut target: &Ast, mut op: &str, mut new: Vec<Word>) {
        loop {
            target = match &target.kind {
                Kind::Cast { operand, .. } => operand,
                // What is put into a part may be what comes out of any part.
                Kind::MemberAccess { target: whole, member, .. } => {
                    new.iter_mut().for_each(|item| item.text.insert_str(0, &format!("-{member}:")));
                    op = "add";
                    whole
                }
                Kind::Index { target: whole, index } => {
                    self.value(walker, index);
                    op = "add";
                    whole
                }
                Kind::Variable(name) => {
                    let key = variable_key(name);
                    let new = if op.is_empty() { new } else { operate(op, stored(walker, name), new) };
                    return match &*key {
                        // PowerShell refuses, and goes on with the home folder still in the variable.
                        "HOME" if !name.contains(':') => {}
                        _ if key.starts_with(['$', '@']) => walker.scope.set_any_of(&key, vec![new], false),
                        _ => walker.export_all(&[(key, Word::join(&new, " "))]),
                    };
                }
                Kind::ArrayLiteral(_) => {
                    let names = listed(target).into_iter().map(|it| variable_key(self.of(it)));
                    return names.for_each(|key| walker.scope.set(&key, derived(&new).remove(0)));
                }
                _ => return drop(self.value(walker, target)),
            };
        }
    }
}

/// The parser nests `a, b, c` to the right.
pub(super) fn listed(mut node: &Ast) -> Vec<&Ast> {
    let mut parts = Vec::new();
    while let Kind::ArrayLiteral(items) = &node.kind
        && let Some((last, leading)) = items.split_last()
    {
        parts.extend(leading);
        node = last;
    }
    parts.push(node);
    parts
}

fn cast(type_name: &str, value: Vec<Word>) -> Vec<Word> {
    let letter = |item: &Word| item.text.parse().ok().and_then(char::from_u32).filter(char::is_ascii).map(Word::new);
    match type_name.trim_start_matches("system.") {
        "void" => Vec::new(),
        "int" | "long" | "double" => some_name(),
        "char" | "char[]" => value.into_iter().map(|item| letter(&item).unwrap_or(item)).collect(),
        _ => value,
    }
}

pub(super) fn operate(op: &str, mut left: Vec<Word>, mut right: Vec<Word>) -> Vec<Word> {
    let is_array = left.pop_if(|last| last.text == ARRAY).is_some() || left.len() != 1;
    right.retain(|item| item.text != ARRAY);
    let is_number = |value: &[Word]| matches!(value, [only] if only.text.parse::<f64>().is_ok());
    let size = |value: &[Word]| value.iter().map(|item| item.text.len() + 1).sum::<usize>();
    match (op, &left[..], &right[..]) {
        ("+" | "add", ..) if is_array || op == "add" => [left, right, vec![Word::new(ARRAY)]].concat(),
        ("+", ..) if !is_number(&left) => vec![Word::join([&left[0], &Word::join(&right, " ")], "")],
        ("+" | "-" | "*" | "/" | "%" | "..", ..) if is_number(&left) || is_number(&right) && op != "*" => some_name(),
        ("??", ..) => [left, right].concat(),
        ("-as", ..) => left,
        _ if size(&left).saturating_mul(size(&right)) > MAX_COMMAND_BYTES => derived(left.iter().chain(&right)),
        ("-join", _, [separator]) => vec![Word::join(&left, &separator.text)],
        ("-f", [format], _) => vec![format.with_text(formatted(&format.text, &right))],
        ("replace", _, [old, new])
            if old.known && !old.text.is_empty() && left.iter().all(|it| it.known && !it.glob) =>
        {
            left.iter().map(|item| Word::new(item.text.replace(&old.text, &new.text))).collect()
        }
        _ => derived(left.iter().chain(&right)),
    }
}

fn formatted(format: &str, values: &[Word]) -> String {
    let mut parts = format.split('{');
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |text, part| {
        let (field, rest) = part.split_once('}').unwrap_or(("", part));
        let value = field.split([':', ',']).next().and_then(|index| values.get(index.parse::<usize>().ok()?));
        text + value.map_or("\u{FDD0}", |value| &value.text) + rest
    })
}
