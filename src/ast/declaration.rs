//! Variables and functions.

use smallvec::SmallVec;

use super::{BlockId, ConstId, Dimension, ExprId, FnId, SpecifierId, StmtId, VarId};
use crate::builtins::BuiltinVariable;
use crate::source::{Name, Origin};
use crate::types::{Precision, Qualifiers, SubroutineId, Type};

/// The expressions that name a variable or call a function.
///
/// Deleting an expression only lowers the count: its key goes stale, and readers skip it.
#[derive(Clone, Debug, Default)]
pub(crate) struct UseList {
    pub(super) entries: SmallVec<[ExprId; 2]>,
    pub(super) live: u32,
}

impl UseList {
    pub fn count(&self) -> usize {
        self.live as usize
    }

    pub fn is_empty(&self) -> bool {
        self.live == 0
    }
}

/// A variable, a parameter, or (until linking) the declaration of a member.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    /// A wish: `names/` makes it legal and distinct. `NONE` for a block with no instance name.
    pub name: Name,
    pub ty: Option<Type>,
    pub qualifiers: Qualifiers,
    pub flags: VariableFlags,
    /// Set it with `Ast::set_initializer`.
    pub initializer: Option<ExprId>,
    /// The value of a constant, and the default of a specialisation constant or of one derived from them.
    pub value: Option<ConstId>,
    pub builtin: Option<BuiltinVariable>,
    /// The name's token. For a variable with no name, its type's.
    pub origin: Origin,
    /// Its `Declare` statement.
    pub declaration: Option<StmtId>,
    /// Iterate it with `Ast::uses`.
    pub uses: UseList,

    /// Shared by the declarators of one declaration.
    pub specifier: Option<SpecifierId>,
    /// The `[...]` after the name.
    pub dimensions: Vec<Dimension>,
    /// An earlier declaration of the same variable: an unsized array, or a built-in that was already used.
    pub redeclares: Option<VarId>,
}

impl Variable {
    pub fn new(name: Name, ty: Type, qualifiers: Qualifiers, origin: Origin) -> Variable {
        Variable { name, ty: Some(ty), qualifiers, origin, ..Variable::default() }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct VariableFlags: u16 {
        /// The source reads it somewhere, reachable or not.
        const STATICALLY_READ = 1;
        const STATICALLY_WRITTEN = 1 << 1;
        /// Its outer size was written `[]` and fixed by the stage: by the primitive, or the patch.
        const SIZED_BY_STAGE = 1 << 2;
        /// A `const` that has a `constant_id`, or is computed from one that has.
        const SPECIALIZATION = 1 << 3;
        /// Made by a pass: its name may change freely.
        const GENERATED = 1 << 4;
        /// The optimiser must leave it declared, and its writes in place.
        const KEEP = 1 << 5;
        /// The linker chose its location. GLSL output leaves that unsaid.
        const ASSIGNED_LOCATION = 1 << 6;
        /// The linker chose its set and binding. GLSL output leaves those unsaid.
        const ASSIGNED_BINDING = 1 << 7;
        /// A program file declared this output inside a function, and linking moves it to the root.
        const DECLARED_IN_PLACE = 1 << 8;
        /// A texture or a sampler state that makes depth comparisons.
        const COMPARED = 1 << 9;
        /// A Vulkan resource that another stage's name would make OpenGL mistake for that stage's.
        const OWN_NAME = 1 << 10;
        /// An array of resources that is bound as one table.
        const STAYS_ARRAY = 1 << 11;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub name: Name,
    pub parameters: SmallVec<[VarId; 2]>,
    pub result: Option<Type>,
    pub result_precision: Option<Precision>,
    /// Whether its result is `precise`.
    pub precise: bool,
    /// Set it with `Ast::set_body`.
    pub body: Option<BlockId>,
    /// The subroutine types that it was declared for.
    pub implements: Vec<SubroutineId>,
    /// Whether it is passed to a built-in. `calls` does not list those places.
    pub is_callback: bool,
    /// `[[inline]]` or `[[noinline]]`.
    pub inline: Option<bool>,
    /// For a `spirv_instruction`, its entry in `Ast::intrinsics`.
    pub instruction: Option<u32>,
    /// `layout(index = N)` on a subroutine.
    pub subroutine_index: Option<u32>,
    /// The name's token.
    pub origin: Origin,
    /// Its `Function` statement.
    pub declaration: Option<StmtId>,
    /// Iterate it with `Ast::calls`.
    pub calls: UseList,

    /// The result type and its qualifiers, as written.
    pub specifier: Option<SpecifierId>,
    /// For a prototype, the definition in the same unit. Calls name the definition where there is one.
    pub definition: Option<FnId>,
    /// The first declaration of this signature in the unit, if this is a later one.
    pub redeclares: Option<FnId>,
}

impl Function {
    /// Whether something other than a plain call may run it, so that it must stay as it is declared.
    pub fn is_called_indirectly(&self) -> bool {
        self.is_callback || !self.implements.is_empty()
    }
}
