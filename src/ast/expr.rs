//! Expressions.

use smallvec::SmallVec;

use super::{ConstId, ExprId, FnId, StmtId, VarId};
use crate::builtins::Op;
use crate::source::{Name, Origin};
use crate::types::{Family, Precision, Type};

pub(crate) type Operands = SmallVec<[ExprId; 2]>;

/// Every kind keeps its children in `operands`, in the order in which they are evaluated.
#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub operands: Operands,
    pub ty: Option<Type>,
    /// The precision that the source gives this value. A replacement inherits it, so that where the text
    /// would give less, the emitter can tell.
    pub precision: Option<Precision>,
    pub constness: Constness,
    pub flags: ExprFlags,
    pub parent: Parent,
    pub origin: Origin,
}

/// Each target copies the tree, and `SmallVec`'s own `clone` goes element by element.
impl Clone for Expr {
    #[inline]
    fn clone(&self) -> Expr {
        Expr { operands: Operands::from_slice(&self.operands), ..*self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) enum ExprKind {
    /// A literal, or a folded value of any type.
    Constant(ConstId),
    /// The text between the quotes, with its escapes undone.
    String(Name),
    Variable(VarId),
    /// `[base]`: a member of a struct, block or reference, by index. A member of a block with no instance
    /// name is a `Field` of the block's nameless variable.
    Field(u32),
    /// `[base]`
    Swizzle(Swizzle),
    /// `[base, index]`. The parser gives `[base]` for the `[]` of a constructor.
    Index,
    /// `[array]`: `.length()`
    Length,
    /// `[operand]`
    Unary(UnaryOp),
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[target, value]`: `=`, or with an operator `+=` and its like.
    Assign(Option<BinaryOp>),
    /// `[condition, then, otherwise]`
    Select,
    /// The comma operator, with two or more operands.
    Sequence,
    /// A constructor. With no operands, the zero value of `= {}`.
    Construct(Type),
    /// `[operand]`: an implicit conversion. It means the same as a constructor.
    Convert(Type),
    Call(FnId),
    Builtin(Op),
    /// `[subroutine uniform, arguments...]`
    SubroutineCall,
    /// A function as the argument of a built-in.
    Callback(FnId),

    // The resolver replaces these.
    Name(Name),
    /// `[base]`: `.name`. The name is the node's last token.
    Member(Name),
    /// `name(operands)`. The name is the node's first token.
    NamedCall(Name),
    /// `[callee, arguments...]`, where the callee is neither a name nor a built-in type: `S[2](a, b)`.
    Invoke,
    /// A built-in type where an expression stands, as in the callee of `float[2](a, b)`.
    TypeName(Type),
    /// `[arguments...]`: a type such as `vector<float, 8>`.
    Generic(Family),
    /// `[operands...]` of an entry of `Ast::intrinsics`. It becomes a type, or the index of the whole entry.
    Intrinsic(u32),
    /// `{ a, b }`. Resolution gives it a type, and linking makes it a constructor.
    InitializerList,
    /// Text that the parser has reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parent {
    Detached,
    /// With the index of the operand.
    Expr(ExprId, u32),
    Stmt(StmtId),
    Initializer(VarId),
    /// An array size or the value of a layout key.
    Syntax,
}

/// Ordered so that an operation is the maximum of its operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Constness {
    Constant,
    Specialization,
    #[default]
    Runtime,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ExprFlags: u8 {
        /// A variable, or a part of one that names no component twice. It may still be read-only.
        const L_VALUE = 1;
        /// An operation whose result reaches a `precise` variable.
        const PRECISE = 1 << 1;
        /// Made by a pass, so the rules of the source's version do not bind it.
        const GENERATED = 1 << 2;
        /// A load that a whole work group makes together, and whose result it must know to be uniform.
        const UNIFORM_LOAD = 1 << 3;
    }
}

/// What is done with the value that an expression names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
}

impl Access {
    pub fn reads(self) -> bool {
        self != Access::Write
    }

    pub fn writes(self) -> bool {
        self != Access::Read
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Swizzle {
    components: [u8; 4],
    len: u8,
    /// Which of [`Swizzle::ALPHABETS`] the source used.
    pub alphabet: u8,
}

impl Swizzle {
    pub const ALPHABETS: [&str; 3] = ["xyzw", "rgba", "stpq"];

    /// From one to four component numbers.
    #[inline]
    pub fn new(selected: &[u8]) -> Swizzle {
        assert!(selected.len() <= 4);
        let components = std::array::from_fn(|lane| selected.get(lane).copied().unwrap_or(0));
        Swizzle { components, len: selected.len() as u8, alphabet: 0 }
    }

    pub fn parse(text: &str) -> Option<Swizzle> {
        let first = text.chars().next().filter(|_| text.len() <= 4)?;
        let alphabet = Swizzle::ALPHABETS.iter().position(|letters| letters.contains(first))?;
        let mut swizzle = Swizzle { components: [0; 4], len: text.len() as u8, alphabet: alphabet as u8 };
        for (component, letter) in swizzle.components.iter_mut().zip(text.bytes()) {
            *component = Swizzle::ALPHABETS[alphabet].bytes().position(|known| known == letter)? as u8;
        }
        Some(swizzle)
    }

    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub fn has_repeats(&self) -> bool {
        self.components().iter().fold(0u8, |seen, component| seen | 1 << component).count_ones()
            < self.len.into()
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        let alphabet = Swizzle::ALPHABETS[usize::from(self.alphabet)].as_bytes();
        self.components().iter().map(|component| char::from(alphabet[usize::from(*component)]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "!", "~", "++", "--", "++", "--"][self as usize]
    }

    /// Whether it is `++` or `--`.
    pub fn writes(self) -> bool {
        self as u8 >= UnaryOp::PreIncrement as u8
    }

    pub fn is_postfix(self) -> bool {
        matches!(self, UnaryOp::PostIncrement | UnaryOp::PostDecrement)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Xor,
    Or,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        [
            "*", "/", "%", "+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "^^",
            "||",
        ][self as usize]
    }

    /// From 1 for `||` to 11 for `*`. All associate to the left.
    pub fn precedence(self) -> u8 {
        [11, 11, 11, 10, 10, 9, 9, 8, 8, 8, 8, 7, 7, 6, 5, 4, 3, 2, 1][self as usize]
    }

    pub fn is_comparison(self) -> bool {
        matches!(self.precedence(), 7 | 8)
    }

    pub fn is_logical(self) -> bool {
        self.precedence() <= 3
    }

    /// Whether the right operand is evaluated only sometimes.
    pub fn short_circuits(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or)
    }
}
