//! Rewrites each path into reshaped memory in the stored types, and converts what it reads or writes.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::shapes::{Form, Shape};
use super::{Root, Shapes};
use crate::ast::Function;
use crate::lower::prelude::*;
use crate::support::deeper;
use crate::types::Direction;

/// An expression of a stored type that nothing holds yet.
#[derive(Clone)]
struct Place {
    expr: ExprId,
    shape: Rc<Shape>,
    /// With this, `expr` is the rows of a matrix, and the place is their components of this index.
    column: Option<ExprId>,
}

struct Paths<'a> {
    ast: &'a mut Ast,
    unit: UnitId,
    /// The function that converts each array or struct.
    loaders: FxHashMap<*const Shape, FnId>,
}

/// `starts` were found before any root changed its type, and nothing is resolved until all are done.
pub(super) fn rewrite_paths(ast: &mut Ast, unit: UnitId, shapes: &Shapes, starts: &[(ExprId, Root)]) {
    let mut paths = Paths { ast, unit, loaders: FxHashMap::default() };
    for (start, root) in starts {
        paths.rewrite(*start, &shapes[root]);
    }
}

impl Paths<'_> {
    fn rewrite(&mut self, start: ExprId, root: &Rc<Shape>) {
        let origin = self.ast[start].origin;
        let mut place = match self.ast[start].kind {
            ExprKind::Field(index) => self.member(at(self.ast[start].operands[0], root), index),
            kind => at(self.ast.add_expr(kind, &[], origin), root),
        };
        let mut path = start;
        while let Some(outer) = self.ast.selection_from(path)
            && (place.column.is_some() || !place.shape.is_same())
        {
            place = match self.ast[outer].kind {
                ExprKind::Field(index) => self.member(place, index),
                ExprKind::Swizzle(swizzle) if swizzle.components().len() > 1 => break,
                ExprKind::Swizzle(_) if self.ast.ty(path).is_scalar() => place,
                ExprKind::Swizzle(swizzle) => self.numbered(place, swizzle.components()[0].into()),
                _ => self.part(place, self.ast[outer].operands[1]),
            };
            path = outer;
        }
        let user = self.ast.parent_expr(path).filter(|user| self.ast[*user].operands[0] == path);
        let new = match user.map(|user| (user, self.ast[user].kind)) {
            Some((user, ExprKind::Assign(None))) => return self.store(user, place),
            Some((user, ExprKind::Length)) => {
                self.ast.replace_expr(path, place.expr);
                return self.ast.invalidate(user);
            }
            Some((_, ExprKind::Builtin(op))) if op.is_memory_atomic() => self.address(&place),
            _ => self.load(place),
        };
        self.ast[new].origin = self.ast[path].origin;
        self.ast.replace_expr(path, new);
    }

    fn member(&mut self, place: Place, index: u32) -> Place {
        let Form::Struct(members) = &place.shape.form else {
            let ty = part_types(self.ast, place.shape.value)[index as usize];
            return at(self.ast.field(place.expr, index), &Shape::same(ty));
        };
        let (stored, shape) = &members[index as usize];
        at(self.ast.field(place.expr, *stored), shape)
    }

    /// An element, a column or a component.
    fn part(&mut self, place: Place, index: ExprId) -> Place {
        let Place { expr, shape, column } = place;
        if let Some(column) = column {
            let row = self.part(at(expr, &shape), index);
            return self.part(row, column);
        }
        let ty = self.ast.types.element(shape.value).unwrap_or(shape.value);
        let element = match &shape.form {
            Form::Matrix { transposed: true, lines } => {
                return Place { expr, shape: lines.clone(), column: Some(index) };
            }
            Form::Matrix { lines, .. } => return self.part(at(expr, lines), index),
            Form::Array(element) | Form::Scalars(element) => element.clone(),
            Form::Converted | Form::Widened => Shape::component(ty.scalar().unwrap_or(Scalar::Uint)),
            _ => Shape::same(ty),
        };
        let expr = self.ast.subscript(expr, index);
        match &element.form {
            Form::Wrapped(inner) => at(self.ast.field(expr, 0), inner),
            _ => at(expr, &element),
        }
    }

    fn numbered(&mut self, place: Place, index: u32) -> Place {
        let index = int(self.ast, index as i32);
        self.part(place, index)
    }

    /// The l-value of a scalar or vector.
    fn address(&mut self, place: &Place) -> ExprId {
        match place.shape.form {
            Form::Widened => {
                self.ast.swizzle(place.expr, &[0, 1, 2, 3][..place.shape.value.width().unwrap_or(1).into()])
            }
            _ => place.expr,
        }
    }

    fn store(&mut self, assignment: ExprId, place: Place) {
        let (target, mut value) = (self.address(&place), self.ast[assignment].operands[1]);
        let old = self.ast[assignment].operands[0];
        self.ast.replace_expr(old, target);
        if place.shape.value.scalar() == Some(Scalar::Bool) && !place.shape.is_same() {
            let stored = place.shape.value.with_scalar(Scalar::Uint);
            value = self.ast.wrap_expr(value, |ast, value| ast.construct(stored, &[value]));
        }
        if place.shape.flags.contains(QualifierFlags::ATOMIC) {
            let [scope, storage, semantics] = self.relaxed();
            self.ast.rewrite_expr(
                assignment,
                ExprKind::Builtin(Op::AtomicStore),
                &[target, value, scope, storage, semantics],
            );
        } else {
            self.ast.invalidate(assignment);
        }
    }

    /// `gl_ScopeDevice`, `gl_StorageSemanticsNone` and `gl_SemanticsRelaxed`.
    fn relaxed(&mut self) -> [ExprId; 3] {
        [1, 0, 0].map(|value| int(self.ast, value))
    }

    fn load(&mut self, place: Place) -> ExprId {
        let shape = place.shape.clone();
        if place.column.is_some() {
            let rows = self.ast.types.length(shape.value).unwrap_or(0);
            let scalar = self.ast.types.innermost(shape.value).scalar().unwrap_or(Scalar::Float);
            return self.gather(place, Type::Vector(scalar, rows as u8));
        }
        match &shape.form {
            Form::Same | Form::Wrapped(_) => place.expr,
            Form::Converted if shape.holds_atomics => {
                let [scope, storage, semantics] = self.relaxed();
                self.ast.builtin(Op::AtomicLoad, &[place.expr, scope, storage, semantics])
            }
            Form::Widened if shape.value.scalar() != Some(Scalar::Bool) => self.address(&place),
            Form::Converted | Form::Widened => {
                let stored = self.address(&place);
                self.ast.construct(shape.value, &[stored])
            }
            Form::Scalars(_) | Form::Matrix { transposed: false, .. } => self.gather(place, shape.value),
            Form::Matrix { lines, .. } => {
                let rows = match shape.value {
                    Type::Matrix(scalar, columns, rows) if !lines.value.is_matrix() => {
                        self.gather(at(place.expr, lines), Type::Matrix(scalar, rows, columns))
                    }
                    _ => place.expr,
                };
                self.ast.builtin(Op::Transpose, &[rows])
            }
            Form::Array(_) | Form::Struct(_) => {
                let loader = self.loader(&shape);
                self.ast.call(loader, &[place.expr])
            }
        }
    }

    /// Makes a vector, matrix or struct of the parts of a place.
    fn gather(&mut self, place: Place, ty: Type) -> ExprId {
        let count = if let Type::Struct(id) = ty {
            self.ast.types[id].members.len() as u32
        } else {
            self.ast.types.length(ty).unwrap_or(0)
        };
        let parts: SmallVec<[ExprId; 4]> = (0..count)
            .map(|index| {
                let (expr, column) =
                    (self.ast.copy_expr(place.expr), place.column.map(|it| self.ast.copy_expr(it)));
                let whole = Place { expr, column, shape: place.shape.clone() };
                let part = if let Type::Struct(_) = ty {
                    self.member(whole, index)
                } else {
                    self.numbered(whole, index)
                };
                deeper(|| self.load(part))
            })
            .collect();
        // The original path may hold the index still, and is deleted later.
        let spent = self.ast.add_expr(
            ExprKind::Sequence,
            &[&[place.expr], place.column.as_slice()].concat(),
            Origin::NONE,
        );
        self.ast.delete_expr(spent);
        self.ast.construct(ty, &parts)
    }

    fn loader(&mut self, shape: &Rc<Shape>) -> FnId {
        if let Some(function) = self.loaders.get(&Rc::as_ptr(shape)) {
            return *function;
        }
        let parameter = add_parameter(self.ast, "stored", shape.stored, None, Direction::In);
        self.ast[parameter].qualifiers.flags |= shape.flags;
        let stored = at(read(self.ast, parameter), shape);
        let mut statements = Vec::new();
        let value = if shape.value.is_array() {
            let [result, index] = [("result", shape.value), ("element", Type::INT)]
                .map(|(name, ty)| self.ast.temporary(name, ty, None, Origin::NONE));
            let [array, from, to] = [result, index, index].map(|variable| read(self.ast, variable));
            let (source, target) = (self.part(stored, from), self.ast.subscript(array, to));
            let element = deeper(|| self.load(source));
            let copy = assignment(self.ast, target, element);
            let body = self.ast.add_block(&[copy]);
            let header = counted_loop(self.ast, index, self.ast.types.length(shape.value).unwrap_or(0), body);
            statements.push(self.ast.declare(result, None));
            statements.push(self.ast.add_stmt(StmtKind::Loop(header), Origin::NONE));
            read(self.ast, result)
        } else {
            self.gather(stored, shape.value)
        };
        let ast = &mut *self.ast;
        statements.push(ast.add_stmt(StmtKind::Return(Some(value)), Origin::NONE));
        let plural = if shape.value.is_array() { "_array" } else { "" };
        let name =
            ast.names.intern(&format!("load_{}{plural}", ast.type_name(ast.types.innermost(shape.value))));
        let parameters = SmallVec::from_slice(&[parameter]);
        let function = ast.functions.insert(Function {
            name,
            parameters,
            result: Some(shape.value),
            ..Function::default()
        });
        let body = ast.add_block(&statements);
        ast.set_body(function, body);
        let definition = ast.add_stmt(StmtKind::Function(function), Origin::NONE);
        ast.append(ast[self.unit].root, definition);
        self.loaders.insert(Rc::as_ptr(shape), function);
        function
    }
}

fn at(expr: ExprId, shape: &Rc<Shape>) -> Place {
    Place { expr, shape: shape.clone(), column: None }
}
