//! Makes one sampler of each texture and sampler state that are used together.
//!
//! ```glsl
//! color = texture(sampler2D(albedo, linear), uv) + texture(sampler2D(albedo, nearest), uv);   // before
//! color = texture(albedo_linear, uv) + texture(albedo_nearest, uv);                           // after
//! ```
//!
//! A texture that meets only one sampler state keeps its name. An array of textures gives an array, and a
//! variable index into sampler states adds a dimension.

use indexmap::IndexMap;

use crate::interface::{Combined, Separate};
use crate::lower::prelude::*;
use crate::lower::resources::bind_opaque_parameters;

/// What makes one combined sampler, by name, so that the stages agree.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pair {
    texture: String,
    sampler: Option<String>,
    ty: Type,
    /// The stage, if other stages mean something else by either name.
    owner: Option<UnitId>,
}

struct Use {
    unit: UnitId,
    expr: ExprId,
    texture: VarId,
    sampler: Option<VarId>,
}

fn is_separate(ty: Type) -> bool {
    matches!(ty, Type::Opaque(Opaque::Texture(_) | Opaque::SamplerState { .. }))
}

pub(crate) fn combine_samplers(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut pairs: IndexMap<Pair, Vec<Use>> = IndexMap::new();
    for unit in ast.unit_ids() {
        bind_opaque_parameters(ast, unit, &is_separate);
    }
    for bare in [false, true] {
        for unit in ast.unit_ids() {
            let opaque =
                ast.all_exprs(ast[unit].root).filter(|expr| matches!(ast.ty(*expr), Type::Opaque(_)));
            for expr in opaque.collect::<Vec<ExprId>>() {
                let Some((mut pair, found)) = pair_at(ast, unit, expr, bare) else { continue };
                // A fetch ignores the sampler state, so it can share a unit with a lookup.
                if let Some(shared) = pairs
                    .keys()
                    .find(|it| bare && (&it.texture, it.ty, it.owner) == (&pair.texture, pair.ty, pair.owner))
                {
                    pair = shared.clone();
                }
                pairs.entry(pair).or_default().push(found);
            }
        }
    }
    for (pair, uses) in &pairs {
        let is_alone = pairs.keys().filter(|other| other.texture == pair.texture).count() == 1;
        let mut declared: Vec<(UnitId, VarId)> = Vec::new();
        for found in uses {
            let known = declared.iter().find(|it| it.0 == found.unit).map(|it| it.1);
            let combined = known.unwrap_or_else(|| declare(ast, to, pair, found, uses[0].sampler, is_alone));
            declared.extend(known.is_none().then_some((found.unit, combined)));
            replace(ast, found, combined);
        }
    }
    let is_unused = |_, it: &crate::ast::Variable| {
        it.uses.is_empty() && it.ty.is_some_and(|ty| is_separate(ast.types.innermost(ty)))
    };
    for (unit, variable) in find_globals(ast, is_unused) {
        remove_global(ast, unit, variable);
    }
    Changes::INTERFACE
}

/// The pair of a constructor, or if `bare`, of a texture that a built-in takes alone.
fn pair_at(ast: &mut Ast, unit: UnitId, expr: ExprId, bare: bool) -> Option<(Pair, Use)> {
    let parent = ast.parent_expr(expr).map(|parent| ast[parent].kind);
    let (texture, sampler, image) = match (ast[expr].kind, ast.ty(expr)) {
        (ExprKind::Construct(_), Type::Opaque(Opaque::Sampler(image))) if !bare => {
            (*ast[expr].operands.first()?, Some(*ast[expr].operands.get(1)?), image)
        }
        (_, Type::Opaque(Opaque::Texture(image))) if bare && matches!(parent, Some(ExprKind::Builtin(_))) => {
            (expr, None, image)
        }
        _ => return None,
    };
    let uniform =
        |path| ast.root_variable(path).filter(|root| ast[*root].qualifiers.storage == Storage::Uniform);
    let is_plain = |root: &VarId| is_separate(ast.types.innermost(ast.type_of(*root)));
    let texture = uniform(texture).filter(is_plain)?;
    let state = match sampler {
        Some(path) => Some(uniform(path).filter(is_plain)?),
        None => None,
    };
    let mut ty = Type::Opaque(Opaque::Sampler(image));
    let mut sampler_name = None;
    if let Some((path, state)) = sampler.zip(state) {
        let indices: Option<Vec<i128>> =
            ast.path_inputs(path).iter().map(|it| constant_integer(ast, *it)).collect();
        let suffix: String = indices.iter().flatten().map(|index| format!("[{index}]")).collect();
        sampler_name = Some(format!("{}{suffix}", ast.interface_name(state)));
        if indices.is_none() {
            ty = with_innermost(ast, ast.type_of(state), ty);
        }
    }
    let ty = with_innermost(ast, ast.type_of(texture), ty);
    let is_own = state.into_iter().chain([texture]).any(|it| ast[it].flags.contains(VariableFlags::OWN_NAME));
    let pair = Pair {
        texture: ast.interface_name(texture).to_owned(),
        sampler: sampler_name,
        ty,
        owner: is_own.then_some(unit),
    };
    Some((pair, Use { unit, expr, texture, sampler: state }))
}

fn declare(
    ast: &mut Ast,
    to: &mut Converter<'_>,
    pair: &Pair,
    found: &Use,
    sampler: Option<VarId>,
    is_alone: bool,
) -> VarId {
    let name = match &pair.sampler {
        Some(sampler) if !is_alone => {
            let wish = format!("{}_{}", pair.texture, sampler.replace('[', "_").replace(']', ""));
            to.interface_name(ast, &format!("{} {sampler} {}", pair.texture, ast.type_name(pair.ty)), &wish)
        }
        _ => ast[found.texture].name,
    };
    let combined = add_beside(ast, found.texture, name, pair.ty, ast[found.texture].qualifiers.clone());
    ast[combined].flags.set(VariableFlags::OWN_NAME, pair.owner.is_some());
    let separate = |name: &String, variable: VarId| Separate {
        name: name.clone(),
        layout: ast[variable].qualifiers.layout.clone(),
    };
    let note = to.record.note(combined);
    note.source_name = Some(pair.texture.clone());
    note.combined = Some(Combined {
        texture: separate(&pair.texture, found.texture),
        sampler: pair.sampler.as_ref().zip(sampler).map(|(name, variable)| separate(name, variable)),
    });
    combined
}

fn replace(ast: &mut Ast, found: &Use, combined: VarId) {
    let paths = if found.sampler.is_some() { ast[found.expr].operands.to_vec() } else { vec![found.expr] };
    let dimensions = ast.types.dimensions(ast.type_of(combined)).count();
    let indices: Vec<ExprId> =
        paths.iter().flat_map(|path| ast.path_inputs(*path)).take(dimensions).collect();
    let base = ast.variable(combined, ast[found.expr].origin);
    let path = indices.into_iter().fold(base, |array, index| ast.subscript(array, index));
    ast.replace_expr(found.expr, path);
    ast.invalidate(path);
    if let Some(parent) = ast.parent_expr(path) {
        ast.invalidate(parent);
    }
}
