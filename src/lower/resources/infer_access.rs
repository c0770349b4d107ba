//! Says of each image and storage block what the program does with it. WebGPU can both read and write few
//! image formats, and lets a vertex stage bind only buffers that are read-only.
//!
//! ```glsl
//! layout(rgba8) uniform image2D result;             // before
//! layout(rgba8) writeonly uniform image2D result;   // after, if no stage reads it
//! ```

use rustc_hash::FxHashMap;

use crate::ast::{Ast, Changes, ExprId, ExprKind, VarId};
use crate::builtins::Op;
use crate::language::{LayoutKey, Stage};
use crate::rewrite::{changed_if, find_globals};
use crate::types::{Opaque, QualifierFlags, Storage, Type};

/// The qualifiers that one use rules out.
fn ruled_out(ast: &Ast, expr: ExprId) -> QualifierFlags {
    match ast.parent_expr(ast.whole_path(expr)).map(|user| ast[user].kind) {
        Some(ExprKind::Builtin(Op::ImageSize)) => QualifierFlags::empty(),
        Some(ExprKind::Builtin(Op::ImageStore)) if ast.ty(expr).is_opaque() => QualifierFlags::READONLY,
        _ if ast.access(expr).writes() => QualifierFlags::READONLY | QualifierFlags::WRITEONLY,
        _ => QualifierFlags::WRITEONLY,
    }
}

pub(crate) fn infer_access(ast: &mut Ast) -> Changes {
    let in_vertex_stage = ast.units.iter().any(|unit| unit.stage == Stage::Vertex);
    let resources = find_globals(ast, |_, variable| {
        matches!(variable.ty, Some(Type::Opaque(Opaque::Image(_))))
            || in_vertex_stage && variable.qualifiers.storage == Storage::Buffer
    });
    let slot = |ast: &Ast, variable: VarId| {
        [LayoutKey::Set, LayoutKey::Binding].map(|key| ast[variable].qualifiers.layout.get(key).unwrap_or(0))
    };
    let mut excluded: FxHashMap<[u32; 2], QualifierFlags> = FxHashMap::default();
    for (_, resource) in &resources {
        excluded
            .entry(slot(ast, *resource))
            .or_default()
            .extend(ast.uses(*resource).map(|expr| ruled_out(ast, expr)));
    }
    let either = QualifierFlags::READONLY | QualifierFlags::WRITEONLY;
    for (_, resource) in &resources {
        let allowed = either.difference(excluded[&slot(ast, *resource)]);
        let flags = &mut ast[*resource].qualifiers.flags;
        if !flags.intersects(either) || flags.contains(either) {
            flags.remove(either);
            flags.insert(if allowed == either { QualifierFlags::READONLY } else { allowed });
        }
    }
    changed_if(!resources.is_empty(), Changes::INTERFACE)
}
