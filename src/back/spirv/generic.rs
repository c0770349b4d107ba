//! Small floats, long vectors, cooperative matrices and tensors: their types, and how their values are made.

use spirv::{Capability, Op as Opcode};

use super::module::{Id, Words};
use super::writer::Writer;
use crate::ast::ExprId;
use crate::language::Extension;
use crate::types::generic::MATRIX_USE;
use crate::types::{ArraySize, Family, Scalar, Type, Value};

const MICROSCALING: &str = "SPV_EXT_ocp_microscaling_types";

/// What `GL_NV_cooperative_matrix2` and `GL_EXT_cooperative_matrix_maintenance1` both add to matrices.
#[derive(Clone, Copy)]
pub(super) enum MatrixFeature {
    Conversions,
    Reductions,
    PerElement,
    Coordinates,
}

impl Writer<'_> {
    pub fn small_float_type(&mut self, scalar: Scalar) -> Id {
        let (encoding, capability, extension) = match scalar {
            Scalar::BFloat16 => (0, Capability::BFloat16TypeKHR as u32, "SPV_KHR_bfloat16"),
            Scalar::E4m3 => (4214, Capability::Float8EXT as u32, "SPV_EXT_float8"),
            Scalar::E5m2 => (4215, Capability::Float8EXT as u32, "SPV_EXT_float8"),
            Scalar::E2m3 => (4223, 4228, MICROSCALING),
            Scalar::E3m2 => (4224, 4228, MICROSCALING),
            Scalar::E2m1 => (4225, 4229, MICROSCALING),
            Scalar::Ue8m0 => (4226, 4230, MICROSCALING),
            _ => (4227, 4231, MICROSCALING),
        };
        self.module.require_number(capability, [extension]);
        self.module.global(Opcode::TypeFloat, 0, &[scalar.bits(), encoding])
    }

    pub fn require_bitcast_extract(&mut self) {
        self.module.require_number(4232, [MICROSCALING]);
    }

    pub fn generic_type(&mut self, ty: Type, family: Family, scalar: Scalar) -> Id {
        let (opcode, capability) = match family {
            Family::Spirv => return self.intrinsic_type(ty.as_spirv().unwrap_or(0)),
            Family::LongVector => (Opcode::TypeVectorIdEXT, Capability::LongVectorEXT),
            Family::CooperativeMatrix => (Opcode::TypeCooperativeMatrixKHR, Capability::CooperativeMatrixKHR),
            Family::TensorLayout => (Opcode::TypeTensorLayoutNV, Capability::TensorAddressingNV),
            Family::TensorView => (Opcode::TypeTensorViewNV, Capability::TensorAddressingNV),
        };
        self.require_since(capability, 3, &format!("`{}`", family.keyword()));
        let mut operands: Words = ty.component().map(|_| self.ty(Type::Scalar(scalar))).into_iter().collect();
        for (index, argument) in self.ast.types.arguments(ty).into_iter().enumerate() {
            operands.push(match argument {
                ArraySize::Known(flag) if (family, index) == (Family::TensorView, 1) => {
                    self.filled(Type::BOOL, Value::Bool(flag != 0))
                }
                _ => self.array_length(argument).unwrap_or(0),
            });
        }
        if family == Family::CooperativeMatrix {
            self.needs_memory_model = true;
            self.compute_with(ty);
            match scalar {
                Scalar::BFloat16 => self.module.require(Capability::BFloat16CooperativeMatrixKHR),
                Scalar::E5m2 | Scalar::E4m3 => self.module.require(Capability::Float8CooperativeMatrixEXT),
                _ => {}
            }
        }
        self.module.intern(opcode, 0, &operands)
    }

    /// Declares a feature under the extension that the source has. Says whether that is NVIDIA's.
    pub fn require_matrix_feature(&mut self, feature: MatrixFeature) -> bool {
        let extensions = self.ast[self.unit].language.extensions;
        let is_vendors = !extensions.contains(Extension::EXT_cooperative_matrix_maintenance1);
        let capability = match feature {
            MatrixFeature::Conversions if is_vendors => Capability::CooperativeMatrixConversionsNV as u32,
            MatrixFeature::Conversions => 5429,
            MatrixFeature::Reductions => Capability::CooperativeMatrixReductionsNV as u32,
            MatrixFeature::PerElement => Capability::CooperativeMatrixPerElementOperationsNV as u32,
            MatrixFeature::Coordinates => 5438,
        };
        let extension =
            if is_vendors { "SPV_NV_cooperative_matrix2" } else { "SPV_EXT_cooperative_matrix_maintenance1" };
        self.module.require_number(capability, [extension]);
        is_vendors
    }

    /// A long vector or a cooperative matrix with one scalar in every component.
    pub fn replicate(&mut self, value: Id, ty: Type) -> Id {
        match self.ast.types.fixed_length(ty) {
            None if ty.is_long_vector() => {
                self.module.require(Capability::ReplicatedCompositesEXT);
                self.op(Opcode::CompositeConstructReplicateEXT, ty, &[value])
            }
            length => self.op(Opcode::CompositeConstruct, ty, &vec![value; length.unwrap_or(1) as usize]),
        }
    }

    /// Whether `#pragma use_replicated_composites` asks for the short form of this composite.
    #[inline]
    pub fn is_replicated(&mut self, ty: Type, parts: &[Id]) -> bool {
        let is_so = self.ast[self.unit].replicated_composites
            && (ty.is_cooperative_matrix() || parts.len() == self.part_count(ty) as usize)
            && parts.iter().all(|part| *part == parts[0]);
        if is_so {
            self.module.require(Capability::ReplicatedCompositesEXT);
        }
        is_so
    }

    /// A constructor that makes or takes a long vector or a cooperative matrix.
    pub fn construct_generic(&mut self, ty: Type, arguments: &[ExprId]) -> Id {
        let (ast, scalar) = (self.ast, ty.component().unwrap_or(Scalar::Float));
        if let [only] = *arguments {
            let from = ast.ty(only);
            if from.is_scalar() {
                let value = self.value(only);
                let value = self.convert(value, from, scalar);
                return self.replicate(value, ty);
            } else if from.with_scalar(scalar) == ty || from.is_cooperative_matrix() {
                let value = self.value(only);
                return self.convert_to(value, from, ty);
            }
        }
        let (needed, mut components) = (ast.types.component_count(ty), Words::new());
        for argument in arguments {
            let (value, from) = (self.value(*argument), ast.ty(*argument));
            let own = from.component().map_or(Type::FLOAT, Type::Scalar);
            for index in 0..ast.types.component_count(from).min(needed - components.len()) as u32 {
                let component = match from {
                    Type::Scalar(_) => value,
                    Type::Matrix(_, _, rows) => self.op(
                        Opcode::CompositeExtract,
                        own,
                        &[value, index / u32::from(rows), index % u32::from(rows)],
                    ),
                    _ => self.extract(own, value, index),
                };
                components.push(self.convert(component, own, scalar));
            }
        }
        match ty {
            Type::Scalar(_) => components[0],
            Type::Matrix(_, _, rows) => {
                let column = Type::Vector(scalar, rows);
                let columns: Words =
                    components.chunks(rows.into()).map(|it| self.compose(column, it)).collect();
                self.compose(ty, &columns)
            }
            _ => self.op(Opcode::CompositeConstruct, ty, &components),
        }
    }

    /// Converts components, and also the use of a cooperative matrix.
    pub fn convert_to(&mut self, value: Id, from: Type, to: Type) -> Id {
        let scalar = to.component().unwrap_or(Scalar::Float);
        let usage = |ty: Type| self.ast.types.arguments(ty).get(MATRIX_USE).copied();
        if usage(from) == usage(to) {
            return self.convert(value, from, scalar);
        }
        self.require_matrix_feature(MatrixFeature::Conversions);
        let converted = self.convert(value, from, scalar);
        self.op(Opcode::CooperativeMatrixConvertNV, to, &[converted])
    }
}
