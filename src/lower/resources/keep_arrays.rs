//! Marks the arrays of resources that are indexed at run time, where the target can bind one as a table.
//! Each element of any other array becomes a resource of its own.

use rustc_hash::FxHashSet;

use crate::lower::prelude::*;

pub(crate) fn keep_indexed_arrays(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let can_stay = |ty: Type| match ast.types.as_array(ty) {
        Some((Type::Opaque(Opaque::AtomicCounter), _)) | None => false,
        Some((element, size)) if element.is_opaque() && size != ArraySize::Runtime => true,
        Some((element, _)) => {
            !element.is_array()
                && (element.is_opaque() || ast.types.block_of(element).is_some())
                && !to.lacks(Ability::BufferTables)
        }
    };
    let arrays = find_globals(ast, |_, it| {
        matches!(it.qualifiers.storage, Storage::Uniform | Storage::Buffer) && it.ty.is_some_and(can_stay)
    });
    let is_indexed = |array: &VarId| ast.uses(*array).any(|name| constant_index(ast, name).is_none());
    let names: FxHashSet<_> =
        arrays.iter().map(|it| it.1).filter(is_indexed).map(|array| ast.link_name(array)).collect();
    for (_, array) in arrays {
        if names.contains(&ast.link_name(array)) {
            ast[array].flags |= VariableFlags::STAYS_ARRAY;
        }
    }
    Changes::empty()
}
