//! What more than one resolver does for modules.

use super::Context;
use crate::ast::{FnId, ModuleId, Modules, Replacement};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_OVERRIDE;
use crate::source::{Name, Origin};

impl Context<'_> {
    #[inline]
    pub fn modules(&self) -> Option<&Modules> {
        self.ast[self.unit?].modules.as_deref()
    }

    pub fn modules_mut(&mut self) -> Option<&mut Modules> {
        self.ast[self.unit?].modules.as_deref_mut()
    }

    #[inline]
    pub fn module_at(&self, origin: Origin) -> ModuleId {
        self.modules().map_or(ModuleId::default(), |modules| modules.at(origin))
    }

    /// Records that the declaration named at `later` replaces the one at `earlier`, which it must import if that is
    /// an override too.
    pub fn note_replacement(&mut self, name: Name, later: Origin, earlier: Origin, is_override: bool) {
        let Some(modules) = self.modules_mut() else { return };
        let at = modules.replacements.partition_point(|it| it.later.first < later.first);
        modules.replacements.insert(at, Replacement { later, earlier });
        let (own, other) = (modules.at(later), modules.at(earlier));
        if is_override && !modules.imports(own, other) {
            let why = if own == other { "in one module" } else { "and neither module imports the other" };
            let report =
                Report::new(BAD_OVERRIDE, later, format!("`{}` is overridden twice, {why}", self.text(name)));
            self.faults.push(report.related(earlier, "the other override"));
        }
    }

    /// Makes an ordinary function of a `main` that another has hidden or replaced.
    pub fn demote_main(&mut self, function: FnId) {
        let Some(module) = self.modules().map(|modules| modules.name(modules.at(self.ast[function].origin)))
        else {
            return;
        };
        self.ast[function].name = self.ast.prefixed_name(module, Name::MAIN);
    }
}
