//! Finds what a call means, converts its arguments, and gives it the result's type.

use itertools::Itertools;
use smallvec::SmallVec;

use super::constructors::type_constructor;
use super::long_vectors::long_overload;
use super::overloads::{Callee, Candidate, best_candidate, no_overload, user_candidate};
use super::own_rules::own_signature;
use super::signatures::need_signature;
use super::{ArgumentTypes, FunctionResolver};
use crate::ast::{Constness, ExprId, ExprKind, FnId, Intrinsic, Operands, Passing};
use crate::builtins::{self, FunctionRow, Op, OpFlags, Signature};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::NOT_A_FUNCTION;
use crate::language::Availability;
use crate::resolve::Context;
use crate::resolve::resolver::Stop;
use crate::resolve::scopes::{Seen, Symbol};
use crate::source::{Name, Origin};
use crate::types::{Constant, Conversions, Direction, Precision, Scalar, Type, Value};

/// Where a function of the user's overloads the built-ins of its name. Elsewhere it hides them.
const BUILTINS_STAY_VISIBLE: Availability = Availability::since(130, 100);

/// Where a built-in function of constants is a constant expression.
const CONSTANT_CALLS: Availability = Availability::since(120, 100);

impl FunctionResolver {
    pub(super) fn type_call(&self, cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
        match cx.ast[expr].kind {
            ExprKind::Construct(ty) => type_constructor(cx, expr, ty),
            ExprKind::NamedCall(name) => self.type_named_call(cx, expr, name),
            ExprKind::Call(function) => call_exactly(cx, expr, function, 0),
            ExprKind::Builtin(op) => type_generated_builtin(cx, expr, op),
            ExprKind::Invoke | ExprKind::SubroutineCall => type_indirect_call(cx, expr),
            _ => Err(Stop::Silent),
        }
    }

    /// The parser cannot tell whether `f` in `f(x)` is a function, a struct or a subroutine uniform.
    fn type_named_call(&self, cx: &mut Context<'_>, expr: ExprId, name: Name) -> Result<(), Stop> {
        let seen = cx.scopes.seen_by(expr);
        let named = Origin::token(cx.ast[expr].origin.first);
        match cx.scopes.symbol(seen) {
            None if matches!(seen, Seen::Ambiguous(..)) => {
                cx.unbound.push(expr);
                Err(Stop::Silent)
            }
            None => match self.overrides.of_super(cx, expr, name)? {
                Some(replaced) => {
                    cx.bind(expr, ExprKind::Call(replaced));
                    Ok(())
                }
                None => self.choose_overload(cx, expr, name, None),
            },
            Some(Symbol::Function(latest)) => self.choose_overload(cx, expr, name, Some(latest)),
            Some(Symbol::Struct(id)) => {
                cx.bind(expr, ExprKind::Construct(Type::Struct(id)));
                Ok(())
            }
            Some(Symbol::Reference(id)) => {
                cx.bind(expr, ExprKind::Construct(Type::Reference(id)));
                Ok(())
            }
            Some(Symbol::Variable(variable)) if matches!(cx.need_type(variable)?, Type::Subroutine(_)) => {
                let uniform = cx.ast.parsed_expr(ExprKind::Variable(variable), Operands::new(), named);
                let operands =
                    std::iter::once(uniform).chain(cx.ast[expr].operands.iter().copied()).collect();
                cx.ast.reshape(expr, ExprKind::SubroutineCall, operands);
                cx.queue_if_ready(uniform);
                Ok(())
            }
            Some(other) => {
                let message = format!("`{}` is {}, not a function", cx.text(name), other.description());
                let declared =
                    if let Seen::Entry(entry) = seen { cx.scopes[entry].origin } else { Origin::NONE };
                Err(Report::new(NOT_A_FUNCTION, named, message).related(declared, "declared here").into())
            }
        }
    }

    /// `latest` is the last function of that name that the call can see. An exact match is tried first, since
    /// nearly every call is one.
    fn choose_overload(
        &self,
        cx: &mut Context<'_>,
        expr: ExprId,
        name: Name,
        latest: Option<FnId>,
    ) -> Result<(), Stop> {
        let arguments = argument_types(cx, expr);
        let origin = cx.ast[expr].origin;
        let unit = &cx.ast[cx.unit()];
        if let Some(latest) = latest {
            // Each signature waits for the overload before it, so this waits for them all.
            need_signature(cx, latest)?;
            let visible =
                |function: &FnId| unit.program_file || cx.ast[*function].origin.first < origin.first;
            let key = (cx.ast[latest].name, cx.module_at(cx.ast[latest].origin), arguments.clone());
            if let Some(function) = self.signatures.get(&key).copied().filter(visible) {
                return call_function(cx, expr, self.overrides.last(cx, function)?);
            }
        }
        let (language, stage) = (unit.language_at(origin), unit.stage);
        let builtins_visible = latest.is_none() || BUILTINS_STAY_VISIBLE.allows(&language);
        let rows = builtins::functions_named(cx.text(name))
            .filter(|row| builtins_visible && row.stages.contains(stage));
        let exact = |row: &'static FunctionRow| {
            row.exact(&arguments, &cx.ast.types).filter(|found| found.is_available(&language))
        };
        if let Some(signature) = rows.clone().find_map(exact) {
            return call_builtin(cx, expr, &signature);
        }

        let rows = rows.filter(|row| row.availability.allows(&language));
        let conversions = cx.conversions(expr);
        if arguments.iter().any(|argument| argument.is_long_vector())
            && let Some(found) =
                rows.clone().find_map(|row| long_overload(row, &arguments, &cx.ast.types, conversions))
        {
            return call_builtin(cx, expr, &found);
        }
        let available =
            |signature: Signature| signature.is_available(&language).then(|| Candidate::builtin(signature));
        let mut candidates: Vec<Candidate> =
            self.overloads(cx, latest).map(|function| user_candidate(cx, function)).collect();
        let own = candidates.len();
        candidates.extend(
            rows.clone().flat_map(|row| row.candidates(&arguments, &cx.ast.types)).filter_map(available),
        );
        if !candidates.iter().any(|candidate| candidate.accepts(&arguments, conversions)) {
            // The error lists the nearest of all the overloads.
            candidates.truncate(own);
            candidates.extend(rows.flat_map(|row| row.signatures(&mut cx.ast.types)).filter_map(available));
        }
        if candidates.is_empty() {
            cx.unbound.push(expr);
            return Err(Stop::Silent);
        }
        match best_candidate(cx, expr, name, &arguments, &candidates)?.callee.clone() {
            Callee::Function(function) => call_function(cx, expr, self.overrides.last(cx, function)?),
            Callee::Builtin(signature) => call_builtin(cx, expr, &signature),
        }
    }

    /// The first declaration of each signature that is visible where `latest` is.
    fn overloads(&self, cx: &Context<'_>, latest: Option<FnId>) -> impl Iterator<Item = FnId> {
        std::iter::successors(latest, |function| self.earlier_overloads.get(function).copied())
            .map(|function| cx.ast[function].redeclares.unwrap_or(function))
            .unique()
    }
}

pub(super) fn argument_types(cx: &Context<'_>, expr: ExprId) -> ArgumentTypes {
    let mut types = ArgumentTypes::new();
    cx.ast[expr].operands.iter().for_each(|argument| types.push(cx.ast.ty(*argument)));
    types
}

/// A call of what is not a plain name: `S[2](a, b)`, or an element of an array of subroutine uniforms.
fn type_indirect_call(cx: &mut Context<'_>, expr: ExprId) -> Result<(), Stop> {
    let callee = cx.ast[expr].operands[0];
    match (cx.ast[callee].kind, cx.ast.ty(callee)) {
        (ExprKind::TypeName(ty), _) => {
            cx.ast.reshape(expr, ExprKind::Construct(ty), cx.ast[expr].operands[1..].into());
            type_constructor(cx, expr, ty)
        }
        (_, Type::Subroutine(id)) => {
            cx.ast.set_kind(expr, ExprKind::SubroutineCall);
            call_exactly(cx, expr, cx.ast.subroutine_types[id.0 as usize], 1)
        }
        (_, ty) => Err(Report::new(
            NOT_A_FUNCTION,
            cx.ast[callee].origin,
            format!("{} cannot be called", cx.quoted(ty)),
        )
        .into()),
    }
}

/// Types a call whose callee is known. The arguments start at operand `first`.
fn call_exactly(cx: &mut Context<'_>, expr: ExprId, function: FnId, first: usize) -> Result<(), Stop> {
    need_signature(cx, function)?;
    let arguments = &argument_types(cx, expr)[first..];
    let candidate = user_candidate(cx, function);
    if !candidate.accepts(arguments, cx.conversions(expr)) {
        return Err(no_overload(cx, expr, cx.ast[function].name, first, &[candidate]).into());
    }
    finish_call(cx, expr, function, first)
}

/// A pass names an operation, and any version's overloads of it will do.
fn type_generated_builtin(cx: &mut Context<'_>, expr: ExprId, op: Op) -> Result<(), Stop> {
    let arguments = argument_types(cx, expr);
    let find = |row: &'static FunctionRow| {
        row.exact(&arguments, &cx.ast.types)
            .or_else(|| long_overload(row, &arguments, &cx.ast.types, Conversions::all()))
    };
    if let Some(signature) = builtins::functions_of(op).find_map(find) {
        return call_builtin(cx, expr, &signature);
    }
    let signatures = builtins::functions_of(op).flat_map(|row| row.candidates(&arguments, &cx.ast.types));
    let candidates: Vec<Candidate> = signatures.map(Candidate::builtin).collect();
    match best_candidate(cx, expr, Name::NONE, &arguments, &candidates)?.callee.clone() {
        Callee::Builtin(signature) => call_builtin(cx, expr, &signature),
        Callee::Function(_) => Err(Stop::Silent),
    }
}

fn call_function(cx: &mut Context<'_>, expr: ExprId, function: FnId) -> Result<(), Stop> {
    cx.ast.set_kind(expr, ExprKind::Call(function));
    finish_call(cx, expr, function, 0)?;
    if let Some(index) = cx.ast[function].instruction {
        let op = if is_pure(cx, cx.ast.intrinsic(index)) { Op::PureInstruction } else { Op::Instruction };
        let number = cx.ast.add_constant(Constant::scalar(Scalar::Uint, Value::Uint(index.into())));
        let number = cx.ast.parsed_expr(ExprKind::Constant(number), Operands::new(), cx.ast[expr].origin);
        let operands = std::iter::once(number).chain(cx.ast[expr].operands.iter().copied()).collect();
        cx.ast.reshape(expr, ExprKind::Builtin(op), operands);
    }
    Ok(())
}

/// Whether an instruction is known to compute its result from its operands, and to do nothing else.
fn is_pure(cx: &Context<'_>, instruction: &Intrinsic) -> bool {
    let mut parameters = instruction.prototype.iter().flat_map(|prototype| &prototype.parameters);
    parameters.all(|(ty, passing)| *passing != Passing::Reference && !ty.is_handle())
        && match instruction.set {
            Some(set) => cx.text(set) == "GLSL.std.450",
            // Conversions, arithmetic, comparisons and bits; then dot products.
            None => matches!(instruction.number, 109..=116 | 124..=205 | 4450..=4455 | 6916..=6918),
        }
}

fn finish_call(cx: &mut Context<'_>, expr: ExprId, function: FnId, first: usize) -> Result<(), Stop> {
    for index in first..cx.ast[expr].operands.len() {
        convert_argument(cx, expr, index, cx.ast.type_of(cx.ast[function].parameters[index - first]));
    }
    let result = need_signature(cx, function)?;
    cx.settle(expr, result, Constness::Runtime, cx.ast[function].result_precision);
    Ok(())
}

fn call_builtin(cx: &mut Context<'_>, expr: ExprId, signature: &Signature) -> Result<(), Stop> {
    let op = signature.row.op;
    let own =
        op.flags().contains(OpFlags::OWN_RULE).then(|| own_signature(cx, expr, signature.row)).transpose()?;
    let signature = own.as_ref().unwrap_or(signature);
    cx.ast.set_kind(expr, ExprKind::Builtin(op));
    for (index, parameter) in signature.parameters.iter().enumerate().take(cx.ast[expr].operands.len()) {
        convert_argument(cx, expr, index, *parameter);
    }
    if cx.unit.is_some() {
        cx.ast.builtin_calls.push((expr, signature.row));
    }
    let folds = op.flags().contains(OpFlags::FOLDS)
        && cx.operand_constness(expr) == Constness::Constant
        && !signature.parameters.iter().any(|ty| ty.is_generic())
        && (cx.unit.is_none() || CONSTANT_CALLS.allows(&cx.language(cx.ast[expr].origin)));
    let precisions = cx.ast[expr].operands.iter().map(|argument| cx.ast[*argument].precision);
    // In desktop GLSL nothing has a precision, so neither has a result that would be `highp`.
    let relevant =
        precisions.clone().any(|precision| precision.is_some()) && cx.has_precision(signature.result);
    let precision = relevant
        .then(|| op.result_precision(&precisions.collect::<SmallVec<[Option<Precision>; 8]>>()))
        .flatten();
    cx.settle(
        expr,
        signature.result,
        if folds { Constness::Constant } else { Constness::Runtime },
        precision,
    );
    Ok(())
}

/// An `out` argument stays the l-value that it is. Linking converts it on the way out.
#[inline]
fn convert_argument(cx: &mut Context<'_>, call: ExprId, index: usize, parameter: Type) {
    let argument = cx.ast[call].operands[index];
    if cx.ast.ty(argument) != parameter && cx.ast.operand_direction(call, index) == Direction::In {
        cx.convert(argument, parameter);
    }
}
