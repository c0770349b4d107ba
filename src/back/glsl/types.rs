//! Types, and the definitions that they need. A definition goes before the first declaration that uses it.

use super::Writer;
use crate::ast::{Ast, VarId};
use crate::back::text::Level;
use crate::language::{Extension, LayoutKey};
use crate::support::deeper;
use crate::types::{ArraySize, Scalar, StructId, SubroutineId, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Queued,
    /// A buffer reference that has been declared ahead of its members.
    Announced,
    Defined,
}

pub(super) struct Definitions {
    structs: Vec<State>,
    subroutines: Vec<bool>,
    /// Named in the text, and not yet defined.
    queue: Vec<Type>,
    pub in_progress: bool,
}

impl Definitions {
    pub fn new(ast: &Ast) -> Definitions {
        Definitions {
            structs: vec![State::Unseen; ast.types.struct_count()],
            subroutines: vec![false; ast.subroutine_types.len()],
            queue: Vec::new(),
            in_progress: false,
        }
    }

    fn state(&mut self, id: StructId) -> &mut State {
        &mut self.structs[id.0 as usize]
    }
}

impl Writer<'_> {
    /// A type with its array sizes, as a constructor or a function's result has it.
    pub(super) fn whole_type(&mut self, ty: Type) {
        self.base_type(ty);
        self.dimensions(ty, false);
    }

    /// A type without its array sizes.
    pub(super) fn base_type(&mut self, ty: Type) {
        let (ast, out) = (self.ast, &mut self.out);
        let language = &self.unit.language;
        let ty = ast.types.innermost(ty);
        match ty {
            Type::Scalar(Scalar::Uint)
                if language.version.number < 130
                    && language.extensions.contains(Extension::EXT_gpu_shader4) =>
            {
                out.push("unsigned int");
            }
            Type::Scalar(scalar) => out.push(scalar.name()),
            Type::Vector(scalar, size) => {
                out.push(scalar.prefix());
                out.push(["vec2", "vec3", "vec4"][usize::from(size - 2)]);
            }
            Type::Void => out.push("void"),
            Type::Generic(family, ..) => self.generic_type(ty, family),
            Type::Struct(id) | Type::Reference(id) => {
                out.push(self.names.structure(ast, id));
                if *self.definitions.state(id) == State::Unseen && !ast.types[id].builtin {
                    *self.definitions.state(id) = State::Queued;
                    self.definitions.queue.push(ty);
                }
            }
            Type::Subroutine(id) => {
                out.push(self.names.subroutine_type(ast, id));
                if !std::mem::replace(&mut self.definitions.subroutines[id.0 as usize], true) {
                    self.definitions.queue.push(ty);
                }
            }
            _ => out.format(format_args!("{}", ast.types.display(ty, &ast.names))),
        }
    }

    /// The array sizes of a type. `open` leaves the outermost for the stage to give.
    pub(super) fn dimensions(&mut self, ty: Type, open: bool) {
        let ast = self.ast;
        for (index, size) in ast.types.dimensions(ty).enumerate() {
            self.out.char('[');
            match size {
                _ if open && index == 0 => {}
                ArraySize::Known(size) => self.out.number(size.into()),
                ArraySize::Specialized { expression, .. } => self.kept_expression(expression, Level::SELECT),
                ArraySize::Implicit | ArraySize::Runtime => {}
            }
            self.out.char(']');
        }
    }

    /// Inserts the definitions that the text from `start` on needs.
    pub(super) fn define_types_at(&mut self, start: usize) {
        if self.definitions.queue.is_empty() {
            return;
        }
        let user = self.out.split_off(start);
        self.definitions.in_progress = true;
        while !self.definitions.queue.is_empty() {
            for ty in std::mem::take(&mut self.definitions.queue) {
                match ty {
                    Type::Struct(id) | Type::Reference(id) => self.define_struct(id),
                    Type::Subroutine(id) => self.define_subroutine_type(id),
                    _ => {}
                }
            }
        }
        self.definitions.in_progress = false;
        self.out.push(&user);
    }

    /// Makes a type one that the next definition can name. References may form cycles.
    fn declare_ahead(&mut self, ty: Type) {
        let ty = self.ast.types.innermost(ty);
        match ty {
            Type::Struct(id) => deeper(|| self.define_struct(id)),
            Type::Reference(id) if matches!(self.definitions.state(id), State::Unseen | State::Queued) => {
                *self.definitions.state(id) = State::Announced;
                self.definitions.queue.push(ty);
                self.announce(id);
            }
            _ => {}
        }
    }

    fn announce(&mut self, id: StructId) {
        self.out.push("layout(buffer_reference) buffer ");
        self.out.push(self.names.structure(self.ast, id));
        self.out.char(';');
        self.out.end_line();
    }

    /// A reference's block may also have an instance, whose declaration is then its definition.
    pub(super) fn announce_if_reference(&mut self, variable: VarId) {
        if self.ast[variable].qualifiers.layout.has(LayoutKey::BufferReference)
            && let Some(id) = self.ast.types.block_of(self.ast.type_of(variable))
        {
            *self.definitions.state(id) = State::Defined;
            self.announce(id);
        }
    }

    fn define_struct(&mut self, id: StructId) {
        let definition = &self.ast.types[id];
        if definition.builtin || *self.definitions.state(id) == State::Defined {
            return;
        }
        definition.members.iter().for_each(|member| self.declare_ahead(member.ty));
        *self.definitions.state(id) = State::Defined;
        self.out.gap();
        self.out.start_item_at(definition.origin);
        match &definition.block {
            Some(qualifiers) => self.block(id, qualifiers, Default::default()),
            None => {
                self.out.word("struct");
                self.members(id, &Default::default(), Default::default());
            }
        }
        self.out.char(';');
        self.out.end_line();
        self.out.gap();
    }

    fn define_subroutine_type(&mut self, id: SubroutineId) {
        let ast = self.ast;
        let prototype = ast.subroutine_types[id.0 as usize];
        let parameters = ast[prototype].parameters.iter().map(|parameter| ast.type_of(*parameter));
        parameters.chain(ast[prototype].result).for_each(|ty| self.declare_ahead(ty));
        self.out.word("subroutine");
        self.signature(prototype, self.names.subroutine_type(ast, id), false);
        self.out.char(';');
        self.out.end_line();
    }
}
