//! Whether two expressions are written alike, and whether a stage is still the same.

use std::hash::{Hash, Hasher};

use crate::ast::{Ast, ExprId, ExprKind};
use crate::types::{Constant, Value};

impl Ast {
    /// For each stage, a number that changes with its code. It compares a tree only with that tree at another time.
    pub fn fingerprints(&self) -> Vec<u64> {
        let of_unit = |unit: &crate::ast::Unit| {
            let mut hasher = rustc_hash::FxHasher::default();
            for stmt in self.all_statements(unit.root) {
                (stmt, std::mem::discriminant(&self[stmt].kind)).hash(&mut hasher);
                for root in self.root_exprs(stmt) {
                    self.post_order(root).for_each(|expr| (expr, self[expr].kind).hash(&mut hasher));
                }
                if let crate::ast::StmtKind::Declare(variable) = self[stmt].kind {
                    (self[variable].ty, self[variable].qualifiers.storage).hash(&mut hasher);
                }
            }
            hasher.finish()
        };
        self.units.iter().map(of_unit).collect()
    }

    /// Whether the two are the same operations, at the same precision, on the same variables and constants.
    pub fn same_expr(&self, a: ExprId, b: ExprId) -> bool {
        self.subexpressions(a).zip(self.subexpressions(b)).all(|(a, b)| {
            let (a, b) = (&self[a], &self[b]);
            a.operands.len() == b.operands.len()
                && match (a.kind, b.kind) {
                    (ExprKind::Constant(a), ExprKind::Constant(b)) => self[a].is_identical(&self[b]),
                    (ExprKind::Swizzle(a), ExprKind::Swizzle(b)) => a.components() == b.components(),
                    (one, other) => one == other && a.precision == b.precision,
                }
        })
    }
}

impl Constant {
    /// Equality that tells `0.0` from `-0.0`.
    pub fn is_identical(&self, other: &Constant) -> bool {
        self.ty == other.ty
            && self.components.iter().zip(&other.components).all(|(a, b)| a.bits() == b.bits())
    }
}

impl Value {
    /// Equal for identical values of one type.
    pub fn bits(self) -> u64 {
        match self {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value as u64,
            Value::Uint(value) => value,
            Value::Float(value) => value.to_bits(),
        }
    }
}
