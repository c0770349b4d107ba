//! Subroutine types, the functions that implement them, and the uniforms that choose one.

use rustc_hash::FxHashMap;

use super::{Checker, Declaration, Scope};
use crate::ast::{FnId, Specifier, VarId, WrittenQualifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::SUBROUTINE;
use crate::language::{Feature, LayoutKey};
use crate::types::{QualifierFlags, Storage, Type};

fn lists_types(specifier: &Specifier) -> bool {
    specifier.written.iter().any(|(qualifier, _)| matches!(qualifier, WrittenQualifier::Subroutine(_)))
}

impl Checker<'_> {
    pub fn check_subroutine(&mut self, id: FnId, specifier: &Specifier) {
        let ast = self.ast;
        let function = &ast[id];
        let implements = lists_types(specifier);
        if !implements && let Some(origin) = specifier.key_origin(LayoutKey::Index) {
            self.error(SUBROUTINE, origin, "`index` belongs on a function that has `subroutine(...)`");
        }
        let is_subroutine = implements || specifier.qualifiers.has(QualifierFlags::SUBROUTINE);
        if !is_subroutine || !self.require(Feature::Subroutines, function.origin) {
            return;
        }
        let name = &ast.names[function.name];
        match (implements, function.body) {
            (true, None) => {
                self.error(SUBROUTINE, function.origin, format!("the subroutine `{name}` needs a body"))
            }
            (false, Some(_)) => {
                self.error(
                    SUBROUTINE,
                    function.origin,
                    format!("the subroutine type `{name}` cannot have a body"),
                );
            }
            (true, Some(_)) => self.subroutines.push(id),
            (false, None) => {}
        }
        if let Some(index) = function.subroutine_index {
            let origin = specifier.key_origin(LayoutKey::Index).unwrap_or(function.origin);
            self.check_limit(u64::from(index) + 1, "gl_MaxSubroutines", origin, || {
                format!("`index = {index}`")
            });
        }
        let parameter = |id: &VarId| (ast[*id].ty, ast[*id].qualifiers.storage);
        for prototype in function.implements.iter().map(|ty| &ast[ast.subroutine_types[ty.0 as usize]]) {
            let part = if !function
                .parameters
                .iter()
                .map(parameter)
                .eq(prototype.parameters.iter().map(parameter))
            {
                "parameters"
            } else if function.result != prototype.result {
                "return type"
            } else {
                continue;
            };
            let message = format!(
                "`{name}` differs in its {part} from the subroutine type `{}`",
                &ast.names[prototype.name]
            );
            self.report(
                Report::new(SUBROUTINE, function.origin, message).related(prototype.origin, "declared here"),
            );
        }
    }

    pub fn check_subroutine_variable(&mut self, declaration: &Declaration) {
        let has_type = matches!(declaration.element, Type::Subroutine(_));
        let has_keyword = declaration.specifier.qualifiers.has(QualifierFlags::SUBROUTINE);
        let is_uniform = declaration.scope == Scope::Global && declaration.storage == Storage::Uniform;
        if (has_type || has_keyword) && !(has_type && has_keyword && is_uniform)
            || lists_types(declaration.specifier)
        {
            let message = format!("`{}` is not a subroutine uniform", self.name_of(declaration.id));
            let report = Report::new(SUBROUTINE, declaration.variable.origin, message);
            self.report(
                report.help("write `subroutine uniform`, a subroutine type and a name, at file scope"),
            );
        }
    }

    /// The host finds a subroutine by its name or its index, so each must be unique.
    pub fn check_subroutine_names(&mut self) {
        if self.subroutines.is_empty() {
            return;
        }
        let ast = self.ast;
        let by_name: FxHashMap<_, _> = self.subroutines.iter().map(|id| (ast[*id].name, *id)).collect();
        let mut by_index = FxHashMap::default();
        for id in ast.definitions(self.unit_id) {
            let function = &ast[id];
            if let Some(other) = by_name.get(&function.name).filter(|other| **other != id) {
                let message =
                    format!("`{}` is a subroutine, so it cannot be overloaded", &ast.names[function.name]);
                self.report(
                    Report::new(SUBROUTINE, function.origin, message)
                        .related(ast[*other].origin, "the subroutine"),
                );
            }
            if let Some(index) = function.subroutine_index
                && let Some(earlier) = by_index.insert(index, function.origin)
            {
                let report = Report::new(
                    SUBROUTINE,
                    function.origin,
                    format!("two subroutines have the index {index}"),
                );
                self.report(report.related(earlier, "the first is here"));
            }
        }
    }
}
