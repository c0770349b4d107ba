//! Flips Y and remaps depth, where the user asks for it.
//!
//! ```glsl
//! gl_Position = clip;                                    // before
//!
//! gl_Position = clip;                                    // after, with `--flip-y --depth-to-gl`
//! gl_Position.y = -gl_Position.y;
//! gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
//! ```

use crate::interface::Purpose;
use crate::lower::prelude::*;

pub(crate) fn convert_coordinates(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    if let Some(unit) = last_before_raster(ast) {
        move_position(ast, to, unit);
    }
    let fragment = ast.unit_of(Stage::Fragment);
    match fragment.filter(|_| to.options.flip_frag_coord) {
        Some(unit) => {
            mirror_directions(ast, unit);
            mirror_frag_coord(ast, to, unit)
        }
        None => Changes::STATEMENTS,
    }
}

fn move_position(ast: &mut Ast, to: &Converter<'_>, unit: UnitId) {
    let written = ast.used_builtin(unit, BuiltinVariable::Position);
    let Some(position) = written else { return };
    let component = |ast: &mut Ast, index: u8| {
        let base = read(ast, position);
        ast.swizzle(base, &[index])
    };
    at_exit(ast, unit, |ast| {
        let mut values = Vec::new();
        if to.options.flip_y {
            let y = component(ast, 1);
            values.push((1, ast.unary(UnaryOp::Negate, y)));
        }
        if to.options.depth_to_gl {
            let (two, z, w) = (float(ast, 2.0), component(ast, 2), component(ast, 3));
            let doubled = ast.binary(BinaryOp::Multiply, two, z);
            values.push((2, ast.binary(BinaryOp::Subtract, doubled, w)));
        }
        if to.options.depth_to_zero_one {
            let (z, w, half) = (component(ast, 2), component(ast, 3), float(ast, 0.5));
            let sum = ast.binary(BinaryOp::Add, z, w);
            values.push((2, ast.binary(BinaryOp::Multiply, sum, half)));
        }
        let store = |(index, value)| {
            let target = component(ast, index);
            assignment(ast, target, value)
        };
        values.into_iter().map(store).collect()
    });
}

/// What else follows the window's Y: derivatives, and places within the pixel.
fn mirror_directions(ast: &mut Ast, unit: UnitId) {
    let pair = |ast: &mut Ast, x: f64, y: f64| {
        let parts = [float(ast, x), float(ast, y)];
        ast.construct(Type::VEC2, &parts)
    };
    let mirrored = |ast: &mut Ast, offset: ExprId| {
        let flip = pair(ast, 1.0, -1.0);
        ast.binary(BinaryOp::Multiply, offset, flip)
    };
    for expr in find_exprs(ast, unit, |_| true) {
        match ast[expr].kind {
            ExprKind::Builtin(Op::DFdy | Op::DFdyFine | Op::DFdyCoarse) => {
                ast.wrap_expr(expr, |ast, slope| ast.unary(UnaryOp::Negate, slope));
            }
            ExprKind::Builtin(Op::InterpolateAtOffset) => _ = ast.wrap_expr(ast[expr].operands[1], mirrored),
            ExprKind::Variable(variable)
                if ast[variable].builtin == Some(BuiltinVariable::SamplePosition) =>
            {
                ast.wrap_expr(expr, |ast, position| {
                    let (position, corner) = (mirrored(ast, position), pair(ast, 0.0, 1.0));
                    ast.binary(BinaryOp::Add, position, corner)
                });
            }
            _ => {}
        }
    }
    resolve(ast);
}

fn mirror_frag_coord(ast: &mut Ast, to: &mut Converter<'_>, unit: UnitId) -> Changes {
    let used = ast.used_builtin(unit, BuiltinVariable::FragCoord);
    let Some(coordinate) = used else { return Changes::STATEMENTS };
    let mut height = to.add_uniform(ast, unit, "framebuffer_height", Type::FLOAT, Purpose::FramebufferHeight);
    if ast[coordinate].qualifiers.layout.has(LayoutKey::PixelCenterInteger) {
        let one = float(ast, 1.0);
        height = ast.binary(BinaryOp::Subtract, height, one);
    }
    for used in ast.uses(coordinate).collect::<Vec<ExprId>>() {
        let swizzle = ast.parent_expr(used).map(|parent| ast[parent].kind);
        if matches!(swizzle, Some(ExprKind::Swizzle(swizzle)) if !swizzle.components().contains(&1)) {
            continue;
        }
        let [x, y, zw] = [&[0u8][..], &[1], &[2, 3]].map(|components| {
            let base = ast.copy_expr(used);
            ast.swizzle(base, components)
        });
        let top = ast.copy_expr(height);
        let mirrored = ast.binary(BinaryOp::Subtract, top, y);
        ast.rewrite_expr(used, ExprKind::Construct(Type::VEC4), &[x, mirrored, zw]);
    }
    resolve(ast);
    ast.delete_expr(height);
    Changes::INTERFACE
}
