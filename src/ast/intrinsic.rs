//! What `GL_EXT_spirv_intrinsics` lets a shader say in SPIR-V's own numbers.

use super::{Ast, ExprId, ExprKind};
use crate::builtins::Op;
use crate::source::Name;
use crate::types::{Constant, Layout, SizeId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
pub(crate) enum IntrinsicKind {
    #[strum(serialize = "spirv_instruction")]
    Instruction,
    #[strum(serialize = "spirv_type")]
    Type,
    #[strum(serialize = "spirv_storage_class")]
    StorageClass,
    #[strum(serialize = "spirv_decorate")]
    Decoration,
    #[strum(serialize = "spirv_decorate_id")]
    DecorationId,
    #[strum(serialize = "spirv_decorate_string")]
    DecorationString,
    #[strum(serialize = "spirv_execution_mode")]
    Mode,
    #[strum(serialize = "spirv_execution_mode_id")]
    ModeId,
}

impl IntrinsicKind {
    pub fn keyword(self) -> &'static str {
        self.into()
    }

    /// Whether its number is written `id = 61`, and not as its first operand.
    pub fn names_number(self) -> bool {
        matches!(self, IntrinsicKind::Instruction | IntrinsicKind::Type)
    }

    pub fn is_mode(self) -> bool {
        matches!(self, IntrinsicKind::Mode | IntrinsicKind::ModeId)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum IntrinsicOperand {
    Literal(Constant),
    Text(Name),
    /// A constant, which may be specialised, or a variable.
    Id(SizeId),
    Type(Type),
}

/// How an instruction takes an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Value,
    Reference,
    Literal,
}

/// The function that an instruction is declared as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prototype {
    pub name: Name,
    pub result: Type,
    pub parameters: Vec<(Type, Passing)>,
}

/// One use of a `spirv_` keyword. The parser reads the named arguments, and the resolvers add the rest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Intrinsic {
    pub kind: IntrinsicKind,
    pub extensions: Vec<Name>,
    pub capabilities: Vec<u32>,
    /// The extended instruction set that `number` belongs to.
    pub set: Option<Name>,
    /// The opcode, storage class, decoration or mode.
    pub number: u32,
    pub operands: Vec<IntrinsicOperand>,
    pub prototype: Option<Prototype>,
}

impl Ast {
    pub fn intrinsic(&self, index: u32) -> &Intrinsic {
        &self.intrinsics[index as usize]
    }

    /// Equal intrinsics share an index, which makes equal `spirv_type`s one type.
    pub fn add_intrinsic(&mut self, intrinsic: Intrinsic) -> u32 {
        let known = self.intrinsics.iter().position(|other| *other == intrinsic);
        known.unwrap_or_else(|| {
            self.intrinsics.push(intrinsic);
            self.intrinsics.len() - 1
        }) as u32
    }

    /// The instruction that a call stands for. The call's first operand is its index.
    pub fn instruction_of(&self, call: ExprId) -> Option<(&Intrinsic, &Prototype)> {
        let ExprKind::Builtin(Op::Instruction | Op::PureInstruction) = self[call].kind else { return None };
        let instruction = self.intrinsic(self.constant(self[call].operands[0])?.as_integer()? as u32);
        Some((instruction, instruction.prototype.as_ref()?))
    }

    /// Whether `spirv_decorate` makes a declaration one of SPIR-V's built-in variables.
    pub fn decorates_as_builtin(&self, layout: &Layout) -> bool {
        layout.intrinsics().map(|index| self.intrinsic(index)).any(|intrinsic| {
            intrinsic.kind == IntrinsicKind::Decoration
                && intrinsic.number == spirv::Decoration::BuiltIn as u32
        })
    }
}
