//! Gives the parameters of an inlined body their values, as a call would.
//!
//! ```glsl
//! grow(cells[i++], step);                       // before: `grow(inout float value, float by)`
//!
//! int index = i++; float value = cells[index];  // after: `by` is `step` itself, which the body cannot change
//! ...
//! cells[index] = value;
//! ```

use smallvec::SmallVec;

use super::context::Context;
use crate::analysis::effects::{Effects, Footprint};
use crate::ast::{Ast, ExprId, ExprKind, FnId, StmtId, VarId};
use crate::types::{Direction, QualifierFlags, Storage};

/// A part of a variable, such as `light.color.rgb`, is written out up to this often. Past that, a name is better.
const MOST_REPEATS: usize = 3;

/// How each parameter of one call gets its value.
pub(super) struct Bindings {
    /// For each, whether the body can use the argument itself, with no copy.
    by_reference: SmallVec<[bool; 4]>,
    call: Footprint,
}

impl Bindings {
    /// `None` if an argument needs a copy that the language cannot make, as an image does to become `coherent`.
    pub fn plan(ast: &Ast, context: &Context, call: ExprId, callee: FnId) -> Option<Bindings> {
        let (arguments, footprint) = (&ast[call].operands, Footprint::new(ast, &context.summaries, call));
        let bind = |(index, (argument, parameter)): (usize, (&ExprId, &VarId))| {
            let (argument, parameter) = (*argument, *parameter);
            let can_copy = context.can_copy(ast, ast.ty(argument));
            let reads_well = match ast.operand_direction(call, index) {
                Direction::In => {
                    ast.named_variable(argument).is_some()
                        || ast.ty(argument).scalar().is_none()
                        || ast[parameter].uses.count() <= MOST_REPEATS
                }
                _ => !matches!(ast[argument].kind, ExprKind::Swizzle(_)),
            };
            let is_candidate = reads_well
                && ast.is_plain(parameter)
                && ast[argument].precision == ast[parameter].qualifiers.precision;
            let is_safe = |root: VarId| match ast.operand_direction(call, index) {
                Direction::In => {
                    ast.read_effect(root) != Effects::READS_MEMORY
                        && !ast.is_written(parameter)
                        && ast.path_inputs(argument).iter().all(|index| ast[*index].operands.is_empty())
                        && !Footprint::new(ast, &context.summaries, argument).conflicts_with(&footprint)
                }
                _ => is_unaliased(ast, call, root),
            };
            let by_reference = ast.is_opaque_value(argument)
                && !ast.is_written(parameter)
                && ast.added_access_qualifiers(parameter, argument).is_empty()
                || is_candidate && ast.root_variable(argument).is_some_and(is_safe);
            (by_reference || can_copy && !ast.is_opaque_value(argument)).then_some(by_reference)
        };
        let by_reference =
            arguments.iter().zip(&ast[callee].parameters).enumerate().map(bind).collect::<Option<_>>()?;
        Some(Bindings { by_reference, call: footprint })
    }

    /// Evaluates the arguments before `anchor`, and gives the statements that copy results out.
    pub fn apply(
        &self,
        ast: &mut Ast,
        context: &Context,
        call: ExprId,
        parameters: &[VarId],
        anchor: StmtId,
    ) -> SmallVec<[StmtId; 2]> {
        let mut copies_out = SmallVec::new();
        for (index, parameter) in parameters.iter().copied().enumerate() {
            let direction = ast.operand_direction(call, index);
            if self.by_reference[index] || direction != Direction::In {
                for input in ast.path_inputs(ast[call].operands[index]) {
                    if !self.is_stable(ast, context, input) {
                        ast.spill(input, "index", anchor);
                    }
                }
            }
            let argument = ast[call].operands[index];
            if self.by_reference[index] {
                refer(ast, parameter, argument);
                continue;
            }
            let value = match direction {
                Direction::In => Some(argument),
                Direction::InOut => Some(ast.copy_expr(argument)),
                Direction::Out => None,
            };
            let declaration = ast.declare(parameter, value);
            ast.insert_before(anchor, declaration);
            if direction != Direction::In {
                let value = ast.variable(parameter, ast[argument].origin);
                let assignment = ast.assign(argument, value);
                copies_out.push(ast.expr_stmt(assignment));
            }
        }
        for parameter in parameters {
            if ast[*parameter].name.is_none() {
                ast[*parameter].name = ast.names.intern("unused");
            }
            let qualifiers = &mut ast[*parameter].qualifiers;
            (qualifiers.storage, qualifiers.flags) =
                (Storage::Local, qualifiers.flags - QualifierFlags::CONST);
        }
        copies_out
    }

    /// Whether an index has the same value throughout the call.
    fn is_stable(&self, ast: &Ast, context: &Context, index: ExprId) -> bool {
        let footprint = Footprint::new(ast, &context.summaries, index);
        !footprint.effects.intersects(
            Effects::WRITES
                | Effects::READS_MEMORY
                | Effects::CONVERGENT
                | Effects::READS_TEXTURE
                | Effects::CALLS,
        ) && !footprint.conflicts_with(&self.call)
    }
}

/// Whether a call can reach a variable through one argument alone. Only the caller can name its local.
pub(super) fn is_unaliased(ast: &Ast, call: ExprId, variable: VarId) -> bool {
    ast.read_effect(variable) == Effects::READS_LOCAL
        && ast.subexpressions(call).filter(|expr| ast.named_variable(*expr) == Some(variable)).count() == 1
}

fn refer(ast: &mut Ast, parameter: VarId, argument: ExprId) {
    for name in ast.uses(parameter).collect::<SmallVec<[ExprId; 8]>>() {
        let copy = ast.copy_expr(argument);
        ast.replace_expr(name, copy);
    }
}
