//! The parts of arrays and structs.

use smallvec::SmallVec;

use crate::ast::{Ast, ExprId};
use crate::types::{ArraySize, Type};

/// `ty` with other elements and the same array dimensions.
pub(crate) fn with_innermost(ast: &mut Ast, ty: Type, element: Type) -> Type {
    let sizes: SmallVec<[ArraySize; 2]> = ast.types.dimensions(ty).collect();
    sizes.into_iter().rev().fold(element, |inner, size| ast.types.array(inner, size))
}

/// Element or member `index` of a `ty`.
pub(crate) fn part(ast: &mut Ast, base: ExprId, ty: Type, index: u32) -> ExprId {
    if let Type::Struct(_) = ty { ast.field(base, index) } else { ast.element(base, index) }
}

/// The types of the elements of an array, or of the members of a struct.
pub(crate) fn part_types(ast: &Ast, ty: Type) -> Vec<Type> {
    match ty {
        Type::Struct(id) => ast.types[id].members.iter().map(|member| member.ty).collect(),
        Type::Array(id) => vec![ast.types[id].0; ast.types.length(ty).unwrap_or(0) as usize],
        _ => Vec::new(),
    }
}

/// How many elements an array has in all its dimensions, and 1 for any other type.
pub(crate) fn element_count(ast: &Ast, ty: Type) -> u32 {
    let arrays =
        std::iter::successors(Some(ty), |ty| Some(ast.types.as_array(*ty)?.0)).filter(|ty| ty.is_array());
    arrays.fold(1, |count, array| count.saturating_mul(ast.types.length(array).unwrap_or(1)))
}
