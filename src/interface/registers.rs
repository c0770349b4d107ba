//! HLSL's registers and Metal's indices, which follow from sets and bindings.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ast::{Ast, UnitId, VarId};
use crate::diagnostic::Reports;
use crate::language::{LayoutKey, Stage};
use crate::target::{OutputOptions, Preset, ShaderModel, Target};
use crate::types::{ArraySize, Opaque, Storage, Type};

/// How far a split sampler's binding is from its texture's. It is fixed, so that variants agree.
pub(crate) const SAMPLER_DISTANCE: u32 = 100;

/// The block in which a host of MSL passes the sizes of buffers.
pub(crate) const BUFFER_SIZES: &str = "_mslBufferSizes";

/// An array with no size takes a space of its own, from here on.
const FIRST_TABLE_SPACE: u32 = 100;

/// What a resource is bound as, in the order in which SDL wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Uniforms,
    Texture,
    ReadImage,
    ReadBuffer,
    Image,
    Buffer,
    Sampler,
}

impl Class {
    pub fn of(ast: &Ast, variable: VarId) -> Option<Class> {
        let ty = ast.types.innermost(ast.type_of(variable));
        Some(match (ast[variable].qualifiers.storage, ty) {
            (Storage::Buffer, _) if ast.is_read_only(variable) => Class::ReadBuffer,
            (Storage::Buffer, _) => Class::Buffer,
            (Storage::Uniform, Type::Opaque(Opaque::Image(_))) if ast.is_read_only(variable) => {
                Class::ReadImage
            }
            (Storage::Uniform, Type::Opaque(Opaque::Image(_))) => Class::Image,
            (Storage::Uniform, Type::Opaque(Opaque::SamplerState { .. })) => Class::Sampler,
            (Storage::Uniform, Type::Opaque(Opaque::Sampler(_) | Opaque::Texture(_))) => Class::Texture,
            (Storage::Uniform, _) => ast.types.block_of(ty).map(|_| Class::Uniforms)?,
            _ => return None,
        })
    }

    /// The letter of its registers in HLSL, or of its table in Metal. WebGPU has one table.
    pub fn letter(self, options: &OutputOptions) -> char {
        match (self, options.target == Target::Msl) {
            _ if options.target == Target::Wgsl => 'b',
            (Class::Sampler, _) => 's',
            (Class::Uniforms, _) | (Class::ReadBuffer | Class::Buffer, true) => 'b',
            (Class::Texture | Class::ReadBuffer, _) | (_, true) => 't',
            (Class::ReadImage, _) if options.preset == Some(Preset::Sdl3) => 't',
            _ => 'u',
        }
    }
}

impl Ast {
    /// The set and binding of a resource that has been numbered.
    pub fn binding_of(&self, variable: VarId) -> (u32, u32) {
        let layout = &self[variable].qualifiers.layout;
        (layout.get(LayoutKey::Set).unwrap_or(0), layout.get(LayoutKey::Binding).unwrap_or(0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Register {
    pub letter: char,
    pub index: u32,
    pub space: u32,
}

/// The register of each resource. Unless a preset numbers the stages apart, it is the same in all.
#[derive(Default)]
pub(crate) struct Registers(FxHashMap<VarId, Register>);

/// The resources that share a register: a table, a rank in it, then a set and a binding.
type Order = ((char, Option<UnitId>), u8, u32, u32);

impl Registers {
    pub fn new(ast: &Ast, options: &OutputOptions, reports: &mut Reports) -> Registers {
        let (is_msl, is_sdl) = (options.target == Target::Msl, options.preset == Some(Preset::Sdl3));
        let mut registers = Registers::default();
        if !is_msl && options.target != Target::Hlsl {
            return registers;
        }
        let mut ordered: BTreeMap<Order, Vec<VarId>> = BTreeMap::new();
        for (unit, variable) in ast.unit_ids().flat_map(|unit| ast.globals(unit).map(move |it| (unit, it))) {
            let Some(class) = Class::of(ast, variable) else { continue };
            let (set, binding) = ast.binding_of(variable);
            let rank = match options.preset {
                Some(_) => u8::from(class != Class::Uniforms),
                None => u8::from(ast.interface_name(variable) == BUFFER_SIZES),
            };
            let table = (class.letter(options), options.preset.map(|_| unit));
            ordered.entry((table, rank, set, binding)).or_default().push(variable);
        }
        let is_packed = is_msl || options.fixed_shader_model() == Some(ShaderModel::D3D11);
        let (mut next, mut tables) = (BTreeMap::new(), FIRST_TABLE_SPACE..);
        for ((table @ (letter, _), rank, set, binding), variables) in ordered {
            let size = ast.types.as_array(ast.type_of(variables[0])).map(|array| array.1);
            let count = ast.types.length(ast.type_of(variables[0])).unwrap_or(1);
            let space = if is_packed { 0 } else { set };
            let free = next.entry((table, space)).or_insert(0);
            let least = match letter {
                's' if is_sdl => binding.saturating_sub(SAMPLER_DISTANCE),
                _ if !is_packed => binding,
                // In Direct3D 11 a pixel shader's writable resources follow its render targets.
                'u' => render_targets(ast),
                'b' if rank > 0 && options.preset == Some(Preset::Sokol) => 8,
                _ => 0,
            };
            let mut register = Register { letter, index: least.max(*free), space };
            if size == Some(ArraySize::Runtime) {
                register = Register { letter, index: 0, space: tables.next().unwrap_or(0) };
            } else {
                *free = register.index.saturating_add(count);
            }
            let (noun, most) = match letter {
                'b' => ("buffers", if is_msl { 31 } else { 14 }),
                's' => ("samplers", 16),
                't' => ("textures", 128),
                _ => ("writable resources", 8),
            };
            if is_packed && *free > most {
                let help = if is_msl { "bind fewer" } else { "`--shader-model 5.1` has more" };
                reports.push(options.target.refusal(
                    ast[variables[0]].origin,
                    &format!("more than {most} {noun}"),
                    help,
                ));
                break;
            }
            registers.0.extend(variables.into_iter().map(|variable| (variable, register)));
        }
        registers
    }

    pub fn get(&self, variable: VarId) -> Option<Register> {
        self.0.get(&variable).copied()
    }
}

fn render_targets(ast: &Ast) -> u32 {
    let outputs = ast
        .unit_ids()
        .filter(|unit| ast[*unit].stage == Stage::Fragment)
        .flat_map(|unit| ast.declared_with(unit, Storage::Out));
    let end = |output: VarId| {
        Some(ast.first_slot(output)?.0 + ast.types.location_count(ast.type_of(output), false))
    };
    outputs.filter_map(end).max().unwrap_or(0)
}
