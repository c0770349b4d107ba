//! Wraps the inner array of an array of arrays in a struct.
//!
//! ```glsl
//! float grid[2][3];                            // before
//! x = grid[i][j];
//!
//! struct float_3 { float elements[3]; };       // after
//! float_3 grid[2];
//! x = grid[i].elements[j];
//! ```
//!
//! In a block, the struct lies just as the array did.

use rustc_hash::FxHashMap;

use crate::ast::Variable;
use crate::lower::prelude::*;
use crate::lower::retype::retype;
use crate::types::{Member, Struct};

pub(crate) fn wrap_inner_arrays(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    // One stage can stop it for all, and they share the structs.
    ast.is_entangled = true;
    let is_nested =
        |ast: &Ast, ty: Type| ast.types.as_array(ty).is_some_and(|(element, _)| element.is_array());
    // A struct would not match what another stage declares, hold blocks, or take a binding.
    let must_stay = |_, it: &Variable| {
        let ty = it.ty.unwrap_or(Type::Void);
        let has_slot = matches!(it.qualifiers.storage, Storage::In | Storage::Out)
            || it.qualifiers.layout.has(LayoutKey::Binding);
        is_nested(ast, ty) && (has_slot || ast.types.block_of(ty).is_some())
    };
    if !find_globals(ast, must_stay).is_empty() {
        return Changes::empty();
    }
    let (mut elements, mut constructors) = (Vec::new(), Vec::new());
    for expr in ast.unit_ids().flat_map(|unit| ast.all_exprs(ast[unit].root)) {
        match ast[expr].kind {
            ExprKind::Index if ast.ty(expr).is_array() => elements.push(expr),
            ExprKind::Construct(ty) if is_nested(ast, ty) => constructors.push(expr),
            _ => {}
        }
    }
    let mut wrappers = Wrappers { by_array: FxHashMap::default() };
    retype(ast, to, |ast, ty| wrappers.map(ast, ty), |_, _| None);
    for element in elements {
        ast.wrap_expr(element, |ast, element| ast.field(element, 0));
        ast[element].ty = ast.types.element(ast.ty(ast[element].operands[0]));
    }
    for constructor in constructors {
        let wrapper = ast.types.element(ast.ty(constructor)).unwrap_or(Type::Void);
        for operand in ast[constructor].operands.clone() {
            ast.wrap_expr(operand, |ast, operand| ast.construct(wrapper, &[operand]));
        }
    }
    for variable in ast.variables.values_mut() {
        if variable.ty.is_some_and(|ty| matches!(ast.types.innermost(ty), Type::Struct(_))) {
            variable.qualifiers.precision = None;
        }
    }
    Changes::TYPES
}

/// One struct serves arrays of every precision, so it has full precision.
struct Wrappers {
    by_array: FxHashMap<Type, Type>,
}

impl Wrappers {
    fn map(&mut self, ast: &mut Ast, ty: Type) -> Type {
        let Some((inner @ Type::Array(_), size)) = ast.types.as_array(ty) else { return ty };
        let wrapper = self.by_array.get(&inner).copied().unwrap_or_else(|| {
            let wish = ast
                .type_name(inner)
                .replace('[', "_")
                .replace(|c: char| !c.is_alphanumeric() && c != '_', "");
            let qualifiers = Qualifiers::default();
            let member = Member {
                name: ast.names.intern("elements"),
                ty: self.map(ast, inner),
                qualifiers,
                origin: Origin::NONE,
            };
            let wrapper =
                Struct { name: ast.names.intern(&wish), members: vec![member], ..Struct::default() };
            let wrapper = Type::Struct(ast.types.add_struct(wrapper));
            self.by_array.insert(inner, wrapper);
            wrapper
        });
        ast.types.array(wrapper, size)
    }
}
