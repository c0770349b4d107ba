//! Adds qualified variables where the text would compute at a lower precision than the source did.
//!
//! ```glsl
//! mediump float f = fract(phase + 4096.0);   // before: the literal was a `highp` variable
//!
//! highp float wide = 4096.0;                 // after
//! mediump float f = fract(phase + wide);
//! ```
//!
//! In text an operation has the precision of its operands, and a literal has none. So folding a `highp`
//! variable, or inlining a `highp` parameter, lowers what is computed from it. One operand at the recorded
//! precision is enough to raise the operation again.
//!
//! It also gives a uniform one precision in all stages, without which ES does not link them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::qualifiers::full_precision;
use crate::analysis::effects::Summaries;
use crate::ast::{
    Ast, BinaryOp, Changes, Constness, ExprId, ExprKind, StmtId, StmtKind, UnaryOp, UnitId, VarId,
};
use crate::source::Name;
use crate::types::{Direction, Precision, QualifierFlags, Scalar, Storage, StructId, Type, Value};

pub(crate) fn restore_precision(ast: &mut Ast) -> Changes {
    let mut changes = Changes::empty();
    if !ast.units.iter().any(|unit| unit.language.is_es() || unit.language.is_vulkan()) {
        return changes;
    }
    if ast.units.len() > 1 && ast.units[0].language.is_es() {
        changes |= match_uniforms(ast);
    }
    let is_reduced = |precision| matches!(precision, Some(Precision::Low | Precision::Medium));
    if !ast.exprs.values().any(|expr| is_reduced(expr.precision)) {
        return changes;
    }
    for unit in ast.unit_ids() {
        let mut finder = Finder { ast, unit, full: full_precision(ast, unit), raises: Vec::new() };
        for body in ast.definitions(unit).filter_map(|function| ast[function].body) {
            ast.all_statements(body).for_each(|stmt| finder.statement(stmt));
        }
        for (operand, precision) in finder.raises {
            raise(ast, unit, operand, precision);
            changes |= Changes::VARIABLES | Changes::EXPRESSIONS | Changes::STATEMENTS;
        }
    }
    changes
}

type Precisions = SmallVec<[Option<Precision>; 16]>;

struct Finder<'a> {
    ast: &'a Ast,
    unit: UnitId,
    full: Precision,
    /// Operands that need a variable of this precision, in the order of evaluation.
    raises: Vec<(ExprId, Precision)>,
}

fn has_precision(ast: &Ast, ty: Type) -> bool {
    let ty = ast.types.innermost(ty);
    ty.is_opaque() || matches!(ty.scalar(), Some(Scalar::Float | Scalar::Int | Scalar::Uint))
}

/// Whether a constant keeps its value at a precision, on any device.
fn survives(components: &[Value], precision: Precision) -> bool {
    components.iter().all(|value| match (*value, precision) {
        (Value::Float(value), Precision::Low) => value.abs() < 2.0 && (value * 256.0).fract() == 0.0,
        (Value::Float(value), _) => value.abs() < 16384.0 && half::f16::from_f64(value).to_f64() == value,
        (value, _) => {
            value.as_integer().is_none_or(|value| value.abs() < [256, 1024, 1024][precision as usize])
        }
    })
}

impl Finder<'_> {
    fn statement(&mut self, stmt: StmtId) {
        let ast = self.ast;
        for root in ast.root_exprs(stmt) {
            let mut stack = Precisions::new();
            for expr in ast.post_order(root) {
                let first = stack.len() - ast[expr].operands.len();
                self.check(expr, &mut stack[first..]);
                let result = self.result(expr, &stack[first..]);
                stack.truncate(first);
                stack.push(result);
            }
        }
    }

    /// The precision of a value in text, from those of its operands.
    fn result(&self, expr: ExprId, operands: &[Option<Precision>]) -> Option<Precision> {
        let ast = self.ast;
        let declared = |precision: Option<Precision>| Some(precision.unwrap_or(self.full));
        match ast[expr].kind {
            _ if !has_precision(ast, ast.ty(expr)) => None,
            ExprKind::Variable(variable) => declared(ast[variable].qualifiers.precision),
            ExprKind::Call(function) => declared(ast[function].result_precision),
            ExprKind::Field(index) => match ast.ty(ast[expr].operands[0]) {
                Type::Struct(id) | Type::Reference(id) => {
                    declared(ast.types[id].members[index as usize].qualifiers.precision)
                }
                _ => None,
            },
            ExprKind::Assign(_) | ExprKind::Index => operands[0],
            ExprKind::Sequence => operands[operands.len() - 1],
            ExprKind::Length | ExprKind::SubroutineCall => None,
            _ => self.operation(expr, operands),
        }
    }

    /// The precision that an operation works at.
    fn operation(&self, expr: ExprId, operands: &[Option<Precision>]) -> Option<Precision> {
        match self.ast[expr].kind {
            ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => operands[0],
            ExprKind::Builtin(op) => op.result_precision(operands),
            _ => operands.iter().copied().max().flatten(),
        }
    }

    /// Raises one operand of an operation that would work at too low a precision.
    fn check(&mut self, expr: ExprId, operands: &mut [Option<Precision>]) {
        let (ast, node) = (self.ast, &self.ast[expr]);
        // What only moves or compares values loses nothing, unless a constant does not fit.
        let rounds = match node.kind {
            ExprKind::Binary(op) | ExprKind::Assign(Some(op)) => !op.is_comparison(),
            ExprKind::Unary(UnaryOp::BitNot) | ExprKind::Builtin(_) => true,
            ExprKind::Construct(ty) if ty.scalar().is_some() => false,
            ExprKind::Select => false,
            _ => return,
        };
        // With no qualified operand, as in `float(flag) * 0.1`, it may fall to the default.
        let found = self.operation(expr, operands).unwrap_or(Precision::Medium);
        if found >= self.full {
            return;
        }
        let recorded: Precisions = node.operands.iter().map(|operand| ast[*operand].precision).collect();
        let wanted = self.operation(expr, &recorded).max(node.precision).min(Some(self.full));
        let Some(wanted) = wanted.filter(|wanted| *wanted > found && node.constness == Constness::Runtime)
        else {
            return;
        };
        let constant = |index: usize| ast.constant(node.operands[index]);
        let fits = |index| constant(index).is_none_or(|constant| survives(&constant.components, found));
        if !rounds && (0..operands.len()).all(fits) {
            return;
        }
        let helps = |index: &usize| {
            let mut raised = Precisions::from_slice(operands);
            raised[*index] = Some(wanted);
            self.operation(expr, &raised) >= Some(wanted) && self.may_replace(expr, *index)
        };
        // A constant is best, as it can be declared anywhere.
        if let Some(index) = (0..operands.len()).filter(helps).min_by_key(|index| constant(*index).is_none())
        {
            operands[index] = Some(wanted);
            self.raises.push((node.operands[index], wanted));
        }
    }

    fn may_replace(&self, expr: ExprId, index: usize) -> bool {
        let (ast, language) = (self.ast, &self.ast[self.unit].language);
        let operand = ast[expr].operands[index];
        let is_fixed = match ast[expr].kind {
            ExprKind::Builtin(op) => {
                let types: SmallVec<[Type; 4]> =
                    ast[expr].operands.iter().map(|operand| ast.ty(*operand)).collect();
                op.needs_variable(index) || op.needs_constant(index, &types, language)
            }
            _ => false,
        };
        !is_fixed
            && ast.ty(operand).scalar().is_some()
            && has_precision(ast, ast.ty(operand))
            && ast.operand_direction(expr, index) == Direction::In
            && (ast.constant(operand).is_some() || !must_stay_constant(ast, self.unit, operand))
    }
}

/// Whether ES 1.00 may allow only constants and loop indices there: in an index, or in a loop's header.
fn must_stay_constant(ast: &Ast, unit: UnitId, expr: ExprId) -> bool {
    let is_index = |inner: ExprId| {
        ast.parent_expr(inner)
            .is_some_and(|outer| ast[outer].kind == ExprKind::Index && ast[outer].operands[1] == inner)
    };
    ast[unit].language.version.number == 100
        && (std::iter::successors(Some(expr), |inner| ast.parent_expr(*inner)).any(is_index)
            || ast
                .enclosing_stmt(expr)
                .is_some_and(|stmt| matches!(ast[ast.declaration_anchor(stmt)].kind, StmtKind::Loop(_))))
}

fn raise(ast: &mut Ast, unit: UnitId, operand: ExprId, precision: Precision) {
    let name = ["narrow", "medium", "wide"][precision as usize];
    let variable = match (ast[operand].kind, ast.enclosing_stmt(operand)) {
        (ExprKind::Constant(value), Some(stmt)) => {
            // Not `const` where it need not be, since drivers have been known to fold the precision away.
            let is_const = must_stay_constant(ast, unit, operand);
            let variable = ast.spill(operand, name, ast.declaration_anchor(stmt));
            if is_const {
                ast[variable].qualifiers.flags |= QualifierFlags::CONST;
                ast[variable].value = Some(value);
            }
            variable
        }
        _ => ast.hoist(operand, name, &Summaries::default()),
    };
    ast[variable].qualifiers.precision = Some(precision);
}

/// Where a precision qualifier is kept.
#[derive(Clone, Copy)]
enum Qualified {
    Variable(VarId),
    Member(StructId, usize),
}

impl Qualified {
    fn precision(self, ast: &mut Ast) -> &mut Option<Precision> {
        match self {
            Qualified::Variable(variable) => &mut ast[variable].qualifiers.precision,
            Qualified::Member(id, index) => &mut ast.types[id].members[index].qualifiers.precision,
        }
    }
}

/// Gives each uniform the highest of its precisions that all its stages have.
fn match_uniforms(ast: &mut Ast) -> Changes {
    // Each with its stage's full precision, and the names of its struct and itself.
    let mut places: Vec<(Qualified, Precision, (Name, Name))> = Vec::new();
    for unit in ast.unit_ids() {
        let full = full_precision(ast, unit);
        let mut seen = vec![false; ast.types.struct_count()];
        let uniforms =
            ast.globals(unit).filter(|variable| ast[*variable].qualifiers.storage == Storage::Uniform);
        let mut stack: Vec<_> = uniforms
            .map(|variable| {
                (Qualified::Variable(variable), ast.type_of(variable), (Name::NONE, ast[variable].name))
            })
            .collect();
        while let Some((place, ty, key)) = stack.pop() {
            match ast.types.innermost(ty) {
                Type::Struct(id) if !std::mem::replace(&mut seen[id.0 as usize], true) => {
                    let members = ast.types[id].members.iter().enumerate();
                    stack.extend(members.map(|(index, member)| {
                        (Qualified::Member(id, index), member.ty, (ast.types[id].name, member.name))
                    }));
                }
                _ if has_precision(ast, ty) => places.push((place, full, key)),
                _ => {}
            }
        }
    }
    let mut agreed: FxHashMap<(Name, Name), (Precision, Precision)> = FxHashMap::default();
    for (place, full, key) in &places {
        let own = place.precision(ast).unwrap_or(*full);
        let (highest, cap) = agreed.entry(*key).or_insert((own, *full));
        (*highest, *cap) = (own.max(*highest), (*full).min(*cap));
    }
    let mut changes = Changes::empty();
    for (place, full, key) in places {
        let (precision, (highest, cap)) = (place.precision(ast), agreed[&key]);
        if precision.unwrap_or(full) != highest.min(cap) || full != Precision::High && precision.is_none() {
            *precision = Some(highest.min(cap));
            changes = Changes::INTERFACE;
        }
    }
    changes
}
