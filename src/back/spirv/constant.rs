//! Constants, and specialisation constants with the expressions that SPIR-V can compute from them.

use spirv::{Decoration, Op as Opcode};

use super::module::{Id, Words};
use super::place::Binding;
use super::writer::Writer;
use crate::ast::{Constness, ExprId, ExprKind, VarId};
use crate::constant::evaluate;
use crate::support::deeper;
use crate::types::{Constant, Scalar, Type, Value, small_floats};

/// The operands of `OpConstant`, or of a label of `OpSwitch`.
pub(super) fn literal_words(scalar: Scalar, value: Value) -> Words {
    let bits = match (value.convert(scalar), scalar) {
        (Value::Float(value), _) if scalar.is_small_float() => small_floats::encode(scalar, value).into(),
        (Value::Float(value), Scalar::Float16) => half::f16::from_f64(value).to_bits().into(),
        (Value::Float(value), Scalar::Float) => (value as f32).to_bits().into(),
        (Value::Float(value), _) => value.to_bits(),
        (Value::Int(value), _) => value as u64,
        (Value::Uint(value), _) => value,
        (Value::Bool(value), _) => value.into(),
    };
    Words::from_slice(&[bits as u32, (bits >> 32) as u32][..scalar.bits().div_ceil(32) as usize])
}

fn is_zero(value: &Value) -> bool {
    matches!(*value, Value::Bool(false) | Value::Int(0) | Value::Uint(0))
        || matches!(*value, Value::Float(float) if float.to_bits() == 0)
}

impl Writer<'_> {
    pub fn uint(&mut self, value: u32) -> Id {
        let ty = self.ty(Type::UINT);
        self.module.intern(Opcode::Constant, ty, &[value])
    }

    pub fn int(&mut self, value: i32) -> Id {
        let ty = self.ty(Type::INT);
        self.module.intern(Opcode::Constant, ty, &[value as u32])
    }

    /// A scalar or vector with `value` in every component.
    pub fn filled(&mut self, ty: Type, value: Value) -> Id {
        if let (Type::Generic(..), Some(scalar)) = (ty, ty.component()) {
            let component = self.filled(Type::Scalar(scalar), value);
            return self.replicate(component, ty);
        }
        self.components(ty, &mut &[value; 4][..])
    }

    pub fn zero(&mut self, ty: Type) -> Id {
        if ty.width().is_some() { self.filled(ty, Value::Int(0)) } else { self.null(ty) }
    }

    pub fn null(&mut self, ty: Type) -> Id {
        if self.ast.types.contains(ty, &|part| matches!(part, Type::Reference(_))) {
            self.refuse("`{}` for a buffer reference", "construct the reference from `uvec2(0)`");
        }
        let type_id = self.ty(ty);
        self.compute_with(ty);
        self.module.intern(Opcode::ConstantNull, type_id, &[])
    }

    pub fn constant(&mut self, constant: &Constant) -> Id {
        self.components(constant.ty, &mut &constant.components[..])
    }

    /// The constant that the first of `values` make. It takes them off the front.
    fn components(&mut self, ty: Type, values: &mut &[Value]) -> Id {
        let type_id = self.ty(ty);
        let types = &self.ast.types;
        let parts: Words = match ty {
            Type::Scalar(scalar) => {
                self.compute_with(ty);
                let value = values.split_off_first().map_or(Value::Int(0), |value| *value).convert(scalar);
                return match value {
                    Value::Bool(true) => self.module.intern(Opcode::ConstantTrue, type_id, &[]),
                    Value::Bool(false) => self.module.intern(Opcode::ConstantFalse, type_id, &[]),
                    _ => self.module.intern(Opcode::Constant, type_id, &literal_words(scalar, value)),
                };
            }
            Type::Struct(id) => {
                types[id].members.iter().map(|member| deeper(|| self.components(member.ty, values))).collect()
            }
            _ => {
                let (Some(element), Some(length)) = (types.element(ty), types.length(ty)) else {
                    return self.null(ty);
                };
                if ty.is_array()
                    && let Some((own, rest)) = values.split_at_checked(types.component_count(ty))
                    && own.iter().all(is_zero)
                {
                    *values = rest;
                    return self.null(ty);
                }
                (0..length).map(|_| self.components(element, values)).collect()
            }
        };
        self.module.intern(Opcode::ConstantComposite, type_id, &parts)
    }

    /// The value of an expression that no specialisation constant can change.
    pub fn folded(&self, expr: ExprId) -> Option<Constant> {
        (self.ast[expr].constness == Constness::Constant).then(|| evaluate(self.ast, expr))?
    }

    pub fn folded_integer(&self, expr: ExprId) -> Option<i128> {
        self.ast.constant(expr).map_or_else(|| self.folded(expr)?.as_integer(), Constant::as_integer)
    }

    /// An expression as a constant or a specialisation constant, if it can be one.
    pub fn constant_operand(&mut self, expr: ExprId) -> Option<Id> {
        if let Some(constant) = self.folded(expr) {
            return Some(self.constant(&constant));
        }
        if self.ast[expr].constness == Constness::Runtime || !self.is_specializable(expr) {
            return None;
        }
        let outer = std::mem::replace(&mut self.specializing, true);
        let id = self.value(expr);
        self.specializing = outer;
        Some(id)
    }

    /// A specialisation constant that the host can set.
    pub fn specialization_constant(&mut self, scalar: Scalar, default: Value, constant_id: u32) -> Id {
        let type_id = self.ty(Type::Scalar(scalar));
        self.compute_with(Type::Scalar(scalar));
        let id = match default {
            Value::Bool(true) => self.module.global(Opcode::SpecConstantTrue, type_id, &[]),
            Value::Bool(false) => self.module.global(Opcode::SpecConstantFalse, type_id, &[]),
            _ => self.module.global(Opcode::SpecConstant, type_id, &literal_words(scalar, default)),
        };
        self.module.decorate(id, Decoration::SpecId, &[constant_id]);
        id
    }

    /// What [`Writer::op`] does while specialising.
    pub fn specialized_op(&mut self, opcode: Opcode, ty: Type, operands: &[u32]) -> Id {
        let type_id = self.ty(ty);
        let mut words = Words::from_slice(operands);
        match opcode {
            Opcode::CompositeConstruct => {
                return self.module.intern(Opcode::SpecConstantComposite, type_id, operands);
            }
            Opcode::CompositeConstructReplicateEXT => {
                return self.module.intern(Opcode::SpecConstantCompositeReplicateEXT, type_id, operands);
            }
            // The only casts here are between integers of one width.
            Opcode::Bitcast => words.insert_from_slice(0, &[Opcode::IAdd as u32, self.zero(ty)]),
            _ => words.insert(0, opcode as u32),
        }
        self.module.intern(Opcode::SpecConstantOp, type_id, &words)
    }

    fn has_value(&mut self, variable: VarId) -> bool {
        matches!(self.binding(variable), Binding::Value(_))
    }

    /// Whether every instruction that `expr` needs is one that `OpSpecConstantOp` allows in a shader.
    fn is_specializable(&mut self, expr: ExprId) -> bool {
        let ast = self.ast;
        let node = &ast[expr];
        let is_discrete = |ty: Type| ty.component().is_some_and(|scalar| !scalar.is_float());
        let is_small = |ty: Type| ty.component().is_some_and(Scalar::is_small_float);
        let first = node.operands.first().map_or(Type::Void, |first| ast.ty(*first));
        let allowed = match node.kind {
            ExprKind::Construct(_) if node.operands.is_empty() => return true,
            _ if node.constness == Constness::Constant => return self.folded(expr).is_some(),
            ExprKind::Variable(variable) => return self.has_value(variable),
            ExprKind::Length => return node.constness != Constness::Runtime,
            _ if first.is_cooperative_matrix() => false,
            ExprKind::Field(_) | ExprKind::Swizzle(_) => true,
            ExprKind::Index => self.folded_integer(node.operands[1]).is_some(),
            ExprKind::Unary(_) => is_discrete(first),
            ExprKind::Binary(op) => is_discrete(first) && (first.is_scalar() || !op.is_comparison()),
            ExprKind::Select => ast.ty(expr).width().is_some(),
            ExprKind::Construct(Type::Array(_) | Type::Struct(_)) => true,
            ExprKind::Construct(ty) | ExprKind::Convert(ty) => {
                let converts = |from: Type| {
                    from.component().is_some()
                        && is_discrete(from) == is_discrete(ty)
                        && (from.component() == ty.component() || !is_small(from) && !is_small(ty))
                };
                ty.component().is_some() && node.operands.iter().all(|operand| converts(ast.ty(*operand)))
            }
            _ => false,
        };
        allowed && node.operands.iter().all(|operand| deeper(|| self.is_specializable(*operand)))
    }
}
