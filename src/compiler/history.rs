//! What the fragment stage and the stages before it could learn of each other during one compile.
//!
//! Stages meet only through their declarations, and a declaration meets only those that have one of its *keys*: a name
//! in it, or its binding. So after each step that may let one stage affect another, the history of each key takes in
//! what the stage then declares under it. Two compiles whose histories [fit](History::fits) can be cut in two and
//! rejoined: neither half could tell its new partner from its old.
//!
//! A step that lets stages meet in any other way must set `Ast::is_entangled`.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ast::{Ast, ExprKind, Unit, UnitId, VarId};
use crate::constant::evaluate;
use crate::language::{LayoutKey, Stage};
use crate::names::Names;
use crate::optimize::constant_of;
use crate::support::deeper;
use crate::types::{ArraySize, Storage, Type};

/// The key of what matters to any partner, such as the language and the varyings.
const ALWAYS: u64 = 0;
/// The key of all resources together. It matters once any has been given a number, which the others may have moved.
const RESOURCES: u64 = 1;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The hashes of what is declared at this step, of what was at the last, and of all the changes so far.
    now: u64,
    last: u64,
    past: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// For the stages before the fragment stage, and for that.
    sides: [FxHashMap<u64, Entry>; 2],
    /// The set, binding and location of each resource as the program was linked.
    written: Option<FxHashSet<(VarId, [Option<u32>; 3])>>,
    pub is_numbered: bool,
    pub is_entangled: bool,
}

fn hash_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl History {
    /// Whether the earlier stages of `front` and the fragment stage of `back` compile together as they did apart.
    pub fn fits(front: &History, back: &History) -> bool {
        let past = |of: &History, side: usize, key: &u64| of.sides[side].get(key).map(|entry| entry.past);
        let sees_the_same = |own: &FxHashMap<u64, Entry>, partner: usize| {
            let mut keys = own.keys().filter(|key| **key != RESOURCES || front.is_numbered);
            keys.all(|key| past(front, partner, key) == past(back, partner, key))
        };
        !(front.is_entangled || back.is_entangled)
            && front.is_numbered == back.is_numbered
            && sees_the_same(&front.sides[0], 1)
            && sees_the_same(&back.sides[1], 0)
    }

    /// Takes in the declarations as they are after `step`.
    pub fn note(&mut self, step: &str, ast: &Ast, names: &Names) {
        self.is_entangled |= ast.is_entangled
            || names.is_entangled
            || !ast.intrinsics.is_empty()
            || !ast.subroutine_types.is_empty();
        let is_first = self.written.is_none();
        for unit in ast.unit_ids() {
            self.tell(ast, unit, hash_of(unit_facts(ast, &ast[unit])));
            self.add(ast, unit, RESOURCES, 0);
            let builtins = ast[unit].builtins.iter().copied();
            for variable in ast.globals(unit).chain(builtins) {
                self.declaration(ast, names, unit, variable, is_first);
            }
        }
        self.written.get_or_insert_default();
        let step = hash_of(step);
        for entry in self.sides.iter_mut().flat_map(FxHashMap::values_mut) {
            if entry.now != entry.last {
                entry.past = hash_of((entry.past, step, entry.now));
            }
            entry.last = std::mem::take(&mut entry.now);
        }
    }

    /// Adds to the next step something of a stage that matters to any partner.
    pub fn tell(&mut self, ast: &Ast, unit: UnitId, fact: impl Hash) {
        self.add(ast, unit, ALWAYS, fact);
    }

    fn add(&mut self, ast: &Ast, unit: UnitId, key: u64, fact: impl Hash) {
        let entry = self.sides[usize::from(ast[unit].stage == Stage::Fragment)].entry(key).or_default();
        entry.now = hash_of((entry.now, unit, fact));
    }

    fn declaration(&mut self, ast: &Ast, names: &Names, unit: UnitId, variable: VarId, is_first: bool) {
        let (node, ty) = (&ast[variable], ast.type_of(variable));
        let (storage, layout) = (node.qualifiers.storage, &node.qualifiers.layout);
        if storage == Storage::Global && node.builtin.is_none() && !layout.has(LayoutKey::ConstantId) {
            return;
        }
        let hasher = FixedState::default().build_hasher();
        let mut form = Form { ast, names, hasher, keys: SmallVec::new(), is_unknown: false };
        form.variable(variable);
        self.is_entangled |= form.is_unknown;
        let Form { hasher, mut keys, .. } = form;
        let (form, is_resource) = (hasher.finish(), matches!(storage, Storage::Uniform | Storage::Buffer));
        let [binding, location] = [LayoutKey::Binding, LayoutKey::Location].map(|key| layout.get(key));
        if is_resource {
            self.add(ast, unit, RESOURCES, form);
            keys.extend(binding.map(hash_of));
        }
        if is_resource && binding.or(location).is_some() {
            let numbers = (variable, [layout.get(LayoutKey::Set).or(Some(0)), binding, location]);
            self.is_numbered |= self.written.get_or_insert_default().insert(numbers) && !is_first;
        }
        // What takes a range of numbers, or none, could meet anything.
        let is_plain = match (ast[unit].stage, storage) {
            (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out) => true,
            _ => is_resource && location.is_none() && !(binding.is_some() && ty.is_array()),
        };
        if !is_plain || node.builtin.is_some() || !ast.takes_binding(variable) {
            keys.push(ALWAYS);
        }
        let fact = hash_of((form, usage(ast, variable)));
        keys.into_iter().for_each(|key| self.add(ast, unit, key, fact));
    }
}

fn unit_facts(ast: &Ast, unit: &Unit) -> impl Hash {
    let constants = unit.modules.iter().flat_map(|modules| &modules.constants);
    (
        (unit.stage, unit.language.version, unit.language.is_vulkan(), unit.language.extensions),
        (unit.requested_extensions, unit.has_version, unit.program_file, unit.invariant_all),
        (&unit.input_layout, &unit.output_layout, &unit.xfb_strides, unit.vulkan_memory_model),
        constants.fold(0, |hash, (name, ty)| hash_of((hash, &ast.names[*name], ty.scalar()))),
    )
}

/// What a stage does with a variable, as far as another stage or reflection may depend on that.
fn usage(ast: &Ast, variable: VarId) -> u64 {
    let is_opaque = ast.types.innermost(ast.type_of(variable)).is_opaque();
    let mut ways: SmallVec<[u64; 4]> = SmallVec::new();
    for name in ast.uses(variable) {
        let mut way = ast.access(name) as u64;
        if is_opaque {
            let users = std::iter::successors(ast.parent_expr(name), |it| ast.parent_expr(*it));
            for user in users.take(3) {
                match ast[user].kind {
                    ExprKind::Construct(ty) => way = hash_of((way, ty)),
                    ExprKind::Builtin(op) if ast.ty(ast[user].operands[0]).is_opaque() => {
                        way = hash_of((way, op))
                    }
                    _ => {}
                }
            }
        }
        if let Err(at) = ways.binary_search(&way) {
            ways.insert(at, way);
        }
    }
    hash_of(ways)
}

/// Hashes a declaration by its text, since the keys of names and types differ from tree to tree.
struct Form<'a, H> {
    ast: &'a Ast,
    names: &'a Names,
    hasher: H,
    keys: SmallVec<[u64; 16]>,
    /// Whether it has a type that says more than its name does, and may lead to itself.
    is_unknown: bool,
}

impl<H: Hasher> Form<'_, H> {
    fn variable(&mut self, variable: VarId) {
        let (ast, node) = (self.ast, &self.ast[variable]);
        self.name(self.names.variable(ast, variable));
        (&node.qualifiers, node.flags.bits(), node.declaration.is_some()).hash(&mut self.hasher);
        let is_output = node.qualifiers.storage == Storage::Out;
        let forwarded = is_output.then(|| constant_of(ast, variable)).flatten().map(|it| ast[it].clone());
        if let Some(value) = node.initializer.and_then(|value| evaluate(ast, value)).or(forwarded) {
            format!("{:?}", value.components).hash(&mut self.hasher);
        }
        self.ty(ast.type_of(variable), true);
    }

    fn name(&mut self, text: &str) {
        let key = hash_of(text);
        key.hash(&mut self.hasher);
        self.keys.extend((!text.is_empty()).then_some(key));
    }

    fn ty(&mut self, ty: Type, is_outermost: bool) {
        let (ast, names) = (self.ast, self.names);
        match ty {
            Type::Array(id) => {
                let (element, size) = ast.types[id];
                (std::mem::discriminant::<ArraySize>(&size), size.or_default()).hash(&mut self.hasher);
                self.ty(element, is_outermost);
            }
            Type::Struct(id) => {
                let definition = &ast.types[id];
                self.name(names.structure(ast, id));
                (&definition.block, definition.members.len()).hash(&mut self.hasher);
                for (index, member) in definition.members.iter().enumerate() {
                    match is_outermost {
                        true => self.name(names.member(ast, id, index)),
                        false => names.member(ast, id, index).hash(&mut self.hasher),
                    }
                    member.qualifiers.hash(&mut self.hasher);
                    deeper(|| self.ty(member.ty, false));
                }
            }

            Type::Reference(_) | Type::Generic(..) => self.is_unknown = true,
            _ => ty.hash(&mut self.hasher),
        }
    }
}
