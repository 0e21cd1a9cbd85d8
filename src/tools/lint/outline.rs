//! Ways to read Rhai's syntax tree, and what one pass over it learns of a script's names.

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, FnPtr, ImmutableString, Position, ScriptFuncDef, Stmt};
use std::collections::{BTreeMap, BTreeSet};

/// A place in the tree.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// From the outermost statement down to the node itself.
    pub path: &'a [ASTNode<'a>],
    /// The function or closure that it is in.
    pub function: Option<&'a ScriptFuncDef>,
}

pub fn walk(ast: &AST, mut visit: impl FnMut(Node)) {
    let functions = ast.iter_fn_def().map(|function| (Some(&**function), body(function)));
    for (function, statements) in [(None, ast.statements())].into_iter().chain(functions) {
        for statement in statements {
            statement.walk(&mut Vec::new(), &mut |path| step(Node { path, function }, &mut visit));
        }
    }
}

/// Rhai's own walk passes over the value of a `break`.
fn step(node: Node, visit: &mut dyn FnMut(Node)) -> bool {
    visit(node);
    if let Some(Stmt::BreakLoop(Some(value), ..)) = node.statement() {
        value.walk(&mut node.path.to_vec(), &mut |path| step(Node { path, function: node.function }, visit));
    }
    true
}

pub fn body(function: &ScriptFuncDef) -> &[Stmt] {
    let rhai::ScriptFuncPayload::Statements(block) = &function.body;
    block.statements()
}

#[derive(Clone, Copy)]
pub struct CallSite<'a> {
    pub name: &'a str,
    pub expr: &'a FnCallExpr,
    pub position: Position,
    pub is_method: bool,
}

impl<'a> CallSite<'a> {
    /// As a native counts: the value before the dot is its first argument.
    pub fn arity(&self) -> usize {
        self.expr.args.len() + usize::from(self.is_method)
    }

    pub fn argument(&self, index: usize) -> Option<&'a Expr> {
        self.expr.args.get(index.checked_sub(self.is_method.into())?)
    }
}

impl<'a> Node<'a> {
    pub fn expr(&self) -> Option<&'a Expr> {
        if let ASTNode::Expr(expr) = self.path.last()? { Some(expr) } else { None }
    }

    pub fn statement(&self) -> Option<&'a Stmt> {
        if let ASTNode::Stmt(statement) = self.path.last()? { Some(statement) } else { None }
    }

    pub fn parent(&self) -> Option<Self> {
        self.path.split_last().map(|(_, path)| Self { path, ..*self }).filter(|parent| !parent.path.is_empty())
    }

    /// Operators are calls too.
    pub fn call(&self) -> Option<CallSite<'a>> {
        let (expr, position, is_method) = match self.path.last()? {
            ASTNode::Stmt(Stmt::FnCall(expr, position)) | ASTNode::Expr(Expr::FnCall(expr, position)) => {
                (expr, position, false)
            }
            ASTNode::Expr(Expr::MethodCall(expr, position)) => (expr, position, true),
            _ => return None,
        };
        Some(CallSite { name: &expr.name, expr, position: *position, is_method })
    }

    /// The link of a chain that has this node on its right. `a.b.c` is `Dot(a, Dot(b, c))`.
    pub fn link_before(&self) -> Option<Self> {
        let (parent, expr) = (self.parent()?, self.expr()?);
        matches!(parent.expr()?, Expr::Dot(link, ..) | Expr::Index(link, ..) if std::ptr::eq(&link.rhs, expr))
            .then_some(parent)
    }

    /// What the chain of this method starts from.
    fn chain_root(&self) -> Option<&'a Expr> {
        match std::iter::successors(self.parent(), Self::link_before).last()?.expr()? {
            Expr::Dot(sides, ..) | Expr::Index(sides, ..) => Some(&sides.lhs),
            _ => None,
        }
    }

    /// What a property or method is taken from, if that starts the chain.
    pub fn receiver(&self) -> Option<&'a Expr> {
        let link = self.link_before().or_else(|| self.parent()?.link_before())?;
        match link.expr()? {
            Expr::Dot(sides, ..) if link.link_before().is_none() => Some(&sides.lhs),
            _ => None,
        }
    }
}

/// What is known of a value before the script runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    Nothing,
    Text(ImmutableString),
    /// The result of the function of this name. A property is named `get$name`.
    ResultOf(ImmutableString),
    /// One of the items that the function of this name gives.
    ItemOf(ImmutableString),
}

impl Known {
    pub fn is_command(&self) -> bool {
        matches!(self, Self::ItemOf(source) if source == "commands" || source == "shell_parse")
    }
}

pub struct Import {
    /// `None` where it is computed.
    pub name: Option<String>,
    pub alias: String,
    pub position: Position,
    /// Whether it happens whenever the script loads.
    pub is_at_once: bool,
}

pub struct Closure {
    /// How many of its first parameters are variables of the code around it.
    captured: usize,
    /// The method that it is handed to.
    pub method: String,
    receiver: Known,
    /// A captured variable that the chain of that method starts from, and which is locked meanwhile.
    pub locked: Option<(ImmutableString, Position)>,
}

#[derive(Default)]
pub struct Outline {
    pub imports: Vec<Import>,
    /// Keys that the script puts in a map. Any of them may hold a function.
    pub keys: BTreeSet<String>,
    pub closures: BTreeMap<String, Closure>,
    /// Scopes are not told apart: nothing is known of a name that is bound in two ways.
    variables: BTreeMap<String, Known>,
}

impl Outline {
    pub fn new(ast: &AST) -> Self {
        let mut outline = Self::default();
        walk(ast, |node| outline.note(node));
        for function in ast.iter_fn_def() {
            let closure = outline.closures.get(function.name.as_str());
            let captured = closure.map_or(0, |closure| closure.captured);
            let mut first =
                closure.filter(|closure| !closure.method.starts_with("reduce")).map(|it| item_of(it.receiver.clone()));
            for parameter in function.params.iter().skip(captured) {
                outline.bind(parameter, first.take().unwrap_or(Known::Nothing));
            }
        }
        outline
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub fn value(&self, expr: &Expr) -> Known {
        match expr {
            Expr::Variable(variable, ..) if variable.2.is_empty() || variable.2.root() == "global" => {
                self.variables.get(variable.1.as_str()).cloned().unwrap_or(Known::Nothing)
            }
            Expr::Dot(link, ..) | Expr::Index(link, ..) => chained(self.value(&link.lhs), expr),
            _ => evident(expr),
        }
    }

    pub fn text(&self, expr: &Expr) -> Option<ImmutableString> {
        if let Known::Text(text) = self.value(expr) { Some(text) } else { None }
    }

    fn bind(&mut self, name: &str, value: Known) {
        let known = self.variables.entry(name.to_owned()).or_insert_with(|| value.clone());
        if *known != value {
            *known = Known::Nothing;
        }
    }

    fn note(&mut self, node: Node) {
        match (node.statement(), node.expr()) {
            (Some(Stmt::Import(import, _)), _) => self.imports.push(Import {
                name: if let Expr::StringConstant(name, _) = &import.0 { Some(name.to_string()) } else { None },
                alias: import.1.name.to_string(),
                position: import.0.position(),
                is_at_once: node.function.is_none() && node.path.len() == 1,
            }),
            (Some(Stmt::Var(var, flags, _)), _) => {
                // Methods change text in place, unless it is a constant.
                let value = Some(evident(&var.1))
                    .filter(|it| flags.contains(ASTFlags::CONSTANT) || !matches!(it, Known::Text(_)));
                self.bind(&var.0.name, value.unwrap_or(Known::Nothing));
            }
            (Some(Stmt::For(each, _)), _) => {
                self.bind(&each.0.name, item_of(evident(&each.2.expr)));
                each.1.iter().for_each(|counter| self.bind(&counter.name, Known::Nothing));
            }
            (Some(Stmt::TryCatch(flow, _)), _) => self.assign(&flow.expr),
            (Some(Stmt::Assignment(assignment)), _) => self.assign(&assignment.1.lhs),
            (_, Some(Expr::Map(map, _))) => self.keys.extend(map.0.iter().map(|(key, _)| key.name.to_string())),
            (_, Some(Expr::DynamicConstant(value, _))) => {
                if let Some(function) = value.read_lock::<FnPtr>() {
                    self.closures.insert(function.fn_name().to_owned(), closure_at(node));
                }
            }
            _ => {}
        }
    }

    fn assign(&mut self, target: &Expr) {
        match target {
            Expr::Variable(variable, ..) => self.bind(&variable.1, Known::Nothing),
            Expr::Property(property, _) => drop(self.keys.insert(property.2.to_string())),
            Expr::StringConstant(key, _) => drop(self.keys.insert(key.to_string())),
            Expr::Dot(link, ..) | Expr::Index(link, ..) if !matches!(link.rhs, Expr::Variable(..)) => {
                self.assign(&link.rhs)
            }
            _ => {}
        }
    }
}

fn evident(expr: &Expr) -> Known {
    match expr {
        Expr::StringConstant(text, _) => Known::Text(text.clone()),
        Expr::FnCall(call, _) if call.namespace.is_empty() => Known::ResultOf(call.name.clone()),
        Expr::Dot(link, ..) | Expr::Index(link, ..) => chained(evident(&link.lhs), expr),
        _ => Known::Nothing,
    }
}

/// What the rest of `chain` makes of `start`, the value on its left.
fn chained(start: Known, chain: &Expr) -> Known {
    let (Expr::Dot(link, flags, _) | Expr::Index(link, flags, _)) = chain else { return start };
    let (step, rest) = match &link.rhs {
        // With the flag, the whole right side is the index.
        Expr::Dot(next, ..) | Expr::Index(next, ..) if !flags.contains(ASTFlags::BREAK) => (&next.lhs, Some(&link.rhs)),
        last => (last, None),
    };
    let value = match (chain, step) {
        (Expr::Index(..), _) => item_of(start),
        (_, Expr::MethodCall(call, _)) => Known::ResultOf(call.name.clone()),
        (_, Expr::Property(property, _)) if start.is_command() => Known::ResultOf(format!("get${}", property.2).into()),
        _ => Known::Nothing,
    };
    match rest {
        Some(rest) => chained(value, rest),
        None => value,
    }
}

fn variable_name(expr: &Expr) -> Option<ImmutableString> {
    if let Expr::Variable(variable, ..) = expr { Some(variable.1.clone()) } else { None }
}

fn item_of(list: Known) -> Known {
    if let Known::ResultOf(function) = list { Known::ItemOf(function) } else { Known::Nothing }
}

/// The parser wraps a closure that captures variables as `{ share; curry(closure, variables…) }`.
fn closure_at(node: Node) -> Closure {
    let mut around = node.parent();
    let curry = around.and_then(|node| node.call()).filter(|call| call.name == "curry" && !call.is_method);
    if curry.is_some() {
        let is_wrapper = |node: &Node| {
            matches!((node.statement(), node.expr()), (Some(Stmt::Expr(_)), _) | (_, Some(Expr::Stmt(_))))
        };
        around = std::iter::successors(around, Node::parent).skip(1).find(|node| !is_wrapper(node));
    }
    let method = around.and_then(|node| node.call()).filter(|call| call.is_method);
    let root = method.and(around).and_then(|node| node.chain_root()).and_then(variable_name);
    let captures = || curry.into_iter().flat_map(|curry| &curry.expr.args).filter_map(variable_name);
    Closure {
        locked: root.filter(|root| captures().any(|name| name == *root)).zip(method.map(|method| method.position)),
        captured: curry.map_or(0, |curry| curry.arity() - 1),
        method: method.map(|method| method.name.to_owned()).unwrap_or_default(),
        receiver: method.and(around).and_then(|node| node.receiver()).map_or(Known::Nothing, evident),
    }
}
