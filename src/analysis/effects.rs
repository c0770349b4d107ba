//! What an expression or a function reads and writes.
//!
//! State comes in three classes. *Locals* belong to one call. *Globals* belong to one invocation. *Memory* is
//! all that something else can see or change: buffers, shared variables, images and stage outputs. Inputs,
//! uniforms and constants never change, so reading them is no effect.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::properties::AccessOrder;
use crate::ast::{Ast, ExprId, ExprKind, FnId, StmtKind, VarId};
use crate::builtins::OpFlags;
use crate::types::{Direction, QualifierFlags, Storage, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Effects: u16 {
        const READS_LOCAL = 1;
        const READS_GLOBAL = 1 << 1;
        const READS_MEMORY = 1 << 2;
        const WRITES_LOCAL = 1 << 3;
        const WRITES_GLOBAL = 1 << 4;
        /// Also all else that must keep its order: barriers, `EmitVertex`, `discard`, a `volatile` read.
        const WRITES_MEMORY = 1 << 5;
        /// It may end or demote the invocation.
        const DISCARDS = 1 << 6;
        /// Its result depends on which other invocations run it: derivatives, and subgroup operations.
        const CONVERGENT = 1 << 7;
        const READS_TEXTURE = 1 << 8;
        const CALLS = 1 << 9;
        /// It reads `coherent` or `volatile` memory. Two such reads keep their order.
        const READS_IN_ORDER = 1 << 10;

        const READS = 0b111;
        const WRITES = 0b111 << 3;
    }
}

impl Effects {
    /// Whether it must run even if its value is unused.
    pub fn has_side_effects(self) -> bool {
        self.intersects(Effects::WRITES)
    }

    /// The reads whose result these writes may change.
    pub fn clobbered(self) -> Effects {
        Effects::from_bits_retain((self & Effects::WRITES).bits() >> 3)
    }

    /// The writes that may change these reads.
    pub fn clobbering(self) -> Effects {
        Effects::from_bits_retain((self & Effects::READS).bits() << 3)
    }

    /// Whether the order of the two can matter, judged by class alone.
    pub fn conflicts_with(self, other: Effects) -> bool {
        let disturbs = |a: Effects, b: Effects| {
            b.intersects(a.clobbered() | (a & Effects::WRITES))
                || a.contains(Effects::DISCARDS) && b.contains(Effects::CONVERGENT)
                || (a & b).contains(Effects::READS_IN_ORDER)
        };
        disturbs(self, other) || disturbs(other, self)
    }
}

impl Ast {
    /// What reading a variable amounts to: one of the `READS_` flags, or none if it never changes.
    #[inline]
    pub fn read_effect(&self, variable: VarId) -> Effects {
        let node = &self[variable];
        match node.qualifiers.storage {
            _ if node.value.is_some() => Effects::empty(),
            Storage::Local | Storage::Parameter(_) => Effects::READS_LOCAL,
            Storage::Global => Effects::READS_GLOBAL,
            Storage::Out | Storage::Buffer | Storage::Shared | Storage::Special(_) => Effects::READS_MEMORY,
            // `demote` changes it.
            Storage::In if node.builtin.is_some_and(|builtin| builtin.name() == "gl_HelperInvocation") => {
                Effects::READS_MEMORY
            }
            Storage::In if node.qualifiers.has(QualifierFlags::VOLATILE) => Effects::READS_MEMORY,
            Storage::In | Storage::Uniform => Effects::empty(),
        }
    }

    /// Whether dropping or repeating `expr` could be noticed. Every call of a user's function counts.
    pub fn has_side_effects(&self, expr: ExprId) -> bool {
        Summaries::default().has_side_effects(self, expr)
    }

    /// A quick test that is false for most operations that write nothing.
    #[inline]
    pub fn may_write(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            ExprKind::Assign(_) | ExprKind::Call(_) | ExprKind::SubroutineCall => true,
            ExprKind::Unary(op) => op.writes(),
            ExprKind::Builtin(op) => !op.flags().contains(OpFlags::FOLDS),
            _ => false,
        }
    }

    /// The operands that one operation writes: an assignment's target, or `out` and `inout` arguments.
    #[inline]
    pub fn written_operands(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let node = &self[expr];
        let candidates = if self.may_write(expr) { node.operands.len() } else { 0 };
        (0..candidates)
            .filter(move |index| self.operand_direction(expr, *index) != Direction::In)
            .map(|index| node.operands[index])
    }
}

/// The effects of calling each function. One that is not listed may do anything, so the default is safe.
#[derive(Debug, Default)]
pub(crate) struct Summaries(FxHashMap<FnId, Effects>);

impl Summaries {
    /// `functions` are in the order of `CallGraph::reachable`.
    pub fn new(ast: &Ast, functions: &[FnId]) -> Summaries {
        let mut summaries = Summaries::default();
        for function in functions.iter().filter(|it| !ast[**it].calls.is_empty() || ast[**it].is_callback) {
            let Some(body) = ast[*function].body else { continue };
            let mut effects = Effects::CALLS;
            for stmt in ast.all_statements(body) {
                if let StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation = ast[stmt].kind {
                    effects |= Effects::DISCARDS | Effects::WRITES_MEMORY;
                }
                effects |= ast.root_exprs(stmt).map(|root| summaries.of(ast, root)).collect();
            }
            summaries.0.insert(*function, effects - Effects::READS_LOCAL - Effects::WRITES_LOCAL);
        }
        summaries
    }

    /// What a call does, apart from its arguments.
    pub fn of_function(&self, function: FnId) -> Effects {
        self.0.get(&function).copied().unwrap_or(Self::ANY_CALL)
    }

    const ANY_CALL: Effects =
        Effects::all().difference(Effects::READS_LOCAL).difference(Effects::WRITES_LOCAL);

    /// The effects of an expression and all under it.
    pub fn of(&self, ast: &Ast, expr: ExprId) -> Effects {
        ast.post_order(expr).map(|node| self.of_operation(ast, node)).collect()
    }

    pub fn has_side_effects(&self, ast: &Ast, expr: ExprId) -> bool {
        ast.subexpressions(expr).any(|node| self.of_operation(ast, node).has_side_effects())
    }

    /// The effects of one node, without those of its operands. A variable that is written counts as read.
    #[inline]
    pub fn of_operation(&self, ast: &Ast, expr: ExprId) -> Effects {
        // Most nodes are these, and need no call.
        match ast[expr].kind {
            ExprKind::Constant(_) | ExprKind::Swizzle(_) => Effects::empty(),
            ExprKind::Binary(_) | ExprKind::Construct(_) if !ast.ty(expr).is_generic() => Effects::empty(),
            _ => self.of_any_operation(ast, expr),
        }
    }

    #[inline(never)]
    fn of_any_operation(&self, ast: &Ast, expr: ExprId) -> Effects {
        match ast[expr].kind {
            ExprKind::Variable(variable) => ast.read_effect(variable) | ordering(ast.step_order(expr)),
            _ if !ast.may_write(expr) => self.unnamed(ast, expr),
            _ => ast.written_operands(expr).fold(self.unnamed(ast, expr), |effects, target| {
                let variable = ast.root_variable(target);
                effects | variable.map_or(Effects::READS_MEMORY, |root| ast.read_effect(root)).clobbering()
            }),
        }
    }

    #[cold]
    fn of_callbacks(&self, ast: &Ast, call: ExprId) -> Effects {
        let effects = ast[call].operands.iter().map(|operand| match ast[*operand].kind {
            ExprKind::Callback(function) => self.of_function(function),
            _ => Effects::empty(),
        });
        effects.collect()
    }

    /// What one node does to state that its operands do not name.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn unnamed(&self, ast: &Ast, expr: ExprId) -> Effects {
        match ast[expr].kind {
            ExprKind::Call(function) => self.of_function(function),
            ExprKind::SubroutineCall => Self::ANY_CALL,
            ExprKind::Builtin(op) => {
                let when = |flags: OpFlags, effects: Effects| {
                    if op.flags().intersects(flags) { effects } else { Effects::empty() }
                };
                when(OpFlags::SIDE_EFFECTS, Effects::READS_MEMORY | Effects::WRITES_MEMORY)
                    | when(OpFlags::READS_MEMORY, Effects::READS_MEMORY)
                    | if ast.is_convergent(expr) { Effects::CONVERGENT } else { Effects::empty() }
                    | when(OpFlags::READS_TEXTURE, Effects::READS_TEXTURE)
                    | when(OpFlags::TERMINATES, Effects::DISCARDS)
                    | if op.is_vulkan_only() { self.of_callbacks(ast, expr) } else { Effects::empty() }
            }
            // All the invocations that share a matrix must compute it together.
            ExprKind::Binary(_) | ExprKind::Unary(_) | ExprKind::Construct(_)
                if ast.ty(expr).is_cooperative_matrix() =>
            {
                Effects::CONVERGENT
            }
            ExprKind::Field(_) => match ast.ty(ast[expr].operands[0]) {
                Type::Reference(_) => Effects::READS_MEMORY | ordering(ast.step_order(expr)),
                _ => ordering(ast.step_order(expr)),
            },
            _ => Effects::empty(),
        }
    }
}

#[inline]
fn ordering(order: AccessOrder) -> Effects {
    match order {
        AccessOrder::Free => Effects::empty(),
        AccessOrder::Coherent => Effects::READS_IN_ORDER,
        AccessOrder::Volatile => Effects::READS_IN_ORDER | Effects::WRITES_MEMORY,
    }
}

/// Effects, with locals and globals told apart by name where the expression names them.
#[derive(Debug, Default)]
pub(crate) struct Footprint {
    /// All the effects.
    pub effects: Effects,
    /// Those on memory, and those inside calls.
    unnamed: Effects,
    reads: SmallVec<[VarId; 8]>,
    writes: SmallVec<[VarId; 2]>,
}

impl Footprint {
    pub fn new(ast: &Ast, summaries: &Summaries, expr: ExprId) -> Footprint {
        let mut footprint = Footprint::default();
        footprint.add(ast, summaries, expr);
        footprint
    }

    pub fn add(&mut self, ast: &Ast, summaries: &Summaries, expr: ExprId) {
        for node in ast.post_order(expr) {
            let effects = summaries.of_operation(ast, node);
            self.effects |= effects;
            self.unnamed |= summaries.unnamed(ast, node)
                | (effects & (Effects::READS_MEMORY | Effects::WRITES_MEMORY | Effects::READS_IN_ORDER));
            match ast[node].kind {
                ExprKind::Variable(variable) if !effects.is_empty() => self.reads.push(variable),
                _ => ast
                    .written_operands(node)
                    .filter_map(|target| ast.root_variable(target))
                    .for_each(|root| self.writes.push(root)),
            }
        }
    }

    /// Whether the order of the two can matter.
    pub fn conflicts_with(&self, other: &Footprint) -> bool {
        let disturbs = |a: &Footprint, b: &Footprint| {
            a.unnamed.conflicts_with(b.effects) || a.writes.iter().any(|written| b.reads.contains(written))
        };
        disturbs(self, other) || disturbs(other, self)
    }
}
