//! Finds the parts of buffers and shared variables that atomic functions work on.

use rustc_hash::FxHashSet;

use super::Root;
use crate::lower::prelude::*;
use crate::types::StructId;

/// An array or a vector is atomic as a whole, and so is a member wherever its struct stands in such a root.
#[derive(Default)]
pub(super) struct Atomics {
    roots: FxHashSet<Root>,
    members: FxHashSet<(StructId, u32)>,
}

impl Atomics {
    pub fn find(ast: &Ast) -> Atomics {
        let mut atomics = Atomics::default();
        let is_atomic = |kind| matches!(kind, ExprKind::Builtin(op) if op.is_memory_atomic());
        for call in ast.exprs.values().filter(|expr| is_atomic(expr.kind)) {
            let path =
                || std::iter::successors(Some(call.operands[0]), |part| ast[*part].operands.first().copied());
            atomics.roots.extend(path().find_map(|part| Root::starting_at(ast, part)));
            atomics.members.extend(path().find_map(|part| match ast[part].kind {
                ExprKind::Field(index) => match ast.ty(ast[part].operands[0]) {
                    Type::Struct(id) => Some((id, index)),
                    _ => None,
                },
                _ => None,
            }));
        }
        atomics
    }

    pub fn is_in(&self, root: Root) -> bool {
        self.roots.contains(&root)
    }

    pub fn is_member(&self, id: StructId, index: usize) -> bool {
        self.members.contains(&(id, index as u32))
    }
}
