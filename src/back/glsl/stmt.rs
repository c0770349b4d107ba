//! Statements.

use super::Writer;
use super::expr::Level;
use crate::ast::{BlockId, ExprId, Hints, Loop, LoopKind, StmtId, StmtKind, deeper};
use crate::language::Feature;
use crate::source::Origin;

const ATTRIBUTES: [(Hints, &str); 5] = [
    (Hints::UNROLL, "unroll"),
    (Hints::DONT_UNROLL, "dont_unroll"),
    (Hints::FLATTEN, "flatten"),
    (Hints::DONT_FLATTEN, "dont_flatten"),
    (Hints::DEPENDENCY_INFINITE, "dependency_infinite"),
];

impl Writer<'_> {
    /// Starts the line of something that the source has at `origin`.
    pub(super) fn start_line_at(&mut self, origin: Origin) {
        if let Some(lines) = &mut self.lines {
            lines.mark(origin, &mut self.out);
        }
        self.out.start_line();
    }

    pub(super) fn braced(&mut self, block: BlockId) {
        self.out.open_brace();
        deeper(|| self.statements(block));
        self.out.close_brace();
    }

    fn statements(&mut self, block: BlockId) {
        self.ast.statements(block).for_each(|stmt| self.statement(stmt));
    }

    fn only_statement(&self, block: BlockId) -> Option<StmtId> {
        self.ast[block].first.filter(|first| self.ast[*first].next.is_none())
    }

    /// A branch or a loop's body. `--minify` drops the braces of one that can take no `else`.
    fn body(&mut self, block: BlockId) {
        use StmtKind::{Break, Continue, Discard, Expr, Return};
        let simple =
            |stmt: &StmtId| matches!(self.ast[*stmt].kind, Expr(_) | Return(_) | Break | Continue | Discard);
        match self.only_statement(block).filter(simple) {
            Some(stmt) if self.out.minify => {
                if self.out.since(0).ends_with(char::is_alphabetic) {
                    self.out.char(' ');
                }
                self.statement(stmt);
            }
            _ => {
                self.out.space();
                self.braced(block);
            }
        }
    }

    fn statement(&mut self, stmt: StmtId) {
        let node = &self.ast[stmt];
        self.start_line_at(node.origin);
        match node.kind {
            StmtKind::Declare(variable) => {
                self.variable(variable);
                self.out.char(';');
            }
            StmtKind::Expr(expr) => {
                self.expr(expr, Level::SEQUENCE);
                self.out.char(';');
            }
            StmtKind::Block(block) => self.braced(block),
            StmtKind::If { .. } => self.if_chain(stmt),
            StmtKind::Loop(parts) => self.any_loop(parts, node.hints),
            StmtKind::Switch { selector, body } => {
                self.attributes(node.hints);
                self.header_of("switch", Some(selector));
                self.cases(body);
            }
            StmtKind::Case(Some(label)) => {
                self.out.word("case");
                self.expr(label, Level::SELECT);
                self.out.char(':');
            }
            StmtKind::Case(None) => self.out.push("default:"),
            StmtKind::Return(Some(value)) => {
                self.out.word("return");
                self.expr(value, Level::SEQUENCE);
                self.out.char(';');
            }
            StmtKind::Return(None) => self.out.push("return;"),
            StmtKind::Break => self.out.push("break;"),
            StmtKind::Continue => self.out.push("continue;"),
            StmtKind::Discard => self.out.push("discard;"),
            StmtKind::Demote => self.out.push("demote;"),
            StmtKind::TerminateInvocation => self.out.push("terminateInvocation;"),
            StmtKind::Function(_) | StmtKind::Syntax(_) => {
                unreachable!("a linked body has no {:?}", node.kind)
            }
        }
        self.out.end_line();
    }

    fn attributes(&mut self, hints: Hints) {
        if hints.is_empty() || !Feature::ControlFlowAttributes.is_in(&self.unit.language) {
            return;
        }
        self.out.push("[[");
        for (index, (_, name)) in ATTRIBUTES.iter().filter(|(hint, _)| hints.contains(*hint)).enumerate() {
            if index > 0 {
                self.out.comma();
            }
            self.out.push(name);
        }
        self.out.push("]]");
        self.out.space();
    }

    /// `keyword (condition)`. No condition is one that always holds.
    fn header_of(&mut self, keyword: &str, condition: Option<ExprId>) {
        self.out.push(keyword);
        self.out.space();
        self.out.char('(');
        match condition {
            Some(condition) => self.expr(condition, Level::SEQUENCE),
            None => self.out.push("true"),
        }
        self.out.char(')');
    }

    fn if_chain(&mut self, mut stmt: StmtId) {
        let ast = self.ast;
        while let StmtKind::If { condition, then, otherwise } = ast[stmt].kind {
            self.attributes(ast[stmt].hints);
            self.header_of("if", Some(condition));
            self.body(then);
            let Some(otherwise) = otherwise.filter(|block| ast[*block].first.is_some()) else { return };
            self.out.space();
            self.out.push("else");
            match self.only_statement(otherwise).filter(|next| matches!(ast[*next].kind, StmtKind::If { .. }))
            {
                Some(next) => stmt = next,
                None => return self.body(otherwise),
            }
            if self.lines.is_some() {
                self.out.fresh_line();
                self.start_line_at(ast[stmt].origin);
            } else {
                self.out.char(' ');
            }
        }
    }

    fn cases(&mut self, body: BlockId) {
        let ast = self.ast;
        let is_label = |stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Case(_));
        self.out.space();
        self.out.open_brace();
        for stmt in ast.statements(body) {
            if is_label(stmt) {
                self.statement(stmt);
            } else {
                self.out.indent();
                deeper(|| self.statement(stmt));
                self.out.outdent();
            }
        }
        // A label may not come last, and pruning can leave one there.
        if ast[body].last.is_some_and(is_label) {
            self.out.indent();
            self.out.start_line();
            self.out.push("break;");
            self.out.end_line();
            self.out.outdent();
        }
        self.out.close_brace();
    }

    fn any_loop(&mut self, parts: Loop, hints: Hints) {
        let init = parts.init.filter(|init| self.ast[*init].first.is_some());
        if let Some(init) =
            init.filter(|init| parts.kind == LoopKind::DoWhile || !self.fits_one_clause(*init))
        {
            self.out.open_brace();
            self.statements(init);
            self.out.start_line();
            self.any_loop(Loop { init: None, ..parts }, hints);
            self.out.end_line();
            return self.out.close_brace();
        }
        self.attributes(hints);
        match parts.kind {
            LoopKind::DoWhile => {
                self.out.push("do");
                self.body(parts.body);
                self.out.space();
                self.header_of("while", parts.condition);
                return self.out.char(';');
            }
            LoopKind::While if init.is_none() && parts.step.is_none() => {
                self.header_of("while", parts.condition)
            }
            _ => {
                self.out.push("for");
                self.out.space();
                self.out.char('(');
                init.into_iter().for_each(|init| self.first_clause(init));
                for clause in [parts.condition, parts.step] {
                    self.out.char(';');
                    if let Some(clause) = clause {
                        self.out.space();
                        self.expr(clause, Level::SEQUENCE);
                    }
                }
                self.out.char(')');
            }
        }
        self.body(parts.body);
    }

    /// Whether the statements are all expressions, or declarations that can share their type and qualifiers.
    fn fits_one_clause(&self, init: BlockId) -> bool {
        let ast = self.ast;
        let mut specifiers = ast.statements(init).map(|stmt| match ast[stmt].kind {
            StmtKind::Expr(_) => Some(None),
            StmtKind::Declare(variable) => {
                Some(Some((ast.types.innermost(ast.type_of(variable)), &ast[variable].qualifiers)))
            }
            _ => None,
        });
        let first = specifiers.next().flatten();
        first.is_some() && specifiers.all(|specifier| specifier == first)
    }

    fn first_clause(&mut self, init: BlockId) {
        for (index, stmt) in self.ast.statements(init).enumerate() {
            if index > 0 {
                self.out.comma();
            }
            match self.ast[stmt].kind {
                StmtKind::Declare(variable) if index == 0 => self.variable(variable),
                StmtKind::Declare(variable) => self.declarator(variable),
                kind => kind.exprs().for_each(|expr| self.expr(expr, Level::SEQUENCE)),
            }
        }
    }
}
