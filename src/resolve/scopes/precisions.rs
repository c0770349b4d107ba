//! Default precisions, which have scopes as names do.

use crate::ast::{Ast, BaseType, ModuleId, QualifierKeyword, Specifier, SpecifierId, Unit};
use crate::language::Stage;
use crate::types::{Dim, Image, Opaque, Precision, Scalar, Type};

/// The `precision` statements in force.
pub(super) struct DefaultPrecisions {
    /// Those of the language.
    defaults: Vec<(Type, Precision)>,
    /// The statements, which outrank those, each with its module.
    stack: Vec<(Type, Precision, ModuleId)>,
    /// Desktop OpenGL accepts precision qualifiers and ignores them.
    meaningful: bool,
    /// The precision of what no statement covers. On desktop it is `highp`, where anything has less.
    pub fallback: Option<Precision>,
}

impl DefaultPrecisions {
    pub fn new(ast: &Ast, unit: &Unit) -> DefaultPrecisions {
        let mut stack = Vec::new();
        if unit.language.is_es() {
            let dims = [Dim::D2, Dim::Cube, Dim::External, Dim::ExternalYuv];
            stack.extend(
                dims.map(|dim| {
                    (Type::Opaque(Opaque::Sampler(Image::new(Scalar::Float, dim))), Precision::Low)
                }),
            );
            stack.push((Type::Opaque(Opaque::AtomicCounter), Precision::High));
            match unit.stage {
                Stage::Fragment => stack.push((Type::INT, Precision::Medium)),
                _ => stack.extend([(Type::INT, Precision::High), (Type::FLOAT, Precision::High)]),
            }
        }
        let lowers = |specifier: &Specifier| {
            written_precision(specifier).is_some_and(|written| written < Precision::High)
        };
        // A program file is written for ES too, and `--no-highp` asks for less than desktop's precision.
        let heeded = unit.language.is_vulkan() || unit.language.both_dialects || ast.options.no_highp;
        let relaxed = heeded && !unit.language.is_es() && ast.specifiers.values().any(lowers);
        DefaultPrecisions {
            defaults: stack,
            stack: Vec::new(),
            meaningful: relaxed || unit.language.is_es(),
            fallback: relaxed.then_some(Precision::High),
        }
    }

    pub fn mark(&self) -> usize {
        self.stack.len()
    }

    pub fn restore(&mut self, mark: usize) {
        self.stack.truncate(mark);
    }

    /// Applies a `precision` statement.
    pub fn set(&mut self, statement: &Specifier, module: ModuleId) {
        self.stack.extend(
            family(statement)
                .zip(written_precision(statement))
                .map(|(ty, precision)| (ty, precision, module)),
        );
    }
}

impl super::Walk<'_, '_> {
    /// The precision of what a specifier declares. A module's own statements outrank those that it imports.
    pub(super) fn precision_of(&self, specifier: SpecifierId) -> Option<Precision> {
        let (all, specifier, own) = (&self.precisions, &self.cx.ast[specifier], self.cx.scopes.owner.0);
        let family = family(specifier).filter(|_| all.meaningful)?;
        let is_seen =
            |module| module == own || self.cx.modules().is_some_and(|modules| modules.imports(own, module));
        let stated = || {
            all.stack.iter().filter(|it| it.0 == family && is_seen(it.2)).max_by_key(|it| it.2).map(|it| it.1)
        };
        let default = || all.defaults.iter().find(|it| it.0 == family).map(|it| it.1);
        written_precision(specifier).or_else(stated).or_else(default).or(all.fallback)
    }
}

/// The type whose default precision a specifier takes.
fn family(specifier: &Specifier) -> Option<Type> {
    let BaseType::Builtin(ty) = specifier.base else { return None };
    match ty.scalar() {
        Some(Scalar::Float) => Some(Type::FLOAT),
        Some(Scalar::Int | Scalar::Uint) => Some(Type::INT),
        _ => ty.is_opaque().then_some(ty),
    }
}

fn written_precision(specifier: &Specifier) -> Option<Precision> {
    specifier.keywords().find_map(|(keyword, _)| match keyword {
        QualifierKeyword::Precision(precision) => Some(precision),
        _ => None,
    })
}
