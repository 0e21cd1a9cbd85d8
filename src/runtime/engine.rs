//! The Rhai engine, with its limits, and the scripts that it has parsed.

use super::explain::{explain, explain_parse_error};
use super::functions::Functions;
use super::imports::Resolver;
use super::result;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::catalog::Script;
use crate::host::{self, Run};
use rhai::{AST, Dynamic, Engine, OptimizationLevel, Scope};
use std::cell::RefCell;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

const MAX_CALL_DEPTH: usize = 64;
const MAX_EXPRESSION_DEPTH: usize = 128;

/// Which functions are registered.
#[derive(Clone, Copy, PartialEq)]
pub enum Startup {
    /// For each script, those that it names.
    Lazy,
    /// All, for tools that list them or that run code which is in no script.
    Eager,
}

pub struct Interpreter {
    pub engine: Engine,
    parsed: Rc<Parsed>,
}

/// Each script is parsed once, however many events or hooks use it.
pub(super) struct Parsed {
    asts: RefCell<Vec<(Rc<Script>, Rc<AST>)>>,
    /// Unless the engine has them all.
    functions: Option<Functions>,
}

impl Parsed {
    pub fn ast(&self, engine: &Engine, script: &Rc<Script>) -> Result<Rc<AST>, Diagnostic> {
        if let Some((_, ast)) = self.asts.borrow().iter().find(|(known, _)| Rc::ptr_eq(known, script)) {
            return Ok(ast.clone());
        }
        if let Some(problem) = &script.problem {
            return Err(problem.clone());
        }
        // Blank lines stand in for the header, which keeps line numbers and drops a shebang.
        let (body, lines_above) = script.body();
        let parsed = engine.compile_scripts_with_scope(&Scope::new(), ["\n".repeat(lines_above).as_str(), body]);
        let mut ast = parsed.map_err(|error| explain_parse_error(&error, script))?;
        if let Some(functions) = &self.functions {
            functions.supply(&mut ast, body);
        }
        ast.set_source(script.path.as_str());
        let ast = Rc::new(ast);
        self.asts.borrow_mut().push((script.clone(), ast.clone()));
        Ok(ast)
    }
}

impl Interpreter {
    pub fn new(startup: Startup) -> Self {
        let mut engine = Engine::new_raw();
        let functions = Functions::new();
        let (global, functions) = match startup {
            Startup::Lazy => (functions.implicit(), Some(functions)),
            Startup::Eager => (functions.all(), None),
        };
        let parsed = Rc::new(Parsed { asts: RefCell::default(), functions });
        engine
            .register_global_module(global.into())
            .set_module_resolver(Resolver(parsed.clone()))
            // Most code runs once or never, so optimising it is a loss.
            .set_optimization_level(OptimizationLevel::None)
            .set_strict_variables(true)
            .set_max_call_levels(MAX_CALL_DEPTH)
            .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
            .disable_symbol("eval")
            .on_progress(|_| host::has_overrun().then_some(Dynamic::UNIT))
            .on_print(print_aside)
            .on_debug(|text, _, _| print_aside(text));
        Self { engine, parsed }
    }

    pub fn parse(&self, script: &Rc<Script>) -> Result<Rc<AST>, Diagnostic> {
        self.parsed.ast(&self.engine, script)
    }

    /// Runs the hook of `run`, which collects what it decides.
    pub fn execute(&self, run: &Rc<Run>) -> Result<(), Diagnostic> {
        let attempt = || {
            let ast = self.parse(&run.hook)?;
            let value = self.engine.eval_ast::<Dynamic>(&ast).map_err(|error| explain(&self.engine, &error, run))?;
            run.overrun().map_or(Ok(()), |limit| Err(Diagnostic::new(limit)))?;
            result::check(&value, &ast, &run.hook)
        };
        run.enter(|| catch_unwind(AssertUnwindSafe(attempt))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
            Err(Diagnostic::new(format!(
                "rhook crashed while running {}: {}",
                run.hook.path,
                message.unwrap_or("no message")
            )))
        })
    }
}

/// Stdout carries the reply, so whatever a script prints goes to stderr.
fn print_aside(text: &str) {
    let _ = std::io::stderr().write_all((text::printable(text) + "\n").as_bytes());
}
