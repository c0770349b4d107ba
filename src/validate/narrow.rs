//! 8- and 16-bit types under the extensions that allow only storing them.

use super::{Checker, Contents};
use crate::ast::{ExprId, ExprKind};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::NARROW_TYPE;
use crate::language::{Extension, Feature};
use crate::source::Origin;
use crate::types::{Storage, Type};

const NARROW: [(Contents, Extension, Feature, &str); 3] = [
    (Contents::INT8, Extension::EXT_shader_8bit_storage, Feature::Int8Arithmetic, "8-bit integers"),
    (Contents::INT16, Extension::EXT_shader_16bit_storage, Feature::Int16Arithmetic, "16-bit integers"),
    (Contents::FLOAT16, Extension::EXT_shader_16bit_storage, Feature::Float16Arithmetic, "16-bit floats"),
];

impl Checker<'_> {
    pub fn types_without_arithmetic(&self) -> Contents {
        NARROW.iter().filter(|row| self.enabled(row.1) && !self.has(row.2)).map(|row| row.0).collect()
    }

    pub fn check_narrow_storage(&mut self, contents: Contents, storage: Storage, origin: Origin) {
        let allowed = match storage {
            Storage::Uniform | Storage::Buffer | Storage::Special(_) => return,
            Storage::In | Storage::Out => Contents::INT16 | Contents::FLOAT16,
            _ => Contents::empty(),
        };
        self.report_narrow(contents - allowed, origin, "members of uniform and storage blocks");
    }

    /// Such a value may only be selected, copied and converted.
    pub fn check_narrow_operands(&mut self, expr: ExprId) {
        let node = &self.ast[expr];
        let computes = match node.kind {
            ExprKind::Builtin(op) if op.moves_matrix() || op.is_small_float_cast() => false,
            ExprKind::Construct(Type::Generic(..)) => false,
            ExprKind::Unary(_)
            | ExprKind::Binary(_)
            | ExprKind::Assign(Some(_))
            | ExprKind::Select
            | ExprKind::Builtin(_) => true,
            ExprKind::Construct(ty) => ty.width().is_none(),
            ExprKind::Assign(None) => self.ast.ty(expr).scalar().is_none(),
            _ => false,
        };
        if computes {
            let contents = node.operands.iter().map(|operand| self.contents(self.ast.ty(*operand))).collect();
            self.report_narrow(contents, node.origin, "loaded, stored and converted one by one");
        }
    }

    fn report_narrow(&mut self, contents: Contents, origin: Origin, uses: &str) {
        let found = contents & self.storage_only;
        if let Some((_, extension, feature, what)) = NARROW.iter().find(|row| found.contains(row.0)) {
            let report = Report::new(
                NARROW_TYPE,
                origin,
                format!("under {}, {what} can only be {uses}", extension.name()),
            );
            self.report(report.help(feature.availability().advice(&self.language)));
        }
    }
}
