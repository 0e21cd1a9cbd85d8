//! What can be told of a value before the script runs.

use rhai::{ASTFlags, Expr, ImmutableString};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    Nothing,
    Text(ImmutableString),
    /// Text whose content is not known.
    SomeText,
    /// The result of the function of this name. A property is named `get$name`.
    ResultOf(ImmutableString),
    /// One of the items that the function of this name gives.
    ItemOf(ImmutableString),
    /// What the function of this name gives under this key.
    KeyOf(ImmutableString, ImmutableString),
}

impl Known {
    pub fn is_command(&self) -> bool {
        matches!(self, Self::ItemOf(source) if source == "commands" || source == "shell_parse")
    }

    /// The function that it comes from.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::ResultOf(source) | Self::ItemOf(source) | Self::KeyOf(source, _) => Some(source),
            _ => None,
        }
    }

    pub fn item(self) -> Self {
        if let Self::ResultOf(function) = self { Self::ItemOf(function) } else { Self::Nothing }
    }

    fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::SomeText)
    }
}

/// Scopes are not told apart: nothing is known of a name that is bound in two ways.
#[derive(Default)]
pub struct Variables(BTreeMap<String, Known>);

impl Variables {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn bind(&mut self, name: &str, value: Known) {
        let known = self.0.entry(name.to_owned()).or_insert_with(|| value.clone());
        if *known != value {
            *known = Known::Nothing;
        }
    }

    pub fn value(&self, expr: &Expr) -> Known {
        match expr {
            Expr::Variable(variable, ..) if variable.2.is_empty() || variable.2.root() == "global" => {
                self.0.get(variable.1.as_str()).cloned().unwrap_or(Known::Nothing)
            }
            Expr::StringConstant(text, _) => Known::Text(text.clone()),
            Expr::InterpolatedString(..) => Known::SomeText,
            Expr::FnCall(call, _)
                if call.name == "+" && call.args.first().is_some_and(|it| self.value(it).is_text()) =>
            {
                Known::SomeText
            }
            Expr::FnCall(call, _) if call.namespace.is_empty() => Known::ResultOf(call.name.clone()),
            Expr::Coalesce(choices, _) => match (self.value(&choices[0]), choices.last()) {
                (first @ (Known::KeyOf(..) | Known::ResultOf(_)), Some(Expr::StringConstant(text, _)))
                    if !text.is_empty() =>
                {
                    first
                }
                (_, Some(Expr::StringConstant(text, _))) if text.is_empty() => Known::SomeText,
                _ => Known::Nothing,
            },
            Expr::Dot(..) | Expr::Index(..) => self.value_before(expr, None),
            _ => Known::Nothing,
        }
    }

    pub fn text(&self, expr: &Expr) -> Option<ImmutableString> {
        if let Known::Text(text) = self.value(expr) { Some(text) } else { None }
    }

    /// The value of `chain` as it reaches the step `end`, or else its end.
    pub fn value_before(&self, mut chain: &Expr, end: Option<&Expr>) -> Known {
        let (Expr::Dot(link, ..) | Expr::Index(link, ..)) = chain else { return Known::Nothing };
        let mut value = self.value(&link.lhs);
        while let Expr::Dot(link, flags, _) | Expr::Index(link, flags, _) = chain {
            let (step, is_last) = match &link.rhs {
                // With the flag, the whole right side is the index.
                Expr::Dot(next, ..) | Expr::Index(next, ..) if !flags.contains(ASTFlags::BREAK) => (&next.lhs, false),
                last => (last, true),
            };
            if end.is_some_and(|end| std::ptr::eq(end, step)) {
                break;
            }
            value = after_step(value, step, matches!(chain, Expr::Index(..)));
            if is_last {
                break;
            }
            chain = &link.rhs;
        }
        value
    }
}

fn after_step(start: Known, step: &Expr, is_index: bool) -> Known {
    match (start, step) {
        (Known::ResultOf(source), Expr::StringConstant(key, _)) => Known::KeyOf(source, key.clone()),
        (start, _) if is_index => start.item(),
        (start @ Known::ResultOf(_), Expr::MethodCall(call, _)) => match call.name.as_str() {
            "filter" | "unique" | "head" | "tail" => start,
            "first" | "last" | "find" => start.item(),
            _ => Known::ResultOf(call.name.clone()),
        },
        (_, Expr::MethodCall(call, _)) => Known::ResultOf(call.name.clone()),
        (start, Expr::Property(property, _)) if start.is_command() => {
            Known::ResultOf(format!("get${}", property.2).into())
        }
        (Known::ResultOf(source), Expr::Property(property, _)) => Known::KeyOf(source, property.2.clone()),
        _ => Known::Nothing,
    }
}
