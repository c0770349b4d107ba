//! Gives declarations the qualifiers that other declarations set for them.
//!
//! `layout(std140) uniform;` holds for the blocks after it, and `invariant x;` for a variable before it.
//! No type depends on these, so they are applied once, at the fixed point.

use crate::ast::{Ast, BaseType, SpecifierId, StmtKind, SyntaxStmt, VarId};
use crate::builtins::BuiltinVariable;
use crate::language::LayoutKey;
use crate::resolve::Context;
use crate::types::{Layout, Opaque, QualifierFlags, Storage, Type};

/// The default layouts in force, for the kinds of storage that have one.
#[derive(Default)]
struct DefaultLayouts {
    uniform: Layout,
    buffer: Layout,
    shared: Layout,
    output: Layout,
}

impl DefaultLayouts {
    fn of(&mut self, storage: Storage) -> Option<&mut Layout> {
        match storage {
            Storage::Uniform => Some(&mut self.uniform),
            Storage::Buffer => Some(&mut self.buffer),
            Storage::Shared => Some(&mut self.shared),
            Storage::Out => Some(&mut self.output),
            _ => None,
        }
    }
}

pub(super) fn apply_defaults(cx: &mut Context<'_>) {
    requalify(cx.ast);
    let mut defaults = DefaultLayouts::default();
    if cx.ast.options.webgl && cx.ast[cx.unit()].language.is_es() {
        defaults.uniform.set(LayoutKey::Std140, 0);
    }
    let mut next = cx.ast[cx.ast[cx.unit()].root].first;
    while let Some(stmt) = next {
        next = cx.ast[stmt].next;
        match cx.ast[stmt].kind {
            StmtKind::Syntax(SyntaxStmt::Defaults(specifier)) => {
                if let Some(layout) = defaults.of(cx.ast[specifier].qualifiers.storage) {
                    set_defaults(cx, specifier, layout);
                }
            }
            StmtKind::Declare(variable) if cx.ast[variable].ty.is_some() => {
                let layout = defaults.of(cx.ast[variable].qualifiers.storage);
                inherit(cx, variable, layout.unwrap_or(&mut Layout::default()));
            }
            _ => {}
        }
    }
}

/// Applies each `invariant x;` and `precise x;`.
fn requalify(ast: &mut Ast) {
    for specifier in ast.specifiers.values() {
        for variable in specifier.requalified_variables.iter().flatten() {
            if let Some(variable) = ast.variables.get_mut(*variable) {
                variable.qualifiers.flags |=
                    specifier.qualifiers.flags & (QualifierFlags::INVARIANT | QualifierFlags::PRECISE);
                if variable.builtin == Some(BuiltinVariable::EnableOpacityMicromapEXT) {
                    variable.qualifiers.layout = specifier.qualifiers.layout.clone();
                }
            }
        }
    }
}

/// Applies a declaration such as `layout(std140) uniform;`.
fn set_defaults(cx: &mut Context<'_>, specifier: SpecifierId, defaults: &mut Layout) {
    let unit = cx.unit();
    let written = cx.ast[specifier].qualifiers.layout.clone();
    for (key, value) in written.iter() {
        if key.is_packing()
            || key.is_matrix_order()
            || handle_test(key).is_some()
            || matches!(key, LayoutKey::Stream | LayoutKey::XfbBuffer)
        {
            defaults.set(key, value);
        }
    }
    if let Some(stride) = written.get(LayoutKey::XfbStride) {
        cx.ast[unit].xfb_strides.push((defaults.get(LayoutKey::XfbBuffer).unwrap_or(0), stride));
    }
}

/// Gives a variable the defaults that it does not override, and a block's members its matrix order.
fn inherit(cx: &mut Context<'_>, variable: VarId, defaults: &Layout) {
    let ast = &mut *cx.ast;
    let record = match ast[variable].specifier.map(|specifier| ast[specifier].base) {
        Some(BaseType::Record(record)) if ast[record].is_block => Some(record),
        _ => None,
    };
    let ty = ast.type_of(variable);
    let qualifiers = &mut ast.variables[variable].qualifiers;
    for (key, _) in defaults.iter().filter(|_| record.is_none()) {
        if handle_test(key).is_some_and(|is_handle| ast.types.contains(ty, &is_handle)) {
            qualifiers.layout.inherit(key, 0);
        }
    }
    if record.is_some() || qualifiers.storage == Storage::Out {
        // Push constants are `std430` whatever the default for uniform blocks is.
        let keeps_packing = qualifiers.layout.has(LayoutKey::PushConstant);
        let applies = |key: LayoutKey| !(keeps_packing && key.is_packing()) && handle_test(key).is_none();
        for (key, value) in defaults.iter().filter(|(key, _)| applies(*key)) {
            qualifiers.layout.inherit(key, value);
        }
    }
    let Some((record, id)) = record.and_then(|record| Some((record, ast[record].id?))) else { return };
    let block = ast[variable].qualifiers.clone();
    for index in 0..ast.types[id].members.len().min(ast[record].members.len()) {
        let member = ast[record].members[index];
        if let Some((order, _)) = block.layout.iter().find(|(key, _)| key.is_matrix_order()) {
            ast[member].qualifiers.layout.inherit(order, 0);
        }
        ast.types[id].members[index].qualifiers = ast[member].qualifiers.clone();
    }
    ast.types[id].block = Some(block);
}

/// For a key that says how the host sets a sampler or an image, the types that it is about.
fn handle_test(key: LayoutKey) -> Option<fn(Type) -> bool> {
    match key {
        LayoutKey::BindlessSampler | LayoutKey::BoundSampler => {
            Some(|ty| matches!(ty, Type::Opaque(Opaque::Sampler(_))))
        }
        LayoutKey::BindlessImage | LayoutKey::BoundImage => {
            Some(|ty| matches!(ty, Type::Opaque(Opaque::Image(_))))
        }
        _ => None,
    }
}
