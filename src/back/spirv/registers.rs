//! Keeps locals as values, joined by `OpPhi`, where nothing needs their address.
//!
//! Control flow is structured, so this is done while writing: each branch notes the values that it carries, and
//! a block joins those of its branches. Only a loop's header must know beforehand what its body will change.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op as Opcode;

use super::module::{Id, Words};
use super::place::{Binding, Place};
use super::writer::Writer;
use crate::ast::{Access, ExprId, ExprKind, Loop, Parent, VarId};
use crate::builtins::Op;
use crate::types::{QualifierFlags, Type};

/// How many can be in scope at once. It bounds what each branch has to note, and the rest stay in memory.
const MOST_REGISTERS: usize = 192;
/// The value of a local that has not been written.
const UNWRITTEN: Id = 0;

/// The block that a branch leaves, and the bounds of its part of `Registers::carried`.
type Branch = (Id, u32, u32);

#[derive(Default)]
pub(super) struct Registers {
    pub is_on: bool,
    /// The locals in scope, and the value that each has now.
    variables: Vec<VarId>,
    values: Vec<Id>,
    /// The branches to each block that is still to come.
    branches: FxHashMap<Id, SmallVec<[Branch; 2]>>,
    carried: Vec<Id>,
}

/// The phis of a loop's header: each register, and where the operands for the back edge will stand.
pub(super) struct OpenPhis(SmallVec<[(usize, usize); 8]>);

impl Registers {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// Ends the scope of all but the first `count`.
    pub fn truncate(&mut self, count: usize) {
        self.variables.truncate(count);
        self.values.truncate(count);
    }

    pub fn note_branch(&mut self, from: Id, targets: impl IntoIterator<Item = Id>) {
        if self.is_on {
            let branch = (from, self.carried.len() as u32, self.values.len() as u32);
            self.carried.extend_from_slice(&self.values);
            targets.into_iter().for_each(|target| self.branches.entry(target).or_default().push(branch));
        }
    }
}

impl Writer<'_> {
    /// Makes a local or a parameter a register, if it can be one.
    pub fn try_register(&mut self, variable: VarId, value: Option<Id>) -> bool {
        let (ast, registers) = (self.ast, &self.body.registers);
        let (node, ty) = (&ast[variable], ast.type_of(variable));
        let is_plain =
            matches!(ty, Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..)) && node.value.is_none();
        if !(registers.is_on && is_plain && registers.count() < MOST_REGISTERS)
            || node.qualifiers.layout.intrinsics().next().is_some()
            || ast.uses(variable).any(|name| self.needs_address(name))
        {
            return false;
        }
        self.compute_with(ty);
        self.variables.insert(variable, Binding::Register(self.body.registers.count() as u32));
        self.body.registers.variables.push(variable);
        self.body.registers.values.push(value.unwrap_or(UNWRITTEN));
        true
    }

    fn needs_address(&self, name: ExprId) -> bool {
        let (ast, mut path) = (self.ast, name);
        while let Parent::Expr(parent, index) = ast[path].parent {
            match ast[parent].kind {
                ExprKind::Swizzle(_) => {}
                ExprKind::Index if index == 0 => {
                    let is_known = self.folded_integer(ast[parent].operands[1]).is_some();
                    if !is_known && (ast.ty(path).is_matrix() || ast.access(name) != Access::Read) {
                        return true;
                    }
                }
                ExprKind::Call(callee) => {
                    return ast[ast[callee].parameters[index as usize]]
                        .qualifiers
                        .has(QualifierFlags::BY_REFERENCE);
                }
                ExprKind::Builtin(op) => {
                    return matches!(op, Op::Instruction | Op::PureInstruction)
                        || op.needs_variable(index as usize);
                }
                _ => return false,
            }
            path = parent;
        }
        false
    }

    fn register_type(&self, register: usize) -> Type {
        self.ast.type_of(self.body.registers.variables[register])
    }

    fn or_undefined(&mut self, value: Id, register: usize) -> Id {
        if value != UNWRITTEN {
            return value;
        }
        let ty = self.ty(self.register_type(register));
        self.module.intern(Opcode::Undef, ty, &[])
    }

    fn whole(&mut self, register: usize) -> Id {
        self.or_undefined(self.body.registers.values[register], register)
    }

    /// Reads the part of a register that the literal indices of the place's chain lead to, before any swizzle.
    pub fn read_register(&mut self, place: &Place) -> Id {
        let whole = self.whole(place.base as usize);
        if place.chain.is_empty() {
            return whole;
        }
        let operands: Words = [whole].into_iter().chain(place.chain.iter().copied()).collect();
        self.op(Opcode::CompositeExtract, place.ty, &operands)
    }

    pub fn write_register(&mut self, place: &Place, mut value: Id) {
        let register = place.base as usize;
        if let Some(swizzle) = place.swizzle {
            let width = u32::from(place.ty.width().unwrap_or(1));
            let lane = |lane: u32| {
                swizzle
                    .components()
                    .iter()
                    .position(|it| u32::from(*it) == lane)
                    .map_or(lane, |at| width + at as u32)
            };
            let operands: Words =
                [self.read_register(place), value].into_iter().chain((0..width).map(lane)).collect();
            value = self.op(Opcode::VectorShuffle, place.ty, &operands);
        }
        if !place.chain.is_empty() {
            let operands: Words =
                [value, self.whole(register)].into_iter().chain(place.chain.iter().copied()).collect();
            value = self.op(Opcode::CompositeInsert, self.register_type(register), &operands);
        }
        // The value that an instruction has just made takes the local's name.
        if std::mem::take(&mut self.body.unnamed) == value {
            self.name_variable(value, self.body.registers.variables[register]);
        }
        self.body.registers.values[register] = value;
    }

    /// At the start of a block, gives each register the value that the branches to it bring.
    pub fn join_registers(&mut self, label: Id) {
        let branches = self.body.registers.branches.remove(&label).unwrap_or_default();
        for register in 0..self.body.registers.count() {
            let brought = |writer: &Self, &(_, start, count): &(Id, u32, u32)| match register < count as usize
            {
                true => writer.body.registers.carried[start as usize + register],
                false => UNWRITTEN,
            };
            let first = branches.first().map_or(UNWRITTEN, |branch| brought(self, branch));
            self.body.registers.values[register] =
                if branches.iter().all(|branch| brought(self, branch) == first) {
                    first
                } else {
                    let operands: Words = branches
                        .iter()
                        .flat_map(|it| [self.or_undefined(brought(self, it), register), it.0])
                        .collect();
                    self.phi(register, &operands)
                };
        }
    }

    fn phi(&mut self, register: usize, operands: &[u32]) -> Id {
        let phi = self.op(Opcode::Phi, self.register_type(register), operands);
        (self.fresh, self.body.unnamed) = (0, 0);
        self.name_variable(phi, self.body.registers.variables[register]);
        phi
    }

    /// In the header of a loop that was entered from `from`, writes a phi for each register that the loop changes.
    pub fn open_phis(&mut self, from: Id, Loop { condition, step, body, .. }: Loop) -> OpenPhis {
        let (ast, mut open) = (self.ast, SmallVec::new());
        if self.body.registers.count() == 0 {
            return OpenPhis(open);
        }
        let mut is_changed = [false; MOST_REGISTERS];
        for expr in ast
            .all_exprs(body)
            .chain(condition.into_iter().chain(step).flat_map(|root| ast.subexpressions(root)))
        {
            if let ExprKind::Variable(variable) = ast[expr].kind
                && let Some(Binding::Register(register)) = self.variables.get(variable)
            {
                is_changed[*register as usize] |= ast.access(expr).writes();
            }
        }
        for register in (0..self.body.registers.count()).filter(|register| is_changed[*register]) {
            let operands = [self.whole(register), from, 0, 0];
            self.body.registers.values[register] = self.phi(register, &operands);
            open.push((register, self.body.code.len() - 2));
        }
        OpenPhis(open)
    }

    /// Completes them, in the block that is about to branch back.
    pub fn close_phis(&mut self, OpenPhis(open): OpenPhis) {
        for (register, at) in open {
            let operands = [self.whole(register), self.body.label];
            self.body.code.patch(at, operands);
        }
    }
}
