//! Leaves only those accesses to reshaped memory that are one expression in the stored types.
//!
//! ```glsl
//! rows[next()] *= 2.0;                       // before, for an array of row-major `mat2`
//!
//! int index = next();                        // after
//! mat2 value = rows[index];
//! value *= 2.0;
//! rows[index][0][0] = value[0][0]; ...
//! ```

use std::rc::Rc;

use super::shapes::{Form, Shape};
use super::{Shapes, starts};
use crate::ast::Access;
use crate::lower::prelude::*;
use crate::support::deeper;

/// What a path has come to.
#[derive(Clone)]
enum View {
    Whole(Rc<Shape>),
    /// A column of a matrix that is stored by rows, or several components of a vector.
    Scattered,
}

impl View {
    fn of(shape: &Rc<Shape>) -> View {
        match &shape.form {
            Form::Wrapped(inner) => View::of(inner),
            _ => View::Whole(shape.clone()),
        }
    }

    /// Member `index`, or any element, column or component, which is a `ty`.
    fn part(&self, index: u32, ty: Type) -> View {
        let View::Whole(shape) = self else { return View::Whole(Shape::same(ty)) };
        match &shape.form {
            Form::Struct(members) => View::of(&members[index as usize].1),
            Form::Array(element) | Form::Scalars(element) => View::of(element),
            Form::Matrix { transposed: true, .. } => View::Scattered,
            Form::Matrix { lines, .. } => View::of(lines).part(index, ty),
            Form::Converted | Form::Widened => {
                View::Whole(Shape::component(ty.scalar().unwrap_or(Scalar::Uint)))
            }
            Form::Same | Form::Wrapped(_) => View::Whole(Shape::same(ty)),
        }
    }

    /// Whether its stored form is an l-value of its own type.
    fn is_direct(&self) -> bool {
        matches!(self, View::Whole(shape) if shape.is_same()
            || matches!(shape.form, Form::Widened) && shape.value.scalar() != Some(Scalar::Bool))
    }

    fn is_one_store(&self) -> bool {
        matches!(self, View::Whole(shape) if matches!(shape.form, Form::Same | Form::Converted | Form::Widened))
    }

    /// Whether reading it names its path more than once.
    fn repeats_path(&self) -> bool {
        let View::Whole(shape) = self else { return true };
        matches!(shape.form, Form::Scalars(_) | Form::Matrix { .. })
    }

    /// Whether it is an array or a struct that cannot be passed as a value.
    fn is_read_by_parts(&self) -> bool {
        matches!(self, View::Whole(shape) if shape.holds_atomics && shape.value.scalar().is_none())
    }
}

pub(super) fn simplify_accesses(ast: &mut Ast, shapes: &Shapes) {
    for unit in ast.unit_ids() {
        // Each start keeps its key, and the copies that are made of a path are in their final form.
        for (start, root) in starts(ast, unit, shapes) {
            merge_swizzles(ast, start);
            let (path, view) = follow(ast, start, &shapes[&root]);
            simplify(ast, path, &view);
        }
    }
}

/// The whole path from `start`, and what it comes to.
fn follow(ast: &Ast, start: ExprId, root: &Rc<Shape>) -> (ExprId, View) {
    let mut view = View::of(root);
    let mut path = start;
    loop {
        view = match ast[path].kind {
            ExprKind::Variable(_) => view,
            ExprKind::Field(index) => view.part(index, ast.ty(path)),
            ExprKind::Swizzle(_)
                if view.is_direct()
                    || ast.ty(ast[path].operands[0]).is_scalar() && ast.ty(path).is_scalar() =>
            {
                view
            }
            ExprKind::Swizzle(swizzle) if swizzle.components().len() > 1 => View::Scattered,
            _ => view.part(0, ast.ty(path)),
        };
        match ast.selection_from(path) {
            Some(outer) => path = outer,
            None => return (path, view),
        }
    }
}

fn simplify(ast: &mut Ast, path: ExprId, view: &View) {
    let user = ast.parent_expr(path);
    let is_named = user.is_some_and(|user| match ast[user].kind {
        ExprKind::Builtin(op) => op.is_memory_atomic() && ast[user].operands[0] == path,
        kind => kind == ExprKind::Length,
    });
    if view.is_direct() || is_named {
        return;
    }
    match (ast.access(path), user) {
        (Access::Read, _) if view.is_read_by_parts() => {
            settle_inputs(ast, path, |_, _| true);
            let anchor = ast.expose(path, &Summaries::default());
            let copy = add_local(ast, "value", ast.ty(path), None, anchor);
            let (whole, standin) = (read(ast, copy), read(ast, copy));
            extract(ast, path, Some(standin));
            copy_parts(
                ast,
                Ends { target: whole, source: path, ty: ast.ty(path) },
                view,
                Access::Read,
                anchor,
            );
        }
        (Access::Read, _) if view.repeats_path() => settle_inputs(ast, path, is_costly),
        (Access::Read, _) | (_, None) => {}
        (_, Some(user)) => write_through_copy(ast, path, user, view),
    }
    resolve(ast);
}

fn is_costly(ast: &Ast, input: ExprId) -> bool {
    ast.subexpressions(input).any(|part| ast.may_write(part) || ast[part].kind == ExprKind::Index)
}

/// Moves the indices of a path that `picks` to locals, and all of them if one has an effect.
fn settle_inputs(ast: &mut Ast, path: ExprId, picks: fn(&Ast, ExprId) -> bool) {
    let inputs = ast.path_inputs(path);
    let has_effects = inputs.iter().any(|input| ast.has_side_effects(*input));
    for input in inputs {
        if ast[input].constness == Constness::Runtime && (has_effects || picks(ast, input)) {
            ast.hoist(input, "index", &Summaries::default());
        }
    }
}

fn write_through_copy(ast: &mut Ast, path: ExprId, user: ExprId, view: &View) {
    let summaries = Summaries::default();
    let is_plain = ast[user].kind == ExprKind::Assign(None);
    if is_plain
        && view.is_one_store()
        && matches!(ast[user].parent, Parent::Stmt(stmt) if is_statement(ast, user, stmt))
    {
        return;
    }
    let is_quiet = !matches!(ast[user].kind, ExprKind::Call(_) | ExprKind::Builtin(_))
        && ast[user].operands.iter().all(|operand| !ast.has_side_effects(*operand));
    // An index that is a plain local cannot be changed by the stores.
    let is_unsafe = |ast: &Ast, input: ExprId| !matches!(ast[input].kind, ExprKind::Variable(it) if ast[it].qualifiers.storage == Storage::Local);
    settle_inputs(ast, path, if is_quiet { is_unsafe } else { |_, _| true });
    let (ty, reads) = (ast.ty(path), ast.access(path).reads());
    let anchor = ast.expose(path, &summaries);
    let copy = add_local(ast, "value", ty, None, anchor);
    let (whole, source, standin) = (read(ast, copy), read(ast, copy), read(ast, copy));
    extract(ast, path, Some(standin));
    if reads {
        let old = ast.copy_expr(path);
        copy_parts(ast, Ends { target: whole, source: old, ty }, view, Access::Read, anchor);
    } else {
        ast.delete_expr(whole);
    }
    // The operation runs as a statement of its own, and the stores follow it.
    let mut anchor = ast.expose(user, &summaries);
    let end = ast.add_stmt(StmtKind::Break, Origin::NONE);
    if !is_statement(ast, user, anchor) {
        if ast.ty(user) == Type::Void {
            extract(ast, user, None);
            let statement = ast.expr_stmt(user);
            ast.insert_before(anchor, statement);
            anchor = statement;
        } else {
            let result = ast.spill(user, "result", anchor);
            anchor = ast[result].declaration.unwrap_or(anchor);
        }
    }
    ast.insert_after(anchor, end);
    copy_parts(ast, Ends { target: path, source, ty }, view, Access::Write, end);
    ast.delete_stmt(end);
}

/// The two sides of a copy, which nothing else holds.
struct Ends {
    target: ExprId,
    source: ExprId,
    ty: Type,
}

/// Copies to or from memory that is seen as `view`, before `anchor`, in parts that are one access each.
fn copy_parts(ast: &mut Ast, ends: Ends, view: &View, access: Access, anchor: StmtId) {
    let Ends { target, source, ty } = ends;
    if if access == Access::Read { !view.is_read_by_parts() } else { view.is_one_store() } {
        let store = assignment(ast, target, source);
        return ast.insert_before(anchor, store);
    }
    let copy_part = |ast: &mut Ast, select: &dyn Fn(&mut Ast, ExprId) -> ExprId, index, ty, anchor| {
        let [target, source] = [target, source].map(|whole| {
            let whole = ast.copy_expr(whole);
            select(ast, whole)
        });
        deeper(|| copy_parts(ast, Ends { target, source, ty }, &view.part(index, ty), access, anchor));
    };
    match (ty, ast[target].kind) {
        (Type::Array(id), _) => {
            let index = ast.temporary("element", Type::INT, None, ast[anchor].origin);
            let end = ast.add_stmt(StmtKind::Break, Origin::NONE);
            let body = ast.add_block(&[end]);
            let header = counted_loop(ast, index, ast.types.length(ty).unwrap_or(0), body);
            let repeated = ast.add_stmt(StmtKind::Loop(header), ast[anchor].origin);
            ast.insert_before(anchor, repeated);
            let select = |ast: &mut Ast, whole| {
                let index = read(ast, index);
                ast.subscript(whole, index)
            };
            copy_part(ast, &select, 0, ast.types[id].0, end);
            ast.delete_stmt(end);
        }
        (Type::Struct(_), _) => {
            for (index, member) in (0..).zip(part_types(ast, ty)) {
                copy_part(ast, &|ast, whole| ast.field(whole, index), index, member, anchor);
            }
        }
        (_, ExprKind::Swizzle(swizzle)) => {
            for (index, lane) in (0..).zip(swizzle.components()) {
                let [vector, whole] = [ast[target].operands[0], source].map(|it| ast.copy_expr(it));
                let (target, source) = (ast.swizzle(vector, &[*lane]), ast.swizzle(whole, &[index]));
                let store = assignment(ast, target, source);
                ast.insert_before(anchor, store);
            }
        }
        _ => {
            for index in 0..ast.types.length(ty).unwrap_or(0) {
                let element = ast.types.element(ty).unwrap_or(ty);
                copy_part(ast, &|ast, whole| ast.element(whole, index), index, element, anchor);
            }
        }
    }
    ast.delete_expr(target);
    ast.delete_expr(source);
}
