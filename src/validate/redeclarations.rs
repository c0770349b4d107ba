//! Redeclared built-ins, `gl_PerVertex`, and `invariant x;`.

use super::{Checker, Declaration, Scope};
use crate::ast::{QualifierKeyword, Record, Specifier, StmtId, VarId, WrittenQualifier};
use crate::builtins::BuiltinVariable as Builtin;
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{
    BUILTIN_REDECLARATION, CONFLICTING_LAYOUT, LATE_REDECLARATION, MISPLACED_QUALIFIER, PER_VERTEX_BLOCK,
};
use crate::language::Extension::*;
use crate::language::{Availability, Feature, LayoutKey, Sites, Stage};
use crate::source::{Interner, Origin};
use crate::types::{ArraySize, QualifierFlags, Storage, Type, Types};

/// The `gl_PerVertex` blocks that have been redeclared so far.
#[derive(Default)]
pub(super) struct PerVertexBlocks {
    input: Option<VarId>,
    output: Option<VarId>,
    /// The first of the output block's members to be redeclared on its own.
    lone_member: Option<VarId>,
}

/// Whether the `gl_PerVertex` of a vertex stage, or the `gl_PerFragment` of a fragment stage, has a member.
fn is_member(builtin: Builtin, stage: Stage) -> bool {
    use Builtin::{Color, FogFragCoord, SecondaryColor, TexCoord};
    if stage == Stage::Fragment {
        matches!(builtin, FogFragCoord | TexCoord | Color | SecondaryColor)
    } else {
        builtin.is_per_vertex()
    }
}

/// Where a built-in may be redeclared on its own, and whether that must come before its first use.
fn redeclarable(builtin: Builtin, stage: Stage, has_blocks: bool) -> Option<(Availability, bool)> {
    use Builtin::*;
    Some(match builtin {
        TexCoord
        | ClipDistance
        | CullDistance
        | SampleMask
        | SampleMaskIn
        | LastFragData
        | EnableOpacityMicromapEXT
        | PrimitivePointIndicesEXT
        | PrimitiveLineIndicesEXT
        | PrimitiveTriangleIndicesEXT => (Availability::ALWAYS, false),
        FragCoord => (Availability::since(150, 320).or(&[ARB_fragment_coord_conventions]), true),
        FragDepth => {
            (Availability::since(420, 320).or(&[ARB_conservative_depth, EXT_conservative_depth]), true)
        }
        Color | SecondaryColor if stage == Stage::Vertex => return None,
        FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor | Color | SecondaryColor => {
            (Availability::desktop(130).or(&[EXT_gpu_shader4]), false)
        }
        // Versions that have blocks redeclare these in `gl_PerVertex`.
        Position | PointSize | ClipVertex | FogFragCoord if !has_blocks => {
            (Availability::with(&[ARB_separate_shader_objects, EXT_separate_shader_objects]), true)
        }
        _ if matches!(
            builtin.name(),
            "gl_FragStencilRefARB" | "gl_ShadingRateEXT" | "gl_PrimitiveShadingRateEXT"
        ) =>
        {
            (Availability::ALWAYS, true)
        }
        _ => return None,
    })
}

impl Checker<'_> {
    pub fn is_builtin_block(&self, record: &Record) -> bool {
        record.is_block
            && matches!(
                &self.ast.names[record.name],
                "gl_PerVertex" | "gl_PerFragment" | "gl_MeshPerVertexEXT" | "gl_MeshPerPrimitiveEXT"
            )
    }

    pub fn redeclares_builtin(&self, declaration: &Declaration) -> bool {
        match self.record_of(declaration) {
            Some(record) => self.is_builtin_block(record),
            None => declaration.variable.builtin.is_some() && declaration.scope == Scope::Global,
        }
    }

    pub fn check_builtin_redeclaration(&mut self, declaration: &Declaration) {
        let is_sound =
            self.passes(|checker| match (checker.record_of(declaration), declaration.variable.builtin) {
                (Some(record), _) if checker.stage == Stage::Mesh => {
                    checker.check_mesh_block(declaration, record)
                }
                (Some(record), _) => checker.check_builtin_block(declaration, record),
                (None, Some(builtin)) => checker.check_builtin_variable(declaration, builtin),
                (None, None) => {}
            });
        if is_sound {
            self.check_initializer(declaration);
            self.check_layout_fits_type(declaration);
            self.check_per_vertex_size(declaration);
            if declaration.storage == Storage::Out {
                self.check_captured_output(declaration);
            }
        }
    }

    /// Reports a type other than the built-in's, and returns the built-in's storage.
    fn check_builtin_type(&mut self, variable: VarId, builtin: Builtin, stage: Stage) -> Option<Storage> {
        let ast = self.ast;
        let (mut types, mut names) = (Types::default(), Interner::default());
        let original =
            builtin.instantiate(stage, &self.language, &ast.options.resources, &mut types, &mut names)?;
        let (ty, origin) = (ast[variable].ty?, ast[variable].origin);
        let is_same = match (types.as_array(original.ty), ast.types.as_array(ty)) {
            (Some((element, size)), Some((written, written_size))) => {
                element == written
                    && (size == written_size
                        || size == ArraySize::Implicit
                        || written_size == ArraySize::Implicit)
            }
            (None, None) => original.ty == ty,
            _ => false,
        };
        if !is_same {
            let message = format!(
                "`{}` is `{}`, but is redeclared as `{}`",
                builtin.name(),
                types.display(original.ty, &names),
                ast.type_name(ty)
            );
            self.error(BUILTIN_REDECLARATION, origin, message);
        } else if let Some((_, ArraySize::Known(size))) = ast.types.as_array(ty) {
            self.check_builtin_size(builtin.name(), size.into(), origin);
        }
        Some(original.qualifiers.storage)
    }

    fn check_builtin_variable(&mut self, declaration: &Declaration, builtin: Builtin) {
        let ast = self.ast;
        let (name, origin) = (builtin.name(), declaration.variable.origin);
        let Some((availability, before_use)) = redeclarable(builtin, self.stage, self.has(Feature::IoBlocks))
        else {
            return self.error(
                BUILTIN_REDECLARATION,
                origin,
                format!("the built-in `{name}` cannot be redeclared"),
            );
        };
        if !availability.allows(&self.language) {
            return self.report_unavailable(&format!("redeclaring `{name}`"), &availability, origin);
        }
        let qualifiers = &declaration.specifier.qualifiers;
        if builtin == Builtin::EnableOpacityMicromapEXT
            && (!qualifiers.has(QualifierFlags::CONST) || !qualifiers.layout.is_empty())
        {
            let help = format!("write `const bool {name} = true;` or `layout(constant_id = 0) {name};`");
            let report =
                Report::new(BUILTIN_REDECLARATION, origin, format!("`{name}` cannot be redeclared so"));
            return self.report(report.help(help));
        }
        let written = qualifiers.storage;
        if let Some(storage) = self.check_builtin_type(declaration.id, builtin, self.stage)
            && storage != written
            && !matches!(builtin, Builtin::LastFragData | Builtin::EnableOpacityMicromapEXT)
        {
            let (what, keyword) =
                if storage == Storage::In { ("an input", "in") } else { ("an output", "out") };
            let report = Report::new(
                BUILTIN_REDECLARATION,
                origin,
                format!("`{name}` is {what}, and must be redeclared as one"),
            );
            return self.report(
                report.help(format!("write `{}`", if self.since(130, 300) { keyword } else { "varying" })),
            );
        }
        if before_use
            && declaration.specifier.qualifiers.has(QualifierFlags::INTERPOLATION | QualifierFlags::AUXILIARY)
        {
            return self.error(
                BUILTIN_REDECLARATION,
                origin,
                format!("the interpolation of `{name}` cannot be changed"),
            );
        }
        if written == Storage::Out && builtin.is_per_vertex() {
            self.per_vertex.lone_member.get_or_insert(declaration.id);
            if let Some(block) = self.per_vertex.output {
                let report = Report::new(
                    PER_VERTEX_BLOCK,
                    origin,
                    format!("`{name}` is redeclared outside `gl_PerVertex`"),
                );
                return self.report(report.related(ast[block].origin, "but the block is redeclared here"));
            }
        }
        let Some(earlier) = declaration.variable.redeclares else { return };
        match ast[earlier].specifier.map(|id| &ast[id].qualifiers.layout) {
            Some(layout) if before_use => {
                let now = &declaration.specifier.qualifiers.layout;
                if layout.iter().count() != now.iter().count() || layout.iter().any(|(key, _)| !now.has(key))
                {
                    let report = Report::new(
                        CONFLICTING_LAYOUT,
                        origin,
                        format!("`{name}` is redeclared with another layout"),
                    );
                    self.report(report.related(ast[earlier].origin, "first redeclared here"));
                }
            }
            Some(_)
                if ast.types.length(ast.type_of(earlier)).is_some()
                    && ast[earlier].ty != Some(declaration.ty)
                    && declaration.ty.is_array() =>
            {
                let report =
                    Report::new(BUILTIN_REDECLARATION, origin, format!("`{name}` already has another size"));
                self.report(report.related(ast[earlier].origin, "given here"));
            }
            None if before_use => _ = self.check_not_yet_used(earlier, origin, name),
            _ if declaration.ty.is_array() => self.check_earlier_indices(declaration, earlier),
            _ => {}
        }
    }

    fn check_not_yet_used(&mut self, variable: VarId, origin: Origin, name: &str) -> bool {
        let Some(used) = self.use_before(variable, origin) else { return true };
        let report =
            Report::new(LATE_REDECLARATION, origin, format!("`{name}` is redeclared after it was used"));
        self.report(report.related(used, "used here").help("move the redeclaration above its first use"));
        false
    }

    fn check_mesh_block(&mut self, block: &Declaration, record: &Record) {
        let name = &self.ast.names[record.name];
        let Some(original) = block.variable.builtin.and_then(Builtin::mesh_block).filter(|it| it.0 == name)
        else {
            let message = "a mesh stage has `gl_MeshPerVertexEXT` as `gl_MeshVerticesEXT[]`, and \
                           `gl_MeshPerPrimitiveEXT` as `gl_MeshPrimitivesEXT[]`";
            return self.error(PER_VERTEX_BLOCK, record.origin, message);
        };
        if let Some(earlier) = block.variable.redeclares {
            self.check_not_yet_used(earlier, record.origin, name);
        }
        for member in record.members.iter().copied() {
            match Builtin::from_name(self.name_of(member)).filter(|builtin| original.1.contains(builtin)) {
                Some(builtin) => _ = self.check_builtin_type(member, builtin, Stage::Geometry),
                None => {
                    let message = format!("`{name}` has no member `{}`", self.name_of(member));
                    self.error(PER_VERTEX_BLOCK, self.ast[member].origin, message);
                }
            }
        }
    }

    fn check_builtin_block(&mut self, block: &Declaration, record: &Record) {
        let ast = self.ast;
        let (name, origin, storage) = (&ast.names[record.name], record.origin, block.storage);
        let is_fragment = self.stage == Stage::Fragment;
        let (instance, stage) = match (name, storage) {
            ("gl_PerFragment", Storage::In) if is_fragment && self.language.is_compatibility() => {
                ("", Stage::Fragment)
            }
            ("gl_PerVertex", Storage::In) if !is_fragment => ("gl_in", Stage::Vertex),
            ("gl_PerVertex", Storage::Out) if self.stage == Stage::TessControl => ("gl_out", Stage::Vertex),
            ("gl_PerVertex", Storage::Out) => ("", Stage::Vertex),
            _ => {
                return self.error(
                    PER_VERTEX_BLOCK,
                    origin,
                    format!("this {} stage has no such `{name}` to redeclare", self.stage),
                );
            }
        };
        if &ast.names[block.variable.name] != instance
            || ast.types.dimensions(block.ty).count() != usize::from(!instance.is_empty())
        {
            let form = if instance.is_empty() {
                "no instance name".to_owned()
            } else {
                format!("the instance name `{instance}[]`")
            };
            return self.error(
                PER_VERTEX_BLOCK,
                block.variable.origin,
                format!("here `{name}` must be redeclared with {form}"),
            );
        }
        let slot =
            if storage == Storage::In { &mut self.per_vertex.input } else { &mut self.per_vertex.output };
        if slot.replace(block.id).is_some() {
            // Resolution has reported the second definition.
            return;
        }
        if let Some(member) = self.per_vertex.lone_member.filter(|_| storage == Storage::Out) {
            let report = Report::new(
                PER_VERTEX_BLOCK,
                origin,
                format!("`{name}` is redeclared after one of its members"),
            );
            return self.report(report.related(ast[member].origin, "redeclared here"));
        }
        for member in record.members.iter().copied() {
            let member_name = self.name_of(member);
            let exists = |builtin: &Builtin| {
                builtin.availability(stage).is_some_and(|place| place.allows(&self.language))
            };
            match Builtin::from_name(member_name).filter(|builtin| is_member(*builtin, stage)).filter(exists)
            {
                Some(builtin) => _ = self.check_builtin_type(member, builtin, stage),
                None => self.error(
                    PER_VERTEX_BLOCK,
                    ast[member].origin,
                    format!("in {}, `{name}` has no member `{member_name}`", self.language.version),
                ),
            }
        }

        // The built-in block is gone: nothing may have used it, and what was left out cannot be used.
        for variable in self
            .unit
            .builtins
            .iter()
            .copied()
            .filter(|id| *id != block.id && ast[*id].qualifiers.storage == storage)
        {
            let Some(builtin) = ast[variable].builtin else { continue };
            let belongs =
                if instance.is_empty() { is_member(builtin, stage) } else { builtin.name() == instance };
            if !belongs || !self.check_not_yet_used(variable, origin, name) || !instance.is_empty() {
                continue;
            }
            let is_kept = record.members.iter().any(|member| self.name_of(*member) == builtin.name());
            if let Some(used) = ast.uses(variable).next().filter(|_| !is_kept) {
                let report = Report::new(
                    PER_VERTEX_BLOCK,
                    ast[used].origin,
                    format!("`{}` is not in the redeclared `{name}`", builtin.name()),
                );
                self.report(report.related(origin, "add it to this block"));
            }
        }
    }

    /// `invariant a, b;` and `precise a;`, and the forward declaration of a buffer reference.
    pub fn check_requalification(&mut self, stmt: StmtId, specifier: &Specifier) {
        let ast = self.ast;
        let is_global = self.flow.function.is_none();
        let layout = &specifier.qualifiers.layout;
        if specifier.ty.is_none() || !self.check_combination(specifier, Scope::Global) {
            return;
        } else if is_global && layout.has(LayoutKey::BufferReference) {
            return self.check_layout(specifier, Sites::BUFFER_BLOCK);
        } else if is_global && layout.has(LayoutKey::ConstantId) {
            return self.check_layout(specifier, Sites::CONSTANT);
        }
        for (qualifier, origin) in &specifier.written {
            let message = match qualifier {
                WrittenQualifier::Keyword(QualifierKeyword::Flag(QualifierFlags::PRECISE)) => continue,
                WrittenQualifier::Keyword(QualifierKeyword::Flag(QualifierFlags::INVARIANT)) if is_global => {
                    continue;
                }
                WrittenQualifier::Keyword(QualifierKeyword::Flag(QualifierFlags::INVARIANT)) => {
                    "`invariant` belongs at file scope".to_owned()
                }
                _ => format!(
                    "`{}` needs a type after it: only `invariant` and `precise` can be added to a variable",
                    self.word_at(*origin)
                ),
            };
            return self.error(MISPLACED_QUALIFIER, *origin, message);
        }
        for (identifier, variable) in specifier.requalified.iter().zip(&specifier.requalified_variables) {
            let Some(id) = *variable else { continue };
            let (name, variable) = (&ast.names[identifier.name], &ast[id]);
            let rule = if !specifier.qualifiers.has(QualifierFlags::INVARIANT) {
                let is_outer = !is_global
                    && variable
                        .declaration
                        .is_some_and(|declaration| ast[declaration].parent != ast[stmt].parent);
                is_outer.then_some("it was declared in an outer scope")
            } else if self.per_vertex.output.is_some()
                && variable.specifier.is_none()
                && variable.builtin.is_some_and(Builtin::is_per_vertex)
            {
                Some("it is not in the redeclared `gl_PerVertex`")
            } else if variable.builtin == Some(Builtin::FrontFacing) {
                Some("it is as invariant as `gl_Position` is")
            } else {
                self.invariance_rule(variable.qualifiers.storage)
            };
            if let Some(rule) = rule {
                let message = format!("`{}` cannot be added to `{name}`", self.word_at(specifier.origin));
                self.report(Report::new(MISPLACED_QUALIFIER, identifier.origin, message).label(rule));
            } else if !variable.name.is_none() && !matches!(variable.ty, Some(Type::Void)) {
                self.check_not_yet_used(id, identifier.origin, name);
            }
        }
    }
}
