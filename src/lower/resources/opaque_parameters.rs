//! Copies a function for each set of textures that it is called with, so that every lookup names a uniform.
//!
//! ```glsl
//! vec4 tap(texture2D t, vec2 at) { return fetch(t, at); }       // before
//! color = tap(layers[i], uv);
//!
//! vec4 tap(int t, vec2 at) { return fetch(layers[t], at); }     // after
//! color = tap(i, uv);
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::Substitution;
use crate::language::Extension;
use crate::lower::legacy::down::remove_uncalled;
use crate::lower::prelude::*;
use crate::lower::survey::is_opengl_resource;
use crate::types::Direction;

/// One step of an argument's path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Variable(VarId),
    Field(u32),
    /// With its value, if it is constant.
    Index(Option<i128>),
    Combine(Type),
    Nonuniform,
}

/// A pointer to a plain sampler can be passed. An image's type holds the format of the uniform, a counter or
/// a member of a struct may be rewritten, and `NonUniform` must see the uniform itself.
pub(crate) fn bind_parameters(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let binds_all = to.lacks(Ability::SamplerParameters)
            || ast[unit].language.extensions.contains(Extension::EXT_nonuniform_qualifier);
        let is_resource = |ty| matches!(ty, Type::Opaque(opaque) if opaque != Opaque::RayQuery);
        let is_plain = |ty| {
            !binds_all
                && matches!(ty, Type::Opaque(opaque) if !matches!(opaque, Opaque::Image(_) | Opaque::AtomicCounter))
        };
        let mut parameters =
            ast.definitions(unit).flat_map(|function| &ast[function].parameters).map(|it| ast.type_of(*it));
        let takes_resources = parameters.by_ref().filter(|ty| ast.types.contains(*ty, &is_resource));
        let needs_binding = takes_resources.map(|ty| !is_plain(ty)).reduce(|any, this| any || this);
        drop(parameters);
        // An argument that is part of a uniform which will be split must be followed too.
        let has_foreign = || {
            ast.globals(unit).any(|it| {
                is_opengl_resource(ast, &ast[it]) && ast.types.contains(ast.type_of(it), &is_resource)
            })
        };
        if needs_binding.is_some_and(|needed| needed || has_foreign()) {
            bind_opaque_parameters(ast, unit, &is_resource);
            any = true;
        }
    }
    changed_if(any, Changes::FUNCTIONS)
}

/// Removes the parameters whose types hold one that `picks`.
pub(crate) fn bind_opaque_parameters(ast: &mut Ast, unit: UnitId, picks: &dyn Fn(Type) -> bool) {
    let mut copies: FxHashMap<(FnId, Vec<Step>), FnId> = FxHashMap::default();
    let mut waiting: Vec<FnId> = ast.main(unit).into_iter().collect();
    let mut seen = FxHashSet::default();
    while let Some(caller) = waiting.pop() {
        let Some(body) = ast[caller].body.filter(|_| seen.insert(caller)) else { continue };
        let calls = ast.all_exprs(body).filter(|expr| matches!(ast[*expr].kind, ExprKind::Call(_)));
        for call in calls.collect::<Vec<ExprId>>() {
            let Some(ExprKind::Call(mut callee)) = ast.exprs.get(call).map(|node| node.kind) else {
                continue;
            };
            let bound: Vec<bool> =
                operand_types(ast, call).iter().map(|ty| ast.types.contains(*ty, picks)).collect();
            let (mut steps, mut arguments) = (Vec::new(), Vec::new());
            let is_known = ast[call].operands.iter().zip(&bound).all(|(argument, bound)| {
                if !bound {
                    arguments.push(*argument);
                }
                !bound || trace(ast, *argument, &mut steps, &mut arguments)
            });
            if is_known && !steps.is_empty() {
                callee = *copies
                    .entry((callee, steps))
                    .or_insert_with(|| specialize(ast, unit, callee, call, &bound));
                ast.rewrite_expr(call, ExprKind::Call(callee), &arguments);
                resolve(ast);
            }
            waiting.push(callee);
        }
    }
    remove_uncalled(ast, unit);
}

/// Lists a path's steps and its variable indices. False if it does not start at a uniform.
fn trace(ast: &Ast, path: ExprId, steps: &mut Vec<Step>, indices: &mut Vec<ExprId>) -> bool {
    let operands = &ast[path].operands;
    let (step, bases) = match ast[path].kind {
        ExprKind::Variable(variable) if ast[variable].qualifiers.storage == Storage::Uniform => {
            (Step::Variable(variable), 0)
        }
        ExprKind::Field(index) => (Step::Field(index), 1),
        ExprKind::Index => (Step::Index(constant_integer(ast, operands[1])), 1),
        ExprKind::Construct(ty) => (Step::Combine(ty), operands.len()),
        ExprKind::Builtin(Op::Nonuniform) => (Step::Nonuniform, 1),
        _ => return false,
    };
    let is_known = operands[..bases].iter().all(|base| trace(ast, *base, steps, indices));
    if step == Step::Index(None) {
        indices.push(operands[1]);
        steps.extend(ast.is_nonuniform(operands[1]).then_some(Step::Nonuniform));
    }
    steps.push(step);
    is_known
}

fn specialize(ast: &mut Ast, unit: UnitId, function: FnId, call: ExprId, bound: &[bool]) -> FnId {
    let (mut with, mut parameters) = (Substitution::default(), Vec::new());
    for (position, parameter) in ast[function].parameters.clone().into_iter().enumerate() {
        if !bound[position] {
            parameters.push(ast.copy_variable(parameter));
            with.variables.insert(parameter, parameters[parameters.len() - 1]);
            continue;
        }
        let (path, mut indices) = (ast.copy_expr(ast[call].operands[position]), Vec::new());
        trace(ast, path, &mut Vec::new(), &mut indices);
        for index in indices {
            let passed = add_parameter(ast, "index", ast.ty(index), ast[index].precision, Direction::In);
            let varies = ast.is_nonuniform(index);
            ast[passed].qualifiers.flags.set(QualifierFlags::NONUNIFORM, varies);
            parameters.push(passed);
            ast.rewrite_expr(index, ExprKind::Variable(passed), &[]);
        }
        // A constant index may name a local of the caller.
        resolve(ast);
        let is_index = |part: &ExprId| matches!(ast[*part].parent, Parent::Expr(parent, 1) if ast[parent].kind == ExprKind::Index);
        for index in ast.post_order(path).filter(is_index).collect::<Vec<ExprId>>() {
            fold(ast, index);
        }
        with.values.insert(parameter, path);
    }
    let body = ast[function].body.expect("a linked function has a body");
    let body = ast.copy_block(body, &mut with);
    for path in with.values.into_values() {
        ast.delete_expr(path);
    }
    add_function(ast, unit, ast[function].name, function, &parameters, body)
}
