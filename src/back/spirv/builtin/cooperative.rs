//! The built-ins of cooperative matrices and tensors, and the conversion that saturates.

use spirv::{
    Capability, CooperativeMatrixOperands, Decoration, MemoryAccess, Op as Opcode, TensorAddressingOperands,
};

use super::super::generic::MatrixFeature;
use super::super::module::{Code, Id, Words};
use super::super::place::Place;
use super::super::writer::Writer;
use super::Call;
use crate::builtins::Op;
use crate::types::{Family, Scalar, Type};

const GET_COORDINATE: Code = Code(5363);
const TRANSPOSED: u32 = 5440;
const DECODE_VECTOR: u32 = 0x4;

impl Writer<'_> {
    pub(super) fn cooperative(&mut self, call: Call<'_>) -> Option<Id> {
        let (ast, Call { op, arguments, first, result }) = (self.ast, call);
        let opcode = match op {
            Op::CreateTensorLayout => return Some(self.op(Opcode::CreateTensorLayoutNV, result, &[])),
            Op::CreateTensorView => return Some(self.op(Opcode::CreateTensorViewNV, result, &[])),
            Op::CoopMatMulAdd => return Some(self.matrix_product(call)),
            Op::CoopMatGetCoordinate => {
                self.require_matrix_feature(MatrixFeature::Coordinates);
                let (operands, type_id) = (self.values(arguments), self.ty(result));
                return Some(self.op_as(GET_COORDINATE, type_id, &operands));
            }
            Op::SaturatedConvert | Op::CoopMatTranspose | Op::CoopMatReduce | Op::CoopMatPerElement => {
                let mut target = self.place(arguments[0]);
                let value = self.transformed(call, ast.ty(arguments[1]), first);
                self.store(&mut target, value);
                return Some(0);
            }
            _ if op.moves_matrix() => return Some(self.move_matrix(call)),
            Op::SetTensorLayoutBlockSize => Opcode::TensorLayoutSetBlockSizeNV,
            Op::SetTensorLayoutDimension => Opcode::TensorLayoutSetDimensionNV,
            Op::SetTensorLayoutStride => Opcode::TensorLayoutSetStrideNV,
            Op::SliceTensorLayout => Opcode::TensorLayoutSliceNV,
            Op::SetTensorLayoutClampValue => Opcode::TensorLayoutSetClampValueNV,
            Op::SetTensorViewDimensions => Opcode::TensorViewSetDimensionNV,
            Op::SetTensorViewStride => Opcode::TensorViewSetStrideNV,
            Op::SetTensorViewClip => Opcode::TensorViewSetClipNV,
            _ => return None,
        };
        let operands = self.values(arguments);
        Some(self.op(opcode, result, &operands))
    }

    /// An argument that SPIR-V takes as a literal.
    fn literal_argument(&mut self, call: Call<'_>, index: usize) -> u32 {
        let value = call.arguments.get(index).map_or(Some(0), |argument| self.folded_integer(*argument));
        value.unwrap_or_else(|| {
            self.refuse(
                &format!("a specialised argument of `{}`", call.op.name()),
                "fix the constant with `--spec`",
            );
            0
        }) as u32
    }

    fn matrix_product(&mut self, call: Call<'_>) -> Id {
        use CooperativeMatrixOperands as Says;
        let mut operands = self.values(&call.arguments[..3]);
        let signs = [
            Says::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Says::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Says::MATRIX_C_SIGNED_COMPONENTS_KHR | Says::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ];
        let mut mask = self.literal_argument(call, 3);
        for (argument, sign) in call.arguments.iter().zip(signs) {
            mask |= if self.ast.ty(*argument).component().is_some_and(Scalar::is_signed) {
                sign.bits()
            } else {
                0
            };
        }
        operands.extend((mask != 0).then_some(mask));
        self.op(Opcode::CooperativeMatrixMulAddKHR, call.result, &operands)
    }

    /// What a call gives to its first argument, from its second.
    fn transformed(&mut self, call: Call<'_>, from: Type, to: Type) -> Id {
        let value = self.value(call.arguments[1]);
        match call.op {
            Op::CoopMatTranspose if self.require_matrix_feature(MatrixFeature::Conversions) => {
                self.op(Opcode::CooperativeMatrixTransposeNV, to, &[value])
            }
            Op::CoopMatTranspose => {
                let transposed = self.op(Opcode::CooperativeMatrixConvertNV, to, &[value]);
                self.module.decorations.push(Opcode::Decorate, &[transposed, TRANSPOSED]);
                transposed
            }
            Op::CoopMatReduce => {
                self.require_matrix_feature(MatrixFeature::Reductions);
                let operands = [value, self.literal_argument(call, 2), self.value(call.arguments[3])];
                self.op(Opcode::CooperativeMatrixReduceNV, to, &operands)
            }
            Op::CoopMatPerElement => {
                self.require_matrix_feature(MatrixFeature::PerElement);
                let mut operands = self.values(&call.arguments[2..]);
                operands.insert(0, value);
                self.op(Opcode::CooperativeMatrixPerElementOpNV, to, &operands)
            }
            _ => {
                let scalar = to.component().unwrap_or(Scalar::E4m3);
                let converted = self.convert(value, from, scalar);
                if converted != value {
                    self.module.decorate(
                        converted,
                        Decoration::SaturatedToLargestFloat8NormalConversionEXT,
                        &[],
                    );
                }
                self.convert_to(converted, from.with_scalar(scalar), to)
            }
        }
    }

    fn move_matrix(&mut self, call: Call<'_>) -> Id {
        let Call { op, arguments, first, .. } = call;
        let loads = matches!(op, Op::CoopMatLoad | Op::CoopMatLoadTensor);
        let mut target = loads.then(|| self.place(arguments[0]));
        let stored = (!loads).then(|| self.value(arguments[0]));
        let (array, index) = (self.place(arguments[1]), self.value(arguments[2]));
        let mut start = self.element(array, index);
        let mut operands: Words = [self.pointer(&mut start)].into_iter().chain(stored).collect();
        let publish =
            if loads { MemoryAccess::MAKE_POINTER_VISIBLE } else { MemoryAccess::MAKE_POINTER_AVAILABLE };
        let opcodes = if matches!(op, Op::CoopMatLoad | Op::CoopMatStore) {
            if self.folded_integer(arguments[4]).is_some_and(|layout| layout > 1) {
                self.module.require(Capability::CooperativeMatrixLayoutsARM);
            }
            let stride = self.value(arguments[3]);
            operands.extend([self.constant_or_value(arguments[4]), stride]);
            self.memory_operands(&start, publish, &mut operands);
            [Opcode::CooperativeMatrixLoadKHR, Opcode::CooperativeMatrixStoreKHR]
        } else {
            // What is clipped keeps its old value.
            operands.extend(target.as_mut().map(|target| self.load(target)));
            self.tensor_operands(call, &start, publish, &mut operands);
            [Opcode::CooperativeMatrixLoadTensorNV, Opcode::CooperativeMatrixStoreTensorNV]
        };
        let Some(mut target) = target else { return self.effect(opcodes[1], &operands) };
        let loaded = self.op(opcodes[0], first, &operands);
        self.store(&mut target, loaded);
        0
    }

    fn tensor_operands(
        &mut self,
        call: Call<'_>,
        start: &Place,
        publish: MemoryAccess,
        operands: &mut Words,
    ) {
        self.module.require(Capability::CooperativeMatrixTensorAddressingNV);
        operands.push(self.value(call.arguments[3]));
        let (options, count) = (self.values(&call.arguments[4..]), operands.len());
        self.memory_operands(start, publish, operands);
        operands.extend((operands.len() == count).then_some(MemoryAccess::NONE.bits()));
        let view = call.arguments.get(4).map(|it| self.ast.ty(*it));
        let has_view = matches!(view, Some(Type::Generic(Family::TensorView, ..)));
        let mut mask = if has_view { TensorAddressingOperands::TENSOR_VIEW.bits() } else { 0 };
        let decoders = options.len() - usize::from(has_view);
        if decoders > 0 {
            self.module.require(Capability::CooperativeMatrixBlockLoadsNV);
            mask |= TensorAddressingOperands::DECODE_FUNC.bits();
        }
        if decoders > 1 {
            self.module.require_number(5447, ["SPV_NV_cooperative_matrix_decode_vector"]);
            mask |= DECODE_VECTOR;
        }
        operands.push(mask);
        operands.extend(options);
    }
}
