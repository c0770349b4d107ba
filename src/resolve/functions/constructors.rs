//! The typing rules of constructors.

use smallvec::smallvec;

use super::addresses::constant_address;
use crate::ast::{Constness, ExprId, ExprKind, Operands};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_CONSTRUCTOR;
use crate::language::{Extension, Feature};
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::types::generic::{ACCUMULATOR, MATRIX_USE};
use crate::types::{ArraySize, Constant, Family, Image, Opaque, Scalar, Type, Value};

/// The two integer forms of a buffer reference or a bindless handle.
const HANDLE: Type = Type::Vector(Scalar::Uint, 2);
const ADDRESS: Type = Type::Scalar(Scalar::Uint64);

pub(super) fn type_constructor(cx: &mut Context<'_>, expr: ExprId, ty: Type) -> Result<(), Stop> {
    let count = cx.ast[expr].operands.len();
    if cx.unit.is_none() && count == 0 {
        cx.settle_operation(expr, ty);
        return Ok(());
    }
    let ty = match ty {
        _ if count == 0 => return Err(bad_constructor(cx, expr, ty, "it has no arguments")),
        Type::Generic(..) if ty.component().is_some() && cx.ast.types.fixed_length(ty).is_none() => {
            convert_whole(cx, expr, ty)?;
            ty
        }
        Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) | Type::Generic(Family::LongVector, ..) => {
            gather_components(cx, expr, ty)?;
            if ty == ADDRESS && fold_address(cx, expr)? {
                return Ok(());
            }
            ty
        }
        Type::Array(_) => construct_array(cx, expr, ty)?,
        Type::Struct(id) => {
            cx.need_members(id)?;
            require_count(cx, expr, ty, cx.ast.types[id].members.len())?;
            for index in 0..count {
                let member = &cx.ast.types[id].members[index];
                let (wanted, origin) = (member.ty, member.origin);
                cx.coerce(cx.ast[expr].operands[index], wanted)
                    .map_err(|report| report.related(origin, "for this member"))?;
            }
            ty
        }
        _ => return construct_handle(cx, expr, ty),
    };
    if ty.component().is_some_and(Scalar::is_microscaling) {
        refuse_runtime_conversion(cx, expr, ty)?;
    }
    cx.ast.set_kind(expr, ExprKind::Construct(ty));
    cx.settle_operation(expr, ty);
    Ok(())
}

/// A type whose size is not known is made from one scalar, or from another of its shape.
fn convert_whole(cx: &Context<'_>, expr: ExprId, ty: Type) -> Result<(), Stop> {
    require_count(cx, expr, ty, 1)?;
    let from = cx.ast.ty(cx.ast[expr].operands[0]);
    if from.is_scalar() || from.component().is_some_and(|scalar| ty.with_scalar(scalar) == from) {
        return Ok(());
    }
    if from.is_cooperative_matrix() && ty.is_cooperative_matrix() && changes_use(cx, expr, from, ty) {
        return Ok(());
    }
    Err(bad_constructor(cx, expr, ty, &format!("{} is neither a scalar nor of its shape", cx.quoted(from))))
}

/// Whether two cooperative matrices differ in nothing but their components and a use that may change.
pub(super) fn changes_use(cx: &Context<'_>, expr: ExprId, from: Type, to: Type) -> bool {
    let (from, to) = (cx.ast.types.arguments(from), cx.ast.types.arguments(to));
    let has = |extension| cx.may_use(extension, expr);
    let leaves_accumulator = from[MATRIX_USE].known() == Some(ACCUMULATOR);
    from[..MATRIX_USE] == to[..MATRIX_USE]
        && (has(Extension::EXT_cooperative_matrix_maintenance1)
            || leaves_accumulator && has(Extension::NV_cooperative_matrix2))
}

fn refuse_runtime_conversion(cx: &Context<'_>, expr: ExprId, ty: Type) -> Result<(), Stop> {
    let converts = |it: &&ExprId| {
        cx.ast.ty(**it).component() != ty.component() && cx.ast[**it].constness != Constness::Constant
    };
    match cx.ast[expr].operands.iter().find(converts) {
        Some(argument) => Err(bad_constructor(cx, *argument, ty, "only a constant converts to this type")),
        None => Ok(()),
    }
}

/// Makes `uint64_t(reference)` a constant if its address is one.
fn fold_address(cx: &mut Context<'_>, expr: ExprId) -> Result<bool, Stop> {
    let argument = cx.ast[expr].operands[0];
    if cx.unit.is_none() || !matches!(cx.ast.ty(argument), Type::Reference(_)) {
        return Ok(false);
    }
    let Some(address) = constant_address(cx, argument)? else { return Ok(false) };
    let constant = cx.ast.add_constant(Constant { ty: ADDRESS, components: smallvec![Value::Uint(address)] });
    cx.ast.reshape(expr, ExprKind::Constant(constant), Operands::new());
    cx.settle(expr, ADDRESS, Constness::Constant, None);
    Ok(true)
}

/// A scalar, vector or matrix takes components from left to right, and must take some from each argument.
fn gather_components(cx: &Context<'_>, expr: ExprId, ty: Type) -> Result<(), Stop> {
    let arguments = &cx.ast[expr].operands;
    let needed = cx.ast.types.component_count(ty);
    let mut given = 0;
    for argument in arguments {
        let from = cx.ast.ty(*argument);
        if from.scalar().is_none() && !(from.is_long_vector() && cx.ast.types.fixed_length(from).is_some()) {
            if arguments.len() == 1 && has_bits(cx, expr, from, ty) {
                return Ok(());
            }
            return Err(bad_constructor(
                cx,
                *argument,
                ty,
                &format!("{} has no components to take", cx.quoted(from)),
            ));
        }
        if given >= needed {
            return Err(bad_constructor(cx, *argument, ty, "this argument is one too many"));
        }
        if from.is_matrix() && ty.is_matrix() && arguments.len() > 1 {
            return Err(bad_constructor(cx, *argument, ty, "a matrix must be the only argument of a matrix"));
        }
        if arguments.len() == 1 && (from.is_scalar() || from.is_matrix() && ty.is_matrix()) {
            return Ok(());
        }
        given += cx.ast.types.component_count(from);
    }
    if given < needed {
        return Err(bad_constructor(
            cx,
            expr,
            ty,
            &format!("it needs {needed} components, and these are {given}"),
        ));
    }
    Ok(())
}

/// Returns the type, with the sizes that `[]` left open.
fn construct_array(cx: &mut Context<'_>, expr: ExprId, ty: Type) -> Result<Type, Stop> {
    let count = cx.ast[expr].operands.len();
    let (element, size) = cx.ast.types.as_array(ty).ok_or(Stop::Silent)?;
    require_count(cx, expr, ty, cx.ast.types.length(ty).map_or(count, |length| length as usize))?;
    let element = cx.with_sizes_of(element, cx.ast.ty(cx.ast[expr].operands[0]));
    if element == Type::Void || cx.ast.types.dimensions(element).any(|size| size == ArraySize::Implicit) {
        return Err(bad_constructor(cx, expr, ty, "its elements have no size"));
    }
    for index in 0..count {
        cx.coerce(cx.ast[expr].operands[index], element)?;
    }
    Ok(cx
        .ast
        .types
        .array(element, if size == ArraySize::Implicit { ArraySize::Known(count as u32) } else { size }))
}

/// An opaque type or a reference: `sampler2D(image, state)`, or one that is made from its bits.
fn construct_handle(cx: &mut Context<'_>, expr: ExprId, ty: Type) -> Result<(), Stop> {
    if let [only] = cx.ast[expr].operands[..]
        && cx.ast.ty(only) == Type::Vector(Scalar::Int, 2)
        && has_bits(cx, expr, ty, HANDLE)
        && ty.is_opaque()
    {
        cx.coerce(only, HANDLE)?;
    }
    let arguments: Vec<Type> = cx.ast[expr].operands.iter().map(|argument| cx.ast.ty(*argument)).collect();
    let fits = match (ty, arguments.as_slice()) {
        (
            Type::Opaque(Opaque::Sampler(image)),
            [Type::Opaque(Opaque::Texture(texture)), Type::Opaque(Opaque::SamplerState { .. })],
        ) => *texture == Image { shadow: false, ..image },
        (Type::Reference(_), [Type::Reference(_)]) => true,
        (Type::Generic(..), [from]) => ty == *from,
        (Type::Opaque(Opaque::AccelerationStructure), [HANDLE | ADDRESS]) => true,
        (_, [from]) => has_bits(cx, expr, ty, *from) || ty == *from && has_bits(cx, expr, ty, HANDLE),
        _ => false,
    };
    if !fits {
        let why = match ty {
            Type::Opaque(Opaque::Sampler(_)) if cx.language(cx.ast[expr].origin).is_vulkan() => {
                "it needs a texture of the same shape, and a sampler"
            }
            Type::Reference(_) => "it needs a reference, a `uint64_t` or a `uvec2`",
            _ => "this type has no such constructor",
        };
        return Err(bad_constructor(cx, expr, ty, why));
    }
    cx.settle(
        expr,
        ty,
        Constness::Runtime,
        cx.ast[cx.ast[expr].operands[0]].precision.filter(|_| ty.is_opaque()),
    );
    Ok(())
}

/// Whether a reference or a bindless handle converts to and from the integer type `bits`.
fn has_bits(cx: &Context<'_>, expr: ExprId, handle: Type, bits: Type) -> bool {
    matches!(bits, HANDLE | ADDRESS)
        && match handle {
            Type::Reference(_) => true,
            Type::Opaque(Opaque::Sampler(_) | Opaque::Image(_)) => {
                cx.unit.is_none() || Feature::BindlessHandles.is_in(&cx.language(cx.ast[expr].origin))
            }
            _ => false,
        }
}

fn require_count(cx: &Context<'_>, expr: ExprId, ty: Type, needed: usize) -> Result<(), Stop> {
    let given = cx.ast[expr].operands.len();
    if given == needed {
        Ok(())
    } else {
        Err(bad_constructor(cx, expr, ty, &format!("it needs {needed} arguments, not {given}")))
    }
}

#[cold]
fn bad_constructor(cx: &Context<'_>, at: ExprId, ty: Type, why: &str) -> Stop {
    Report::new(BAD_CONSTRUCTOR, cx.ast[at].origin, format!("cannot construct {}: {why}", cx.quoted(ty)))
        .into()
}
