//! Catches a script that returns its verdict, as hooks in other languages do. The value would be
//! ignored, and the guard would be off in silence.

use crate::base::diagnostic::Diagnostic;
use crate::catalog::Script;
use rhai::{AST, ASTFlags, ASTNode, Dynamic, Expr, FnCallExpr, Position, ScriptFuncPayload, Stmt};

pub fn check(value: &Dynamic, ast: &AST, script: &Script) -> Result<(), Diagnostic> {
    if value.is_unit() {
        return Ok(());
    }
    let Some(position) = returned_value(ast.statements()).or_else(|| final_value(ast.statements(), Some(ast))) else {
        return Ok(());
    };
    Err(Diagnostic::new("the script gives a value, but a value decides nothing")
        .hint("call `deny(reason)`, `ask(reason)` or another decision".to_owned())
        .at(&script.path, &script.source, position.line().unwrap_or(1), position.position().unwrap_or(1)))
}

fn returned_value(statements: &[Stmt]) -> Option<Position> {
    let mut found = None;
    for statement in statements {
        statement.walk(&mut Vec::new(), &mut |path| {
            if let Some(ASTNode::Stmt(Stmt::Return(Some(_), flags, position))) = path.last()
                && !flags.contains(ASTFlags::BREAK)
            {
                found = Some(*position);
            }
            found.is_none()
        });
    }
    found
}

/// A value written at the end. What a native such as `run` happens to return there is no verdict.
/// With `ast`, a final call such as `main()` is followed into its function.
fn final_value(statements: &[Stmt], ast: Option<&AST>) -> Option<Position> {
    match statements.last()? {
        Stmt::Block(block) => final_value(block.statements(), ast),
        Stmt::If(flow, _) => {
            final_value(flow.body.statements(), ast).or_else(|| final_value(flow.branch.statements(), ast))
        }
        Stmt::FnCall(call, position) => call_value(call, *position, ast),
        Stmt::Expr(expression) => match &**expression {
            Expr::FnCall(call, position) => call_value(call, *position, ast),
            Expr::Dot(..) | Expr::Stmt(..) | Expr::Unit(..) => None,
            Expr::Index(link, ..) if matches!(link.rhs, Expr::Dot(..) | Expr::Index(..)) => None,
            _ => Some(expression.start_position()),
        },
        _ => None,
    }
}

fn call_value(call: &FnCallExpr, position: Position, ast: Option<&AST>) -> Option<Position> {
    if call.op_token.is_some() {
        return Some(position);
    }
    let ScriptFuncPayload::Statements(body) = &ast?.iter_fn_def().find(|function| function.name == call.name)?.body;
    returned_value(body.statements()).or_else(|| final_value(body.statements(), None))
}
