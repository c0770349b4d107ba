//! Variables and functions that nothing names, and outputs that nothing writes.

use memchr::memmem;

use super::Linter;
use crate::ast::{Function, VarId, Variable, VariableFlags};
use crate::diagnostic::Report;
use crate::diagnostic::codes::warnings::{UNUSED_FUNCTION, UNUSED_VARIABLE, UNWRITTEN_OUTPUT};
use crate::source::{Name, Origin};
use crate::types::{QualifierFlags, Storage};

fn count_words(text: &[u8], word: &str) -> usize {
    let is_letter =
        |at: usize| text.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    memmem::find_iter(text, word)
        .filter(|at| !is_letter(at.wrapping_sub(1)) && !is_letter(at + word.len()))
        .count()
}

impl Linter<'_> {
    pub fn lint_global(&mut self, id: VarId) {
        let variable = &self.ast[id];
        match variable.qualifiers.storage {
            _ if !self.is_whole_stage || variable.builtin.is_some() || variable.redeclares.is_some() => {}
            Storage::Out => self.lint_output(id),
            // Constants and interfaces are commonly written once for several shaders.
            Storage::Global | Storage::Shared
                if !variable.qualifiers.has(QualifierFlags::CONST) && !self.unit.program_file =>
            {
                self.lint_unused_variable(variable);
            }
            _ => {}
        }
    }

    pub fn lint_local(&mut self, id: VarId) {
        let variable = &self.ast[id];
        if variable.qualifiers.storage == Storage::Local && variable.redeclares.is_none() {
            self.lint_unused_variable(variable);
            self.lint_first_read(id);
        }
    }

    fn lint_unused_variable(&mut self, variable: &Variable) {
        let is_sized_later =
            variable.ty.is_some_and(|ty| ty.is_array() && self.ast.types.length(ty).is_none());
        if variable.uses.is_empty()
            && !is_sized_later
            && self.is_surely_unused(variable.name, variable.origin, 1)
        {
            let message = format!("the variable `{}` is never used", &self.ast.names[variable.name]);
            self.report(
                Report::new(UNUSED_VARIABLE, variable.origin, message)
                    .help("remove it, or start its name with `_`"),
            );
        }
    }

    pub fn lint_unused_function(&mut self, function: &Function) {
        let mentions = 1 + usize::from(function.redeclares.is_some());
        if function.calls.is_empty()
            && function.name != Name::MAIN
            && function.implements.is_empty()
            && self.is_whole_stage
            && !self.unit.program_file
            && self.is_surely_unused(function.name, function.origin, mentions)
        {
            let message = format!("the function `{}` is never called", &self.ast.names[function.name]);
            self.report(
                Report::new(UNUSED_FUNCTION, function.origin, message)
                    .help("remove it, or start its name with `_`"),
            );
        }
    }

    fn lint_output(&mut self, id: VarId) {
        let (ast, variable) = (self.ast, &self.ast[id]);
        let is_builtin = ast
            .types
            .block_of(ast.type_of(id))
            .is_some_and(|block| ast.names[ast.types[block].name].starts_with("gl_"));
        if !variable.flags.intersects(VariableFlags::STATICALLY_WRITTEN | VariableFlags::GENERATED)
            && !variable.qualifiers.has(QualifierFlags::FETCH)
            && !is_builtin
            && self.is_surely_unused(variable.name, variable.origin, 1 + variable.uses.count())
        {
            let report = Report::new(
                UNWRITTEN_OUTPUT,
                variable.origin,
                format!("the output `{}` is never written", ast.interface_name(id)),
            );
            self.report(report.label("whatever reads it gets an undefined value"));
        }
    }

    /// Whether a name is the shader's own and is meant to be used. An include or a macro serves other
    /// shaders too, and a name with more than its known `mentions` may be used under another `#if`.
    fn is_surely_unused(&mut self, name: Name, origin: Origin, mentions: usize) -> bool {
        let (sources, name) = (&self.ast.sources, &self.ast.names[name]);
        let is_own = sources
            .site(origin.into())
            .is_some_and(|site| site.expansion.is_none() && site.span.file == self.unit.file);
        let text = sources.file(self.unit.file).text.as_bytes();
        if !is_own || name.starts_with('_') || !self.spend() {
            return false;
        }
        let may_be_used =
            memmem::find(text, b"#if").is_some() && (name.is_empty() || count_words(text, name) > mentions);
        self.has_read_text |= may_be_used;
        !may_be_used
    }
}
