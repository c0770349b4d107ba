//! What the writers of WGSL, HLSL and MSL share beyond GLSL's: their state, helpers, templates and entry points.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ports::Leaf;
use super::squeeze::squeeze;
use super::{Level, LineStyle, Port, Printer, Text};
use crate::analysis::reach::Reach;
use crate::ast::{
    Ast, BinaryOp, BlockId, ExprId, ExprKind, FnId, StmtId, StmtKind, Swizzle, UnitId, VarId, VariableFlags,
};
use crate::back::Job;
use crate::builtins::Op;
use crate::diagnostic::Report;
use crate::interface::registers::Registers;
use crate::language::Stage;
use crate::names::Names;
use crate::source::Origin;
use crate::target::OutputOptions;
use crate::types::{Scalar, StructId, Type, Value};

/// One stage's text, and what the host must know to compile it.
#[derive(Default)]
pub(crate) struct Written {
    pub code: String,
    pub extensions: Vec<&'static str>,
    /// The highest version that anything needs, with its name and place.
    pub need: Option<((u8, u8), String, Origin)>,
    /// How many vertices the host must put in a patch.
    pub patch_vertices: Option<u32>,
    pub refusals: Vec<Report>,
}

pub(crate) struct Common<'a> {
    pub ast: &'a Ast,
    pub unit: UnitId,
    pub stage: Stage,
    pub names: &'a Names,
    pub options: &'a OutputOptions,
    pub registers: &'a Registers,
    pub out: Text<'a>,
    pub reach: Reach,
    /// The place of what is being printed.
    pub origin: Origin,
    pub is_in_main: bool,
    /// How `main` names the inputs and outputs that it takes straight from their ports.
    pub spelled: FxHashMap<VarId, String>,
    /// The same for the members of a block, whose own entry is then empty.
    spelled_members: FxHashMap<(VarId, String), String>,
    /// What `main` does before it returns, and what it returns.
    pub epilogue: Vec<String>,
    pub result: Option<String>,
    /// The definitions of structs, and of the functions that stand in for built-ins. They go before the code.
    pub types: String,
    pub helpers: String,
    pub written: Written,
    is_defined: Vec<bool>,
    helper_names: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

impl<'a> Common<'a> {
    /// The expression that is all of a statement, or the initialiser of a declaration.
    pub fn own_value(&self, stmt: StmtId) -> Option<ExprId> {
        let is_simple = matches!(self.ast[stmt].kind, StmtKind::Expr(_) | StmtKind::Declare(_));
        self.ast.root_exprs(stmt).next().filter(|_| is_simple)
    }

    pub fn new(job: &Job<'a>, unit: UnitId, style: LineStyle) -> Common<'a> {
        let Job { ast, names, options, registers } = *job;
        Common {
            ast,
            unit,
            stage: ast[unit].stage,
            names,
            options,
            registers,
            out: Text::new(ast, options, style),
            reach: Reach::new(ast, unit),
            origin: ast.main(unit).map_or(Origin::NONE, |main| ast[main].origin),
            is_in_main: false,
            spelled: FxHashMap::default(),
            spelled_members: FxHashMap::default(),
            epilogue: Vec::new(),
            result: None,
            types: String::with_capacity(512),
            helpers: String::new(),
            written: Written::default(),
            is_defined: vec![false; ast.types.struct_count()],
            helper_names: FxHashMap::default(),
            taken: FxHashSet::with_capacity_and_hasher(14, Default::default()),
        }
    }

    /// `globals` is where the declarations at file scope end, and the helpers go.
    pub fn finish(mut self, header: &str, globals: usize) -> Written {
        self.out.insert(globals, &self.helpers);
        let code = [header, &self.types, &self.out.finish()].concat();
        Written { code: if self.options.minify { squeeze(&code) } else { code }, ..self.written }
    }

    pub fn name(&self, variable: VarId) -> &'a str {
        self.names.variable(self.ast, variable)
    }

    pub fn at(&mut self, origin: Origin) {
        // A polyfill is not the user's text.
        if self.ast.sources.span(origin).is_some_and(|span| !self.ast.sources.file(span.file).internal) {
            self.origin = origin;
        }
    }

    /// For a type or a built-in that the language has no spelling of.
    pub fn refuse(&mut self, what: &str, help: &str) {
        let report = self.options.target.refusal(self.origin, what, help);
        if self.written.refusals.iter().all(|known| known.message != report.message) {
            self.written.refusals.push(report);
        }
    }

    /// The same, where only another target will do.
    pub fn lacks(&mut self, what: &str) {
        self.refuse(what, "the target `spirv` has it");
    }

    pub fn lacks_call(&mut self, call: ExprId, op: Op) {
        let types: Vec<String> =
            self.ast[call].operands.iter().map(|it| self.ast.type_name(self.ast.ty(*it))).collect();
        self.lacks(&format!("`{}({})`", op.name(), types.join(", ")));
    }

    pub fn need(&mut self, version: (u8, u8), what: &str) {
        if self.written.need.as_ref().is_none_or(|known| known.0 < version) {
            self.written.need = Some((version, what.to_owned(), self.origin));
        }
    }

    /// A name that nothing else has.
    pub fn fresh(&mut self, wish: &str) -> String {
        let (mut name, mut number) = (wish.to_owned(), 0);
        while self.names.is_taken(self.ast, &name, self.stage, self.options.target)
            || !self.taken.insert(name.clone())
        {
            number += 1;
            name = format!("{wish}_{number}");
        }
        name
    }

    /// The name of a helper, defined on first use. In `definition`, `$` stands for the name.
    pub fn helper(&mut self, wish: &str, definition: &str) -> String {
        if let Some(name) = self.helper_names.get(definition) {
            return name.clone();
        }
        let name = self.fresh(wish);
        self.helpers += &format!("{}\n\n", definition.replace('$', &name));
        self.helper_names.insert(definition.to_owned(), name.clone());
        name
    }

    pub fn start_main(&mut self) {
        self.is_in_main = true;
        self.out.start_item_at(self.ast.main(self.unit).map_or(self.origin, |main| self.ast[main].origin));
    }

    pub fn start_shared(&mut self, variable: VarId, keyword: &str) {
        self.out.word(keyword);
        if self.ast[variable].initializer.is_some() {
            self.lacks("an initialiser for a `shared` variable");
        }
    }

    /// True once for each struct, when its definition is due.
    pub fn starts_struct(&mut self, id: StructId) -> bool {
        !std::mem::replace(&mut self.is_defined[id.0 as usize], true)
    }

    /// The globals and built-ins that the code names, or that must stay.
    pub fn globals(&self) -> Vec<VarId> {
        let ast = self.ast;
        let builtins = ast[self.unit].builtins.iter().copied().filter(|it| ast[*it].declaration.is_none());
        let is_needed = |it: &VarId| {
            let is_kept =
                ast[*it].flags.contains(VariableFlags::KEEP) && ast.is_resource_type(ast.type_of(*it));
            !ast[*it].uses.is_empty() || is_kept || ast[*it].flags.contains(VariableFlags::SPECIALIZATION)
        };
        ast.globals(self.unit).chain(builtins).filter(is_needed).collect()
    }

    /// The functions other than `main`, each after those that it calls.
    pub fn callees(&self) -> Vec<FnId> {
        let main = self.ast.main(self.unit);
        self.reach.functions.iter().copied().filter(|function| Some(*function) != main).collect()
    }

    pub fn is_named_outside_main(&self, variable: VarId) -> bool {
        let main = self.ast.main(self.unit);
        self.reach.functions.iter().any(|it| Some(*it) != main && self.reach.globals(*it).contains(&variable))
    }

    /// Whether `main` can do without a variable for it, where functions take their globals as arguments.
    pub fn is_whole_or_only_in_main(&self, variable: VarId) -> bool {
        !matches!(self.ast.type_of(variable), Type::Struct(_)) || !self.is_named_outside_main(variable)
    }

    /// Gives each port a name of its own among `ports`. One that is a whole variable keeps that variable's.
    /// `are_members` is whether they go in a struct, where the name of a block's member is enough.
    pub fn name_ports(&mut self, ports: &mut [Port], are_members: bool) {
        if ports
            .iter()
            .all(|port| matches!(&port.leaves[..], [leaf] if leaf.ty == port.ty && leaf.path.is_empty()))
        {
            return;
        }
        let mut taken: FxHashSet<String> = ports.iter().map(|port| port.name.clone()).collect();
        for port in ports.iter_mut().filter(|port| matches!(port.binding, super::Binding::Location(..))) {
            let path = if let [leaf] = &port.leaves[..]
                && leaf.ty == port.ty
            {
                &*leaf.path
            } else {
                "["
            };
            port.name = match path.strip_prefix('.').filter(|it| are_members && !it.contains(['.', '['])) {
                Some(member) if taken.insert(member.to_owned()) => member.to_owned(),
                _ if path.is_empty() => continue,
                _ => self.fresh(&port.name),
            };
        }
    }

    /// Has `main` write `text` for a leaf, if that can stand for it wherever it is named.
    fn spell_leaf(&mut self, ports: &[Port], leaf: &Leaf, text: &str) -> bool {
        let (ast, variable) = (self.ast, leaf.variable);
        if leaf.path.is_empty() {
            self.spelled.insert(variable, text.to_owned());
            return true;
        }
        let mut own = Port::leaves_of(ports).filter(|it| it.1.variable == variable);
        let is_flat = own.all(|(port, it)| {
            it.ty == port.ty && it.path.starts_with('.') && !it.path[1..].contains(['.', '['])
        });
        let is_selected =
            |name| ast.parent_expr(name).is_some_and(|it| matches!(ast[it].kind, ExprKind::Field(_)));
        let can_spell = is_flat && ast.uses(variable).all(is_selected);
        if can_spell {
            self.spelled.insert(variable, String::new());
            self.spelled_members.insert((variable, leaf.path[1..].to_owned()), text.to_owned());
        }
        can_spell
    }
}

/// A writer of a language other than GLSL.
pub(crate) trait Foreign<'a>: Printer<'a> {
    fn common(&mut self) -> &mut Common<'a>;

    /// A built-in such as `lessThan`, as the operator that [`comparison_of`] gives.
    fn compare(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        self.expr(left, Level::of(op).tighter());
        self.out().infix(op.symbol());
        self.expr(right, Level::of(op).tighter());
    }

    /// The spelling of a type. It defines the structs in it.
    fn ty(&mut self, ty: Type) -> String;

    /// A scalar, in a form that binds as [`Printer::level`] says.
    fn literal(&mut self, scalar: Scalar, value: Value);

    /// A vector with one scalar in each component.
    fn splat(&mut self, ty: Type, scalar: impl FnOnce(&mut Self)) {
        let name = self.ty(ty);
        self.out().word_and(&name, '(');
        scalar(self);
        self.out().char(')');
    }

    /// What stands before the parts of a struct or array, and the brackets round them.
    fn aggregate(&mut self, ty: Type) -> (String, [char; 2]);

    fn text(&mut self, expr: ExprId, place: Level) -> String {
        let start = self.out().len();
        self.expr(expr, place);
        self.out().split_off(start)
    }

    fn name_variable(&mut self, variable: VarId) {
        let common = self.common();
        match common.spelled.get(&variable).filter(|_| common.is_in_main) {
            Some(text) => common.out.push(text),
            None => common.out.push(common.names.variable(common.ast, variable)),
        }
    }

    /// A member of a struct, or of what a reference points to.
    fn field(&mut self, base: ExprId, index: u32) {
        let (ast, common) = (self.ast(), self.common());
        let (Type::Struct(id) | Type::Reference(id)) = ast.ty(base) else { return };
        let name = common.names.member(ast, id, index as usize);
        if let ExprKind::Variable(variable) = ast[base].kind
            && common.is_in_main
            && common.spelled.contains_key(&variable)
            && let Some(text) = common.spelled_members.get(&(variable, name.to_owned()))
        {
            return common.out.push(text);
        }
        self.expr(base, Level::POSTFIX);
        if let Type::Reference(_) = ast.ty(base) {
            self.ty(ast.ty(base));
            self.out().push("->");
        } else {
            self.out().char('.');
        }
        self.out().push(name);
    }

    /// These languages have no `stpq`.
    fn swizzle(&mut self, base: ExprId, mut swizzle: Swizzle) {
        self.selected(base);
        swizzle.alphabet %= Swizzle::ALPHABETS.len() as u8 - 1;
        swizzle.letters().for_each(|letter| self.out().char(letter));
    }

    /// Prints the first of `components` as a `ty`, and returns the rest.
    fn constant<'v>(&mut self, ty: Type, components: &'v [Value]) -> &'v [Value] {
        let (own, rest) = components.split_at(usize::from(ty.width().unwrap_or(0)).min(components.len()));
        match ty {
            Type::Scalar(scalar) => self.literal(scalar, own[0]),
            Type::Vector(scalar, _) if own.iter().all(|value| super::same_bits(*value, own[0])) => {
                self.splat(ty, |writer| writer.literal(scalar, own[0]));
            }
            Type::Vector(..) | Type::Matrix(..) => {
                let name = self.ty(ty);
                self.out().push(&name);
                return self.constant_parts(ty, components, ['(', ')'], Self::constant);
            }
            _ => {
                let (name, brackets) = self.aggregate(ty);
                self.out().push(&name);
                return self.constant_parts(ty, components, brackets, Self::constant);
            }
        }
        rest
    }

    /// A constructor, in one of the forms that lowering leaves.
    fn construct(&mut self, ty: Type, operands: &[ExprId]) {
        if let (Type::Vector(..), &[only]) = (ty, operands)
            && self.ast().ty(only).is_scalar()
        {
            return self.splat(ty, |writer| writer.expr(only, Level::ASSIGNMENT));
        }
        let (name, brackets) =
            if ty.scalar().is_some() { (self.ty(ty), ['(', ')']) } else { self.aggregate(ty) };
        self.out().push(&name);
        self.elements(ty, operands.len(), brackets, |writer, index| {
            writer.expr(operands[index], Level::ASSIGNMENT)
        });
    }

    /// Prints a scalar or vector as a `ty`, which is as wide or a vector of it. The text binds as a call does.
    fn converted(&mut self, expr: ExprId, ty: Type, place: Level) {
        let (ast, own) = (self.ast(), self.ast().ty(expr));
        match (ast.constant(expr), ty.scalar()) {
            _ if own == ty => self.expr(expr, place),
            (_, Some(scalar)) if own.is_scalar() && ty.is_vector() => {
                self.splat(ty, |writer| writer.converted(expr, Type::Scalar(scalar), Level::ASSIGNMENT));
            }
            (Some(constant), Some(scalar)) => {
                let values: Vec<Value> =
                    constant.components.iter().map(|value| value.convert(scalar)).collect();
                self.constant(ty, &values);
            }
            _ => {
                let name = self.ty(ty);
                self.call(&name, &[expr]);
            }
        }
    }

    /// Prints a call by a template. `$0` is an argument, `#0` one that is selected from, and `~0` one made
    /// unsigned. `$T` is the call's type, and `$U` its first argument's, made unsigned.
    fn template(&mut self, template: &str, call: ExprId) {
        let (ast, mut rest) = (self.ast(), template);
        let unsigned = |expr: ExprId| {
            ast.ty(expr)
                .scalar()
                .map_or(Type::UINT, |it| ast.ty(expr).with_scalar(Scalar::integer(false, it.bits())))
        };
        while let Some(at) = rest.find(['$', '#', '~']) {
            self.out().push(&rest[..at]);
            let (sigil, key) = (rest.as_bytes()[at], rest.as_bytes()[at + 1]);
            let operand = || ast[call].operands[usize::from(key - b'0')];
            match (sigil, key) {
                (_, b'T' | b'U') => {
                    let name =
                        self.ty(if key == b'T' { ast.ty(call) } else { unsigned(ast[call].operands[0]) });
                    self.out().push(&name);
                }
                (b'$', _) => self.expr(operand(), Level::ASSIGNMENT),
                (b'#', _) => self.expr(operand(), Level::POSTFIX),
                _ => self.converted(operand(), unsigned(operand()), Level::ASSIGNMENT),
            }
            rest = &rest[at + 2..];
        }
        self.out().push(rest);
    }

    /// [`Foreign::template`], or a plain call where the spelling is only a name.
    fn spell(&mut self, spelling: &str, call: ExprId) {
        if spelling.contains(['(', '$', '#']) {
            self.template(spelling, call)
        } else {
            self.call(spelling, &self.ast()[call].operands)
        }
    }

    /// `value`, which is a `from`, as a `to` of the same width.
    fn cast(&mut self, value: String, from: Type, to: Type) -> String {
        let from = self.ast().types.innermost(from);
        if from.scalar() == to.scalar() { value } else { format!("{}({value})", self.ty(to)) }
    }

    /// Takes the inputs from their ports, and gives the assignments that `main` must start with. A variable that
    /// is all in one port needs none if `can_spell` allows it.
    fn read_ports(
        &mut self,
        ports: &[Port],
        source: &dyn Fn(&Port) -> String,
        can_spell: &dyn Fn(&Common<'a>, VarId) -> bool,
    ) -> Vec<String> {
        let mut copies = Vec::new();
        for (port, leaf) in Port::leaves_of(ports) {
            let value = self.cast(source(port) + &port.lanes(leaf), port.ty, leaf.ty);
            let common = self.common();
            if !(can_spell(common, leaf.variable) && common.spell_leaf(ports, leaf, &value)) {
                copies.push(format!("{}{} = {value};", common.name(leaf.variable), leaf.path));
            }
        }
        copies
    }

    /// The same for outputs, with the assignments that fill the struct `holder`.
    fn write_ports(
        &mut self,
        ports: &[Port],
        holder: &str,
        can_spell: &dyn Fn(&Common<'a>, VarId) -> bool,
    ) -> Vec<String> {
        let (ast, mut copies) = (self.ast(), Vec::new());
        for (port, leaf) in Port::leaves_of(ports) {
            let (common, target) = (self.common(), [holder, ".", &port.name].concat());
            let is_spelled = leaf.ty == port.ty
                && can_spell(common, leaf.variable)
                && common.spell_leaf(ports, leaf, &target);
            if !is_spelled && !ast[leaf.variable].uses.is_empty() {
                let value = format!("{}{}", common.name(leaf.variable), leaf.path);
                let scalar = ast.types.innermost(port.ty).scalar().unwrap_or(Scalar::Float);
                let value = self.cast(value, leaf.ty, leaf.ty.with_scalar(scalar));
                copies.extend(self.fill_lanes(&target, &port.lanes(leaf), &value));
            }
        }
        copies
    }

    fn fill_lanes(&self, target: &str, lanes: &str, value: &str) -> Vec<String> {
        vec![format!("{target}{lanes} = {value};")]
    }

    /// With `zero` as the result wherever a compiler may think that control reaches its end.
    fn function_body(&mut self, body: BlockId, zero: Option<String>) {
        self.out().open_brace();
        self.statements(body);
        if let Some(zero) = zero.filter(|_| !ends_in_return(self.ast(), body)) {
            self.out().line(&format!("return {zero};"));
        }
        self.out().close_brace();
        self.out().push("\n\n");
    }

    /// What `return` is in `main`.
    fn leave_main(&mut self) {
        let common = self.common();
        common.epilogue.iter().for_each(|line| common.out.line(line));
        match &common.result {
            Some(result) => common.out.line(&["return ", result, ";"].concat()),
            None => common.out.line("return;"),
        }
    }

    /// The body of `main`, after these lines.
    fn main_body(&mut self, prologue: &[String]) {
        let (ast, common) = (self.ast(), self.common());
        let Some(body) = ast.main_body(common.unit) else { return };
        prologue.iter().for_each(|line| common.out.line(line));
        self.statements(body);
        if self.common().result.is_some() && !ends_in_return(ast, body) {
            self.leave_main();
        }
        self.out().close_brace();
        self.out().end_line();
    }
}

/// Whether every compiler can see that control does not reach the end of a block.
fn ends_in_return(ast: &Ast, block: BlockId) -> bool {
    ast[block].last.is_some_and(|last| match ast[last].kind {
        StmtKind::Return(_) => true,
        StmtKind::Block(inner) => crate::support::deeper(|| ends_in_return(ast, inner)),
        StmtKind::If { then, otherwise: Some(otherwise), .. } => {
            crate::support::deeper(|| ends_in_return(ast, then) && ends_in_return(ast, otherwise))
        }
        _ => false,
    })
}

/// The operator that a built-in such as `lessThan` is, in languages that compare vectors by component.
pub(crate) fn comparison_of(kind: ExprKind) -> Option<BinaryOp> {
    Some(match kind {
        ExprKind::Builtin(Op::LessThan) => BinaryOp::Less,
        ExprKind::Builtin(Op::LessThanEqual) => BinaryOp::LessEqual,
        ExprKind::Builtin(Op::GreaterThan) => BinaryOp::Greater,
        ExprKind::Builtin(Op::GreaterThanEqual) => BinaryOp::GreaterEqual,
        ExprKind::Builtin(Op::Equal) => BinaryOp::Equal,
        ExprKind::Builtin(Op::NotEqual) | ExprKind::Binary(BinaryOp::Xor) => BinaryOp::NotEqual,
        _ => return None,
    })
}

/// Whether an atomic orders nothing else. `values` is how many arguments it has before any scope.
pub(crate) fn is_relaxed(ast: &Ast, call: ExprId, values: usize) -> bool {
    let semantics = ast[call].operands.iter().skip(values + 2).step_by(2);
    semantics
        .into_iter()
        .all(|it| crate::constant::evaluate(ast, *it).and_then(|value| value.as_integer()) == Some(0))
}

/// The barriers that stand beside this one, with nothing else between, and itself.
pub(crate) fn neighbours(ast: &Ast, call: ExprId) -> Vec<Op> {
    let barrier = |stmt: crate::ast::StmtId| match ast[stmt].kind {
        StmtKind::Expr(expr) => match ast[expr].kind {
            ExprKind::Builtin(op) if op == Op::Barrier || op.is_memory_barrier() => Some(op),
            _ => None,
        },
        _ => None,
    };
    let own = ast.enclosing_stmt(call);
    let before = std::iter::successors(own, |stmt| ast[*stmt].previous).map_while(barrier);
    before.chain(std::iter::successors(own, |stmt| ast[*stmt].next).map_while(barrier)).collect()
}
