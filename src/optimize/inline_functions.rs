//! `FunctionInliner`: puts a function's body in the place of its calls, within a growth budget.
//!
//! ```glsl
//! float lambert(vec3 n) { return max(dot(n, l), 0.0); }   // before
//! color = tint * lambert(normal.xyz);
//!
//! vec3 n = normal.xyz;                                    // after
//! float lambert_result = max(dot(n, l), 0.0);
//! color = tint * lambert_result;
//! ```
//!
//! Callers come first, and the last call of a function takes its body with no copy, so each statement moves
//! once however long the chain of calls is.

use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::bind_arguments::Bindings;
use super::context::Context;
use super::lower_returns::lower_returns;
use crate::analysis::effects::Effects;
use crate::ast::{Ast, BlockId, Changes, ExprId, ExprKind, FnId, StmtId, StmtKind, Substitution, VarId};
use crate::resolve::resolve;
use crate::rewrite::changed_if;
use crate::support::deeper;
use crate::types::{Constant, Direction, QualifierFlags, Storage, Type};

/// A body of this many nodes is about as long as a call, so it is inlined however often it is called.
const SMALL_BODY: usize = 20;
/// How many nodes the copies of a larger body may add.
const MOST_GROWTH: usize = 200;
/// Each `return` may nest what follows it one level deeper.
const MOST_RETURNS: usize = 16;
/// Nothing is inlined into blocks that are nested this deep, or into expressions this large.
const MOST_DEPTH: usize = 24;
const MOST_STATEMENT_NODES: usize = 400;

struct Inliner<'a> {
    context: &'a mut Context,
    /// The functions to inline, each with the size of its own body.
    chosen: SecondaryMap<FnId, usize>,
    changed: bool,
}

pub(super) fn inline_functions(ast: &mut Ast, context: &mut Context) -> Changes {
    match context.functions.len() {
        0 => ast.move_initializers_into_main(context.unit),
        1 => return Changes::empty(),
        _ => {}
    }
    let changes = context.survey(ast);
    if context.functions.len() == 1 {
        return changes;
    }
    let functions = context.functions.clone();
    let mut inliner = Inliner { chosen: choose(ast, &functions), context, changed: false };
    for function in functions.into_iter().rev() {
        if let Some(body) = ast.functions.get(function).and_then(|function| function.body) {
            inliner.block(ast, body, 0);
        }
    }
    let changed = inliner.changed;
    if changed {
        context.functions.retain(|function| ast.functions.contains_key(*function));
    }
    changes | changed_if(changed, Changes::FUNCTIONS | Changes::STATEMENTS | Changes::EXPRESSIONS)
}

/// `functions` has callees first, so the size of each can include what will be inlined into it.
fn choose(ast: &Ast, functions: &[FnId]) -> SecondaryMap<FnId, usize> {
    let (mut chosen, mut expanded) = (SecondaryMap::new(), SecondaryMap::<FnId, usize>::new());
    for function in functions.iter().copied() {
        let (node, calls) = (&ast[function], ast[function].calls.count());
        let Some(body) =
            node.body.filter(|_| calls > 0 && !node.is_called_indirectly() && node.inline != Some(false))
        else {
            continue;
        };
        let (mut own, mut inner, mut returns) = (0, 0usize, 0);
        for stmt in ast.all_statements(body) {
            own += 1;
            returns += usize::from(matches!(ast[stmt].kind, StmtKind::Return(_)));
            for expr in ast.root_exprs(stmt).flat_map(|root| ast.post_order(root)) {
                own += 1;
                if let ExprKind::Call(callee) = ast[expr].kind {
                    inner = inner.saturating_add(expanded.get(callee).copied().unwrap_or(0));
                }
            }
        }
        let size = inner.saturating_add(own);
        if returns <= MOST_RETURNS && (size <= SMALL_BODY || size.saturating_mul(calls - 1) <= MOST_GROWTH) {
            chosen.insert(function, own);
            expanded.insert(function, size);
        }
    }
    chosen
}

impl Inliner<'_> {
    fn block(&mut self, ast: &mut Ast, block: BlockId, depth: usize) {
        let mut next = ast[block].first.filter(|_| depth < MOST_DEPTH);
        while let Some(stmt) = next.filter(|_| !self.chosen.is_empty()) {
            let previous = ast[stmt].previous;
            if self.inline_one(ast, stmt) {
                self.changed = true;
                next = previous.map_or(ast[block].first, |previous| ast[previous].next);
                continue;
            }
            next = ast[stmt].next;
            for inner in ast[stmt].kind.blocks() {
                match ast[inner].first {
                    Some(first) if !ast.is_loop_init(first) => {
                        let depth = depth + usize::from(!ast.is_else_if(first));
                        deeper(|| self.block(ast, inner, depth));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Inlines the first call of a statement that it can. Those in its arguments follow from there.
    fn inline_one(&mut self, ast: &mut Ast, stmt: StmtId) -> bool {
        let init = match ast[stmt].kind {
            StmtKind::Loop(header) => header.init,
            _ => None,
        };
        let (mut calls, mut nodes) = (SmallVec::<[(ExprId, FnId); 4]>::new(), 0);
        let mut collect = |part: StmtId| {
            for root in ast.root_exprs(part) {
                nodes += self.find_calls(ast, root, &mut calls);
            }
        };
        init.into_iter().for_each(|init| ast.statements(init).for_each(&mut collect));
        collect(stmt);
        nodes <= MOST_STATEMENT_NODES
            && calls.into_iter().any(|(call, callee)| {
                let growth = if ast[callee].calls.count() == 1 { 0 } else { self.chosen[callee] };
                let is_inlined = growth <= self.context.growth
                    && (self.substitute(ast, stmt, call, callee) || self.expand(ast, call, callee));
                if is_inlined {
                    self.context.growth -= growth;
                    resolve(ast);
                    if let Some(definition) = ast[callee].declaration.filter(|_| ast[callee].calls.is_empty())
                    {
                        ast.delete_stmt(definition);
                        self.chosen.remove(callee);
                    }
                }
                is_inlined
            })
    }

    /// Lists the calls to inline, each before those in its arguments, and counts the nodes.
    fn find_calls(&self, ast: &Ast, root: ExprId, calls: &mut SmallVec<[(ExprId, FnId); 4]>) -> usize {
        let call = |expr: ExprId| match ast[expr].kind {
            ExprKind::Call(callee) if self.chosen.contains_key(callee) => Some((expr, callee)),
            _ => None,
        };
        let (nodes, found) = ast
            .post_order(root)
            .fold((0, 0), |(nodes, found), expr| (nodes + 1, found + usize::from(call(expr).is_some())));
        if found > 0 {
            ast.subexpressions(root).filter_map(call).take(found).for_each(|call| calls.push(call));
        }
        nodes
    }

    /// Where statements would break up a loop's header, an `else if` or a condition, a function that is one
    /// pure expression is inlined as that.
    fn substitute(&mut self, ast: &mut Ast, stmt: StmtId, call: ExprId, callee: FnId) -> bool {
        let path = || std::iter::successors(Some(call), |expr| ast.parent_expr(*expr));
        let is_cramped = matches!(ast[stmt].kind, StmtKind::Loop(_))
            || ast.is_else_if(stmt)
            || path().any(|expr| ast.is_guarded(expr));
        let only = ast[callee].body.and_then(|body| ast[body].first).map(|first| ast[first].kind);
        let Some(StmtKind::Return(Some(value))) = only.filter(|_| is_cramped && !ast[callee].precise) else {
            return false;
        };
        let summaries = &self.context.summaries;
        let can_stand_in = |(parameter, argument): (&VarId, &ExprId)| {
            let node = &ast[*parameter];
            let is_simple = ast.root_variable(*argument).is_some()
                && ast.path_inputs(*argument).iter().all(|index| ast[*index].operands.is_empty());
            node.qualifiers.storage == Storage::Parameter(Direction::In)
                && ast.is_plain(*parameter)
                && !summaries
                    .of(ast, *argument)
                    .intersects(Effects::WRITES | Effects::CONVERGENT | Effects::READS_IN_ORDER)
                && (ast.constant(*argument).is_some()
                    || (is_simple || node.uses.count() <= 1)
                        && ast[*argument].precision == node.qualifiers.precision
                        && ast.carried_precision(*argument) == node.qualifiers.precision)
        };
        let pairs = || ast[callee].parameters.iter().zip(&ast[call].operands);
        if path().count() > MOST_DEPTH
            || summaries.has_side_effects(ast, value)
            || !pairs().all(can_stand_in)
            || !ast.fits_precision(call, value)
        {
            return false;
        }
        let values = pairs().map(|(parameter, argument)| (*parameter, *argument)).collect();
        let substitution =
            Substitution { values, inlined_at: inlined_at(ast, call), ..Substitution::default() };
        for (parameter, argument) in &substitution.values {
            ast[*argument].precision = ast[*parameter].qualifiers.precision;
        }
        let copy = ast.copy_expr_with(value, &substitution);
        ast.substitute(call, copy);
        true
    }

    fn expand(&mut self, ast: &mut Ast, call: ExprId, callee: FnId) -> bool {
        let context = &*self.context;
        let (Some(original), Some(bindings)) = (ast[callee].body, Bindings::plan(ast, context, call, callee))
        else {
            return false;
        };
        if ast.is_opaque_value(call) || !ast.can_hoist(call) {
            return false;
        }
        let anchor = ast.expose(call, &context.summaries);
        let (body, parameters) = if ast[callee].calls.count() == 1 {
            (original, ast[callee].parameters.clone())
        } else {
            let mut substitution =
                Substitution { inlined_at: inlined_at(ast, call), ..Substitution::default() };
            let mut parameters = ast[callee].parameters.clone();
            for parameter in &mut parameters {
                let copy = ast.copy_variable(*parameter);
                substitution.variables.insert(std::mem::replace(parameter, copy), copy);
            }
            (ast.copy_block(original, &mut substitution), parameters)
        };
        let copies_out = bindings.apply(ast, context, call, &parameters, anchor);
        let is_statement = ast[anchor].kind == StmtKind::Expr(call);
        let result =
            (ast.ty(call) != Type::Void && !is_statement).then(|| result_variable(ast, callee, call));
        self.splice(ast, body, result, anchor);
        copies_out.into_iter().for_each(|copy| ast.insert_before(anchor, copy));
        if is_statement {
            ast.delete_stmt(anchor);
        } else {
            // With no result, this is an operand of a comma operator, where any value will do.
            let value = match result {
                Some(result) => ast.variable(result, ast[call].origin),
                None => ast.literal(Constant::bool(false), ast[call].origin),
            };
            ast.replace_expr(call, value);
        }
        if body != original {
            ast.delete_block(body);
            for parameter in parameters {
                if ast[parameter].declaration.is_none() {
                    ast.variables.remove(parameter);
                }
            }
        }
        true
    }

    fn splice(&self, ast: &mut Ast, body: BlockId, result: Option<VarId>, anchor: StmtId) {
        lower_returns(ast, body, result);
        if let Some(result) = result {
            let declaration = ast.declare(result, None);
            ast.insert_before(anchor, declaration);
            if let Some(last) = ast[body].last.filter(|_| ast[result].uses.count() == 1)
                && let Some((_, value)) =
                    ast.as_store(last).filter(|(target, _)| ast.named_variable(*target) == Some(result))
            {
                ast.declare_at(result, last, value);
            }
        }
        ast.splice_before(anchor, body);
    }
}

fn result_variable(ast: &mut Ast, callee: FnId, call: ExprId) -> VarId {
    let name = [ast.names[ast[callee].name].trim_end_matches('_'), "_result"].concat();
    let result = ast.temporary(&name, ast.ty(call), ast[callee].result_precision, ast[call].origin);
    ast.variables[result].qualifiers.flags.set(QualifierFlags::PRECISE, ast.functions[callee].precise);
    result
}

fn inlined_at(ast: &Ast, call: ExprId) -> u32 {
    let origin = ast[call].origin;
    if origin.inlined_at == 0 { origin.first } else { origin.inlined_at }
}
