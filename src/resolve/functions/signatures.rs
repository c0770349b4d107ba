//! The signatures of functions, and the joining of prototypes to their definitions.

use super::{ArgumentTypes, FunctionResolver};
use crate::ast::{FnId, Intrinsic, IntrinsicKind, Passing, Prototype, QualifierKeyword, VarId};
use crate::builtins;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{PROTOTYPE_MISMATCH, REDEFINED_BUILTIN};
use crate::language::{LayoutKey, Version};
use crate::resolve::Context;
use crate::resolve::resolver::{Fact, Stop};
use crate::types::{Direction, QualifierFlags, Storage, Type};

impl FunctionResolver {
    /// It waits for the overload before it, so the first declaration of a signature is first in any order of
    /// turns.
    pub(super) fn settle_signature(&mut self, cx: &mut Context<'_>, function: FnId) -> Result<(), Stop> {
        let specifier = cx.ast[function].specifier.ok_or(Stop::Silent)?;
        let result = cx.ast[specifier].ty.ok_or(Stop::Wait(Fact::Specifier(specifier)))?;
        let parameters = cx.ast[function].parameters.iter().map(|parameter| cx.need_type(*parameter));
        let parameters = parameters.collect::<Result<ArgumentTypes, Stop>>()?;
        self.earlier_overloads.get(&function).map(|earlier| need_signature(cx, *earlier)).transpose()?;

        let is_override = self.overrides.await_candidates(cx, function)?;
        let written = &cx.ast[specifier].qualifiers;
        let (precise, index) = (written.has(QualifierFlags::PRECISE), written.layout.get(LayoutKey::Index));
        let is_instruction = |it: &u32| cx.ast.intrinsic(*it).kind == IntrinsicKind::Instruction;
        let instruction = written.layout.intrinsics().find(is_instruction);
        if let Some(template) = instruction {
            cx.ast[function].instruction = Some(declare_instruction(cx, function, template, result));
        }
        let node = &mut cx.ast[function];
        (node.result, node.precise, node.subroutine_index) = (Some(result), precise, index);
        cx.trace(cx.ast[function].origin, |cx| format!("returns {}", cx.ast.type_name(result)));
        cx.agenda.wake(Fact::Signature(function));
        if cx.ast[specifier].has(QualifierKeyword::Flag(QualifierFlags::SUBROUTINE)) {
            return Ok(());
        }

        if is_override {
            return Ok(self.overrides.settle(cx, function)?);
        }
        cx.faults.extend(check_against_builtins(cx, function, &parameters));
        let first = *self
            .signatures
            .entry((cx.ast[function].name, cx.module_at(cx.ast[function].origin), parameters))
            .or_insert(function);
        if first != function {
            cx.ast[function].redeclares = Some(first);
            cx.faults.extend(check_redeclaration(cx, first, function));
            if cx.ast[function].body.is_some() {
                cx.ast[first].definition.get_or_insert(function);
            }
        }
        Ok(())
    }

    /// Makes calls name the definition, where the unit has one.
    pub(super) fn join_prototypes(&self, cx: &mut Context<'_>) {
        for function in self.functions.iter().copied() {
            let first = cx.ast[function].redeclares.unwrap_or(function);
            let definition = cx.ast[first].body.map(|_| first).or(cx.ast[first].definition);
            if let Some(definition) = definition.filter(|_| cx.ast[function].body.is_none()) {
                cx.ast[function].definition = Some(definition);
                cx.ast.redirect_calls(function, definition);
            }
        }
    }
}

fn declare_instruction(cx: &mut Context<'_>, function: FnId, template: u32, result: Type) -> u32 {
    let parameter = |it: &VarId| {
        let passing = match &cx.ast[*it].qualifiers {
            qualifiers if qualifiers.has(QualifierFlags::LITERAL) => Passing::Literal,
            qualifiers if qualifiers.storage == Storage::Parameter(Direction::In) => Passing::Value,
            _ => Passing::Reference,
        };
        (cx.ast.type_of(*it), passing)
    };
    let parameters = cx.ast[function].parameters.iter().map(parameter).collect();
    let prototype = Some(Prototype { name: cx.ast[function].name, result, parameters });
    cx.ast.add_intrinsic(Intrinsic { prototype, ..cx.ast.intrinsic(template).clone() })
}

/// A function's result type, once its whole signature and those of earlier overloads have settled.
#[inline]
pub(super) fn need_signature(cx: &Context<'_>, function: FnId) -> Result<Type, Stop> {
    cx.ast
        .functions
        .get(function)
        .and_then(|function| function.result)
        .ok_or(Stop::Wait(Fact::Signature(function)))
}

/// GLSL ES keeps the built-ins' names for them.
fn check_against_builtins(cx: &Context<'_>, function: FnId, parameters: &[Type]) -> Option<Report> {
    let (name, origin) = (cx.text(cx.ast[function].name), cx.ast[function].origin);
    let (language, stage) = (cx.language(origin), cx.ast[cx.unit()].stage);
    if !language.is_es() || cx.ast.sources.file(cx.ast[cx.unit()].file).internal {
        return None;
    }
    let mut rows = builtins::functions_named(name)
        .filter(|row| row.stages.contains(stage) && row.availability.allows(&language));
    let (forbidden, verb) = match language.version.number {
        100 => (
            rows.any(|row| row.exact(parameters, &cx.ast.types).is_some_and(|s| s.is_available(&language))),
            "redefined",
        ),
        _ => (rows.next().is_some(), "redefined or overloaded"),
    };
    let message = || format!("the built-in function `{name}` cannot be {verb} in {}", language.version);
    forbidden
        .then(|| Report::new(REDEFINED_BUILTIN, origin, message()).help("give this function another name"))
}

/// Two declarations of one signature must agree, and only one may have a body.
fn check_redeclaration(cx: &Context<'_>, first: FnId, second: FnId) -> Option<Report> {
    let (earlier, later) = (&cx.ast[first], &cx.ast[second]);
    let version = cx.language(later.origin).version;
    let defined = earlier.definition.or(earlier.body.map(|_| first));
    if let Some(defined) = defined.filter(|_| later.body.is_some()) {
        return Some(cx.redefinition(later.name, later.origin, cx.ast[defined].origin));
    }
    let mismatch = |what: String, here, there| {
        let message =
            format!("`{}` disagrees with its earlier declaration about {what}", cx.text(later.name));
        Some(Report::new(PROTOTYPE_MISMATCH, here, message).related(there, "declared differently here"))
    };
    if earlier.result != later.result {
        return mismatch("its result type".to_owned(), later.origin, earlier.origin);
    }
    if version.is_es() && earlier.result_precision != later.result_precision {
        return mismatch("the precision of its result".to_owned(), later.origin, earlier.origin);
    }
    let qualifiers = |parameter: VarId| {
        let qualifiers = &cx.ast[parameter].qualifiers;
        let flags = qualifiers.flags & (QualifierFlags::CONST | QualifierFlags::MEMORY);
        (qualifiers.storage, flags, qualifiers.precision.filter(|_| version.is_es()))
    };
    let mut pairs = earlier.parameters.iter().zip(&later.parameters).enumerate();
    if let Some((index, (old, new))) = pairs.find(|(_, (old, new))| qualifiers(**old) != qualifiers(**new)) {
        return mismatch(
            format!("the qualifiers of parameter {}", index + 1),
            cx.ast[*new].origin,
            cx.ast[*old].origin,
        );
    }
    (version == Version::es(100) && earlier.body.is_none() && later.body.is_none()).then(|| {
        cx.redefinition(later.name, later.origin, earlier.origin)
            .note("GLSL ES 1.00 allows one prototype for a function")
    })
}
