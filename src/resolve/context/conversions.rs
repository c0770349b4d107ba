//! Fits values to the types that their places need: operands, arguments and initialisers alike.
//!
//! ```glsl
//! float half = count / 2.0;          // before
//! float half = float(count) / 2.0;   // after
//! ```

use smallvec::smallvec;

use super::Context;
use crate::ast::{Constness, ExprFlags, ExprId, ExprKind};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::TYPE_MISMATCH;
use crate::types::{ArraySize, Constant, Conversions, Type};

impl Context<'_> {
    /// The implicit conversions that may apply at an expression.
    pub fn conversions(&self, expr: ExprId) -> Conversions {
        if self.unit.is_none() || self.ast[expr].flags.contains(ExprFlags::GENERATED) {
            return Conversions::all();
        }
        Conversions::of(&self.language(self.ast[expr].origin))
    }

    /// Converts a value that is known to be convertible.
    #[inline]
    pub fn convert(&mut self, expr: ExprId, to: Type) {
        if self.ast[expr].ty != Some(to) {
            self.add_conversion(expr, to);
        }
    }

    /// A literal is converted where it stands. Anything else gets a node around it.
    fn add_conversion(&mut self, expr: ExprId, to: Type) {
        if let (Some(literal), Some(scalar)) = (self.ast.constant(expr), to.scalar()) {
            let components = literal.components.iter().map(|value| value.convert(scalar)).collect();
            let converted = self.ast.add_constant(Constant { ty: to, components });
            self.ast.set_kind(expr, ExprKind::Constant(converted));
            self.ast[expr].ty = Some(to);
            return;
        }
        let is_float = |ty: Type| ty.component().is_some_and(|scalar| scalar.is_float());
        let constness = match self.ast[expr].constness {
            Constness::Specialization if is_float(to) != is_float(self.ast.ty(expr)) => Constness::Runtime,
            constness => constness,
        };
        let (origin, precision) =
            (self.ast[expr].origin, self.ast[expr].precision.filter(|_| self.has_precision(to)));
        let conversion = self
            .ast
            .wrap_expr(expr, |ast, expr| ast.parsed_expr(ExprKind::Convert(to), smallvec![expr], origin));
        let node = &mut self.ast[conversion];
        (node.ty, node.constness, node.precision) = (Some(to), constness, precision);
    }

    /// Converts a value, or says why that cannot be.
    #[inline]
    pub fn coerce(&mut self, expr: ExprId, to: Type) -> Result<(), Box<Report>> {
        let from = self.ast.ty(expr);
        if from != to {
            if !self.conversions(expr).allows(from, to) {
                return Err(self.mismatch(expr, to).into());
            }
            self.add_conversion(expr, to);
        }
        Ok(())
    }

    #[cold]
    pub fn mismatch(&self, expr: ExprId, to: Type) -> Report {
        let (from, origin) = (self.ast.ty(expr), self.ast[expr].origin);
        let report = Report::new(
            TYPE_MISMATCH,
            origin,
            format!("expected {}, found {}", self.quoted(to), self.quoted(from)),
        );
        let name = self.ast.type_name(to);
        if Conversions::all().allows(from, to) {
            report.help(format!(
                "{} does not make this conversion by itself: write `{name}(...)`",
                self.language(origin).version
            ))
        } else if to.scalar().is_some_and(|scalar| from.with_scalar(scalar) == to || from.is_scalar()) {
            report.help(format!("to convert it, write `{name}(...)`"))
        } else if name == self.ast.type_name(from) {
            report.note("two definitions of a struct are different types, even with one name")
        } else {
            report
        }
    }

    /// `declared`, with each `[]` given the size that `actual` has there.
    pub fn with_sizes_of(&mut self, declared: Type, actual: Type) -> Type {
        let (Some((element, size)), Some((given, given_size))) =
            (self.ast.types.as_array(declared), self.ast.types.as_array(actual))
        else {
            return declared;
        };
        let element = self.with_sizes_of(element, given);
        let takes_size = size == ArraySize::Implicit && given_size != ArraySize::Runtime;
        self.ast.types.array(element, if takes_size { given_size } else { size })
    }
}
