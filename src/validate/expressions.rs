//! The walk over expressions, and the operators that a version or a type rules out.

use super::{Checker, Contents};
use crate::ast::{BinaryOp, Expr, ExprFlags, ExprId, ExprKind, UnaryOp};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{OPAQUE_OPERAND, UNSIZED_OPERAND};
use crate::language::{Extension, Feature, Stage};
use crate::types::{Storage, Type};

impl<'a> Checker<'a> {
    pub fn check_expression(&mut self, root: ExprId) {
        let ast = self.ast;
        for expr in ast.post_order(root) {
            let node = &ast[expr];
            if node.ty.is_some() && !node.flags.contains(ExprFlags::GENERATED) {
                self.check_node(expr, node);
                if !self.storage_only.is_empty() {
                    self.check_narrow_operands(expr);
                }
            }
        }
    }

    #[inline]
    fn check_node(&mut self, expr: ExprId, node: &Expr) {
        let ast = self.ast;
        let (origin, operands) = (node.origin, &node.operands[..]);
        match node.kind {
            ExprKind::Variable(variable) => match ast[variable].builtin {
                Some(BuiltinVariable::WorkGroupSize) => self.check_work_group_size_is_known(origin),
                Some(BuiltinVariable::LastFragData) => self.check_fetch(variable, origin),
                _ if self.stage == Stage::Mesh && ast[variable].qualifiers.storage == Storage::Out => {
                    self.check_mesh_output(expr, variable)
                }
                _ => {}
            },
            ExprKind::Field(_) => self.check_field_read(expr),
            ExprKind::Swizzle(_) if ast.ty(operands[0]).is_scalar() => {
                _ = self.require(Feature::ScalarSwizzle, origin)
            }
            ExprKind::Index
            | ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract)
            | ExprKind::Assign(Some(_))
                if self.steps_over_unsized_block(node) =>
            {
                self.error(
                    UNSIZED_OPERAND,
                    origin,
                    "a reference to a block that ends in an array with no size has no stride to step by",
                );
            }
            ExprKind::Index => self.check_index(expr),
            ExprKind::Length if ast.ty(operands[0]).is_array() => {
                self.require(Feature::ArrayLength, origin);
                self.check_length_is_known(operands[0], origin);
            }
            ExprKind::Length => _ = self.require(Feature::VectorLength, origin),
            ExprKind::Unary(UnaryOp::BitNot) => _ = self.require(Feature::BitwiseOperators, origin),
            ExprKind::Unary(op) if op.writes() => _ = self.check_write(operands[0]),
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual)) => {
                self.check_whole_value(operands[0], op.symbol(), node)
            }
            ExprKind::Binary(op) => self.check_operator(op, node),
            ExprKind::Assign(op) if self.check_write(operands[0]) => match op {
                Some(op) => self.check_operator(op, node),
                None => self.check_whole_value(operands[0], "=", node),
            },
            ExprKind::Select => self.check_whole_value(operands[1], "?:", node),
            ExprKind::Construct(_) | ExprKind::InitializerList if operands.is_empty() => {
                self.require(Feature::NullInitializers, origin);
            }
            ExprKind::Construct(ty) => self.check_constructor(ty, node),
            // Once, for the outermost list.
            ExprKind::InitializerList if ast.parent_expr(expr).is_none() => {
                let ty = ast.ty(expr);
                if self.require(Feature::InitializerLists, origin)
                    && self.contents(ty).contains(Contents::SPECIALIZED)
                {
                    self.report_specialized_whole(ty, origin);
                }
            }
            ExprKind::Call(function) => self.check_call(expr, function),
            ExprKind::SubroutineCall => {
                self.calls_ahead = true;
                self.check_out_arguments(expr);
            }
            ExprKind::Builtin(op) => self.check_builtin_call(expr, op),
            _ => {}
        }
    }

    fn steps_over_unsized_block(&mut self, node: &Expr) -> bool {
        self.enabled(Extension::EXT_buffer_reference2) && node.operands.iter().any(|operand| {
 matches!(self.ast.ty(*operand), Type::Reference(id) if self.member_contents(id).contains(Contents::UNSIZED))
 })
    }

    fn check_operator(&mut self, op: BinaryOp, node: &Expr) {
        use BinaryOp::{BitAnd, BitOr, BitXor, Remainder, ShiftLeft, ShiftRight};
        match op {
            Remainder => _ = self.require(Feature::Remainder, node.origin),
            ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr => {
                _ = self.require(Feature::BitwiseOperators, node.origin)
            }
            _ => {}
        }
    }

    /// An operand that is assigned, compared or selected as a whole.
    fn check_whole_value(&mut self, operand: ExprId, operator: &str, node: &Expr) {
        let ty = self.ast.ty(operand);
        if ty.scalar().is_some() {
            return;
        }
        let contents = self.contents(ty);
        let name = || self.ast.type_name(ty);
        let element = self.ast.types.innermost(ty);
        let compares = matches!(node.kind, ExprKind::Binary(_));
        if self.holds_opaque(contents) || compares && contents.intersects(Contents::OPAQUE) {
            self.error(
                OPAQUE_OPERAND,
                node.origin,
                format!("`{operator}` cannot take `{}`, which is opaque", name()),
            );
        } else if matches!(element, Type::Subroutine(_)) || self.ast.types.block_of(element).is_some() {
            self.error(
                OPAQUE_OPERAND,
                node.origin,
                format!("`{operator}` cannot take `{}`, which is not a value", name()),
            );
        } else if contents.contains(Contents::UNSIZED) {
            self.error(
                UNSIZED_OPERAND,
                node.origin,
                format!("`{operator}` cannot take `{}`, which has no size", name()),
            );
        } else if compares && contents.contains(Contents::REFERENCE) {
            let report = Report::new(
                OPAQUE_OPERAND,
                node.origin,
                format!("`{operator}` cannot compare buffer references"),
            );
            self.report(report.help("convert them to `uint64_t` or `uvec2` first"));
        } else if contents.contains(Contents::SPECIALIZED) {
            self.report_specialized_whole(ty, node.origin);
        } else if ty.is_array() || contents.contains(Contents::ARRAY) && self.language.is_es() {
            self.require(Feature::ArrayOperations, node.origin);
        }
    }

    fn check_constructor(&mut self, ty: Type, node: &Expr) {
        let ast = self.ast;
        match ty {
            Type::Matrix(..) if node.operands.iter().any(|operand| ast.ty(*operand).is_matrix()) => {
                self.require(Feature::MatrixFromMatrix, node.origin);
            }
            Type::Array(_) | Type::Struct(_) => {
                let contents = self.contents(ty);
                if self.holds_opaque(contents) {
                    self.error(
                        OPAQUE_OPERAND,
                        node.origin,
                        format!("`{}` holds an opaque type, so it has no constructor", ast.type_name(ty)),
                    );
                } else if contents.contains(Contents::SPECIALIZED) {
                    self.report_specialized_whole(ty, node.origin);
                } else if ty.is_array() && self.require(Feature::ArrayConstructors, node.origin) {
                    self.check_array_type(ty, node.origin);
                }
            }
            _ => {}
        }
    }

    /// What a message calls `a.b[i].xy`: the last variable or member that it names.
    pub fn path_name(&self, mut expr: ExprId) -> &'a str {
        let ast = self.ast;
        loop {
            match (ast[expr].kind, self.selected_member(expr)) {
                (_, Some((_, member))) => return &ast.names[member.name],
                (ExprKind::Variable(variable), _) => return self.name_of(variable),
                (ExprKind::Index | ExprKind::Swizzle(_), _) => expr = ast[expr].operands[0],
                _ => return "this value",
            }
        }
    }
}
