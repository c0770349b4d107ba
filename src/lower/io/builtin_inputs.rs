//! Computes the built-in inputs that the target lacks from those that it has, and from uniforms that the host sets.
//!
//! ```glsl
//! offsets[gl_InstanceID];                      // before
//! offsets[gl_InstanceIndex - base_instance];   // after
//! ```
//!
//! Where vertices are counted from the start of the draw, `gl_VertexID` stands for that count afterwards.

use BuiltinVariable::*;

use crate::interface::Purpose;
use crate::lower::polyfill::Polyfills;
use crate::lower::prelude::*;

/// The first of each pair is written as the second.
const SYNONYMS: [(BuiltinVariable, BuiltinVariable); 7] = [
    (DrawIDARB, DrawID),
    (InstanceIDARB, InstanceID),
    (BaseVertexARB, BaseVertex),
    (BaseInstanceARB, BaseInstance),
    (FragDepthEXT, FragDepth),
    (SubGroupSizeARB, SubgroupSize),
    (SubGroupInvocationARB, SubgroupInvocationID),
];

/// The bounds of the invocations that each mask has, in the two extensions' spellings.
const MASKS: [(BuiltinVariable, BuiltinVariable, &str, &str); 5] = [
    (SubgroupEqMask, SubGroupEqMaskARB, "id", "id + 1u"),
    (SubgroupGeMask, SubGroupGeMaskARB, "id", "gl_SubgroupSize"),
    (SubgroupGtMask, SubGroupGtMaskARB, "id + 1u", "gl_SubgroupSize"),
    (SubgroupLeMask, SubGroupLeMaskARB, "0u", "id + 1u"),
    (SubgroupLtMask, SubGroupLtMaskARB, "0u", "id"),
];

pub(crate) fn derive_inputs(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut any = false;
    for unit in ast.unit_ids() {
        let is_everywhere = |it: &VarId| matches!(ast[*it].builtin, Some(Position | GlobalInvocationID));
        if ast[unit].builtins.iter().all(is_everywhere) {
            continue;
        }
        let mut replace = |ast: &mut Ast, old, new: &mut dyn FnMut(&mut Ast) -> ExprId| {
            let uses: Vec<ExprId> =
                ast.find_builtin(unit, old).into_iter().flat_map(|it| ast.uses(it)).collect();
            if !uses.is_empty() {
                let value = new(ast);
                resolve(ast);
                for name in uses {
                    let copy = ast.copy_expr(value);
                    ast[copy].origin = ast[name].origin;
                    ast.replace_expr(name, copy);
                }
                ast.delete_expr(value);
                any = true;
            }
        };
        let input = |ast: &mut Ast, builtin| match ast.builtin_variable(unit, builtin) {
            Some(variable) => read(ast, variable),
            None => int(ast, 0),
        };
        let combined = |ast: &mut Ast, left, op, right| {
            let (left, right) = (input(ast, left), input(ast, right));
            ast.binary(op, left, right)
        };
        for (old, new) in SYNONYMS {
            replace(ast, old, &mut |ast| input(ast, new));
        }
        for (mask, wide, first, end) in MASKS {
            replace(ast, wide, &mut |ast| {
                let words = input(ast, mask);
                let low = ast.swizzle(words, &[0, 1]);
                ast.builtin(Op::PackUint2x32, &[low])
            });
            replace(ast, mask, &mut |ast| {
                let macros = format!("#define FIRST {first}\n#define END {end}\n");
                let result = Type::Vector(Scalar::Uint, 4);
                let function =
                    Polyfills::default().get_with(ast, unit, "mask", &macros, result, &[Type::UINT]);
                let id = input(ast, SubgroupInvocationID);
                function.map_or(id, |function| ast.call(function, &[id]))
            });
        }
        if to.lacks(Ability::AbsoluteIndices) {
            replace(ast, VertexID, &mut |ast| input(ast, VertexIndex));
            replace(ast, VertexIndex, &mut |ast| combined(ast, VertexID, BinaryOp::Add, BaseVertex));
            replace(ast, InstanceIndex, &mut |ast| combined(ast, InstanceID, BinaryOp::Add, BaseInstance));
            replace(ast, NumWorkGroups, &mut |ast| {
                let count = |(axis, letter): (u32, char)| {
                    to.add_uniform(
                        ast,
                        unit,
                        &format!("work_group_count_{letter}"),
                        Type::UINT,
                        Purpose::WorkGroupCount { axis },
                    )
                };
                let counts: Vec<ExprId> = (0..).zip("xyz".chars()).map(count).collect();
                ast.construct(Type::Vector(Scalar::Uint, 3), &counts)
            });
        } else {
            replace(ast, VertexID, &mut |ast| input(ast, VertexIndex));
            replace(ast, InstanceID, &mut |ast| {
                combined(ast, InstanceIndex, BinaryOp::Subtract, BaseInstance)
            });
        }
        replace(ast, DrawID, &mut |ast| {
            to.add_uniform(ast, unit, "draw_index", Type::INT, Purpose::DrawIndex)
        });
        replace(ast, SamplePosition, &mut |ast| {
            let id = input(ast, SampleID);
            if !to.lacks(Ability::SamplePositions) {
                return ast.builtin(Op::SamplePosition, &[id]);
            }
            let count = to.add_uniform(ast, unit, "sample_count", Type::INT, Purpose::SampleCount);
            let function = Polyfills::default().get(ast, unit, "sample position", Type::VEC2, &[Type::INT]);
            function.map_or(id, |function| ast.call(function, &[id, count]))
        });
        if to.lacks(Ability::DrawParameters) {
            replace(ast, BaseVertex, &mut |ast| {
                to.add_uniform(ast, unit, "base_vertex", Type::INT, Purpose::BaseVertex)
            });
            replace(ast, BaseInstance, &mut |ast| {
                to.add_uniform(ast, unit, "base_instance", Type::INT, Purpose::BaseInstance)
            });
        }
        if let Some(center) = ast.find_builtin(unit, FragCoord)
            && ast[center].qualifiers.layout.remove(LayoutKey::PixelCenterInteger).is_some()
        {
            replace(ast, FragCoord, &mut |ast| {
                let (place, parts) = (read(ast, center), [0.5, 0.5, 0.0, 0.0].map(|part| float(ast, part)));
                let shift = ast.construct(Type::VEC4, &parts);
                ast.binary(BinaryOp::Subtract, place, shift)
            });
        }
        // The depth has been tested and stored by then.
        if ast[unit].input_layout.has(LayoutKey::EarlyFragmentTests)
            && let Some(depth) = ast.used_builtin(unit, FragDepth)
        {
            private_copy(ast, unit, depth, "unused_depth");
            any = true;
        }
        any |= to.lacks(Ability::PointSizes) && drop_unit_point_size(ast, unit);
    }
    changed_if(any, Changes::INTERFACE)
}

/// A size of 1 is what the target draws anyway.
fn drop_unit_point_size(ast: &mut Ast, unit: UnitId) -> bool {
    let Some(size) = ast.used_builtin(unit, PointSize) else {
        return false;
    };
    let stores_one = |name: ExprId| {
        let store = ast.parent_expr(name).filter(|it| ast[*it].kind == ExprKind::Assign(None));
        store.and_then(|store| constant_value(ast, ast[store].operands[1])) == Some(Constant::float(1.0))
    };
    let is_one = ast.uses(size).filter(|name| ast.access(*name).writes()).all(stores_one);
    is_one.then(|| private_copy(ast, unit, size, "point_size")).is_some()
}
