//! Prototypes and definitions, `main`, and recursion.

use super::statements::Flow;
use super::{Checker, Contents, Scope};
use crate::analysis::call_graph::CallGraph;
use crate::ast::{FnId, Function, Specifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{RECURSION, RETURN_VALUE};
use crate::diagnostic::codes::declarations::{
    FUNCTION_DECLARATION, MAIN_SIGNATURE, MISPLACED_OPAQUE, MISSING_ARRAY_SIZE,
};
use crate::language::Feature;
use crate::source::Name;
use crate::types::Type;

/// How many calls of a cycle a message shows.
const CALLS_SHOWN: usize = 8;

impl Checker<'_> {
    pub fn check_function(&mut self, id: FnId) {
        let ast = self.ast;
        let function = &ast[id];
        let name = &ast.names[function.name];
        self.check_name(function.name, function.origin);
        if self.flow.function.is_some() && (function.body.is_some() || !self.is_first_version()) {
            let report = Report::new(
                FUNCTION_DECLARATION,
                function.origin,
                format!("`{name}` is declared inside another function"),
            );
            self.report(report.help("move it to file scope"));
        }
        if let Some(specifier) = function.specifier
            && self.check_specifier(specifier, Scope::Result)
        {
            self.check_result(function, &ast[specifier]);
            self.check_subroutine(id, &ast[specifier]);
            self.check_instruction(function);
        }
        for parameter in &function.parameters {
            self.check_variable(*parameter, Scope::Parameter);
            let is_unnamed = ast[*parameter].name.is_none() && ast.type_of(*parameter) != Type::Void;
            if is_unnamed && function.body.is_some() && self.is_strictly_opengl() {
                let message = format!("a parameter in the definition of `{name}` has no name");
                self.error(FUNCTION_DECLARATION, ast[*parameter].origin, message);
            }
        }
        let returns_value = function.result.is_some_and(|result| result != Type::Void);
        if function.name == Name::MAIN && (returns_value || !function.parameters.is_empty()) {
            let fault =
                if returns_value { "`main` must return `void`" } else { "`main` takes no parameters" };
            self.error(MAIN_SIGNATURE, function.origin, fault);
        }

        let Some(body) = function.body else { return };
        let outer = std::mem::replace(&mut self.flow, Flow { function: Some(id), ..Flow::default() });
        self.check_block(body);
        if returns_value && self.flow.returned.is_none() && function.name != Name::MAIN {
            let result = ast.type_name(function.result.unwrap_or(Type::Void));
            self.error(
                RETURN_VALUE,
                function.origin,
                format!("`{name}` returns `{result}`, but has no `return`"),
            );
        }
        self.flow = outer;
    }

    fn check_result(&mut self, function: &Function, specifier: &Specifier) {
        let Some(result) = function.result else { return };
        let contents = self.contents(result);
        let origin = specifier.base_origin;
        if contents.contains(Contents::ARRAY) && (result.is_array() || self.language.is_es()) {
            if contents.contains(Contents::UNSIZED) {
                self.error(MISSING_ARRAY_SIZE, origin, "an array that a function returns needs a size");
            } else if self.require(Feature::ArrayResults, origin) {
                self.check_array_type(result, origin);
            }
        }
        if self.holds_opaque(contents) {
            let message =
                format!("a function cannot return `{}`, which is opaque", self.ast.type_name(result));
            self.error(MISPLACED_OPAQUE, origin, message);
        }
        self.check_narrow_storage(contents, Default::default(), origin);
        self.check_has_precision(result, function.result_precision, origin);
    }

    pub fn check_recursion(&mut self) {
        let ast = self.ast;
        let Some(cycle) = self.calls_ahead.then(|| CallGraph::new(ast, self.unit_id).find_cycle()).flatten()
        else {
            return;
        };
        let Some((last, others)) = cycle.split_last() else { return };
        let name = |function: FnId| &ast.names[ast[function].name];
        let message = format!("`{}` calls itself, and GLSL has no recursion", name(last.callee));
        let report = others.iter().take(CALLS_SHOWN).fold(
            Report::new(RECURSION, ast[last.expr].origin, message),
            |report, call| {
                report.related(ast[call.expr].origin, format!("through this call of `{}`", name(call.callee)))
            },
        );
        self.report(report.help("write it as a loop"));
    }
}
