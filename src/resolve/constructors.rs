//! The typing rules of constructors.

use smallvec::smallvec;

use super::{Resolution, Stop};
use crate::ast::{Constness, ExprId, ExprKind, Operands};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_CONSTRUCTOR;
use crate::language::Feature;
use crate::types::{ArraySize, Constant, Image, Opaque, Scalar, Type, Value};

const HANDLE: Type = Type::Vector(Scalar::Uint, 2);
const ADDRESS: Type = Type::Scalar(Scalar::Uint64);

impl Resolution<'_> {
    pub(super) fn type_constructor(&mut self, expr: ExprId, ty: Type) -> Result<(), Stop> {
        let count = self.ast[expr].operands.len();
        if self.unit.is_none() && count == 0 {
            self.settle_operation(expr, ty);
            return Ok(());
        }
        let ty = match ty {
            _ if count == 0 => return Err(self.bad_constructor(expr, ty, "it has no arguments")),
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => {
                self.gather_components(expr, ty)?;
                if ty == ADDRESS && self.fold_address(expr)? {
                    return Ok(());
                }
                ty
            }
            Type::Array(_) => self.construct_array(expr, ty)?,
            Type::Struct(id) => {
                self.need_members(id)?;
                self.require_count(expr, ty, self.ast.types[id].members.len())?;
                for index in 0..count {
                    let member = &self.ast.types[id].members[index];
                    let (wanted, origin) = (member.ty, member.origin);
                    self.coerce(self.ast[expr].operands[index], wanted)
                        .map_err(|report| report.related(origin, "for this member"))?;
                }
                ty
            }
            _ => return self.construct_handle(expr, ty),
        };
        self.ast.set_kind(expr, ExprKind::Construct(ty));
        self.settle_operation(expr, ty);
        Ok(())
    }

    /// Makes `uint64_t(reference)` a constant if its address is one.
    fn fold_address(&mut self, expr: ExprId) -> Result<bool, Stop> {
        let argument = self.ast[expr].operands[0];
        if self.unit.is_none() || !matches!(self.ast.ty(argument), Type::Reference(_)) {
            return Ok(false);
        }
        let Some(address) = self.constant_address(argument)? else { return Ok(false) };
        let constant =
            self.ast.add_constant(Constant { ty: ADDRESS, components: smallvec![Value::Uint(address)] });
        self.ast.reshape(expr, ExprKind::Constant(constant), Operands::new());
        self.settle(expr, ADDRESS, Constness::Constant, None);
        Ok(true)
    }

    fn gather_components(&self, expr: ExprId, ty: Type) -> Result<(), Stop> {
        let arguments = &self.ast[expr].operands;
        let needed = self.ast.types.component_count(ty);
        let mut given = 0;
        for argument in arguments {
            let from = self.ast.ty(*argument);
            if from.scalar().is_none() {
                if arguments.len() == 1 && self.has_bits(expr, from, ty) {
                    return Ok(());
                }
                return Err(self.bad_constructor(
                    *argument,
                    ty,
                    &format!("{} has no components to take", self.quoted(from)),
                ));
            }
            if given >= needed {
                return Err(self.bad_constructor(*argument, ty, "this argument is one too many"));
            }
            if from.is_matrix() && ty.is_matrix() && arguments.len() > 1 {
                return Err(self.bad_constructor(
                    *argument,
                    ty,
                    "a matrix must be the only argument of a matrix",
                ));
            }
            if arguments.len() == 1 && (from.is_scalar() || from.is_matrix() && ty.is_matrix()) {
                return Ok(());
            }
            given += self.ast.types.component_count(from);
        }
        if given < needed {
            return Err(self.bad_constructor(
                expr,
                ty,
                &format!("it needs {needed} components, and these are {given}"),
            ));
        }
        Ok(())
    }

    fn construct_array(&mut self, expr: ExprId, ty: Type) -> Result<Type, Stop> {
        let count = self.ast[expr].operands.len();
        let (element, size) = self.ast.types.as_array(ty).ok_or(Stop::Later)?;
        self.require_count(expr, ty, self.ast.types.length(ty).map_or(count, |length| length as usize))?;
        let element = self.with_sizes_of(element, self.ast.ty(self.ast[expr].operands[0]));
        if element == Type::Void || self.ast.types.dimensions(element).any(|size| size == ArraySize::Implicit)
        {
            return Err(self.bad_constructor(expr, ty, "its elements have no size"));
        }
        for index in 0..count {
            self.coerce(self.ast[expr].operands[index], element)?;
        }
        Ok(self
            .ast
            .types
            .array(element, if size == ArraySize::Implicit { ArraySize::Known(count as u32) } else { size }))
    }

    fn construct_handle(&mut self, expr: ExprId, ty: Type) -> Result<(), Stop> {
        if let [only] = self.ast[expr].operands[..]
            && self.ast.ty(only) == Type::Vector(Scalar::Int, 2)
            && self.has_bits(expr, ty, HANDLE)
            && ty.is_opaque()
        {
            self.coerce(only, HANDLE)?;
        }
        let arguments: Vec<Type> =
            self.ast[expr].operands.iter().map(|argument| self.ast.ty(*argument)).collect();
        let fits = match (ty, arguments.as_slice()) {
            (
                Type::Opaque(Opaque::Sampler(image)),
                [Type::Opaque(Opaque::Texture(texture)), Type::Opaque(Opaque::SamplerState { .. })],
            ) => *texture == Image { shadow: false, ..image },
            (Type::Reference(_), [Type::Reference(_)]) => true,
            (Type::Opaque(Opaque::AccelerationStructure), [HANDLE | ADDRESS]) => true,
            (_, [from]) => self.has_bits(expr, ty, *from) || ty == *from && self.has_bits(expr, ty, HANDLE),
            _ => false,
        };
        if !fits {
            let why = match ty {
                Type::Opaque(Opaque::Sampler(_)) if self.language(self.ast[expr].origin).is_vulkan() => {
                    "it needs a texture of the same shape, and a sampler"
                }
                Type::Reference(_) => "it needs a reference, a `uint64_t` or a `uvec2`",
                _ => "this type has no such constructor",
            };
            return Err(self.bad_constructor(expr, ty, why));
        }
        self.settle(
            expr,
            ty,
            Constness::Runtime,
            self.ast[self.ast[expr].operands[0]].precision.filter(|_| ty.is_opaque()),
        );
        Ok(())
    }

    /// Whether a reference or a bindless handle converts to and from the integer type `bits`.
    fn has_bits(&self, expr: ExprId, handle: Type, bits: Type) -> bool {
        matches!(bits, HANDLE | ADDRESS)
            && match handle {
                Type::Reference(_) => true,
                Type::Opaque(Opaque::Sampler(_) | Opaque::Image(_)) => {
                    self.unit.is_none()
                        || Feature::BindlessHandles.is_in(&self.language(self.ast[expr].origin))
                }
                _ => false,
            }
    }

    fn require_count(&self, expr: ExprId, ty: Type, needed: usize) -> Result<(), Stop> {
        let given = self.ast[expr].operands.len();
        if given == needed {
            Ok(())
        } else {
            Err(self.bad_constructor(expr, ty, &format!("it needs {needed} arguments, not {given}")))
        }
    }

    #[cold]
    fn bad_constructor(&self, at: ExprId, ty: Type, why: &str) -> Stop {
        Report::new(
            BAD_CONSTRUCTOR,
            self.ast[at].origin,
            format!("cannot construct {}: {why}", self.quoted(ty)),
        )
        .into()
    }
}
