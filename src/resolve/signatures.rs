//! The signatures of functions, and the joining of prototypes to their definitions.

use super::function_resolver::ArgumentTypes;
use super::{Item, Resolution, Stop};
use crate::ast::{FnId, QualifierKeyword, VarId};
use crate::builtins;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{PROTOTYPE_MISMATCH, REDEFINED_BUILTIN};
use crate::language::{LayoutKey, Version};
use crate::types::{QualifierFlags, Type};

impl Resolution<'_> {
    /// A function's result type, once its whole signature and those of earlier overloads have settled.
    #[inline]
    pub(super) fn need_signature(&self, function: FnId) -> Result<Type, Stop> {
        self.ast
            .functions
            .get(function)
            .and_then(|function| function.result)
            .ok_or(Stop::Wait(Item::Signature(function)))
    }

    pub(super) fn settle_signature(&mut self, function: FnId) -> Result<(), Stop> {
        let specifier = self.ast[function].specifier.ok_or(Stop::Later)?;
        let result = self.ast[specifier].ty.ok_or(Stop::Wait(Item::Specifier(specifier)))?;
        let parameters = self.ast[function].parameters.iter().map(|parameter| self.need_type(*parameter));
        let parameters = parameters.collect::<Result<ArgumentTypes, Stop>>()?;
        self.lookups.overloads.get(&function).map(|earlier| self.need_signature(*earlier)).transpose()?;

        let written = &self.ast[specifier].qualifiers;
        let (precise, index) = (written.has(QualifierFlags::PRECISE), written.layout.get(LayoutKey::Index));
        let node = &mut self.ast[function];
        (node.result, node.precise, node.subroutine_index) = (Some(result), precise, index);
        self.trace(self.ast[function].origin, |this| format!("returns {}", this.ast.type_name(result)));
        self.wake(Item::Signature(function));
        if self.ast[specifier].has(QualifierKeyword::Flag(QualifierFlags::SUBROUTINE)) {
            return Ok(());
        }

        self.faults.extend(self.check_against_builtins(function, &parameters));
        let first = *self.signatures.entry((self.ast[function].name, parameters)).or_insert(function);
        if first != function {
            self.ast[function].redeclares = Some(first);
            self.faults.extend(self.check_redeclaration(first, function));
            if self.ast[function].body.is_some() {
                self.ast[first].definition.get_or_insert(function);
            }
        }
        Ok(())
    }

    fn check_against_builtins(&self, function: FnId, parameters: &[Type]) -> Option<Report> {
        let (name, origin) = (self.text(self.ast[function].name), self.ast[function].origin);
        let (language, stage) = (self.language(origin), self.ast[self.unit()].stage);
        if !language.is_es() || self.ast.sources.file(self.ast[self.unit()].file).internal {
            return None;
        }
        let mut rows = builtins::functions_named(name)
            .filter(|row| row.stages.contains(stage) && row.availability.allows(&language));
        let (forbidden, verb) = match language.version.number {
            100 => (
                rows.any(|row| {
                    row.exact(parameters, &self.ast.types).is_some_and(|s| s.is_available(&language))
                }),
                "redefined",
            ),
            _ => (rows.next().is_some(), "redefined or overloaded"),
        };
        let message = || format!("the built-in function `{name}` cannot be {verb} in {}", language.version);
        forbidden.then(|| {
            Report::new(REDEFINED_BUILTIN, origin, message()).help("give this function another name")
        })
    }

    fn check_redeclaration(&self, first: FnId, second: FnId) -> Option<Report> {
        let (earlier, later) = (&self.ast[first], &self.ast[second]);
        let version = self.language(later.origin).version;
        let defined = earlier.definition.or(earlier.body.map(|_| first));
        if let Some(defined) = defined.filter(|_| later.body.is_some()) {
            return Some(self.redefinition(later.name, later.origin, self.ast[defined].origin));
        }
        let mismatch = |what: String, here, there| {
            let message =
                format!("`{}` disagrees with its earlier declaration about {what}", self.text(later.name));
            Some(Report::new(PROTOTYPE_MISMATCH, here, message).related(there, "declared differently here"))
        };
        if earlier.result != later.result {
            return mismatch("its result type".to_owned(), later.origin, earlier.origin);
        }
        if version.is_es() && earlier.result_precision != later.result_precision {
            return mismatch("the precision of its result".to_owned(), later.origin, earlier.origin);
        }
        let qualifiers = |parameter: VarId| {
            let qualifiers = &self.ast[parameter].qualifiers;
            let flags = qualifiers.flags & (QualifierFlags::CONST | QualifierFlags::MEMORY);
            (qualifiers.storage, flags, qualifiers.precision.filter(|_| version.is_es()))
        };
        let mut pairs = earlier.parameters.iter().zip(&later.parameters).enumerate();
        if let Some((index, (old, new))) =
            pairs.find(|(_, (old, new))| qualifiers(**old) != qualifiers(**new))
        {
            return mismatch(
                format!("the qualifiers of parameter {}", index + 1),
                self.ast[*new].origin,
                self.ast[*old].origin,
            );
        }
        (version == Version::es(100) && earlier.body.is_none() && later.body.is_none()).then(|| {
            self.redefinition(later.name, later.origin, earlier.origin)
                .note("GLSL ES 1.00 allows one prototype for a function")
        })
    }

    /// Makes calls name the definition, where the unit has one.
    pub(super) fn join_prototypes(&mut self) {
        for function in std::mem::take(&mut self.lookups.functions) {
            let first = self.ast[function].redeclares.unwrap_or(function);
            let definition = self.ast[first].body.map(|_| first).or(self.ast[first].definition);
            if let Some(definition) = definition.filter(|_| self.ast[function].body.is_none()) {
                self.ast[function].definition = Some(definition);
                self.ast.redirect_calls(function, definition);
            }
        }
    }
}
