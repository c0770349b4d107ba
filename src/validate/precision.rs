//! Precision qualifiers, and the types that need one.

use super::Checker;
use crate::ast::{QualifierKeyword, Specifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{MISPLACED_PRECISION, MISSING_PRECISION};
use crate::language::Feature;
use crate::source::Origin;
use crate::types::{Opaque, Precision, Scalar, Type};

impl Checker<'_> {
    pub fn check_precision_qualifier(&mut self, specifier: &Specifier, origin: Origin) {
        let Some(ty) = specifier.ty.map(|ty| self.ast.types.innermost(ty)) else { return };
        if !self.require(Feature::PrecisionQualifiers, origin) {
            return;
        }
        if !ty.is_opaque() && ty.scalar().is_none_or(|scalar| scalar == Scalar::Bool) {
            let report = Report::new(
                MISPLACED_PRECISION,
                origin,
                format!("`{}` has no precision", self.ast.type_name(ty)),
            );
            self.report(report.label("only numbers and opaque types do"));
        } else if ty == Type::Opaque(Opaque::AtomicCounter)
            && self.language.is_es()
            && !specifier.has(QualifierKeyword::Precision(Precision::High))
        {
            self.error(MISPLACED_PRECISION, origin, "an atomic counter is always `highp`");
        }
    }

    /// `precision mediump float;`
    pub fn check_default_precision(&mut self, specifier: &Specifier) {
        let Some(ty) = specifier.ty else { return };
        if matches!(ty, Type::FLOAT | Type::INT | Type::Opaque(_)) {
            return self.check_precision_qualifier(specifier, specifier.origin);
        }
        let message = format!("`{}` cannot have a default precision", self.ast.type_name(ty));
        let report = Report::new(MISPLACED_PRECISION, specifier.base_origin, message);
        self.report(report.label("this must be `float`, `int` or an opaque type"));
    }

    /// ES gives no default to `float` in a fragment stage, nor to most opaque types in any.
    pub fn check_has_precision(&mut self, ty: Type, precision: Option<Precision>, origin: Origin) {
        if precision.is_some() || !self.language.is_es() {
            return;
        }
        let ty = match self.ast.types.innermost(ty) {
            ty @ Type::Opaque(Opaque::Sampler(_) | Opaque::Image(_) | Opaque::SubpassInput { .. }) => ty,
            ty if ty.scalar() == Some(Scalar::Float) => Type::FLOAT,
            _ => return,
        };
        // One statement cures every declaration of the type.
        if !self.without_precision.contains(&ty) {
            self.without_precision.push(ty);
            let name = self.ast.type_name(ty);
            let report =
                Report::new(MISSING_PRECISION, origin, format!("`{name}` has no default precision here"));
            self.report(
                report.help(format!("add `precision mediump {name};` above, or a qualifier such as `highp`")),
            );
        }
    }
}
