//! Keeps every byte of a block where reflection says, for targets that cannot be told offsets.
//!
//! ```glsl
//! uniform B { bool on; float weights[2]; mat2 turn; };       // before, in std140
//! x = on ? turn * vec2(weights[i]) : y;
//!
//! uniform B { uint on; float padding; ... vec4 weights[2]; vec4 turn[2]; };   // after
//! x = bool(on) ? mat2(turn[0].xy, turn[1].xy) * vec2(weights[i].x) : y;
//! ```
//!
//! `shapes` finds the type that the target's own rules lay out as the block's do. `copies` simplifies the
//! accesses that such a type cannot serve as they stand, and `paths` rewrites them all. It runs after the last
//! optimisation, which would undo it.

mod atomics;
mod block_offsets;
mod copies;
mod padding;
mod paths;
mod shapes;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::support::Order;
use crate::types::StructId;
use crate::types::natural::MemoryModel;
use atomics::Atomics;
pub(super) use block_offsets::pad_blocks;
use shapes::{Shape, Shaper};

/// What an access to memory starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Root {
    Block(StructId),
    Shared(VarId),
}

/// The shape of each root that changes.
type Shapes = FxHashMap<Root, Rc<Shape>>;

impl Root {
    /// The root of the path that starts with `expr`: a member of a block, or a shared variable.
    fn starting_at(ast: &Ast, expr: ExprId) -> Option<Root> {
        match ast[expr].kind {
            ExprKind::Field(_) => match ast.ty(ast[expr].operands[0]) {
                Type::Reference(id) => Some(Root::Block(id)),
                Type::Struct(id) if ast.types[id].block.is_some() => Some(Root::Block(id)),
                _ => None,
            },
            ExprKind::Variable(variable) if ast[variable].qualifiers.storage == Storage::Shared => {
                Some(Root::Shared(variable))
            }
            _ => None,
        }
    }
}

pub(crate) fn reshape_blocks(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let model = to.abilities.memory_model();
    let atomics = if model == MemoryModel::Wgsl { Atomics::find(ast) } else { Atomics::default() };
    let mut shaper = Shaper::new(model, &atomics);
    let (mut shapes, mut blocks) = (Shapes::default(), Vec::new());
    for id in stored_blocks(ast, model) {
        match shaper.block(ast, id) {
            Ok(None) => {}
            Ok(Some((shape, members))) => {
                shapes.insert(Root::Block(id), shape);
                blocks.push((id, members));
            }
            Err(member) => {
                let help = "declare the block `std140`, or make it a `readonly buffer` in `std430`";
                to.refuse(member, "the place of this member in its block", help);
                return Changes::empty();
            }
        }
    }
    let shared = find_globals(ast, |_, variable| variable.qualifiers.storage == Storage::Shared);
    let shared: Vec<VarId> =
        shared.into_iter().map(|it| it.1).filter(|it| atomics.is_in(Root::Shared(*it))).collect();
    for variable in &shared {
        shapes.extend(shaper.shared(ast, *variable).map(|shape| (Root::Shared(*variable), shape)));
    }
    if shapes.is_empty() {
        return Changes::empty();
    }

    copies::simplify_accesses(ast, &shapes);
    let starts: Vec<(UnitId, Vec<(ExprId, Root)>)> =
        ast.unit_ids().map(|unit| (unit, starts(ast, unit, &shapes))).collect();
    for (id, members) in blocks {
        let declared = ast.types.add_struct(ast.types[id].clone());
        to.record.declared_blocks.insert(id, declared);
        ast.types[id].members = members;
    }
    for variable in shared {
        if let Some(shape) = shapes.get(&Root::Shared(variable)) {
            ast[variable].ty = Some(shape.stored);
            ast[variable].qualifiers.flags |= shape.flags;
        }
    }
    for (unit, starts) in starts {
        paths::rewrite_paths(ast, unit, &shapes, &starts);
    }
    Changes::all()
}

/// The blocks that the model lays out, also those behind references.
fn stored_blocks(ast: &Ast, model: MemoryModel) -> Vec<StructId> {
    let is_stored = |storage| {
        storage == Storage::Uniform || storage == Storage::Buffer && model != MemoryModel::ConstantBuffers
    };
    let bound = find_globals(ast, |_, variable| is_stored(variable.qualifiers.storage));
    let bound = bound.into_iter().filter_map(|(_, variable)| ast.types.block_of(ast.type_of(variable)));
    let referred = (0..ast.types.struct_count() as u32).map(StructId).filter(|id| {
        let block = ast.types[*id].block.as_ref();
        model == MemoryModel::Metal && block.is_some_and(|block| block.layout.has(LayoutKey::BufferReference))
    });
    let mut blocks: Vec<StructId> = bound.chain(referred).collect();
    blocks.order_by_key(|id| id.0);
    blocks.dedup();
    blocks
}

/// Where the paths into changed roots start, each after those that it holds as an index or a base.
fn starts(ast: &Ast, unit: UnitId, shapes: &Shapes) -> Vec<(ExprId, Root)> {
    let start_of = |end: ExprId| {
        let mut parts = std::iter::successors(Some(end), |part| {
            let selects =
                matches!(ast[*part].kind, ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_));
            selects.then(|| ast[*part].operands[0])
        });
        let (start, root) = parts.find_map(|part| Some((part, Root::starting_at(ast, part)?)))?;
        (shapes.contains_key(&root) && ast.whole_path(start) == end).then_some((start, root))
    };
    find_exprs(ast, unit, |expr| ast.selection_from(expr).is_none())
        .into_iter()
        .filter_map(start_of)
        .collect()
}
