//! Compilation units.

use super::{Ast, BlockId, FnId, StmtKind, VarId, Variable};
use crate::builtins::BuiltinVariable;
use crate::language::{Extensions, Language, LayoutKey, Ports, Stage};
use crate::source::{FileId, Name, Origin};
use crate::types::{Class, Layout, QualifierFlags, Qualifiers, Storage, Type};

/// An index into `Ast::units`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct UnitId(pub u32);

/// One file with its includes, or one stage of a program file. After linking, one whole stage.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub stage: Stage,
    /// What tells it from the other shaders of its stage, in a ray-tracing program that has several.
    pub label: Name,
    /// With every extension that the unit enables anywhere. Legacy conversion makes it the target's, and
    /// the emitter writes it.
    pub language: Language,
    /// The extensions in force from each position on, in order.
    pub extension_changes: Vec<(u32, Extensions)>,
    /// The extensions that `#extension` named, without those that they imply.
    pub requested_extensions: Extensions,
    /// Whether the file has a `#version`.
    pub has_version: bool,
    /// Whether it is a stage of a program file, with the freedoms of one.
    pub program_file: bool,
    /// In a program file, the position at which the shared text ends and the stage's own starts.
    pub section_start: u32,
    /// In a program file that has an `import`, a `virtual` or their like.
    pub modules: Option<Box<super::Modules>>,
    /// In a program file, the inputs and outputs that were generated, with the name that each carries.
    pub forwarded: Vec<(Name, VarId)>,
    /// `#pragma STDGL invariant(all)`
    pub invariant_all: bool,
    /// Once linked, one more than the highest constant index of `gl_FragData` in the source.
    pub draw_buffers: u32,
    /// `#pragma use_vulkan_memory_model`
    pub vulkan_memory_model: bool,
    /// `#pragma use_replicated_composites`
    pub replicated_composites: bool,
    pub file: FileId,
    /// All its tokens.
    pub origin: Origin,
    /// The tokens of the units that linking has merged into it.
    pub merged_origins: Vec<Origin>,
    pub root: BlockId,
    /// The built-in variables that it names or redeclares.
    pub builtins: Vec<VarId>,
    /// What its `layout(...) in;` declarations come to.
    pub input_layout: Layout,
    /// What its `layout(...) out;` declarations come to, less `stream` and the `xfb_` keys, which move to
    /// the outputs.
    pub output_layout: Layout,
    /// The `xfb_stride` that `layout(...) out;` gives each transform feedback buffer, as (buffer, stride).
    pub xfb_strides: Vec<(u32, u32)>,
}

impl Unit {
    pub fn new(stage: Stage, language: Language, file: FileId, root: BlockId) -> Unit {
        Unit {
            stage,
            language,
            extension_changes: Vec::new(),
            requested_extensions: Extensions::default(),
            has_version: true,
            program_file: false,
            section_start: 0,
            modules: None,
            forwarded: Vec::new(),
            invariant_all: false,
            draw_buffers: 0,
            vulkan_memory_model: false,
            replicated_composites: false,
            label: Name::NONE,
            file,
            origin: Origin::NONE,
            merged_origins: Vec::new(),
            root,
            builtins: Vec::new(),
            input_layout: Layout::default(),
            output_layout: Layout::default(),
            xfb_strides: Vec::new(),
        }
    }

    /// A size that can be specialised counts as its default.
    pub fn work_group_size(&self) -> [u32; 3] {
        LayoutKey::LOCAL_SIZES.map(|(size, _)| self.input_layout.get(size).unwrap_or(1))
    }

    /// The specialisation constant, if any, that sets each of those sizes.
    pub fn work_group_size_ids(&self) -> [Option<u32>; 3] {
        LayoutKey::LOCAL_SIZES.map(|(_, id)| self.input_layout.get(id))
    }

    /// The language in force where a node stands.
    pub fn language_at(&self, origin: Origin) -> Language {
        let passed = self.extension_changes.partition_point(|(position, _)| *position <= origin.first);
        let change = self.extension_changes[..passed].last();
        Language { extensions: change.map(|change| change.1).unwrap_or_default(), ..self.language }
    }
}

impl std::ops::Index<UnitId> for Ast {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id.0 as usize]
    }
}

impl std::ops::IndexMut<UnitId> for Ast {
    fn index_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.units[id.0 as usize]
    }
}

impl Ast {
    pub fn unit_ids(&self) -> impl DoubleEndedIterator<Item = UnitId> + Clone + use<> {
        (0..self.units.len() as u32).map(UnitId)
    }

    /// The variables that a unit declares at file scope, in order.
    pub fn globals(&self, unit: UnitId) -> impl Iterator<Item = VarId> {
        self.statements(self[unit].root).filter_map(|stmt| match self[stmt].kind {
            StmtKind::Declare(variable) => Some(variable),
            _ => None,
        })
    }

    /// The functions that a unit defines, in order.
    pub fn definitions(&self, unit: UnitId) -> impl Iterator<Item = FnId> {
        self.statements(self[unit].root).filter_map(|stmt| match self[stmt].kind {
            StmtKind::Function(function) if self[function].body.is_some() => Some(function),
            _ => None,
        })
    }

    pub fn label_of(&self, unit: &Unit) -> Option<String> {
        (!unit.label.is_none()).then(|| self.names[unit.label].to_owned())
    }

    pub fn main(&self, unit: UnitId) -> Option<FnId> {
        self.definitions(unit).find(|function| self[*function].name == Name::MAIN)
    }

    pub fn main_body(&self, unit: UnitId) -> Option<BlockId> {
        self[self.main(unit)?].body
    }

    /// The first unit of a stage.
    pub fn unit_of(&self, stage: Stage) -> Option<UnitId> {
        self.unit_ids().find(|unit| self[*unit].stage == stage)
    }

    pub fn used_builtin(&self, unit: UnitId, builtin: BuiltinVariable) -> Option<VarId> {
        self.find_builtin(unit, builtin).filter(|variable| !self[*variable].uses.is_empty())
    }

    /// The unit's variable for a built-in, if it has named or redeclared it.
    pub fn find_builtin(&self, unit: UnitId, builtin: BuiltinVariable) -> Option<VarId> {
        self[unit].builtins.iter().rev().copied().find(|variable| self[*variable].builtin == Some(builtin))
    }

    /// The unit's variable for a built-in, made on first use. `None` if the stage has no such variable.
    pub fn builtin_variable(&mut self, unit: UnitId, builtin: BuiltinVariable) -> Option<VarId> {
        self.find_builtin(unit, builtin).or_else(|| {
            let Unit { stage, language, .. } = self[unit];
            let made = builtin.instantiate(
                stage,
                &language,
                &self.options.resources,
                &mut self.types,
                &mut self.names,
            )?;
            let name = self.names.intern(builtin.name());
            let value = made.value.map(|value| self.add_constant(value));
            let variable = self.variables.insert(Variable {
                builtin: Some(builtin),
                value,
                ..Variable::new(name, made.ty, made.qualifiers, Origin::NONE)
            });
            self[unit].builtins.push(variable);
            Some(variable)
        })
    }

    /// Whether a variable of this stage has an outer array with one element for each vertex.
    pub fn is_per_vertex(&self, variable: VarId, stage: Stage) -> bool {
        let Variable { qualifiers, builtin, .. } = &self[variable];
        let arrayed = match (stage, qualifiers.storage) {
            (Stage::Fragment, Storage::In) => qualifiers.has(QualifierFlags::PER_VERTEX),
            (_, Storage::In) => stage.row().inputs == Ports::Arrayed,
            (_, Storage::Out) => stage.row().outputs == Ports::Arrayed,
            _ => false,
        };
        arrayed
            && !qualifiers.has(QualifierFlags::PATCH)
            && (stage == Stage::Mesh
                || matches!(builtin, None | Some(BuiltinVariable::In | BuiltinVariable::Out)))
    }

    /// The payload, or the like, that a built-in such as `traceRayEXT` names by its location.
    pub fn located_variable(&self, unit: UnitId, class: Class, location: u32) -> Option<VarId> {
        self.globals(unit).find(|variable| {
            let Qualifiers { storage, layout, .. } = &self[*variable].qualifiers;
            matches!(storage, Storage::Special(own) if own.row().locations == Some(class))
                && layout.get(LayoutKey::Location) == Some(location)
        })
    }

    /// Whether `perprimitiveEXT` stands on a variable, or on every member of its block.
    pub fn is_per_primitive(&self, variable: VarId, ty: Type) -> bool {
        let says = |qualifiers: &Qualifiers| qualifiers.has(QualifierFlags::PER_PRIMITIVE);
        let members = self.types.block_of(ty).map(|block| &self.types[block].members);
        says(&self[variable].qualifiers)
            || members.is_some_and(|all| all.iter().all(|it| says(&it.qualifiers)))
    }

    /// The size of a per-vertex variable of type `ty`, if the unit's layout says.
    pub fn element_count(&self, unit: UnitId, variable: VarId, ty: Type) -> Option<u32> {
        if self[unit].stage != Stage::Mesh {
            return self.vertex_count(unit, self[variable].qualifiers.storage);
        }
        let key = if self.is_per_primitive(variable, ty) {
            LayoutKey::MaxPrimitives
        } else {
            LayoutKey::MaxVertices
        };
        self[unit].output_layout.get(key).map(|count| count.max(1))
    }

    /// How many vertices a unit's per-vertex inputs or outputs have, if its layout says.
    pub fn vertex_count(&self, unit: UnitId, storage: Storage) -> Option<u32> {
        let unit = &self[unit];
        match unit.stage {
            _ if storage == Storage::Out => {
                unit.output_layout.get(LayoutKey::Vertices).filter(|count| *count > 0)
            }
            Stage::Geometry => unit.input_layout.iter().find_map(|(key, _)| key.vertex_count()),
            Stage::Fragment => Some(3),
            _ => Some(self.options.resources.get("gl_MaxPatchVertices").max(1) as u32),
        }
    }
}
