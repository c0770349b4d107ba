//! The state of writing one stage, and the instructions of the function being written.

use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use smallvec::SmallVec;
use spirv::{Capability, Decoration, GlslStd450Op, Op as Opcode};

use super::capability::Narrow;
use super::debug::Lines;
use super::debugger::Debugger;
use super::module::{Code, Id, Module, Section, Words};
use super::place::Binding;
use super::registers::Registers;
use super::statement::Exits;
use super::types::TypeIds;
use crate::ast::{Ast, FnId, UnitId, VarId};
use crate::diagnostic::{Report, codes};
use crate::language::{Extension, Stage};
use crate::names::Names;
use crate::source::Origin;
use crate::target::{Optimization, OutputOptions, Target, VulkanVersion};
use crate::types::Type;

/// The function being written.
#[derive(Default)]
pub(super) struct Body {
    /// They must all stand at the start of the first block.
    pub variables: Section,
    pub code: Section,
    /// The open block, or 0 after a branch or a return.
    pub label: Id,
    pub exits: Exits,
    pub registers: Registers,
    /// The result of the last instruction, until a local has given it its name.
    pub unnamed: Id,
}

pub(super) struct Writer<'a> {
    pub ast: &'a Ast,
    pub names: &'a Names,
    pub options: &'a OutputOptions,
    pub unit: UnitId,
    pub stage: Stage,
    pub vulkan: bool,
    /// Whether the module follows Vulkan's memory model.
    pub memory_model: bool,
    /// Set by an operation that only Vulkan's memory model has.
    pub needs_memory_model: bool,
    pub module: Module,
    pub types: TypeIds,
    pub narrow: Narrow,
    pub lines: Lines,
    pub body: Body,
    pub variables: SecondaryMap<VarId, Binding>,
    pub functions: SecondaryMap<FnId, Id>,
    /// Functions that have been called and not yet written.
    pub called: SmallVec<[FnId; 4]>,
    /// The variables that hold constants which are indexed at run time, by the constant.
    pub tables: FxHashMap<Id, Id>,
    /// The built-in variables that have been declared, by their `BuiltIn` and storage class.
    pub builtins: SmallVec<[((u32, u32), Id); 4]>,
    /// What the entry point lists.
    pub interface: SmallVec<[Id; 16]>,
    /// Each with the instruction that declares it.
    pub modes: SmallVec<[(Opcode, u32, Words); 2]>,
    /// The variables for the heaps of resources and of samplers, once they are declared.
    pub heaps: [Id; 2],
    pub uses_heaps: bool,
    pub debugger: Option<Box<Debugger>>,
    /// Globals whose initialisers must run at the start of `main`.
    pub late_globals: Vec<VarId>,
    /// While set, operations become specialisation constants.
    pub specializing: bool,
    /// While set, floating-point arithmetic may not be contracted.
    pub precise: bool,
    /// The result of the last instruction, if the expression being written made it.
    pub fresh: Id,
    /// Whether the expression being written reads a number that has no precision, and so has the full one.
    pub unqualified: bool,
    /// What is being written, for lines and errors.
    pub origin: Origin,
    pub errors: Vec<Report>,
}

impl<'a> Writer<'a> {
    pub fn new(
        ast: &'a Ast,
        unit: UnitId,
        names: &'a Names,
        options: &'a OutputOptions,
        memory_model: bool,
    ) -> Self {
        let minor = match (options.target, options.vulkan_version) {
            (Target::SpirvGl, _) | (_, VulkanVersion::V1_0) => 0,
            (_, VulkanVersion::V1_1) => 3,
            (_, VulkanVersion::V1_2) => 5,
            (_, VulkanVersion::V1_3 | VulkanVersion::V1_4) => 6,
        };
        let minor = options.spirv.minor_version.map_or(minor, |stated| stated.min(6).into());
        let expressions = ast.exprs.len() / ast.units.len();
        let (variables, code) = (Section::with_capacity(64), Section::with_capacity(32 + 4 * expressions));
        // A debugger shows variables, so they stay in memory for it.
        let mut registers = Registers::default();
        registers.is_on = options.optimization == Optimization::On
            && !options.debug_info
            && !options.spirv.debug_instructions;
        Writer {
            ast,
            names,
            options,
            unit,
            stage: ast[unit].stage,
            vulkan: options.target.is_vulkan(),
            memory_model,
            needs_memory_model: false,
            module: Module::new(minor, expressions),
            types: TypeIds::default(),
            narrow: Narrow::default(),
            lines: Lines::new(options),
            body: Body { variables, code, registers, ..Body::default() },
            variables: SecondaryMap::with_capacity(ast.variables.len() + 8),
            functions: SecondaryMap::with_capacity(ast.functions.len() + 2),
            called: SmallVec::new(),
            tables: FxHashMap::default(),
            builtins: SmallVec::new(),
            interface: SmallVec::new(),
            modes: SmallVec::new(),
            heaps: [0; 2],
            uses_heaps: ast[unit].language.extensions.contains(Extension::EXT_descriptor_heap),
            debugger: (options.spirv.debug_instructions && !options.strip).then(Box::default),
            late_globals: Vec::new(),
            specializing: false,
            precise: false,
            fresh: 0,
            unqualified: false,
            origin: Origin::NONE,
            errors: Vec::new(),
        }
    }

    /// An instruction with a result.
    #[inline]
    pub fn op(&mut self, opcode: Opcode, ty: Type, operands: &[u32]) -> Id {
        let type_id = self.ty(ty);
        if !matches!(opcode, Opcode::Load | Opcode::FConvert | Opcode::SConvert | Opcode::UConvert) {
            self.compute_with(ty);
        }
        if self.specializing {
            return self.specialized_op(opcode, ty, operands);
        }
        if opcode == Opcode::CompositeConstruct && self.is_replicated(ty, operands) {
            return self.op_as(Opcode::CompositeConstructReplicateEXT, type_id, &operands[..1]);
        }
        self.op_as(opcode, type_id, operands)
    }

    /// An instruction whose result has a type that GLSL lacks.
    #[inline]
    pub fn op_as(&mut self, opcode: impl Into<Code>, type_id: Id, operands: &[u32]) -> Id {
        let opcode = opcode.into();
        if opcode != Opcode::Phi.into() {
            self.mark_line();
        }
        self.fresh = self.module.id();
        self.body.unnamed = self.fresh;
        self.body.code.push_parts(opcode, &[type_id, self.fresh], operands);
        self.fresh
    }

    /// An instruction of arithmetic, which `precise` keeps from being fused with another.
    pub fn arithmetic(&mut self, opcode: Opcode, ty: Type, operands: &[u32]) -> Id {
        let id = self.op(opcode, ty, operands);
        if self.precise && ty.component().is_some_and(|scalar| scalar.is_float()) {
            self.module.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    /// The operands of `OpExtInst` for an instruction of `GLSL.std.450`.
    pub fn glsl_operands(&mut self, instruction: GlslStd450Op, arguments: &[Id]) -> Words {
        let mut operands = Words::from_slice(&[self.module.import("GLSL.std.450"), instruction as u32]);
        operands.extend_from_slice(arguments);
        operands
    }

    pub fn glsl(&mut self, instruction: GlslStd450Op, ty: Type, arguments: &[Id]) -> Id {
        let operands = self.glsl_operands(instruction, arguments);
        self.op(Opcode::ExtInst, ty, &operands)
    }

    pub fn extract(&mut self, ty: Type, composite: Id, index: u32) -> Id {
        self.op(Opcode::CompositeExtract, ty, &[composite, index])
    }

    /// An instruction with no result. It returns 0, the value of a `void` expression.
    #[inline]
    pub fn effect(&mut self, opcode: impl Into<Code>, operands: &[u32]) -> Id {
        self.mark_line();
        self.body.code.push(opcode, operands);
        0
    }

    pub fn start_block(&mut self, label: Id) {
        self.body.code.push(Opcode::Label, &[label]);
        self.body.label = label;
        if self.body.registers.is_on {
            self.join_registers(label);
        }
        self.lines.forget();
    }

    pub fn is_open(&self) -> bool {
        self.body.label != 0
    }

    /// Ends the open block with this instruction, and returns its label.
    pub fn end_block(&mut self, opcode: impl Into<Code>, operands: &[u32]) -> Id {
        let opcode = opcode.into();
        if opcode == Opcode::Branch.into() || opcode == Opcode::BranchConditional.into() {
            self.body.registers.note_branch(self.body.label, operands.iter().rev().take(2).copied());
        }
        self.body.code.push(opcode, operands);
        std::mem::take(&mut self.body.label)
    }

    /// Ends the block with a branch if it is still open, and says whether it was.
    pub fn branch(&mut self, target: Id) -> bool {
        self.is_open() && self.end_block(Opcode::Branch, &[target]) != 0
    }

    /// Declares a capability of SPIR-V 1.`minor`, which `what` uses.
    pub fn require_since(&mut self, capability: Capability, minor: u32, what: &str) {
        self.module.require(capability);
        if self.module.minor < minor {
            let help = match (self.options.target, minor) {
                (Target::Spirv, ..=3) => "pass `--target-env vulkan1.1`",
                (Target::Spirv, _) => "pass `--target-env vulkan1.2`",
                _ => "the target `spirv` has it",
            };
            let message =
                format!("{what} needs SPIR-V 1.{minor}, and this module is 1.{}", self.module.minor);
            self.report(Report::new(codes::spirv::NEEDS_NEWER_SPIRV, self.origin, message).help(help));
        }
    }

    /// Reports that the target has no form for `what`. Writing goes on, to find the other refusals.
    pub fn refuse(&mut self, what: &str, help: &str) {
        self.report(self.options.target.refusal(self.origin, what, help));
    }

    /// Reports `what` if there are more than `limit` of it.
    pub fn limit(&mut self, count: usize, limit: usize, what: &str) {
        if count > limit {
            let message = format!("SPIR-V allows {limit} {what}, and this has {count}");
            self.report(Report::new(codes::spirv::PAST_SPIRV_LIMIT, self.origin, message));
        }
    }

    /// One report for each cause.
    fn report(&mut self, report: Report) {
        let room = self.errors.len() < self.ast.options.limits.diagnostics;
        if room && self.errors.iter().all(|known| known.message != report.message) {
            self.errors.push(report);
        }
    }
}
