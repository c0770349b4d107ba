//! Builds expressions. The grammar matches one as a flat run of tokens, and precedence is applied here.

use smallvec::{SmallVec, smallvec};

use super::Builder;
use super::constructs::{Construct, Rule};
use crate::ast::{BinaryOp, ExprId, ExprKind, Operands, Parent, UnaryOp};
use crate::preprocess::{Meaning, kind};
use crate::source::Name;
use crate::support::deeper;
use crate::types::{Opaque, Type};

impl Builder<'_> {
    /// An expression, an initialiser list, or the gap where one is missing.
    pub(super) fn expression(&mut self, construct: &Construct) -> ExprId {
        (self.position, self.end) = (construct.start(), construct.end());
        if construct.rule != Rule::initializer_list {
            return self.sequence();
        }
        let items = self.children(construct).filter(|item| item.rule != Rule::missing_brace);
        let items = self.nested(construct.start(), |this| items.map(|item| this.expression(item)).collect());
        self.ast.parsed_expr(ExprKind::InitializerList, items.unwrap_or_default(), self.origin(construct))
    }

    /// An array size or the value of a layout key.
    pub(super) fn syntax_expression(&mut self, construct: &Construct) -> ExprId {
        let expr = self.expression(construct);
        self.ast[expr].parent = Parent::Syntax;
        expr
    }

    fn peek(&self) -> u8 {
        if self.position < self.end { self.kinds[self.position] } else { 0 }
    }

    fn peek_meaning(&self) -> Meaning {
        if self.position < self.end { self.values[self.position].meaning } else { Meaning::None }
    }

    pub(super) fn eat(&mut self, kind: u8) -> bool {
        let found = self.peek() == kind;
        self.position += usize::from(found);
        found
    }

    /// A node for the tokens from `start` up to the current one.
    #[inline]
    pub(super) fn node(&mut self, kind: ExprKind, operands: Operands, start: usize) -> ExprId {
        self.ast.parsed_expr(kind, operands, self.range(start, self.position))
    }

    fn error(&mut self) -> ExprId {
        self.node(ExprKind::Error, Operands::new(), self.position.saturating_sub(1))
    }

    fn sequence(&mut self) -> ExprId {
        let start = self.position;
        let first = self.assignment();
        if self.peek() != b',' {
            return first;
        }
        let mut operands: Operands = smallvec![first];
        while self.eat(b',') {
            operands.push(self.assignment());
        }
        self.node(ExprKind::Sequence, operands, start)
    }

    /// Assignments and `?:`, which both group to the right.
    fn assignment(&mut self) -> ExprId {
        let start = self.position;
        let left = self.binary(1);
        if let Meaning::Assign(op) = self.peek_meaning() {
            self.position += 1;
            let value = deeper(|| self.assignment());
            self.node(ExprKind::Assign(op), Operands::from_buf([left, value]), start)
        } else if self.eat(b'?') {
            let then = self.enclosed(b':');
            let otherwise = deeper(|| self.assignment());
            self.node(ExprKind::Select, smallvec![left, then, otherwise], start)
        } else {
            left
        }
    }

    fn binary(&mut self, lowest: u8) -> ExprId {
        let start = self.position;
        let mut left = self.unary();
        while let Meaning::Binary(op) = self.peek_meaning()
            && op.precedence() >= lowest
        {
            self.position += 1;
            let right = self.binary(op.precedence() + 1);
            left = self.node(ExprKind::Binary(op), Operands::from_buf([left, right]), start);
        }
        left
    }

    fn unary(&mut self) -> ExprId {
        let start = self.position;
        while matches!(self.peek(), kind::SIGN | kind::NOT | kind::STEP) {
            self.position += 1;
        }
        let prefixes = start..self.position;
        let mut operand = self.postfix();
        for prefix in prefixes.rev() {
            let op = match self.values[prefix].meaning {
                Meaning::Unary(op) => op,
                Meaning::Binary(BinaryOp::Subtract) => UnaryOp::Negate,
                _ => UnaryOp::Plus,
            };
            operand = self.node(ExprKind::Unary(op), smallvec![operand], prefix);
        }
        operand
    }

    fn postfix(&mut self) -> ExprId {
        let start = self.position;
        let mut base = self.primary();
        loop {
            let suffix = self.peek();
            if !matches!(suffix, b'.' | b'[' | b'(' | kind::STEP) {
                return base;
            }
            let mut operands: Operands = SmallVec::from_slice(&[base]);
            self.position += 1;
            let kind = match suffix {
                b'.' => self.member(),
                b'[' => {
                    if !self.eat(b']') {
                        operands.push(self.enclosed(b']'));
                    }
                    ExprKind::Index
                }
                b'(' => {
                    if self.kind(self.position.wrapping_sub(2)) == b')' {
                        self.misplaced(
                            self.position - 1,
                            "only a function or a type can be called: is an operator missing?",
                        );
                    }
                    self.arguments(&mut operands);
                    ExprKind::Invoke
                }
                _ => ExprKind::Unary(match self.values[self.position - 1].meaning {
                    Meaning::Unary(UnaryOp::PreIncrement) => UnaryOp::PostIncrement,
                    _ => UnaryOp::PostDecrement,
                }),
            };
            base = self.node(kind, operands, start);
        }
    }

    /// What follows a `.`.
    fn member(&mut self) -> ExprKind {
        if !self.eat(kind::NAME) {
            return ExprKind::Member(Name::NONE);
        }
        let name = self.values[self.position - 1].name;
        if self.kinds[self.position..self.end].starts_with(b"()") && &self.ast.names[name] == "length" {
            self.position += 2;
            return ExprKind::Length;
        }
        ExprKind::Member(name)
    }

    fn primary(&mut self) -> ExprId {
        let start = self.position;
        match self.peek() {
            kind::NAME | kind::TYPE | kind::LITERAL => self.position += 1,
            b'(' => {
                self.position += 1;
                return self.enclosed(b')');
            }
            _ => return self.error(),
        }
        let token = self.values[start];
        let mut operands = Operands::new();
        let kind = match token.meaning {
            Meaning::Constant(constant) => ExprKind::Constant(constant),
            Meaning::String(text) => ExprKind::String(text),
            Meaning::Generic(family) => return self.generic_type(family, start),
            meaning if self.eat(b'(') => {
                self.arguments(&mut operands);
                match meaning {
                    // A texture has no constructor, and `texture2D` is also the name of an old function.
                    Meaning::Type(ty) if !matches!(ty, Type::Opaque(Opaque::Texture(_))) => {
                        ExprKind::Construct(ty)
                    }
                    _ => ExprKind::NamedCall(token.name),
                }
            }
            Meaning::Type(ty) => ExprKind::TypeName(ty),
            _ => ExprKind::Name(token.name),
        };
        self.node(kind, operands, start)
    }

    /// What follows the `(` of a call.
    fn arguments(&mut self, operands: &mut Operands) {
        if self.peek_meaning() == Meaning::Type(Type::Void) && self.kind(self.position + 1) == b')' {
            self.position += 1;
        }
        if !self.eat(b')') {
            self.list(operands, b')');
        }
    }

    /// Expressions with commas between them, and the bracket that closes them.
    pub(super) fn list(&mut self, operands: &mut Operands, close: u8) {
        self.nested(self.position - 1, |this| {
            operands.push(this.assignment());
            while this.eat(b',') {
                operands.push(this.assignment());
            }
        });
        self.eat(close);
    }

    /// What follows an opening bracket or a `?`, and the token that closes it.
    fn enclosed(&mut self, close: u8) -> ExprId {
        let inner = self.nested(self.position - 1, Self::sequence).unwrap_or_else(|| self.error());
        self.eat(close);
        inner
    }
}
