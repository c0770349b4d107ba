//! Turns subroutines into a dispatch on an `int` uniform.
//!
//! ```glsl
//! subroutine uniform Shade shade;   // before
//! color = shade(normal);
//!
//! uniform int shade;                // after
//! vec4 Shade(int choice, vec3 n) { if (choice == 0) return matte(n); return glossy(n); }
//! color = Shade(shade, normal);
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::{Purpose, Subroutine};
use crate::lower::prelude::*;
use crate::types::{Direction, SubroutineId};

pub(crate) fn dispatch_subroutines(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    for unit in ast.unit_ids() {
        let functions = numbered(ast, unit);
        let mut dispatchers: FxHashMap<SubroutineId, FnId> = FxHashMap::default();
        for call in find_exprs(ast, unit, |expr| ast[expr].kind == ExprKind::SubroutineCall) {
            let Type::Subroutine(id) = ast.ty(ast[call].operands[0]) else { continue };
            let dispatcher = *dispatchers.entry(id).or_insert_with(|| dispatcher(ast, unit, id, &functions));
            ast.set_kind(call, ExprKind::Call(dispatcher));
        }
        for uniform in ast.globals(unit).collect::<Vec<VarId>>() {
            if let Type::Subroutine(id) = ast.types.innermost(ast.type_of(uniform)) {
                make_plain(ast, to, unit, uniform, id, &functions);
            }
        }
        for (function, _) in functions {
            (ast[function].implements, ast[function].subroutine_index) = (Vec::new(), None);
        }
    }
    Changes::INTERFACE
}

/// Each subroutine with its index. Those that have none take the lowest that are free.
fn numbered(ast: &Ast, unit: UnitId) -> Vec<(FnId, u32)> {
    let subroutines = || ast.definitions(unit).filter(|function| !ast[*function].implements.is_empty());
    let taken: FxHashSet<u32> = subroutines().filter_map(|function| ast[function].subroutine_index).collect();
    let mut free = (0..).filter(|index| !taken.contains(index));
    subroutines()
        .map(|function| (function, ast[function].subroutine_index.or_else(|| free.next()).unwrap_or(0)))
        .collect()
}

/// By name, since each file of a stage has its own declaration of the type.
fn choices(ast: &Ast, id: SubroutineId, functions: &[(FnId, u32)]) -> Vec<(FnId, u32)> {
    functions
        .iter()
        .copied()
        .filter(|(function, _)| ast[*function].implements.iter().any(|it| it.1 == id.1))
        .collect()
}

fn dispatcher(ast: &mut Ast, unit: UnitId, id: SubroutineId, functions: &[(FnId, u32)]) -> FnId {
    let choices = choices(ast, id, functions);
    let last = choices.last().expect("linking refuses a call with no subroutine").0;
    let mut parameters = vec![add_parameter(ast, "choice", Type::INT, None, Direction::In)];
    parameters.extend(ast[last].parameters.clone().into_iter().map(|parameter| ast.copy_variable(parameter)));
    let body = ast.add_block(&[]);
    for (function, index) in choices {
        let arguments: Vec<ExprId> = parameters[1..].iter().map(|parameter| read(ast, *parameter)).collect();
        let (call, origin) = (ast.call(function, &arguments), ast[function].origin);
        let statements = match ast[last].result {
            Some(Type::Void) => vec![ast.expr_stmt(call), ast.add_stmt(StmtKind::Return(None), origin)],
            _ => vec![ast.add_stmt(StmtKind::Return(Some(call)), origin)],
        };
        let mut stmt = statements[0];
        if function == last {
            statements[1..].iter().for_each(|unneeded| ast.delete_stmt(*unneeded));
        } else {
            let (choice, index) = (read(ast, parameters[0]), int(ast, index as i32));
            let is_chosen = ast.binary(BinaryOp::Equal, choice, index);
            stmt = ast.if_stmt(is_chosen, &statements);
        }
        ast.append(body, stmt);
    }
    add_function(ast, unit, id.1, last, &parameters, body)
}

fn make_plain(
    ast: &mut Ast,
    to: &mut Converter<'_>,
    unit: UnitId,
    uniform: VarId,
    id: SubroutineId,
    functions: &[(FnId, u32)],
) {
    let name = ast[uniform].name;
    let source_name = ast.names[name].to_owned();
    // Each stage has its own subroutine uniforms, and a program has one set of plain ones.
    if !find_globals(ast, |other, it| {
        other != unit && it.name == name && it.qualifiers.storage == Storage::Uniform
    })
    .is_empty()
    {
        let wish = format!("{source_name}_{}", ast[unit].stage.extension());
        ast[uniform].name = to.interface_name(ast, &wish, &wish);
    }
    let describe = |(function, index): (FnId, u32)| Subroutine {
        name: ast.names[ast[function].name].to_owned(),
        index: Some(index),
    };
    let note = to.record.note(uniform);
    note.purpose = Some(Purpose::Subroutine {
        functions: choices(ast, id, functions).into_iter().map(describe).collect(),
    });
    note.source_name = Some(source_name);
    ast[uniform].qualifiers = Qualifiers::new(Storage::Uniform);
    let ty = with_innermost(ast, ast.type_of(uniform), Type::INT);
    ast.retype_variable(uniform, ty);
}
