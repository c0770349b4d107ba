//! Names of parameters and local variables.
//!
//! A local never hides another local. It may hide a name of the file, or a built-in function, that its own
//! function does not use.

use rustc_hash::FxHashSet;

use super::Holder;
use super::speller::Speller;
use crate::ast::{BlockId, ExprKind, FnId, StmtKind, UnitId, VarId};
use crate::builtins::Op;
use crate::language::Stages;
use crate::source::Name;
use crate::support::deeper;
use crate::types::{Storage, Type};

/// What a function names outside itself.
#[derive(Default)]
struct Uses {
    names: FxHashSet<Name>,
    builtins: FxHashSet<Op>,
}

struct Locals<'s, 'a> {
    speller: &'s mut Speller<'a>,
    stage: Stages,
    body: BlockId,
    /// Found only when a local would hide something.
    uses: Option<Uses>,
    in_scope: Vec<Name>,
    /// The next short name to try, for `--minify`.
    cursor: usize,
}

pub(super) fn name_locals(speller: &mut Speller<'_>, unit: UnitId) {
    let ast = speller.ast;
    let (stage, body) = (Stages::only(ast[unit].stage), ast[unit].root);
    let mut cursor = 0;
    if speller.options.minify {
        // Passes the file's own short names once, and not in each function.
        speller.short_name(&mut cursor, stage);
        cursor -= 1;
    }
    let mut locals = Locals { speller, stage, body, uses: None, in_scope: Vec::with_capacity(32), cursor };
    ast.definitions(unit).for_each(|function| locals.function(function));
}

impl Locals<'_, '_> {
    fn function(&mut self, function: FnId) {
        let node = &self.speller.ast[function];
        let Some(body) = node.body else { return };
        (self.body, self.uses) = (body, None);
        self.speller.forget_suffixes();
        self.scope(|locals| {
            node.parameters.iter().for_each(|parameter| locals.declare(*parameter));
            locals.statements(body);
        });
    }

    fn scope(&mut self, fill: impl FnOnce(&mut Self)) {
        let (depth, cursor) = (self.in_scope.len(), self.cursor);
        deeper(|| fill(self));
        for name in self.in_scope.drain(depth..) {
            self.speller.claims(name).local = false;
        }
        self.cursor = cursor;
    }

    fn statements(&mut self, block: BlockId) {
        let ast = self.speller.ast;
        for stmt in ast.statements(block) {
            match ast[stmt].kind {
                StmtKind::Declare(variable) => self.declare(variable),
                StmtKind::Expr(_) => {}
                // In HLSL before 2021, what the first clause declares outlives the loop.
                StmtKind::Loop(header)
                    if self.speller.options.target.lacks(crate::target::Ability::LoopScopes) =>
                {
                    header.init.into_iter().for_each(|init| self.statements(init));
                    self.scope(|locals| locals.statements(header.body));
                }
                // A loop's first clause shares a scope with its body.
                kind @ StmtKind::Loop(_) => {
                    self.scope(|locals| kind.blocks().for_each(|part| locals.statements(part)))
                }
                kind => kind.blocks().for_each(|part| self.scope(|locals| locals.statements(part))),
            }
        }
    }

    fn declare(&mut self, variable: VarId) {
        let wish = self.speller.ast[variable].name;
        let name = if self.speller.options.minify {
            self.speller.short_name(&mut self.cursor, self.stage)
        } else if self.can_have(wish) {
            wish
        } else {
            self.speller.private_variation(wish, self.stage)
        };
        let claims = self.speller.claims(name);
        (claims.local, claims.locals) = (true, claims.locals | self.stage);
        self.in_scope.push(name);
        self.speller.give(Holder::Variable(variable), name);
    }

    fn can_have(&mut self, wish: Name) -> bool {
        let claims = *self.speller.claims(wish);
        if claims.local || !claims.in_types.is_disjoint(self.stage) || !self.speller.is_legal(wish) {
            return false;
        }
        let (speller, body) = (&*self.speller, self.body);
        let hides_global = !claims.file_scope.is_disjoint(self.stage);
        // A writer of another language may pass a global as a parameter.
        if !speller.options.target.is_glsl() {
            return !hides_global;
        }
        if !hides_global && speller.builtin_functions(wish).next().is_none() {
            return true;
        }
        let uses = self.uses.get_or_insert_with(|| find_uses(speller, body));
        !uses.names.contains(&wish)
            && !speller.builtin_functions(wish).any(|row| uses.builtins.contains(&row.op))
    }
}

fn find_uses(speller: &Speller<'_>, body: BlockId) -> Uses {
    let ast = speller.ast;
    let mut uses = Uses::default();
    for expr in ast.all_exprs(body) {
        let holder = match ast[expr].kind {
            ExprKind::Builtin(op) => {
                uses.builtins.insert(op);
                continue;
            }
            ExprKind::Call(function) => Holder::Function(function),
            ExprKind::Variable(variable) => match ast[variable].qualifiers.storage {
                Storage::Local | Storage::Parameter(_) => continue,
                _ => Holder::Variable(variable),
            },
            ExprKind::Field(index) => {
                match (ast[ast[expr].operands[0]].kind, ast.ty(ast[expr].operands[0])) {
                    (ExprKind::Variable(block), Type::Struct(id)) if ast[block].name.is_none() => {
                        Holder::Member(id, index)
                    }
                    _ => continue,
                }
            }
            _ => continue,
        };
        uses.names.insert(speller.names.name(ast, holder));
    }
    uses
}
