//! Chooses among overloads that need conversions, and explains why none fits.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Resolution, Stop};
use crate::ast::{ExprId, FnId};
use crate::builtins::{self, Signature};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{AMBIGUOUS_CALL, NO_OVERLOAD, UNAVAILABLE_BUILTIN};
use crate::source::{Name, Origin};
use crate::types::{Conversions, Direction, Storage, Type};

/// How many of the nearest overloads an error lists.
const LISTED: usize = 3;

#[derive(Clone)]
pub(super) enum Callee {
    Function(FnId),
    Builtin(Signature),
}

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

impl Resolution<'_> {
    /// The first declaration of each signature that is visible where `latest` is.
    pub(super) fn overloads(&self, latest: Option<FnId>) -> impl Iterator<Item = FnId> {
        std::iter::successors(latest, |function| self.lookups.overloads.get(function).copied())
            .map(|function| self.ast[function].redeclares.unwrap_or(function))
            .unique()
    }

    pub(super) fn user_candidate(&self, function: FnId) -> Candidate {
        let parameters = self.ast[function].parameters.iter().map(|parameter| {
            match self.ast[*parameter].qualifiers.storage {
                Storage::Parameter(direction) => (self.ast.type_of(*parameter), direction),
                _ => (self.ast.type_of(*parameter), Direction::In),
            }
        });
        Candidate { callee: Callee::Function(function), parameters: parameters.collect() }
    }

    pub(super) fn best_candidate<'c>(
        &self,
        call: ExprId,
        name: Name,
        arguments: &[Type],
        candidates: &'c [Candidate],
    ) -> Result<&'c Candidate, Stop> {
        let conversions = self.conversions(call);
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
                return self.no_overload(call, name, 0, candidates).into();
            }
            let message = format!("the call `{}` is ambiguous", self.show_call(name, arguments));
            let report = Report::new(AMBIGUOUS_CALL, self.ast[call].origin, message);
            let report = viable.iter().rev().take(LISTED).fold(report, |report, candidate| {
                report.related(self.place_of(candidate), "it could be this")
            });
            report.help("convert the arguments with constructors").into()
        })
    }

    /// The arguments start at operand `first`.
    #[cold]
    pub(super) fn no_overload(
        &self,
        call: ExprId,
        name: Name,
        first: usize,
        candidates: &[Candidate],
    ) -> Report {
        let (arguments, origin) = (&self.argument_types(call)[first..], self.ast[call].origin);
        let conversions = self.conversions(call);
        let distance = |candidate: &&Candidate| {
            let misfits = |conversions| candidate.misfits(arguments, conversions);
            let first_fits = misfits(conversions).next() != Some(0);
            let count = candidate.parameters.len().abs_diff(arguments.len());
            (count, misfits(Conversions::all()).count(), !first_fits, misfits(conversions).count())
        };
        let unavailable = self.unavailable_overload(call, name, arguments);
        let code = if unavailable.is_some() { UNAVAILABLE_BUILTIN } else { NO_OVERLOAD };
        let message = format!("no overload matches `{}`", self.show_call(name, arguments));
        let mut report = Report::new(code, origin, message);
        for (rank, candidate) in candidates.iter().sorted_by_key(distance).take(LISTED).enumerate() {
            let parameters = candidate.parameters.iter().map(|(ty, direction)| {
                format!("{}{}", ["", "out ", "inout "][*direction as usize], self.ast.type_name(*ty))
            });
            let misfit = candidate
                .misfits(arguments, conversions)
                .next()
                .filter(|_| candidate.parameters.len() == arguments.len());
            let why = match misfit {
                Some(index) => format!("argument {} is {}", index + 1, self.quoted(arguments[index])),
                None => format!("it takes {}, not {}", candidate.parameters.len(), arguments.len()),
            };
            report.notes.push(format!(
                "`{}({})` does not fit: {why}",
                self.text(name),
                parameters.format(", ")
            ));
            if rank == 0 {
                report = report.related(self.place_of(candidate), "the nearest is declared here");
                if let Some(index) = misfit {
                    let argument = self.ast[self.ast[call].operands[first + index]].origin;
                    report = report.related(
                        argument,
                        format!("expected {}", self.quoted(candidate.parameters[index].0)),
                    );
                }
            }
        }
        report.help.extend(unavailable);
        report
    }

    /// Why a built-in that matches exactly cannot be used here.
    fn unavailable_overload(&self, call: ExprId, name: Name, arguments: &[Type]) -> Option<String> {
        let (language, stage) = (self.language(self.ast[call].origin), self.ast[self.unit?].stage);
        let signature = builtins::functions_named(self.text(name))
            .find_map(|row| row.exact(arguments, &self.ast.types))?;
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

    fn place_of(&self, candidate: &Candidate) -> Origin {
        if let Callee::Function(function) = candidate.callee {
            self.ast[function].origin
        } else {
            Origin::NONE
        }
    }

    fn show_call(&self, name: Name, arguments: &[Type]) -> String {
        format!("{}({})", self.text(name), arguments.iter().map(|ty| self.ast.type_name(*ty)).format(", "))
    }
}
