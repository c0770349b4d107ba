//! `ExpressionResolver`: the type, constness and precision of each expression, and whether it is an l-value.

use super::{Item, Resolution, Resolver, Stop};
use crate::ast::{Changes, Constness, ExprFlags, ExprId, ExprKind, Operands, VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{BAD_INDEX, NO_LENGTH, NOT_A_VALUE};
use crate::language::{Availability, Extension};
use crate::types::{ArraySize, Precision, Scalar, Type};

pub(super) struct ExpressionResolver;

impl ExpressionResolver {
    pub fn run(resolution: &mut Resolution<'_>) -> Changes {
        resolution.take_turn(Resolver::Expression, Changes::EXPRESSIONS, |r, item| match item {
            Item::Expr(expr) if r.ast.exprs.get(expr).is_some_and(|node| node.ty.is_none()) => {
                r.type_expression(expr)
            }
            _ => Err(Stop::Later),
        })
    }
}

/// Where the comma operator does not make constant expressions.
const RUNTIME_SEQUENCES: Availability = Availability::since(120, 300);
/// Where `.length()` of an array that is sized by its use gives the size that linking finds.
const LINK_TIME_LENGTH: Availability =
    Availability::desktop(430).or(&[Extension::ARB_shader_storage_buffer_object]);

impl Resolution<'_> {
    #[inline]
    fn type_expression(&mut self, expr: ExprId) -> Result<(), Stop> {
        let operand = |index: usize| self.ast[expr].operands[index];
        match self.ast[expr].kind {
            ExprKind::Variable(variable) => self.type_variable(expr, variable)?,
            ExprKind::Field(index) => {
                let base = operand(0);
                let (Type::Struct(id) | Type::Reference(id)) = self.ast.ty(base) else {
                    return Err(Stop::Later);
                };
                let member = self.ast.types[id].members.get(index as usize).ok_or(Stop::Later)?;
                self.settle_part(expr, member.ty, member.qualifiers.precision, true);
            }
            ExprKind::Swizzle(swizzle) => {
                let base = &self.ast[operand(0)];
                let scalar = base.ty.and_then(Type::scalar).ok_or(Stop::Later)?;
                let ty = Type::vector(scalar, swizzle.components().len() as u8);
                self.settle_part(expr, ty, base.precision, !swizzle.has_repeats());
            }
            ExprKind::Index => self.type_index(expr)?,
            ExprKind::Length => self.type_length(expr)?,
            ExprKind::Unary(op) => self.type_unary(expr, op)?,
            ExprKind::Binary(op) => self.type_binary(expr, op)?,
            ExprKind::Assign(op) => self.type_assignment(expr, op)?,
            ExprKind::Select => self.type_select(expr)?,
            ExprKind::Sequence => {
                let last = &self.ast[operand(self.ast[expr].operands.len() - 1)];
                let runtime = self.unit.is_none() || RUNTIME_SEQUENCES.allows(&self.language(last.origin));
                let constness = if runtime { Constness::Runtime } else { self.operand_constness(expr) };
                self.settle(expr, last.ty.unwrap_or(Type::Void), constness, last.precision);
            }
            ExprKind::Convert(ty) => self.settle_operation(expr, ty),
            ExprKind::Constant(constant) => {
                self.settle(expr, self.ast[constant].ty, Constness::Constant, None)
            }
            ExprKind::String(_) => self.settle(expr, Type::String, Constness::Runtime, None),
            ExprKind::TypeName(ty) if self.is_callee(expr) => {
                self.settle(expr, ty, Constness::Constant, None)
            }
            ExprKind::TypeName(ty) => {
                let message = format!("{} is a type, and a value is needed here", self.quoted(ty));
                return Err(Report::new(NOT_A_VALUE, self.ast[expr].origin, message).into());
            }
            _ => return Err(Stop::Later),
        }
        Ok(())
    }

    #[inline]
    fn type_variable(&mut self, expr: ExprId, id: VarId) -> Result<(), Stop> {
        let ty = self.need_type(id)?;
        let variable = &self.ast[id];
        let constness = match variable.value {
            None => Constness::Runtime,
            Some(_) if variable.flags.contains(VariableFlags::SPECIALIZATION) => Constness::Specialization,
            Some(_) => Constness::Constant,
        };
        let precision = variable.qualifiers.precision;
        self.ast[expr].flags |= ExprFlags::L_VALUE;
        self.settle(expr, ty, constness, precision);
        Ok(())
    }

    /// Settles a member, element or swizzle.
    fn settle_part(&mut self, expr: ExprId, ty: Type, precision: Option<Precision>, assignable: bool) {
        let base = &self.ast[self.ast[expr].operands[0]];
        let through_reference = matches!(base.ty, Some(Type::Reference(_)));
        let l_value = assignable && (through_reference || base.flags.contains(ExprFlags::L_VALUE));
        self.ast[expr].flags.set(ExprFlags::L_VALUE, l_value);
        let mut constness = self.operand_constness(expr);
        // SPIR-V can only specialise an extraction at a fixed index.
        let open_index = self.ast[expr]
            .operands
            .get(1)
            .is_some_and(|index| self.ast[*index].constness != Constness::Constant);
        if through_reference || open_index {
            constness = Constness::Runtime;
        }
        self.settle(expr, ty, constness, precision);
    }

    /// Settles an operator or constructor, whose constness and precision follow from its operands.
    #[inline]
    pub(super) fn settle_operation(&mut self, expr: ExprId, ty: Type) {
        let mut constness = self.operand_constness(expr);
        if constness == Constness::Specialization && !self.can_specialize(expr, ty) {
            constness = Constness::Runtime;
        }
        let operands = &self.ast[expr].operands;
        let precision = operands.iter().filter_map(|operand| self.ast[*operand].precision).max();
        let precision = precision.filter(|_| self.has_precision(ty));
        self.settle(expr, ty, constness, precision);
    }

    pub(super) fn has_precision(&self, ty: Type) -> bool {
        let ty = self.ast.types.innermost(ty);
        ty.is_opaque() || matches!(ty.scalar(), Some(Scalar::Float | Scalar::Int | Scalar::Uint))
    }

    #[inline]
    pub(super) fn operand_constness(&self, expr: ExprId) -> Constness {
        self.ast[expr]
            .operands
            .iter()
            .map(|operand| self.ast[*operand].constness)
            .max()
            .unwrap_or(Constness::Constant)
    }

    /// Specialisation constants have integer and boolean operations. Floats can only be gathered and chosen.
    fn can_specialize(&self, expr: ExprId, result: Type) -> bool {
        let is_float = |ty: Type| ty.scalar().is_some_and(Scalar::is_float);
        let mut open = self.ast[expr]
            .operands
            .iter()
            .filter(|operand| self.ast[**operand].constness != Constness::Constant);
        match self.ast[expr].kind {
            ExprKind::Select | ExprKind::InitializerList => true,
            ExprKind::Construct(_) if result.scalar().is_none() => true,
            ExprKind::Construct(_) | ExprKind::Convert(_) => {
                !result.is_matrix() && open.all(|operand| is_float(self.ast.ty(*operand)) == is_float(result))
            }
            _ => open.all(|operand| self.ast.ty(*operand).scalar().is_some_and(|scalar| !scalar.is_float())),
        }
    }

    fn type_index(&mut self, expr: ExprId) -> Result<(), Stop> {
        let (base, index) = (self.ast[expr].operands[0], self.ast[expr].operands.get(1).copied());
        let (ty, origin) = (self.ast.ty(base), self.ast[expr].origin);
        if let ExprKind::TypeName(_) = self.ast[base].kind {
            self.require_within_limits((self.ast.types.dimensions(ty).count() + 1, 0), origin)?;
            let size = self.array_size(index)?;
            let ty = self.with_inner_dimension(ty, size);
            self.ast.reshape(expr, ExprKind::TypeName(ty), Operands::new());
            self.settle(expr, ty, Constness::Constant, None);
            return Ok(());
        }
        let index =
            index.ok_or_else(|| Report::new(BAD_INDEX, origin, "an index is missing between `[` and `]`"))?;
        if !matches!(self.ast.ty(index), Type::Scalar(scalar) if scalar.is_integer()) {
            let report = Report::new(BAD_INDEX, self.ast[index].origin, "an index must be an integer");
            return Err(report.label(format!("this is {}", self.quoted(self.ast.ty(index)))).into());
        }
        if matches!(ty, Type::Reference(_)) && self.has_reference_arithmetic(expr) {
            self.ast.set_kind(expr, ExprKind::Binary(crate::ast::BinaryOp::Add));
            self.settle(expr, ty, Constness::Runtime, None);
            return Ok(());
        }
        let element = self.ast.types.element(ty).ok_or_else(|| {
            Report::new(BAD_INDEX, self.ast[base].origin, format!("{} cannot be indexed", self.quoted(ty)))
                .note("only an array, a matrix or a vector can")
        })?;
        self.settle_part(expr, element, self.ast[base].precision, true);
        Ok(())
    }

    pub(super) fn has_reference_arithmetic(&self, expr: ExprId) -> bool {
        self.unit.is_none()
            || self.language(self.ast[expr].origin).extensions.contains(Extension::EXT_buffer_reference2)
    }

    /// In `float[2][3]` the later size is the inner one.
    fn with_inner_dimension(&mut self, ty: Type, size: ArraySize) -> Type {
        let sizes: Vec<ArraySize> = self.ast.types.dimensions(ty).chain([size]).collect();
        sizes
            .into_iter()
            .rev()
            .fold(self.ast.types.innermost(ty), |element, size| self.ast.types.array(element, size))
    }

    fn has_length_at_link_time(&self, array: ExprId) -> bool {
        let (Some(unit), Some(variable)) = (self.unit, self.ast.root_variable(array)) else { return true };
        let language = self.language(self.ast[array].origin);
        match self.ast[variable].builtin {
            _ if self.ast[array].kind == ExprKind::Variable(variable)
                && self.ast.is_per_vertex(variable, self.ast[unit].stage) =>
            {
                false
            }
            Some(BuiltinVariable::SampleMask | BuiltinVariable::SampleMaskIn) => true,
            _ => LINK_TIME_LENGTH.allows(&language),
        }
    }

    fn type_length(&mut self, expr: ExprId) -> Result<(), Stop> {
        let (base, origin) = (self.ast[expr].operands[0], self.ast[expr].origin);
        let ty = self.ast.ty(base);
        let constness = match self.ast.types.as_array(ty).map(|array| array.1) {
            Some(ArraySize::Known(_)) => Constness::Constant,
            Some(ArraySize::Specialized { .. }) => Constness::Specialization,
            Some(ArraySize::Runtime) => Constness::Runtime,
            Some(ArraySize::Implicit) if self.has_length_at_link_time(base) => Constness::Runtime,
            Some(ArraySize::Implicit) => {
                let report =
                    Report::new(NO_LENGTH, origin, "`.length()` needs an array whose size has been declared");
                let declared = self
                    .ast
                    .root_variable(base)
                    .map(|variable| self.ast[variable].origin)
                    .unwrap_or_default();
                return Err(report.related(declared, "declared with no size here").into());
            }
            None if ty.is_vector() || ty.is_matrix() => Constness::Constant,
            None => {
                return Err(Report::new(
                    NO_LENGTH,
                    origin,
                    format!("{} has no `.length()`", self.quoted(ty)),
                )
                .into());
            }
        };
        self.settle(expr, Type::INT, constness, None);
        Ok(())
    }
}
