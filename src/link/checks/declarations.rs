//! A global that several units declare, and a uniform that several stages declare, is one thing.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::place_of;
use crate::ast::{Ast, ExprId, ExprKind, UnitId, VarId};
use crate::constant::evaluate;
use crate::diagnostic::codes::link::{ARRAY_SIZE, DECLARATION_MISMATCH};
use crate::diagnostic::{Report, Reports};
use crate::interface::difference::{
    Agreement, Comparison, compatible_key, differ, same, same_choice, same_flags, same_key,
};
use crate::interface::matching::LinkName;
use crate::language::LayoutKey;
use crate::source::{Name, Origin, Place};
use crate::types::{ArraySize, Layout, Precision, QualifierFlags, Qualifiers, Storage, Type};

/// The units of one stage.
pub(super) fn check_globals(ast: &Ast, units: &[UnitId], reports: &mut Reports) {
    let mut comparison = Comparison::new(ast);
    let mut declared: FxHashMap<_, Vec<(UnitId, VarId)>> = FxHashMap::default();
    for &unit in units {
        for here in ast.globals(unit).filter(|global| ast.is_user_declared(*global)) {
            let name = ast.link_name(here);
            let space = matches!(name, LinkName::Block(..)).then_some(ast[here].qualifiers.storage);
            let earlier = declared.entry((name, space)).or_default();
            let report =
                earlier.iter().filter(|(other, _)| *other != unit).find_map(
                    |&(_, there)| match within_stage(ast, &mut comparison, here, there) {
                        Ok(()) => overrun_of_either(ast, here, there),
                        Err(difference) => {
                            let message =
                                format!("two files declare `{}` differently", ast.interface_name(here));
                            Some(difference.report(
                                DECLARATION_MISMATCH,
                                message,
                                (place_of(ast, here), place_of(ast, there)),
                            ))
                        }
                    },
                );
            report.into_iter().for_each(|report| reports.push(report));
            earlier.push((unit, here));
        }
    }
    check_member_names(ast, units.iter().copied(), reports);
}

/// Two modules of one stage.
pub(in crate::link) fn agree_within_stage(ast: &Ast, here: VarId, there: VarId) -> Result<(), Box<Report>> {
    within_stage(ast, &mut Comparison::new(ast), here, there).map_err(|difference| {
        let message = format!("two modules declare `{}` differently", ast.interface_name(here));
        Box::new(difference.report(
            DECLARATION_MISMATCH,
            message,
            (place_of(ast, here), place_of(ast, there)),
        ))
    })
}

/// All the stages. Vulkan knows a resource by its binding, so there its name and form are each stage's own.
pub(super) fn check_uniforms(ast: &Ast, reports: &mut Reports) {
    if ast.units.len() < 2 || ast.units[0].language.is_vulkan() {
        return;
    }
    let mut comparison = Comparison::new(ast);
    let mut declared: FxHashMap<LinkName, SmallVec<[VarId; 2]>> = FxHashMap::default();
    for unit in ast.unit_ids() {
        for here in ast.globals(unit).filter(|global| is_uniform(ast, *global)) {
            let earlier = declared.entry(ast.link_name(here)).or_default();
            let fault = earlier.iter().find_map(|&there| {
                let agreement = anywhere(ast, &mut comparison, here, there);
                Some((there, agreement.and_then(|()| same_precision(ast, unit, here, there)).err()?))
            });
            if let Some((there, difference)) = fault {
                let message = format!("two stages declare `{}` differently", ast.interface_name(here));
                reports.push(difference.report(
                    DECLARATION_MISMATCH,
                    message,
                    (place_of(ast, here), place_of(ast, there)),
                ));
            }
            earlier.push(here);
        }
    }
    check_member_names(ast, ast.unit_ids(), reports);
}

/// Subroutine uniforms belong to one stage.
fn is_uniform(ast: &Ast, variable: VarId) -> bool {
    matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && ast.is_user_declared(variable)
        && !matches!(ast.types.innermost(ast.type_of(variable)), Type::Subroutine(_))
}

fn within_stage(ast: &Ast, comparison: &mut Comparison, here: VarId, there: VarId) -> Agreement {
    let (own, other) = (&ast[here].qualifiers, &ast[there].qualifiers);
    same(own.storage, other.storage, |storage| match storage {
        Storage::Global => "no storage qualifier".to_owned(),
        _ => format!("the storage `{storage:?}`").to_lowercase(),
    })?;
    anywhere(ast, comparison, here, there)?;
    same_flags(own.flags, other.flags, QualifierFlags::CONST | QualifierFlags::INVARIANT)?;
    same_interpolation(own, other)?;
    if !is_uniform(ast, here) {
        same(ast[here].name, ast[there].name, |name| format!("the instance name `{}`", &ast.names[name]))?;
    }
    if own.layout.has(LayoutKey::Location) && other.layout.has(LayoutKey::Location) {
        let component = |layout: &Layout| layout.get(LayoutKey::Component).unwrap_or(0);
        same(component(&own.layout), component(&other.layout), |it| format!("`component = {it}`"))?;
    }
    [LayoutKey::Index, LayoutKey::XfbOffset, LayoutKey::ConstantId]
        .into_iter()
        .try_for_each(|key| compatible_key(&own.layout, &other.layout, key))
}

fn same_interpolation(here: &Qualifiers, there: &Qualifiers) -> Agreement {
    let asked = (QualifierFlags::INTERPOLATION | QualifierFlags::AUXILIARY) - QualifierFlags::SMOOTH;
    same_flags(here.flags, there.flags, asked)
}

/// What holds between units and between stages alike.
fn anywhere(ast: &Ast, comparison: &mut Comparison, here: VarId, there: VarId) -> Agreement {
    let (own, other) = (&ast[here].qualifiers.layout, &ast[there].qualifiers.layout);
    comparison.types(ast.type_of(here), ast.type_of(there), &|own, other, ty| {
        same_interpolation(own, other)?;
        if ast.types.contains(ty, &Type::is_matrix) {
            same_key(&own.layout, &other.layout, LayoutKey::RowMajor)?;
        }
        [LayoutKey::Offset, LayoutKey::Align, LayoutKey::Location, LayoutKey::Component]
            .into_iter()
            .try_for_each(|key| same_key(&own.layout, &other.layout, key))
    })?;
    let block =
        |variable| ast.types.block_of(ast.type_of(variable)).and_then(|id| ast.types[id].block.as_ref());
    if let (Some(own), Some(other)) = (block(here), block(there)) {
        let describe = |nameless| if nameless { "no instance name" } else { "an instance name" }.to_owned();
        same(ast[here].name.is_none(), ast[there].name.is_none(), describe)?;
        same_choice(
            &own.layout,
            &other.layout,
            |key| key.is_packing() && key != LayoutKey::Shared,
            "`shared`",
        )?;
        if ast.units[0].language.is_es() {
            same_key(&own.layout, &other.layout, LayoutKey::RowMajor)?;
        }
    }
    same_choice(own, other, LayoutKey::is_format, "no format")?;
    [LayoutKey::Location, LayoutKey::Binding, LayoutKey::Set, LayoutKey::Offset]
        .into_iter()
        .try_for_each(|key| compatible_key(own, other, key))?;
    let (Some(own), Some(other)) = (ast[here].initializer, ast[there].initializer) else { return Ok(()) };
    match (evaluate(ast, own), evaluate(ast, other)) {
        (Some(own), Some(other)) if own.components == other.components => Ok(()),
        (Some(_), Some(_)) => differ("one initial value", "another"),
        _ => differ("an initialiser", "one too, which only constants may"),
    }
}

/// ES 1.00 drivers let the precisions differ where a stage does not use the uniform.
fn same_precision(ast: &Ast, unit: UnitId, here: VarId, there: VarId) -> Agreement {
    let version = ast[unit].language.version;
    if !version.is_es() || version.number == 100 && (ast[here].uses.is_empty() || ast[there].uses.is_empty())
    {
        return Ok(());
    }
    let describe = |precision: Option<Precision>| {
        format!("the precision `{}`", precision.map_or("", Precision::keyword))
    };
    same(ast[here].qualifiers.precision, ast[there].qualifiers.precision, describe)?;
    // The members of a block may differ, since its layout fixes how they are stored.
    let mut pairs = vec![[here, there].map(|it| ast.type_of(it))];
    while let Some(pair) = pairs.pop().filter(|_| ast.block_members(here).is_empty()) {
        let [Type::Struct(own), Type::Struct(other)] = pair.map(|ty| ast.types.innermost(ty)) else {
            continue;
        };
        for (own, other) in ast.types[own].members.iter().zip(&ast.types[other].members) {
            let of_member = |precision| format!("{} for `{}`", describe(precision), &ast.names[own.name]);
            same(own.qualifiers.precision, other.qualifiers.precision, of_member)?;
            pairs.push([own.ty, other.ty]);
        }
    }
    Ok(())
}

/// The members of a block with no instance name are uniforms of the program, as those outside blocks are.
fn check_member_names(ast: &Ast, units: impl Iterator<Item = UnitId> + Clone, reports: &mut Reports) {
    let uniforms =
        || units.clone().flat_map(|unit| ast.globals(unit)).filter(|global| is_uniform(ast, *global));
    if !uniforms().any(|uniform| ast[uniform].name.is_none()) {
        return;
    }
    let mut owners: FxHashMap<Name, (LinkName, Origin)> = FxHashMap::default();
    for uniform in uniforms() {
        let owner = ast.link_name(uniform);
        let members = ast.block_members(uniform).iter().filter(|_| ast[uniform].name.is_none());
        let loose =
            matches!(owner, LinkName::Variable(_)).then_some((ast[uniform].name, ast[uniform].origin));
        for (name, origin) in members.map(|member| (member.name, member.origin)).chain(loose) {
            match owners.entry(name) {
                Entry::Vacant(entry) => _ = entry.insert((owner, origin)),
                Entry::Occupied(entry) if entry.get().0 != owner => {
                    let message = format!("the program has two uniforms named `{}`", &ast.names[name]);
                    let report = Report::new(DECLARATION_MISMATCH, origin, message)
                        .related(entry.get().1, "the other one");
                    reports.push(report.help("rename one, or give its block an instance name"));
                }
                Entry::Occupied(_) => {}
            }
        }
    }
}

/// An index in one unit that is past the size that the other gives, in the variable or in a block's member.
pub(super) fn overrun_of_either(ast: &Ast, here: VarId, there: VarId) -> Option<Report> {
    [(here, there), (there, here)].into_iter().find_map(|(open, sized)| {
        let whole = ast.types.as_array(ast.type_of(sized)).and(ast.types.fixed_length(ast.type_of(sized)));
        let in_member = |expr: ExprId| {
            let mut path = std::iter::successors(ast.parent_expr(expr), |it| ast.parent_expr(*it));
            let field = path.find(|step| ast[*step].kind != ExprKind::Index)?;
            let ExprKind::Field(index) = ast[field].kind else { return None };
            let member = ast
                .block_members(sized)
                .get(index as usize)
                .filter(|_| ast.root_variable(field) == Some(open))?;
            overrun(ast, field, ast.types.fixed_length(member.ty)?, member.origin.into())
        };
        ast.uses(open).find_map(|expr| {
            whole.and_then(|size| overrun(ast, expr, size, place_of(ast, sized))).or_else(|| in_member(expr))
        })
    })
}

/// The fault, if `array` has an implicit size and is indexed at or past the `size` that `source` gives it.
pub(super) fn overrun(ast: &Ast, array: ExprId, size: u32, source: Place) -> Option<Report> {
    let (_, ArraySize::Implicit) = ast.types.as_array(ast.ty(array))? else { return None };
    let element = ast.parent_expr(array).filter(|parent| ast[*parent].kind == ExprKind::Index)?;
    let index =
        evaluate(ast, ast[element].operands[1])?.as_integer().filter(|index| *index >= size.into())?;
    let message = format!("index {index} is past the end of an array that another file sizes");
    Some(
        Report::new(ARRAY_SIZE, ast[element].origin, message)
            .related(source, format!("this makes its size {size}")),
    )
}
