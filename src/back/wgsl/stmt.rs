//! Statements.

use super::Writer;
use crate::ast::{BlockId, Constness, ExprId, ExprKind, Loop, LoopKind, StmtId, StmtKind, UnaryOp, VarId};
use crate::back::text::{Foreign, Level, Printer, neighbours};
use crate::builtins::Op;
use crate::support::deeper;
use crate::types::{Constant, Type};

impl Writer<'_> {
    pub(super) fn local(&mut self, variable: VarId) {
        let (ast, node) = (self.ast, &self.ast[variable]);
        let keyword = match node.initializer {
            Some(value) if node.value.is_some() && ast[value].constness == Constness::Constant => "const",
            Some(_) if !ast.is_written(variable) => "let",
            _ => "var",
        };
        self.c.out.word(keyword);
        self.c.out.push(self.c.name(variable));
        match node.initializer {
            Some(value) => {
                self.c.out.push(" = ");
                self.expr(value, Level::SEQUENCE);
            }
            None => {
                let ty = self.ty(ast.type_of(variable));
                self.c.out.format(format_args!(": {ty}"));
            }
        }
    }

    pub(super) fn any_statement(&mut self, stmt: StmtId) {
        let (ast, node) = (self.ast, &self.ast[stmt]);
        self.c.at(node.origin);
        let root = self.c.own_value(stmt);
        match (node.kind, root.map(|root| (root, ast[root].kind))) {
            (_, Some((call, ExprKind::Builtin(Op::AtomicCompSwap)))) => {
                return self.compare_and_swap(stmt, call);
            }
            (_, Some((call, ExprKind::Builtin(op))))
                if op == Op::ControlBarrier || op.is_memory_barrier() =>
            {
                return self.memory_barrier(call, op);
            }
            (StmtKind::Return(_), _) if self.c.is_in_main => return self.leave_main(),
            (
                StmtKind::Declare(_)
                | StmtKind::Block(_)
                | StmtKind::Break
                | StmtKind::Continue
                | StmtKind::Return(_),
                _,
            ) => {
                return self.c_statement(stmt);
            }
            _ => self.c.out.start_line_at(node.origin),
        }
        match node.kind {
            StmtKind::Expr(store) if self.sole_store == Some(stmt) => {
                self.c.out.word("return");
                self.expr(ast[store].operands[1], Level::SEQUENCE);
                self.c.out.char(';');
            }
            StmtKind::Expr(expr) => {
                self.effect(expr);
                self.c.out.char(';');
            }
            StmtKind::If { .. } => self.if_chain(stmt),
            StmtKind::Loop(header) => self.any_loop(header),
            StmtKind::Switch { selector, body } => self.switch(selector, body),
            _ => self.c.out.push("discard;"),
        }
        self.c.out.end_line();
    }

    /// An expression whose value is unused.
    fn effect(&mut self, expr: ExprId) {
        let is_statement = match self.ast[expr].kind {
            ExprKind::Assign(_) | ExprKind::Call(_) => true,
            ExprKind::Unary(op) => op.writes(),
            ExprKind::Builtin(op) => self.ast.ty(expr) == Type::Void || op.is_memory_atomic(),
            _ => false,
        };
        if !is_statement {
            self.c.out.push("_ = ");
        }
        self.expr(expr, Level::SEQUENCE);
    }

    /// WGSL's exchange may fail for no reason.
    fn compare_and_swap(&mut self, stmt: StmtId, call: ExprId) {
        let (ast, result) = (self.ast, self.c.fresh("exchange"));
        self.require_relaxed(call, 3);
        let [place, expected, value] =
            [0, 1, 2].map(|index| self.text(ast[call].operands[index], Level::UNARY));
        let mut lines =
            vec![format!("let {result} = atomicCompareExchangeWeak(&{place}, {expected}, {value});")];
        if let StmtKind::Declare(variable) = ast[stmt].kind {
            let (name, ty) = (self.c.name(variable), self.ty(ast.type_of(variable)));
            self.c.out.line(&format!("var {name}: {ty};"));
            lines.push(format!("{name} = {result}.old_value;"));
        }
        lines.push(format!("if {result}.exchanged || {result}.old_value != {expected} {{ break; }}"));
        self.c.out.line("loop {");
        lines.iter().for_each(|line| self.c.out.line(&format!("    {line}")));
        self.c.out.line("}");
    }

    /// Every barrier here makes the work group wait. Lowering has proved that all of it arrives.
    fn memory_barrier(&mut self, call: ExprId, op: Op) {
        let ast = self.ast;
        let waits_for_group = op != Op::ControlBarrier
            || crate::rewrite::constant_integer(ast, ast[call].operands[0]) == Some(2);
        // A vertex stage writes no memory, so it has nothing to order.
        if self.c.stage == crate::language::Stage::Vertex && op != Op::ControlBarrier {
            return;
        } else if !self.c.stage.row().has_workgroups || !waits_for_group {
            return self.c.lacks_call(call, op);
        }
        let is_any = matches!(op, Op::MemoryBarrier | Op::GroupMemoryBarrier | Op::ControlBarrier);
        let has_images = || ast.exprs.values().any(|expr| expr.kind == ExprKind::Builtin(Op::ImageStore));
        let lines = [
            (
                "storageBarrier();",
                is_any || matches!(op, Op::MemoryBarrierBuffer | Op::MemoryBarrierAtomicCounter),
            ),
            ("textureBarrier();", op == Op::MemoryBarrierImage || is_any && has_images()),
            (
                "workgroupBarrier();",
                (is_any || op == Op::MemoryBarrierShared) && !neighbours(ast, call).contains(&Op::Barrier),
            ),
        ];
        lines.iter().filter(|line| line.1).for_each(|line| self.c.out.line(line.0));
    }

    fn header(&mut self, keyword: &str, condition: ExprId) {
        self.c.out.word(keyword);
        self.expr(condition, Level::SEQUENCE);
        self.c.out.char(' ');
    }

    fn if_chain(&mut self, mut stmt: StmtId) {
        let ast = self.ast;
        while let StmtKind::If { condition, then, otherwise } = ast[stmt].kind {
            self.header("if", condition);
            self.braced(then);
            let Some(otherwise) = otherwise.filter(|block| ast[*block].first.is_some()) else { return };
            self.c.out.push(" else ");
            match ast.only_statement(otherwise).filter(|next| matches!(ast[*next].kind, StmtKind::If { .. }))
            {
                Some(next) => stmt = next,
                None => return self.braced(otherwise),
            }
        }
    }

    fn switch(&mut self, selector: ExprId, body: BlockId) {
        let ast = self.ast;
        self.header("switch", selector);
        self.c.out.open_brace();
        let (mut labels, mut has_default, mut is_open) = (Vec::new(), false, false);
        for stmt in ast.statements(body) {
            if let StmtKind::Case(label) = ast[stmt].kind {
                has_default |= label.is_none();
                labels.push(label.map_or("default".to_owned(), |label| self.text(label, Level::ASSIGNMENT)));
                continue;
            }
            if !labels.is_empty() {
                let keyword = if labels == ["default"] { "" } else { "case " };
                self.c.out.line(&format!("{keyword}{} {{", std::mem::take(&mut labels).join(", ")));
                self.c.out.indent();
                is_open = true;
            }
            let is_last = ast[stmt].next.is_none_or(|next| matches!(ast[next].kind, StmtKind::Case(_)));
            if is_open && !(is_last && ast[stmt].kind == StmtKind::Break) {
                deeper(|| self.statement(stmt));
            }
            if is_last && std::mem::take(&mut is_open) {
                self.c.out.close_brace();
                self.c.out.end_line();
            }
        }
        if !has_default {
            self.c.out.line("default {}");
        }
        self.c.out.close_brace();
    }

    fn any_loop(&mut self, header: Loop) {
        let ast = self.ast;
        let init = header.init.filter(|init| ast[*init].first.is_some());
        let condition =
            header.condition.filter(|it| ast.constant(*it).and_then(Constant::as_bool) != Some(true));
        let has_one_step = header.step.is_none_or(|step| ast[step].kind != ExprKind::Sequence);
        let is_for = header.kind != LoopKind::DoWhile
            && has_one_step
            && (init.is_some() || header.step.is_some())
            && condition.is_some();
        let clause = init
            .and_then(|init| ast.only_statement(init))
            .filter(|it| is_for && matches!(ast[*it].kind, StmtKind::Declare(_) | StmtKind::Expr(_)));
        if let (Some(init), None) = (init, clause) {
            self.c.out.open_brace();
            self.statements(init);
            self.c.out.start_line();
            self.any_loop(Loop { init: None, ..header });
            self.c.out.end_line();
            return self.c.out.close_brace();
        }
        match condition {
            Some(condition) if is_for => {
                self.c.out.push("for (");
                match clause.map(|clause| ast[clause].kind) {
                    Some(StmtKind::Declare(variable)) => self.local(variable),
                    kind => kind.into_iter().flat_map(StmtKind::exprs).for_each(|expr| self.effect(expr)),
                }
                self.c.out.push("; ");
                self.expr(condition, Level::SEQUENCE);
                self.c.out.push("; ");
                header.step.into_iter().for_each(|step| self.effect(step));
                self.c.out.push(") ");
                self.braced(header.body);
            }
            Some(condition) if header.kind != LoopKind::DoWhile && header.step.is_none() => {
                self.header("while", condition);
                self.braced(header.body);
            }
            _ => self.general_loop(Loop { condition, ..header }),
        }
    }

    fn general_loop(&mut self, header: Loop) {
        let ast = self.ast;
        let failed = header.condition.map(|condition| match ast[condition].kind {
            ExprKind::Unary(UnaryOp::Not) => self.text(ast[condition].operands[0], Level::SEQUENCE),
            _ => format!("!{}", self.text(condition, Level::UNARY)),
        });
        let (first, last) = if header.kind == LoopKind::DoWhile { (None, failed) } else { (failed, None) };
        self.c.out.word("loop");
        self.c.out.open_brace();
        first.iter().for_each(|failed| self.c.out.line(&format!("if {failed} {{ break; }}")));
        deeper(|| self.statements(header.body));
        if header.step.is_some() || last.is_some() {
            self.c.out.line("continuing {");
            self.c.out.indent();
            for step in header.step.iter().flat_map(|it| {
                if ast[*it].kind == ExprKind::Sequence {
                    &ast[*it].operands[..]
                } else {
                    std::slice::from_ref(it)
                }
            }) {
                self.c.out.start_line();
                self.effect(*step);
                self.c.out.push(";\n");
            }
            last.iter().for_each(|failed| self.c.out.line(&format!("break if {failed};")));
            self.c.out.close_brace();
            self.c.out.end_line();
        }
        self.c.out.close_brace();
    }
}
