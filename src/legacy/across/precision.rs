//! Settles the precisions that ES demands to be equal, and those that conversions left open.
//!
//! ```glsl
//! uniform highp vec3 eye;     // before, from one block in two stages
//! uniform mediump vec3 eye;
//!
//! uniform highp vec3 eye;     // after, in both
//! ```
//!
//! What a conversion adds is at full precision. Under `--no-highp` that is `mediump` in a fragment stage.

use rustc_hash::FxHashMap;

use crate::legacy::prelude::*;
use crate::source::Name;

pub(crate) fn agree_precisions(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    if ast.options.no_highp {
        for unit in ast.unit_ids().filter(|unit| ast[*unit].stage == Stage::Fragment).collect::<Vec<UnitId>>()
        {
            lower_additions(ast, to, unit);
        }
    }
    if ast.units.len() > 1 && to.is_gl() {
        let mut first: FxHashMap<Name, VarId> = FxHashMap::default();
        for (_, uniform) in find_globals(ast, |_, it| it.qualifiers.storage == Storage::Uniform) {
            let block = ast.types.block_of(ast.type_of(uniform));
            let other = *first
                .entry(block.map_or(ast[uniform].name, |block| ast.types[block].name))
                .or_insert(uniform);
            if other != uniform {
                let shared = higher(ast[other].qualifiers.precision, ast[uniform].qualifiers.precision);
                (ast[other].qualifiers.precision, ast[uniform].qualifiers.precision) = (shared, shared);
                agree_members(ast, ast.type_of(other), ast.type_of(uniform));
            }
        }
    }
    Changes::empty()
}

/// No precision is full precision.
fn higher(a: Option<Precision>, b: Option<Precision>) -> Option<Precision> {
    a.zip(b).map(|(a, b)| a.max(b))
}

fn agree_members(ast: &mut Ast, a: Type, b: Type) {
    let (Type::Struct(a), Type::Struct(b)) = (ast.types.innermost(a), ast.types.innermost(b)) else { return };
    for index in (0..ast.types[a].members.len().min(ast.types[b].members.len())).filter(|_| a != b) {
        let [(first, one), (second, other)] = [a, b].map(|id| {
            let member = &ast.types[id].members[index];
            (member.ty, member.qualifiers.precision)
        });
        for id in [a, b] {
            ast.types[id].members[index].qualifiers.precision = higher(one, other);
        }
        agree_members(ast, first, second);
    }
}

fn lower_additions(ast: &mut Ast, to: &Converter<'_>, unit: UnitId) {
    let is_internal = |ast: &Ast, origin: Origin| {
        ast.sources.span(origin).is_none_or(|span| ast.sources.file(span.file).internal)
    };
    let is_number =
        |ast: &Ast, ty: Type| ast.types.innermost(ty).scalar().is_some_and(|scalar| scalar != Scalar::Bool);
    let mut variables = Vec::new();
    for stmt in ast.all_statements(ast[unit].root).collect::<Vec<StmtId>>() {
        match ast[stmt].kind {
            StmtKind::Declare(variable) => variables.push(variable),
            StmtKind::Function(function) => {
                variables.extend(&ast[function].parameters);
                if is_internal(ast, ast[function].origin)
                    && ast[function].result.is_some_and(|ty| is_number(ast, ty))
                {
                    ast[function].result_precision.get_or_insert(Precision::Medium);
                }
            }
            _ => {}
        }
    }
    for variable in variables {
        let is_added = ast[variable].flags.contains(VariableFlags::GENERATED)
            || is_internal(ast, ast[variable].origin)
            || to.record.get(variable).is_some_and(|note| note.purpose.is_some());
        if is_added && ast[variable].qualifiers.precision.is_none() && is_number(ast, ast.type_of(variable)) {
            ast[variable].qualifiers.precision = Some(Precision::Medium);
        }
    }
}
