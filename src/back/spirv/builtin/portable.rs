//! Built-ins that naga lacks, or would translate to something else: written another way, or refused.

use spirv::{GlslStd450Op as Std, GroupOperation, ImageFormat, LoopControl, Op as Opcode, Scope};

use super::super::constant::literal_words;
use super::super::module::{Id, Words};
use super::super::writer::Writer;
use super::Call;
use crate::ast::{Access, ExprId, ExprKind, VarId};
use crate::builtins::{BuiltinVariable, Lookup, Op, Role};
use crate::target::Target;
use crate::types::{Constant, Dim, Image, Scalar, Storage, Type, Value};

const ELSEWHERE: &str = "the target `spirv` has it";

impl Writer<'_> {
    pub(super) fn portable(&mut self, call: Call<'_>) -> Option<Id> {
        let Call { op, arguments, first, result } = call;
        if let Some(what) = self.unportable(call) {
            self.refuse(&what, ELSEWHERE);
            return Some(0);
        }
        Some(match op {
            Op::Isnan | Op::Isinf if first.scalar() != Some(Scalar::Double) => {
                let (value, bits_type) = (self.value(arguments[0]), first.with_scalar(Scalar::Uint));
                let value = self.convert(value, first, Scalar::Float);
                let operands = [
                    self.op(Opcode::Bitcast, bits_type, &[value]),
                    self.filled(bits_type, Value::Uint(0x7fff_ffff)),
                ];
                let operands = [
                    self.op(Opcode::BitwiseAnd, bits_type, &operands),
                    self.filled(bits_type, Value::Uint(0x7f80_0000)),
                ];
                self.op(
                    if op == Op::Isnan { Opcode::UGreaterThan } else { Opcode::IEqual },
                    result,
                    &operands,
                )
            }
            // WGSL has these only for vectors. A second component of zero changes nothing.
            Op::Normalize | Op::Reflect | Op::Refract | Op::Faceforward if first.is_scalar() => {
                let (pair, zero) = (Type::Vector(first.scalar()?, 2), self.zero(first));
                let mut values = self.values(arguments);
                let vectors = if op == Op::Refract { 2 } else { values.len() };
                for value in &mut values[..vectors] {
                    *value = self.compose(pair, &[*value, zero]);
                }
                let instruction = match op {
                    Op::Normalize => Std::Normalize,
                    Op::Reflect => Std::Reflect,
                    Op::Refract => Std::Refract,
                    _ => Std::FaceForward,
                };
                let both = self.glsl(instruction, pair, &values);
                self.extract(first, both, 0)
            }
            Op::OuterProduct => {
                let (values, scalar) = (self.values(arguments), Type::Scalar(first.scalar()?));
                let count = self.part_count(result);
                let column = |index| {
                    let factor = self.extract(scalar, values[1], index);
                    self.arithmetic(Opcode::VectorTimesScalar, first, &[values[0], factor])
                };
                let columns: Words = (0..count).map(column).collect();
                self.compose(result, &columns)
            }
            // The first active invocation is the one with none before it.
            Op::SubgroupElect => {
                let operands =
                    [self.uint(Scope::Subgroup as u32), GroupOperation::ExclusiveScan as u32, self.uint(1)];
                let before = [self.op(Opcode::GroupNonUniformIAdd, Type::UINT, &operands), self.uint(0)];
                self.op(Opcode::IEqual, result, &before)
            }
            _ => return None,
        })
    }

    /// naga has no literal for an infinity or a NaN, so floats that hold one are cast from their bits.
    pub fn not_finite(&mut self, constant: &Constant) -> Option<Id> {
        if constant.is_finite() {
            return None;
        }
        let is_castable = constant.ty.width().is_some() && constant.ty.scalar() == Some(Scalar::Float);
        if !is_castable || self.specializing || self.options.target == Target::Wgsl {
            self.refuse("a constant that is infinite or not a number", "use a large number, such as 3.4e38");
            return Some(0);
        }
        let bits = |value: &Value| Value::Uint(literal_words(Scalar::Float, *value)[0].into());
        let components = constant.components.iter().map(bits).collect();
        let bits = self.constant(&Constant { ty: constant.ty.with_scalar(Scalar::Uint), components });
        Some(self.op(Opcode::Bitcast, constant.ty, &[bits]))
    }

    /// The exchange of WGSL and MSL may fail although the values were equal, so it is tried until it does not.
    pub(super) fn persistent_exchange(&mut self, ty: Type, operands: &[u32]) -> Id {
        let mut kept = self.temporary(ty);
        let [start, body, next, merge] = [(); 4].map(|()| self.module.id());
        self.branch(start);
        self.start_block(start);
        self.effect(Opcode::LoopMerge, &[merge, next, LoopControl::NONE.bits()]);
        self.branch(body);
        self.start_block(body);
        let old = self.op(Opcode::AtomicCompareExchange, ty, operands);
        self.store(&mut kept, old);
        // `bridge/repair.rs` turns the first into "it was exchanged".
        let outcomes = [
            self.op(Opcode::IEqual, Type::BOOL, &[old, old]),
            self.op(Opcode::INotEqual, Type::BOOL, &[old, operands[operands.len() - 1]]),
        ];
        let is_done = self.op(Opcode::LogicalOr, Type::BOOL, &outcomes);
        self.end_block(Opcode::BranchConditional, &[is_done, merge, next]);
        self.start_block(next);
        self.branch(start);
        self.start_block(merge);
        self.load(&mut kept)
    }

    /// What about a call cannot pass through naga, if anything.
    fn unportable(&self, call: Call<'_>) -> Option<String> {
        use Op::*;
        let name = || format!("`{}`", call.op.name());
        if let (Some(lookup), Type::Opaque(opaque)) = (call.op.lookup(), call.first) {
            if lookup.intersects(Lookup::SPARSE | Lookup::CLAMP | Lookup::OFFSETS) {
                return Some(name());
            }
            let image = opaque.image()?;
            if image.shadow && image.dim == Dim::D1 && self.options.target != Target::Hlsl {
                return Some("a depth comparison in a 1D texture".to_owned());
            }
            let is_strict = self.options.target != Target::Hlsl;
            let is_far = |offset: ExprId| {
                let is_near =
                    |value: &Value| value.as_integer().is_some_and(|value| (-8..8).contains(&value));
                self.folded(offset).is_some_and(|offset| !offset.components.iter().all(is_near))
            };
            return lookup.roles(image).into_iter().zip(call.arguments).find_map(
                |(role, argument)| match role {
                    Role::Offset if lookup.contains(Lookup::FETCH) => None,
                    Role::Offset if self.folded(*argument).is_none() => {
                        Some("a texel offset that is not constant".to_owned())
                    }
                    Role::Offset if is_strict && is_far(*argument) => {
                        Some("a texel offset outside -8 to 7".to_owned())
                    }
                    Role::Offset | Role::GradX | Role::Bias if is_strict && image.dim == Dim::D1 => {
                        Some("an offset, a bias or gradients in a 1D texture".to_owned())
                    }
                    Role::Lod if image.shadow && self.is_constant(*argument, 0.0) => None,
                    Role::Lod | Role::Bias if image.shadow => {
                        Some("a depth comparison at a chosen level".to_owned())
                    }
                    Role::GradX | Role::GradY if image.shadow && !self.is_constant(*argument, 0.0) => {
                        Some("a depth comparison with gradients".to_owned())
                    }
                    _ => None,
                },
            );
        }
        let is_component = || {
            let base = self.ast[call.arguments[0]].operands.first();
            base.is_some_and(|base| self.ast.ty(*base).is_vector())
        };
        match call.op {
            op if op.is_memory_atomic() && is_component() => {
                Some("an atomic on a component of a vector".to_owned())
            }
            op if op.is_image_atomic() => Some("an atomic on an image".to_owned()),
            InterpolateAtCentroid
            | InterpolateAtSample
            | InterpolateAtOffset
            | TextureQueryLod
            | PackDouble2x32
            | UnpackDouble2x32
            | HelperInvocation
            | AnyInvocation
            | AllInvocations
            | AllInvocationsEqual
            | Ballot
            | ReadInvocation
            | ReadFirstInvocation
            | Clock
            | Clock2x32
            | ClockRealtime
            | ClockRealtime2x32
            | BeginInvocationInterlock
            | EndInvocationInterlock
            | SparseImageLoad
            | SparseTexelsResident
            | IntegerDot
            | DotAccSat
            | DotPacked4x8
            | DotPacked4x8AccSat
            | ControlBarrierArrive
            | ControlBarrierWait
            | DebugPrintf => Some(name()),
            _ => None,
        }
    }

    /// Whether every component of an expression is this number.
    fn is_constant(&self, expr: ExprId, number: f64) -> bool {
        self.folded(expr)
            .is_some_and(|constant| constant.components.iter().all(|value| *value == Value::Float(number)))
    }

    pub fn check_portable_image(&mut self, image: Image, storage: bool, format: ImageFormat) {
        match image.dim {
            Dim::Buffer => self.refuse("a buffer texture", "read a storage block"),
            Dim::D1 if self.options.target == Target::Wgsl && image.arrayed => {
                self.refuse("a 1D texture with layers", "use a 2D texture that is one texel high");
            }
            Dim::Cube if storage => self.refuse("a cube image", "use an `image2DArray`"),
            _ if storage && format == ImageFormat::Unknown => {
                self.refuse("an image with no format", "name its format, as in `layout(rgba8)`");
            }
            _ if image.multisampled && (storage || image.arrayed) => {
                self.refuse("a multisampled image or array of textures", ELSEWHERE);
            }
            _ => {}
        }
    }

    /// Refuses a built-in variable that the target lacks, and says whether it can be a private variable.
    pub fn is_dropped_for_naga(&mut self, id: VarId, builtin: BuiltinVariable) -> bool {
        use BuiltinVariable::*;
        let (ast, target) = (self.ast, self.options.target);
        let sets_one = |expr: ExprId| match ast
            .parent_expr(expr)
            .map(|parent| (ast[parent].kind, &ast[parent].operands))
        {
            Some((ExprKind::Assign(None), operands)) if operands[0] == expr => {
                self.is_constant(operands[1], 1.0)
            }
            _ => ast.access(expr) == Access::Read,
        };
        let is_missing = match builtin {
            // There, every point is one pixel wide.
            PointSize if target != Target::Msl && ast.uses(id).all(sets_one) => return true,
            PointSize | PointCoord => target != Target::Msl,
            ClipDistance => target == Target::Hlsl || ast[id].qualifiers.storage == Storage::In,
            BaseVertex | BaseVertexARB | BaseInstance | BaseInstanceARB => target != Target::Msl,
            CullDistance
            | DrawID
            | DrawIDARB
            | Layer
            | ViewportIndex
            | HelperInvocation
            | SamplePosition
            | FragStencilRefARB
            | DeviceIndex
            | PrimitiveShadingRateEXT
            | ShadingRateEXT
            | FragSizeEXT
            | FragInvocationCountEXT
            | SubgroupEqMask
            | SubgroupGeMask
            | SubgroupGtMask
            | SubgroupLeMask
            | SubgroupLtMask => true,
            _ => false,
        };
        if is_missing {
            self.refuse(&format!("`{}`", builtin.name()), ELSEWHERE);
        }
        is_missing
    }
}
