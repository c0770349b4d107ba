//! Default precisions, which have scopes as names do.

use crate::ast::{Ast, BaseType, QualifierKeyword, Specifier, Unit};
use crate::language::Stage;
use crate::types::{Dim, Image, Opaque, Precision, Scalar, Type};

/// The `precision` statements in force.
pub(super) struct DefaultPrecisions {
    /// Later entries outrank earlier ones.
    stack: Vec<(Type, Precision)>,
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
            stack,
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
    pub fn set(&mut self, statement: &Specifier) {
        self.stack.extend(family(statement).zip(written_precision(statement)));
    }

    /// The precision of what a specifier declares.
    pub fn of(&self, specifier: &Specifier) -> Option<Precision> {
        let family = family(specifier).filter(|_| self.meaningful)?;
        written_precision(specifier)
            .or_else(|| self.stack.iter().rev().find(|entry| entry.0 == family).map(|entry| entry.1))
            .or(self.fallback)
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
