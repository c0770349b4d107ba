//! Declarations as they were written. Resolution reads these, validation checks them, linking drops them.

use smallvec::SmallVec;

use super::{ExprId, RecordId, SpecifierId, VarId};
use crate::language::LayoutKey;
use crate::source::{Name, Origin};
use crate::types::{Precision, QualifierFlags, Qualifiers, StructId, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Identifier {
    pub name: Name,
    pub origin: Origin,
}

/// One `[size]` or `[]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dimension {
    pub size: Option<ExprId>,
    pub origin: Origin,
}

/// The qualifiers and type that start a declaration.
#[derive(Clone, Debug, Default)]
pub(crate) struct Specifier {
    pub written: SmallVec<[(WrittenQualifier, Origin); 2]>,
    pub modifiers: super::Modifiers,
    pub base: BaseType,
    /// The base type alone: its keyword or name, or all of a struct or block.
    pub base_origin: Origin,
    /// The `[...]` after the type.
    pub dimensions: Vec<Dimension>,
    /// The names of `invariant a, b;`.
    pub requalified: Vec<Identifier>,
    pub origin: Origin,

    /// Set by resolution: the type with its dimensions. It is `void` for [`BaseType::None`].
    pub ty: Option<Type>,
    /// Set by resolution: what `written` comes to, before any default is applied.
    pub qualifiers: Qualifiers,
    /// Set by resolution: the variable that each of `requalified` names, where one does.
    pub requalified_variables: Vec<Option<VarId>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum BaseType {
    /// A declaration of qualifiers alone.
    #[default]
    None,
    Builtin(Type),
    Named(Name),
    /// A type with arguments, which the resolvers settle as they do the callee of a constructor.
    Generic(ExprId),
    /// A struct or interface block that is defined here.
    Record(RecordId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WrittenQualifier {
    Keyword(QualifierKeyword),
    Layout(Vec<LayoutItem>),
    /// `subroutine(A, B)`. A bare `subroutine` is a flag.
    Subroutine(Vec<Identifier>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QualifierKeyword {
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    Special(crate::types::Class),
    Precision(Precision),
    /// Exactly one flag, `const` among them.
    Flag(QualifierFlags),
}

/// `key` or `key = value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LayoutItem {
    pub name: Identifier,
    /// `None` if no key has that name.
    pub key: Option<LayoutKey>,
    pub value: Option<ExprId>,
}

/// The body of a struct or interface block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub name: Name,
    /// The name's token, or that of `struct` where there is no name.
    pub origin: Origin,
    pub is_block: bool,
    pub members: Vec<VarId>,
    /// Set by resolution.
    pub id: Option<StructId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SyntaxStmt {
    /// `precision highp float;`
    Precision(SpecifierId),
    /// A type and no declarator: `struct S { ... };` or `float;`.
    Type(SpecifierId),
    /// Qualifiers and nothing else: `layout(triangles) in;`.
    Defaults(SpecifierId),
    /// Qualifiers and names: `invariant gl_Position;`, or `layout(buffer_reference) buffer Node;`.
    Requalify(SpecifierId),
}

impl SyntaxStmt {
    pub fn specifier(self) -> SpecifierId {
        let (SyntaxStmt::Precision(id)
        | SyntaxStmt::Type(id)
        | SyntaxStmt::Defaults(id)
        | SyntaxStmt::Requalify(id)) = self;
        id
    }
}

impl Specifier {
    pub fn keywords(&self) -> impl Iterator<Item = (QualifierKeyword, Origin)> {
        self.written.iter().filter_map(|(qualifier, origin)| match qualifier {
            WrittenQualifier::Keyword(keyword) => Some((*keyword, *origin)),
            _ => None,
        })
    }

    pub fn has(&self, keyword: QualifierKeyword) -> bool {
        self.keywords().any(|(written, _)| written == keyword)
    }

    pub fn layout_items(&self) -> impl Iterator<Item = &LayoutItem> {
        self.written.iter().flat_map(|(qualifier, _)| match qualifier {
            WrittenQualifier::Layout(items) => items.as_slice(),
            _ => &[],
        })
    }
}
