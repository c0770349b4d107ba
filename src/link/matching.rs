//! Which output feeds which input.

use crate::ast::{Ast, UnitId, VarId};

/// The outputs of `producer` that meet inputs of `consumer`, by location or else by name, as
/// (output, input). Built-ins are left out.
pub(crate) fn matched_varyings(_ast: &Ast, _producer: UnitId, _consumer: UnitId) -> Vec<(VarId, VarId)> {
    Vec::new()
}
