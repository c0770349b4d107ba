//! Gives their defaults to the specialisation constants that naga cannot write as a WGSL `override`: those
//! that size an array or the work group, those not of 32 bits, and those whose id is past 65,535.
//!
//! ```glsl
//! layout(constant_id = 0) const int count = 4; float weights[count];   // before
//! const int count = 4; float weights[4];                               // after
//! ```

use rustc_hash::FxHashSet;

use crate::ast::{Ast, Changes, ExprId, ExprKind, VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::language::LayoutKey;
use crate::rewrite::changed;

fn named(ast: &Ast, expr: ExprId) -> impl Iterator<Item = VarId> {
    ast.subexpressions(expr).filter_map(|part| {
        if let ExprKind::Variable(variable) = ast[part].kind { Some(variable) } else { None }
    })
}

pub(crate) fn close_constants(ast: &mut Ast) -> Changes {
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
            return changed(any, Changes::VARIABLES);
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
