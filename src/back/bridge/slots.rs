//! Metal's indices and HLSL's registers, which are the same in every stage, and what reflection says of them.

use std::collections::BTreeMap;

use naga::{AddressSpace, GlobalVariable, ImageClass, Module, ResourceBinding, StorageAccess, TypeInner};

use super::read::Shader;
use crate::language::Stage;
use crate::reflect::Reflection;
use crate::reflect::reflection::{Block, BlockKind, Member, Packing, Purpose, ResourceKind, Slot};
use crate::target::Target;

/// What a global is bound as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Constants,
    Buffer { writable: bool },
    Texture { writable: bool },
    Sampler,
}

impl Kind {
    fn of(module: &Module, global: &GlobalVariable) -> Kind {
        let writes = |access: StorageAccess| access.contains(StorageAccess::STORE);
        match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Storage { access }, _) => Kind::Buffer { writable: writes(access) },
            (_, TypeInner::Image { class, .. }) => {
                Kind::Texture { writable: matches!(class, ImageClass::Storage { .. }) }
            }
            (_, TypeInner::Sampler { .. }) => Kind::Sampler,
            _ => Kind::Constants,
        }
    }

    /// The letter of its register in HLSL, or of its table in Metal.
    pub fn letter(self, target: Target) -> char {
        match self {
            Kind::Sampler => 's',
            Kind::Texture { .. } if target == Target::Msl => 't',
            _ if target == Target::Msl => 'b',
            Kind::Constants => 'b',
            Kind::Buffer { writable: true } | Kind::Texture { writable: true } => 'u',
            Kind::Buffer { writable: false } | Kind::Texture { writable: false } => 't',
        }
    }
}

pub(super) struct Slots {
    target: Target,
    /// Each resource's kind, and its index or register.
    pub bound: BTreeMap<ResourceBinding, (Kind, u32)>,
    /// The buffer index or `b` register of the values which naga asks the host for.
    pub extra: u32,
}

impl Slots {
    /// HLSL's register is the binding, in the space of the set. Metal's tables are short, so each is filled
    /// from 0, in order of set and binding.
    pub fn choose(shaders: &[Shader], target: Target) -> Slots {
        let globals = shaders
            .iter()
            .flat_map(|it| it.module.global_variables.iter().map(|(_, global)| (&it.module, global)));
        let slot = |(module, global): (&Module, &GlobalVariable)| {
            global.binding.map(|at| (at, (Kind::of(module, global), at.binding)))
        };
        let mut bound: BTreeMap<ResourceBinding, (Kind, u32)> = globals.filter_map(slot).collect();
        if target == Target::Msl {
            let mut next: BTreeMap<char, u32> = BTreeMap::new();
            for (kind, index) in bound.values_mut() {
                let next = next.entry(kind.letter(target)).or_default();
                (*index, *next) = (*next, *next + 1);
            }
        }
        let buffers = bound
            .iter()
            .filter(|(at, (kind, _))| kind.letter(target) == 'b' && (at.group == 0 || target == Target::Msl));
        let extra = buffers.map(|(_, (_, index))| index.saturating_add(1)).max().unwrap_or(0);
        Slots { target, bound, extra }
    }

    fn describe(&self, slot: &mut Slot, kind: Kind, index: u32) {
        match self.target {
            Target::Msl => slot.metal_index = Some(index),
            Target::Hlsl => slot.register = Some(format!("{}{index}", kind.letter(self.target))),
            _ => {}
        }
    }

    pub fn reflect(&self, reflection: &mut Reflection) {
        let blocks = reflection.blocks.iter_mut().map(|block| &mut block.slot);
        for slot in blocks.chain(reflection.resources.iter_mut().map(|resource| &mut resource.slot)) {
            let at = slot.binding.map(|binding| ResourceBinding { group: slot.set.unwrap_or(0), binding });
            if let Some((kind, index)) = at.and_then(|at| self.bound.get(&at)) {
                self.describe(slot, *kind, *index);
            }
        }
    }

    /// Lists the block of 32-bit values that naga adds to a stage, each with its name, type and purpose.
    pub fn reflect_extra(
        &self,
        reflection: &mut Reflection,
        stage: Stage,
        name: &str,
        values: Vec<(String, &str, Purpose)>,
    ) {
        let member = |(index, (name, ty, purpose)): (u32, (String, &str, Purpose))| Member {
            source_name: name.clone(),
            name,
            ty: ty.to_owned(),
            scalar: Some(ty.to_owned()),
            columns: 1,
            rows: 1,
            array: Vec::new(),
            offset: index * 4,
            size: 4,
            array_strides: Vec::new(),
            matrix_stride: None,
            row_major: false,
            default: Vec::new(),
            purpose: Some(purpose),
            members: Vec::new(),
        };
        let mut slot = Slot::default();
        self.describe(&mut slot, Kind::Constants, self.extra);
        reflection.blocks.push(Block {
            name: name.to_owned(),
            source_name: name.to_owned(),
            instance: None,
            stages: vec![stage],
            kind: BlockKind::Uniform,
            packing: Packing::Std430,
            array: Vec::new(),
            slot,
            size: values.len() as u32 * 4,
            flattened: false,
            gathered: true,
            access: None,
            members: (0..).zip(values).map(member).collect(),
        });
    }
}

/// Gives reflection the names that naga chose, which it tells only by writing them beside each slot.
pub(super) fn rename(reflection: &mut Reflection, stage: Stage, code: &str, target: Target) {
    let last_word = |text: &str| text.trim_end().rsplit([' ', '&']).next().map(str::to_owned);
    let name_at = |slot: &Slot, table: &str| match target {
        Target::Wgsl => {
            let (_, after) =
                code.split_once(&format!("@group({}) @binding({})", slot.set?, slot.binding?))?;
            last_word(after.split_once(':')?.0)
        }
        Target::Msl => last_word(code.split_once(&format!("[[{table}({})]]", slot.metal_index?))?.0),
        _ => {
            let space = slot.set.filter(|set| *set != 0).map_or(String::new(), |set| format!(", space{set}"));
            let (before, _) = code.split_once(&format!(": register({}{space})", slot.register.as_ref()?))?;
            last_word(before)
        }
    };
    for block in reflection.blocks.iter_mut().filter(|block| block.stages.first() == Some(&stage)) {
        block.instance = name_at(&block.slot, "buffer").or(block.instance.take());
    }
    for resource in reflection.resources.iter_mut().filter(|resource| resource.stages.first() == Some(&stage))
    {
        let table = if resource.kind == ResourceKind::Sampler { "sampler" } else { "texture" };
        if let Some(name) = name_at(&resource.slot, table) {
            resource.name = name;
        }
    }
}
