//! Resources as the host sees them.

mod describe;
#[cfg(feature = "cook")]
mod join;
mod losses;
pub mod reflection;
mod uniforms;
mod varyings;
mod webgpu;

use rustc_hash::FxHashMap;

pub(crate) use losses::{may_lose, refuse_losses};
pub use reflection::Reflection;

use crate::ast::{Ast, Unit, VarId, VariableFlags};
use crate::interface::registers::Registers;
use crate::interface::{FlattenedBlock, Note, Record, Separate};
use crate::language::{Extension, LayoutKey};
use crate::names::Names;
use crate::target::{OutputOptions, Target};
use describe::{Describer, Keys};
use reflection::{EntryPoint, MeshOutput};

/// Describes the final program, from its tree and from what conversions noted.
pub(crate) fn reflect(
    ast: &Ast,
    names: &Names,
    record: &Record,
    registers: &Registers,
    options: &OutputOptions,
) -> Reflection {
    let target = options.target;
    let mut reflector = Reflector {
        ast,
        names,
        record,
        registers,
        describe: Describer { ast, names },
        target,
        is_vulkan: target.is_vulkan()
            || target.is_glsl() && ast.units.iter().any(|unit| unit.language.is_vulkan()),
        no_note: &Note::default(),
        listed: FxHashMap::default(),
        reflection: Reflection {
            version: Reflection::VERSION,
            target: target.name().to_owned(),
            stages: ast.units.iter().map(|unit| entry_point(ast, unit, options)).collect(),
            ..Reflection::default()
        },
    };
    for unit in ast.unit_ids() {
        reflector.add_varyings(unit);
        reflector.add_uniforms(unit);
    }
    reflector.reflection
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum List {
    Uniforms,
    Blocks,
    Buffers,
    Flattened,
    Resources,
    Constants,
}

/// What makes the entries of two stages one: their list, name, set and binding.
type Identity<'a> = (List, &'a str, Option<u32>, Option<u32>);

struct Reflector<'a> {
    ast: &'a Ast,
    names: &'a Names,
    record: &'a Record,
    registers: &'a Registers,
    describe: Describer<'a>,
    target: Target,
    is_vulkan: bool,
    no_note: &'a Note,
    /// The index of what an earlier stage has listed.
    listed: FxHashMap<Identity<'a>, usize>,
    reflection: Reflection,
}

impl<'a> Reflector<'a> {
    fn keys(&self, variable: VarId) -> Keys<'a> {
        let node = &self.ast[variable];
        let unsaid = |flag| self.target.is_glsl() && !self.is_vulkan && node.flags.contains(flag);
        Keys {
            layout: &node.qualifiers.layout,
            note: self.record.get(variable).unwrap_or(self.no_note),
            unsaid: (unsaid(VariableFlags::ASSIGNED_LOCATION), unsaid(VariableFlags::ASSIGNED_BINDING)),
        }
    }

    /// Adds the register of HLSL, or the index of MSL.
    fn with_register(&self, variable: VarId, mut slot: reflection::Slot) -> reflection::Slot {
        match self.registers.get(variable) {
            Some(register) if self.target == Target::Msl => slot.metal_index = Some(register.index),
            Some(register) => {
                slot.register = Some(format!("{}{}", register.letter, register.index));
                slot.space = Some(register.space).filter(|space| Some(*space) != slot.set);
            }
            None => {}
        }
        slot
    }

    /// For an interface block, the block's.
    fn name(&self, variable: VarId) -> &'a str {
        match self.ast.types.block_of(self.ast.type_of(variable)) {
            Some(id) => self.names.structure(self.ast, id),
            None => self.names.variable(self.ast, variable),
        }
    }

    fn source_name(&self, variable: VarId) -> String {
        let noted = self.record.get(variable).and_then(|note| note.source_name.as_deref());
        noted.unwrap_or_else(|| self.ast.interface_name(variable)).to_owned()
    }
}

fn entry_point(ast: &Ast, unit: &Unit, options: &OutputOptions) -> EntryPoint {
    let target = options.target;
    let renamed =
        options.spirv.entry_point.as_deref().filter(|_| matches!(target, Target::Spirv | Target::SpirvGl));
    let mesh = || {
        Some(MeshOutput {
            primitive: unit.output_layout.iter().find(|(key, _)| key.is_primitive())?.0.name().to_owned(),
            max_vertices: unit.output_layout.get(LayoutKey::MaxVertices)?,
            max_primitives: unit.output_layout.get(LayoutKey::MaxPrimitives)?,
        })
    };
    let extensions = unit.needed_extensions().filter(|_| target.is_glsl());
    EntryPoint {
        stage: unit.stage,
        // C++ keeps `main` for itself.
        entry_point: if target == Target::Msl { "main_" } else { renamed.unwrap_or("main") }.to_owned(),
        name: ast.label_of(unit),
        mesh: mesh(),
        patch_vertices: None,
        extensions: extensions.map(|extension| extension.name().to_owned()).collect(),
        workgroup_size: unit.stage.row().has_workgroups.then(|| unit.work_group_size()),
        workgroup_size_ids: unit.work_group_size_ids(),
    }
}

impl Unit {
    /// The extensions that its GLSL output names: all that it asks for but those of the preprocessor.
    pub(crate) fn needed_extensions(&self) -> impl Iterator<Item = Extension> {
        use Extension::{
            ARB_shading_language_include, GOOGLE_cpp_style_line_directive, GOOGLE_include_directive,
        };
        self.requested_extensions.iter().filter(|extension| {
            !matches!(
                extension,
                GOOGLE_include_directive | GOOGLE_cpp_style_line_directive | ARB_shading_language_include
            )
        })
    }
}
