//! Builds types that take arguments, and the qualifiers of `GL_EXT_spirv_intrinsics`.

use super::Builder;
use super::constructs::Construct;
use crate::ast::{
    ExprId, ExprKind, Intrinsic, IntrinsicKind, LayoutItem, Operands, Parent, QualifierKeyword, Specifier,
    WrittenQualifier,
};
use crate::language::LayoutKey;
use crate::preprocess::kind;
use crate::source::Name;
use crate::types::{Class, Family};

impl Builder<'_> {
    /// The type whose keyword is at `start`, and has just been read.
    pub(super) fn generic_type(&mut self, family: Family, start: usize) -> ExprId {
        if family == Family::Spirv {
            return self.intrinsic(IntrinsicKind::Type, start);
        }
        let arguments = self.bracketed_arguments();
        self.node(ExprKind::Generic(family), arguments, start)
    }

    /// An intrinsic is held as a layout key, beside the storage that it implies.
    pub(super) fn intrinsic_qualifier(&mut self, construct: &Construct, specifier: &mut Specifier) {
        let (name, origin) = (self.identifier(construct.start()), self.origin(construct));
        let Ok(kind) = self.ast.names[name.name].parse::<IntrinsicKind>() else { return };
        (self.position, self.end) = (construct.start() + 1, construct.end());
        let value = self.intrinsic(kind, construct.start());
        self.ast[value].parent = Parent::Syntax;
        let item = LayoutItem { name, key: Some(LayoutKey::Intrinsic), value: Some(value) };
        specifier.written.push((WrittenQualifier::Layout(vec![item]), origin));
        let storage = match kind {
            IntrinsicKind::StorageClass => QualifierKeyword::Special(Class::Intrinsic),
            _ if kind.is_mode() => QualifierKeyword::In,
            _ => return,
        };
        specifier.written.push((WrittenQualifier::Keyword(storage), origin));
    }

    fn bracketed_arguments(&mut self) -> Operands {
        let mut arguments = Operands::new();
        if self.eat(kind::OPEN_ARGUMENTS) {
            self.list(&mut arguments, kind::CLOSE_ARGUMENTS);
        }
        arguments
    }

    fn intrinsic(&mut self, kind: IntrinsicKind, start: usize) -> ExprId {
        let (extensions, capabilities, operands) = Default::default();
        let mut intrinsic =
            Intrinsic { kind, extensions, capabilities, set: None, number: 0, operands, prototype: None };
        let (mut number, mut operands) = (None, Operands::new());
        for argument in self.bracketed_arguments() {
            let token = (self.ast[argument].origin.first - self.first) as usize;
            let read = match (self.ast[argument].kind, &self.ast[argument].operands[..]) {
                (ExprKind::Assign(None), &[key, value]) => {
                    self.named_argument(&mut intrinsic, &mut number, key, value)
                }
                _ if number.is_none() && !kind.names_number() => {
                    self.word(argument).map(|word| number = Some(word))
                }
                _ => {
                    operands.push(argument);
                    continue;
                }
            };
            if read.is_none() {
                let named = if kind.names_number() { "`set = \"...\"` or `id = N`" } else { "a number" };
                self.misplaced(
                    token,
                    &format!("expected `extensions = [\"...\"]`, `capabilities = [N]`, {named}"),
                );
            }
            self.ast.delete_expr(argument);
        }
        match number {
            Some(number) => intrinsic.number = number,
            None => self.misplaced(start, &format!("`{}` needs its number in SPIR-V", kind.keyword())),
        }
        let index = self.ast.add_intrinsic(intrinsic);
        self.node(ExprKind::Intrinsic(index), operands, start)
    }

    fn named_argument(
        &self,
        to: &mut Intrinsic,
        number: &mut Option<u32>,
        key: ExprId,
        value: ExprId,
    ) -> Option<()> {
        let ExprKind::Name(key) = self.ast[key].kind else { return None };
        let is_list = self.ast[value].kind == ExprKind::Sequence;
        let items = if is_list { &self.ast[value].operands[..] } else { std::slice::from_ref(&value) }.iter();
        match &self.ast.names[key] {
            "extensions" => to.extensions = items.map(|item| self.text(*item)).collect::<Option<_>>()?,
            "capabilities" => to.capabilities = items.map(|item| self.word(*item)).collect::<Option<_>>()?,
            "set" if to.kind.names_number() => to.set = Some(self.text(value)?),
            "id" if to.kind.names_number() => *number = Some(self.word(value).filter(|id| *id <= 0xffff)?),
            _ => return None,
        }
        Some(())
    }

    fn word(&self, literal: ExprId) -> Option<u32> {
        self.ast.constant(literal)?.as_integer()?.try_into().ok()
    }

    fn text(&self, literal: ExprId) -> Option<Name> {
        let ExprKind::String(text) = self.ast[literal].kind else { return None };
        (!self.ast.names[text].contains('\0')).then_some(text)
    }
}
