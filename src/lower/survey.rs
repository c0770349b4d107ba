//! One quick look at a program, so that only the rewrites that it needs walk it.

use super::legacy::down::has_polyfill;
use super::prelude::*;
use crate::ast::{Expr, Variable};
use crate::builtins::Lookup;
use crate::types::StructId;

bitflags::bitflags! {
    /// What a program may hold. A trait can be set when the program turns out not to have it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Traits: u64 {
        /// Other than `main`.
        const FUNCTIONS = 1;
        /// Of globals and constants.
        const INITIALIZERS = 1 << 1;
        const SUBROUTINES = 1 << 2;
        const FIXED_FUNCTION = 1 << 3;
        const COLOR_BUILTINS = 1 << 4;
        const SHADOWS = 1 << 5;
        /// Vulkan's textures, sampler states and subpass inputs.
        const SEPARATE_SAMPLERS = 1 << 6;
        const BLOCKS = 1 << 7;
        /// Also a fragment output, which may need one.
        const LAYOUTS = 1 << 8;
        const TEXTURE_SIZES = 1 << 9;
        const UNSIGNED = 1 << 10;
        /// An input or output that is not made of floats alone.
        const RICH_INTERFACE = 1 << 11;
        const LOOPS = 1 << 12;
        const SWITCHES = 1 << 13;
        const NON_SQUARE = 1 << 14;
        const NEWER_BUILTINS = 1 << 15;
        const INTEGER_OPERATORS = 1 << 16;
        const MATRIX_FROM_MATRIX = 1 << 17;
        const SCALAR_SWIZZLES = 1 << 18;
        const ARRAYS = 1 << 19;
        const NESTED_ARRAYS = 1 << 20;
        const VARIABLE_INDICES = 1 << 21;
        /// `?:` or a comma on structs, arrays or `void`.
        const AGGREGATE_CHOICES = 1 << 22;
        /// A uniform of a kind that Vulkan lacks.
        const OPENGL_RESOURCES = 1 << 23;
    }
}

impl Traits {
    /// Reads the arenas straight through, which is several times faster than walking the tree.
    pub fn of(ast: &Ast, to: &Converter<'_>) -> Traits {
        let mut found = Traits::FUNCTIONS.when(ast.functions.len() > ast.units.len());
        for variable in ast.variables.values() {
            found |= Traits::of_variable(ast, variable);
        }
        // From Vulkan GLSL to SPIR-V, only declarations can need converting.
        if !to.lacks(Ability::VulkanCode)
            && ast.units.iter().all(|unit| unit.language.is_vulkan() && !unit.program_file)
        {
            return found;
        }
        for expr in ast.exprs.values() {
            found |= Traits::of_expr(ast, expr);
        }
        for stmt in ast.stmts.values() {
            found |= match stmt.kind {
                StmtKind::Loop(_) => Traits::LOOPS,
                StmtKind::Switch { .. } => Traits::SWITCHES,
                _ => Traits::empty(),
            };
        }
        for id in (0..ast.types.struct_count() as u32).map(StructId) {
            found |= Traits::BLOCKS.when(ast.types[id].block.is_some());
            for member in &ast.types[id].members {
                found |= Traits::of_type(ast, member.ty)
                    | Traits::LAYOUTS.when(!member.qualifiers.layout.is_empty());
            }
        }
        let has_layout = |unit: &crate::ast::Unit| !unit.input_layout.is_empty();
        found
            | Traits::SUBROUTINES.when(!ast.subroutine_types.is_empty())
            | Traits::LAYOUTS.when(ast.units.iter().any(has_layout))
    }

    fn when(self, holds: bool) -> Traits {
        if holds { self } else { Traits::empty() }
    }

    fn of_variable(ast: &Ast, variable: &Variable) -> Traits {
        let (ty, qualifiers) = (variable.ty.unwrap_or(Type::Void), &variable.qualifiers);
        let own = match (variable.builtin, qualifiers.storage) {
            (Some(BuiltinVariable::FragColor | BuiltinVariable::FragData), _) => Traits::COLOR_BUILTINS,
            (Some(BuiltinVariable::Position | BuiltinVariable::FragCoord), _) => Traits::empty(),
            (Some(_), _) => Traits::FIXED_FUNCTION,
            (None, Storage::In | Storage::Out) => {
                Traits::RICH_INTERFACE.when(ty.scalar() != Some(Scalar::Float))
                    | Traits::LAYOUTS.when(qualifiers.storage == Storage::Out)
            }
            (None, Storage::Local) if !qualifiers.has(QualifierFlags::CONST) => Traits::empty(),
            (None, _) => {
                Traits::INITIALIZERS.when(variable.initializer.is_some())
                    | Traits::OPENGL_RESOURCES.when(is_opengl_resource(ast, variable))
            }
        };
        own | Traits::of_type(ast, ty) | Traits::LAYOUTS.when(!qualifiers.layout.is_empty())
    }

    fn of_expr(ast: &Ast, expr: &Expr) -> Traits {
        let ty = expr.ty.unwrap_or(Type::Void);
        let first = || expr.operands.first().map_or(Type::Void, |first| ast.ty(*first));
        let own = match expr.kind {
            ExprKind::Variable(_) | ExprKind::Field(_) => return Traits::empty(),
            ExprKind::Swizzle(_) => Traits::SCALAR_SWIZZLES.when(first().is_scalar()),
            ExprKind::Index => {
                Traits::VARIABLE_INDICES.when(ast[expr.operands[1]].constness != Constness::Constant)
            }
            ExprKind::Unary(op) => Traits::INTEGER_OPERATORS.when(op == UnaryOp::BitNot),
            ExprKind::Binary(op) | ExprKind::Assign(Some(op)) => {
                Traits::INTEGER_OPERATORS.when(is_integer_operator(op))
            }
            ExprKind::Construct(_) | ExprKind::Convert(_) => {
                Traits::MATRIX_FROM_MATRIX.when(ty.is_matrix() && first().is_matrix())
                    | Traits::INITIALIZERS.when(expr.operands.is_empty())
            }
            ExprKind::Select | ExprKind::Sequence => Traits::AGGREGATE_CHOICES,
            ExprKind::Builtin(Op::Ftransform) => Traits::FIXED_FUNCTION,
            ExprKind::Builtin(Op::TextureSize | Op::TexelFetch | Op::TexelFetchOffset) => {
                Traits::TEXTURE_SIZES
            }
            ExprKind::Builtin(op) => match op.lookup() {
                Some(lookup) => Traits::SHADOWS.when(lookup.contains(Lookup::WIDENED) || ty == Type::FLOAT),
                None => Traits::NEWER_BUILTINS.when(has_polyfill(
                    op,
                    first(),
                    expr.operands.last().map(|last| ast.ty(*last)),
                )),
            },
            _ => Traits::empty(),
        };
        own | Traits::of_type(ast, ty)
    }

    fn of_type(ast: &Ast, ty: Type) -> Traits {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => Traits::UNSIGNED.when(scalar == Scalar::Uint),
            Type::Matrix(_, columns, rows) => Traits::NON_SQUARE.when(columns != rows),
            Type::Array(id) => {
                let nested = Traits::NESTED_ARRAYS.when(ast.types[id].0.is_array());
                Traits::ARRAYS | nested | Traits::of_type(ast, ast.types.innermost(ty))
            }
            Type::Opaque(Opaque::Texture(_) | Opaque::SamplerState { .. } | Opaque::SubpassInput { .. }) => {
                Traits::SEPARATE_SAMPLERS
            }
            _ => Traits::empty(),
        }
    }
}

/// Whether it is a uniform of a kind that Vulkan lacks.
pub(super) fn is_opengl_resource(ast: &Ast, variable: &Variable) -> bool {
    let ty = variable.ty.unwrap_or(Type::Void);
    let is_resource = match ast.types.innermost(ty) {
        Type::Opaque(opaque) => opaque != Opaque::AtomicCounter,
        other => ast.types.block_of(other).is_some(),
    };
    matches!(variable.qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && !(is_resource && ast.types.dimensions(ty).count() <= 1)
}
