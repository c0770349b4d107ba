//! The constness and precision of what is computed from operands: an operator, a constructor or a list.

use super::Context;
use crate::ast::{Constness, ExprId, ExprKind};
use crate::types::{Scalar, Type};

impl Context<'_> {
    /// Settles an operator or constructor, whose constness and precision follow from its operands.
    #[inline]
    pub fn settle_operation(&mut self, expr: ExprId, ty: Type) {
        let mut constness = self.operand_constness(expr);
        if constness == Constness::Specialization && !self.can_specialize(expr, ty) {
            constness = Constness::Runtime;
        }
        let operands = &self.ast[expr].operands;
        let precision = operands.iter().filter_map(|operand| self.ast[*operand].precision).max();
        let precision = precision.filter(|_| self.has_precision(ty));
        self.settle(expr, ty, constness, precision);
    }

    /// Whether a precision qualifier means anything for a type.
    pub fn has_precision(&self, ty: Type) -> bool {
        let ty = self.ast.types.innermost(ty);
        ty.is_opaque() || matches!(ty.scalar(), Some(Scalar::Float | Scalar::Int | Scalar::Uint))
    }

    /// That of the least constant operand.
    #[inline]
    pub fn operand_constness(&self, expr: ExprId) -> Constness {
        self.ast[expr]
            .operands
            .iter()
            .map(|operand| self.ast[*operand].constness)
            .max()
            .unwrap_or(Constness::Constant)
    }

    /// Specialisation constants have integer and boolean operations. Floats can only be gathered and chosen.
    fn can_specialize(&self, expr: ExprId, result: Type) -> bool {
        let is_float = |ty: Type| ty.component().is_some_and(Scalar::is_float);
        let mut open = self.ast[expr]
            .operands
            .iter()
            .filter(|operand| self.ast[**operand].constness != Constness::Constant);
        match self.ast[expr].kind {
            ExprKind::Select | ExprKind::InitializerList => true,
            ExprKind::Construct(_) if result.scalar().is_none() => true,
            ExprKind::Construct(_) if result.is_matrix() => {
                let is_column = |ty| matches!((result, ty), (Type::Matrix(a, _, rows), Type::Vector(b, size)) if (a, rows) == (b, size));
                self.ast[expr].operands.iter().all(|operand| is_column(self.ast.ty(*operand)))
            }
            ExprKind::Construct(_) | ExprKind::Convert(_) => {
                !result.is_matrix() && open.all(|operand| is_float(self.ast.ty(*operand)) == is_float(result))
            }
            _ => open.all(|operand| self.ast.ty(*operand).scalar().is_some_and(|scalar| !scalar.is_float())),
        }
    }
}
