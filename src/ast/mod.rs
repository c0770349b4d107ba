//! The tree: slotmap arenas, with their visitor, editor and verifier.
//!
//! One [`Ast`] holds every unit of a program. Read nodes by indexing (`ast[expr].kind`), walk them with
//! the methods of `visit.rs`, and change their structure only with those of `build.rs` and `edit.rs`,
//! which keep parents and use lists true and queue new nodes for the resolver.
//!
//! The tree passes through three forms.
//!
//! - **Parsed.** Names are text, nothing has a type, and each declaration has a [`Specifier`] that holds
//!   what was written.
//! - **Resolved.** Names are keys, every conversion is a node, and types and [`Qualifiers`] are filled in.
//!   Specifiers remain, for validation. After an error, the nodes that depend on it keep `ty: None`.
//! - **Linked.** What the optimiser, the converters and the emitters see:
//!   - There is one unit for each stage, in pipeline order. Its root holds only `Declare` statements and
//!     `Function` statements with bodies. A variable stands after those that its initialiser names, but
//!     functions are in no useful order.
//!   - No specifiers, records, prototypes, redeclarations, initialiser lists or `Syntax` statements remain.
//!     A struct is only a type, which the emitter declares where it is needed.
//!   - No array size is implicit, `Length` remains only for run-time and specialised sizes, `case` labels
//!     are constants of the selector's type, and an `out` argument has exactly its parameter's type.
//!   - A built-in variable has a `Declare` statement only if the source redeclared it. `gl_Position` and
//!     its like are variables of their own, even where a redeclared `gl_PerVertex` is also declared.
//!
//! [`Qualifiers`]: crate::types::Qualifiers

mod build;
mod copy;
mod declaration;
mod edit;
mod expr;
mod focus;
mod intrinsic;
mod modules;
mod reuse;
mod stmt;
mod syntax;
mod unit;
mod verify;
mod visit;

use slotmap::SlotMap;

pub(crate) use copy::Substitution;
pub(crate) use declaration::{Function, Variable, VariableFlags};
pub(crate) use expr::{
    Access, BinaryOp, Constness, Expr, ExprFlags, ExprKind, Operands, Parent, Swizzle, UnaryOp,
};
pub(crate) use intrinsic::{Intrinsic, IntrinsicKind, IntrinsicOperand, Passing, Prototype};
pub(crate) use modules::{ImportGraph, Modifiers, ModuleId, Modules, Replacement};
pub(crate) use reuse::{Spares, Tree};
pub(crate) use stmt::{Block, BlockOwner, Hints, LOOP_COUNTS, Loop, LoopCount, LoopKind, Stmt, StmtKind};
pub(crate) use syntax::{
    BaseType, Dimension, Identifier, LayoutItem, QualifierKeyword, Record, Specifier, SyntaxStmt,
    WrittenQualifier,
};
pub(crate) use unit::{Unit, UnitId};

use crate::builtins::FunctionRow;
use crate::source::{Interner, SourceMap};
use crate::target::InputOptions;
use crate::types::{Constant, Type, Types};

slotmap::new_key_type! {
    pub(crate) struct ExprId;
    pub(crate) struct StmtId;
    pub(crate) struct BlockId;
    pub(crate) struct VarId;
    pub(crate) struct FnId;
    pub(crate) struct SpecifierId;
    pub(crate) struct RecordId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ConstId(u32);

bitflags::bitflags! {
    /// What a resolver or a pass changed, so that a loop runs only what that can affect.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Changes: u8 {
        const TYPES = 1;
        const VARIABLES = 1 << 1;
        const EXPRESSIONS = 1 << 2;
        const FUNCTIONS = 1 << 3;
        const STATEMENTS = 1 << 4;
        const INTERFACE = 1 << 5;
        /// Layout keys and names alone, which give no other pass more to do.
        const LAYOUTS = 1 << 6;
    }
}

#[derive(Debug)]
pub(crate) struct Ast {
    pub options: std::sync::Arc<InputOptions>,
    pub sources: SourceMap,
    pub names: Interner,
    pub types: Types,
    pub units: Vec<Unit>,
    pub exprs: SlotMap<ExprId, Expr>,
    pub stmts: SlotMap<StmtId, Stmt>,
    pub blocks: SlotMap<BlockId, Block>,
    pub variables: SlotMap<VarId, Variable>,
    pub functions: SlotMap<FnId, Function>,
    pub specifiers: SlotMap<SpecifierId, Specifier>,
    pub records: SlotMap<RecordId, Record>,
    constants: Vec<Constant>,
    /// The expressions behind `ArraySize::Specialized`, `heap_offset` and the operands of intrinsics. They
    /// count as uses of what they name.
    pub size_expressions: Vec<ExprId>,
    pub intrinsics: Vec<Intrinsic>,
    /// For each loop that has [`Hints::COUNTS`].
    pub loop_counts: rustc_hash::FxHashMap<StmtId, Vec<LoopCount>>,
    /// The prototype that declares each subroutine type.
    pub subroutine_types: Vec<FnId>,
    /// The table entry that each call of a built-in in the source chose. Linking empties it.
    pub builtin_calls: Vec<(ExprId, &'static FunctionRow)>,
    /// Expressions that the editor has made or invalidated, and the resolver has yet to see.
    pub pending: Vec<ExprId>,
    /// What the resolvers settled in each round, if the options ask for that.
    pub trace: String,
    pub settled: Vec<Settled>,
    pub focus: focus::Focus,
    /// Whether one stage has affected another in a way that `compiler/history.rs` does not follow.
    pub is_entangled: bool,
}

/// One thing that a resolver settled.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Settled {
    /// Each stage is resolved by itself.
    pub stage: crate::language::Stage,
    /// From 1.
    pub round: usize,
    /// Such as `TypeResolver`.
    pub resolver: &'static str,
    /// The name of the file.
    pub file: String,
    /// The first byte of the text that it is about.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
    /// What is now known of that text, such as its type.
    pub outcome: String,
}

macro_rules! index_arenas {
    ($($key:ty => $arena:ident: $node:ty),*) => {$(
        impl std::ops::Index<$key> for Ast {
            type Output = $node;

            #[inline]
            fn index(&self, key: $key) -> &$node {
                &self.$arena[key]
            }
        }

        impl std::ops::IndexMut<$key> for Ast {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut $node {
                &mut self.$arena[key]
            }
        }
    )*};
}

index_arenas!(
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    BlockId => blocks: Block,
    VarId => variables: Variable,
    FnId => functions: Function,
    SpecifierId => specifiers: Specifier,
    RecordId => records: Record
);

impl std::ops::Index<ConstId> for Ast {
    type Output = Constant;

    fn index(&self, id: ConstId) -> &Constant {
        &self.constants[id.0 as usize]
    }
}

impl Default for Ast {
    fn default() -> Ast {
        Ast::new(Default::default())
    }
}

impl Ast {
    pub fn new(options: std::sync::Arc<InputOptions>) -> Ast {
        // Room for a small shader. An arena that is empty has taken memory too, and would have to move.
        Ast {
            options,
            sources: SourceMap::default(),
            names: Interner::default(),
            types: Types::default(),
            units: Vec::with_capacity(1),
            exprs: SlotMap::with_capacity_and_key(128),
            stmts: SlotMap::with_capacity_and_key(40),
            blocks: SlotMap::with_capacity_and_key(8),
            variables: SlotMap::with_capacity_and_key(28),
            functions: SlotMap::with_capacity_and_key(4),
            specifiers: SlotMap::with_capacity_and_key(28),
            records: SlotMap::with_capacity_and_key(4),
            constants: Vec::with_capacity(48),
            size_expressions: Vec::new(),
            intrinsics: Vec::new(),
            loop_counts: Default::default(),
            subroutine_types: Vec::new(),
            builtin_calls: Vec::new(),
            pending: Vec::new(),
            trace: String::new(),
            settled: Vec::new(),
            focus: Default::default(),
            is_entangled: false,
        }
    }

    /// Makes room for the nodes that a typical unit of this many tokens has.
    pub fn reserve(&mut self, tokens: usize) {
        self.exprs.reserve(tokens * 2 / 3 + 8);
        self.stmts.reserve(tokens / 5 + 4);
        self.constants.reserve(tokens / 8 + 8);
        self.blocks.reserve(tokens / 32 + 2);
        // Long sources are mostly statements, and these nodes are large.
        self.variables.reserve((tokens / 8 + 4).min(128));
        self.specifiers.reserve((tokens / 8 + 2).min(128));
    }

    pub fn add_constant(&mut self, constant: Constant) -> ConstId {
        self.constants.push(constant);
        ConstId(self.constants.len() as u32 - 1)
    }

    /// The type of an expression, and `void` if it has none yet.
    #[inline]
    pub fn ty(&self, expr: ExprId) -> Type {
        self[expr].ty.unwrap_or(Type::Void)
    }

    /// The type of a variable, and `void` if it has none yet.
    #[inline]
    pub fn type_of(&self, variable: VarId) -> Type {
        self[variable].ty.unwrap_or(Type::Void)
    }

    /// `ty` for a message.
    pub fn type_name(&self, ty: Type) -> String {
        self.types.display(ty, &self.names).to_string()
    }

    /// The value of an expression that is a `Constant` node.
    pub fn constant(&self, expr: ExprId) -> Option<&Constant> {
        match self[expr].kind {
            ExprKind::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The name that the host knows a variable by: for an interface block, the block's.
    pub fn interface_name(&self, variable: VarId) -> &str {
        let block = self.types.block_of(self.type_of(variable));
        &self.names[block.map_or(self[variable].name, |block| self.types[block].name)]
    }
}
