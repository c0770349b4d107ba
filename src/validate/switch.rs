//! `switch` and its labels.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::ast::{BlockId, Constness, ExprId, StmtId, StmtKind};
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{DUPLICATE_LABEL, SWITCH_SHAPE, SWITCH_TYPE};
use crate::language::Feature;
use crate::types::{Scalar, Type};

fn integer_scalar(ty: Type) -> Option<Scalar> {
    ty.scalar().filter(|scalar| ty.is_scalar() && scalar.is_integer())
}

impl Checker<'_> {
    pub fn check_switch(&mut self, selector: ExprId, body: BlockId) {
        let ast = self.ast;
        let scalar = ast[selector].ty.and_then(integer_scalar);
        if let (Some(ty), None) = (ast[selector].ty, scalar) {
            let message = format!("`switch` needs a scalar integer, and this is `{}`", ast.type_name(ty));
            self.error(SWITCH_TYPE, ast[selector].origin, message);
        }
        let is_label = |stmt: &StmtId| matches!(ast[*stmt].kind, StmtKind::Case(_));
        if let Some(first) = ast[body].first.filter(|stmt| !is_label(stmt)) {
            self.error(
                SWITCH_SHAPE,
                ast[first].origin,
                "this statement stands before the first label of its `switch`",
            );
        }
        // The rule was dropped for these versions, and then put back.
        let may_end_in_label = matches!(self.language.version.number, 310 | 440 | 450);
        if let Some(last) = ast[body].last.filter(|stmt| is_label(stmt) && !may_end_in_label) {
            let report =
                Report::new(SWITCH_SHAPE, ast[last].origin, "the last label of a `switch` has no statement");
            self.report(report.help("add `break;`"));
        }

        let mut seen = FxHashMap::default();
        for stmt in ast.statements(body) {
            let StmtKind::Case(label) = ast[stmt].kind else { continue };
            let value = label.map(|label| scalar.and_then(|scalar| self.label_value(label, scalar)));
            let key = match value {
                Some(None) => continue,
                Some(Some(value)) => Some(value.rem_euclid(1 << scalar.map_or(32, Scalar::bits).max(32))),
                None => None,
            };
            if let Some(earlier) = seen.insert(key, ast[stmt].origin) {
                let label = value.flatten().map_or("`default`".to_owned(), |value| format!("`case {value}`"));
                let report = Report::new(
                    DUPLICATE_LABEL,
                    ast[stmt].origin,
                    format!("this `switch` has {label} twice"),
                );
                self.report(report.related(earlier, "the first is here"));
            }
        }
    }

    fn label_value(&mut self, label: ExprId, selector: Scalar) -> Option<i128> {
        let ast = self.ast;
        let (ty, origin) = (ast[label].ty?, ast[label].origin);
        match integer_scalar(ty) {
            None => {
                let message =
                    format!("a `case` label must be a scalar integer, and this is `{}`", ast.type_name(ty));
                self.error(SWITCH_TYPE, origin, message);
            }
            Some(_) if ast[label].constness != Constness::Constant => {
                self.error(SWITCH_TYPE, origin, "a `case` label must be a constant expression");
            }
            Some(scalar) if scalar != selector && !self.has(Feature::MixedSignLabels) => {
                let message = format!(
                    "this label is `{}`, but the `switch` is on `{}`",
                    scalar.name(),
                    selector.name()
                );
                self.error(SWITCH_TYPE, origin, message);
            }
            Some(_) => return self.integer(label),
        }
        None
    }

    pub fn check_label_place(&mut self, label: StmtId) {
        let ast = self.ast;
        if !ast.outer_stmt(label).is_some_and(|outer| matches!(ast[outer].kind, StmtKind::Switch { .. })) {
            let message = match self.flow.switches {
                0 => "this label is outside any `switch`",
                _ => "a label must stand directly in its `switch`, not inside another statement",
            };
            self.error(SWITCH_SHAPE, ast[label].origin, message);
        }
    }
}
