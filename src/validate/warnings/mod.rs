//! What is valid but likely a mistake. Each warning stays silent where it cannot be sure.

mod derivatives;
mod reachability;
mod uninitialized;
mod unused;

use crate::ast::{Ast, Unit, UnitId};
use crate::diagnostic::{Report, Reports};
use crate::language::Stage;
use crate::source::Origin;

struct Linter<'a> {
    ast: &'a Ast,
    unit: &'a Unit,
    /// Whether the unit is all of its stage, so that what it does not use, nothing does.
    is_whole_stage: bool,
    reports: &'a mut Reports,
    /// How many more suspicions may be looked into. Some cost a search, and only so many are shown.
    budget: usize,
    /// The outermost branches and loops, in the order of the text.
    conditionals: Vec<Origin>,
    has_read_text: bool,
}

/// Reports the warnings for a unit that has no errors, and says whether it held one back for text that is no token.
pub(crate) fn warn(ast: &Ast, id: UnitId, reports: &mut Reports) -> bool {
    let (unit, wanted) = (&ast[id], &ast.options.warnings);
    if wanted.allow_all && wanted.deny.is_empty() {
        return false;
    }
    let is_alone = ast.units.iter().filter(|other| other.stage == unit.stage).count() == 1;
    let mut linter = Linter {
        ast,
        unit,
        is_whole_stage: is_alone && ast.main(id).is_some(),
        reports,
        budget: ast.options.limits.diagnostics,
        conditionals: Vec::new(),
        has_read_text: false,
    };
    linter.lint_file_scope();
    if unit.stage == Stage::Fragment {
        linter.lint_derivatives(id);
    }
    linter.has_read_text
}

impl Linter<'_> {
    fn spend(&mut self) -> bool {
        self.budget.checked_sub(1).map(|left| self.budget = left).is_some()
    }

    fn report(&mut self, report: Report) {
        self.reports.push(report);
    }
}
