//! The layouts that a stage declares for itself: that its units agree on them, and that none is missing.

use super::declarations::overrun;
use super::{place_of, start_of};
use crate::ast::{Ast, ExprKind, StmtKind, SyntaxStmt, Unit, UnitId};
use crate::builtins::{BuiltinVariable, Op};
use crate::constant::evaluate;
use crate::diagnostic::codes::link::{ARRAY_SIZE, LAYOUT_CONFLICT, MISSING_LAYOUT, STREAM};
use crate::diagnostic::{Report, Reports};
use crate::interface::difference::{Agreement, same, spell_key};
use crate::language::{Extension, LayoutKey, Stage};
use crate::source::{Origin, Place};
use crate::types::{Layout, Storage};

const LOCAL_SIZE: [LayoutKey; 3] = [LayoutKey::LocalSizeX, LayoutKey::LocalSizeY, LayoutKey::LocalSizeZ];

fn layout_of(unit: &Unit, storage: Storage) -> &Layout {
    if storage == Storage::In { &unit.input_layout } else { &unit.output_layout }
}

fn place_of_key(ast: &Ast, unit: UnitId, storage: Storage, keys: &[LayoutKey]) -> Place {
    declaration_of(ast, unit, storage, keys).map_or_else(|| start_of(ast, unit), Place::from)
}

/// The `layout(...) in;`, or the like for another storage, that has one of `keys`.
fn declaration_of(ast: &Ast, unit: UnitId, storage: Storage, keys: &[LayoutKey]) -> Option<Origin> {
    ast.statements(ast[unit].root).find_map(|stmt| match ast[stmt].kind {
        StmtKind::Syntax(SyntaxStmt::Defaults(id)) if ast[id].qualifiers.storage == storage => {
            keys.iter().any(|key| ast[id].qualifiers.layout.has(*key)).then_some(ast[id].origin)
        }
        _ => None,
    })
}

pub(super) fn check_handle_defaults(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    if units.iter().all(|unit| !ast[*unit].language.extensions.contains(Extension::ARB_bindless_texture)) {
        return;
    }
    let find = |key| units.iter().find_map(|unit| declaration_of(ast, *unit, Storage::Uniform, &[key]));
    for (bindless, bound) in [
        (LayoutKey::BindlessSampler, LayoutKey::BoundSampler),
        (LayoutKey::BindlessImage, LayoutKey::BoundImage),
    ] {
        if let Some((here, there)) = find(bindless).zip(find(bound)) {
            let message =
                format!("`{}` and `{}` are both the default of one stage", bindless.name(), bound.name());
            let report = Report::new(LAYOUT_CONFLICT, here, message).related(there, "the other default");
            reports.push(report.help("put one of them on the uniforms that need it"));
        }
    }
}

pub(super) fn check_agreement(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    for (index, &here) in units.iter().enumerate() {
        let conflict = units[..index].iter().find_map(|there| conflict(ast, here, *there));
        conflict.into_iter().for_each(|report| reports.push(report));
    }
    check_vertex_count(ast, units, reports);
}

fn conflict(ast: &Ast, here: UnitId, there: UnitId) -> Option<Report> {
    let report = |agreement: Agreement, storage, keys: &[LayoutKey]| {
        let difference = agreement.err()?;
        let places = (place_of_key(ast, here, storage, keys), place_of_key(ast, there, storage, keys));
        let message = format!("two files give the {} stage different layouts", ast[here].stage);
        Some(difference.report(LAYOUT_CONFLICT, message, places))
    };
    let local_size = |unit: UnitId| {
        let sizes = LOCAL_SIZE.map(|key| ast[unit].input_layout.get(key));
        sizes.iter().any(Option::is_some).then(|| sizes.map(|size| size.unwrap_or(1)))
    };
    let sizes = local_size(here).zip(local_size(there)).and_then(|(own, other)| {
        report(
            same(own, other, |[x, y, z]| format!("a work group of {x} by {y} by {z}")),
            Storage::In,
            &LOCAL_SIZE,
        )
    });
    let keys = [Storage::In, Storage::Out].into_iter().find_map(|storage| {
        layout_of(&ast[here], storage).iter().find_map(|own| {
            let other = layout_of(&ast[there], storage).iter().find(|other| other.0.displaces(own.0))?;
            report(same(own, other, |(key, value)| spell_key(key, value)), storage, &[own.0, other.0])
        })
    });
    let strides = ast[here].xfb_strides.iter().find_map(|own| {
        let other = ast[there].xfb_strides.iter().find(|other| other.0 == own.0)?;
        let describe = |(buffer, stride): &_| format!("a stride of {stride} for buffer {buffer}");
        report(same(own, other, describe), Storage::Out, &[LayoutKey::XfbStride])
    });
    sizes.or(keys).or(strides)
}

/// One unit's layout sizes the per-vertex arrays of all.
fn check_vertex_count(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    let stage = ast[units[0]].stage;
    let (storage, block) = match stage {
        Stage::Geometry => (Storage::In, BuiltinVariable::In),
        Stage::TessControl => (Storage::Out, BuiltinVariable::Out),
        _ => return,
    };
    let declared = units.iter().find_map(|unit| {
        layout_of(&ast[*unit], storage).iter().find_map(|(key, value)| {
            let count = if key == LayoutKey::Vertices { value } else { key.vertex_count()? };
            Some((count, place_of_key(ast, *unit, storage, &[key])))
        })
    });
    let Some((count, source)) = declared else { return };
    let arrays =
        units.iter().flat_map(|unit| ast.declared_with(*unit, storage).chain(ast.find_builtin(*unit, block)));
    for array in arrays.filter(|array| !ast.is_patch(*array)) {
        let report = match ast.types.length(ast.type_of(array)) {
            Some(size) if size != count => {
                let message = format!(
                    "the size of `{}` is {size}, but the stage has {count} vertices",
                    &ast.names[ast[array].name]
                );
                let report =
                    Report::new(ARRAY_SIZE, place_of(ast, array), message).related(source, "declared here");
                Some(report.help("leave the size out: `[]`"))
            }
            _ => ast.uses(array).find_map(|expr| overrun(ast, expr, count, source)),
        };
        report.into_iter().for_each(|report| reports.push(report));
    }
}

pub(super) fn check_required(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    type Requirement = (Storage, fn(LayoutKey) -> bool, &'static str, &'static str);
    const PRIMITIVE: Requirement =
        (Storage::In, LayoutKey::is_primitive, "its input primitive", "layout(triangles) in;");
    let Unit { stage, language, .. } = ast[units[0]];
    let requirements: &[Requirement] = match stage {
        Stage::TessControl => &[(
            Storage::Out,
            |key| key == LayoutKey::Vertices,
            "the size of its patches",
            "layout(vertices = 3) out;",
        )],
        Stage::TessEvaluation => &[PRIMITIVE],
        Stage::Geometry => &[
            PRIMITIVE,
            (Storage::Out, LayoutKey::is_primitive, "its output primitive", "layout(triangle_strip) out;"),
            (
                Storage::Out,
                |key| key == LayoutKey::MaxVertices,
                "how many vertices it emits",
                "layout(max_vertices = 3) out;",
            ),
        ],
        Stage::Mesh => &[
            (Storage::Out, LayoutKey::is_primitive, "its output primitive", "layout(triangles) out;"),
            (
                Storage::Out,
                |key| key == LayoutKey::MaxVertices,
                "how many vertices it emits",
                "layout(max_vertices = 3) out;",
            ),
            (
                Storage::Out,
                |key| key == LayoutKey::MaxPrimitives,
                "how many primitives it emits",
                "layout(max_primitives = 1) out;",
            ),
        ],
        // Vulkan's work groups have one invocation unless the shader says otherwise.
        Stage::Compute if !language.is_vulkan() => &[(
            Storage::In,
            |key| (LayoutKey::LocalSizeX..=LayoutKey::LocalSizeZId).contains(&key),
            "the size of its work groups",
            "layout(local_size_x = 64) in;",
        )],
        _ => &[],
    };
    for &(storage, is_wanted, what, example) in requirements {
        if !units.iter().any(|unit| layout_of(&ast[*unit], storage).iter().any(|(key, _)| is_wanted(key))) {
            let main = units.iter().find_map(|unit| ast.main(*unit));
            let place = main.map_or_else(|| start_of(ast, units[0]), |main| ast[main].origin.into());
            let report =
                Report::new(MISSING_LAYOUT, place, format!("the {stage} stage does not declare {what}"));
            reports.push(report.help(format!("add a line such as `{example}`")));
        }
    }
}

/// Only points can go to a stream other than the first.
pub(super) fn check_streams(ast: &Ast, unit: UnitId, reports: &mut Reports) {
    if ast[unit].stage != Stage::Geometry || ast[unit].output_layout.has(LayoutKey::Points) {
        return;
    }
    let call = ast.all_exprs(ast[unit].root).find(|expr| {
        matches!(ast[*expr].kind, ExprKind::Builtin(Op::EmitStreamVertex | Op::EndStreamPrimitive))
            && evaluate(ast, ast[*expr].operands[0]).is_some_and(|stream| stream.as_integer() != Some(0))
    });
    if let Some(call) = call {
        let report = Report::new(STREAM, ast[call].origin, "only points can go to a stream other than 0");
        reports.push(report.help("declare `layout(points) out;`"));
    }
}
