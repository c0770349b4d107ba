//! Splits a local struct, or a small array with constant indices, into one variable for each part, so that
//! each can be propagated or removed by itself.
//!
//! ```glsl
//! Surface s = Surface(albedo, 0.5); use(s.gloss);             // before
//! vec3 s_albedo = albedo; float s_gloss = 0.5; use(s_gloss);  // after
//! ```

use super::context::Context;
use crate::ast::{Ast, Changes, ExprId, ExprKind, Parent, StmtId, StmtKind, VarId};
use crate::resolve::resolve;
use crate::rewrite::changed_if;
use crate::types::{ArraySize, QualifierFlags, Type};

const MOST_ELEMENTS: usize = 16;
const MOST_MEMBERS: usize = 48;

pub(super) fn split_aggregates(ast: &mut Ast, context: &mut Context) -> Changes {
    let bodies = context.functions.iter().filter_map(|function| ast[*function].body);
    let declared = bodies.flat_map(|body| ast.all_statements(body)).filter_map(|stmt| match ast[stmt].kind {
        StmtKind::Declare(variable) => Some(variable),
        _ => None,
    });
    let mut work: Vec<VarId> = declared.filter(|variable| part_count(ast, *variable).is_some()).collect();
    let mut changed = false;
    while let Some(variable) = work.pop() {
        if let Some(count) = part_count(ast, variable).filter(|count| *count <= context.growth)
            && can_split(ast, context, variable, count)
        {
            context.growth -= count;
            work.extend(split(ast, variable, count));
            changed = true;
        }
    }
    changed_if(changed, Changes::VARIABLES | Changes::STATEMENTS)
}

fn part_count(ast: &Ast, variable: VarId) -> Option<usize> {
    match ast.type_of(variable) {
        Type::Struct(id) => Some(ast.types[id].members.len()).filter(|count| *count <= MOST_MEMBERS),
        Type::Array(id) => match ast.types[id].1 {
            ArraySize::Known(length) => Some(length as usize).filter(|count| *count <= MOST_ELEMENTS),
            _ => None,
        },
        _ => None,
    }
}

enum Use {
    Part(ExprId, usize),
    /// `variable = value;`
    Store(StmtId, ExprId),
    /// The whole value of an assignment, an initialiser or a `return`.
    Copy(ExprId),
}

fn classify(ast: &Ast, name: ExprId, count: usize) -> Option<Use> {
    let Parent::Expr(parent, index) = ast[name].parent else { return Some(Use::Copy(name)) };
    match (ast[parent].kind, index, ast[parent].parent) {
        (ExprKind::Field(member), ..) => Some(Use::Part(parent, member as usize)),
        (ExprKind::Index, ..) => {
            let element = usize::try_from(ast.constant(ast[parent].operands[1])?.as_integer()?).ok()?;
            (element < count).then_some(Use::Part(parent, element))
        }
        (ExprKind::Assign(None), 0, Parent::Stmt(stmt))
            if ast.as_store(stmt).is_some() && !ast.is_loop_init(stmt) =>
        {
            Some(Use::Store(stmt, ast[parent].operands[1]))
        }
        (ExprKind::Assign(None), 1, _) => Some(Use::Copy(name)),
        _ => None,
    }
}

fn can_split(ast: &Ast, context: &Context, variable: VarId, count: usize) -> bool {
    // Its parts are assigned one by one, so none may depend on the variable or be evaluated twice.
    let comes_apart = |value: ExprId| {
        let is_divisible = match ast[value].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Construct(_) => ast[value].operands.len() == count,
            _ => {
                ast.root_variable(value).is_some()
                    && ast.path_inputs(value).iter().all(|index| ast[*index].operands.is_empty())
            }
        };
        is_divisible
            && !ast.mentions(value, variable)
            && (ast.root_variable(value).is_none() || context.is_pure(ast, value))
    };
    let node = &ast[variable];
    let (mut uses_parts, mut is_copied) = (false, false);
    let all_split = ast.uses(variable).all(|name| match classify(ast, name, count) {
        Some(Use::Part(..)) => {
            uses_parts = true;
            true
        }
        Some(Use::Copy(_)) => {
            is_copied = true;
            true
        }
        Some(Use::Store(_, value)) => comes_apart(value),
        None => false,
    });
    all_split
        && uses_parts
        // To put an array together again costs more than to keep it.
        && !(is_copied && ast.type_of(variable).is_array())
        && node.value.is_none()
        && ast.is_plain(variable)
        && node.initializer.is_none_or(comes_apart)
        && node.declaration.is_some_and(|stmt| !ast.is_loop_init(stmt))
        && !ast.types.contains(ast.type_of(variable), &Type::is_handle)
}

fn split(ast: &mut Ast, variable: VarId, count: usize) -> Vec<VarId> {
    let Some(declaration) = ast[variable].declaration else { return Vec::new() };
    let parts: Vec<VarId> = (0..count).map(|index| make_part(ast, variable, index)).collect();
    for (index, part) in parts.iter().enumerate() {
        let value = ast[variable].initializer.map(|whole| part_of(ast, whole, index));
        let stmt = ast.declare(*part, value);
        ast.insert_before(declaration, stmt);
    }
    let uses: Vec<Use> = ast.uses(variable).filter_map(|name| classify(ast, name, count)).collect();
    for one in uses {
        match one {
            Use::Part(path, index) => {
                let name = ast.variable(parts[index], ast[path].origin);
                ast.replace_expr(path, name);
            }
            Use::Store(stmt, whole) => {
                for (index, part) in parts.iter().enumerate() {
                    let value = part_of(ast, whole, index);
                    let store = ast.store(*part, value);
                    ast.insert_before(stmt, store);
                }
                ast.delete_stmt(stmt);
            }
            Use::Copy(name) => {
                let origin = ast[name].origin;
                let names: Vec<ExprId> = parts.iter().map(|part| ast.variable(*part, origin)).collect();
                let whole = ast.construct(ast.type_of(variable), &names);
                ast.replace_expr(name, whole);
            }
        }
    }
    ast.delete_stmt(declaration);
    resolve(ast);
    parts
}

fn make_part(ast: &mut Ast, whole: VarId, index: usize) -> VarId {
    let node = &ast[whole];
    let stem = ast.names[node.name].trim_end_matches('_');
    let (name, ty, qualifiers) = match ast.type_of(whole) {
        Type::Struct(id) => {
            let member = &ast.types[id].members[index];
            (
                [stem, "_", ast.names[member.name].trim_start_matches('_')].concat(),
                member.ty,
                &member.qualifiers,
            )
        }
        array => (format!("{stem}_{index}"), ast.types.element(array).unwrap_or(array), &node.qualifiers),
    };
    let (precision, flags, origin) =
        (qualifiers.precision, qualifiers.flags & QualifierFlags::PRECISE, node.origin);
    let part = ast.temporary(&name, ty, precision, origin);
    ast[part].qualifiers.flags = flags;
    ast[part].flags = ast[whole].flags;
    part
}

/// One part of a value that [`can_split`] has accepted. A constructor gives up its argument.
fn part_of(ast: &mut Ast, whole: ExprId, index: usize) -> ExprId {
    if let ExprKind::Construct(_) = ast[whole].kind {
        return ast[whole].operands[index];
    }
    let copy = ast.copy_expr(whole);
    crate::rewrite::part(ast, copy, ast.ty(whole), index as u32)
}
