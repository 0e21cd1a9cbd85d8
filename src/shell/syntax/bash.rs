//! Turns what the `rable` parser makes of bash into rhook's own tree.

use std::sync::Arc;

use rable::ast::{ListItem, ListOperator};
use rable::{Node as Parsed, NodeKind as Kind};

use super::outline::Outline;
use super::tree::{Connector, Heredoc, Node, Redirection, Simple};
use crate::shell::{MAX_NESTING, Problem};

struct Converter<'o, 'a> {
    outline: &'o mut Outline<'a>,
    depth: usize,
    problem: Option<Problem>,
}

pub fn convert(lines: Vec<Parsed>, outline: &mut Outline) -> (Node, Option<Problem>) {
    let mut converter = Converter { outline, depth: 0, problem: None };
    let tree = converter.list(lines.into_iter().map(|command| ListItem { command, operator: None }).collect());
    (tree, converter.problem)
}

impl Converter<'_, '_> {
    /// The parser nests the commands of a list to the left.
    fn list(&mut self, items: Vec<ListItem>) -> Node {
        let (mut pending, mut steps) = (Vec::from_iter(items.into_iter().rev()), Vec::new());
        while let Some(ListItem { command, operator }) = pending.pop() {
            if let Kind::List { mut items } = command.kind {
                items.last_mut().into_iter().for_each(|last| last.operator = last.operator.or(operator));
                pending.extend(items.into_iter().rev());
                continue;
            }
            let connector = match operator {
                Some(ListOperator::And) => Connector::And,
                Some(ListOperator::Or) => Connector::Or,
                Some(ListOperator::Background) => Connector::Background,
                Some(ListOperator::Semi) | None => Connector::Sequence,
            };
            steps.push((self.node(command), connector));
        }
        Node::List(steps)
    }

    fn node(&mut self, parsed: Parsed) -> Node {
        match parsed.kind {
            Kind::Command { assignments, words, redirects } => Node::Simple(Simple {
                assignments: self.words(assignments),
                words: self.words(words),
                redirections: self.redirections(redirects),
                line: self.outline.line(parsed.span.start),
            }),
            Kind::List { items } => self.list(items),
            Kind::Pipeline { commands, .. } => Node::Pipeline(commands.into_iter().map(|it| self.node(it)).collect()),
            _ if self.depth >= MAX_NESTING => {
                self.problem = Some(Problem::too_deep());
                Node::EMPTY
            }
            kind => {
                self.depth += 1;
                let (body, redirects) = self.compound(kind);
                self.depth -= 1;
                let redirections = self.redirections(redirects);
                if redirections.is_empty() { body } else { Node::Redirected { body: body.into(), redirections } }
            }
        }
    }

    /// The command, and its redirections.
    fn compound(&mut self, kind: Kind) -> (Node, Vec<Parsed>) {
        let mut inner = |parsed: Box<Parsed>| Box::new(self.node(*parsed));
        match kind {
            Kind::Function { name, body } => (Node::Function { name, body: Arc::from(inner(body)) }, Vec::new()),
            Kind::Negation { pipeline } => (Node::Not(inner(pipeline)), Vec::new()),
            Kind::Time { pipeline, .. } => (*inner(pipeline), Vec::new()),
            Kind::Coproc { command, .. } => (Node::List(vec![(*inner(command), Connector::Background)]), Vec::new()),
            Kind::Subshell { body, redirects } => (Node::Subshell(inner(body)), redirects),
            Kind::BraceGroup { body, redirects } => (Node::Group(inner(body)), redirects),
            Kind::While { condition, body, redirects } => {
                (Node::While { condition: inner(condition), body: inner(body) }, redirects)
            }
            Kind::Until { condition, body, redirects } => {
                (Node::While { condition: Node::Not(inner(condition)).into(), body: inner(body) }, redirects)
            }
            Kind::For { var, words, body, redirects } | Kind::Select { var, words, body, redirects } => {
                let body = inner(body);
                let items = words.map_or_else(|| vec!["\"$@\"".to_owned()], |words| self.words(words));
                (Node::For { variable: var, items, body }, redirects)
            }
            Kind::ForArith { init, cond, incr, body, redirects } => {
                let condition = Node::Arithmetic(if cond.trim().is_empty() { "1".to_owned() } else { cond });
                let each = Node::While { condition: condition.into(), body: inner(body) };
                let steps = [Node::Arithmetic(init), Node::Arithmetic(incr), each];
                (Node::List(steps.map(|step| (step, Connector::Sequence)).into()), redirects)
            }
            Kind::If { condition, then_body, mut else_body, redirects } => {
                let mut arms = vec![(*inner(condition), *inner(then_body))];
                let is_elif =
                    |next: &mut Box<Parsed>| matches!(&next.kind, Kind::If { redirects, .. } if redirects.is_empty());
                while let Some(Kind::If { condition, then_body, else_body: rest, .. }) =
                    else_body.take_if(is_elif).map(|next| next.kind)
                {
                    arms.push((*inner(condition), *inner(then_body)));
                    else_body = rest;
                }
                (Node::If { arms, otherwise: else_body.map_or(Node::EMPTY.into(), inner) }, redirects)
            }
            Kind::Case { word, patterns, redirects } => {
                let arms = patterns
                    .into_iter()
                    .map(|arm| (self.words(arm.patterns), arm.body.map_or(Node::EMPTY, |body| self.node(body))));
                (Node::Case { arms: arms.collect(), subject: self.word(*word) }, redirects)
            }
            Kind::ArithmeticCommand { raw_content, redirects, .. } => (Node::Arithmetic(raw_content), redirects),
            Kind::ConditionalExpr { body, redirects } => (Node::Test(self.test(*body)), redirects),
            _ => (Node::EMPTY, Vec::new()),
        }
    }

    fn test(&mut self, expression: Parsed) -> Vec<String> {
        let operator = |value: &str| Parsed::empty(Kind::WordLiteral { value: value.to_owned() });
        let (mut pending, mut words) = (vec![expression], Vec::new());
        while let Some(parsed) = pending.pop() {
            match parsed.kind {
                Kind::UnaryTest { op, operand } => pending.extend([*operand, operator(&op)]),
                Kind::CondNot { operand } => pending.extend([*operand, operator("!")]),
                Kind::CondParen { inner } => pending.push(*inner),
                Kind::BinaryTest { op, left, right } => pending.extend([*right, operator(&op), *left]),
                Kind::CondAnd { left, right } => pending.extend([*right, operator("-a"), *left]),
                Kind::CondOr { left, right } => pending.extend([*right, operator("-o"), *left]),
                _ => words.push(self.word(parsed)),
            }
        }
        words
    }

    fn redirections(&mut self, redirects: Vec<Parsed>) -> Vec<Redirection> {
        let convert = |parsed: Parsed| {
            let (fd, operator, word, heredoc) = match parsed.kind {
                Kind::Redirect { op, target, fd, .. } => (fd, op, self.word(*target), None),
                Kind::HereDoc { delimiter, content, quoted, fd, strip_tabs, .. } => {
                    let mut body = self.outline.restore(content, true);
                    if strip_tabs {
                        body = body.split_inclusive('\n').map(|line| line.trim_start_matches('\t')).collect();
                    }
                    (fd, "<<".to_owned(), delimiter, Some(Heredoc { body, expands: !quoted }))
                }
                _ => return None,
            };
            // The parser takes a line break for the name of a file, and the next line for arguments.
            if heredoc.is_none() && word.starts_with(['\n', ';', '|', ')']) {
                self.problem.get_or_insert(Problem::Syntax(format!("`{operator}` is not followed by a file")));
                return None;
            }
            let is_implied = fd < 0 || fd == 0 && heredoc.is_some();
            Some(Redirection { descriptor: (!is_implied).then_some(fd), operator, word, heredoc })
        };
        redirects.into_iter().filter_map(convert).collect()
    }

    fn words(&mut self, words: Vec<Parsed>) -> Vec<String> {
        words.into_iter().map(|word| self.word(word)).collect()
    }

    fn word(&mut self, parsed: Parsed) -> String {
        match parsed.kind {
            Kind::Word { value, .. } | Kind::CondTerm { value, .. } | Kind::WordLiteral { value } => {
                self.outline.restore(value, false)
            }
            _ => String::new(),
        }
    }
}
