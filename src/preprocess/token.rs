//! Tokens as the parser receives them.

use crate::ast::{BinaryOp, ConstId, QualifierKeyword, UnaryOp};
use crate::source::Name;
use crate::types::{Family, Type};

/// The character that stands for each kind of token in `grammar/glsl.pest`. Brackets and separators stand
/// for themselves.
pub(crate) mod kind {
    pub const NAME: u8 = b'n';
    /// A number, `true`, `false` or a string.
    pub const LITERAL: u8 = b'l';
    pub const TYPE: u8 = b'm';
    pub const QUALIFIER: u8 = b'q';
    pub const PRECISION_QUALIFIER: u8 = b'p';
    /// `+` and `-`
    pub const SIGN: u8 = b'<';
    /// `!` and `~`
    pub const NOT: u8 = b'!';
    /// `++` and `--`
    pub const STEP: u8 = b'^';
    /// Any other binary operator, or a compound assignment.
    pub const OPERATOR: u8 = b'>';
    pub const CASE: u8 = b'C';
    pub const DEFAULT: u8 = b'A';
    pub const DO: u8 = b'D';
    pub const ELSE: u8 = b'E';
    pub const FOR: u8 = b'F';
    pub const IF: u8 = b'I';
    /// `break`, `continue`, `discard` and their like
    pub const JUMP: u8 = b'J';
    pub const LAYOUT: u8 = b'r';
    /// `virtual`, `override` and `private`, where they are no names.
    pub const MODIFIER: u8 = b'M';
    pub const PRECISION: u8 = b'P';
    pub const RETURN: u8 = b'R';
    pub const STRUCT: u8 = b'u';
    /// `spirv_decorate` and the other qualifiers of `GL_EXT_spirv_intrinsics`.
    pub const INTRINSIC: u8 = b't';
    /// The brackets around the arguments of a type or an intrinsic.
    pub const OPEN_ARGUMENTS: u8 = b'%';
    pub const CLOSE_ARGUMENTS: u8 = b'&';
    pub const SUBROUTINE: u8 = b's';
    pub const SWITCH: u8 = b'S';
    pub const WHILE: u8 = b'W';
}

/// What the parser needs to know of a token beyond its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Meaning {
    #[default]
    None,
    Type(Type),
    /// A type that takes arguments.
    Generic(Family),
    Qualifier(QualifierKeyword),
    Modifier(crate::ast::Modifiers),
    Constant(ConstId),
    /// With its escapes undone.
    String(Name),
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    /// As a prefix.
    Unary(UnaryOp),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Token {
    /// The text of a word, number or string.
    pub name: Name,
    pub meaning: Meaning,
}

/// The tokens of one unit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tokens {
    /// One ASCII character for each token.
    pub kinds: Vec<u8>,
    pub values: Vec<Token>,
}
