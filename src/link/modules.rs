//! Leaves nothing of modules in a unit: it becomes the program that one file would hold.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::checks::agree_within_stage;
use super::merge::absorb_global;
use crate::ast::{Ast, BaseType, FnId, Modifiers, ModuleId, Modules, StmtId, StmtKind, UnitId, VarId};
use crate::diagnostic::Reports;
use crate::language::LayoutKey;
use crate::source::{Name, Origin};
use crate::support::Ordered;
use crate::types::{Storage, StructId};

/// Makes one of the declarations of each interface name, and drops the constants that have no value.
pub(crate) fn join_declarations(ast: &mut Ast, unit: UnitId, reports: &mut Reports) {
    let Some(twins) = ast[unit].modules.as_mut().map(|modules| std::mem::take(&mut modules.twins)) else {
        return;
    };
    for (second, first) in twins {
        if ast[second].ty.is_some() && ast[first].ty.is_some() {
            match agree_within_stage(ast, second, first) {
                Ok(()) => absorb_global(ast, first, second),
                Err(report) => reports.push(*report),
            }
        }
    }
    let is_open = |it: &VarId| {
        ast.modifiers(ast[*it].specifier).contains(Modifiers::VIRTUAL)
            && ast[*it].initializer.is_none()
            && ast[*it].uses.is_empty()
    };
    let open = ast.globals(unit).filter(is_open).filter_map(|it| ast[it].declaration).collect_vec();
    open.into_iter().for_each(|stmt| ast.delete_stmt(stmt));
}

#[derive(Clone, Copy)]
enum Declared {
    Variable(VarId),
    Function(FnId),
    Struct(StructId),
}

/// Drops what overrides have replaced and no `super` reaches, and makes the names of different modules differ.
pub(crate) fn dissolve_modules(ast: &mut Ast, unit: UnitId) {
    let Some(modules) = ast[unit].modules.clone() else { return };
    let replaced: FxHashSet<u32> = modules.replacements.iter().map(|it| it.earlier.first).collect();
    let statements = ast.statements(ast[unit].root).collect_vec();
    // An importer's first, since it may hold the only `super` of an earlier one.
    for stmt in statements.into_iter().ordered_by_key(|stmt| modules.at(ast[*stmt].origin)).rev() {
        let is_idle = match ast[stmt].kind {
            StmtKind::Declare(it) => replaced.contains(&ast[it].origin.first) && ast[it].uses.is_empty(),
            StmtKind::Function(it) => replaced.contains(&ast[it].origin.first) && ast[it].calls.is_empty(),
            _ => false,
        };
        if is_idle {
            ast.delete_stmt(stmt);
        }
    }
    let Ast { builtin_calls, exprs, .. } = ast;
    builtin_calls.retain(|(call, _)| exprs.contains_key(*call));
    separate_names(ast, unit, &modules, &replaced);
}

/// The first module to declare a name keeps it, unless the interface has it. The others get their module's name
/// before it. An override counts as its `virtual` would.
fn separate_names(ast: &mut Ast, unit: UnitId, modules: &Modules, replaced: &FxHashSet<u32>) {
    let (mut fixed, mut free) = (Vec::new(), Vec::new());
    ast.statements(ast[unit].root).for_each(|stmt| list_names(ast, stmt, &mut fixed, &mut free));
    let mut taken: FxHashSet<Name> = fixed.iter().copied().chain(free.iter().map(|it| it.1)).collect();
    let mut owners: FxHashMap<Name, Option<ModuleId>> = fixed.into_iter().map(|name| (name, None)).collect();
    let mut given: FxHashMap<(Name, ModuleId, bool), Name> = FxHashMap::default();
    let current: FxHashSet<Name> =
        free.iter().filter(|it| !replaced.contains(&it.2.first)).map(|it| it.1).collect();
    for (declared, name, origin) in free {
        let is_replaced = replaced.contains(&origin.first) && current.contains(&name);
        let home = modules.at(if is_replaced {
            origin
        } else {
            modules.replaced_by(origin).last().unwrap_or(origin)
        });
        if name == Name::MAIN || !is_replaced && *owners.entry(name).or_insert(Some(home)) == Some(home) {
            continue;
        }
        let new = *given.entry((name, home, is_replaced)).or_insert_with(|| {
            let first = ast.prefixed_name(modules.name(home), name);
            let numbered = |number: usize| {
                if number == 1 { first } else { ast.names.intern(&format!("{}{number}", &ast.names[first])) }
            };
            (1..).map(numbered).find(|name| taken.insert(*name)).unwrap_or(first)
        });
        match declared {
            Declared::Variable(variable) => ast[variable].name = new,
            Declared::Function(function) => ast[function].name = new,
            Declared::Struct(id) => ast.types[id].name = new,
        }
    }
}

/// Lists the names that a statement at file scope declares: those of the interface, and the others.
fn list_names(ast: &Ast, stmt: StmtId, fixed: &mut Vec<Name>, free: &mut Vec<(Declared, Name, Origin)>) {
    let specifier = match ast[stmt].kind {
        StmtKind::Function(it) => return free.push((Declared::Function(it), ast[it].name, ast[it].origin)),
        StmtKind::Declare(it) => {
            let node = &ast[it];
            let is_private = matches!(node.qualifiers.storage, Storage::Global | Storage::Shared)
                && !node.qualifiers.layout.has(LayoutKey::ConstantId);
            if node.name.is_none() {
                fixed.extend(ast.block_members(it).iter().map(|member| member.name));
            } else if is_private && node.builtin.is_none() {
                free.push((Declared::Variable(it), node.name, node.origin));
            } else {
                fixed.push(node.name);
            }
            node.specifier
        }
        StmtKind::Syntax(syntax) => Some(syntax.specifier()),
        _ => None,
    };
    if let Some(BaseType::Record(record)) = specifier.map(|specifier| ast[specifier].base) {
        match (&ast[record], ast[record].id) {
            (block, _) if block.is_block => fixed.push(block.name),
            (record, Some(id)) if !record.name.is_none() => {
                free.push((Declared::Struct(id), record.name, record.origin))
            }
            _ => {}
        }
    }
}
