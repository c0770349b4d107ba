//! Writes HLSL, in a form that both FXC and DXC take.
//!
//! A GLSL `mat2x3` is a `float2x3`, whose rows are its columns. So `m[i]` stays as it is, and a product swaps sides.

mod buffers;
mod builtins;
mod entry;
mod expr;
mod fxc;
mod patches;
mod signature;
mod textures;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Job;
use super::text::{Common, Foreign, Level, LineStyle, Printer, Text, Written};
use crate::ast::{Ast, ExprId, ExprKind, FnId, Hints, StmtId, StmtKind, UnitId, VarId};
use crate::builtins::Op;
use crate::language::Stage;
use crate::types::{Direction, QualifierFlags, Scalar, Storage, Type, Value};

pub(super) fn write(job: &Job<'_>, unit: UnitId) -> Written {
    let common = Common::new(job, unit, LineStyle::Named);
    let mut writer = Writer {
        ast: job.ast,
        c: common,
        aliases: FxHashMap::default(),
        input_parts: Vec::new(),
        measured: Default::default(),
        stream: None,
        takers: FxHashSet::default(),
        after_barrier: None,
    };
    writer.check_for_fxc();
    let entry = writer.entry();
    writer.globals();
    let globals = writer.c.out.len();
    writer.c.callees().into_iter().for_each(|function| writer.function(function));
    writer.main(entry);
    writer.c.finish("", globals)
}

/// The stream of a geometry stage, which every function takes.
struct Stream {
    name: String,
    parameter: String,
    /// The call that emits a vertex.
    emit: String,
}

struct Writer<'a> {
    ast: &'a Ast,
    c: Common<'a>,
    /// A storage block that has the binding of an earlier one is another view of the same words.
    aliases: FxHashMap<VarId, VarId>,
    /// The text for each part of an input, and for the member that it is copied from.
    input_parts: Vec<(String, String)>,
    measured: std::cell::RefCell<buffers::Measured>,
    stream: Option<Stream>,
    /// The functions of a fragment stage that take derivatives.
    takers: FxHashSet<FnId>,
    /// In a tessellation control stage, the flag that lets an invocation pass the barrier.
    after_barrier: Option<String>,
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
        let (node, ty) = (&self.ast[variable], self.ast.type_of(variable));
        if node.value.is_some() {
            self.c.out.word("const");
        } else if node.qualifiers.has(QualifierFlags::PRECISE) {
            self.c.out.word("precise");
        }
        let declaration = self.declare(ty, self.c.name(variable));
        self.c.out.push(&declaration);
        match node.initializer {
            Some(value) => {
                self.c.out.push(" = ");
                self.expr(value, Level::ASSIGNMENT);
            }
            // The compilers reject a read where they can see that nothing was stored.
            None if node.qualifiers.storage == Storage::Local && self.may_be_read_unset(variable) => {
                let zero = self.zero(ty);
                self.c.out.format(format_args!(" = {zero}"));
            }
            None => {}
        }
    }

    fn attributes(&mut self, stmt: StmtId) {
        let hints = self.c.ast[stmt].hints;
        // FXC fails where it cannot obey the others.
        if hints.contains(Hints::DONT_UNROLL) {
            self.c.out.word("[loop]");
        }
        // Otherwise FXC may stop with "argument pulled into unrelated predicate". Derivatives may need the choice.
        if let StmtKind::Switch { body, .. } = self.ast[stmt].kind
            && !(self.c.stage == Stage::Fragment
                && self.ast.all_exprs(body).any(|it| self.takes_derivative(it)))
        {
            self.c.out.word("[branch]");
        }
    }

    fn statement(&mut self, stmt: StmtId) {
        let (ast, node) = (self.ast, &self.ast[stmt]);
        self.c.at(node.origin);
        let root = self.c.own_value(stmt);
        match (node.kind, root.map(|root| (root, ast[root].kind))) {
            (StmtKind::Return(_), _) if self.c.is_in_main => self.leave_main(),
            // FXC loses a return value or a variable where it unrolls a loop that holds a `discard`, or calls one.
            (StmtKind::Discard | StmtKind::TerminateInvocation | StmtKind::Demote, _) => {
                let may_repeat = !self.c.is_in_main
                    || ast.outwards(stmt).any(|it| matches!(ast[it].kind, StmtKind::Loop(_)));
                self.c.out.line(if may_repeat { "clip(-1.0);" } else { "discard;" })
            }
            (_, Some((call, ExprKind::Builtin(op)))) if op.is_memory_atomic() || op.is_image_atomic() => {
                self.atomic(stmt, call, op)
            }
            (_, Some((_, ExprKind::Builtin(Op::Barrier)))) if self.c.stage == Stage::TessControl => {
                self.after_barrier.iter().for_each(|flag| self.c.out.line(&format!("if (!{flag}) return;")));
            }
            _ => self.c_statement(stmt),
        }
    }
}

impl<'a> Foreign<'a> for Writer<'a> {
    fn common(&mut self) -> &mut Common<'a> {
        &mut self.c
    }

    fn ty(&mut self, ty: Type) -> String {
        self.element_type(ty)
    }

    fn literal(&mut self, scalar: Scalar, value: Value) {
        self.number(scalar, value);
    }

    fn splat(&mut self, ty: Type, scalar: impl FnOnce(&mut Self)) {
        let (name, start) = (self.ty(ty), self.c.out.len());
        scalar(self);
        let text = self.c.out.split_off(start);
        let is_plain =
            text.trim_start_matches('-').chars().all(|it| it.is_alphanumeric() || it == '.' || it == '_');
        if is_plain {
            self.c.out.format(format_args!("({name}){text}"))
        } else {
            self.c.out.format(format_args!("({name})({text})"))
        }
    }

    /// Lowering has left these only in initialisers.
    fn aggregate(&mut self, ty: Type) -> (String, [char; 2]) {
        self.ty(ty);
        (String::new(), ['{', '}'])
    }
}

impl Writer<'_> {
    fn zero(&mut self, ty: Type) -> String {
        match self.ast.types.component_count(ty) {
            _ if ty.width().is_some() => "0".to_owned(),
            count @ ..=16 if ty.is_array() => format!("{{{}}}", vec!["0"; count].join(", ")),
            _ => format!("({})0", self.declare(ty, "").replace(' ', "")),
        }
    }

    /// They lose track of an array that is stored to at an index that is not constant.
    fn may_be_read_unset(&self, variable: VarId) -> bool {
        let ast = self.ast;
        let fills =
            |name: ExprId| ast.access(name).writes() && crate::rewrite::constant_index(ast, name).is_none();
        !ast.type_of(variable).is_array() || !ast.uses(variable).any(fills)
    }

    fn globals(&mut self) {
        let (ast, mut group, mut bound) = (self.ast, None, Vec::new());
        for variable in self.c.globals() {
            let node = &ast[variable];
            if self.c.spelled.contains_key(&variable)
                || node.builtin.is_some_and(|it| signature::computed(it).is_some())
            {
                continue;
            }
            self.c.at(node.origin);
            let is_bound = matches!(node.qualifiers.storage, Storage::Uniform | Storage::Buffer);
            if group.replace(is_bound) != Some(is_bound) {
                self.c.out.gap();
            }
            if is_bound {
                let register = self.c.registers.get(variable);
                match bound.iter().find(|it: &&(_, VarId)| it.0 == register && register.is_some()) {
                    Some(first) => _ = self.aliases.insert(variable, first.1),
                    None => self.resource(variable),
                }
                bound.push((register, variable));
                continue;
            }
            self.c.out.start_item_at(node.origin);
            match node.qualifiers.storage {
                Storage::Shared => self.c.start_shared(variable, "groupshared"),
                _ => self.c.out.word("static"),
            }
            self.variable(variable);
            self.c.out.push(";\n");
        }
        self.c.out.gap();
    }

    fn function(&mut self, function: FnId) {
        let (ast, node) = (self.ast, &self.ast[function]);
        let Some(body) = node.body else { return };
        self.c.at(node.origin);
        let mut parameters: Vec<String> =
            node.parameters.iter().map(|parameter| self.parameter(*parameter, body)).collect();
        parameters.extend(self.stream.as_ref().map(|stream| stream.parameter.clone()));
        let result = node.result.unwrap_or(Type::Void);
        let name = self.result_type(result);
        self.c.out.start_item_at(node.origin);
        let exact = if node.precise { "precise " } else { "" };
        self.c.out.format(format_args!(
            "{exact}{name} {}({}) ",
            self.c.names.function(ast, function),
            parameters.join(", ")
        ));
        self.function_body(body, (result != Type::Void).then(|| format!("({name})0")));
    }

    /// FXC wants an `out` parameter written whole on every path, so any other is `inout`.
    fn parameter(&mut self, parameter: VarId, body: crate::ast::BlockId) -> String {
        let ast = self.ast;
        let stores = |stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Expr(store) if ast[store].kind == ExprKind::Assign(None) && ast[ast[store].operands[0]].kind == ExprKind::Variable(parameter));
        let is_simple = |stmt: &StmtId| matches!(ast[*stmt].kind, StmtKind::Expr(_) | StmtKind::Declare(_));
        let direction = match ast[parameter].qualifiers.storage {
            Storage::Parameter(Direction::In) => "",
            Storage::Parameter(Direction::Out) if ast.statements(body).take_while(is_simple).any(stores) => {
                "out "
            }
            _ => "inout ",
        };
        let exact = if ast[parameter].qualifiers.has(QualifierFlags::PRECISE) { "precise " } else { "" };
        format!("{direction}{exact}{}", self.declare(ast.type_of(parameter), self.c.name(parameter)))
    }
}
