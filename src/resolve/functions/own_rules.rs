//! The built-ins whose types no pattern describes: those of cooperative matrices and tensors, and intrinsics.

use super::ArgumentTypes;
use super::constructors::changes_use;
use super::signatures::need_signature;
use crate::ast::{ExprId, ExprKind};
use crate::builtins::{FunctionRow, Op, Signature};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::NO_OVERLOAD;
use crate::language::Extension;
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::types::generic::{ACCUMULATOR, MATRIX_USE};
use crate::types::{ArraySize, Direction, Family, QualifierFlags, Scalar, Storage, Type};

/// The overload that a call means. `row` takes anything, and only names the function.
pub(super) fn own_signature(
    cx: &mut Context<'_>,
    call: ExprId,
    row: &'static FunctionRow,
) -> Result<Signature, Stop> {
    let (operands, origin) = (cx.ast[call].operands.clone(), cx.ast[call].origin);
    let parameters: ArgumentTypes = operands.iter().map(|operand| cx.ast.ty(*operand)).collect();
    let result = match row.op {
        Op::Instruction | Op::PureInstruction => cx.ast.instruction_of(call).ok_or(Stop::Silent)?.1.result,
        Op::CreateTensorLayout => cx.generic_type(Family::TensorLayout, &operands, origin)?,
        Op::CreateTensorView => cx.generic_type(Family::TensorView, &operands, origin)?,
        _ => {
            let mut rule = Rule { cx, call, row, parameters };
            let result = rule.result()?;
            return Ok(Signature { row, result, parameters: rule.parameters });
        }
    };
    Ok(Signature { row, result, parameters })
}

/// A call being checked. Its parameters start as the types of its arguments.
struct Rule<'r, 'a> {
    cx: &'r Context<'a>,
    call: ExprId,
    row: &'static FunctionRow,
    parameters: ArgumentTypes,
}

impl Rule<'_, '_> {
    fn result(&mut self) -> Result<Type, Stop> {
        let (op, first) = (self.row.op, self.parameters[0]);
        match op {
            Op::SaturatedConvert => self.saturated_conversion()?,
            Op::CoopMatMulAdd => return self.product(),
            Op::CoopMatGetCoordinate => {
                self.generic(0, Family::CooperativeMatrix)?;
                self.numbers(1, &[Type::UINT])?;
                return Ok(Type::Vector(Scalar::Uint, 2));
            }
            Op::CoopMatLoad | Op::CoopMatStore => {
                self.matrix_and_memory()?;
                self.numbers(2, &[Type::UINT, Type::UINT, Type::INT])?;
            }
            Op::CoopMatLoadTensor | Op::CoopMatStoreTensor => self.tensor_access()?,
            Op::CoopMatTranspose | Op::CoopMatReduce | Op::CoopMatPerElement => self.matrix_to_matrix()?,
            _ => {
                let of_view = matches!(
                    op,
                    Op::SetTensorViewDimensions | Op::SetTensorViewStride | Op::SetTensorViewClip
                );
                self.generic(0, if of_view { Family::TensorView } else { Family::TensorLayout })?;
                let dimensions = self.argument(first, 0).or_default().unwrap_or(0) as usize;
                let count = match op {
                    Op::SetTensorLayoutClampValue => 1,
                    Op::SetTensorViewClip => 4,
                    Op::SliceTensorLayout => 2 * dimensions,
                    _ => dimensions,
                };
                self.numbers(1, &vec![Type::UINT; count])?;
                return Ok(first);
            }
        }
        Ok(Type::Void)
    }

    fn saturated_conversion(&mut self) -> Result<(), Stop> {
        self.count(2)?;
        let (to, from) = (self.parameters[0], self.parameters[1]);
        self.require(matches!(to.component(), Some(Scalar::E5m2 | Scalar::E4m3)), 0, "a float of 8 bits")?;
        let has_shape =
            from.component().is_some_and(|scalar| scalar != Scalar::Bool && to.with_scalar(scalar) == from);
        let matrices = from.is_cooperative_matrix() && to.is_cooperative_matrix();
        self.require(
            has_shape || matrices && changes_use(self.cx, self.call, from, to),
            1,
            "a number of that shape",
        )
    }

    fn product(&mut self) -> Result<Type, Stop> {
        for (index, name) in
            ["`gl_MatrixUseA`", "`gl_MatrixUseB`", "`gl_MatrixUseAccumulator`"].iter().enumerate()
        {
            let matrix = self.generic(index, Family::CooperativeMatrix)?;
            let fits = may_equal(self.argument(matrix, MATRIX_USE), ArraySize::Known(index as u32));
            self.require(fits, index, &format!("a matrix of {name}"))?;
        }
        self.numbers(3, &[Type::INT][..usize::from(self.parameters.len() > 3)])?;
        let [a, b, c] = [0, 1, 2].map(|index| self.cx.ast.types.arguments(self.parameters[index]));
        self.require(
            may_equal(a[2], b[1]) && may_equal(a[0], b[0]),
            1,
            "a matrix with a row for each column of the first",
        )?;
        self.require(
            may_equal(a[1], c[1]) && may_equal(b[2], c[2]) && may_equal(a[0], c[0]),
            2,
            "a matrix of the product's size",
        )?;
        Ok(self.parameters[2])
    }

    fn matrix_and_memory(&mut self) -> Result<(), Stop> {
        self.generic(0, Family::CooperativeMatrix)?;
        let element = self.parameters.get(1).and_then(|array| self.cx.ast.types.as_array(*array));
        let is_tensor = matches!(self.row.op, Op::CoopMatLoadTensor | Op::CoopMatStoreTensor);
        let is_number = |ty: Type| ty.width().is_some() && ty.scalar() != Some(Scalar::Bool);
        self.require(
            element.is_some_and(|it| is_tensor || is_number(it.0)),
            1,
            "an array of numbers or vectors",
        )
    }

    /// `(matrix, array, element, layout)`, then perhaps a view, and for a load one or two decoding functions.
    fn tensor_access(&mut self) -> Result<(), Stop> {
        self.matrix_and_memory()?;
        self.number(2, Type::UINT)?;
        let layout = self.generic(3, Family::TensorLayout)?;
        let has_view = matches!(self.parameters.get(4), Some(Type::Generic(Family::TensorView, ..)));
        let first = 4 + usize::from(has_view);
        let decoders = match self.row.op {
            Op::CoopMatStoreTensor => 0,
            _ if self.has(Extension::NV_cooperative_matrix_decode_vector) => 2,
            _ => 1,
        };
        self.count(self.parameters.len().clamp(first, first + decoders))?;
        let component = self.parameters[0].component();
        for index in first..self.parameters.len() {
            let (result, parameters) = self.callback(index)?;
            let width = self.cx.ast.types.fixed_length(result);
            let has_width =
                if index == first { result.is_scalar() } else { matches!(width, Some(2 | 4 | 8)) };
            let what = if index == first { "one component" } else { "2, 4 or 8 components" };
            let returns = has_width && result.component() == component && !result.is_matrix();
            self.require(returns, index, &format!("a function that returns {what} of the matrix"))?;
            let is_coordinate = |ty: &Type| {
                let array = self.cx.ast.types.as_array(*ty);
                array.is_some_and(|(element, size)| {
                    element == Type::UINT && may_equal(size, self.argument(layout, 0))
                })
            };
            let takes = matches!(&parameters[..], [Type::Reference(_), rest @ ..] if rest.len() == 2 && rest.iter().all(is_coordinate));
            self.require(
                takes,
                index,
                "a function of a buffer reference and two arrays of `uint` coordinates",
            )?;
        }
        Ok(())
    }

    fn matrix_to_matrix(&mut self) -> Result<(), Stop> {
        let (to, from) =
            (self.generic(0, Family::CooperativeMatrix)?, self.generic(1, Family::CooperativeMatrix)?);
        let (result, given) = (self.cx.ast.types.arguments(to), self.cx.ast.types.arguments(from));
        let component = from.component().map_or(Type::Void, Type::Scalar);
        let (index, expected): (usize, ArgumentTypes) = match self.row.op {
            Op::CoopMatTranspose => {
                self.count(2)?;
                let fits = may_equal(result[1], given[2]) && may_equal(result[2], given[1]);
                return self.require(
                    fits && to.component() == from.component(),
                    0,
                    "of the transposed shape",
                );
            }
            Op::CoopMatReduce => {
                self.count(4)?;
                self.number(2, Type::INT)?;
                let accumulates = [&result, &given]
                    .iter()
                    .all(|it| may_equal(it[MATRIX_USE], ArraySize::Known(ACCUMULATOR)));
                self.require(
                    accumulates && to.component() == from.component(),
                    0,
                    "an accumulator of the same components",
                )?;
                (3, [component; 2][..].into())
            }
            _ => {
                self.require(to == from, 0, "of the type of argument 2")?;
                let declared = self.callback(2)?.1;
                for (index, parameter) in declared.iter().enumerate().skip(3) {
                    // A matrix gives the function one element at a time.
                    let is_matrix = self.parameters.get(index).is_some_and(|ty| {
                        ty.is_cooperative_matrix()
                            && parameter.scalar().is_some_and(|it| from.with_scalar(it) == *ty)
                    });
                    if !is_matrix {
                        self.number(index, *parameter)?;
                    }
                }
                self.count(declared.len().max(3))?;
                (
                    2,
                    [Type::UINT, Type::UINT, component]
                        .into_iter()
                        .chain(declared.into_iter().skip(3))
                        .collect(),
                )
            }
        };
        let (returned, parameters) = self.callback(index)?;
        let names = itertools::join(expected.iter().map(|ty| self.cx.ast.type_name(*ty)), ", ");
        let what = format!("a function `{}({names})`", self.cx.ast.type_name(component));
        self.require(returned == component && parameters == expected, index, &what)
    }

    /// The result and the parameters of the function that an argument names.
    fn callback(&self, index: usize) -> Result<(Type, ArgumentTypes), Stop> {
        let ast = &*self.cx.ast;
        let Some(ExprKind::Callback(function)) = ast[self.call].operands.get(index).map(|it| ast[*it].kind)
        else {
            return Err(self.fault(index, "the name of a function"));
        };
        let (result, parameters) = (need_signature(self.cx, function)?, &ast[function].parameters);
        let is_constant = |it: &_| {
            let qualifiers = &ast.variables[*it].qualifiers;
            qualifiers.has(QualifierFlags::CONST) && qualifiers.storage == Storage::Parameter(Direction::In)
        };
        self.require(
            parameters.iter().all(is_constant),
            index,
            "a function whose parameters are all `const in`",
        )?;
        Ok((result, parameters.iter().map(|parameter| ast.type_of(*parameter)).collect()))
    }

    fn has(&self, extension: Extension) -> bool {
        self.cx.may_use(extension, self.call)
    }

    fn argument(&self, ty: Type, index: usize) -> ArraySize {
        self.cx.ast.types.arguments(ty)[index]
    }

    fn generic(&self, index: usize, family: Family) -> Result<Type, Stop> {
        let found =
            self.parameters.get(index).filter(|ty| matches!(ty, Type::Generic(own, ..) if *own == family));
        found.copied().ok_or_else(|| self.fault(index, &format!("a `{}`", family.keyword())))
    }

    /// The arguments from `first` on, which must be the last.
    fn numbers(&mut self, first: usize, types: &[Type]) -> Result<(), Stop> {
        self.count(first + types.len())?;
        (first..).zip(types).try_for_each(|(index, ty)| self.number(index, *ty))
    }

    fn number(&mut self, index: usize, ty: Type) -> Result<(), Stop> {
        let fits =
            self.parameters.get(index).is_some_and(|from| self.cx.conversions(self.call).allows(*from, ty));
        self.require(fits, index, &self.cx.quoted(ty))?;
        self.parameters[index] = ty;
        Ok(())
    }

    fn count(&self, count: usize) -> Result<(), Stop> {
        if self.parameters.len() == count {
            return Ok(());
        }
        let message =
            format!("here `{}` takes {count} arguments, not {}", self.row.name, self.parameters.len());
        Err(Report::new(NO_OVERLOAD, self.cx.ast[self.call].origin, message).into())
    }

    fn require(&self, holds: bool, index: usize, what: &str) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(self.fault(index, what)) }
    }

    fn fault(&self, index: usize, what: &str) -> Stop {
        let ast = &*self.cx.ast;
        let message = format!("argument {} of `{}` must be {what}", index + 1, self.row.name);
        match ast[self.call].operands.get(index) {
            Some(argument) => Report::new(NO_OVERLOAD, ast[*argument].origin, message)
                .label(format!("this is {}", self.cx.quoted(ast.ty(*argument)))),
            None => Report::new(NO_OVERLOAD, ast[self.call].origin, message),
        }
        .into()
    }
}

/// Only the host knows what a specialised size will be.
fn may_equal(first: ArraySize, second: ArraySize) -> bool {
    first.known().zip(second.known()).is_none_or(|(first, second)| first == second)
}
