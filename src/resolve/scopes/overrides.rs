//! The walk's part in `virtual` and `override`: it notes what each override may replace.
//!
//! A constant is known by its name, so its uses are turned to the last override here. A function is known by its
//! signature, which the [`FunctionResolver`](crate::resolve::functions::FunctionResolver) settles.

use rustc_hash::FxHashMap;

use super::symbols::EntryId;
use super::{Seen, Symbol, Walk};
use crate::ast::{BlockId, ExprId, Modifiers, Parent, StmtId, StmtKind, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_OVERRIDE;
use crate::resolve::leftovers::{ambiguous_name, nothing_to_override};
use crate::source::{Name, Origin};
use crate::support::Order;

impl Walk<'_, '_> {
    /// Runs once all else at file scope is declared, since an override may stand before what it replaces.
    pub(super) fn hoist_overrides(&mut self, root: BlockId) {
        let mut constants: FxHashMap<EntryId, Vec<VarId>> = FxHashMap::default();
        let marked = self
            .cx
            .ast
            .statements(root)
            .filter(|stmt| self.modifiers_of(*stmt).intersects(Modifiers::REPLACEABLE));
        let mut marked: Vec<StmtId> = marked.collect();
        marked.order_by_key(|stmt| self.cx.modules().map(|modules| modules.at(self.cx.ast[*stmt].origin)));
        for stmt in marked {
            self.enter_module(stmt);
            let (is_override, whole) =
                (self.modifiers_of(stmt).contains(Modifiers::OVERRIDE), self.cx.ast[stmt].origin);
            match self.cx.ast[stmt].kind {
                StmtKind::Function(function) if is_override => {
                    let name = self.cx.ast[function].name;
                    let functions = self.visible_entries(name).into_iter().filter_map(|id| {
                        match self.cx.scopes[id].symbol {
                            Symbol::Function(candidate) => Some(candidate),
                            _ => None,
                        }
                    });
                    self.resolvers.functions.add_override(function, functions.collect());
                    self.cx.ast[function].name = self.unqualified(name);
                }
                StmtKind::Declare(variable) if is_override && self.is_constant(variable) => {
                    match self.virtual_constant(variable) {
                        Ok(entry) => constants.entry(entry).or_default().push(variable),
                        Err(report) => self.cx.faults.push(*report),
                    }
                    self.cx.ast[variable].name = self.unqualified(self.cx.ast[variable].name);
                }
                StmtKind::Function(function) => {
                    let node = &self.cx.ast[function];
                    let end = node.body.map_or(whole.last, |body| self.cx.ast[body].origin.first);
                    self.note_virtual(node.origin, Origin { last: end.saturating_sub(1), ..whole });
                }
                StmtKind::Declare(variable) if self.is_constant(variable) => {
                    let (name, specifier) = (self.cx.ast[variable].origin, self.cx.ast[variable].specifier);
                    self.note_virtual(name, specifier.map_or(whole, |it| self.cx.ast[it].origin).to(name));
                    self.resolvers.types.add_virtual(variable, None);
                }
                _ => self.cx.faults.push(Report::new(
                    BAD_OVERRIDE,
                    whole,
                    "only a function or a `const` can be `virtual` or `override`",
                )),
            }
        }
        for (entry, overrides) in constants {
            let Symbol::Variable(mut earlier) = self.cx.scopes[entry].symbol else { continue };
            for (index, later) in overrides.into_iter().enumerate() {
                let [own, other] = [later, earlier].map(|it| self.cx.ast[it].origin);
                self.cx.note_replacement(self.cx.ast[later].name, own, other, index > 0);
                self.resolvers.types.add_virtual(later, Some(earlier));
                self.module_walk.replaced.insert(later, std::mem::replace(&mut earlier, later));
            }
            self.cx.scopes.replace(entry, Symbol::Variable(earlier));
        }
    }

    fn note_virtual(&mut self, name: Origin, header: Origin) {
        self.cx.modules_mut().into_iter().for_each(|modules| modules.virtuals.push((name, header)));
    }

    fn unqualified(&mut self, name: Name) -> Name {
        self.cx.text(name).split_once("::").and_then(|(_, name)| self.cx.ast.names.find(name)).unwrap_or(name)
    }

    /// The `virtual const` that an override replaces.
    fn virtual_constant(&self, variable: VarId) -> Result<EntryId, Box<Report>> {
        let (ast, scopes) = (&*self.cx.ast, &self.cx.scopes);
        let named = crate::ast::Identifier { name: ast[variable].name, origin: ast[variable].origin };
        let is_virtual = |symbol| matches!(symbol, Symbol::Variable(it) if ast.modifiers(ast[it].specifier).contains(Modifiers::VIRTUAL));
        Err(Box::new(match self.unhidden(self.visible_entries(named.name)) {
            Seen::Entry(entry) if is_virtual(scopes[entry].symbol) => return Ok(entry),
            Seen::Entry(entry) => {
                let message = format!(
                    "`{}` is not a `virtual const`, so it cannot be overridden",
                    self.cx.text(named.name)
                );
                Report::new(BAD_OVERRIDE, named.origin, message)
                    .related(scopes[entry].origin, "declared here")
            }
            Seen::Ambiguous(first, second) => ambiguous_name(self.cx, named, [first, second]),
            _ => nothing_to_override(self.cx, named),
        }))
    }

    /// What a name in an expression sees, where that is `super` or a constant with no value.
    pub(super) fn settle_virtual_use(&mut self, expr: ExprId, name: Name, seen: Seen) -> Seen {
        let ast = &*self.cx.ast;
        let root = || std::iter::successors(Some(expr), |it| ast.parent_expr(*it)).last().unwrap_or(expr);
        let mut seen = seen;
        if matches!(seen, Seen::Nothing(_))
            && self.cx.text(name) == "super"
            && let Parent::Initializer(variable) = ast[root()].parent
        {
            seen = self.module_walk.replaced.get(&variable).map_or(seen, |replaced| Seen::Builtin(*replaced));
        }
        if let Some(Symbol::Variable(variable)) = self.cx.scopes.symbol(seen)
            && ast[variable].initializer.is_none()
            && ast.modifiers(ast[variable].specifier).contains(Modifiers::VIRTUAL)
        {
            let message =
                format!("`{}` has no value, and nothing overrides it", self.cx.text(ast[variable].name));
            let report = Report::new(BAD_OVERRIDE, ast[expr].origin, message)
                .related(ast[variable].origin, "declared here");
            self.cx.faults.push(
                report.help("give it a value, or write an `override const` where the module is imported"),
            );
            self.cx.ast.set_kind(expr, crate::ast::ExprKind::Error);
        }
        seen
    }
}
