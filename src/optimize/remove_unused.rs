//! Removes the parameters and the variables at file scope that nothing uses.
//!
//! ```glsl
//! uniform float density;                            // before
//! vec3 shade(vec3 n, float unused) { ... }
//!
//! vec3 shade(vec3 n) { ... }                        // after
//! ```
//!
//! A struct is only a type, so it goes with its last variable. Functions go in [`Context::survey`].

use rustc_hash::FxHashSet;

use super::bind_arguments::is_unaliased;
use super::context::Context;
use crate::ast::{Ast, Changes, ExprId, ExprKind, FnId, StmtKind, UnitId, VarId, VariableFlags};
use crate::language::LayoutKey;
use crate::rewrite::changed_if;
use crate::types::{Direction, Storage};

pub(super) fn remove_unused(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut changes = Changes::empty();
    for function in context.functions.iter().rev() {
        changes |= remove_parameters(ast, context, *function);
    }
    changes | remove_globals(ast, context.unit)
}

fn remove_parameters(ast: &mut Ast, context: &Context, function: FnId) -> Changes {
    let mut changes = Changes::empty();
    for index in (0..ast[function].parameters.len()).rev() {
        let parameter = ast[function].parameters[index];
        // Even an unused `inout` is copied back, over whatever else the call has written to its argument.
        let is_copied_back = ast[parameter].qualifiers.storage == Storage::Parameter(Direction::InOut);
        let can_go = |call: ExprId| {
            let argument = ast[call].operands[index];
            context.is_pure(ast, argument)
                && (!is_copied_back
                    || ast.root_variable(argument).is_some_and(|root| is_unaliased(ast, call, root)))
        };
        if !ast[parameter].uses.is_empty()
            || ast[function].is_called_indirectly()
            || !ast.calls(function).all(can_go)
        {
            continue;
        }
        for call in ast.calls(function).collect::<Vec<ExprId>>().into_iter().rev() {
            // It may have stood in an argument that has gone.
            if !ast.exprs.contains_key(call) {
                continue;
            }
            let mut arguments = ast[call].operands.clone();
            arguments.remove(index);
            ast.reshape(call, ExprKind::Call(function), arguments);
        }
        ast[function].parameters.remove(index);
        ast.variables.remove(parameter);
        changes = Changes::FUNCTIONS | Changes::EXPRESSIONS | Changes::VARIABLES;
    }
    changes
}

/// From the end, since an initialiser names only what stands before it.
fn remove_globals(ast: &mut Ast, unit: UnitId) -> Changes {
    let mut changed = false;
    let mut used_elsewhere = None;
    let mut previous = ast[ast[unit].root].last;
    while let Some(stmt) = previous {
        previous = ast[stmt].previous;
        let StmtKind::Declare(variable) = ast[stmt].kind else { continue };
        let node = &ast[variable];
        if !node.uses.is_empty()
            || node.flags.contains(VariableFlags::KEEP)
            // A built-in names a payload by its location.
            || matches!(node.qualifiers.storage, Storage::Out | Storage::Special(_))
            || node.qualifiers.layout.has(LayoutKey::Intrinsic)
            || !ast.is_user_declared(variable)
        {
            continue;
        }
        // One stage's declaration can give the initial value or the binding for all.
        let informs = node.initializer.is_some()
            || node.qualifiers.layout.has(LayoutKey::Binding)
                && !node.flags.contains(VariableFlags::ASSIGNED_BINDING)
                && !ast[unit].language.is_vulkan();
        if informs && node.qualifiers.storage.is_interface() {
            let names = used_elsewhere.get_or_insert_with(|| resources_without_defaults(ast));
            if names.contains(ast.interface_name(variable)) {
                continue;
            }
        }
        ast.delete_stmt(stmt);
        changed = true;
    }
    changed_if(changed, Changes::INTERFACE)
}

/// The uniforms and buffers that some stage uses without saying what they hold or where they are bound.
fn resources_without_defaults(ast: &Ast) -> FxHashSet<String> {
    let relies_on_others = |variable: &VarId| {
        let node = &ast[*variable];
        let is_bound = node.qualifiers.layout.has(LayoutKey::Binding)
            && !node.flags.contains(VariableFlags::ASSIGNED_BINDING);
        matches!(node.qualifiers.storage, Storage::Uniform | Storage::Buffer)
            && !node.uses.is_empty()
            && node.initializer.is_none()
            && !is_bound
    };
    let globals = ast.unit_ids().flat_map(|unit| ast.globals(unit));
    globals.filter(relies_on_others).map(|variable| ast.interface_name(variable).to_owned()).collect()
}
