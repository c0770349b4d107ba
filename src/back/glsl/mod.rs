//! Writes GLSL.
//!
//! The writer prints a linked unit as it stands, in the unit's language. It chooses only what is a matter of
//! spelling: `attribute` or `in`, the names of built-in functions, the order of qualifiers and of functions,
//! default precisions, and where structs are declared. What the language lacks is printed in its newest form.

mod attributes;
mod constant;
mod declaration;
mod expr;
mod intrinsics;
mod qualifiers;
mod restore_precision;
mod types;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use restore_precision::restore_precision;

use crate::ast::{Ast, ExprId, ExprKind, FnId, StmtId, Unit, UnitId, VarId};
use crate::back::text::{Level, LineStyle, Printer, Text};
use crate::builtins::BuiltinVariable;
use crate::language::{Extension, LayoutKey, Profile};
use crate::names::Names;
use crate::target::OutputOptions;
use crate::types::{Layout, QualifierFlags};
use qualifiers::DefaultPrecisions;
use types::Definitions;

/// Prints one stage of a linked program in the unit's language.
pub(crate) fn emit(ast: &Ast, unit: UnitId, names: &Names, options: &OutputOptions) -> String {
    let version = ast[unit].language.version;
    let style =
        if !version.is_es() && version.number < 330 { LineStyle::NumberedEarly } else { LineStyle::Numbered };
    let mut writer = Writer {
        ast,
        unit: &ast[unit],
        names,
        out: Text::new(ast, options, style),
        precisions: DefaultPrecisions::choose(ast, unit),
        definitions: Definitions::new(ast),
        callees: Vec::new(),
    };
    writer.header();
    writer.globals(unit);
    writer.intrinsic_declarations(unit);
    writer.functions(ast.definitions(unit));
    writer.out.finish()
}

struct Writer<'a> {
    ast: &'a Ast,
    unit: &'a Unit,
    names: &'a Names,
    out: Text<'a>,
    precisions: DefaultPrecisions,
    definitions: Definitions,
    /// The function of each call that has been printed.
    callees: Vec<FnId>,
}

impl<'a> Printer<'a> for Writer<'a> {
    const SHARES_SPECIFIERS: bool = true;

    fn ast(&self) -> &'a Ast {
        self.ast
    }

    fn out(&mut self) -> &mut Text<'a> {
        &mut self.out
    }

    fn operation(&mut self, expr: ExprId) {
        self.bare(expr);
    }

    fn level(&self, expr: ExprId) -> Level {
        match self.ast[expr].kind {
            ExprKind::Constant(id) => constant::level(self.ast[id].ty, &self.ast[id].components),
            _ => Level::in_c(self.ast, expr),
        }
    }

    fn variable(&mut self, variable: VarId) {
        self.declaration(variable);
    }

    fn declarator(&mut self, variable: VarId) {
        self.name_and_value(variable);
    }

    fn attributes(&mut self, stmt: StmtId) {
        self.hints(stmt);
    }
}

/// A function that has been printed: its text, and its part of [`Writer::callees`].
struct Printed {
    function: FnId,
    text: Range<usize>,
    callees: Range<usize>,
}

impl Writer<'_> {
    fn header(&mut self) {
        let (unit, out) = (self.unit, &mut self.out);
        let version = unit.language.version;
        out.push("#version ");
        out.number(version.number.into());
        out.push(match version.profile {
            Profile::Es if version.number > 100 => " es\n",
            Profile::Compatibility if version.number >= 150 => " compatibility\n",
            _ => "\n",
        });
        // `enable`, since a source may name an extension that it only uses where the driver has it.
        for extension in unit.needed_extensions() {
            out.push("#extension ");
            out.push(extension.name());
            out.push(" : enable\n");
        }
        if unit.invariant_all {
            out.push("#pragma STDGL invariant(all)\n");
        }
        if unit.vulkan_memory_model {
            out.push("#pragma use_vulkan_memory_model\n");
        }
        if unit.replicated_composites {
            out.push("#pragma use_replicated_composites\n");
        }
        out.gap();
        self.precision_statements();
        self.out.gap();
        // As in SPIR-V: ray flags are values, so only the extension shows that these may be set.
        if unit.needed_extensions().any(|extension| extension == Extension::EXT_ray_flags_primitive_culling) {
            self.out.push("layout(primitive_culling);");
            self.out.end_line();
        }
        self.default_layout(&unit.input_layout, "in;");
        self.default_layout(&unit.output_layout, "out;");
    }

    fn default_layout(&mut self, layout: &Layout, storage: &str) {
        if self.layout(layout.iter().filter(|(key, _)| *key != LayoutKey::Intrinsic)) {
            self.out.push(storage);
            self.out.end_line();
        }
    }

    fn globals(&mut self, unit: UnitId) {
        let ast = self.ast;
        ast.globals(unit).for_each(|variable| self.announce_if_reference(variable));
        // `gl_FragCoord` must be redeclared before an initialiser reads it.
        let is_early = |variable: &VarId| ast[*variable].builtin == Some(BuiltinVariable::FragCoord);
        let globals = ast
            .globals(unit)
            .filter(is_early)
            .chain(ast.globals(unit).filter(|variable| !is_early(variable)));
        let mut group = None;
        let mut prototyped = FxHashSet::default();
        for variable in globals {
            let qualifiers = &self.ast[variable].qualifiers;
            let kind = (qualifiers.storage, qualifiers.has(QualifierFlags::CONST));
            let is_block = self.ast.types.block_of(self.ast.type_of(variable)).is_some();
            if group.replace(kind) != Some(kind) || is_block {
                self.out.gap();
            }
            let start = self.out.len();
            self.global(variable);
            // Desktop GLSL lets an initialiser call a function.
            if !self.callees.is_empty() {
                let declaration = self.out.split_off(start);
                for function in std::mem::take(&mut self.callees) {
                    if prototyped.insert(function) {
                        self.prototype(function);
                    }
                }
                self.out.push(&declaration);
            }
            self.define_types_at(start);
        }
        self.out.gap();
        for builtin in &self.unit.builtins {
            self.requalify(*builtin);
        }
        // Last, as each also changes the buffer that later outputs default to.
        for (buffer, stride) in &self.unit.xfb_strides {
            self.layout([(LayoutKey::XfbBuffer, *buffer), (LayoutKey::XfbStride, *stride)].into_iter());
            self.out.push("out;");
            self.out.end_line();
        }
    }

    /// Prints them in the order of the tree, which finds their calls, then moves callees before callers.
    fn functions(&mut self, functions: impl Iterator<Item = FnId>) {
        self.out.gap();
        let start = self.out.len();
        let mut printed = Vec::new();
        for function in functions {
            let (text, callees) = (self.out.len() - start, self.callees.len());
            self.function(function);
            self.out.gap();
            printed.push(Printed {
                function,
                text: text..self.out.len() - start,
                callees: callees..self.callees.len(),
            });
        }
        if !self.callees.is_empty() {
            let text = self.out.split_off(start);
            for index in callees_first(&printed, &self.callees) {
                self.out.push(&text[printed[index].text.clone()]);
            }
        }
        self.define_types_at(start);
    }
}

fn callees_first(printed: &[Printed], callees: &[FnId]) -> Vec<usize> {
    let mut unplaced: FxHashMap<FnId, usize> =
        printed.iter().enumerate().map(|(index, entry)| (entry.function, index)).collect();
    let mut order = Vec::with_capacity(printed.len());
    let mut stack: Vec<(usize, Range<usize>)> = Vec::new();
    for root in printed {
        let mut next = Some(root.function);
        loop {
            if let Some(index) = next.and_then(|function| unplaced.remove(&function)) {
                stack.push((index, printed[index].callees.clone()));
            }
            let Some((index, calls)) = stack.last_mut() else { break };
            next = calls.next().map(|call| callees[call]);
            if next.is_none() {
                order.push(*index);
                stack.pop();
            }
        }
    }
    order
}
