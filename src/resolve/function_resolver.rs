//! `FunctionResolver`: signatures, overloads, constructors and subroutine calls.

use smallvec::SmallVec;

use super::overloads::{Callee, Candidate};
use super::symbols::{Seen, Symbol};
use super::{Item, Resolution, Resolver, Stop};
use crate::ast::{Changes, Constness, ExprId, ExprKind, FnId, Operands};
use crate::builtins::{self, FunctionRow, Op, OpFlags, Signature};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::NOT_A_FUNCTION;
use crate::language::Availability;
use crate::source::{Name, Origin};
use crate::types::{Direction, Precision, Type};

pub(super) type ArgumentTypes = SmallVec<[Type; 4]>;

/// Where a function of the user's overloads the built-ins of its name. Elsewhere it hides them.
const BUILTINS_STAY_VISIBLE: Availability = Availability::since(130, 100);

/// Where a built-in function of constants is a constant expression.
const CONSTANT_CALLS: Availability = Availability::since(120, 100);

pub(super) struct FunctionResolver;

impl FunctionResolver {
    pub fn run(resolution: &mut Resolution<'_>) -> Changes {
        resolution.take_turn(Resolver::Function, Changes::FUNCTIONS, |r, item| match item {
            Item::Signature(function) => r.settle_signature(function),
            Item::Expr(expr) if r.ast.exprs.get(expr).is_some_and(|node| node.ty.is_none()) => {
                r.type_call(expr)
            }
            _ => Err(Stop::Later),
        })
    }
}

impl Resolution<'_> {
    fn type_call(&mut self, expr: ExprId) -> Result<(), Stop> {
        match self.ast[expr].kind {
            ExprKind::Construct(ty) => self.type_constructor(expr, ty),
            ExprKind::NamedCall(name) => self.type_named_call(expr, name),
            ExprKind::Call(function) => self.call_exactly(expr, function, 0),
            ExprKind::Builtin(op) => self.type_generated_builtin(expr, op),
            ExprKind::Invoke | ExprKind::SubroutineCall => self.type_indirect_call(expr),
            _ => Err(Stop::Later),
        }
    }

    pub(super) fn argument_types(&self, expr: ExprId) -> ArgumentTypes {
        let mut types = ArgumentTypes::new();
        self.ast[expr].operands.iter().for_each(|argument| types.push(self.ast.ty(*argument)));
        types
    }

    fn type_named_call(&mut self, expr: ExprId, name: Name) -> Result<(), Stop> {
        let seen = self.lookups.exprs[expr];
        let named = Origin::token(self.ast[expr].origin.first);
        match self.symbol(seen) {
            None => self.choose_overload(expr, name, None),
            Some(Symbol::Function(latest)) => self.choose_overload(expr, name, Some(latest)),
            Some(Symbol::Struct(id)) => {
                self.bind(expr, ExprKind::Construct(Type::Struct(id)));
                Ok(())
            }
            Some(Symbol::Reference(id)) => {
                self.bind(expr, ExprKind::Construct(Type::Reference(id)));
                Ok(())
            }
            Some(Symbol::Variable(variable)) if matches!(self.need_type(variable)?, Type::Subroutine(_)) => {
                let uniform = self.ast.parsed_expr(ExprKind::Variable(variable), Operands::new(), named);
                let operands =
                    std::iter::once(uniform).chain(self.ast[expr].operands.iter().copied()).collect();
                self.ast.reshape(expr, ExprKind::SubroutineCall, operands);
                self.queue_if_ready(uniform);
                Ok(())
            }
            Some(other) => {
                let message = format!("`{}` is {}, not a function", self.text(name), other.description());
                let declared =
                    if let Seen::Entry(entry) = seen { self.symbols[entry].origin } else { Origin::NONE };
                Err(Report::new(NOT_A_FUNCTION, named, message).related(declared, "declared here").into())
            }
        }
    }

    fn type_indirect_call(&mut self, expr: ExprId) -> Result<(), Stop> {
        let callee = self.ast[expr].operands[0];
        match (self.ast[callee].kind, self.ast.ty(callee)) {
            (ExprKind::TypeName(ty), _) => {
                self.ast.reshape(expr, ExprKind::Construct(ty), self.ast[expr].operands[1..].into());
                self.type_constructor(expr, ty)
            }
            (_, Type::Subroutine(id)) => {
                self.ast.set_kind(expr, ExprKind::SubroutineCall);
                self.call_exactly(expr, self.ast.subroutine_types[id.0 as usize], 1)
            }
            (_, ty) => Err(Report::new(
                NOT_A_FUNCTION,
                self.ast[callee].origin,
                format!("{} cannot be called", self.quoted(ty)),
            )
            .into()),
        }
    }

    /// Types a call whose callee is known. The arguments start at operand `first`.
    fn call_exactly(&mut self, expr: ExprId, function: FnId, first: usize) -> Result<(), Stop> {
        self.need_signature(function)?;
        let arguments = &self.argument_types(expr)[first..];
        let candidate = self.user_candidate(function);
        if !candidate.accepts(arguments, self.conversions(expr)) {
            return Err(self.no_overload(expr, self.ast[function].name, first, &[candidate]).into());
        }
        self.finish_call(expr, function, first)
    }

    fn choose_overload(&mut self, expr: ExprId, name: Name, latest: Option<FnId>) -> Result<(), Stop> {
        let arguments = self.argument_types(expr);
        let origin = self.ast[expr].origin;
        let unit = &self.ast[self.unit()];
        if let Some(latest) = latest {
            // Each signature waits for the overload before it, so this waits for them all.
            self.need_signature(latest)?;
            let visible =
                |function: &FnId| unit.program_file || self.ast[*function].origin.first < origin.first;
            if let Some(function) = self.signatures.get(&(name, arguments.clone())).copied().filter(visible) {
                return self.call_function(expr, function);
            }
        }
        let (language, stage) = (unit.language_at(origin), unit.stage);
        let builtins_visible = latest.is_none() || BUILTINS_STAY_VISIBLE.allows(&language);
        let rows = builtins::functions_named(self.text(name))
            .filter(|row| builtins_visible && row.stages.contains(stage));
        let exact = |row: &'static FunctionRow| {
            row.exact(&arguments, &self.ast.types).filter(|found| found.is_available(&language))
        };
        if let Some(signature) = rows.clone().find_map(exact) {
            return self.call_builtin(expr, &signature);
        }

        let rows = rows.filter(|row| row.availability.allows(&language));
        let available =
            |signature: Signature| signature.is_available(&language).then(|| Candidate::builtin(signature));
        let mut candidates: Vec<Candidate> =
            self.overloads(latest).map(|function| self.user_candidate(function)).collect();
        let own = candidates.len();
        candidates.extend(
            rows.clone().flat_map(|row| row.candidates(&arguments, &self.ast.types)).filter_map(available),
        );
        let conversions = self.conversions(expr);
        if !candidates.iter().any(|candidate| candidate.accepts(&arguments, conversions)) {
            // The error lists the nearest of all the overloads.
            candidates.truncate(own);
            candidates.extend(rows.flat_map(|row| row.signatures(&mut self.ast.types)).filter_map(available));
        }
        if candidates.is_empty() {
            self.lookups.unbound.push(expr);
            return Err(Stop::Later);
        }
        match self.best_candidate(expr, name, &arguments, &candidates)?.callee.clone() {
            Callee::Function(function) => self.call_function(expr, function),
            Callee::Builtin(signature) => self.call_builtin(expr, &signature),
        }
    }

    /// A pass names an operation, and any version's overloads of it will do.
    fn type_generated_builtin(&mut self, expr: ExprId, op: Op) -> Result<(), Stop> {
        let arguments = self.argument_types(expr);
        if let Some(signature) =
            builtins::functions_of(op).find_map(|row| row.exact(&arguments, &self.ast.types))
        {
            return self.call_builtin(expr, &signature);
        }
        let signatures =
            builtins::functions_of(op).flat_map(|row| row.candidates(&arguments, &self.ast.types));
        let candidates: Vec<Candidate> = signatures.map(Candidate::builtin).collect();
        match self.best_candidate(expr, Name::NONE, &arguments, &candidates)?.callee.clone() {
            Callee::Builtin(signature) => self.call_builtin(expr, &signature),
            Callee::Function(_) => Err(Stop::Later),
        }
    }

    fn call_function(&mut self, expr: ExprId, function: FnId) -> Result<(), Stop> {
        self.ast.set_kind(expr, ExprKind::Call(function));
        self.finish_call(expr, function, 0)
    }

    fn finish_call(&mut self, expr: ExprId, function: FnId, first: usize) -> Result<(), Stop> {
        for index in first..self.ast[expr].operands.len() {
            self.convert_argument(
                expr,
                index,
                self.ast.type_of(self.ast[function].parameters[index - first]),
            );
        }
        let result = self.need_signature(function)?;
        self.settle(expr, result, Constness::Runtime, self.ast[function].result_precision);
        Ok(())
    }

    fn call_builtin(&mut self, expr: ExprId, signature: &Signature) -> Result<(), Stop> {
        let op = signature.row.op;
        self.ast.set_kind(expr, ExprKind::Builtin(op));
        for (index, parameter) in signature.parameters.iter().enumerate().take(self.ast[expr].operands.len())
        {
            self.convert_argument(expr, index, *parameter);
        }
        if self.unit.is_some() {
            self.ast.builtin_calls.push((expr, signature.row));
        }
        let folds = op.flags().contains(OpFlags::FOLDS)
            && self.operand_constness(expr) == Constness::Constant
            && (self.unit.is_none() || CONSTANT_CALLS.allows(&self.language(self.ast[expr].origin)));
        let precisions = self.ast[expr].operands.iter().map(|argument| self.ast[*argument].precision);
        // In desktop GLSL nothing has a precision, so neither has a result that would be `highp`.
        let relevant =
            precisions.clone().any(|precision| precision.is_some()) && self.has_precision(signature.result);
        let precision = relevant
            .then(|| op.result_precision(&precisions.collect::<SmallVec<[Option<Precision>; 8]>>()))
            .flatten();
        self.settle(
            expr,
            signature.result,
            if folds { Constness::Constant } else { Constness::Runtime },
            precision,
        );
        Ok(())
    }

    /// An `out` argument stays the l-value that it is. Linking converts it on the way out.
    #[inline]
    fn convert_argument(&mut self, call: ExprId, index: usize, parameter: Type) {
        let argument = self.ast[call].operands[index];
        if self.ast.ty(argument) != parameter && self.ast.operand_direction(call, index) == Direction::In {
            self.convert(argument, parameter);
        }
    }
}
