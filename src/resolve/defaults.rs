//! Gives declarations the qualifiers that other declarations set for them.
//!
//! `layout(std140) uniform;` holds for the blocks after it, and `invariant x;` for a variable before it.
//! No type depends on these, so they are applied once, at the fixed point.

use super::Resolution;
use crate::ast::{BaseType, SpecifierId, StmtKind, SyntaxStmt, VarId};
use crate::language::LayoutKey;
use crate::types::{Layout, Opaque, QualifierFlags, Storage, Type};

/// The kinds of storage that have default layouts.
const DEFAULTED: [Storage; 4] = [Storage::Uniform, Storage::Buffer, Storage::Shared, Storage::Out];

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

impl Resolution<'_> {
    pub(super) fn apply_defaults(&mut self) {
        let requalifying =
            self.ast.specifiers.values().filter(|specifier| !specifier.requalified_variables.is_empty());
        let added: Vec<(VarId, QualifierFlags)> = requalifying
            .flat_map(|specifier| {
                specifier
                    .requalified_variables
                    .iter()
                    .flatten()
                    .map(|variable| (*variable, specifier.qualifiers.flags))
            })
            .collect();
        for (variable, flags) in added {
            if let Some(variable) = self.ast.variables.get_mut(variable) {
                variable.qualifiers.flags |= flags & (QualifierFlags::INVARIANT | QualifierFlags::PRECISE);
            }
        }

        let mut defaults: [Layout; 4] = Default::default();
        let slot = |storage: Storage| DEFAULTED.iter().position(|defaulted| *defaulted == storage);
        let mut next = self.ast[self.ast[self.unit()].root].first;
        while let Some(stmt) = next {
            next = self.ast[stmt].next;
            match self.ast[stmt].kind {
                StmtKind::Syntax(SyntaxStmt::Defaults(specifier)) => {
                    if let Some(slot) = slot(self.ast[specifier].qualifiers.storage) {
                        self.set_defaults(specifier, &mut defaults[slot]);
                    }
                }
                StmtKind::Declare(variable) if self.ast[variable].ty.is_some() => {
                    let layout = slot(self.ast[variable].qualifiers.storage).map(|slot| &defaults[slot]);
                    self.inherit(variable, layout.unwrap_or(&Layout::default()));
                }
                _ => {}
            }
        }
    }

    fn set_defaults(&mut self, specifier: SpecifierId, defaults: &mut Layout) {
        let unit = self.unit();
        let written = self.ast[specifier].qualifiers.layout.clone();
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
            self.ast[unit].xfb_strides.push((defaults.get(LayoutKey::XfbBuffer).unwrap_or(0), stride));
        }
    }

    fn inherit(&mut self, variable: VarId, defaults: &Layout) {
        let ast = &mut *self.ast;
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
}
