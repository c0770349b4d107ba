//! Writes WGSL.
//!
//! Inputs are parameters, of `main` and of the functions that read them, since WGSL forgets that a value is uniform
//! once it has been in a `var<private>`. For the same reason a stage with barriers passes its globals as pointers.

mod builtins;
mod entry;
mod expr;
mod stmt;
mod textures;
mod types;

use super::Job;
use super::text::{Common, Foreign, Level, LineStyle, Printer, Text, Written};
use crate::analysis::uniformity::has_barriers;
use crate::ast::{Ast, ExprId, FnId, StmtId, UnitId, VarId, VariableFlags};
use crate::language::{LayoutKey, Stage};
use crate::types::{Direction, Scalar, Storage, Type, Value};

pub(super) fn write(job: &Job<'_>, unit: UnitId) -> Written {
    let common = Common::new(job, unit, LineStyle::Comment);
    let passes_globals = common.stage.row().has_workgroups && has_barriers(job.ast, true);
    let mut writer =
        Writer { ast: job.ast, c: common, passes_globals, rules_off: Vec::new(), sole_store: None };
    let entry = writer.entry();
    writer.globals();
    let globals = writer.c.out.len();
    writer.c.callees().into_iter().for_each(|function| writer.function(function));
    writer.main(entry);

    let Writer { c, rules_off, .. } = writer;
    let enables = c.written.extensions.iter().map(|name| format!("enable {name};\n"));
    let mut header: String =
        enables.chain(rules_off.iter().map(|rule| format!("diagnostic(off, {rule});\n"))).collect();
    header.extend((!header.is_empty()).then_some('\n'));
    c.finish(&header, globals)
}

struct Writer<'a> {
    ast: &'a Ast,
    c: Common<'a>,
    passes_globals: bool,
    /// GLSL trusts the source to take derivatives and run subgroup operations where it should.
    rules_off: Vec<&'static str>,
    /// The last statement of `main`, if it is the only store to the only output.
    sole_store: Option<StmtId>,
}

impl<'a> Printer<'a> for Writer<'a> {
    fn ast(&self) -> &'a Ast {
        self.ast
    }

    fn out(&mut self) -> &mut Text<'a> {
        &mut self.c.out
    }

    fn operation(&mut self, expr: ExprId) {
        self.bare(expr);
    }

    fn level(&self, expr: ExprId) -> Level {
        self.binding_of(expr)
    }

    fn variable(&mut self, variable: VarId) {
        self.local(variable);
    }

    fn statement(&mut self, stmt: StmtId) {
        self.any_statement(stmt);
    }
}

impl<'a> Foreign<'a> for Writer<'a> {
    fn common(&mut self) -> &mut Common<'a> {
        &mut self.c
    }

    fn ty(&mut self, ty: Type) -> String {
        self.type_name(ty, false)
    }

    fn literal(&mut self, scalar: Scalar, value: Value) {
        self.number(scalar, value);
    }

    fn aggregate(&mut self, ty: Type) -> (String, [char; 2]) {
        if self.ast.types.length(ty) > Some(32767) {
            self.c.lacks("an array constructor with more than 32,767 elements");
        }
        (self.ty(ty), ['(', ')'])
    }

    fn fill_lanes(&self, target: &str, lanes: &str, value: &str) -> Vec<String> {
        match lanes.strip_prefix('.').filter(|letters| letters.len() > 1) {
            Some(letters) => letters
                .chars()
                .zip("xyzw".chars())
                .map(|(to, from)| format!("{target}.{to} = {value}.{from};"))
                .collect(),
            None => vec![format!("{target}{lanes} = {value};")],
        }
    }
}

impl Writer<'_> {
    fn enable(&mut self, extension: &'static str) {
        if !self.c.written.extensions.contains(&extension) {
            self.c.written.extensions.push(extension);
        }
    }

    fn turn_off(&mut self, rule: &'static str) {
        if !self.rules_off.contains(&rule) {
            self.rules_off.push(rule);
        }
    }

    /// Whether a global is declared in `main`, and handed to the functions that name it.
    fn is_passed(&self, variable: VarId) -> bool {
        let node = &self.ast[variable];
        match node.qualifiers.storage {
            Storage::Global => self.passes_globals && node.value.is_none(),
            storage => storage == Storage::In,
        }
    }

    /// Whether the name stands for a pointer in the function that is being printed.
    fn is_pointer(&self, variable: VarId) -> bool {
        match self.ast[variable].qualifiers.storage {
            Storage::Parameter(direction) => direction != Direction::In,
            Storage::Global => !self.c.is_in_main && self.is_passed(variable),
            _ => false,
        }
    }

    fn globals(&mut self) {
        let (ast, mut group) = (self.ast, None);
        for variable in self.c.globals() {
            let (node, ty, name) = (&ast[variable], ast.type_of(variable), self.c.name(variable));
            let (storage, layout) = (node.qualifiers.storage, &node.qualifiers.layout);
            if self.is_passed(variable) || self.c.spelled.contains_key(&variable) {
                continue;
            }
            self.c.at(node.origin);
            let is_bound = matches!(storage, Storage::Uniform | Storage::Buffer);
            if group.replace((is_bound, node.value.is_some())) != Some((is_bound, node.value.is_some())) {
                self.c.out.gap();
            }
            let head = match storage {
                _ if node.flags.contains(VariableFlags::SPECIALIZATION) => {
                    format!(
                        "@id({}) override {name}: {}",
                        layout.get(LayoutKey::ConstantId).unwrap_or(0),
                        self.ty(ty)
                    )
                }
                _ if node.value.is_some() => format!("const {name}"),
                Storage::Uniform | Storage::Buffer => {
                    let (set, binding) = ast.binding_of(variable);
                    format!("@group({set}) @binding({binding}) {}", self.resource(variable))
                }
                Storage::Shared => {
                    format!("var<workgroup> {name}: {}", self.stored_type(ty, node.qualifiers.flags))
                }
                _ => format!("var<private> {name}: {}", self.ty(ty)),
            };
            self.c.out.start_item_at(node.origin);
            self.c.out.push(&head);
            // The only initialiser that shared memory can have is zero, which it has anyway.
            if let Some(value) = node.initializer.filter(|_| storage == Storage::Global) {
                self.c.out.push(" = ");
                self.expr(value, Level::SEQUENCE);
            }
            self.c.out.push(";\n");
        }
        self.c.out.gap();
    }

    fn resource(&mut self, variable: VarId) -> String {
        let (ast, name) = (self.ast, self.c.name(variable));
        let ty = ast.type_of(variable);
        let is_written = !ast.is_read_only(variable)
            && (ast[variable].qualifiers.storage == Storage::Buffer
                || matches!(ty, Type::Opaque(crate::types::Opaque::Image(_))));
        if is_written && self.c.stage == Stage::Vertex {
            self.c.refuse(
                "a vertex stage that binds a resource which the program writes",
                "write it in a compute stage",
            );
        } else if ty.is_array() {
            self.c.refuse("an array of resources with no size", "give it a size");
        }
        match ast[variable].qualifiers.storage {
            _ if ty.is_opaque() => format!("var {name}: {}", self.opaque_type(variable)),
            Storage::Buffer => format!(
                "var<storage{}> {name}: {}",
                if is_written { ", read_write" } else { "" },
                self.ty(ty)
            ),
            _ => format!("var<uniform> {name}: {}", self.ty(ty)),
        }
    }

    fn passed_globals(&self, function: FnId) -> Vec<VarId> {
        self.c.reach.globals(function).iter().copied().filter(|global| self.is_passed(*global)).collect()
    }

    fn function(&mut self, function: FnId) {
        let (ast, node) = (self.ast, &self.ast[function]);
        let Some(body) = node.body else { return };
        self.c.at(node.origin);
        let mut parameters = Vec::new();
        for variable in node.parameters.iter().copied().chain(self.passed_globals(function)) {
            let (name, ty) = (self.c.name(variable), self.ty(ast.type_of(variable)));
            parameters.push(if self.is_pointer(variable) {
                format!("{name}: ptr<function, {ty}>")
            } else {
                format!("{name}: {ty}")
            });
        }
        if parameters.len() > 255 {
            self.c.lacks("a function with more than 255 parameters");
        }
        let result = node.result.filter(|ty| *ty != Type::Void).map(|ty| self.ty(ty));
        self.c.out.start_item_at(node.origin);
        self.c.out.format(format_args!(
            "fn {}({}) ",
            self.c.names.function(ast, function),
            parameters.join(", ")
        ));
        result.iter().for_each(|result| self.c.out.format(format_args!("-> {result} ")));
        self.function_body(body, result.map(|result| format!("{result}()")));
    }
}
