//! Joins stores to the components of a vector, where together they fill it.
//!
//! ```glsl
//! c.rgb = light * 2.0; c.a = 1.0;   // before
//! c = vec4(light * 2.0, 1.0);       // after
//! ```

use smallvec::SmallVec;

use super::context::Context;
use crate::analysis::effects::Effects;
use crate::ast::{Ast, Changes, ExprId, ExprKind, Operands, StmtId, VarId};
use crate::language::Stage;
use crate::rewrite::changed_if;
use crate::support::Order;
use crate::types::Storage;

/// Longer values read better on lines of their own.
const MOST_NODES: usize = 32;

/// `variable.xy = value;`, for components that follow each other.
#[derive(Clone, Copy)]
struct Part {
    stmt: StmtId,
    variable: VarId,
    first: u8,
    width: u8,
    value: ExprId,
}

pub(super) fn merge_components(ast: &mut Ast, context: &mut Context) -> Changes {
    let bodies = context.functions.iter().filter_map(|function| ast[*function].body);
    let starts: Vec<StmtId> =
        bodies.flat_map(|body| ast.all_statements(body)).filter(|stmt| part(ast, *stmt).is_some()).collect();
    let mut changed = false;
    for start in starts {
        changed |= ast.stmts.contains_key(start) && merge(ast, context, start).is_some();
    }
    changed_if(changed, Changes::EXPRESSIONS)
}

fn part(ast: &Ast, stmt: StmtId) -> Option<Part> {
    let (target, value) = ast.as_store(stmt)?;
    let ExprKind::Swizzle(swizzle) = ast[target].kind else { return None };
    let (variable, lanes) = (ast.named_variable(ast[target].operands[0])?, swizzle.components());
    let (first, width) = (lanes[0], lanes.len() as u8);
    lanes.iter().copied().eq(first..first + width).then_some(Part { stmt, variable, first, width, value })
}

fn merge(ast: &mut Ast, context: &Context, start: StmtId) -> Option<()> {
    let variable = part(ast, start)?.variable;
    let (ty, qualifiers) = (ast.type_of(variable), &ast[variable].qualifiers);
    let is_own_output = qualifiers.storage == Storage::Out && ast[context.unit].stage != Stage::TessControl;
    let (mut parts, mut filled) = (SmallVec::<[Part; 4]>::new(), 0);
    let mut next = Some(start);
    while filled < ty.width()? {
        let part = part(ast, next?).filter(|part| part.variable == variable)?;
        (next, filled) = (ast[part.stmt].next, filled + part.width);
        parts.push(part);
    }
    parts.order_by_key(|part| part.first);
    let values: Operands = parts.iter().map(|part| part.value).collect();
    let precision = values.iter().map(|value| ast.carried_precision(*value)).max().flatten();
    let is_independent = |value: &ExprId| {
        !ast.mentions(*value, variable)
            && !context
                .summaries
                .of(ast, *value)
                .intersects(Effects::WRITES | Effects::CALLS | Effects::READS_IN_ORDER)
    };
    let can_merge = parts.len() > 1
        && (is_own_output || ast.read_effect(variable) != Effects::READS_MEMORY)
        && parts.windows(2).all(|pair| pair[0].first + pair[0].width == pair[1].first)
        && values.iter().flat_map(|value| ast.post_order(*value)).nth(MOST_NODES).is_none()
        && values.iter().all(is_independent)
        && (precision.is_none()
            || precision >= qualifiers.precision
            || values.iter().all(|value| ast.survives_low_precision(*value)));
    can_merge.then(|| {
        let whole = ast.construct(ty, &values);
        let store = ast.store(variable, whole);
        ast.insert_before(start, store);
        parts.iter().for_each(|part| ast.delete_stmt(part.stmt));
    })
}
