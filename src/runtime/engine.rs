//! The Rhai engine, with its limits.

use super::explain::explain;
use super::functions::Functions;
use super::imports::Resolver;
use super::parsed::Parsed;
use super::result;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::catalog::Script;
use crate::host::{self, Run};
use rhai::{AST, Dynamic, Engine, OptimizationLevel};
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

impl Interpreter {
    pub fn new(startup: Startup) -> Self {
        let mut engine = Engine::new_raw();
        let (functions, implicit) = Functions::new();
        let (global, functions) = match startup {
            Startup::Lazy => (implicit, Some(functions)),
            Startup::Eager => (functions.all(), None),
        };
        let parsed = Rc::new(Parsed::new(functions));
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
