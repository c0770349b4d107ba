//! `GL_EXT_spirv_intrinsics`: instructions, types, decorations and modes that the source gives by number.

use spirv::{Op as Opcode, StorageClass};

use super::capability::NEVER_CORE;
use super::constant::literal_words;
use super::module::{Code, Id, Words, text_words};
use super::writer::Writer;
use crate::ast::{ExprId, Intrinsic, IntrinsicKind, IntrinsicOperand, Passing, Prototype};
use crate::types::{Constant, Layout, Scalar, Type};

fn literal(constant: &Constant) -> impl Iterator<Item = u32> {
    let scalar = constant.ty.scalar().unwrap_or(Scalar::Uint);
    constant.components.iter().flat_map(move |value| literal_words(scalar, *value))
}

impl Writer<'_> {
    /// Declares what an intrinsic needs, and gives its operands.
    fn use_intrinsic(&mut self, intrinsic: &Intrinsic) -> Words {
        let ast = self.ast;
        intrinsic.extensions.iter().for_each(|name| self.module.extension(&ast.names[*name], NEVER_CORE));
        intrinsic.capabilities.iter().for_each(|capability| self.module.require_number(*capability, []));
        let mut words = Words::new();
        for operand in &intrinsic.operands {
            match operand {
                IntrinsicOperand::Literal(constant) => words.extend(literal(constant)),
                IntrinsicOperand::Text(text) => words.extend(text_words(&ast.names[*text])),
                IntrinsicOperand::Type(ty) => {
                    words.push(self.ty(*ty));
                    self.compute_with(*ty);
                }
                IntrinsicOperand::Id(kept) => {
                    let expr = ast.size_expressions[kept.0 as usize];
                    words.push(self.constant_operand(expr).unwrap_or_else(|| self.place(expr).base));
                }
            }
        }
        words
    }

    pub fn intrinsic_type(&mut self, index: u32) -> Id {
        let intrinsic = self.ast.intrinsic(index);
        let operands = self.use_intrinsic(intrinsic);
        if intrinsic.set.is_some() {
            self.refuse(
                "a type from an extended instruction set",
                "SPIR-V declares types with core instructions",
            );
        }
        // A module may declare each of these only once.
        match (Opcode::from_u32(intrinsic.number), &operands[..]) {
            (Some(Opcode::TypeFloat), [16]) => self.ty(Type::Scalar(Scalar::Float16)),
            (Some(Opcode::TypeFloat), [32]) => self.ty(Type::FLOAT),
            (Some(Opcode::TypeFloat), [64]) => self.ty(Type::Scalar(Scalar::Double)),
            (Some(Opcode::TypeInt), &[bits @ (8 | 16 | 32 | 64), signed]) => {
                self.ty(Type::Scalar(Scalar::integer(signed != 0, bits)))
            }
            (Some(Opcode::TypeBool), []) => self.ty(Type::BOOL),
            _ => self.module.intern(Code(intrinsic.number), 0, &operands),
        }
    }

    pub fn intrinsic_class(&mut self, layout: &Layout) -> StorageClass {
        let ast = self.ast;
        let stated =
            layout.intrinsics().map(|it| ast.intrinsic(it)).find(|it| it.kind == IntrinsicKind::StorageClass);
        let class = stated.and_then(|intrinsic| {
            self.use_intrinsic(intrinsic);
            StorageClass::from_u32(intrinsic.number)
        });
        class.unwrap_or_else(|| {
            self.refuse("this storage class", "its number is not one that SPIR-V defines");
            StorageClass::Private
        })
    }

    /// Applies the decorations among a declaration's intrinsics.
    pub fn decorate_intrinsics(&mut self, id: Id, member: Option<u32>, layout: &Layout) {
        for intrinsic in layout.intrinsics().map(|index| self.ast.intrinsic(index)) {
            let opcodes = match intrinsic.kind {
                IntrinsicKind::Decoration => [Opcode::Decorate, Opcode::MemberDecorate],
                IntrinsicKind::DecorationId => [Opcode::DecorateId, Opcode::MemberDecorateIdEXT],
                IntrinsicKind::DecorationString => [Opcode::DecorateString, Opcode::MemberDecorateString],
                _ => continue,
            };
            let head: Words = [id].into_iter().chain(member).chain([intrinsic.number]).collect();
            let operands = self.use_intrinsic(intrinsic);
            self.module.decorations.push_parts(opcodes[usize::from(member.is_some())], &head, &operands);
        }
    }

    /// Declares the operands of a declaration's decorations, which must stand before what they decorate.
    pub fn declare_intrinsic_operands(&mut self, layout: &Layout) {
        layout.intrinsics().for_each(|index| _ = self.use_intrinsic(self.ast.intrinsic(index)));
    }

    pub fn intrinsic_mode(&mut self, index: u32) {
        let intrinsic = self.ast.intrinsic(index);
        let operands = self.use_intrinsic(intrinsic);
        let opcode = if intrinsic.kind == IntrinsicKind::ModeId {
            Opcode::ExecutionModeId
        } else {
            Opcode::ExecutionMode
        };
        self.modes.push((opcode, intrinsic.number, operands));
    }

    pub fn instruction(
        &mut self,
        instruction: &Intrinsic,
        prototype: &Prototype,
        arguments: &[ExprId],
    ) -> Id {
        let (ast, mut operands) = (self.ast, self.use_intrinsic(instruction));
        for (argument, (_, passing)) in arguments.iter().zip(&prototype.parameters) {
            match passing {
                Passing::Value => operands.push(self.constant_or_value(*argument)),
                Passing::Literal => operands.extend(self.folded(*argument).iter().flat_map(literal)),
                Passing::Reference => {
                    let mut place = self.place(*argument);
                    if place.swizzle.is_some() {
                        self.refuse("a swizzle as a `spirv_by_reference` argument", "pass a whole variable");
                    }
                    operands.push(self.pointer(&mut place));
                }
            }
        }
        let type_id = self.ty(prototype.result);
        self.compute_with(prototype.result);
        match instruction.set {
            Some(set) => {
                let set = self.module.import(ast.names[set].to_owned());
                operands.insert_from_slice(0, &[set, instruction.number]);
                self.op_as(Opcode::ExtInst, type_id, &operands)
            }
            None if prototype.result == Type::Void => self.effect(Code(instruction.number), &operands),
            None => self.op_as(Code(instruction.number), type_id, &operands),
        }
    }
}
