//! Fits values to the types that their places need, by adding implicit conversions.

use smallvec::smallvec;

use super::{Resolution, Stop};
use crate::ast::{Constness, ExprId, ExprKind, StmtKind, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{BAD_INITIALIZER_LIST, CONDITION, TYPE_MISMATCH};
use crate::language::{Availability, Extension};
use crate::types::{ArraySize, Constant, Conversions, Type};

/// Where `return` converts its value as an assignment would.
const CONVERTED_RESULTS: Availability =
    Availability::since(420, 310).or(&[Extension::ARB_shading_language_420pack]);

impl Resolution<'_> {
    /// Converts a value that is known to be convertible.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, to: Type) {
        if self.ast[expr].ty != Some(to) {
            self.add_conversion(expr, to);
        }
    }

    fn add_conversion(&mut self, expr: ExprId, to: Type) {
        if let (Some(literal), Some(scalar)) = (self.ast.constant(expr), to.scalar()) {
            let components = literal.components.iter().map(|value| value.convert(scalar)).collect();
            let converted = self.ast.add_constant(Constant { ty: to, components });
            self.ast.set_kind(expr, ExprKind::Constant(converted));
            self.ast[expr].ty = Some(to);
            return;
        }
        let is_float = |ty: Type| ty.scalar().is_some_and(|scalar| scalar.is_float());
        let constness = match self.ast[expr].constness {
            Constness::Specialization if is_float(to) != is_float(self.ast.ty(expr)) => Constness::Runtime,
            constness => constness,
        };
        let (origin, precision) =
            (self.ast[expr].origin, self.ast[expr].precision.filter(|_| self.has_precision(to)));
        let conversion = self
            .ast
            .wrap_expr(expr, |ast, expr| ast.parsed_expr(ExprKind::Convert(to), smallvec![expr], origin));
        let node = &mut self.ast[conversion];
        (node.ty, node.constness, node.precision) = (Some(to), constness, precision);
    }

    /// Converts a value, or says why that cannot be.
    #[inline]
    pub(super) fn coerce(&mut self, expr: ExprId, to: Type) -> Result<(), Box<Report>> {
        let from = self.ast.ty(expr);
        if from != to {
            if !self.conversions(expr).allows(from, to) {
                return Err(self.mismatch(expr, to).into());
            }
            self.add_conversion(expr, to);
        }
        Ok(())
    }

    #[cold]
    fn mismatch(&self, expr: ExprId, to: Type) -> Report {
        let (from, origin) = (self.ast.ty(expr), self.ast[expr].origin);
        let report = Report::new(
            TYPE_MISMATCH,
            origin,
            format!("expected {}, found {}", self.quoted(to), self.quoted(from)),
        );
        let name = self.ast.type_name(to);
        if Conversions::all().allows(from, to) {
            report.help(format!(
                "{} does not make this conversion by itself: write `{name}(...)`",
                self.language(origin).version
            ))
        } else if to.scalar().is_some_and(|scalar| from.with_scalar(scalar) == to || from.is_scalar()) {
            report.help(format!("to convert it, write `{name}(...)`"))
        } else if name == self.ast.type_name(from) {
            report.note("two definitions of a struct are different types, even with one name")
        } else {
            report
        }
    }

    pub(super) fn require_condition(&self, expr: ExprId) -> Result<(), Box<Report>> {
        match self.ast[expr].ty {
            None | Some(Type::BOOL) => Ok(()),
            Some(ty) => {
                let report =
                    Report::new(CONDITION, self.ast[expr].origin, "a condition must be a scalar `bool`");
                let help = if ty.is_vector() {
                    "reduce it with `any()` or `all()`"
                } else {
                    "compare it with something"
                };
                Err(report.label(format!("this is {}", self.quoted(ty))).help(help).into())
            }
        }
    }

    /// Fits an initialiser to a declared type, and returns that type with the sizes that it left open.
    pub(super) fn initialize(
        &mut self,
        expr: ExprId,
        declared: Type,
        variable: Option<VarId>,
    ) -> Result<Type, Stop> {
        if self.ast[expr].kind == ExprKind::InitializerList {
            return self.ast[expr].ty.map_or_else(|| self.type_list(expr, declared), Ok);
        }
        let ty = self.with_sizes_of(declared, self.ast.ty(expr));
        self.coerce(expr, ty).map_err(|report| match variable {
            Some(variable) => {
                report.related(self.ast[variable].origin, format!("declared as {}", self.quoted(declared)))
            }
            None => *report,
        })?;
        Ok(ty)
    }

    /// `declared`, with each `[]` given the size that `actual` has there.
    pub(super) fn with_sizes_of(&mut self, declared: Type, actual: Type) -> Type {
        let (Some((element, size)), Some((given, given_size))) =
            (self.ast.types.as_array(declared), self.ast.types.as_array(actual))
        else {
            return declared;
        };
        let element = self.with_sizes_of(element, given);
        let takes_size = size == ArraySize::Implicit && given_size != ArraySize::Runtime;
        self.ast.types.array(element, if takes_size { given_size } else { size })
    }

    fn type_list(&mut self, list: ExprId, declared: Type) -> Result<Type, Stop> {
        let (count, origin) = (self.ast[list].operands.len(), self.ast[list].origin);
        let refuse = |message: String| Stop::from(Report::new(BAD_INITIALIZER_LIST, origin, message));
        let expected = match declared {
            _ if count == 0
                && self.ast.types.dimensions(declared).all(|size| size != ArraySize::Implicit) =>
            {
                0
            }
            Type::Struct(id) => self.ast.types[id].members.len(),
            Type::Array(_) | Type::Vector(..) | Type::Matrix(..) => {
                self.ast.types.length(declared).map_or(count.max(1), |n| n as usize)
            }
            _ => return Err(refuse(format!("{} cannot be initialised with a list", self.quoted(declared)))),
        };
        if count != expected {
            return Err(refuse(format!(
                "{} needs {expected} initialisers, and this list has {count}",
                self.quoted(declared)
            )));
        }
        let mut element = self.ast.types.element(declared).unwrap_or(declared);
        for index in 0..count {
            if let Type::Struct(id) = declared {
                element = self.ast.types[id].members[index].ty;
            }
            element = self.initialize(self.ast[list].operands[index], element, None)?;
        }
        let ty = match self.ast.types.as_array(declared) {
            Some((_, ArraySize::Implicit)) => self.ast.types.array(element, ArraySize::Known(count as u32)),
            Some((_, size)) => self.ast.types.array(element, size),
            None => declared,
        };
        self.settle_operation(list, ty);
        Ok(ty)
    }

    /// Fits conditions and returned values. Nothing waits for these, so they are left to the fixed point.
    pub(super) fn check_statements(&mut self) {
        for (stmt, function) in std::mem::take(&mut self.statements) {
            let checked = match (self.ast[stmt].kind, self.ast[function].result) {
                (StmtKind::If { condition, .. }, _) => self.require_condition(condition),
                (StmtKind::Loop(header), _) => {
                    header.condition.map_or(Ok(()), |condition| self.require_condition(condition))
                }
                (StmtKind::Return(Some(value)), Some(result)) if self.ast[value].ty.is_some() => {
                    self.check_return(value, result).map_err(|report| {
                        let name = self.text(self.ast[function].name);
                        let label = format!("`{name}` returns {}", self.quoted(result));
                        report.related(self.ast[function].origin, label).into()
                    })
                }
                _ => Ok(()),
            };
            self.faults.extend(checked.err().map(|report| *report));
        }
    }

    fn check_return(&mut self, value: ExprId, result: Type) -> Result<(), Box<Report>> {
        if result == Type::Void {
            return Err(Report::new(
                TYPE_MISMATCH,
                self.ast[value].origin,
                "a `void` function cannot return a value",
            )
            .into());
        }
        let language = self.language(self.ast[value].origin);
        if self.ast.ty(value) != result && !CONVERTED_RESULTS.allows(&language) {
            return Err(self.mismatch(value, result).into());
        }
        self.coerce(value, result)
    }
}
