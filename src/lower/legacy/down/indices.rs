//! Indexes by selection where the target demands a constant index.
//!
//! ```glsl
//! color = palette[n];                                                    // before
//!
//! vec4 selected;                                                         // after
//! for (int k = 0; k < 16; k++) if (k == n) selected = palette[k];
//! color = selected;
//! ```
//!
//! Appendix A of ES 1.00 allows constants and loop indices, and any index into a uniform of the vertex stage.
//! Later versions demand a constant for samplers, blocks and outputs, so there each element has its own `if`.
//! Where the element is written or is opaque, what is selected is the whole operation on it.

use rustc_hash::FxHashSet;

use crate::ast::Substitution;
use crate::lower::prelude::*;
use crate::support::deeper;
use crate::types::Direction;

/// Up to this many elements, an `if` for each is shorter than a loop.
const SHORT: u32 = 4;

/// The most elements that get an `if` each.
const LONGEST: u32 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Demand {
    Constant(Feature),
    ConstantOrLoopIndex,
    /// Each resource of an array is bound by itself, or a component is stored to.
    Choice,
}

pub(crate) fn select_elements(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let picks = |ast: &Ast, unit, expr| unmet_demand(ast, to, unit, expr).is_some();
    let mut budgets = vec![ast.options.limits.inlining_growth; ast.units.len()];
    rewrite_exprs(ast, picks, |ast, unit, expr| {
        let length = ast.types.length(ast.ty(ast[expr].operands[0]));
        let (Some(demand), Some(length)) = (unmet_demand(ast, to, unit, expr), length) else { return false };
        let is_unrolled = length <= SHORT || demand != Demand::ConstantOrLoopIndex;
        let cost = if is_unrolled { length as usize } else { 1 };
        let budget = &mut budgets[unit.0 as usize];
        if is_unrolled && length > LONGEST || cost > *budget {
            return false;
        }
        *budget -= cost;
        select(ast, to, expr, length, is_unrolled)
    })
}

/// What the target demands of this index, if it is one that does not meet the demand.
pub(crate) fn unmet_demand(ast: &Ast, to: &Converter<'_>, unit: UnitId, expr: ExprId) -> Option<Demand> {
    let (ExprKind::Index, &[base, index]) = (ast[expr].kind, &ast[expr].operands[..]) else { return None };
    if ast[index].constness == Constness::Constant {
        return None;
    }
    let (ty, stage) = (ast.ty(expr), ast[unit].stage);
    let storage = ast.root_variable(base).map(|root| ast[root].qualifiers.storage);
    if to.lacks(Ability::GlslOperators) || to.lacks(Ability::ResourceArrays) {
        let stays =
            ast.root_variable(base).is_some_and(|root| ast[root].flags.contains(VariableFlags::STAYS_ARRAY));
        let mut path = std::iter::successors(Some(base), |it| ast[*it].operands.first().copied());
        let is_part = !ast.ty(base).is_array()
            || storage != Some(Storage::Shared) && path.any(|it| matches!(ast[it].kind, ExprKind::Field(_)));
        let is_stored = || {
            to.lacks(Ability::ComponentIndexStores)
                && (is_part && storage != Some(Storage::Buffer) && ast.access(expr).writes()
                    || storage == Some(Storage::Shared) && ast.ty(base).is_matrix()
                    || picks_among_inputs(ast, stage, base))
        };
        return (ast.is_resource_type(ty) && !stays || is_stored()).then_some(Demand::Choice);
    }
    let holds = |test: fn(Opaque) -> bool| {
        ast.types.contains(ty, &|ty| matches!(ty, Type::Opaque(opaque) if test(opaque)))
    };
    let feature = match storage {
        Some(Storage::Out) if stage == Stage::Fragment && is_color(ast, base) => {
            Some(Feature::DynamicOutputIndexing)
        }
        Some(Storage::Uniform) if ast.types.block_of(ty).is_some() => {
            Some(Feature::DynamicUniformBlockIndexing)
        }
        Some(Storage::Buffer) if ast.types.block_of(ty).is_some() => {
            Some(Feature::DynamicBufferBlockIndexing)
        }
        _ if to.language.is_es() && holds(|opaque| matches!(opaque, Opaque::Image(_))) => {
            Some(Feature::DynamicImageIndexing)
        }
        _ if holds(|opaque| matches!(opaque, Opaque::Sampler(_) | Opaque::Image(_))) => {
            Some(Feature::DynamicSamplerIndexing)
        }
        _ => None,
    };
    let allows_loop_index = to.lacks(Ability::AnyIndex) && feature != Some(Feature::DynamicOutputIndexing);
    if !allows_loop_index {
        return feature.filter(|feature| to.lacks(*feature)).map(Demand::Constant);
    }
    let is_uniform = storage == Some(Storage::Uniform) && matches!(ast[base].kind, ExprKind::Variable(_));
    let is_free = stage == Stage::Vertex && is_uniform && feature.is_none();
    (!is_free && !is_index_expression(ast, index)).then_some(Demand::ConstantOrLoopIndex)
}

/// Whether the elements are inputs of the stage, or plain copies of them, which FXC sees through.
fn picks_among_inputs(ast: &Ast, stage: Stage, base: ExprId) -> bool {
    /// How many copies are followed, and how many uses of each are looked at.
    const DEPTH: u32 = 3;
    const USES: usize = 64;
    fn is_input(ast: &Ast, expr: ExprId, depth: u32) -> bool {
        if let ExprKind::Construct(_) = ast[expr].kind {
            return deeper(|| ast[expr].operands.first().is_some_and(|it| is_input(ast, *it, depth)));
        }
        ast.root_variable(expr).is_some_and(|root| match ast[root].qualifiers.storage {
            Storage::In => true,
            Storage::Local | Storage::Global if depth > 0 => {
                let stored =
                    ast.uses(root).take(USES).filter_map(|name| match ast[ast.whole_path(name)].parent {
                        Parent::Expr(store, 0) if ast[store].kind == ExprKind::Assign(None) => {
                            Some(ast[store].operands[1])
                        }
                        _ => None,
                    });
                let mut values = stored.chain(ast[root].initializer).peekable();
                values.peek().is_some() && values.all(|value| is_input(ast, value, depth - 1))
            }
            _ => false,
        })
    }
    let picks_vertex = matches!(ast[base].kind, ExprKind::Variable(it) if ast.is_per_vertex(it, stage))
        && !ast.ty(ast.whole_path(base)).is_array();
    ast.ty(base).width().is_none() && !picks_vertex && is_input(ast, base, DEPTH)
}

/// Whether it is a whole fragment output. Compilers treat the components of a vector as they do elements.
fn is_color(ast: &Ast, base: ExprId) -> bool {
    let ExprKind::Variable(output) = ast[base].kind else { return false };
    matches!(
        ast[output].builtin,
        None | Some(BuiltinVariable::FragData | BuiltinVariable::SecondaryFragDataEXT)
    )
}

/// Whether it is made of constants and loop indices. By now a loop has the form of Appendix A, or is refused.
pub(super) fn is_index_expression(ast: &Ast, expr: ExprId) -> bool {
    ast.subexpressions(expr).all(|part| match ast[part].kind {
        ExprKind::Variable(variable) if ast[part].constness != Constness::Constant => {
            ast[variable].declaration.is_some_and(|declaration| ast.is_loop_init(declaration))
        }
        ExprKind::Call(_) | ExprKind::Assign(_) | ExprKind::Sequence => false,
        ExprKind::Unary(op) => !op.writes(),
        _ => true,
    })
}

fn select(ast: &mut Ast, to: &Converter<'_>, element: ExprId, length: u32, is_unrolled: bool) -> bool {
    let path = ast.whole_path(element);
    let names_object = |ast: &Ast, parent: ExprId, index: usize| {
        ast.operand_direction(parent, index) != Direction::In
            || ast.is_opaque_value(ast[parent].operands[index])
            || ast[parent].kind == ExprKind::Length
            || matches!(ast[parent].kind, ExprKind::Builtin(op) if op.needs_variable(index))
    };
    // A texture is used through the `sampler2D(...)` or `nonuniformEXT(...)` around it.
    let around = |part: &ExprId| ast.parent_expr(*part).filter(|outer| ast.is_opaque_value(*outer));
    let path = std::iter::successors(Some(path), around).last().unwrap_or(path);
    let subject = match ast[path].parent {
        Parent::Expr(parent, index) if names_object(ast, parent, index as usize) => parent,
        _ => path,
    };
    if ast.is_opaque_value(subject) || !ast.can_hoist(subject) {
        return false;
    }
    let anchor = ast.expose(subject, &Summaries::default());
    let inputs_of = |(index, operand): (usize, &ExprId)| match names_object(ast, subject, index) {
        true => ast.path_inputs(*operand),
        false => smallvec::smallvec![*operand],
    };
    let inputs: Vec<ExprId> = if subject == path {
        ast.path_inputs(path).to_vec()
    } else {
        ast[subject].operands.iter().enumerate().flat_map(inputs_of).collect()
    };
    pin(ast, to, subject, &inputs, anchor);

    // The statement to guard, with `candidate` in the place of the index.
    let (origin, ty) = (ast[element].origin, ast.ty(subject));
    let (candidate, chosen) = (ast.temporary("k", Type::INT, None, origin), ast[element].operands[1]);
    ast.wrap_expr(chosen, |ast, _| read(ast, candidate));
    let is_whole = is_statement(ast, subject, anchor);
    let result = (!is_whole && ty != Type::Void).then(|| add_local(ast, "selected", ty, None, anchor));
    let standin = result.map(|result| read(ast, result));
    extract(ast, subject, standin);
    let action = match result {
        Some(result) => {
            ast[result].qualifiers.precision = ast[subject].precision;
            ast.store(result, subject)
        }
        None => ast.expr_stmt(subject),
    };
    let chosen = if ast.ty(chosen) == Type::INT { chosen } else { ast.construct(Type::INT, &[chosen]) };
    let tried = read(ast, candidate);
    let matches = ast.binary(BinaryOp::Equal, chosen, tried);
    let guarded = ast.if_stmt(matches, &[action]);
    if is_unrolled {
        unroll(ast, guarded, candidate, length, anchor);
    } else {
        let body = ast.add_block(&[guarded]);
        let header = counted_loop(ast, candidate, length, body);
        let search = ast.add_stmt(StmtKind::Loop(header), origin);
        ast.insert_before(anchor, search);
    }
    if is_whole {
        ast.delete_stmt(anchor);
    }
    true
}

/// Evaluates what `subject` takes before `anchor`, so that it can be repeated.
fn pin(ast: &mut Ast, to: &Converter<'_>, subject: ExprId, inputs: &[ExprId], anchor: StmtId) {
    let written: FxHashSet<VarId> =
        ast.written_operands(subject).filter_map(|target| ast.root_variable(target)).collect();
    let is_quiet = !matches!(ast[subject].kind, ExprKind::Call(_))
        && !inputs.iter().any(|input| ast.has_side_effects(*input));
    for &input in inputs {
        let is_steady = match ast[input].kind {
            ExprKind::Variable(variable) if is_quiet && !written.contains(&variable) => true,
            _ if ast.ty(input).is_array() => false,
            _ => {
                ast[input].constness == Constness::Constant
                    || to.lacks(Ability::AnyIndex) && is_index_expression(ast, input)
            }
        };
        if !is_steady {
            let is_index =
                matches!(ast[input].parent, Parent::Expr(parent, 1) if ast[parent].kind == ExprKind::Index);
            ast.spill(input, if is_index { "index" } else { "value" }, anchor);
        }
    }
}

fn unroll(ast: &mut Ast, guarded: StmtId, candidate: VarId, length: u32, anchor: StmtId) {
    resolve(ast);
    for index in 0..length {
        let (mut with, value) = (Substitution::default(), int(ast, index as i32));
        with.values.insert(candidate, value);
        let copy = ast.copy_stmt(guarded, &mut with);
        ast.insert_before(anchor, copy);
        ast.delete_expr(value);
    }
    ast.delete_stmt(guarded);
    ast.variables.remove(candidate);
}
