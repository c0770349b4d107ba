//! Compares what a program uses with what its target guarantees, and with the limits that the user has set.

use smallvec::SmallVec;

use crate::diagnostic::Report;
use crate::diagnostic::codes::legacy as codes;
use crate::language::Version;
use crate::lower::prelude::*;
use crate::support::Order;

#[derive(Clone, Copy, PartialEq)]
enum Counted {
    Locations,
    Vectors,
    Samplers,
}

struct Resource {
    noun: &'static str,
    stage: Stage,
    storage: Storage,
    counted: Counted,
    /// The limits that bound it, each with its units in one of ours.
    limits: &'static [(&'static str, u32)],
    /// In ES 1.00, later ES, GLSL 1.10 and 1.20, 1.30 and 1.40, and later GLSL.
    guaranteed: [u32; 5],
}

const VARYING_LIMITS: &[(&str, u32)] =
    &[("gl_MaxVaryingVectors", 1), ("gl_MaxVaryingComponents", 4), ("gl_MaxVaryingFloats", 4)];

#[rustfmt::skip]
const RESOURCES: &[Resource] = &[
    Resource { noun: "vertex attributes", stage: Stage::Vertex, storage: Storage::In, counted: Counted::Locations,
        limits: &[("gl_MaxVertexAttribs", 1)], guaranteed: [8, 16, 16, 16, 16] },
    Resource { noun: "varying vectors", stage: Stage::Vertex, storage: Storage::Out, counted: Counted::Vectors,
        limits: VARYING_LIMITS, guaranteed: [8, 15, 8, 16, 15] },
    Resource { noun: "varying vectors", stage: Stage::Fragment, storage: Storage::In, counted: Counted::Vectors,
        limits: VARYING_LIMITS, guaranteed: [8, 15, 8, 16, 15] },
    Resource { noun: "vertex uniform vectors", stage: Stage::Vertex, storage: Storage::Uniform, counted: Counted::Vectors,
        limits: &[("gl_MaxVertexUniformVectors", 1), ("gl_MaxVertexUniformComponents", 4)], guaranteed: [128, 256, 128, 256, 256] },
    Resource { noun: "fragment uniform vectors", stage: Stage::Fragment, storage: Storage::Uniform, counted: Counted::Vectors,
        limits: &[("gl_MaxFragmentUniformVectors", 1), ("gl_MaxFragmentUniformComponents", 4)], guaranteed: [16, 224, 16, 256, 256] },
    Resource { noun: "vertex samplers", stage: Stage::Vertex, storage: Storage::Uniform, counted: Counted::Samplers,
        limits: &[("gl_MaxVertexTextureImageUnits", 1)], guaranteed: [0, 16, 0, 16, 16] },
    Resource { noun: "fragment samplers", stage: Stage::Fragment, storage: Storage::Uniform, counted: Counted::Samplers,
        limits: &[("gl_MaxTextureImageUnits", 1)], guaranteed: [8, 16, 2, 16, 16] },
];

fn generation(version: Version) -> usize {
    match (version.is_es(), version.number) {
        (true, 100) => 0,
        (true, _) => 1,
        (false, ..130) => 2,
        (false, ..150) => 3,
        (false, _) => 4,
    }
}

pub(super) fn check_limits(ast: &Ast, to: &mut Converter<'_>) {
    if !to.lacks(Ability::SourceLanguage) && ast.options.resources == Default::default() {
        return;
    }
    let mut reported = "";
    for resource in RESOURCES {
        let Some(unit) =
            ast.unit_ids().find(|unit| ast[*unit].stage == resource.stage && resource.noun != reported)
        else {
            continue;
        };
        let Some((needed, largest)) = measure(ast, unit, resource) else { continue };
        let set = |&(name, units): &(&'static str, u32)| {
            Some((ast.options.resources.overridden(name)?.max(0) as u32 / units, name))
        };
        let (noun, target) = (resource.noun, to.options.target);
        let guaranteed = resource.guaranteed[generation(to.language.version)];
        let report = match resource.limits.iter().filter_map(set).min() {
            Some((limit, name)) if needed > limit => Report::new(
                codes::PAST_LIMIT,
                largest,
                format!("the program needs {needed} {noun}, and `{name}` allows {limit}"),
            ),
            None if to.lacks(Ability::EveryFeature) && needed > guaranteed => Report::new(
                codes::PAST_GUARANTEE,
                largest,
                format!("the program needs {needed} {noun}, and {target} guarantees {guaranteed}"),
            )
            .help(format!("if your devices have more, say so with `--resource {}=N`", resource.limits[0].0)),
            _ => continue,
        };
        to.reports.push(report.label("this takes the most"));
        reported = noun;
    }
}

/// How many a stage needs, and the place of the variable that takes the most.
fn measure(ast: &Ast, unit: UnitId, resource: &Resource) -> Option<(u32, Origin)> {
    let (mut items, mut largest) = (Items::new(), None);
    // ES 1.00 counts these as varyings.
    let special = [BuiltinVariable::FragCoord, BuiltinVariable::PointCoord, BuiltinVariable::FrontFacing]
        .into_iter()
        .filter(|_| resource.storage == Storage::In && ast[unit].language.version == Version::es(100))
        .filter_map(|builtin| ast.find_builtin(unit, builtin));
    let variables = ast.declared_with(unit, resource.storage).chain(special);
    for variable in variables.filter(|it| !ast[*it].uses.is_empty()) {
        let (ty, start) = (ast.type_of(variable), items.len());
        match resource.counted {
            Counted::Locations => items.push((4, ast.types.location_count(ty, true))),
            _ if resource.storage == Storage::Uniform && ast.types.block_of(ty).is_some() => {}
            counted => list_items(ast, ty, 1, counted == Counted::Samplers, &mut items),
        }
        let size = items[start..].iter().fold(0u32, |sum, item| sum.saturating_add(item.1));
        largest = largest.filter(|(most, _)| *most >= size).or(Some((size, ast[variable].origin)));
    }
    let place = |origin: Origin| {
        if origin.is_none() { ast.main(unit).map_or(origin, |main| ast[main].origin) } else { origin }
    };
    Some((packed_rows(items), place(largest?.1)))
}

/// The columns and rows of each scalar, vector or matrix, with its array dimensions.
type Items = SmallVec<[(u8, u32); 16]>;

/// Past this many items the count is far over every limit, and may be too low.
const MOST_ITEMS: usize = 1 << 16;

fn list_items(ast: &Ast, ty: Type, count: u32, samplers: bool, items: &mut Items) {
    match ty {
        Type::Array(_) => list_items(
            ast,
            ast.types.innermost(ty),
            count.saturating_mul(element_count(ast, ty)),
            samplers,
            items,
        ),
        Type::Struct(id) if items.len() < MOST_ITEMS => {
            ast.types[id].members.iter().for_each(|member| {
                crate::support::deeper(|| list_items(ast, member.ty, count, samplers, items))
            });
        }
        Type::Opaque(Opaque::Sampler(_)) if samplers => items.push((4, count)),
        _ if samplers => {}
        Type::Matrix(_, mut columns, mut rows) => {
            // ES packs it as the smallest square matrix that holds it.
            if ast.units[0].language.is_es() {
                (columns, rows) = (columns.max(rows), columns.max(rows));
            }
            items.push((if rows == 3 { 3 } else { 4 }, count.saturating_mul(columns.into())))
        }
        _ => items.extend(ty.width().map(|width| (width, count))),
    }
}

/// The rows of four that the items take, packed widest first as in Appendix A of ES 1.00.
fn packed_rows(mut items: Items) -> u32 {
    items.order_by_key(|item| std::cmp::Reverse(*item));
    let mut used = [0u32; 4];
    for (width, rows) in items {
        let columns = match width {
            2 if used[2] < used[0] => 2..4,
            1 => (0..4).min_by_key(|column| used[*column]).map_or(0..0, |column| column..column + 1),
            _ => 0..usize::from(width),
        };
        used[columns].iter_mut().for_each(|column| *column = column.saturating_add(rows));
    }
    used.into_iter().max().unwrap_or(0)
}
