//! Types that take arguments, and what `GL_EXT_spirv_intrinsics` declares.

use itertools::Itertools;

use super::Writer;
use crate::ast::{IntrinsicOperand, Passing, UnitId};
use crate::back::text::{Level, Printer};
use crate::types::{ArraySize, Family, SizeId, Type};

impl Writer<'_> {
    pub(super) fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.comma();
            }
            print(self, item);
        }
    }

    pub(super) fn kept_expression(&mut self, kept: SizeId, level: Level) {
        self.expr(self.ast.size_expressions[kept.0 as usize], level);
    }

    pub(super) fn generic_type(&mut self, ty: Type, family: Family) {
        if let Some(index) = ty.as_spirv() {
            return self.intrinsic(index);
        }
        self.out.push(family.keyword());
        self.out.char('<');
        if let Some(scalar) = ty.component() {
            self.out.push(scalar.name());
            self.out.comma();
        }
        self.separated(self.ast.types.arguments(ty).into_iter().enumerate(), |writer, (index, argument)| {
            match (family, index, argument) {
                (.., ArraySize::Specialized { expression, .. }) => {
                    writer.kept_expression(expression, Level::UNARY)
                }
                (Family::TensorView, 1, _) => {
                    writer.out.push(if argument.known() == Some(0) { "false" } else { "true" })
                }
                (Family::CooperativeMatrix, 3, ArraySize::Known(usage)) => {
                    writer
                        .out
                        .push(["gl_MatrixUseA", "gl_MatrixUseB", "gl_MatrixUseAccumulator"][usage as usize]);
                }
                _ => writer.out.number(argument.known().unwrap_or(0).into()),
            }
        });
        self.out.char('>');
    }

    pub(super) fn intrinsic(&mut self, index: u32) {
        let (ast, intrinsic) = (self.ast, self.ast.intrinsic(index));
        self.out.push(intrinsic.kind.keyword());
        self.out.char('(');
        if !intrinsic.extensions.is_empty() {
            self.out.push("extensions = [");
            self.separated(&intrinsic.extensions, |writer, name| writer.string(&ast.names[*name]));
            self.out.push("], ");
        }
        if !intrinsic.capabilities.is_empty() {
            self.out
                .format(format_args!("capabilities = [{}], ", intrinsic.capabilities.iter().format(", ")));
        }
        if let Some(set) = intrinsic.set {
            self.out.push("set = ");
            self.string(&ast.names[set]);
            self.out.comma();
        }
        self.out.push(if intrinsic.kind.names_number() { "id = " } else { "" });
        self.out.number(intrinsic.number.into());
        for operand in &intrinsic.operands {
            self.out.comma();
            match operand {
                IntrinsicOperand::Literal(constant) => drop(self.constant(constant.ty, &constant.components)),
                IntrinsicOperand::Text(text) => self.string(&ast.names[*text]),
                IntrinsicOperand::Id(kept) => self.kept_expression(*kept, Level::SELECT),
                IntrinsicOperand::Type(ty) => self.whole_type(*ty),
            }
        }
        self.out.char(')');
    }

    /// The unit's execution modes, and the instructions that it calls. They may name its constants.
    pub(super) fn intrinsic_declarations(&mut self, unit: UnitId) {
        let ast = self.ast;
        if ast.intrinsics.is_empty() {
            return;
        }
        let start = self.out.len();
        for mode in ast[unit].input_layout.intrinsics() {
            self.intrinsic(mode);
            self.out.char(';');
            self.out.end_line();
        }
        let calls = ast.all_exprs(ast[unit].root).filter(|expr| ast.instruction_of(*expr).is_some());
        for index in calls.filter_map(|call| ast.constant(ast[call].operands[0])?.as_integer()).unique() {
            let Some(prototype) = &ast.intrinsic(index as u32).prototype else { continue };
            self.intrinsic(index as u32);
            self.out.end_line();
            self.whole_type(prototype.result);
            self.out.format(format_args!(" {}(", &ast.names[prototype.name]));
            self.separated(&prototype.parameters, |writer, (ty, passing)| {
                writer.out.push(match passing {
                    Passing::Value => "",
                    Passing::Reference => "spirv_by_reference ",
                    Passing::Literal => "spirv_literal ",
                });
                writer.whole_type(*ty);
            });
            self.out.push(");");
            self.out.end_line();
        }
        self.define_types_at(start);
    }
}
