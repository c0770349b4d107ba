//! What `createBindGroupLayout` must be told of a texture or a sampler.

use super::reflection::BindingLayout;
use crate::ast::{Ast, ExprKind, VarId, VariableFlags};
use crate::builtins::Lookup;
use crate::interface::webgpu::{storage_format, view_dimension};
use crate::types::{Opaque, Scalar};

pub(super) fn binding_layout(ast: &Ast, variable: VarId, opaque: Opaque) -> BindingLayout {
    let is_compared = ast[variable].flags.contains(VariableFlags::COMPARED);
    let mut layout = BindingLayout {
        view_dimension: opaque.image().and_then(view_dimension).map(str::to_owned),
        ..BindingLayout::default()
    };
    match opaque {
        Opaque::SamplerState { .. } => {
            let kind = if is_compared {
                "comparison"
            } else if meets_only_floats(ast, variable) {
                "filtering"
            } else {
                "non-filtering"
            };
            layout.sampler_type = Some(kind.to_owned());
        }
        Opaque::Image(_) => {
            layout.format = ast[variable].qualifiers.layout.iter().find_map(|(key, _)| storage_format(key))
        }
        Opaque::Texture(image) => {
            let kind = match image.scalar {
                _ if is_compared => "depth",
                Scalar::Int => "sint",
                Scalar::Uint => "uint",
                _ if lookups(ast, variable).next().is_some() => "float",
                _ => "unfilterable-float",
            };
            (layout.sample_type, layout.multisampled) = (Some(kind.to_owned()), image.multisampled);
        }
        _ => {}
    }
    layout
}

/// The texture of each lookup through a sampler that this binding is part of, in any stage.
fn lookups(ast: &Ast, variable: VarId) -> impl Iterator<Item = VarId> {
    let filters = |kind| matches!(kind, ExprKind::Builtin(op) if op.lookup().is_some_and(|it| !it.contains(Lookup::FETCH)));
    let pairs =
        ast.exprs.values().filter(move |call| filters(call.kind)).map(|call| &ast[call.operands[0]].operands);
    let own = pairs.filter(move |pair| {
        pair.iter()
            .filter_map(|it| ast.root_variable(*it))
            .any(|it| ast.binding_of(it) == ast.binding_of(variable))
    });
    own.filter_map(|pair| ast.root_variable(pair[0]))
}

/// WebGPU filters neither integers nor depths.
fn meets_only_floats(ast: &Ast, sampler: VarId) -> bool {
    lookups(ast, sampler).all(|texture| {
        let is_float = matches!(ast.type_of(texture), crate::types::Type::Opaque(Opaque::Texture(image)) if image.scalar == Scalar::Float);
        is_float && !ast[texture].flags.contains(VariableFlags::COMPARED)
    })
}
