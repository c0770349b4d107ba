//! What a program means besides its values. Each property is answered here, and no pass reads the flags itself.
//!
//! | Property | Ask | What a pass must do |
//! |---|---|---|
//! | Non-uniformity | [`Ast::is_nonuniform`] | Leave the mark on the index of a resource. |
//! | Which invocations take part | [`Ast::is_convergent`], [`Ast::guard_of`] | Leave the operation under its guard. |
//! | `volatile`, `coherent` | [`Ast::access_order`] | Keep such reads in order, and every `volatile` access. |
//! | `precise` | [`Ast::is_precise`] | Keep the operation, and mark what replaces it. |
//! | `invariant` | [`Ast::has_invariant_output`] | Change no rounding in the stage. |
//! | Precision | [`Ast::fits_precision`] | Compute each operation at its own. |
//! | Per-sample shading | [`Ast::sample_rate_inputs`] | Leave one of them named. |
//!
//! `effects` reports the second and third for whole expressions and calls, and `ledger` checks passes against all.

use crate::ast::{Ast, ExprFlags, ExprId, ExprKind, Parent, StmtId, StmtKind, UnitId, VarId, VariableFlags};
use crate::builtins::{BuiltinVariable, Op, OpFlags};
use crate::language::Stage;
use crate::types::{QualifierFlags, Storage, Type};

/// How freely an access to memory can move. Each asks more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AccessOrder {
    Free,
    /// Other invocations may write between two reads, so these keep their order.
    Coherent,
    /// Each access is an event, which is not dropped, repeated or moved.
    Volatile,
}

impl AccessOrder {
    pub const QUALIFIERS: QualifierFlags = QualifierFlags::VOLATILE
        .union(QualifierFlags::COHERENT)
        .union(QualifierFlags::DEVICE_COHERENT)
        .union(QualifierFlags::QUEUE_FAMILY_COHERENT)
        .union(QualifierFlags::WORKGROUP_COHERENT)
        .union(QualifierFlags::SUBGROUP_COHERENT);

    #[inline]
    pub fn of(flags: QualifierFlags) -> AccessOrder {
        match flags & Self::QUALIFIERS {
            found if found.is_empty() => AccessOrder::Free,
            found if found.contains(QualifierFlags::VOLATILE) => AccessOrder::Volatile,
            _ => AccessOrder::Coherent,
        }
    }
}

/// What decides whether, and how often, an operation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Guard {
    /// `?:`, `&&` or `||`.
    Operator(ExprId),
    /// `if`, `switch` or a loop.
    Statement(StmtId),
}

/// An input whose use makes a fragment stage run once for each sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SampleRateInput {
    pub variable: VarId,
    /// The member, if the variable is a block.
    pub member: Option<u32>,
}

impl Ast {
    /// Whether a variable means no more than its value, so that a pass may put the value in its place.
    pub fn is_plain(&self, variable: VarId) -> bool {
        (self[variable].qualifiers.flags - QualifierFlags::CONST).is_empty()
            && !self[variable].flags.intersects(VariableFlags::KEEP | VariableFlags::SPECIALIZATION)
    }

    /// Whether this node itself says that invocations may differ in it.
    pub fn is_marked_nonuniform(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            ExprKind::Variable(variable) => self[variable].qualifiers.has(QualifierFlags::NONUNIFORM),
            kind => kind == ExprKind::Builtin(Op::Nonuniform),
        }
    }

    /// Whether invocations may differ in the index of a resource. Linking has put the mark into each such
    /// index, wherever the source wrote it.
    pub fn is_nonuniform(&self, index: ExprId) -> bool {
        self.subexpressions(index).any(|part| self.is_marked_nonuniform(part))
    }

    /// Whether `ty` is an opaque type or a uniform or storage block, or is made of one.
    pub fn is_resource_type(&self, ty: Type) -> bool {
        match self.types.block_of(ty).and_then(|id| self.types[id].block.as_ref()) {
            Some(block) => matches!(block.storage, Storage::Uniform | Storage::Buffer),
            None => self.types.contains(ty, &Type::is_handle),
        }
    }

    /// Whether an image or a storage block is `readonly`, as a whole or in every member.
    pub fn is_read_only(&self, variable: VarId) -> bool {
        let members = self.types.block_of(self.type_of(variable)).map(|id| &self.types[id].members);
        self[variable].qualifiers.has(QualifierFlags::READONLY)
            || members
                .is_some_and(|members| members.iter().all(|it| it.qualifiers.has(QualifierFlags::READONLY)))
    }

    /// The index, if `expr` picks from an array of resources.
    pub fn resource_index(&self, expr: ExprId) -> Option<ExprId> {
        (self[expr].kind == ExprKind::Index && self.is_resource_type(self.ty(expr)))
            .then(|| self[expr].operands[1])
    }

    /// Whether one operation depends on which invocations run it: a derivative, a subgroup operation, a barrier.
    #[inline]
    pub fn is_convergent(&self, expr: ExprId) -> bool {
        matches!(self[expr].kind, ExprKind::Builtin(op) if op.flags().intersects(OpFlags::DERIVATIVES | OpFlags::CONVERGENT))
    }

    /// The innermost guard of an operation, within its function.
    pub fn guard_of(&self, mut expr: ExprId) -> Option<Guard> {
        while let Parent::Expr(parent, index) = self[expr].parent {
            if index > 0 && self.is_guard(Guard::Operator(parent)) {
                return Some(Guard::Operator(parent));
            }
            expr = parent;
        }
        let mut stmt = self.enclosing_stmt(expr)?;
        // A loop repeats its own test and step, but not its first clause.
        if let StmtKind::Loop(_) = self[stmt].kind {
            return Some(Guard::Statement(stmt));
        }
        loop {
            let outer = self.outer_stmt(stmt)?;
            if self.is_guard(Guard::Statement(outer)) && !self.is_loop_init(stmt) {
                return Some(Guard::Statement(outer));
            }
            stmt = outer;
        }
    }

    /// Whether the node exists, and is of a kind that guards others.
    pub fn is_guard(&self, node: Guard) -> bool {
        match node {
            Guard::Operator(expr) => self.exprs.get(expr).is_some_and(|node| match node.kind {
                ExprKind::Binary(op) => op.short_circuits(),
                kind => kind == ExprKind::Select,
            }),
            Guard::Statement(stmt) => self.stmts.get(stmt).is_some_and(|node| {
                matches!(node.kind, StmtKind::If { .. } | StmtKind::Loop(_) | StmtKind::Switch { .. })
            }),
        }
    }

    /// What one step of a path asks: a variable, or a member with the block that it is reached through.
    #[inline]
    pub fn step_order(&self, expr: ExprId) -> AccessOrder {
        AccessOrder::of(match self[expr].kind {
            ExprKind::Variable(variable) => self[variable].qualifiers.flags,
            ExprKind::Field(index) => match self.ty(self[expr].operands[0]) {
                Type::Struct(id) | Type::Reference(id) => {
                    let block = self.types[id].block.as_ref().map(|block| block.flags).unwrap_or_default();
                    block | self.types[id].members[index as usize].qualifiers.flags
                }
                _ => QualifierFlags::empty(),
            },
            _ => QualifierFlags::empty(),
        })
    }

    /// What an access to `v.member[i].xy` or its like asks, by all the steps to it.
    pub fn access_order(&self, path: ExprId) -> AccessOrder {
        let base = |step: &ExprId| {
            matches!(
                self[*step].kind,
                ExprKind::Field(_) | ExprKind::Swizzle(_) | ExprKind::Index | ExprKind::Length
            )
            .then(|| self[*step].operands[0])
        };
        std::iter::successors(Some(path), base)
            .fold(AccessOrder::Free, |order, step| order.max(self.step_order(step)))
    }

    /// The `volatile` and `coherent` qualifiers that a parameter has and the image passed to it lacks.
    pub fn added_access_qualifiers(&self, parameter: VarId, argument: ExprId) -> QualifierFlags {
        let passed = self.root_variable(argument).map(|root| self[root].qualifiers.flags).unwrap_or_default();
        (self[parameter].qualifiers.flags - passed) & AccessOrder::QUALIFIERS
    }

    /// Whether the result of an operation reaches something `precise`.
    #[inline]
    pub fn is_precise(&self, expr: ExprId) -> bool {
        self[expr].flags.contains(ExprFlags::PRECISE)
    }

    /// Whether another shader must get the same bits from the same expression, whatever is constant there.
    pub fn has_invariant_output(&self, unit: UnitId) -> bool {
        let is_invariant = |variable: VarId| {
            let node = &self[variable];
            node.qualifiers.storage == Storage::Out
                && (node.qualifiers.has(QualifierFlags::INVARIANT)
                    || self.types.block_of(self.type_of(variable)).is_some_and(|block| {
                        self.types[block]
                            .members
                            .iter()
                            .any(|it| it.qualifiers.has(QualifierFlags::INVARIANT))
                    }))
        };
        self[unit].invariant_all
            || self.globals(unit).chain(self[unit].builtins.iter().copied()).any(is_invariant)
    }

    /// Each place where a stage names something that makes it run for each sample. The name is enough, even
    /// in code that never runs.
    pub fn sample_rate_inputs(&self, unit: UnitId) -> Vec<(SampleRateInput, ExprId)> {
        let mut found = Vec::new();
        if self[unit].stage != Stage::Fragment {
            return found;
        }
        for variable in self.globals(unit).chain(self[unit].builtins.iter().copied()) {
            let node = &self[variable];
            if node.qualifiers.storage != Storage::In {
                continue;
            }
            let forces = node.qualifiers.has(QualifierFlags::SAMPLE)
                || matches!(node.builtin, Some(BuiltinVariable::SampleID | BuiltinVariable::SamplePosition));
            let Some(block) = self.types.block_of(self.type_of(variable)) else {
                if forces {
                    found.extend(
                        self.uses(variable).map(|name| (SampleRateInput { variable, member: None }, name)),
                    );
                }
                continue;
            };
            for name in self.uses(variable) {
                let mut path = std::iter::successors(self.parent_expr(name), |step| self.parent_expr(*step));
                if let Some(step) = path.find(|step| self[*step].kind != ExprKind::Index)
                    && let ExprKind::Field(member) = self[step].kind
                    && (forces
                        || self.types[block].members[member as usize].qualifiers.has(QualifierFlags::SAMPLE))
                {
                    found.push((SampleRateInput { variable, member: Some(member) }, name));
                }
            }
        }
        found
    }
}
