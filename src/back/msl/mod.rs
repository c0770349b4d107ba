//! Writes the Metal Shading Language.
//!
//! MSL has no globals but constants. All others are declared in the entry point or are its parameters, and each
//! function takes those that it names.

mod builtins;
mod entry;
mod expr;
mod textures;
mod types;

use super::Job;
use super::text::{Common, Foreign, Level, LineStyle, Printer, Text, Written};
use crate::ast::{Ast, ExprId, ExprKind, FnId, StmtId, StmtKind, UnitId, VarId, VariableFlags};
use crate::builtins::{BuiltinVariable, Op};
use crate::language::LayoutKey;
use crate::types::{Direction, QualifierFlags, Scalar, Storage, Type, Value};

const HEADER: &str = "#include <metal_stdlib>\nusing namespace metal;\n\n";

pub(super) fn write(job: &Job<'_>, unit: UnitId) -> Written {
    let (ast, common) = (job.ast, Common::new(job, unit, LineStyle::Named));
    let is_invariant = |output: VarId| {
        let mut all =
            ast.block_members(output).iter().map(|it| &it.qualifiers).chain([&ast[output].qualifiers]);
        ast[unit].invariant_all || all.any(|qualifiers| qualifiers.has(QualifierFlags::INVARIANT))
    };
    let is_all_exact = ast.declared_with(unit, Storage::Out).any(is_invariant);
    let mut writer = Writer { ast, c: common, is_all_exact, referred: Vec::new() };
    writer.constants();
    let globals = writer.c.out.len();
    writer.c.callees().into_iter().for_each(|function| writer.function(function));
    writer.main();
    writer.define_referred();
    writer.c.finish(HEADER, globals)
}

struct Writer<'a> {
    ast: &'a Ast,
    c: Common<'a>,
    /// Metal can call only the position invariant. For another output, no operation may be regrouped.
    is_all_exact: bool,
    /// The blocks behind references, which are defined last since they may hold each other.
    referred: Vec<crate::types::StructId>,
}

impl<'a> Printer<'a> for Writer<'a> {
    const IS_LIKE_CPP: bool = true;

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
        let node = &self.ast[variable];
        let ty = self.ty(self.ast.type_of(variable));
        if node.value.is_some() && !ty.ends_with('*') {
            self.c.out.word("const");
        }
        self.c.out.format(format_args!("{ty} {}", self.c.name(variable)));
        if let Some(value) = node.initializer {
            self.c.out.push(" = ");
            self.expr(value, Level::ASSIGNMENT);
        }
    }

    fn statement(&mut self, stmt: StmtId) {
        let (ast, node) = (self.ast, &self.ast[stmt]);
        self.c.at(node.origin);
        match node.kind {
            StmtKind::Return(_) if self.c.is_in_main => self.leave_main(),
            StmtKind::Discard | StmtKind::TerminateInvocation | StmtKind::Demote => {
                // Before 2.3 it was not stated that the invocation lives on as a helper.
                self.c.need((2, 3), "`discard`");
                self.c.out.line("discard_fragment();");
            }
            StmtKind::Expr(call) => match ast[call].kind {
                ExprKind::Builtin(op)
                    if op == Op::Barrier || op == Op::ControlBarrier || op.is_memory_barrier() =>
                {
                    self.barrier(call, op)
                }
                _ => self.c_statement(stmt),
            },
            _ => self.c_statement(stmt),
        }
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
        match ty {
            Type::Reference(_) => (format!("reinterpret_cast<{}>", self.ty(ty)), ['(', ')']),
            _ => (self.ty(ty), ['{', '}']),
        }
    }
}

impl Writer<'_> {
    fn constants(&mut self) {
        let ast = self.ast;
        for variable in
            self.c.globals().into_iter().filter(|it| ast[*it].value.is_some() && !ast[*it].uses.is_empty())
        {
            let (node, name) = (&ast[variable], self.c.name(variable));
            self.c.at(node.origin);
            let (Some(value), ty) = (node.initializer, self.ty(ast.type_of(variable))) else { continue };
            let mut value = self.text(value, Level::ASSIGNMENT);
            if let Some(id) = node
                .qualifiers
                .layout
                .get(LayoutKey::ConstantId)
                .filter(|_| node.flags.contains(VariableFlags::SPECIALIZATION))
            {
                let given = self.c.fresh(&format!("{name}_given"));
                self.c.out.line(&format!("constant {ty} {given} [[function_constant({id})]];"));
                value = format!("is_function_constant_defined({given}) ? {given} : {value}");
            }
            self.c.out.line(&format!("constant {ty} {name} = {value};"));
        }
        self.c.out.gap();
    }

    /// The globals that a function takes.
    fn passed_globals(&self, function: FnId) -> Vec<VarId> {
        let is_passed = |it: &VarId| {
            self.ast[*it].value.is_none() && self.ast[*it].builtin != Some(BuiltinVariable::HelperInvocation)
        };
        self.c.reach.globals(function).iter().copied().filter(is_passed).collect()
    }

    /// A parameter, or a global as one.
    fn parameter(&mut self, variable: VarId) -> String {
        let (ast, name) = (self.ast, self.c.name(variable));
        let (ty, qualifiers) = (ast.type_of(variable), &ast[variable].qualifiers);
        if ast.types.innermost(ty).is_opaque() {
            return format!("{} {name}", self.opaque_type(variable));
        } else if ty.is_array() && ast.is_resource_type(ty) {
            self.c.refuse("an array of blocks with no size", "give it a size");
        }
        let ty = self.type_name(ty, qualifiers.has(QualifierFlags::PACKED));
        match qualifiers.storage {
            Storage::Parameter(Direction::In) | Storage::In => format!("{ty} {name}"),
            Storage::Uniform => format!("constant {ty}& {name}"),
            Storage::Buffer if ast.is_read_only(variable) => format!("const device {ty}& {name}"),
            Storage::Buffer => format!("device {ty}& {name}"),
            Storage::Shared => format!("threadgroup {ty}& {name}"),
            _ if ty.ends_with('*') => format!("{ty} thread& {name}"),
            _ => format!("thread {ty}& {name}"),
        }
    }

    fn function(&mut self, function: FnId) {
        let (ast, node) = (self.ast, &self.ast[function]);
        let Some(body) = node.body else { return };
        self.c.at(node.origin);
        let all = node.parameters.iter().copied().chain(self.passed_globals(function));
        let parameters: Vec<String> = all.map(|variable| self.parameter(variable)).collect();
        let result = self.ty(node.result.unwrap_or(Type::Void));
        self.c.out.start_item_at(node.origin);
        self.c.out.format(format_args!(
            "static {result} {}({}) ",
            self.c.names.function(ast, function),
            parameters.join(", ")
        ));
        self.function_body(body, (result != "void").then(|| "{}".to_owned()));
    }
}
