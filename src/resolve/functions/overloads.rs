//! Chooses among overloads that need conversions, and explains why none fits.

use itertools::Itertools;
use smallvec::SmallVec;

use super::calls::argument_types;
use crate::ast::{ExprId, FnId};
use crate::builtins::{self, Signature};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{AMBIGUOUS_CALL, NO_OVERLOAD, UNAVAILABLE_BUILTIN};
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::source::{Name, Origin};
use crate::support::Ordered;
use crate::types::{Conversions, Direction, Storage, Type};

/// How many of the nearest overloads an error lists.
const LISTED: usize = 3;

/// What a call may turn out to mean.
#[derive(Clone)]
pub(super) enum Callee {
    Function(FnId),
    Builtin(Signature),
}

/// One overload, in the form in which the user's and the built-in ones are compared.
pub(super) struct Candidate {
    pub callee: Callee,
    parameters: SmallVec<[(Type, Direction); 4]>,
}

impl Candidate {
    pub fn builtin(signature: Signature) -> Candidate {
        let (op, types) = (signature.row.op, &signature.parameters);
        let parameters = types
            .iter()
            .enumerate()
            .map(|(index, ty)| (*ty, op.direction(index, types.len(), types[0])))
            .collect();
        Candidate { callee: Callee::Builtin(signature), parameters }
    }

    pub fn accepts(&self, arguments: &[Type], conversions: Conversions) -> bool {
        self.parameters.len() == arguments.len() && self.misfits(arguments, conversions).next().is_none()
    }

    /// The indices of the arguments that do not fit.
    fn misfits(&self, arguments: &[Type], conversions: Conversions) -> impl Iterator<Item = usize> {
        self.parameters.iter().zip(arguments).positions(move |((parameter, direction), argument)| {
            match direction {
                Direction::In => !conversions.allows(*argument, *parameter),
                Direction::Out => !conversions.allows(*parameter, *argument),
                Direction::InOut => parameter != argument,
            }
        })
    }

    /// Whether some argument matches this better than it matches `other`.
    fn is_better_somewhere(&self, other: &Candidate, arguments: &[Type]) -> bool {
        (self.parameters.iter().zip(&other.parameters).zip(arguments)).any(|((ours, theirs), argument)| {
            match ours.1 {
                Direction::In => Conversions::is_better(*argument, ours.0, theirs.0),
                _ => {
                    ours.0 != theirs.0
                        && (ours.0 == *argument
                            || theirs.0 != *argument && ours.0.scalar() > theirs.0.scalar())
                }
            }
        })
    }

    fn is_builtin(&self) -> bool {
        matches!(self.callee, Callee::Builtin(_))
    }
}

pub(super) fn user_candidate(cx: &Context<'_>, function: FnId) -> Candidate {
    let parameters =
        cx.ast[function].parameters.iter().map(|parameter| match cx.ast[*parameter].qualifiers.storage {
            Storage::Parameter(direction) => (cx.ast.type_of(*parameter), direction),
            _ => (cx.ast.type_of(*parameter), Direction::In),
        });
    Candidate { callee: Callee::Function(function), parameters: parameters.collect() }
}

/// The candidate that fits some argument better than each other one does, and none worse. The user's own
/// come before built-ins.
pub(super) fn best_candidate<'c>(
    cx: &Context<'_>,
    call: ExprId,
    name: Name,
    arguments: &[Type],
    candidates: &'c [Candidate],
) -> Result<&'c Candidate, Stop> {
    let conversions = cx.conversions(call);
    let mut viable: Vec<&Candidate> =
        candidates.iter().filter(|candidate| candidate.accepts(arguments, conversions)).collect();
    let only_builtins = viable.iter().all(|candidate| candidate.is_builtin());
    viable.retain(|candidate| only_builtins || !candidate.is_builtin());
    let beats = |one: &Candidate, other: &Candidate| {
        std::ptr::eq(one, other)
            || one.is_better_somewhere(other, arguments) && !other.is_better_somewhere(one, arguments)
    };
    let ranked = viable.len() == 1 || only_builtins || conversions.contains(Conversions::RANKED);
    let best = viable.iter().find(|one| ranked && viable.iter().all(|other| beats(one, other)));
    // Built-ins that tie differ only in width, and the narrowest loses nothing.
    let narrowest = || {
        let scalars = |candidate: &Candidate| {
            candidate.parameters.iter().map(|(ty, _)| ty.scalar()).collect::<Vec<_>>()
        };
        viable.iter().filter(|_| only_builtins).min_by_key(|candidate| scalars(candidate))
    };
    best.or_else(narrowest).copied().ok_or_else(|| {
        if viable.is_empty() {
            return no_overload(cx, call, name, 0, candidates).into();
        }
        let message = format!("the call `{}` is ambiguous", show_call(cx, name, arguments));
        let report = Report::new(AMBIGUOUS_CALL, cx.ast[call].origin, message);
        let report =
            viable.iter().rev().take(LISTED).fold(report, |report, candidate| {
                report.related(place_of(cx, candidate), "it could be this")
            });
        report.help("convert the arguments with constructors").into()
    })
}

/// The arguments start at operand `first`.
#[cold]
pub(super) fn no_overload(
    cx: &Context<'_>,
    call: ExprId,
    name: Name,
    first: usize,
    candidates: &[Candidate],
) -> Report {
    let (arguments, origin) = (&argument_types(cx, call)[first..], cx.ast[call].origin);
    let conversions = cx.conversions(call);
    let distance = |candidate: &&Candidate| {
        let misfits = |conversions| candidate.misfits(arguments, conversions);
        let first_fits = misfits(conversions).next() != Some(0);
        let count = candidate.parameters.len().abs_diff(arguments.len());
        (count, misfits(Conversions::all()).count(), !first_fits, misfits(conversions).count())
    };
    let unavailable = unavailable_overload(cx, call, name, arguments);
    let code = if unavailable.is_some() { UNAVAILABLE_BUILTIN } else { NO_OVERLOAD };
    let message = format!("no overload matches `{}`", show_call(cx, name, arguments));
    let mut report = Report::new(code, origin, message);
    for (rank, candidate) in candidates.iter().ordered_by_key(distance).take(LISTED).enumerate() {
        let parameters = candidate.parameters.iter().map(|(ty, direction)| {
            let keyword = match direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{keyword}{}", cx.ast.type_name(*ty))
        });
        let misfit = candidate
            .misfits(arguments, conversions)
            .next()
            .filter(|_| candidate.parameters.len() == arguments.len());
        let why = match misfit {
            Some(index) => format!("argument {} is {}", index + 1, cx.quoted(arguments[index])),
            None => format!("it takes {}, not {}", candidate.parameters.len(), arguments.len()),
        };
        report.notes.push(format!("`{}({})` does not fit: {why}", cx.text(name), parameters.format(", ")));
        if rank == 0 {
            report = report.related(place_of(cx, candidate), "the nearest is declared here");
            if let Some(index) = misfit {
                let argument = cx.ast[cx.ast[call].operands[first + index]].origin;
                report = report
                    .related(argument, format!("expected {}", cx.quoted(candidate.parameters[index].0)));
            }
        }
    }
    report.help.extend(unavailable);
    report
}

/// Why a built-in that matches exactly cannot be used here.
fn unavailable_overload(cx: &Context<'_>, call: ExprId, name: Name, arguments: &[Type]) -> Option<String> {
    let (language, stage) = (cx.language(cx.ast[call].origin), cx.ast[cx.unit?].stage);
    let signature =
        builtins::functions_named(cx.text(name)).find_map(|row| row.exact(arguments, &cx.ast.types))?;
    Some(if !signature.row.stages.contains(stage) {
        format!("there is such a built-in, but not in the {stage} stage")
    } else if signature.is_available(&language) {
        format!("in {}, a function hides every built-in of its name", language.version)
    } else if signature.row.availability.allows(&language) {
        format!("there is such a built-in, but not in {} with these extensions", language.version)
    } else {
        format!("there is such a built-in, but {}", signature.row.availability.advice(&language))
    })
}

fn place_of(cx: &Context<'_>, candidate: &Candidate) -> Origin {
    if let Callee::Function(function) = candidate.callee { cx.ast[function].origin } else { Origin::NONE }
}

fn show_call(cx: &Context<'_>, name: Name, arguments: &[Type]) -> String {
    format!("{}({})", cx.text(name), arguments.iter().map(|ty| cx.ast.type_name(*ty)).format(", "))
}
