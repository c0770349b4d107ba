//! Turns a resolved stage of a program file into an ordinary unit.
//!
//! ```glsl
//! void main() { out vec3 to_eye = eye - position; }            // before
//! out vec3 to_eye; void main() { to_eye = eye - position; }    // after
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{Ast, ExprId, ExprKind, StmtId, StmtKind, UnitId, VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::resolve::{resolve, uncalled_shared_functions};
use crate::source::Name;
use crate::support::deeper;
use crate::types::{ArraySize, QualifierFlags, Storage, Type};

pub(crate) fn complete_stage(ast: &mut Ast, unit: UnitId) {
    drop_uncalled_shared_functions(ast, unit);
    declare_outputs_at_root(ast, unit);
    order_globals(ast, unit);
    resolve(ast);
}

/// A shared function is held to a stage's rules only where that stage calls it.
fn drop_uncalled_shared_functions(ast: &mut Ast, unit: UnitId) {
    let uncalled: FxHashSet<_> = uncalled_shared_functions(ast, unit).into_iter().collect();
    let declares_one = |stmt: &StmtId| matches!(ast[*stmt].kind, StmtKind::Function(function) if uncalled.contains(&ast[function].definition.unwrap_or(function)));
    for stmt in ast.statements(ast[unit].root).filter(declares_one).collect::<Vec<StmtId>>() {
        ast.delete_stmt(stmt);
    }
    let Ast { builtin_calls, exprs, .. } = ast;
    builtin_calls.retain(|(call, _)| exprs.contains_key(*call));
}

fn declare_outputs_at_root(ast: &mut Ast, unit: UnitId) {
    let in_place = ast.all_statements(ast[unit].root).filter_map(|stmt| match ast[stmt].kind {
        StmtKind::Declare(variable) if ast[variable].flags.contains(VariableFlags::DECLARED_IN_PLACE) => {
            Some((stmt, variable, ast[ast.enclosing_function(stmt)?].declaration?, ast[variable].ty?))
        }
        _ => None,
    });
    // Two branches may each declare the output.
    let mut declared: FxHashMap<(Name, Type), VarId> = FxHashMap::default();
    let mut outputs: Vec<VarId> = Vec::new();
    for (stmt, variable, function, ty) in in_place.collect::<Vec<_>>() {
        if let Some(value) = ast[variable].initializer {
            let store = ast.store(variable, value);
            ast.insert_before(stmt, store);
            ast.set_initializer(variable, None);
            ast[variable].flags |= VariableFlags::STATICALLY_WRITTEN;
        }
        let first = *declared.entry((ast[variable].name, ty)).or_insert(variable);
        if first == variable {
            ast.insert_before(function, stmt);
            outputs.push(variable);
        } else {
            ast.redirect_uses(variable, first);
            ast.delete_stmt(stmt);
        }
    }
    for variable in outputs {
        if needs_flat(ast, ast.type_of(variable))
            && !ast[variable].qualifiers.has(QualifierFlags::INTERPOLATION | QualifierFlags::PATCH)
        {
            ast[variable].qualifiers.flags |= QualifierFlags::FLAT;
        }
        if ast[unit].stage == crate::language::Stage::Fragment {
            ast[variable].qualifiers.flags -= QualifierFlags::FLAT;
        }
        if ast.is_per_vertex(variable, ast[unit].stage) {
            make_per_vertex(ast, unit, variable);
            for expr in ast.uses(variable).collect::<Vec<ExprId>>() {
                ast.wrap_expr(expr, |ast, array| at_this_invocation(ast, unit, array));
            }
        }
    }
}

/// Whether a varying of this type cannot be interpolated.
pub(super) fn needs_flat(ast: &Ast, ty: Type) -> bool {
    ast.types
        .contains(ty, &|part| part.scalar().is_some_and(|scalar| scalar.is_integer() || scalar.bits() == 64))
}

/// Makes an input or output an array with one element for each vertex.
pub(super) fn make_per_vertex(ast: &mut Ast, unit: UnitId, variable: VarId) {
    let size = ast
        .vertex_count(unit, ast[variable].qualifiers.storage)
        .map_or(ArraySize::Implicit, ArraySize::Known);
    let ty = ast.types.array(ast.type_of(variable), size);
    ast.retype_variable(variable, ty);
    ast[variable].flags |= VariableFlags::SIZED_BY_STAGE;
}

/// `array[gl_InvocationID]`
pub(super) fn at_this_invocation(ast: &mut Ast, unit: UnitId, array: ExprId) -> ExprId {
    let Some(invocation) = ast.builtin_variable(unit, BuiltinVariable::InvocationID) else { return array };
    let index = ast.variable(invocation, ast[array].origin);
    ast.subscript(array, index)
}

/// Moves each global up to before the first whose declaration names it.
pub(super) fn order_globals(ast: &mut Ast, unit: UnitId) {
    let mut placed: FxHashSet<VarId> = FxHashSet::default();
    for variable in ast.globals(unit).collect::<Vec<VarId>>() {
        place_after_its_needs(ast, variable, &mut placed);
    }
}

fn place_after_its_needs(ast: &mut Ast, variable: VarId, placed: &mut FxHashSet<VarId>) {
    let Some(stmt) = ast[variable].declaration.filter(|_| placed.insert(variable)) else { return };
    let sizes = ast.types.dimensions(ast.type_of(variable)).filter_map(|size| match size {
        ArraySize::Specialized { expression, .. } => Some(ast.size_expressions[expression.0 as usize]),
        _ => None,
    });
    let named = sizes.chain(ast[variable].initializer).flat_map(|root| ast.subexpressions(root));
    let needs: Vec<VarId> = named
        .filter_map(|expr| if let ExprKind::Variable(need) = ast[expr].kind { Some(need) } else { None })
        .collect();
    for need in needs {
        if let Some(declaration) = ast[need]
            .declaration
            .filter(|_| !placed.contains(&need) && ast[need].qualifiers.storage != Storage::Local)
        {
            ast.insert_before(stmt, declaration);
            deeper(|| place_after_its_needs(ast, need, placed));
        }
    }
}
