//! Gives their defaults to the specialisation constants that the target cannot leave open: those
//! that size an array or the work group, those not of 32 bits, and those whose id is past 65,535.
//!
//! ```glsl
//! layout(constant_id = 0) const int count = 4; float weights[count];   // before
//! const int count = 4; float weights[4];                               // after
//! ```

use rustc_hash::FxHashSet;

use crate::lower::prelude::*;

fn named(ast: &Ast, expr: ExprId) -> impl Iterator<Item = VarId> {
    ast.subexpressions(expr).filter_map(|part| {
        if let ExprKind::Variable(variable) = ast[part].kind { Some(variable) } else { None }
    })
}

pub(crate) fn close_constants(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    if !ast.variables.values().any(|it| it.flags.contains(VariableFlags::SPECIALIZATION))
        && ast.units.iter().all(|unit| unit.input_layout.is_empty())
    {
        return Changes::empty();
    }
    let changes = close_sizes(ast);
    resolve(ast);
    let is_fixed = |ast: &Ast, expr: ExprId| {
        ast[expr].kind == ExprKind::Length && ast.types.length(ast.ty(ast[expr].operands[0])).is_some()
    };
    let lengths = rewrite_rare(ast, is_fixed, |ast, expr| {
        let length = int(ast, ast.types.length(ast.ty(ast[expr].operands[0])).unwrap_or(0) as i32);
        ast.parent_expr(expr).into_iter().for_each(|parent| ast.invalidate(parent));
        ast.replace_expr(expr, length);
        true
    });
    changes | lengths | compute_derived(ast)
}

/// What is computed from an open constant becomes a variable, so that it can be any type and any expression.
fn compute_derived(ast: &mut Ast) -> Changes {
    let is_derived = |it: &crate::ast::Variable| {
        it.flags.contains(VariableFlags::SPECIALIZATION) && !it.qualifiers.layout.has(LayoutKey::ConstantId)
    };
    let derived: Vec<VarId> = ast.variables.iter().filter(|it| is_derived(it.1)).map(|it| it.0).collect();
    for variable in derived.iter().copied() {
        (ast[variable].value, ast[variable].flags) =
            (None, ast[variable].flags - VariableFlags::SPECIALIZATION);
        ast[variable].qualifiers.flags -= QualifierFlags::CONST;
        ast.retype_variable(variable, ast.type_of(variable));
    }
    resolve(ast);
    for unit in ast.unit_ids() {
        // They move together, in their order, whatever they name.
        for value in ast.globals(unit).filter_map(|it| ast[it].initializer).collect::<Vec<ExprId>>() {
            if ast[value].constness == Constness::Specialization {
                ast[value].constness = Constness::Runtime;
            }
        }
        ast.move_initializers_into_main(unit);
    }
    changed_if(!derived.is_empty(), Changes::VARIABLES)
}

fn close_sizes(ast: &mut Ast) -> Changes {
    let mut waiting: Vec<VarId> = ast.size_expressions.iter().flat_map(|size| named(ast, *size)).collect();
    let mut closed_ids = FxHashSet::default();
    for unit in ast.unit_ids() {
        let keys = [LayoutKey::LocalSizeXId, LayoutKey::LocalSizeYId, LayoutKey::LocalSizeZId];
        closed_ids.extend(keys.into_iter().filter_map(|key| ast[unit].input_layout.remove(key)));
        waiting.extend(ast.find_builtin(unit, BuiltinVariable::WorkGroupSize));
    }
    let mut any = !closed_ids.is_empty();
    loop {
        // Constants that share an id, in any stage, are closed together.
        let cannot_stay = |variable: &VarId| {
            let is_odd = ast.type_of(*variable).scalar().is_some_and(|scalar| scalar.bits() != 32);
            let id = ast[*variable].qualifiers.layout.get(LayoutKey::ConstantId);
            id.is_some_and(|id| is_odd || id > u16::MAX.into() || closed_ids.contains(&id))
        };
        waiting.extend(ast.unit_ids().flat_map(|unit| ast.globals(unit)).filter(cannot_stay));
        if waiting.is_empty() {
            return changed_if(any, Changes::VARIABLES);
        }
        while let Some(constant) = waiting.pop() {
            closed_ids.extend(ast[constant].qualifiers.layout.remove(LayoutKey::ConstantId));
            if ast[constant].flags.contains(VariableFlags::SPECIALIZATION) {
                ast[constant].flags.remove(VariableFlags::SPECIALIZATION);
                waiting.extend(ast[constant].initializer.into_iter().flat_map(|value| named(ast, value)));
                ast.retype_variable(constant, ast.type_of(constant));
                any = true;
            }
        }
    }
}
