//! Array sizes, which stand both in declarations and in constructors such as `float[2](a, b)`.

use super::Context;
use crate::ast::{Ast, Constness, ExprId, Parent};
use crate::constant::evaluate;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{ARRAY_SIZE, TOO_LARGE, TYPE_ARGUMENTS};
use crate::resolve::resolver::{Fact, Stop};
use crate::source::Origin;
use crate::target::Limits;
use crate::types::{ArraySize, SizeId, Type};

/// How much there is of a type to walk.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::resolve) struct Extent {
    /// How deep its structs and arrays nest.
    pub depth: usize,
    /// How many members it has, with those of the structs inside it.
    pub members: usize,
}

impl Context<'_> {
    /// The size that `[expr]` or `[]` gives.
    pub fn array_size(&mut self, expr: Option<ExprId>) -> Result<ArraySize, Stop> {
        let Some(expr) = expr else { return Ok(ArraySize::Implicit) };
        let refuse = |why: String| {
            Report::new(ARRAY_SIZE, self.ast[expr].origin, format!("an array size must be {why}"))
        };
        let limit = self.ast.options.limits.array_size;
        let value = match self.integer_constant(expr, refuse)? {
            // The host may set the constant, so its default proves nothing.
            default if self.ast[expr].constness == Constness::Specialization => {
                default.clamp(1, limit.max(1).into())
            }
            value => value,
        };
        if value <= 0 {
            return Err(refuse("greater than zero".to_owned()).label(format!("this is {value}")).into());
        }
        let size = u32::try_from(value).ok().filter(|size| *size <= limit).ok_or_else(|| {
            Report::new(
                TOO_LARGE,
                self.ast[expr].origin,
                format!("an array of {value} elements is past the limit of {limit}"),
            )
        })?;
        if self.ast[expr].constness == Constness::Constant {
            return Ok(ArraySize::Known(size));
        }
        Ok(ArraySize::Specialized { default: size, expression: self.keep_expression(expr) })
    }

    /// A number or a `bool` among the arguments of a type.
    pub fn type_argument(&mut self, expr: ExprId) -> Result<ArraySize, Stop> {
        let refuse = |why: String| {
            Report::new(
                TYPE_ARGUMENTS,
                self.ast[expr].origin,
                format!("this argument of a type must be {why}"),
            )
        };
        let flag =
            (self.ast[expr].constness != Constness::Runtime).then(|| evaluate(self.ast, expr)?.as_bool());
        let value =
            flag.flatten().map_or_else(|| self.integer_constant(expr, refuse), |flag| Ok(flag.into()))?;
        let limit = self.ast.options.limits.array_size;
        if self.ast[expr].constness == Constness::Specialization {
            let default = value.clamp(0, limit.into()) as u32;
            return Ok(ArraySize::Specialized { default, expression: self.keep_expression(expr) });
        }
        let known = u32::try_from(value).ok().filter(|value| *value <= limit);
        known.map(ArraySize::Known).ok_or_else(|| refuse(format!("from 0 to {limit}")).into())
    }

    /// Makes an expression outlive its declaration. Equal ones share a key, so the types that they size are equal.
    pub fn keep_expression(&mut self, expr: ExprId) -> SizeId {
        let index =
            self.ast.size_expressions.iter().position(|other| same_expression(self.ast, *other, expr));
        let index = index.unwrap_or_else(|| {
            let copy = self.ast.copy_expr(expr);
            self.ast[copy].parent = Parent::Syntax;
            self.ast.size_expressions.push(copy);
            self.ast.size_expressions.len() - 1
        });
        SizeId(index as u32)
    }

    /// The value of an expression that must be a constant integer. `refuse` words the error.
    pub fn integer_constant(&self, expr: ExprId, refuse: impl Fn(String) -> Report) -> Result<i128, Stop> {
        let ty = self.ast[expr].ty.ok_or(Stop::Wait(Fact::Expr(expr)))?;
        if !matches!(ty, Type::Scalar(scalar) if scalar.is_integer()) {
            return Err(refuse("an integer".to_owned()).label(format!("this is {}", self.quoted(ty))).into());
        }
        let value =
            (self.ast[expr].constness != Constness::Runtime).then(|| evaluate(self.ast, expr)?.as_integer());
        value.flatten().ok_or_else(|| {
            refuse("a constant expression".to_owned()).label("not known until run time").into()
        })
    }

    /// Later phases walk types by recursion, and a struct that holds two of the one before doubles that walk.
    pub fn require_within_limits(
        &self,
        Extent { depth, members }: Extent,
        origin: Origin,
    ) -> Result<(), Stop> {
        let Limits { nesting, constant_size, .. } = self.ast.options.limits;
        let message = if depth > nesting {
            format!("this type nests deeper than the limit of {nesting}")
        } else if members > constant_size {
            format!(
                "this type has more members, with those of the structs in it, than the limit of {constant_size}"
            )
        } else {
            return Ok(());
        };
        Err(Report::new(TOO_LARGE, origin, message).into())
    }
}

fn same_expression(ast: &Ast, first: ExprId, second: ExprId) -> bool {
    let shape = |expr: ExprId| {
        let constant = ast.constant(expr);
        (constant, constant.is_none().then_some(ast[expr].kind), ast[expr].operands.len())
    };
    ast.post_order(first).map(shape).eq(ast.post_order(second).map(shape))
}
