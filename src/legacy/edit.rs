//! Searches and edits that several conversions share.

use smallvec::SmallVec;

use super::prelude::*;
use crate::ast::{BlockId, Function, Loop, LoopKind, Variable};
use crate::constant::evaluate;
use crate::source::Name;
use crate::types::{Direction, Layout, Struct, Value};

pub(crate) fn changed(any: bool, changes: Changes) -> Changes {
    if any { changes } else { Changes::empty() }
}

/// The expressions of a unit that `picks`, operands first.
pub(crate) fn find_exprs(ast: &Ast, unit: UnitId, picks: impl Fn(ExprId) -> bool) -> Vec<ExprId> {
    // `for_each` runs the nested walks as plain loops, where `collect` would resume them for each item.
    let mut found = Vec::new();
    ast.all_exprs(ast[unit].root).filter(|expr| picks(*expr)).for_each(|expr| found.push(expr));
    found
}

/// Rewrites the expressions that `picks`, operands first, and then those that this made, until `rewrite`
/// changes none.
pub(crate) fn rewrite_exprs(
    ast: &mut Ast,
    picks: impl Fn(&Ast, UnitId, ExprId) -> bool,
    mut rewrite: impl FnMut(&mut Ast, UnitId, ExprId) -> bool,
) -> Changes {
    let mut changes = Changes::empty();
    for unit in ast.unit_ids() {
        let mut again = true;
        while std::mem::take(&mut again) {
            for expr in find_exprs(ast, unit, |expr| picks(ast, unit, expr)) {
                if ast.exprs.contains_key(expr) && picks(ast, unit, expr) && rewrite(ast, unit, expr) {
                    resolve(ast);
                    (again, changes) = (true, Changes::EXPRESSIONS);
                }
            }
        }
    }
    changes
}

/// The globals of every unit that `picks`.
pub(crate) fn find_globals(ast: &Ast, picks: impl Fn(UnitId, &Variable) -> bool) -> Vec<(UnitId, VarId)> {
    let all = ast.unit_ids().flat_map(|unit| ast.globals(unit).map(move |variable| (unit, variable)));
    all.filter(|(unit, variable)| picks(*unit, &ast[*variable])).collect()
}

pub(crate) fn operand_types(ast: &Ast, expr: ExprId) -> SmallVec<[Type; 4]> {
    ast[expr].operands.iter().map(|operand| ast.ty(*operand)).collect()
}

/// `%`, the shifts and the bitwise operators.
pub(crate) fn is_integer_operator(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Remainder | ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr)
}

/// Whether it passes between two stages, as opposed to a vertex input or a fragment output.
pub(crate) fn is_varying(stage: Stage, storage: Storage) -> bool {
    match storage {
        Storage::In => stage != Stage::Vertex,
        Storage::Out => stage != Stage::Fragment,
        _ => false,
    }
}

/// Whether the program has a stage that takes several vertices at once.
pub(crate) fn has_vertex_arrays(ast: &Ast) -> bool {
    ast.units
        .iter()
        .any(|unit| matches!(unit.stage, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry))
}

/// The stage whose outputs reach the rasteriser, as far as the program shows.
pub(crate) fn last_before_raster(ast: &Ast) -> Option<UnitId> {
    let last = ast.unit_ids().rfind(|unit| ast[*unit].stage < Stage::Fragment)?;
    (ast[last].stage != Stage::TessControl).then_some(last)
}

/// `ty` with other elements and the same array dimensions.
pub(crate) fn with_innermost(ast: &mut Ast, ty: Type, element: Type) -> Type {
    let sizes: SmallVec<[ArraySize; 2]> = ast.types.dimensions(ty).collect();
    sizes.into_iter().rev().fold(element, |inner, size| ast.types.array(inner, size))
}

pub(crate) fn int(ast: &mut Ast, value: i32) -> ExprId {
    ast.literal(Constant::int(value), Origin::NONE)
}

pub(crate) fn float(ast: &mut Ast, value: f64) -> ExprId {
    ast.literal(Constant::float(value), Origin::NONE)
}

pub(crate) fn boolean(ast: &mut Ast, value: bool) -> ExprId {
    ast.literal(Constant::bool(value), Origin::NONE)
}

pub(crate) fn read(ast: &mut Ast, variable: VarId) -> ExprId {
    ast.variable(variable, ast[variable].origin)
}

/// `target = value;`
pub(crate) fn assignment(ast: &mut Ast, target: ExprId, value: ExprId) -> StmtId {
    let assign = ast.assign(target, value);
    ast.expr_stmt(assign)
}

/// Element or member `index` of a `ty`.
pub(crate) fn part(ast: &mut Ast, base: ExprId, ty: Type, index: u32) -> ExprId {
    if let Type::Struct(_) = ty { ast.field(base, index) } else { ast.element(base, index) }
}

/// The types of the elements of an array, or of the members of a struct.
pub(crate) fn part_types(ast: &Ast, ty: Type) -> Vec<Type> {
    match ty {
        Type::Struct(id) => ast.types[id].members.iter().map(|member| member.ty).collect(),
        Type::Array(id) => vec![ast.types[id].0; ast.types.length(ty).unwrap_or(0) as usize],
        _ => Vec::new(),
    }
}

/// The value of an expression that the source may use as a constant.
pub(crate) fn constant_value(ast: &Ast, expr: ExprId) -> Option<Constant> {
    (ast[expr].constness == Constness::Constant).then(|| evaluate(ast, expr))?
}

pub(crate) fn constant_integer(ast: &Ast, expr: ExprId) -> Option<i128> {
    constant_value(ast, expr)?.as_integer()
}

pub(crate) fn as_number(value: Value) -> f64 {
    match value.convert(Scalar::Double) {
        Value::Float(number) => number,
        _ => f64::NAN,
    }
}

/// Replaces a constant expression by its value, so that it stays one in the target.
pub(crate) fn fold(ast: &mut Ast, expr: ExprId) -> bool {
    let Some(value) = constant_value(ast, expr) else { return false };
    let literal = ast.literal(value, ast[expr].origin);
    ast.replace_expr(expr, literal);
    true
}

/// Declares a global after the others, and before any code that could name it.
pub(crate) fn add_global(
    ast: &mut Ast,
    unit: UnitId,
    name: Name,
    ty: Type,
    qualifiers: Qualifiers,
    origin: Origin,
) -> VarId {
    let variable = ast.variables.insert(Variable::new(name, ty, qualifiers, origin));
    let (declaration, root) = (ast.declare(variable, None), ast[unit].root);
    let is_code = |stmt: &StmtId| match ast[*stmt].kind {
        StmtKind::Declare(other) => {
            ast[other].initializer.is_some_and(|it| ast[it].constness == Constness::Runtime)
        }
        _ => true,
    };
    let anchor = ast.statements(root).find(is_code);
    match anchor {
        Some(anchor) => ast.insert_before(anchor, declaration),
        None => ast.append(root, declaration),
    }
    variable
}

/// Declares a global just before `beside`, with its origin and the flags that outlive a change of shape.
pub(crate) fn add_beside(
    ast: &mut Ast,
    beside: VarId,
    name: Name,
    ty: Type,
    qualifiers: Qualifiers,
) -> VarId {
    let kept = VariableFlags::KEEP
        | VariableFlags::ASSIGNED_LOCATION
        | VariableFlags::ASSIGNED_BINDING
        | VariableFlags::OWN_NAME
        | VariableFlags::SIZED_BY_STAGE
        | VariableFlags::STATICALLY_READ
        | VariableFlags::STATICALLY_WRITTEN;
    let variable = Variable {
        flags: ast[beside].flags & kept,
        ..Variable::new(name, ty, qualifiers, ast[beside].origin)
    };
    let variable = ast.variables.insert(variable);
    let declaration = ast.declare(variable, None);
    if let Some(anchor) = ast[beside].declaration {
        ast.insert_before(anchor, declaration);
    }
    variable
}

/// Deletes a global or a built-in that has no uses left.
pub(crate) fn remove_global(ast: &mut Ast, unit: UnitId, variable: VarId) {
    if let Some(declaration) = ast[variable].declaration {
        ast.delete_stmt(declaration);
    }
    ast[unit].builtins.retain(|other| *other != variable);
    ast.variables.remove(variable);
}

/// Makes an input or output a plain global, for code that copies it from or to what replaces it.
pub(crate) fn make_private(ast: &mut Ast, variable: VarId) {
    let precision = ast[variable].qualifiers.precision;
    ast[variable].qualifiers = Qualifiers { precision, ..Qualifiers::new(Storage::Global) };
    ast[variable].flags = VariableFlags::GENERATED;
}

/// A plain global that takes over the uses of a built-in.
pub(crate) fn private_copy(ast: &mut Ast, unit: UnitId, builtin: VarId, name: &str) -> VarId {
    let (name, qualifiers) = (ast.names.intern(name), ast[builtin].qualifiers.clone());
    let copy = add_global(ast, unit, name, ast.type_of(builtin), qualifiers, ast[builtin].origin);
    make_private(ast, copy);
    ast.redirect_uses(builtin, copy);
    copy
}

pub(crate) fn main_body(ast: &Ast, unit: UnitId) -> Option<BlockId> {
    ast[ast.main(unit)?].body
}

/// Puts statements at the start of `main`.
pub(crate) fn at_entry(ast: &mut Ast, unit: UnitId, statements: &[StmtId]) {
    let Some(body) = main_body(ast, unit) else { return };
    for stmt in statements.iter().rev() {
        ast.prepend(body, *stmt);
    }
}

/// Puts what `build` makes wherever a stage hands over its outputs: at each end of `main`, or before each
/// vertex that a geometry stage emits.
pub(crate) fn at_exit(ast: &mut Ast, unit: UnitId, mut build: impl FnMut(&mut Ast) -> Vec<StmtId>) {
    let Some(body) = main_body(ast, unit) else { return };
    let is_return = |ast: &Ast, stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Return(_));
    let mut insert = |ast: &mut Ast, anchor: Option<StmtId>| {
        for stmt in build(ast) {
            match anchor {
                Some(anchor) => ast.insert_before(anchor, stmt),
                None => ast.append(body, stmt),
            }
        }
    };
    if ast[unit].stage == Stage::Geometry {
        let emits =
            |expr: ExprId| matches!(ast[expr].kind, ExprKind::Builtin(Op::EmitVertex | Op::EmitStreamVertex));
        for emit in find_exprs(ast, unit, emits) {
            let anchor = ast.expose(emit, &Summaries::default());
            insert(ast, Some(anchor));
        }
        return;
    }
    for anchor in ast.all_statements(body).filter(|stmt| is_return(ast, *stmt)).collect::<Vec<StmtId>>() {
        insert(ast, Some(anchor));
    }
    if !ast[body].last.is_some_and(|last| is_return(ast, last)) {
        insert(ast, None);
    }
}

pub(crate) fn add_parameter(
    ast: &mut Ast,
    name: &str,
    ty: Type,
    precision: Option<Precision>,
    direction: Direction,
) -> VarId {
    let parameter = ast.temporary(name, ty, precision, Origin::NONE);
    ast[parameter].qualifiers.storage = Storage::Parameter(direction);
    parameter
}

/// Defines a function with the result and origin of `like`.
pub(crate) fn add_function(
    ast: &mut Ast,
    unit: UnitId,
    name: Name,
    like: FnId,
    parameters: &[VarId],
    body: BlockId,
) -> FnId {
    let Function { result, result_precision, precise, origin, .. } = ast[like];
    let parameters = SmallVec::from_slice(parameters);
    let function =
        Function { name, parameters, result, result_precision, precise, origin, ..Function::default() };
    let function = ast.functions.insert(function);
    ast.set_body(function, body);
    let definition = ast.add_stmt(StmtKind::Function(function), origin);
    ast.append(ast[unit].root, definition);
    function
}

/// `for (int index = 0; index < count; index++) body`, which every target takes.
pub(crate) fn counted_loop(ast: &mut Ast, index: VarId, count: u32, body: BlockId) -> Loop {
    let (zero, count) = (int(ast, 0), int(ast, count as i32));
    let declaration = ast.declare(index, Some(zero));
    let (tested, stepped) = (read(ast, index), read(ast, index));
    Loop {
        kind: LoopKind::For,
        init: Some(ast.add_block(&[declaration])),
        condition: Some(ast.binary(BinaryOp::Less, tested, count)),
        step: Some(ast.unary(UnaryOp::PostIncrement, stepped)),
        body,
    }
}

/// Declares a local before `anchor`.
pub(crate) fn add_local(ast: &mut Ast, name: &str, ty: Type, value: Option<ExprId>, anchor: StmtId) -> VarId {
    let variable = ast.temporary(name, ty, None, ast[anchor].origin);
    let declaration = ast.declare(variable, value);
    ast.insert_before(anchor, declaration);
    variable
}

/// Takes an exposed expression out of `anchor`, and leaves `standin` in its place. Without one, its value
/// must be unused.
pub(crate) fn extract(ast: &mut Ast, expr: ExprId, standin: Option<ExprId>) {
    ast.wrap_expr(expr, |ast, _| standin.unwrap_or_else(|| boolean(ast, false)));
}

/// Whether an expression is all of the statement `anchor`, so that its value is unused.
pub(crate) fn is_statement(ast: &Ast, expr: ExprId, anchor: StmtId) -> bool {
    ast[anchor].kind == StmtKind::Expr(expr)
}

/// Makes it cheap and safe to copy an operand of `expr`, by moving it to a local if need be.
pub(crate) fn repeatable(ast: &mut Ast, expr: ExprId, index: usize) -> ExprId {
    let operand = ast[expr].operands[index];
    let is_simple = |part: ExprId| {
        use ExprKind::*;
        matches!(ast[part].kind, Constant(_) | Variable(_) | Field(_) | Swizzle(_) | Index)
    };
    if !ast.subexpressions(operand).all(is_simple) {
        ast.hoist(operand, "value", &Summaries::default());
    }
    ast[expr].operands[index]
}

/// Rewrites `a += b` as `a = a + b`, and evaluates the indices of `a` once.
pub(crate) fn expand_compound(ast: &mut Ast, expr: ExprId, op: BinaryOp) {
    let inputs = ast.path_inputs(ast[expr].operands[0]);
    if inputs.iter().any(|input| ast.has_side_effects(*input)) {
        for input in inputs {
            ast.hoist(input, "index", &Summaries::default());
        }
    }
    let (target, value) = (ast[expr].operands[0], ast[expr].operands[1]);
    let old = ast.copy_expr(target);
    let new = ast.add_expr(ExprKind::Binary(op), &[old, value], ast[expr].origin);
    ast.rewrite_expr(expr, ExprKind::Assign(None), &[target, new]);
}

/// Gives an expression another operation and keeps its operands.
pub(crate) fn change_kind(ast: &mut Ast, expr: ExprId, kind: ExprKind) {
    ast.set_kind(expr, kind);
    ast.invalidate(expr);
}

/// The constant that an array is indexed by where it stands, if it is.
pub(crate) fn constant_index(ast: &Ast, array: ExprId) -> Option<u32> {
    let element = ast.parent_expr(array).filter(|parent| ast[*parent].kind == ExprKind::Index)?;
    constant_integer(ast, ast[element].operands[1])?.try_into().ok()
}

/// How many elements an array has in all its dimensions, and 1 for any other type.
pub(crate) fn element_count(ast: &Ast, ty: Type) -> u32 {
    let arrays =
        std::iter::successors(Some(ty), |ty| Some(ast.types.as_array(*ty)?.0)).filter(|ty| ty.is_array());
    arrays.fold(1, |count, array| count.saturating_mul(ast.types.length(array).unwrap_or(1)))
}

/// Edits the layout of a variable, and the copy that a block's type has of it.
pub(crate) fn edit_layout(ast: &mut Ast, variable: VarId, mut edit: impl FnMut(&mut Layout)) {
    edit(&mut ast[variable].qualifiers.layout);
    if let Some(block) = ast.types.block_of(ast.type_of(variable))
        && let Some(qualifiers) = &mut ast.types[block].block
    {
        edit(&mut qualifiers.layout);
    }
}

/// Edits the qualifiers of a variable and, for a block, those of its type and its members.
pub(crate) fn edit_qualifiers(ast: &mut Ast, variable: VarId, mut edit: impl FnMut(&mut Qualifiers)) {
    edit(&mut ast[variable].qualifiers);
    if let Some(block) = ast.types.block_of(ast.type_of(variable)) {
        let Struct { block, members, .. } = &mut ast.types[block];
        block.iter_mut().chain(members.iter_mut().map(|member| &mut member.qualifiers)).for_each(edit);
    }
}
