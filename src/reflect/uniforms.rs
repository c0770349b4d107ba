//! What the host gives all stages: uniforms, blocks, resources and specialisation constants.

use super::describe::{Keys, numbers};
use super::reflection::{
    Access, Block, BlockKind, Packing, Part, Purpose, Resource, ResourceKind, SpecializationConstant,
    Subroutine, Uniform,
};
use super::{FlattenedBlock, List, Note, Reflector, Separate};
use crate::ast::{UnitId, VarId};
use crate::constant::evaluate;
use crate::language::{LayoutKey, Stage};
use crate::types::memory::{self, Rules};
use crate::types::{Opaque, QualifierFlags, Qualifiers, Storage, StructId, Type};

fn access(flags: QualifierFlags) -> Access {
    match (flags.contains(QualifierFlags::READONLY), flags.contains(QualifierFlags::WRITEONLY)) {
        (true, _) => Access::Read,
        (false, true) => Access::Write,
        (false, false) => Access::ReadWrite,
    }
}

fn part(separate: &Separate) -> Part {
    let (set, binding) = (separate.layout.get(LayoutKey::Set), separate.layout.get(LayoutKey::Binding));
    Part { source_name: separate.name.clone(), set: set.or(binding.map(|_| 0)), binding }
}

fn add_stage(stages: &mut Vec<Stage>, stage: Stage) {
    if stages.last() != Some(&stage) {
        stages.push(stage);
    }
}

impl<'a> Reflector<'a> {
    pub(super) fn add_uniforms(&mut self, unit: UnitId) {
        let (ast, stage) = (self.ast, self.ast[unit].stage);
        for variable in ast.globals(unit) {
            let (qualifiers, ty) = (&ast[variable].qualifiers, ast.type_of(variable));
            if let Some(id) = qualifiers.layout.get(LayoutKey::ConstantId) {
                self.add_constant(variable, id);
            }
            if !matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
                || ast[variable].builtin.is_some()
            {
                continue;
            }
            let (name, keys) = (self.name(variable), self.keys(variable));
            if let Some(index) = keys.note.block {
                self.add_flattened_block(index, stage);
            }
            // A stage has its own subroutine uniforms, and may have its own push constants.
            let is_own = qualifiers.has(QualifierFlags::SUBROUTINE) || !ast.takes_binding(variable);
            let key = |list| (list, name, keys.get(LayoutKey::Set), keys.get(LayoutKey::Binding));
            match (ast.types.block_of(ty), ast.types.innermost(ty)) {
                (Some(id), _) => {
                    let list =
                        if qualifiers.storage == Storage::Buffer { List::Buffers } else { List::Blocks };
                    let next = self.reflection.blocks.len();
                    let mut index = *self.listed.entry(key(list)).or_insert(next);
                    if index == next || is_own {
                        let instance =
                            Some(self.names.variable(ast, variable)).filter(|name| !name.is_empty());
                        let block = self.block(id, ty, qualifiers, &keys);
                        let block = Block {
                            source_name: self.source_name(variable),
                            instance: instance.map(str::to_owned),
                            slot: self.with_register(variable, block.slot),
                            ..block
                        };
                        if self
                            .reflection
                            .blocks
                            .get(index)
                            .is_none_or(|known| known.members != block.members)
                        {
                            self.reflection.blocks.push(block);
                            index = next;
                        }
                    }
                    add_stage(&mut self.reflection.blocks[index].stages, stage);
                }
                (None, Type::Opaque(opaque)) => {
                    let next = self.reflection.resources.len();
                    let index = *self.listed.entry(key(List::Resources)).or_insert(next);
                    if index == next {
                        self.reflection.resources.push(self.resource(variable, opaque));
                    }
                    add_stage(&mut self.reflection.resources[index].stages, stage);
                }
                (None, _) => {
                    let next = self.reflection.uniforms.len();
                    let index =
                        if is_own { next } else { *self.listed.entry(key(List::Uniforms)).or_insert(next) };
                    let mut uniform = self.uniform(unit, variable);
                    match self.reflection.uniforms.get_mut(index) {
                        None => self.reflection.uniforms.push(uniform),
                        // One stage's initialiser or location serves all.
                        Some(known) => {
                            known.location = known.location.or(uniform.location);
                            if known.default.is_empty() {
                                std::mem::swap(&mut known.default, &mut uniform.default);
                                known.host_assigns = uniform.host_assigns;
                            }
                        }
                    }
                    add_stage(&mut self.reflection.uniforms[index].stages, stage);
                }
            }
        }
    }

    fn add_constant(&mut self, variable: VarId, id: u32) {
        let (ast, next) = (self.ast, self.reflection.specialization_constants.len());
        let Some(default) = ast[variable].value.and_then(|value| numbers(&ast[value]).pop()) else { return };
        if *self.listed.entry((List::Constants, "", None, Some(id))).or_insert(next) == next {
            self.reflection.specialization_constants.push(SpecializationConstant {
                name: self.name(variable).to_owned(),
                source_name: self.source_name(variable),
                id,
                ty: self.describe.type_name(ast.type_of(variable)),
                default,
            });
        }
    }

    /// Its name in the source, with a number if an earlier stage has another block of that name.
    fn flattened_name(&self, which: usize) -> String {
        let (ast, blocks) = (self.ast, &self.record.flattened_blocks);
        let name =
            |it: &FlattenedBlock| ast.types.block_of(it.ty).map_or("", |id| &ast.names[ast.types[id].name]);
        let own = name(&blocks[which]);
        match blocks[..which].iter().filter(|other| name(other) == own).count() {
            0 => own.to_owned(),
            earlier => format!("{own}_{earlier}"),
        }
    }

    fn add_flattened_block(&mut self, which: usize, stage: Stage) {
        let flattened = &self.record.flattened_blocks[which];
        let Some(id) = self.ast.types.block_of(flattened.ty) else { return };
        let next = self.reflection.blocks.len();
        let index = *self.listed.entry((List::Flattened, "", None, Some(which as u32))).or_insert(next);
        if index == next {
            let note = Note { source_layout: flattened.qualifiers.layout.clone(), ..Note::default() };
            let keys = Keys { layout: &Default::default(), note: &note, unsaid: (false, false) };
            let block = self.block(id, flattened.ty, &flattened.qualifiers, &keys);
            self.reflection.blocks.push(Block { name: self.flattened_name(which), flattened: true, ..block });
        }
        add_stage(&mut self.reflection.blocks[index].stages, stage);
    }

    fn block(&self, id: StructId, ty: Type, qualifiers: &Qualifiers, keys: &Keys<'_>) -> Block {
        let name = self.names.structure(self.ast, id).to_owned();
        let id = self.record.declared_blocks.get(&id).copied().unwrap_or(id);
        let (ast, definition) = (self.ast, &self.ast.types[id]);
        let declared = definition.block.as_ref().unwrap_or(qualifiers);
        let kind = match qualifiers.storage {
            _ if qualifiers.layout.has(LayoutKey::ShaderRecord) => BlockKind::ShaderRecord,
            Storage::Buffer => BlockKind::Storage,
            _ if qualifiers.layout.has(LayoutKey::PushConstant) => BlockKind::PushConstant,
            _ => BlockKind::Uniform,
        };
        let rules = Rules::of(declared, self.is_vulkan || kind == BlockKind::PushConstant);
        let is_fixed = declared.layout.has(LayoutKey::Std140)
            || self.is_vulkan
            || !self.target.is_glsl()
            || self.target.is_webgl();
        let packing = match rules.packing {
            memory::Packing::Std430 => Packing::Std430,
            memory::Packing::Scalar => Packing::Scalar,
            memory::Packing::Std140 if is_fixed => Packing::Std140,
            memory::Packing::Std140 if declared.layout.has(LayoutKey::Packed) => Packing::Packed,
            memory::Packing::Std140 => Packing::Shared,
        };
        let members = self.describe.members(id, rules, &keys.note.gathered);
        let end = members.iter().map(|member| member.offset.saturating_add(member.size)).max().unwrap_or(0);
        // OpenGL rounds a block up to a `vec4` at most, and Vulkan counts push constants to the last byte.
        let is_open = members.last().is_some_and(|last| last.array.first() == Some(&0));
        let size = if is_open || kind == BlockKind::PushConstant {
            end
        } else {
            let rounded = end.checked_next_multiple_of(16).unwrap_or(u32::MAX);
            ast.types.extent(Type::Struct(id), rules).size.min(rounded)
        };
        let on_all_members = definition
            .members
            .iter()
            .fold(QualifierFlags::MEMORY, |all, member| all & member.qualifiers.flags);
        Block {
            name,
            source_name: ast.names[definition.name].to_owned(),
            instance: None,
            stages: Vec::new(),
            kind,
            packing,
            array: self.describe.array(ty),
            slot: keys.slot(self.is_vulkan),
            size,
            flattened: false,
            gathered: !keys.note.gathered.is_empty(),
            access: (kind == BlockKind::Storage).then(|| access(qualifiers.flags | on_all_members)),
            members,
        }
    }

    fn resource(&self, variable: VarId, opaque: Opaque) -> Resource {
        let (ty, keys) = (self.ast.type_of(variable), self.keys(variable));
        let (note, attachment) = (keys.note, LayoutKey::InputAttachmentIndex);
        let kind = match opaque {
            Opaque::Sampler(_) => ResourceKind::CombinedSampler,
            Opaque::Texture(_) => ResourceKind::Texture,
            Opaque::Image(_) => ResourceKind::Image,
            Opaque::SamplerState { .. } => ResourceKind::Sampler,
            Opaque::SubpassInput { .. } | Opaque::Attachment(_) => ResourceKind::SubpassInput,
            Opaque::AtomicCounter => ResourceKind::AtomicCounter,
            Opaque::AccelerationStructure | Opaque::RayQuery | Opaque::HitObject => {
                ResourceKind::AccelerationStructure
            }
        };
        let format = keys.layout.format().or(note.unspelled.format());
        let combined = note.combined.as_ref();
        Resource {
            name: self.name(variable).to_owned(),
            source_name: combined
                .map_or_else(|| self.source_name(variable), |combined| combined.texture.name.clone()),
            stages: Vec::new(),
            kind,
            ty: self.describe.type_name(ty),
            array: self.describe.array(ty),
            source_type: self.describe.source_type(note, ty),
            slot: self.with_register(variable, keys.slot(self.is_vulkan)),
            webgpu: (self.target == crate::target::Target::Wgsl)
                .then(|| super::webgpu::binding_layout(self.ast, variable, opaque)),
            location: keys.stated(LayoutKey::Location),
            texture: combined.map(|combined| part(&combined.texture)),
            sampler: combined.and_then(|combined| combined.sampler.as_ref()).map(part),
            format: format.map(|key| key.name().to_owned()),
            access: (kind == ResourceKind::Image).then(|| access(self.ast[variable].qualifiers.flags)),
            input_attachment_index: keys.get(attachment).or(note.source_layout.get(attachment)),
            offset: keys.get(LayoutKey::Offset),
        }
    }

    fn uniform(&self, unit: UnitId, variable: VarId) -> Uniform {
        let (ast, ty, keys) = (self.ast, self.ast.type_of(variable), self.keys(variable));
        let note = keys.note;
        let stated = ast[variable].initializer.and_then(|initializer| evaluate(ast, initializer));
        Uniform {
            name: self.name(variable).to_owned(),
            source_name: self.source_name(variable),
            stages: Vec::new(),
            ty: self.describe.type_name(ty),
            array: self.describe.array(ty),
            source_type: self.describe.source_type(note, ty),
            location: keys.stated(LayoutKey::Location),
            source_location: note.unspelled.get(LayoutKey::Location),
            block: note.block.map(|which| self.flattened_name(which)),
            default: stated.as_ref().or(note.default.as_ref()).map(numbers).unwrap_or_default(),
            host_assigns: stated.is_none() && note.default.is_some(),
            purpose: note.purpose.clone().or_else(|| self.subroutines(unit, ty)),
            members: self.describe.fields(ty),
        }
    }

    fn subroutines(&self, unit: UnitId, ty: Type) -> Option<Purpose> {
        let ast = self.ast;
        let Type::Subroutine(id) = ast.types.innermost(ty) else { return None };
        let functions = ast.definitions(unit).filter(|function| ast[*function].implements.contains(&id));
        let choice = |function| Subroutine {
            name: self.names.function(ast, function).to_owned(),
            index: ast[function].subroutine_index,
        };
        Some(Purpose::Subroutine { functions: functions.map(choice).collect() })
    }
}
