//! The types and values that a stage's own layout decides.
//!
//! ```glsl
//! layout(triangles) in;   in vec2 uv[];                     // `uv` has three elements
//! layout(local_size_x = N) in;   shared int s[gl_WorkGroupSize.x];
//! ```

use rustc_hash::FxHashMap;

use super::written_storage;
use crate::ast::{StmtKind, SyntaxStmt, VarId, VariableFlags};
use crate::builtins::BuiltinVariable;
use crate::language::{LayoutKey, Stage};
use crate::resolve::Context;
use crate::resolve::resolver::{Fact, Stop};
use crate::types::{ArraySize, Constant, Layout, Scalar, Storage, Type, Value};

/// How much is known of the unit's `layout(...) in;` and `layout(...) out;`.
#[derive(Default)]
pub(super) struct StageLayouts {
    input_is_settled: bool,
    output_is_settled: bool,
    /// The types that the table of built-ins gives to the variables that wait for a layout.
    withheld_types: FxHashMap<VarId, Type>,
}

impl StageLayouts {
    /// Returns whether the built-in must wait.
    pub fn withhold_type(&mut self, cx: &mut Context<'_>, variable: VarId) -> bool {
        let waits = cx.ast[variable].builtin == Some(BuiltinVariable::WorkGroupSize)
            || cx.ast.is_per_vertex(variable, cx.ast[cx.unit()].stage);
        if waits {
            self.withheld_types.extend(cx.ast[variable].ty.take().map(|ty| (variable, ty)));
        }
        waits
    }

    /// The type that was withheld. It also gives `gl_WorkGroupSize` its value.
    pub fn builtin_type(&self, cx: &mut Context<'_>, variable: VarId) -> Result<Type, Stop> {
        let ty = *self.withheld_types.get(&variable).ok_or(Stop::Silent)?;
        if cx.ast[variable].builtin != Some(BuiltinVariable::WorkGroupSize) {
            return self.size_by_stage(cx, variable, ty);
        }
        self.need_stage_layout(Storage::In)?;
        let unit = &cx.ast[cx.unit()];
        let components = unit.work_group_size().map(|size| Value::Uint(size.into()))[..].into();
        if unit.work_group_size_ids() != [None; 3] {
            cx.ast[variable].flags |= VariableFlags::SPECIALIZATION;
        }
        cx.ast[variable].value =
            Some(cx.ast.add_constant(Constant { ty: Type::Vector(Scalar::Uint, 3), components }));
        Ok(ty)
    }

    /// Gives a per-vertex `[]` the size that the stage implies.
    pub fn size_by_stage(&self, cx: &mut Context<'_>, variable: VarId, ty: Type) -> Result<Type, Stop> {
        let Some((element, ArraySize::Implicit)) = cx.ast.types.as_array(ty) else { return Ok(ty) };
        let (unit, storage) = (cx.unit(), cx.ast[variable].qualifiers.storage);
        if !cx.ast.is_per_vertex(variable, cx.ast[unit].stage) {
            return Ok(ty);
        }
        if cx.ast[unit].stage == Stage::Geometry || storage == Storage::Out {
            self.need_stage_layout(storage)?;
        }
        let Some(count) = cx.ast.element_count(unit, variable, ty) else { return Ok(ty) };
        cx.ast[variable].flags |= VariableFlags::SIZED_BY_STAGE;
        Ok(cx.ast.types.array(element, ArraySize::Known(count)))
    }

    fn need_stage_layout(&self, storage: Storage) -> Result<(), Stop> {
        let is_settled = if storage == Storage::Out { self.output_is_settled } else { self.input_is_settled };
        if is_settled { Ok(()) } else { Err(Stop::Wait(Fact::StageLayout(storage))) }
    }

    /// Gathers the layout from all the declarations that have a part of it.
    pub fn settle_stage_layout(&mut self, cx: &mut Context<'_>, storage: Storage) -> Result<(), Stop> {
        let unit = cx.unit();
        let mut layout = Layout::default();
        for stmt in cx.ast.statements(cx.ast[unit].root) {
            if let StmtKind::Syntax(SyntaxStmt::Defaults(specifier)) = cx.ast[stmt].kind
                && written_storage(cx, specifier, Storage::Global) == storage
            {
                cx.ast[specifier].ty.ok_or(Stop::Wait(Fact::Specifier(specifier)))?;
                cx.ast[specifier]
                    .qualifiers
                    .layout
                    .iter()
                    .for_each(|(key, value)| layout.inherit(key, value));
            }
        }
        // These belong to the outputs that follow, and `defaults` gives them to those.
        layout.retain(|key| !matches!(key, LayoutKey::Stream | LayoutKey::XfbBuffer | LayoutKey::XfbStride));
        if storage == Storage::In {
            (cx.ast[unit].input_layout, self.input_is_settled) = (layout, true);
        } else {
            (cx.ast[unit].output_layout, self.output_is_settled) = (layout, true);
        }
        cx.agenda.wake(Fact::StageLayout(storage));
        Ok(())
    }
}
