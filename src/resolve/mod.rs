//! The fixed-point loop and its four resolvers.
//!
//! `scopes` walks a unit once, finds the declaration that each name can see, and fills the worklists. The
//! resolvers then take turns until none reports a change. Each settles what it can, and leaves the rest to
//! be woken by the node that it waits for. A node goes from unknown to known once, so the loop ends, and
//! the order of the turns cannot change the result.
//!
//! A node that can never settle leaves a fault, and all that wait for it stay silent. So each cause gives
//! one diagnostic.

mod addresses;
mod coerce;
mod constructors;
mod defaults;
mod expression_resolver;
mod function_resolver;
mod leftovers;
mod operators;
mod overloads;
mod qualifiers;
mod scopes;
mod signatures;
mod symbols;
#[cfg(test)]
mod tests;
mod type_resolver;
mod variable_resolver;
mod work;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ast::{Ast, Changes, ExprFlags, ExprId, FnId, StmtId, UnitId};
use crate::diagnostic::{Report, Reports};
use crate::language::Language;
use crate::source::{Name, Origin};
use crate::types::{Conversions, StructId, Type};
use expression_resolver::ExpressionResolver;
use function_resolver::FunctionResolver;
pub(crate) use leftovers::uncalled_shared_functions;
use symbols::{Lookups, Symbols};
use type_resolver::TypeResolver;
use variable_resolver::VariableResolver;
use work::{Item, Resolver, Stop, Work};

/// Resolves a unit that was just parsed, and reports what stays unsettled.
pub(crate) fn resolve_unit(ast: &mut Ast, unit: UnitId, reports: &mut Reports) {
    Resolution::start(ast, unit).finish(reports);
}

/// Types the expressions that passes have made or invalidated, and adds the conversions that they need.
/// It costs nothing when there are none, so a pass may call it whenever it needs a new node's type.
/// Any that cannot be typed yet stay in `Ast::pending`.
#[inline]
pub(crate) fn resolve(ast: &mut Ast) {
    if !ast.pending.is_empty() {
        resolve_pending(ast);
    }
}

fn resolve_pending(ast: &mut Ast) {
    let mut pending = std::mem::take(&mut ast.pending);
    let mut resolution = Resolution::new(ast, None);
    for expr in &pending {
        resolution.queue_if_ready(*expr);
    }
    resolution.run();
    pending.retain(|expr| ast.exprs.get(*expr).is_some_and(|node| node.ty.is_none()));
    ast.pending = pending;
}

/// One of the four visitors.
type Turn = fn(&mut Resolution<'_>) -> Changes;

const TURNS: [Turn; 4] =
    [TypeResolver::run, VariableResolver::run, ExpressionResolver::run, FunctionResolver::run];

/// A run of the loop over one unit, or over what passes have built.
pub(crate) struct Resolution<'a> {
    pub ast: &'a mut Ast,
    unit: Option<UnitId>,
    turns: [Turn; 4],
    round: usize,
    work: Work,
    symbols: Symbols,
    lookups: Lookups,
    members: FxHashMap<(StructId, Name), u32>,
    /// The first declaration of each signature.
    signatures: FxHashMap<(Name, SmallVec<[Type; 4]>), FnId>,
    /// Statements whose expression must have a certain type, with the function that they stand in.
    statements: Vec<(StmtId, FnId)>,
    faults: Vec<Report>,
}

impl<'a> Resolution<'a> {
    fn new(ast: &'a mut Ast, unit: Option<UnitId>) -> Resolution<'a> {
        Resolution {
            ast,
            unit,
            turns: TURNS,
            round: 0,
            work: Work::default(),
            symbols: Symbols::default(),
            lookups: Lookups::default(),
            members: FxHashMap::default(),
            signatures: FxHashMap::default(),
            statements: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// Resolves as much of a parsed unit as its own declarations allow.
    pub fn start(ast: &'a mut Ast, unit: UnitId) -> Resolution<'a> {
        let mut resolution = Resolution::new(ast, Some(unit));
        resolution.declare_unit();
        resolution.run();
        resolution
    }

    /// The loop.
    pub fn run(&mut self) {
        loop {
            self.round += 1;
            let changes: Changes = self.turns.into_iter().map(|turn| turn(self)).collect();
            if changes.is_empty() {
                self.round -= 1;
                return;
            }
        }
    }

    /// Completes the unit at the fixed point, and reports what is left.
    pub fn finish(mut self, reports: &mut Reports) {
        self.check_statements();
        self.join_prototypes();
        self.apply_defaults();
        self.record_static_use();
        self.report_leftovers(reports);
    }

    pub fn unit(&self) -> UnitId {
        self.unit.expect("only a unit has declarations to resolve")
    }

    fn language(&self, origin: Origin) -> Language {
        self.unit.map(|unit| self.ast[unit].language_at(origin)).unwrap_or_default()
    }

    /// The implicit conversions that may apply at an expression.
    fn conversions(&self, expr: ExprId) -> Conversions {
        if self.unit.is_none() || self.ast[expr].flags.contains(ExprFlags::GENERATED) {
            return Conversions::all();
        }
        Conversions::of(&self.language(self.ast[expr].origin))
    }

    fn text(&self, name: Name) -> &str {
        &self.ast.names[name]
    }

    /// A type in backquotes, for a message.
    fn quoted(&self, ty: Type) -> String {
        format!("`{}`", self.ast.types.display(ty, &self.ast.names))
    }
}
