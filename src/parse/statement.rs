//! Builds statements.

use smallvec::{SmallVec, smallvec};

use super::constructs::{Children, Construct, Rule};
use super::errors::expectation;
use super::{Builder, codes};
use crate::ast::{
    BaseType, Block, BlockId, ExprId, ExprKind, Hints, LOOP_COUNTS, Loop, LoopCount, LoopKind, Operands,
    StmtId, StmtKind, UnaryOp,
};
use crate::builtins::Op;
use crate::diagnostic::Report;
use crate::language::Extension;
use crate::preprocess::kind;
use crate::source::Origin;
use crate::types::Type;

impl<'a> Builder<'a> {
    pub(super) fn push(&mut self, block: BlockId, kind: StmtKind, origin: Origin) -> StmtId {
        let stmt = self.ast.add_stmt(kind, origin);
        self.ast.append(block, stmt);
        stmt
    }

    /// Adds a statement to the end of `block`.
    pub(super) fn statement(&mut self, construct: &Construct, block: BlockId) {
        let mut parts = self.children(construct);
        let kind = match construct.rule {
            Rule::declaration => return self.declaration(construct, block),
            Rule::precision => return self.precision(construct, block),
            Rule::if_stmt => return self.if_chain(construct, block),
            Rule::attributed => return self.attributed(parts, block),
            Rule::expression_stmt => StmtKind::Expr(self.required(construct, &mut parts)),
            Rule::compound => StmtKind::Block(self.body(Some(construct))),
            Rule::return_stmt => {
                StmtKind::Return(parts.take_if(Rule::expressions).map(|value| self.expression(value)))
            }
            Rule::jump_stmt => match &self.ast.names[self.values[construct.start()].name] {
                "break" => StmtKind::Break,
                "continue" => StmtKind::Continue,
                "discard" => StmtKind::Discard,
                "demote" => StmtKind::Demote,
                "ignoreIntersectionEXT" => self.ray_jump(Op::IgnoreIntersection, construct),
                "terminateRayEXT" => self.ray_jump(Op::TerminateRay, construct),
                _ => StmtKind::TerminateInvocation,
            },
            Rule::for_stmt | Rule::while_stmt => StmtKind::Loop(self.leading_test_loop(construct)),
            Rule::do_stmt => {
                let body = self.body(parts.next());
                let condition = Some(self.required(construct, &mut parts));
                StmtKind::Loop(Loop { kind: LoopKind::DoWhile, init: None, condition, step: None, body })
            }
            Rule::switch_stmt => {
                let selector = self.required(construct, &mut parts);
                StmtKind::Switch { selector, body: self.body(parts.last()) }
            }
            Rule::case_label if self.kinds[construct.start()] == kind::DEFAULT => StmtKind::Case(None),
            Rule::case_label => StmtKind::Case(Some(self.required(construct, &mut parts))),
            // A label needs a statement after it, and `;` counts as one.
            Rule::empty_stmt
                if self.ast[block]
                    .last
                    .is_some_and(|last| matches!(self.ast[last].kind, StmtKind::Case(_))) =>
            {
                StmtKind::Block(self.body(None))
            }
            _ => return,
        };
        self.push(block, kind, self.origin(construct));
    }

    fn ray_jump(&mut self, op: Op, construct: &Construct) -> StmtKind {
        StmtKind::Expr(self.ast.parsed_expr(
            ExprKind::Builtin(op),
            Operands::new(),
            self.token(construct.start()),
        ))
    }

    /// The block for a compound statement, or for a single statement where a body stands.
    pub(super) fn body(&mut self, construct: Option<&Construct>) -> BlockId {
        let block = self.ast.blocks.insert(Block::default());
        if let Some(construct) = construct {
            self.fill(block, construct);
        }
        block
    }

    fn fill(&mut self, block: BlockId, construct: &Construct) {
        self.nested(construct.start(), |this| {
            if construct.rule == Rule::compound {
                this.ast[block].origin = this.origin(construct);
                this.children(construct).for_each(|inner| this.statement(inner, block));
            } else {
                this.statement(construct, block);
            }
        });
    }

    /// The next expression among the parts of `whole`, or an error node if it has none.
    fn required(&mut self, whole: &Construct, parts: &mut Children<'a>) -> ExprId {
        match parts.find(|part| matches!(part.rule, Rule::expressions | Rule::missing_expression)) {
            Some(part) => self.expression(part),
            None => self.ast.parsed_expr(ExprKind::Error, Operands::new(), self.origin(whole)),
        }
    }

    /// An `if` with its `else if`s, which is one construct however long it is.
    fn if_chain(&mut self, construct: &Construct, block: BlockId) {
        let is_body =
            |part: &&Construct| part.rule == Rule::missing_statement || expectation(part.rule).is_none();
        let mut parts = self.children(construct);
        let mut branches: SmallVec<[(usize, ExprId, BlockId); 2]> = SmallVec::new();
        let mut start = construct.start();
        let mut otherwise = loop {
            let condition = self.required(construct, &mut parts);
            let body = parts.find(is_body);
            branches.push((start, condition, self.body(body)));
            start = body.map_or(construct.end(), Construct::end) + 1;
            if start >= construct.end() || self.kinds[start] != kind::IF {
                break parts.next().map(|last| self.body(Some(last)));
            }
        };
        while let Some((start, condition, then)) = branches.pop() {
            let holder = if branches.is_empty() { block } else { self.body(None) };
            self.push(
                holder,
                StmtKind::If { condition, then, otherwise },
                self.range(start, construct.end()),
            );
            otherwise = Some(holder);
        }
    }

    fn leading_test_loop(&mut self, construct: &Construct) -> Loop {
        let kind = if construct.rule == Rule::for_stmt { LoopKind::For } else { LoopKind::While };
        let mut header = Loop { kind, init: None, condition: None, step: None, body: self.body(None) };
        let mut parts = self.children(construct).peekable();
        while let Some(part) = parts.next() {
            match part.rule {
                _ if parts.peek().is_none() => self.fill(header.body, part),
                Rule::declaration | Rule::expression_stmt => header.init = Some(self.body(Some(part))),
                Rule::condition => header.condition = self.condition(part, header.body),
                Rule::expressions => header.step = Some(self.expression(part)),
                _ => {}
            }
        }
        header
    }

    /// A loop's condition. One that declares a variable becomes the first statements of `body`.
    fn condition(&mut self, construct: &Construct, body: BlockId) -> Option<ExprId> {
        let mut parts = self.children(construct);
        if let Some(expression) = parts.take_if(Rule::expressions) {
            return Some(self.expression(expression));
        }
        let specifier = self.specifier(construct.start(), &mut parts);
        let declarator = parts.take_if(Rule::declarator)?;
        let variable = self.variable(specifier, Some(declarator));
        if self.ast[variable].initializer.is_none() {
            self.misplaced(
                declarator.start(),
                "a variable that is declared as a condition needs an initialiser",
            );
        }
        let is_array =
            !self.ast[specifier].dimensions.is_empty() || !self.ast[variable].dimensions.is_empty();
        if is_array || self.ast[specifier].base != BaseType::Builtin(Type::BOOL) {
            self.misplaced(declarator.start(), "a variable that is declared as a condition must be a `bool`");
        }
        self.push(body, StmtKind::Declare(variable), self.origin(construct));
        // The test stands after the declaration, where the variable is in scope.
        let after = self.token(construct.end());
        let value = self.ast.parsed_expr(ExprKind::Name(self.ast[variable].name), Operands::new(), after);
        let condition = self.ast.parsed_expr(ExprKind::Unary(UnaryOp::Not), smallvec![value], after);
        let then = self.body(None);
        self.push(then, StmtKind::Break, after);
        self.push(body, StmtKind::If { condition, then, otherwise: None }, after);
        None
    }

    fn attributed(&mut self, mut parts: Children<'a>, block: BlockId) {
        let (mut hints, mut counts) = (Hints::empty(), Vec::new());
        while let Some(list) = parts.take_if(Rule::attributes) {
            for attribute in self.children(list).filter(|part| part.rule == Rule::attribute) {
                hints |= self.hint(attribute, &mut counts);
            }
        }
        let Some(statement) = parts.next() else { return };
        let takes_hints = [Rule::if_stmt, Rule::switch_stmt, Rule::for_stmt, Rule::while_stmt, Rule::do_stmt];
        if takes_hints.contains(&statement.rule) {
            self.statement(statement, block);
            if let Some(stmt) = self.ast[block].last {
                self.ast[stmt].hints = hints;
                if !counts.is_empty() {
                    self.ast.loop_counts.insert(stmt, counts);
                }
            }
        } else if statement.rule != Rule::missing_statement {
            self.misplaced(
                statement.start(),
                "attributes can only stand before a loop, an `if` or a `switch`",
            );
        }
    }

    fn hint(&mut self, construct: &Construct, counts: &mut Vec<LoopCount>) -> Hints {
        let token = construct.start();
        let name = &self.ast.names[self.values[token].name];
        if let Some(attribute) = LOOP_COUNTS.iter().position(|known| *known == name) {
            let Some(value) = self.children(construct).next() else {
                self.misplaced(token, "this attribute needs a number in brackets");
                return Hints::empty();
            };
            counts.push(LoopCount { attribute, written: self.syntax_expression(value), value: 0 });
            return Hints::COUNTS;
        }
        match name {
            "unroll" => Hints::UNROLL,
            "dont_unroll" | "loop" => Hints::DONT_UNROLL,
            "flatten" => Hints::FLATTEN,
            "dont_flatten" | "branch" => Hints::DONT_FLATTEN,
            "dependency_infinite" => Hints::DEPENDENCY_INFINITE,
            _ => {
                self.ignore_attribute(token);
                Hints::empty()
            }
        }
    }

    /// An attribute that asks for a guarantee leaves nothing in the tree: a stage that enables its extension
    /// gets the guarantee.
    pub(super) fn function_attributes(&mut self, list: &Construct) {
        for attribute in self.children(list).filter(|part| part.rule == Rule::attribute) {
            let token = attribute.start();
            let extension = match &self.ast.names[self.values[token].name] {
                name @ ("inline" | "noinline") => {
                    self.inline = Some(name == "inline");
                    Extension::EXT_function_control_attributes
                }
                "maximally_reconverges" => Extension::EXT_maximal_reconvergence,
                "subgroup_uniform_control_flow" => Extension::EXT_subgroup_uniform_control_flow,
                _ => {
                    self.ignore_attribute(token);
                    continue;
                }
            };
            if !self.ast[self.unit].language.extensions.contains(extension) {
                self.misplaced(
                    token,
                    &format!("this attribute needs `#extension {} : enable`", extension.name()),
                );
            }
        }
    }

    fn ignore_attribute(&mut self, token: usize) {
        let message = format!("attribute `{}` has no effect", &self.ast.names[self.values[token].name]);
        self.report(token, Report::new(codes::IGNORED_ATTRIBUTE, self.token(token), message));
    }
}
