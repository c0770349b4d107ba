//! What holds for a stage as a whole: `layout(...) in;` and its like, and the arrays that those size.

use super::layout::sites_of;
use super::{Checker, Declaration, Scope};
use crate::ast::{ExprId, ExprKind, QualifierKeyword, Specifier, VarId, VariableFlags, WrittenQualifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::BEFORE_LAYOUT;
use crate::diagnostic::codes::declarations::{
    CONFLICTING_LAYOUT, MISPLACED_QUALIFIER, MISSING_LAYOUT_KEY, PER_VERTEX_ARRAY,
};
use crate::language::{LayoutKey, Sites, Stage};
use crate::source::Origin;
use crate::types::{ArraySize, QualifierFlags, Storage};

/// What the declarations so far have fixed.
#[derive(Default)]
pub(super) struct Layouts {
    keys: Vec<(Storage, LayoutKey, u32, Origin)>,
    /// The size of the arrays that hold a geometry stage's inputs or a tessellation control stage's outputs.
    vertex_count: Option<(u32, Origin)>,
    /// Whether a layout has given that size, and not only another array.
    has_vertex_layout: bool,
    has_work_group_size: bool,
    /// The product of the work group's sizes.
    invocations: Option<u64>,
}

const SIZE_LIMITS: [&str; 3] =
    ["gl_MaxComputeWorkGroupSizeX", "gl_MaxComputeWorkGroupSizeY", "gl_MaxComputeWorkGroupSizeZ"];

fn spell(key: LayoutKey, value: u32) -> String {
    if key.takes_value() { format!("`{} = {value}`", key.name()) } else { format!("`{}`", key.name()) }
}

impl Checker<'_> {
    pub fn check_stage_exists(&mut self) {
        let start = Origin::token(self.unit.origin.first);
        if let Some(feature) = self.stage.row().feature {
            self.require(feature, start);
        }
        if self.stage == Stage::Fragment
            && self.unit.invariant_all
            && self.language.is_es()
            && self.since(0, 300)
        {
            self.error(
                MISPLACED_QUALIFIER,
                start,
                "`#pragma STDGL invariant(all)` cannot stand in a fragment stage",
            );
        }
    }

    /// A declaration of qualifiers alone.
    pub fn check_defaults(&mut self, specifier: &Specifier, scope: Scope) {
        use QualifierKeyword::{Buffer, In, Out, Shared, Uniform};
        let storage = specifier.qualifiers.storage;
        let stray = specifier.written.iter().find(|(qualifier, _)| {
            !matches!(
                qualifier,
                WrittenQualifier::Layout(_) | WrittenQualifier::Keyword(In | Out | Uniform | Buffer | Shared)
            )
        });
        if specifier.ty.is_none() {
            return;
        } else if scope != Scope::Global {
            return self.error(
                MISPLACED_QUALIFIER,
                specifier.origin,
                "a declaration of qualifiers alone belongs at file scope",
            );
        } else if let Some((_, origin)) = stray {
            return self.error(
                MISPLACED_QUALIFIER,
                *origin,
                format!("`{}` needs a variable to qualify", self.word_at(*origin)),
            );
        } else if specifier.qualifiers.layout.has(LayoutKey::PrimitiveCulling) && storage == Storage::Local {
            return self.check_layout(specifier, Sites::ALONE);
        } else if specifier.keywords().next().is_none() {
            return self.error(
                MISPLACED_QUALIFIER,
                specifier.origin,
                "this layout needs `in`, `out`, `uniform` or `buffer` after it",
            );
        }
        if !self.check_combination(specifier, scope)
            || !self.passes(|checker| checker.check_layout(specifier, sites_of(storage)[3]))
        {
            return;
        }
        if storage == Storage::Out {
            self.set_output_defaults(specifier);
        }
        for index in specifier.qualifiers.layout.intrinsics() {
            self.check_intrinsic_place(index, None, specifier.origin);
        }
        let is_stage_wide =
            |key| !matches!(key, LayoutKey::Stream | LayoutKey::XfbBuffer | LayoutKey::XfbStride);
        for (key, value) in specifier.qualifiers.layout.iter() {
            if matches!(storage, Storage::In | Storage::Out) && is_stage_wide(key) {
                self.fix_stage_key(
                    storage,
                    key,
                    value,
                    specifier.key_origin(key).unwrap_or(specifier.origin),
                );
            }
        }
    }

    fn fix_stage_key(&mut self, storage: Storage, key: LayoutKey, value: u32, origin: Origin) {
        let earlier =
            self.layouts.keys.iter().find(|earlier| earlier.0 == storage && earlier.1.displaces(key));
        if let Some(&(_, other, other_value, other_origin)) = earlier {
            if (other, other_value) != (key, value) {
                let message =
                    format!("{} contradicts the earlier {}", spell(key, value), spell(other, other_value));
                self.report(
                    Report::new(CONFLICTING_LAYOUT, origin, message).related(other_origin, "declared here"),
                );
            }
            return;
        }
        self.layouts.keys.push((storage, key, value, origin));
        self.check_derivative_group(key, origin);
        let vertex_count = match (self.stage, storage, key) {
            (Stage::Geometry, Storage::In, _) => key.vertex_count(),
            (_, _, LayoutKey::Vertices) => Some(value),
            _ => None,
        };
        if let Some(count) = vertex_count {
            self.layouts.has_vertex_layout = true;
            self.fix_vertex_count(count, origin, &spell(key, value));
        }
        let mut axes = LayoutKey::LOCAL_SIZES.iter().zip(SIZE_LIMITS);
        if let Some(((size, _), limit)) = axes.find(|((size, id), _)| *size == key || *id == key) {
            self.layouts.has_work_group_size = true;
            if key == *size {
                self.check_work_group_size(key, value, limit, origin);
            }
        }
    }

    fn check_work_group_size(&mut self, key: LayoutKey, value: u32, limit: &str, origin: Origin) {
        let before = self.layouts.invocations.unwrap_or(1);
        let invocations = *self.layouts.invocations.insert(before.saturating_mul(value.into()));
        let total = "gl_MaxComputeWorkGroupInvocations";
        self.check_limit(value.into(), limit, origin, || spell(key, value));
        // Vulkan's devices differ too much in it, so there only a stated limit binds.
        let binds = !self.language.is_vulkan() || self.ast.options.resources.overridden(total).is_some();
        if binds && i64::from(value) <= self.limit(limit) && i128::from(before) <= self.limit(total).into() {
            self.check_limit(invocations, total, origin, || "the size of the work group".to_owned());
        }
    }

    fn fix_vertex_count(&mut self, count: u32, origin: Origin, what: &str) {
        let (earlier, earlier_origin) = *self.layouts.vertex_count.get_or_insert((count, origin));
        if earlier != count {
            let report = Report::new(
                PER_VERTEX_ARRAY,
                origin,
                format!("{what} is for {count} vertices, but the stage has {earlier}"),
            );
            self.report(report.related(earlier_origin, format!("this sets {earlier}")));
        }
    }

    /// Whether a variable has one element for each vertex of a primitive or patch.
    pub fn is_per_vertex(&self, variable: VarId) -> bool {
        let ast = self.ast;
        // `patch` may stand on every member of a block instead of on the block.
        let has_patch_members = || {
            let block = ast.types.block_of(ast.type_of(variable));
            block.is_some_and(|id| {
                ast.types[id].members.iter().all(|member| member.qualifiers.has(QualifierFlags::PATCH))
            })
        };
        ast.is_per_vertex(variable, self.stage) && !has_patch_members()
    }

    pub fn check_per_vertex_size(&mut self, declaration: &Declaration) {
        if !self.is_per_vertex(declaration.id) {
            return;
        }
        let (name, origin) = (self.name_of(declaration.id), declaration.variable.origin);
        let size = match self.ast.types.as_array(declaration.ty) {
            None => {
                let what = if declaration.storage == Storage::In { "input" } else { "output" };
                let report = Report::new(
                    PER_VERTEX_ARRAY,
                    origin,
                    format!("the {} {what} `{name}` must be an array", self.stage),
                );
                let cure = if declaration.variable.name.is_none() {
                    "add an instance name with `[]`"
                } else {
                    "add `[]` after its name"
                };
                return self.report(report.label("it holds one element for each vertex").help(cure));
            }
            Some((_, ArraySize::Known(size)))
                if !declaration.variable.flags.contains(VariableFlags::SIZED_BY_STAGE) =>
            {
                size
            }
            Some(_) => return,
        };
        let (required, source) = match (self.stage, declaration.storage) {
            (Stage::Mesh, _) => {
                let count = self.ast.element_count(self.unit_id, declaration.id, declaration.ty);
                (count.unwrap_or(size).into(), "what the stage's layout says")
            }
            (Stage::Geometry, _) | (_, Storage::Out) => {
                return self.fix_vertex_count(size, origin, &format!("`{name}`"));
            }
            (Stage::Fragment, _) => (i64::from(size.min(3)), "a triangle's"),
            _ => (self.limit("gl_MaxPatchVertices"), "`gl_MaxPatchVertices`"),
        };
        if i64::from(size) != required {
            let report = Report::new(
                PER_VERTEX_ARRAY,
                origin,
                format!("the size of `{name}` is {size}, but must be {source}, {required}"),
            );
            self.report(report.help("leave the size out: `[]`"));
        }
    }

    /// An array that a layout sizes has no length until that layout.
    pub fn check_length_is_known(&mut self, array: ExprId, origin: Origin) {
        let ExprKind::Variable(id) = self.ast[array].kind else { return };
        let variable = &self.ast[id];
        let layout = match (self.stage, variable.qualifiers.storage) {
            (Stage::Geometry, Storage::In) => "`layout(triangles) in;` or its like",
            (Stage::TessControl, Storage::Out) => "`layout(vertices = ...) out;`",
            _ => return,
        };
        if variable.flags.contains(VariableFlags::SIZED_BY_STAGE)
            && !self.layouts.has_vertex_layout
            && !self.unit.program_file
        {
            let report =
                Report::new(BEFORE_LAYOUT, origin, format!("`{}` has no length yet", self.name_of(id)));
            self.report(report.help(format!("put {layout} above")));
        }
    }

    pub fn check_has_derivative_group(&mut self, call: Origin) {
        let layout = &self.unit.input_layout;
        if !layout.has(LayoutKey::DerivativeGroupQuads) && !layout.has(LayoutKey::DerivativeGroupLinear) {
            let report = Report::new(
                MISSING_LAYOUT_KEY,
                call,
                "derivatives in a compute stage need a derivative group",
            );
            self.report(report.help("add `layout(derivative_group_quadsKHR) in;`"));
        }
    }

    /// Derivatives are taken among four invocations, in a square or in a row.
    fn check_derivative_group(&mut self, key: LayoutKey, origin: Origin) {
        let [x, y, z] = self.unit.work_group_size();
        let rule = match key {
            _ if self.unit.work_group_size_ids() != [None; 3] => return,
            LayoutKey::DerivativeGroupQuads if x % 2 != 0 || y % 2 != 0 => "an even width and height",
            LayoutKey::DerivativeGroupLinear if x.wrapping_mul(y).wrapping_mul(z) % 4 != 0 => {
                "a multiple of 4 invocations"
            }
            _ => return,
        };
        self.error(
            CONFLICTING_LAYOUT,
            origin,
            format!("`{}` needs a work group of {rule}, and this is {x} by {y} by {z}", key.name()),
        );
    }

    pub fn check_work_group_size_is_known(&mut self, origin: Origin) {
        if !self.layouts.has_work_group_size && !self.unit.program_file {
            let report =
                Report::new(BEFORE_LAYOUT, origin, "`gl_WorkGroupSize` is used before the size is declared");
            self.report(report.help("put `layout(local_size_x = ...) in;` above"));
        }
    }
}
