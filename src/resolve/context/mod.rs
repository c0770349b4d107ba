//! All that the four resolvers share: the tree, the agenda, and the few rules that more than one applies.

mod agenda;
mod conversions;
mod modules;
mod operations;
mod sizes;
mod trace;

use super::expressions::ExpressionTask;
use super::functions::FunctionTask;
use super::resolver::{Fact, Stop, Task};
use super::scopes::Scopes;
use super::types::TypeTask;
use super::variables::VariableTask;
use crate::ast::{Ast, Constness, ExprId, ExprKind, Parent, UnitId, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::REDEFINITION;
use crate::language::Language;
use crate::source::{Name, Origin};
use crate::types::{Precision, StructId, Type};
use agenda::Agenda;
pub(super) use sizes::Extent;
use trace::Trace;

/// What a resolver works on. It holds no resolver, so none can reach another's state through it.
pub(super) struct Context<'a> {
    pub ast: &'a mut Ast,
    /// `None` for what passes have built, which has no names to look up and obeys no version's rules.
    pub unit: Option<UnitId>,
    pub scopes: Scopes,
    pub agenda: Agenda,
    pub trace: Trace,
    pub faults: Vec<Report>,
    /// The names that no declaration settles. The linker may yet supply them, so they are not faults.
    pub unbound: Vec<ExprId>,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(ast: &'a mut Ast, unit: Option<UnitId>) -> Context<'a> {
        Context {
            trace: Trace::new(unit.is_some() && ast.options.trace_resolve),
            ast,
            unit,
            scopes: Scopes::default(),
            agenda: Agenda::default(),
            faults: Vec::new(),
            unbound: Vec::new(),
        }
    }

    pub fn unit(&self) -> UnitId {
        self.unit.expect("only a unit has declarations to resolve")
    }

    /// The version, with the extensions that are on at a place.
    pub fn language(&self, origin: Origin) -> Language {
        self.unit.map(|unit| self.ast[unit].language_at(origin)).unwrap_or_default()
    }

    /// Whether an expression may use an extension. What a pass has built may use any.
    pub fn may_use(&self, extension: crate::language::Extension, expr: ExprId) -> bool {
        self.unit.is_none() || self.language(self.ast[expr].origin).extensions.contains(extension)
    }

    pub fn text(&self, name: Name) -> &str {
        &self.ast.names[name]
    }

    /// A type in backquotes, for a message.
    pub fn quoted(&self, ty: Type) -> String {
        format!("`{}`", self.ast.types.display(ty, &self.ast.names))
    }

    pub fn redefinition(&self, name: Name, origin: Origin, first: Origin) -> Report {
        Report::new(REDEFINITION, origin, format!("`{}` is defined twice", self.text(name)))
            .label("defined again here")
            .related(first, "first defined here")
    }

    /// False too for an expression that an edit has deleted.
    #[inline]
    pub fn is_untyped(&self, expr: ExprId) -> bool {
        self.ast.exprs.get(expr).is_some_and(|node| node.ty.is_none())
    }

    /// Whether `expr` is, or starts, the callee of a call: the `S` of `S[2](a, b)`.
    /// So does an argument of a type, since a type may stand there too.
    pub fn is_callee(&self, mut expr: ExprId) -> bool {
        while let Parent::Expr(parent, index) = self.ast[expr].parent {
            match self.ast[parent].kind {
                ExprKind::Index if index == 0 => expr = parent,
                ExprKind::Generic(_) | ExprKind::Intrinsic(_) => return true,
                kind => return kind == ExprKind::Invoke && index == 0,
            }
        }
        false
    }

    /// The type of a variable, or a wait for it.
    #[inline]
    pub fn need_type(&self, variable: VarId) -> Result<Type, Stop> {
        self.ast
            .variables
            .get(variable)
            .and_then(|variable| variable.ty)
            .ok_or(Stop::Wait(Fact::Variable(variable)))
    }

    /// Waits until the members of a struct have types.
    pub fn need_members(&self, id: StructId) -> Result<(), Stop> {
        if self.ast.types[id].members.is_empty() { Err(Stop::Wait(Fact::Struct(id))) } else { Ok(()) }
    }

    /// Says what an unresolved name or call stands for, and queues it to be typed.
    #[inline]
    pub fn bind(&mut self, expr: ExprId, kind: ExprKind) {
        self.ast.set_kind(expr, kind);
        self.queue_if_ready(expr);
    }

    /// Gives an expression its type, and queues what holds it.
    #[inline]
    pub fn settle(&mut self, expr: ExprId, ty: Type, constness: Constness, precision: Option<Precision>) {
        let node = &mut self.ast[expr];
        node.ty = Some(ty);
        node.constness = constness;
        node.precision = node.precision.or(precision);
        let (parent, origin) = (node.parent, node.origin);
        self.trace(origin, |cx| cx.ast.type_name(ty));
        match parent {
            Parent::Expr(parent, _)
                if self.ast.exprs.get(parent).is_some_and(|p| p.kind != ExprKind::InitializerList) =>
            {
                self.queue_if_ready(parent);
            }
            Parent::Initializer(variable) if self.unit.is_some() => {
                self.agenda.post(Task::Type(TypeTask::Variable(variable)));
            }
            Parent::Stmt(_) => {}
            _ => self.agenda.wake(Fact::Expr(expr)),
        }
    }

    #[inline]
    pub fn queue_if_ready(&mut self, expr: ExprId) {
        if let Some(task) = self.task_if_ready(expr) {
            self.agenda.post(task);
        }
    }

    /// The next step for an expression whose operands have types. Its kind decides who takes it.
    #[inline]
    pub fn task_if_ready(&mut self, expr: ExprId) -> Option<Task> {
        let node = self.ast.exprs.get(expr).filter(|node| node.ty.is_none())?;
        if !self.agenda.operands_have_types(self.ast, expr, &node.operands) {
            return None;
        }
        Some(match node.kind {
            // An edit has retyped an operand of what the unit's own run left as an error, and its scopes are gone.
            ExprKind::Name(_) | ExprKind::NamedCall(_) if self.unit.is_none() => return None,
            ExprKind::Name(_) | ExprKind::Member(_) => Task::Variable(VariableTask(expr)),
            ExprKind::NamedCall(_)
            | ExprKind::Invoke
            | ExprKind::Construct(_)
            | ExprKind::Call(_)
            | ExprKind::Builtin(_)
            | ExprKind::SubroutineCall => Task::Function(FunctionTask::Call(expr)),
            // A list takes its type from the variable that it initialises.
            ExprKind::InitializerList | ExprKind::Error => return None,
            _ => Task::Expression(ExpressionTask(expr)),
        })
    }
}
