//! Which variables the source reads and writes, reachably or not.

use crate::ast::{Ast, VarId, VariableFlags};

/// Only the fixed point shows this, since an argument's direction depends on the overload.
pub(super) fn record_static_use(ast: &mut Ast, variables: &[VarId]) {
    for variable in variables.iter().copied() {
        let mut flags = VariableFlags::empty();
        for access in ast.uses(variable).map(|expr| ast.access(expr)) {
            if access.writes() {
                flags |= VariableFlags::STATICALLY_WRITTEN;
            }
            if access.reads() {
                flags |= VariableFlags::STATICALLY_READ;
            }
        }
        ast[variable].flags |= flags;
    }
}
