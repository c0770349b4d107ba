//! Gives `gl_InstanceID` its meaning where a shader cannot read the draw's first instance.
//!
//! ```glsl
//! offsets[gl_InstanceID];                      // before
//! offsets[gl_InstanceIndex - base_instance];   // after, with a uniform that the host sets
//! ```

use crate::ast::{Ast, BinaryOp, Changes, ExprId, ExprKind, UnitId};
use crate::builtins::BuiltinVariable;
use crate::interface::Purpose;
use crate::interface::Record;
use crate::lower::resources::gather_uniforms::unused_name;
use crate::rewrite::add_global;
use crate::types::{Qualifiers, Storage, Type};

pub(crate) fn subtract_base_instance(ast: &mut Ast, record: &mut Record) -> Changes {
    let unit = UnitId(0);
    let spellings = [BuiltinVariable::InstanceID, BuiltinVariable::InstanceIDARB];
    let uses: Vec<ExprId> =
        spellings.iter().filter_map(|it| ast.find_builtin(unit, *it)).flat_map(|it| ast.uses(it)).collect();
    let Some(origin) = uses.first().map(|first| ast[*first].origin) else { return Changes::empty() };
    let Some(index) = ast.builtin_variable(unit, BuiltinVariable::InstanceIndex) else {
        return Changes::empty();
    };
    let name = unused_name(ast, "base_instance");
    let base = add_global(ast, unit, name, Type::INT, Qualifiers::new(Storage::Uniform), origin);
    record.note(base).purpose = Some(Purpose::BaseInstance);
    for expr in uses {
        let operands = [index, base].map(|variable| ast.variable(variable, ast[expr].origin));
        ast.rewrite_expr(expr, ExprKind::Binary(BinaryOp::Subtract), &operands);
    }
    Changes::INTERFACE
}
