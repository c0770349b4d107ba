//! Statements as GLSL, HLSL and MSL write them.

use super::{Level, Printer};
use crate::ast::{Ast, BlockId, ExprId, Loop, LoopKind, StmtId, StmtKind};
use crate::support::deeper;

/// A branch or a loop's body. `--minify` drops the braces of one that can take no `else`.
fn body<'a, P: Printer<'a>>(printer: &mut P, block: BlockId) {
    use StmtKind::{Break, Continue, Discard, Expr, Return};
    let ast = printer.ast();
    let simple = |stmt: &StmtId| matches!(ast[*stmt].kind, Expr(_) | Return(_) | Break | Continue | Discard);
    match printer.ast().only_statement(block).filter(simple) {
        Some(stmt) if printer.out().minify && P::DROPS_BRACES => {
            if printer.out().since(0).ends_with(char::is_alphabetic) {
                printer.out().char(' ');
            }
            printer.statement(stmt);
        }
        _ => {
            printer.out().space();
            printer.braced(block);
        }
    }
}

pub(super) fn statement<'a, P: Printer<'a>>(printer: &mut P, stmt: StmtId) {
    let node = &printer.ast()[stmt];
    printer.out().start_line_at(node.origin);
    match node.kind {
        StmtKind::Declare(variable) => {
            printer.variable(variable);
            printer.out().char(';');
        }
        StmtKind::Expr(expr) if P::IS_LIKE_CPP && starts_with_type(printer.ast(), expr) => {
            printer.arguments(&[expr]);
            printer.out().char(';');
        }
        StmtKind::Expr(expr) => {
            printer.expr(expr, Level::SEQUENCE);
            printer.out().char(';');
        }
        StmtKind::Block(block) => printer.braced(block),
        StmtKind::If { .. } => if_chain(printer, stmt),
        StmtKind::Loop(parts) => any_loop(printer, parts, stmt),
        StmtKind::Switch { selector, body } => {
            printer.attributes(stmt);
            header_of(printer, "switch", Some(selector));
            cases(printer, body);
        }
        StmtKind::Case(Some(label)) => {
            printer.out().word("case");
            printer.expr(label, Level::SELECT);
            printer.out().char(':');
        }
        StmtKind::Case(None) => printer.out().push("default:"),
        StmtKind::Return(Some(value)) => {
            printer.out().word("return");
            printer.expr(value, Level::SEQUENCE);
            printer.out().char(';');
        }
        StmtKind::Return(None) => printer.out().push("return;"),
        StmtKind::Break => printer.out().push("break;"),
        StmtKind::Continue => printer.out().push("continue;"),
        StmtKind::Discard => printer.out().push("discard;"),
        StmtKind::Demote => printer.out().push("demote;"),
        StmtKind::TerminateInvocation => printer.out().push("terminateInvocation;"),
        StmtKind::Function(_) | StmtKind::Syntax(_) => {
            unreachable!("a linked body has no such statement")
        }
    }
    printer.out().end_line();
}

fn starts_with_type(ast: &Ast, expr: ExprId) -> bool {
    use crate::ast::ExprKind::{Assign, Builtin, Call, Constant, Construct, Convert};
    let firsts = std::iter::successors(Some(expr), |it| ast[*it].operands.first().copied());
    let mut kinds =
        firsts.map(|it| ast[it].kind).take_while(|kind| !matches!(kind, Assign(_) | Call(_) | Builtin(_)));
    kinds.any(|kind| matches!(kind, Construct(_) | Convert(_) | Constant(_)))
}

/// `keyword (condition)`. No condition is one that always holds.
fn header_of<'a>(printer: &mut impl Printer<'a>, keyword: &str, condition: Option<ExprId>) {
    printer.out().push(keyword);
    printer.out().space();
    printer.out().char('(');
    match condition {
        Some(condition) => printer.expr(condition, Level::SEQUENCE),
        None => printer.out().push("true"),
    }
    printer.out().char(')');
}

fn if_chain<'a>(printer: &mut impl Printer<'a>, mut stmt: StmtId) {
    let ast = printer.ast();
    while let StmtKind::If { condition, then, otherwise } = ast[stmt].kind {
        printer.attributes(stmt);
        header_of(printer, "if", Some(condition));
        body(printer, then);
        let Some(otherwise) = otherwise.filter(|block| ast[*block].first.is_some()) else { return };
        printer.out().space();
        printer.out().push("else");
        match printer
            .ast()
            .only_statement(otherwise)
            .filter(|next| matches!(ast[*next].kind, StmtKind::If { .. }))
        {
            Some(next) => stmt = next,
            None => return body(printer, otherwise),
        }
        printer.out().continue_at(ast[stmt].origin);
    }
}

fn cases<'a, P: Printer<'a>>(printer: &mut P, body: BlockId) {
    let ast = printer.ast();
    let is_label = |stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Case(_));
    printer.out().space();
    printer.out().open_brace();
    let declares = |stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Declare(_));
    let mut is_braced = false;
    for stmt in ast.statements(body) {
        let mut own =
            std::iter::successors(ast[stmt].next, |it| ast[*it].next).take_while(|it| !is_label(*it));
        if !is_label(stmt) {
            printer.out().indent();
            deeper(|| printer.statement(stmt));
            printer.out().outdent();
            if is_braced && own.next().is_none() {
                is_braced = false;
                printer.out().start_line();
                printer.out().char('}');
                printer.out().end_line();
            }
        } else if P::IS_LIKE_CPP && own.any(declares) {
            is_braced = true;
            printer.statement(stmt);
            printer.out().start_line();
            printer.out().char('{');
            printer.out().end_line();
        } else {
            printer.statement(stmt);
        }
    }
    // A label may not come last, and pruning can leave one there.
    if ast[body].last.is_some_and(is_label) {
        printer.out().indent();
        printer.out().start_line();
        printer.out().push("break;");
        printer.out().end_line();
        printer.out().outdent();
    }
    printer.out().close_brace();
}

fn any_loop<'a, P: Printer<'a>>(printer: &mut P, parts: Loop, stmt: StmtId) {
    let init = parts.init.filter(|init| printer.ast()[*init].first.is_some());
    if let Some(init) = init.filter(|init| {
        parts.kind == LoopKind::DoWhile || !fits_one_clause(printer.ast(), *init, P::SHARES_SPECIFIERS)
    }) {
        printer.out().open_brace();
        printer.statements(init);
        printer.out().start_line();
        any_loop(printer, Loop { init: None, ..parts }, stmt);
        printer.out().end_line();
        return printer.out().close_brace();
    }
    printer.attributes(stmt);
    match parts.kind {
        LoopKind::DoWhile => {
            printer.out().push("do");
            body(printer, parts.body);
            printer.out().space();
            header_of(printer, "while", parts.condition);
            return printer.out().char(';');
        }
        LoopKind::While if init.is_none() && parts.step.is_none() => {
            header_of(printer, "while", parts.condition)
        }
        _ => {
            printer.out().push("for");
            printer.out().space();
            printer.out().char('(');
            init.into_iter().for_each(|init| first_clause(printer, init));
            for clause in [parts.condition, parts.step] {
                printer.out().char(';');
                if let Some(clause) = clause {
                    printer.out().space();
                    printer.expr(clause, Level::SEQUENCE);
                }
            }
            printer.out().char(')');
        }
    }
    body(printer, parts.body);
}

/// Whether the statements are all expressions, or declarations that can share their type and qualifiers.
fn fits_one_clause(ast: &Ast, init: BlockId, shares_specifiers: bool) -> bool {
    let mut specifiers = ast.statements(init).map(|stmt| match ast[stmt].kind {
        StmtKind::Expr(_) => Some(None),
        StmtKind::Declare(variable) => {
            Some(Some((ast.types.innermost(ast.type_of(variable)), &ast[variable].qualifiers)))
        }
        _ => None,
    });
    let first = specifiers.next().flatten();
    let is_shared = shares_specifiers || first == Some(None);
    first.is_some() && specifiers.all(|specifier| is_shared && specifier == first)
}

fn first_clause<'a>(printer: &mut impl Printer<'a>, init: BlockId) {
    for (index, stmt) in printer.ast().statements(init).enumerate() {
        if index > 0 {
            printer.out().comma();
        }
        match printer.ast()[stmt].kind {
            StmtKind::Declare(variable) if index == 0 => printer.variable(variable),
            StmtKind::Declare(variable) => printer.declarator(variable),
            kind => kind.exprs().for_each(|expr| printer.expr(expr, Level::SEQUENCE)),
        }
    }
}
