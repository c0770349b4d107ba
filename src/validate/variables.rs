//! Declarations of variables, parameters and members: their names, types and initialisers.

use super::{Checker, Contents, Declaration, Scope};
use crate::ast::{BaseType, Constness, Dimension, ExprId, ExprKind, SpecifierId, VarId, VariableFlags};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{
    FORBIDDEN_INITIALIZER, MISSING_ARRAY_SIZE, MISSING_INITIALIZER, RESERVED_NAME, RUNTIME_INITIALIZER,
    VOID_DECLARATION,
};
use crate::language::{Extension, Feature, LayoutKey};
use crate::source::{Name, Origin};
use crate::types::{Opaque, QualifierFlags, Storage, Type};

impl Checker<'_> {
    pub fn check_variable(&mut self, id: VarId, scope: Scope) {
        let ast = self.ast;
        let variable = &ast[id];
        let is_sound = variable.specifier.is_some_and(|specifier| self.check_specifier(specifier, scope));
        self.check_dimensions(&variable.dimensions);
        variable.initializer.into_iter().for_each(|expr| self.check_expression(expr));
        let (true, Some(specifier), Some(ty)) = (is_sound, variable.specifier, variable.ty) else { return };
        let specifier = &ast[specifier];
        let declaration = &Declaration {
            id,
            variable,
            specifier,
            scope,
            storage: if let Scope::BlockMember(storage) = scope {
                storage
            } else {
                variable.qualifiers.storage
            },
            ty,
            element: ast.types.innermost(ty),
            contents: self.contents(ty),
            is_block: self.is_block(specifier),
        };
        if declaration.element == Type::Void {
            let what = if variable.name.is_none() {
                "a parameter".to_owned()
            } else {
                format!("`{}`", self.name_of(id))
            };
            return self.error(VOID_DECLARATION, variable.origin, format!("{what} cannot be `void`"));
        }
        if self.redeclares_builtin(declaration) {
            return self.check_builtin_redeclaration(declaration);
        }
        self.check_name(variable.name, variable.origin);
        let fits = self.passes(|checker| {
            if ty.is_array() {
                checker.check_array_declaration(declaration);
            }
            if declaration.contents.intersects(Contents::OPAQUE) && !declaration.is_block {
                checker.check_opaque_declaration(declaration);
            }
        });
        if !fits {
            return;
        }
        self.check_initializer(declaration);
        self.check_has_precision(ty, variable.qualifiers.precision, specifier.base_origin);
        if !specifier.written.is_empty() || matches!(declaration.element, Type::Subroutine(_)) {
            self.check_subroutine_variable(declaration);
            self.check_layout_fits_type(declaration);
        }
        if scope != Scope::StructMember && !declaration.is_block {
            self.check_narrow_storage(declaration.contents, declaration.storage, variable.origin);
        }
        if !declaration.is_block {
            self.check_confined_types(declaration);
        }
        match (scope, declaration.storage) {
            (Scope::Global, Storage::Special(class)) => self.check_special_variable(declaration, class),
            (Scope::Global, Storage::Uniform | Storage::Buffer) => self.check_unbound_resource(declaration),
            _ => {}
        }
        match scope {
            Scope::Global if declaration.is_block => self.check_interface_block(declaration),
            Scope::Global => self.check_global(declaration),
            Scope::BlockMember(Storage::In | Storage::Out) => self.check_component(declaration),
            _ => {}
        }
    }

    fn check_global(&mut self, declaration: &Declaration) {
        match declaration.storage {
            Storage::In | Storage::Out => {
                self.check_stage_variable(declaration);
                self.check_component(declaration);
            }
            Storage::Uniform => self.check_loose_uniform(declaration),
            _ if declaration.written(LayoutKey::ConstantId).is_some() => {
                self.check_specialization_constant(declaration)
            }
            _ => {}
        }
    }

    /// Checks what the declarators of a declaration share, and says whether it is sound.
    pub fn check_specifier(&mut self, id: SpecifierId, scope: Scope) -> bool {
        if let Some((_, is_sound)) = self.last_specifier.filter(|last| last.0 == id) {
            return is_sound;
        }
        let specifier = &self.ast[id];
        let is_sound = self.passes(|checker| {
            if !specifier.written.is_empty() && specifier.ty.is_some() {
                checker.check_qualifiers(specifier, scope);
            }
            if let Some(first) = specifier.dimensions.first() {
                checker.require(Feature::ArrayTypes, first.origin);
                checker.check_dimensions(&specifier.dimensions);
            }
            if let BaseType::Record(record) = specifier.base {
                checker.check_record(&checker.ast[record], specifier, scope);
            }
        });
        self.last_specifier = Some((id, is_sound));
        is_sound
    }

    fn check_dimensions(&mut self, dimensions: &[Dimension]) {
        dimensions.iter().filter_map(|dimension| dimension.size).for_each(|size| self.check_expression(size));
    }

    /// A type with no declarator: `struct S { ... };` or `layout(binding = 0, offset = 4) uniform atomic_uint;`.
    pub fn check_lone_type(&mut self, id: SpecifierId, scope: Scope) {
        let specifier = &self.ast[id];
        if !self.check_specifier(id, scope) {
            return;
        }
        if specifier.ty == Some(Type::Opaque(Opaque::AtomicCounter)) {
            self.set_counter_offset(specifier);
        }
        if let Some(open) = specifier.dimensions.iter().find(|dimension| dimension.size.is_none())
            && self.language.is_es()
        {
            self.error(MISSING_ARRAY_SIZE, open.origin, "this array type needs a size");
        }
    }

    pub fn check_name(&mut self, name: Name, origin: Origin) {
        let name = &self.ast.names[name];
        if name.starts_with("gl_") && !self.enabled(Extension::EXT_spirv_intrinsics) {
            let report = Report::new(RESERVED_NAME, origin, format!("the name `{name}` is reserved"));
            self.report(report.label("only built-ins start with `gl_`"));
        }
    }

    pub fn check_initializer(&mut self, declaration: &Declaration) {
        let Declaration { variable, scope, storage, .. } = *declaration;
        let name = || self.name_of(declaration.id);
        let is_const = variable.qualifiers.has(QualifierFlags::CONST);
        let Some(initializer) = variable.initializer else {
            if is_const && matches!(scope, Scope::Global | Scope::Local) {
                self.error(
                    MISSING_INITIALIZER,
                    variable.origin,
                    format!("the constant `{}` has no initialiser", name()),
                );
            }
            return;
        };
        let value = &self.ast[initializer];
        let is_null = matches!(value.kind, ExprKind::Construct(_) | ExprKind::InitializerList)
            && value.operands.is_empty();
        let forbidden = match storage {
            _ if variable.flags.contains(VariableFlags::DECLARED_IN_PLACE) => return,
            _ if self.holds_opaque(declaration.contents) => Some("opaque"),
            _ if matches!(scope, Scope::StructMember | Scope::BlockMember(_)) => Some("a member"),
            Storage::In => Some("an input"),
            Storage::Out => Some("an output"),
            Storage::Shared if !is_null => Some("`shared`"),
            Storage::Special(_) => Some("shared with other shaders"),
            _ => None,
        };
        if let Some(what) = forbidden {
            let message = format!("`{}` is {what}, so it cannot have an initialiser", name());
            return self.error(FORBIDDEN_INITIALIZER, value.origin, message);
        }
        if declaration.ty.is_array() && !self.require(Feature::ArrayInitializers, value.origin)
            || storage == Storage::Uniform && !self.require(Feature::UniformInitializers, value.origin)
            || value.constness != Constness::Runtime
            || value.ty.is_none()
            || is_null
        {
            return;
        }
        let (what, feature) = match (scope, is_const) {
            _ if storage == Storage::Uniform => ("uniform", None),
            (Scope::Global, true) if self.enabled(Extension::EXT_shader_non_constant_global_initializers) => {
                return;
            }
            (Scope::Global, true) => ("constant", None),
            (Scope::Global, false) if self.webgl_starts_from(initializer) => return,
            (Scope::Global, false) => ("global", Some(Feature::RuntimeGlobalInitializers)),
            (_, true) => ("constant", Some(Feature::RuntimeConstInitializers)),
            (_, false) => return,
        };
        if !feature.is_some_and(|feature| self.has(feature)) {
            let name = self.name_of(declaration.id);
            let message = format!("the initialiser of the {what} `{name}` is not a constant expression");
            let report = Report::new(RUNTIME_INITIALIZER, self.runtime_part(initializer), message)
                .label("this is not constant");
            self.report(match feature {
                Some(feature) => self.advise(report, feature.availability()),
                None => report,
            });
        }
    }

    /// WebGL 1 lets a global start from uniforms and other globals, since much content does.
    fn webgl_starts_from(&self, initializer: ExprId) -> bool {
        let ast = self.ast;
        let is_plain = |part: ExprId| match ast[part].kind {
            ExprKind::Variable(it) => {
                matches!(ast[it].qualifiers.storage, Storage::Uniform | Storage::Global)
            }
            _ => !ast.may_write(part),
        };
        ast.options.webgl
            && self.language.version.number == 100
            && ast.subexpressions(initializer).all(is_plain)
    }

    /// The innermost part that keeps an expression from being constant.
    pub fn runtime_part(&self, expr: ExprId) -> Origin {
        let ast = self.ast;
        let part = ast.post_order(expr).find(|part| ast[*part].constness == Constness::Runtime);
        ast[part.unwrap_or(expr)].origin
    }
}
