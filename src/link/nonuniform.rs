//! Puts `nonuniformEXT` where it counts: around the whole index of each resource that it reaches.
//!
//! ```glsl
//! nonuniformEXT uint pick();  uint i = pick() + 1u;  texture(maps[i], uv);   // before
//! uint pick();  uint i = pick() + 1u;  texture(maps[nonuniformEXT(i)], uv);  // after
//! ```
//!
//! From then on the mark stands beside the resource, and no longer depends on how the value got there. It
//! follows variables and not the order of statements, so it may mark more than it must, which is safe.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{Ast, Constness, ExprId, ExprKind, FnId, Parent, StmtKind, VarId};
use crate::builtins::Op;
use crate::language::Extension;
use crate::resolve::resolve;
use crate::types::{Direction, QualifierFlags, Storage, Type};

/// The values that functions declared `nonuniformEXT` return. Only a unit that still has its syntax says so.
pub(super) fn declared_results(ast: &Ast) -> Vec<ExprId> {
    let mut results = Vec::new();
    for (id, function) in ast.functions.iter().filter(|_| is_enabled(ast)) {
        if function.specifier.is_some_and(|it| ast[it].qualifiers.has(QualifierFlags::NONUNIFORM)) {
            let definition = function.definition.unwrap_or(id);
            let statements = ast[definition].body.into_iter().flat_map(|body| ast.all_statements(body));
            let returns = statements.filter(|stmt| matches!(ast[*stmt].kind, StmtKind::Return(_)));
            results.extend(returns.flat_map(|stmt| ast.root_exprs(stmt)).chain(ast.calls(definition)));
        }
    }
    results
}

fn is_enabled(ast: &Ast) -> bool {
    ast.units.iter().any(|unit| unit.language.extensions.contains(Extension::EXT_nonuniform_qualifier))
}

pub(super) fn mark_nonuniform_indices(ast: &mut Ast, mut sources: Vec<ExprId>) {
    if !is_enabled(ast) {
        return;
    }
    sources.retain(|expr| ast.exprs.contains_key(*expr));
    sources.extend(ast.exprs.keys().filter(|expr| ast.is_marked_nonuniform(*expr)));
    let parameters = (ast.functions.iter()).flat_map(|(id, function)| {
        function.parameters.iter().enumerate().map(move |(at, it)| (*it, (id, at)))
    });
    let mut flow =
        Flow { ast, parameters: parameters.collect(), waiting: Vec::new(), seen: FxHashSet::default() };
    flow.start(&sources);
    let varying = flow.spread();
    let indices = ast.exprs.keys().filter_map(|expr| ast.resource_index(expr));
    let is_unmarked = |index: &ExprId| {
        varying.contains(&Holder::Expr(*index))
            && ast[*index].constness == Constness::Runtime
            && ast[*index].kind != ExprKind::Builtin(Op::Nonuniform)
    };
    for index in indices.filter(is_unmarked).collect::<Vec<ExprId>>() {
        let mark = ast.wrap_expr(index, |ast, index| ast.builtin(Op::Nonuniform, &[index]));
        drop_inner_marks(ast, mark);
    }
    // A block is no value, so the mark can only stand in its index.
    let is_on_block = |expr: &ExprId| {
        ast[*expr].kind == ExprKind::Builtin(Op::Nonuniform) && ast.types.block_of(ast.ty(*expr)).is_some()
    };
    for mark in ast.exprs.keys().filter(is_on_block).collect::<Vec<ExprId>>() {
        ast.replace_expr(mark, ast[mark].operands[0]);
    }
    resolve(ast);
}

/// `nonuniformEXT(nonuniformEXT(i) + 1)` says it twice.
fn drop_inner_marks(ast: &mut Ast, mark: ExprId) {
    let mut waiting = ast[mark].operands.to_vec();
    while let Some(expr) = waiting.pop() {
        match ast[expr].kind {
            ExprKind::Builtin(Op::Nonuniform) => ast.replace_expr(expr, ast[expr].operands[0]),
            ExprKind::Binary(_) | ExprKind::Construct(_) | ExprKind::Convert(_) => {
                waiting.extend(&ast[expr].operands)
            }
            _ => {}
        }
    }
}

/// Something that holds a value in which invocations may differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Expr(ExprId),
    Variable(VarId),
    Result(FnId),
}

struct Flow<'a> {
    ast: &'a Ast,
    /// The function and the position of each parameter.
    parameters: FxHashMap<VarId, (FnId, usize)>,
    waiting: Vec<Holder>,
    seen: FxHashSet<Holder>,
}

impl<'a> Flow<'a> {
    fn reach(&mut self, holder: Holder) {
        if self.seen.insert(holder) {
            self.waiting.push(holder);
        }
    }

    fn arguments(&self, variable: VarId) -> impl Iterator<Item = ExprId> + use<'a> {
        let (ast, place) = (self.ast, self.parameters.get(&variable).copied());
        place
            .into_iter()
            .flat_map(move |(function, at)| ast.calls(function).map(move |call| ast[call].operands[at]))
    }

    /// A mark on a resource itself goes back to the indices that chose it, in the callers too.
    fn start(&mut self, sources: &[ExprId]) {
        let ast = self.ast;
        sources.iter().for_each(|source| self.reach(Holder::Expr(*source)));
        let (mut resources, mut followed) = (sources.to_vec(), FxHashSet::default());
        while let Some(expr) = resources.pop() {
            if ast.is_resource_type(ast.ty(expr)) {
                ast.resource_index(expr).into_iter().for_each(|index| self.reach(Holder::Expr(index)));
                match ast[expr].kind {
                    ExprKind::Variable(variable) if followed.insert(variable) => {
                        resources.extend(self.arguments(variable))
                    }
                    _ => resources.extend(&ast[expr].operands),
                }
            }
        }
    }

    fn spread(mut self) -> FxHashSet<Holder> {
        let ast = self.ast;
        while let Some(holder) = self.waiting.pop() {
            match holder {
                Holder::Expr(expr) => self.pass_on(expr),
                Holder::Result(function) => {
                    ast.calls(function).for_each(|call| self.reach(Holder::Expr(call)));
                    for subroutine in &ast[function].implements {
                        let is_call = |expr: &ExprId| {
                            ast[*expr].kind == ExprKind::SubroutineCall
                                && ast.ty(ast[*expr].operands[0]) == Type::Subroutine(*subroutine)
                        };
                        ast.exprs.keys().filter(is_call).for_each(|call| self.reach(Holder::Expr(call)));
                    }
                }
                Holder::Variable(variable) => {
                    ast.uses(variable)
                        .filter(|name| ast.access(*name).reads())
                        .for_each(|name| self.reach(Holder::Expr(name)));
                    if let Storage::Parameter(Direction::Out | Direction::InOut) =
                        ast[variable].qualifiers.storage
                    {
                        self.arguments(variable).for_each(|argument| self.store_to(argument));
                    }
                }
            }
        }
        self.seen
    }

    fn pass_on(&mut self, expr: ExprId) {
        let ast = self.ast;
        if let ExprKind::Variable(variable) = ast[expr].kind
            && ast.is_marked_nonuniform(expr)
        {
            self.reach(Holder::Variable(variable));
        }
        match ast[expr].parent {
            Parent::Initializer(variable) => self.reach(Holder::Variable(variable)),
            Parent::Stmt(stmt) if matches!(ast[stmt].kind, StmtKind::Return(_)) => ast
                .enclosing_function(stmt)
                .into_iter()
                .for_each(|function| self.reach(Holder::Result(function))),
            Parent::Expr(parent, at) => match ast[parent].kind {
                ExprKind::Call(function) => {
                    self.reach(Holder::Variable(ast[function].parameters[at as usize]))
                }
                // These are how a shader makes an index uniform again.
                ExprKind::Builtin(
                    Op::SubgroupBroadcastFirst
                    | Op::SubgroupBroadcast
                    | Op::ReadFirstInvocation
                    | Op::SubgroupMin
                    | Op::SubgroupMax,
                ) => {}
                _ => {
                    self.reach(Holder::Expr(parent));
                    ast.written_operands(parent).for_each(|target| self.store_to(target));
                }
            },
            _ => {}
        }
    }

    /// What is read from memory that invocations share needs a mark of its own.
    fn store_to(&mut self, target: ExprId) {
        let is_shared =
            |root: &VarId| matches!(self.ast[*root].qualifiers.storage, Storage::Buffer | Storage::Shared);
        if let Some(root) = self.ast.root_variable(target).filter(|root| !is_shared(root)) {
            self.reach(Holder::Variable(root));
        }
    }
}
