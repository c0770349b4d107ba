//! What conversions know of the target, and where they leave word for the host.

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::diagnostic::Reports;
use crate::interface::Purpose;
use crate::interface::Record;
use crate::language::{Extension, Language, Version};
use crate::source::Name;
use crate::target::{Abilities, Expressible, OutputOptions, Target};
use crate::types::{Member, Struct};

/// What every rewrite is handed, under the name `to`.
pub(crate) struct Converter<'a> {
    pub options: &'a OutputOptions,
    pub record: &'a mut Record,
    pub reports: &'a mut Reports,
    /// [`Abilities::language`].
    pub language: Language,
    pub(super) abilities: Abilities,
    /// Whether a rewrite has declared something that may still need a location or a binding.
    pub(super) has_new_interface: bool,
    /// Whether SPIR-V will take descriptors from heaps. A function cannot take a pointer into one.
    pub(super) has_heaps: bool,
    /// The names given to new interface variables, by what each stands for.
    given: FxHashMap<String, Name>,
    taken: FxHashSet<Name>,
}

impl<'a> Converter<'a> {
    pub fn new(
        ast: &Ast,
        options: &'a OutputOptions,
        record: &'a mut Record,
        reports: &'a mut Reports,
    ) -> Option<Converter<'a>> {
        let is_program_file = ast.units.iter().any(|unit| unit.program_file);
        let abilities = Abilities::new(options, ast.units.last()?.language, is_program_file);
        Some(Converter {
            options,
            record,
            reports,
            language: abilities.language,
            abilities,
            has_new_interface: false,
            has_heaps: options.target == Target::Spirv
                && ast
                    .units
                    .iter()
                    .any(|unit| unit.language.extensions.contains(Extension::EXT_descriptor_heap)),
            given: FxHashMap::default(),
            taken: FxHashSet::default(),
        })
    }

    #[inline]
    pub fn lacks(&self, what: impl Expressible) -> bool {
        self.abilities.lacks(what)
    }

    /// Reports that the target has no form for `what`, and the way out.
    pub fn refuse(&mut self, origin: Origin, what: &str, help: &str) {
        self.reports.push(self.options.target.refusal(origin, what, help));
    }

    /// Whether some array needs an index that is a constant.
    pub fn limits_indices(&self) -> bool {
        use Feature::{
            DynamicBufferBlockIndexing, DynamicOutputIndexing, DynamicSamplerIndexing,
            DynamicUniformBlockIndexing,
        };
        let features = [
            DynamicOutputIndexing,
            DynamicUniformBlockIndexing,
            DynamicBufferBlockIndexing,
            DynamicSamplerIndexing,
        ];
        self.lacks(Ability::EveryFeature) && self.language.is_es()
            || features.into_iter().any(|feature| self.lacks(feature))
    }

    pub fn lacks_fixed_function(&self) -> bool {
        self.lacks(Ability::SourceLanguage) && !self.language.is_compatibility()
    }

    /// Whether `gl_FragColor` and `gl_FragData` are gone.
    pub fn lacks_color_builtins(&self) -> bool {
        self.lacks_fixed_function() && self.language.version != Version::es(100)
    }

    pub fn moves_coordinates(&self) -> bool {
        let options = self.options;
        options.flip_y || options.depth_to_gl || options.depth_to_zero_one || options.flip_frag_coord
    }

    /// Whether the target is from before integers, `flat` and `texelFetch`.
    pub fn is_ancient(&self) -> bool {
        self.lacks(Feature::UnsignedIntegers)
    }

    /// Whether a discarded fragment may go on into a loop that has no bound.
    pub fn outlives_discard(&self) -> bool {
        let is_old = self.lacks(Ability::SourceLanguage) && self.is_ancient();
        (is_old || self.lacks(Ability::TerminatingDiscard)) && !self.lacks(Ability::AnyLoop)
    }

    pub fn takes_size_uniforms(&self) -> bool {
        self.options.approximations.texture_size_uniforms && self.is_ancient()
    }

    pub fn takes_unsigned_as_signed(&self) -> bool {
        self.options.approximations.unsigned_as_signed && self.is_ancient()
    }

    pub fn takes_flat_as_smooth(&self) -> bool {
        self.options.approximations.flat_as_smooth && self.is_ancient()
    }

    /// The name of the new interface variable that stands for `meaning`: the same in every stage, and
    /// `wish` unless another has that.
    pub fn interface_name(&mut self, ast: &mut Ast, meaning: &str, wish: &str) -> Name {
        if let Some(name) = self.given.get(meaning) {
            return *name;
        }
        if self.taken.is_empty() {
            for variable in ast.variables.values().filter(|it| it.qualifiers.storage.is_interface()) {
                self.taken.insert(variable.name);
                if let Some(block) = variable.ty.and_then(|ty| ast.types.block_of(ty))
                    && variable.name.is_none()
                {
                    self.taken.extend(ast.types[block].members.iter().map(|member| member.name));
                }
            }
        }
        let (mut name, mut serial) = (ast.names.intern(wish), 0);
        while !self.taken.insert(name) {
            (serial, ast.is_entangled) = (serial + 1, true);
            name = ast.names.intern(&format!("{wish}_{serial}"));
        }
        self.given.insert(meaning.to_owned(), name);
        name
    }

    pub fn has_named(&self, meaning: &str) -> bool {
        self.given.contains_key(meaning)
    }

    /// What the source calls an interface variable.
    pub fn source_name(&self, ast: &Ast, variable: VarId) -> String {
        let noted = self.record.get(variable).and_then(|note| note.source_name.clone());
        noted.unwrap_or_else(|| ast.interface_name(variable).to_owned())
    }

    /// Declares a uniform that the host must set, and gives an expression for it.
    pub fn add_uniform(
        &mut self,
        ast: &mut Ast,
        unit: UnitId,
        wish: &str,
        ty: Type,
        purpose: Purpose,
    ) -> ExprId {
        let name = self.interface_name(ast, wish, wish);
        let mut qualifiers = Qualifiers::new(Storage::Uniform);
        if self.lacks(Ability::SourceLanguage) || !ast[unit].language.is_vulkan() {
            let variable = add_global(ast, unit, name, ty, qualifiers, Origin::NONE);
            self.record.note(variable).purpose = Some(purpose);
            return ast.variable(variable, Origin::NONE);
        }
        // Vulkan GLSL has no loose uniforms.
        let members = vec![Member { name, ty, qualifiers: qualifiers.clone(), origin: Origin::NONE }];
        let last = ast.variables.values().filter_map(|it| it.qualifiers.layout.get(LayoutKey::Binding)).max();
        qualifiers.layout.set(LayoutKey::Binding, last.map_or(0, |last| last.saturating_add(1)));
        let name = ast.names.intern(&format!("{wish}_block"));
        let block = Struct { name, members, block: Some(qualifiers.clone()), ..Struct::default() };
        let block = Type::Struct(ast.types.add_struct(block));
        let variable = add_global(ast, unit, Name::NONE, block, qualifiers, Origin::NONE);
        let note = crate::interface::Note { purpose: Some(purpose), ..Default::default() };
        self.record.note(variable).gathered.push(note);
        let base = ast.variable(variable, Origin::NONE);
        ast.field(base, 0)
    }
}
