//! The worklists, and who waits for whom.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Resolution;
use crate::ast::{Ast, Changes, Constness, ExprId, ExprKind, FnId, Parent, RecordId, SpecifierId, VarId};
use crate::diagnostic::Report;
use crate::source::Origin;
use crate::types::{Precision, Storage, StructId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resolver {
    Type,
    Variable,
    Expression,
    Function,
}

/// Something that settles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Specifier(SpecifierId),
    Record(RecordId),
    /// The members of a struct. It settles with its record, which a forward declaration does not know.
    Struct(StructId),
    Variable(VarId),
    /// The unit's `layout(...) in;` or `layout(...) out;`.
    StageLayout(Storage),
    Signature(FnId),
    Expr(ExprId),
}

/// Why an item did not settle.
pub(super) enum Stop {
    Wait(Item),
    Fault(Box<Report>),
    /// Something else will queue it again, or has been reported.
    Later,
}

impl From<Report> for Stop {
    fn from(report: Report) -> Stop {
        Stop::Fault(Box::new(report))
    }
}

impl From<Box<Report>> for Stop {
    fn from(report: Box<Report>) -> Stop {
        Stop::Fault(report)
    }
}

#[derive(Default)]
pub(super) struct Work {
    lists: [Vec<Item>; 4],
    pub waiting: FxHashMap<Item, SmallVec<[(Resolver, Item); 2]>>,
    /// For a node with many operands, how many of the first are known to be settled.
    cursors: FxHashMap<ExprId, usize>,
    /// The list of what the current turn has settled, if it is traced.
    traced: Option<String>,
}

impl Work {
    pub fn reserve(&mut self, sizes: [usize; 4]) {
        self.lists.iter_mut().zip(sizes).for_each(|(list, size)| list.reserve(size));
    }

    #[inline]
    pub fn push(&mut self, resolver: Resolver, item: Item) {
        self.lists[resolver as usize].push(item);
    }

    /// Asked once for each operand, so it goes on from where it last stopped.
    #[cold]
    fn all_settled(&mut self, ast: &Ast, expr: ExprId, operands: &[ExprId]) -> bool {
        let cursor = self.cursors.entry(expr).or_default();
        *cursor += operands[*cursor..].iter().take_while(|operand| is_settled(ast, **operand)).count();
        *cursor == operands.len()
    }
}

#[inline]
fn is_settled(ast: &Ast, expr: ExprId) -> bool {
    ast.exprs.get(expr).is_some_and(|node| node.ty.is_some())
}

impl Resolution<'_> {
    /// Gives a resolver's worklist to `step`, with all that this adds to it. Returns `changes` if any
    /// item went forward.
    #[inline]
    pub(super) fn take_turn(
        &mut self,
        resolver: Resolver,
        changes: Changes,
        step: impl Fn(&mut Self, Item) -> Result<(), Stop>,
    ) -> Changes {
        let list = resolver as usize;
        if self.work.lists[list].is_empty() {
            return Changes::empty();
        }
        self.work.traced = (self.unit.is_some() && self.ast.options.trace_resolve).then(String::new);
        let mut changed = false;
        let mut next = 0;
        while let Some(item) = self.work.lists[list].get(next).copied() {
            next += 1;
            match step(self, item) {
                Ok(()) => changed = true,
                Err(Stop::Wait(other)) => self.work.waiting.entry(other).or_default().push((resolver, item)),
                Err(Stop::Fault(report)) => self.faults.push(*report),
                Err(Stop::Later) => {}
            }
        }
        self.work.lists[list].clear();
        if let Some(settled) = self.work.traced.take().filter(|settled| !settled.is_empty()) {
            let _ = write!(self.ast.trace, "round {}, {resolver:?}Resolver:\n{settled}", self.round);
        }
        if changed { changes } else { Changes::empty() }
    }

    /// Queues all that wait for `item`.
    #[inline]
    pub(super) fn wake(&mut self, item: Item) {
        if !self.work.waiting.is_empty() {
            for (resolver, waiter) in self.work.waiting.remove(&item).unwrap_or_default() {
                self.work.push(resolver, waiter);
            }
        }
    }

    /// Adds a line to `--trace-resolve`.
    #[inline]
    pub(super) fn trace(&mut self, origin: Origin, outcome: impl FnOnce(&Self) -> String) {
        if self.work.traced.is_some()
            && let Some(span) = self.ast.sources.span(origin)
        {
            let text: String =
                self.ast.sources.text(span).lines().next().unwrap_or("").chars().take(60).collect();
            let line = format!("    {text}: {}\n", outcome(self));
            self.work.traced.get_or_insert_default().push_str(&line);
        }
    }

    /// Gives an expression its type, and queues what holds it.
    #[inline]
    pub(super) fn settle(
        &mut self,
        expr: ExprId,
        ty: Type,
        constness: Constness,
        precision: Option<Precision>,
    ) {
        let node = &mut self.ast[expr];
        node.ty = Some(ty);
        node.constness = constness;
        node.precision = node.precision.or(precision);
        let (parent, origin) = (node.parent, node.origin);
        self.trace(origin, |this| this.ast.type_name(ty));
        match parent {
            Parent::Expr(parent, _)
                if self.ast.exprs.get(parent).is_some_and(|p| p.kind != ExprKind::InitializerList) =>
            {
                self.queue_if_ready(parent);
            }
            Parent::Initializer(variable) if self.unit.is_some() => {
                self.work.push(Resolver::Type, Item::Variable(variable));
            }
            Parent::Stmt(_) => {}
            _ => self.wake(Item::Expr(expr)),
        }
    }

    /// Queues an expression for the resolver that settles its kind, once its operands have types.
    #[inline]
    pub(super) fn queue_if_ready(&mut self, expr: ExprId) {
        let Some(node) = self.ast.exprs.get(expr).filter(|node| node.ty.is_none()) else { return };
        let is_ready = match &node.operands[..] {
            many if many.len() > 16 => self.work.all_settled(self.ast, expr, many),
            few => few.iter().all(|operand| is_settled(self.ast, *operand)),
        };
        if !is_ready {
            return;
        }
        let resolver = match node.kind {
            // An edit has retyped an operand of what the unit's own run left as an error, and its scopes are gone.
            ExprKind::Name(_) | ExprKind::NamedCall(_) if self.unit.is_none() => return,
            ExprKind::Name(_) | ExprKind::Member(_) => Resolver::Variable,
            ExprKind::NamedCall(_)
            | ExprKind::Invoke
            | ExprKind::Construct(_)
            | ExprKind::Call(_)
            | ExprKind::Builtin(_)
            | ExprKind::SubroutineCall => Resolver::Function,
            // A list takes its type from the variable that it initialises.
            ExprKind::InitializerList | ExprKind::Error => return,
            _ => Resolver::Expression,
        };
        self.work.push(resolver, Item::Expr(expr));
    }

    /// The type of a variable, or a wait for it.
    #[inline]
    pub(super) fn need_type(&self, variable: VarId) -> Result<Type, Stop> {
        self.ast
            .variables
            .get(variable)
            .and_then(|variable| variable.ty)
            .ok_or(Stop::Wait(Item::Variable(variable)))
    }

    /// Waits until the members of a struct have types.
    pub(super) fn need_members(&self, id: StructId) -> Result<(), Stop> {
        if self.ast.types[id].members.is_empty() { Err(Stop::Wait(Item::Struct(id))) } else { Ok(()) }
    }
}
