//! Names at file scope, for all stages at once, and the members of structs.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Holder;
use super::speller::Speller;
use crate::ast::{Ast, ExprKind, FnId, StmtKind, UnitId, VarId, VariableFlags};
use crate::builtins::Op;
use crate::language::{LayoutKey, Stage, Stages};
use crate::source::Name;
use crate::types::{Storage, StructId, Type};

/// The space within which equal names in different stages mean one thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    /// Uniforms, buffers and subroutines.
    Host,
    /// What enters this unit, or leaves the one before it.
    Before(u32),
    Types,
    /// A resource that no other stage shares. Its name must differ from all of theirs.
    Own,
}

/// In the order in which they choose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The host, or a stage that is compiled apart, knows it by name.
    Outside,
    /// Only the stages of this program need agree on it.
    Between,
    Private,
}

/// One name that one or more stages need.
struct Wish {
    name: Name,
    rank: Rank,
    space: Space,
    stages: Stages,
    holders: SmallVec<[Holder; 2]>,
}

struct FileScope<'s, 'a> {
    speller: &'s mut Speller<'a>,
    ast: &'a Ast,
    wishes: Vec<Wish>,
    /// With a count that tells apart equal names within one stage.
    shared: FxHashMap<(Name, Space, bool, u32), usize>,
    /// For each struct that is in use, its wish and the stages that have reached it.
    structs: Vec<Option<(usize, Stages)>>,
    called_builtins: Option<FxHashSet<Op>>,
    /// The first function with each name, and the signatures of those that share one.
    first_functions: FxHashMap<(Name, Stages), FnId>,
    overloads: FxHashSet<(Name, Stages, Vec<Type>)>,
}

pub(super) fn name_file_scope(speller: &mut Speller<'_>) {
    let ast = speller.ast;
    let mut scope = FileScope {
        speller,
        ast,
        wishes: Vec::with_capacity(32),
        shared: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        structs: vec![None; ast.types.struct_count()],
        called_builtins: None,
        first_functions: FxHashMap::default(),
        overloads: FxHashSet::default(),
    };
    // Interfaces first, so that a struct that one of them holds is known as such from the start.
    for unit in ast.unit_ids() {
        ast.globals(unit).for_each(|variable| scope.add_variable(unit, variable));
    }
    let free_standing = (0..ast.types.struct_count() as u32).map(StructId).any(|id| {
        let definition = &ast.types[id];
        !definition.builtin
            && definition.block.as_ref().is_none_or(|block| block.layout.has(LayoutKey::BufferReference))
    });
    for unit in ast.unit_ids() {
        ast.definitions(unit).for_each(|function| scope.add_function(unit, function));
        if free_standing {
            scope.add_private_types(unit);
        }
    }
    if free_standing {
        scope.add_constructed_types();
    }
    scope.name_members();
    scope.grant();
}

impl FileScope<'_, '_> {
    fn stage(&self, unit: UnitId) -> Stages {
        Stages::only(self.ast[unit].stage)
    }

    fn add(&mut self, unit: UnitId, holder: Holder, rank: Rank, space: Space) -> usize {
        let stages =
            if space == Space::Own && rank != Rank::Private { Stages::all() } else { self.stage(unit) };
        let mut name = holder.wish(self.ast);
        if let Holder::Struct(id) = holder
            && name.is_none()
        {
            // Named after a member, which is all that two stages are sure to have in common.
            let first = self.ast.types[id].members.first().map_or("", |member| &self.ast.names[member.name]);
            name = self.speller.intern(&format!("Struct_{}", first.trim_start_matches('_')));
        }
        let next = self.wishes.len();
        let mut index = next;
        if rank != Rank::Private {
            for count in 0.. {
                let key = (name, space, matches!(holder, Holder::Struct(_)), count);
                index = *self.shared.entry(key).or_insert(next);
                if index == next || self.wishes[index].stages.is_disjoint(stages) {
                    break;
                }
            }
        }
        if index == next {
            self.wishes.push(Wish { name, rank, space, stages, holders: SmallVec::new() });
        }
        let wish = &mut self.wishes[index];
        wish.rank = wish.rank.min(rank);
        wish.stages |= stages;
        wish.holders.push(holder);
        index
    }

    fn add_variable(&mut self, unit: UnitId, variable: VarId) {
        let (ast, options) = (self.ast, self.speller.options);
        let (node, ty) = (&ast[variable], ast.type_of(variable));
        let block = ast.types.block_of(ty);
        if node.builtin.is_some() || block.is_some_and(|id| ast.types[id].builtin) {
            return;
        }
        let storage = node.qualifiers.storage;
        let (space, inner) = match storage {
            Storage::In => (Space::Before(unit.0), unit.0 > 0),
            Storage::Out => (Space::Before(unit.0 + 1), (unit.0 as usize) < ast.units.len() - 1),
            _ if node.flags.contains(VariableFlags::OWN_NAME) => (Space::Own, false),
            _ => (Space::Host, false),
        };
        let layout = &node.qualifiers.layout;
        let held = node.flags.contains(VariableFlags::KEEP) || layout.has(LayoutKey::XfbOffset);
        let rank = match storage.is_interface() {
            true if inner && !held && !options.separable => Rank::Between,
            true => Rank::Outside,
            false if layout.has(LayoutKey::ConstantId) => Rank::Outside,
            false => Rank::Private,
        };
        let Some(block) = block else {
            self.add(unit, Holder::Variable(variable), rank, space);
            if rank != Rank::Private {
                self.add_type(unit, ty, Rank::Outside);
            }
            return;
        };
        let wish = self.add(unit, Holder::Struct(block), Rank::Outside, space);
        self.structs[block.0 as usize] = Some((wish, self.stage(unit)));
        if !node.name.is_none() {
            self.add(unit, Holder::Variable(variable), Rank::Private, space);
        }
        for (index, member) in ast.types[block].members.iter().enumerate() {
            if node.name.is_none() {
                self.add(unit, Holder::Member(block, index as u32), Rank::Outside, space);
            }
            self.add_type(unit, member.ty, Rank::Outside);
        }
    }

    fn add_function(&mut self, unit: UnitId, function: FnId) {
        let node = &self.ast[function];
        let outside = node.name == Name::MAIN || !node.implements.is_empty();
        self.add(
            unit,
            Holder::Function(function),
            if outside { Rank::Outside } else { Rank::Private },
            Space::Host,
        );
        for id in &node.implements {
            self.add_type(unit, Type::Subroutine(*id), Rank::Outside);
        }
    }

    /// The emitter declares every struct at file scope, wherever the source did.
    fn add_private_types(&mut self, unit: UnitId) {
        let ast = self.ast;
        for stmt in ast.all_statements(ast[unit].root) {
            match ast[stmt].kind {
                StmtKind::Declare(variable) => self.add_type(unit, ast.type_of(variable), Rank::Private),
                StmtKind::Function(function) => {
                    (ast[function].parameters.iter().map(|parameter| ast.type_of(*parameter)))
                        .chain(ast[function].result)
                        .for_each(|ty| self.add_type(unit, ty, Rank::Private));
                }
                _ => {}
            }
        }
    }

    /// Structs that only a constructor names. There seldom are any, so it looks before it walks the tree.
    fn add_constructed_types(&mut self) {
        let ast = self.ast;
        let is_new = |ty| match ast.types.innermost(ty) {
            Type::Struct(id) | Type::Reference(id) => {
                self.structs[id.0 as usize].is_none() && !ast.types[id].builtin
            }
            _ => false,
        };
        if ast.exprs.values().filter_map(|expr| expr.ty).any(is_new) {
            for unit in ast.unit_ids() {
                ast.all_exprs(ast[unit].root)
                    .for_each(|expr| self.add_type(unit, ast.ty(expr), Rank::Private));
            }
        }
    }

    #[inline]
    fn add_type(&mut self, unit: UnitId, ty: Type, rank: Rank) {
        if ty.scalar().is_none() {
            self.add_named_types(unit, ty, rank);
        }
    }

    fn add_named_types(&mut self, unit: UnitId, ty: Type, rank: Rank) {
        let (ast, stage) = (self.ast, self.stage(unit));
        let mut stack: SmallVec<[Type; 8]> = SmallVec::new();
        let mut next = Some(ty);
        while let Some(ty) = next {
            match ast.types.innermost(ty) {
                Type::Struct(id) | Type::Reference(id) if !ast.types[id].builtin => {
                    let (wish, reached) = match self.structs[id.0 as usize] {
                        Some(known) => known,
                        None => (self.add(unit, Holder::Struct(id), rank, Space::Types), Stages::empty()),
                    };
                    if !reached.is_superset(stage) {
                        self.structs[id.0 as usize] = Some((wish, reached | stage));
                        self.wishes[wish].stages |= stage;
                        stack.extend(ast.types[id].members.iter().map(|member| member.ty));
                    }
                }
                Type::Subroutine(id) => {
                    let holder = Holder::SubroutineType(id);
                    if !self.shared.contains_key(&(id.1, Space::Types, false, id.0)) {
                        let wish = self.add(unit, holder, Rank::Private, Space::Types);
                        self.shared.insert((id.1, Space::Types, false, id.0), wish);
                        let prototype = ast.subroutine_types[id.0 as usize];
                        stack.extend(self.signature(prototype).into_iter().chain(ast[prototype].result));
                    }
                }
                _ => {}
            }
            next = stack.pop();
        }
    }

    fn signature(&self, function: FnId) -> Vec<Type> {
        self.ast[function].parameters.iter().map(|parameter| self.ast.type_of(*parameter)).collect()
    }

    /// A member's spelling depends on its own struct alone, so that stages agree on it.
    fn name_members(&mut self) {
        for (index, entry) in self.structs.iter().enumerate() {
            let Some((wish, _)) = entry else { continue };
            let id = StructId(index as u32);
            let shorten = self.speller.options.minify && self.wishes[*wish].rank == Rank::Private;
            let members = &self.ast.types[id].members;
            let (mut cursor, mut waiting) = (0, Vec::new());
            for (index, member) in (0..).zip(members) {
                if shorten || !self.speller.is_legal(member.name) || self.speller.claims(member.name).local {
                    waiting.push((index, member.name));
                } else {
                    self.speller.claims(member.name).local = true;
                }
            }
            for (index, wish) in waiting {
                let name = match shorten {
                    true => self.speller.short_name(&mut cursor, Stages::empty()),
                    false => self.speller.variation(wish, Stages::empty()),
                };
                self.speller.claims(name).local = true;
                self.speller.give(Holder::Member(id, index), name);
            }
            for index in 0..members.len() {
                let name = self.speller.names.name(self.ast, Holder::Member(id, index as u32));
                self.speller.claims(name).local = false;
            }
            self.speller.forget_suffixes();
        }
    }

    fn grant(&mut self) {
        let wishes = std::mem::take(&mut self.wishes);
        let of_rank = |rank| wishes.iter().filter(move |wish| wish.rank == rank);
        let mut cursors = [0; Stage::COUNT];
        for ranks in [&[Rank::Outside, Rank::Between][..], &[Rank::Private]] {
            let choosing = || ranks.iter().copied().flat_map(of_rank);
            choosing().for_each(|wish| self.speller.claims(wish.name).wished |= wish.stages);
            for wish in choosing() {
                let name = if self.speller.options.minify && wish.rank != Rank::Outside {
                    let cursor = &mut cursors[wish.stages.as_repr().trailing_zeros() as usize];
                    self.speller.short_name(cursor, wish.stages)
                } else if self.can_have(wish) {
                    wish.name
                } else if wish.rank == Rank::Private {
                    self.speller.private_variation(wish.name, wish.stages)
                } else {
                    self.speller.variation(wish.name, wish.stages)
                };
                // A struct that a rewrite has made may serve several stages.
                self.speller.names.is_entangled |= name != wish.name
                    && matches!(wish.holders[0], Holder::Struct(id) if self.ast.types[id].origin.is_none());
                self.claim(wish, name);
            }
        }
    }

    fn is_block(&self, holder: Holder) -> bool {
        matches!(holder, Holder::Struct(id) if self.ast.types[id].block.as_ref().is_some_and(|block| !block.layout.has(LayoutKey::BufferReference)))
    }

    fn can_have(&mut self, wish: &Wish) -> bool {
        let claims = *self.speller.claims(wish.name);
        let taken = claims.file_scope & wish.stages;
        let fits = taken.is_empty()
            || self.speller.options.target.is_glsl()
                && match wish.holders[0] {
                    Holder::Function(function) => {
                        claims.functions.is_superset(taken) && self.add_overload(wish, function)
                    }
                    holder => {
                        self.is_block(holder) && wish.space != Space::Own && claims.blocks.is_superset(taken)
                    }
                };
        let is_main = wish.name == Name::MAIN && matches!(wish.holders[0], Holder::Function(_));
        is_main || fits && self.speller.is_legal(wish.name) && !self.clashes_with_builtin(wish)
    }

    /// Whether no other function of this name has its parameters. Passes can make two alike.
    fn add_overload(&mut self, wish: &Wish, function: FnId) -> bool {
        let stages = wish.stages;
        if let Some(first) = self.first_functions.remove(&(wish.name, stages)) {
            self.overloads.insert((wish.name, stages, self.signature(first)));
        }
        wish.rank == Rank::Private && self.overloads.insert((wish.name, stages, self.signature(function)))
    }

    /// The name of a uniform or its like may hide a built-in function that nothing calls.
    fn clashes_with_builtin(&mut self, wish: &Wish) -> bool {
        if wish.rank == Rank::Private || !self.speller.may_hide_builtins() {
            return self.speller.may_be_builtin(wish.name);
        }
        let is_builtin = self.speller.builtin_functions(wish.name).next().is_some();
        self.speller.names.is_entangled |= is_builtin;
        self.speller.builtin_functions(wish.name).any(|row| {
            let called = || {
                let ops = self.ast.exprs.values().filter_map(|expr| match expr.kind {
                    ExprKind::Builtin(op) => Some(op),
                    _ => None,
                });
                ops.collect()
            };
            self.called_builtins.get_or_insert_with(called).contains(&row.op)
        })
    }

    fn claim(&mut self, wish: &Wish, name: Name) {
        let is_block = self.is_block(wish.holders[0]);
        let claims = self.speller.claims(name);
        let is_first = claims.file_scope.is_disjoint(wish.stages);
        claims.file_scope |= wish.stages;
        match wish.holders[0] {
            _ if is_block => claims.blocks |= wish.stages,
            Holder::Function(function) if wish.rank == Rank::Private && is_first => {
                claims.functions |= wish.stages;
                self.first_functions.insert((name, wish.stages), function);
            }
            Holder::Struct(_) | Holder::SubroutineType(_) => claims.in_types |= wish.stages,
            Holder::Variable(variable)
                if self.ast[variable].flags.contains(VariableFlags::SPECIALIZATION) =>
            {
                claims.in_types |= wish.stages;
            }
            _ => {}
        }
        for holder in &wish.holders {
            match *holder {
                Holder::Member(block, index) if name != wish.name => self.rename_member(block, index, name),
                holder => self.speller.give(holder, name),
            }
        }
    }

    /// Renames a member of a block with no instance name, also in a stage where that block has one.
    fn rename_member(&mut self, block: StructId, index: u32, name: Name) {
        let types = &self.ast.types;
        let wished =
            |id: StructId| (types[id].name, types[id].members.get(index as usize).map(|member| member.name));
        for id in (0..types.struct_count() as u32).map(StructId) {
            if types[id].block.is_some() && wished(id) == wished(block) {
                self.speller.give(Holder::Member(id, index), name);
            }
        }
    }
}
