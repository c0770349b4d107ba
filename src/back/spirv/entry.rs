//! The entry point and its execution modes.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as Opcode};

use super::capability::NEVER_CORE;
use super::module::{Id, Words};
use super::writer::Writer;
use crate::builtins::BuiltinVariable;
use crate::language::{Extension, LayoutKey, Stage};
use crate::types::{Layout, Scalar, Type, Value};

/// The mode that a key of `layout(...) in;` or `layout(...) out;` stands for, and its capability.
fn mode_of(key: LayoutKey, stage: Stage, is_input: bool) -> Option<(ExecutionMode, Option<Capability>)> {
    use {Capability as Needs, ExecutionMode as Mode, LayoutKey::*};
    let mode = match key {
        Vertices | MaxVertices => Mode::OutputVertices,
        MaxPrimitives => Mode::OutputPrimitivesEXT,
        Lines if !is_input => Mode::OutputLinesEXT,
        Triangles if !is_input => Mode::OutputTrianglesEXT,
        Points if is_input => Mode::InputPoints,
        Points => Mode::OutputPoints,
        Lines => Mode::InputLines,
        LinesAdjacency => Mode::InputLinesAdjacency,
        Triangles => Mode::Triangles,
        TrianglesAdjacency => Mode::InputTrianglesAdjacency,
        Quads => Mode::Quads,
        Isolines => Mode::Isolines,
        LineStrip => Mode::OutputLineStrip,
        TriangleStrip => Mode::OutputTriangleStrip,
        EqualSpacing => Mode::SpacingEqual,
        FractionalEvenSpacing => Mode::SpacingFractionalEven,
        FractionalOddSpacing => Mode::SpacingFractionalOdd,
        Cw => Mode::VertexOrderCw,
        Ccw => Mode::VertexOrderCcw,
        PointMode => Mode::PointMode,
        Invocations if stage == Stage::Geometry => Mode::Invocations,
        EarlyFragmentTests => Mode::EarlyFragmentTests,
        _ => {
            let (mode, capability) = match key {
                PostDepthCoverage => (Mode::PostDepthCoverage, Needs::SampleMaskPostDepthCoverage),
                PixelInterlockOrdered => {
                    (Mode::PixelInterlockOrderedEXT, Needs::FragmentShaderPixelInterlockEXT)
                }
                PixelInterlockUnordered => {
                    (Mode::PixelInterlockUnorderedEXT, Needs::FragmentShaderPixelInterlockEXT)
                }
                SampleInterlockOrdered => {
                    (Mode::SampleInterlockOrderedEXT, Needs::FragmentShaderSampleInterlockEXT)
                }
                SampleInterlockUnordered => {
                    (Mode::SampleInterlockUnorderedEXT, Needs::FragmentShaderSampleInterlockEXT)
                }
                NonCoherentColorRead => {
                    (Mode::NonCoherentColorAttachmentReadEXT, Needs::TileImageColorReadAccessEXT)
                }
                NonCoherentDepthRead => {
                    (Mode::NonCoherentDepthAttachmentReadEXT, Needs::TileImageDepthReadAccessEXT)
                }
                NonCoherentStencilRead => {
                    (Mode::NonCoherentStencilAttachmentReadEXT, Needs::TileImageStencilReadAccessEXT)
                }
                FullQuads => (Mode::RequireFullQuadsKHR, Needs::QuadControlKHR),
                QuadDerivatives => (Mode::QuadDerivativesKHR, Needs::QuadControlKHR),
                DerivativeGroupQuads => {
                    (Mode::DerivativeGroupQuadsKHR, Needs::ComputeDerivativeGroupQuadsKHR)
                }
                DerivativeGroupLinear => {
                    (Mode::DerivativeGroupLinearKHR, Needs::ComputeDerivativeGroupLinearKHR)
                }
                _ => return None,
            };
            return Some((mode, Some(capability)));
        }
    };
    Some((mode, None))
}

impl Writer<'_> {
    /// Writes the whole stage.
    pub fn write_stage(&mut self) {
        let ast = self.ast;
        let Some(main) = ast.main(self.unit) else { return };
        let entry = self.module.id();
        self.origin = ast[main].origin;
        let since = if self.stage.needs_vulkan() { 4 } else { 0 };
        self.require_since(self.stage.row().capability, since, "this stage");
        if self.memory_model {
            self.require_plain_vulkan(Capability::VulkanMemoryModel, "Vulkan's memory model");
            self.require_since(Capability::VulkanMemoryModel, 3, "Vulkan's memory model");
        }
        self.write_source();
        self.write_modes();
        self.declare_globals();
        self.functions.insert(main, entry);
        self.called.push(main);
        while let Some(function) = self.called.pop() {
            self.write_function(function);
        }
        self.origin = ast[main].origin;
        self.require_unstored_narrow_types();
        let model = self.stage.row().model;
        let section = &mut self.module.entry_point;
        section.push_text(
            Opcode::EntryPoint,
            &[model as u32, entry],
            self.options.spirv.entry_point.as_deref().unwrap_or("main"),
            &self.interface,
        );
        for (opcode, mode, values) in &self.modes {
            section.push_parts(*opcode, &[entry, *mode], values);
        }
    }

    pub fn mode(&mut self, mode: ExecutionMode, values: &[u32]) {
        self.modes.push((Opcode::ExecutionMode, mode as u32, Words::from_slice(values)));
    }

    fn write_modes(&mut self) {
        let unit = &self.ast[self.unit];
        let mut inputs = unit.input_layout.clone();
        match self.stage {
            Stage::TessEvaluation => {
                inputs.inherit(LayoutKey::EqualSpacing, 0);
                inputs.inherit(LayoutKey::Ccw, 0);
            }
            Stage::Geometry => inputs.inherit(LayoutKey::Invocations, 1),
            Stage::Fragment => {
                self.origin_modes();
                if inputs.has(LayoutKey::PostDepthCoverage) {
                    inputs.inherit(LayoutKey::EarlyFragmentTests, 0);
                }
            }
            _ if self.stage.row().has_workgroups => {
                self.mode(ExecutionMode::LocalSize, &unit.work_group_size());
                if unit.work_group_size_ids() != [None; 3] {
                    self.workgroup_size();
                }
            }
            _ => {}
        }
        for (layout, is_input) in [(&inputs, true), (&unit.output_layout, false)] {
            for (key, value) in layout.iter() {
                self.layout_mode(key, value, is_input);
            }
        }
        self.micromap_mode();
        // The tree does not keep the attribute on `main`. The guarantee is safe to ask for without it.
        let guarantees = [
            (
                Extension::EXT_subgroup_uniform_control_flow,
                "SPV_KHR_subgroup_uniform_control_flow",
                ExecutionMode::SubgroupUniformControlFlowKHR,
            ),
            (
                Extension::EXT_maximal_reconvergence,
                "SPV_KHR_maximal_reconvergence",
                ExecutionMode::MaximallyReconvergesKHR,
            ),
        ];
        for (_, name, mode) in guarantees.into_iter().filter(|row| unit.language.extensions.contains(row.0)) {
            self.module.extension(name, NEVER_CORE);
            self.mode(mode, &[]);
        }
    }

    /// Lets ray queries meet opacity micromaps, where the source sets `gl_EnableOpacityMicromapEXT`.
    fn micromap_mode(&mut self) {
        let ast = self.ast;
        let Some(setting) = ast.find_builtin(self.unit, BuiltinVariable::EnableOpacityMicromapEXT) else {
            return;
        };
        let enabled = match (ast[setting].qualifiers.layout.get(LayoutKey::ConstantId), ast[setting].value) {
            (Some(id), _) => self.specialization_constant(Scalar::Bool, Value::Bool(false), id),
            (None, Some(value)) if ast[setting].declaration.is_some() => self.constant(&ast[value]),
            _ => return,
        };
        self.require_since(Capability::RayQueryKHR, 2, "`gl_EnableOpacityMicromapEXT`");
        self.module.require_number(6032, ["SPV_KHR_opacity_micromap"]);
        self.modes.push((Opcode::ExecutionModeId, 6031, Words::from_slice(&[enabled])));
    }

    fn layout_mode(&mut self, key: LayoutKey, value: u32, is_input: bool) {
        if key == LayoutKey::Intrinsic {
            self.intrinsic_mode(value);
        } else if let Some((mode, capability)) = mode_of(key, self.stage, is_input) {
            // Vulkan does not allow `max_vertices = 0`, and a stage that emits nothing keeps any bound.
            self.mode(mode, &[value.max(1)][..usize::from(key.takes_value())]);
            capability.into_iter().for_each(|capability| self.module.require(capability));
        } else if !self.vulkan && key.name().starts_with("blend_support") {
            self.refuse("advanced blending", "a GLSL target has it");
        }
    }

    fn origin_modes(&mut self) {
        let coordinate = self.ast.find_builtin(self.unit, BuiltinVariable::FragCoord);
        let has = |key| coordinate.is_some_and(|coordinate| self.ast[coordinate].qualifiers.layout.has(key));
        let (upper, integer) = (has(LayoutKey::OriginUpperLeft), has(LayoutKey::PixelCenterInteger));
        self.mode(
            if self.vulkan || upper {
                ExecutionMode::OriginUpperLeft
            } else {
                ExecutionMode::OriginLowerLeft
            },
            &[],
        );
        if integer && !self.vulkan {
            self.mode(ExecutionMode::PixelCenterInteger, &[]);
        }
    }

    /// The modes of a stage that writes depth.
    pub fn depth_modes(&mut self, layout: &Layout) {
        self.mode(ExecutionMode::DepthReplacing, &[]);
        let promises = [
            (LayoutKey::DepthGreater, ExecutionMode::DepthGreater),
            (LayoutKey::DepthLess, ExecutionMode::DepthLess),
            (LayoutKey::DepthUnchanged, ExecutionMode::DepthUnchanged),
        ];
        if let Some((_, mode)) = promises.into_iter().find(|(key, _)| layout.has(*key)) {
            self.mode(mode, &[]);
        }
    }

    /// Interlock is by pixel and ordered, unless the source says otherwise.
    pub fn require_interlock(&mut self) {
        let modes =
            [Capability::FragmentShaderPixelInterlockEXT, Capability::FragmentShaderSampleInterlockEXT];
        if !modes.into_iter().any(|capability| self.module.has(capability)) {
            self.layout_mode(LayoutKey::PixelInterlockOrdered, 0, true);
        }
    }

    /// `gl_WorkGroupSize`. Where it can be specialised, it is also what sets the size.
    pub fn workgroup_size(&mut self) -> Id {
        let key = (BuiltIn::WorkgroupSize as u32, 0);
        if let Some((_, size)) = self.builtins.iter().find(|known| known.0 == key) {
            return *size;
        }
        let (sizes, ids) = (self.ast[self.unit].work_group_size(), self.ast[self.unit].work_group_size_ids());
        let is_open = ids != [None; 3];
        let axis = |(default, id): (u32, _)| match id {
            Some(id) => self.specialization_constant(Scalar::Uint, Value::Uint(default.into()), id),
            None => self.uint(default),
        };
        let axes: Words = sizes.into_iter().zip(ids).map(axis).collect();
        let type_id = self.ty(Type::Vector(Scalar::Uint, 3));
        if !is_open {
            return self.module.intern(Opcode::ConstantComposite, type_id, &axes);
        }
        let size = self.module.global(Opcode::SpecConstantComposite, type_id, &axes);
        self.module.decorate(size, Decoration::BuiltIn, &[key.0]);
        self.builtins.push((key, size));
        size
    }
}
