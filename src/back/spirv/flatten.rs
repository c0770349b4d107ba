//! Inputs and outputs for naga, whose languages have one scalar or vector at each location.
//!
//! The code works on a private copy, which an entry point around `main` fills and empties.
//!
//! ```glsl
//! layout(location = 2) out Surface { mat2 frame; } surface;   // as declared
//! layout(location = 2) out vec2 surface_frame_0;              // as written
//! layout(location = 3) out vec2 surface_frame_1;
//! ```

use spirv::{Op as Opcode, StorageClass};

use super::module::Id;
use super::place::{Binding, Place};
use super::types::Form;
use super::varying::class_of;
use super::writer::Writer;
use crate::ast::VarId;
use crate::language::LayoutKey;
use crate::types::{Layout, QualifierFlags, Storage, Type};

/// No language behind naga has more.
const MAX_LOCATIONS: usize = 128;

/// One input or output, and the part of a private variable that stands for it.
pub(super) struct Flattened {
    pub outer: Place,
    pub private: Place,
}

/// What a part inherits from the variable and members around it.
struct Path<'a> {
    name: String,
    storage: Storage,
    flags: QualifierFlags,
    layout: &'a Layout,
    location: u32,
}

impl<'a> Writer<'a> {
    /// The private copy of a variable.
    pub fn private_copy(&mut self, id: VarId) -> Place {
        let ty = self.ast.type_of(id);
        let pointer = self.global_variable(ty, Form::Plain, StorageClass::Private, None);
        self.describe(pointer, id);
        Place::new(pointer, StorageClass::Private, ty, Form::Plain)
    }

    pub fn flatten(&mut self, id: VarId) -> Binding {
        let (ast, names) = (self.ast, self.names);
        let (private, qualifiers) = (self.private_copy(id), &ast[id].qualifiers);
        if qualifiers.has(QualifierFlags::PER_VERTEX) {
            self.refuse("`pervertexEXT`", "the target `spirv` has it");
        } else if ast.types.location_count(private.ty, false) as usize > MAX_LOCATIONS {
            self.refuse("an input or output of more than 128 locations", "pass the data in a buffer");
        } else {
            let path = Path {
                name: names.variable(ast, id).to_string(),
                storage: qualifiers.storage,
                flags: qualifiers.flags,
                layout: &qualifiers.layout,
                location: qualifiers.layout.get(LayoutKey::Location).unwrap_or(0),
            };
            self.flatten_part(private.clone(), &path);
        }
        Binding::Pointer(private.base, private.class, Form::Plain)
    }

    fn flatten_part(&mut self, private: Place, path: &Path<'a>) {
        let (ast, names) = (self.ast, self.names);
        let within =
            |part: &str| if path.name.is_empty() { part.to_owned() } else { format!("{}_{part}", path.name) };
        match private.ty {
            Type::Struct(id) => {
                let locations = self.member_locations(id, Some(path.location));
                for (index, (member, location)) in ast.types[id].members.iter().zip(locations).enumerate() {
                    let (flags, layout) = (path.flags | member.qualifiers.flags, &member.qualifiers.layout);
                    let name = within(names.member(ast, id, index));
                    let part = self.member(private.clone(), index as u32);
                    self.flatten_part(part, &Path { name, flags, layout, location, ..*path });
                }
            }
            Type::Array(_) | Type::Matrix(..) => {
                for index in 0..self.part_count(private.ty) {
                    let part = self.element_at(private.clone(), index);
                    let location = path.location + index * ast.types.location_count(part.ty, false);
                    self.flatten_part(part, &Path { name: within(&index.to_string()), location, ..*path });
                }
            }
            ty => {
                let pointer = self.stand_in(private, ty, path.storage);
                self.name(pointer, &path.name);
                self.decorate_location(pointer, None, path.layout, Some(path.location));
                self.decorate_interpolation(pointer, None, path.storage, ty, path.flags);
                self.decorate_feedback(pointer, path.layout, path.layout.get(LayoutKey::XfbOffset));
            }
        }
    }

    /// Declares the input or output, of type `ty`, that `private` stands for.
    pub fn stand_in(&mut self, private: Place, ty: Type, storage: Storage) -> Id {
        let class = class_of(storage);
        let pointer = self.global_variable(ty, Form::Plain, class, None);
        self.flattened.push(Flattened { outer: Place::new(pointer, class, ty, Form::Plain), private });
        pointer
    }

    /// A function that copies the inputs in, calls `main`, and copies the outputs out.
    pub fn wrap_main(&mut self, main: Id) -> Id {
        let wrapper = self.module.id();
        self.name(wrapper, "run");
        self.start_function(wrapper, Type::Void, &[]);
        let label = self.start_body();
        self.copy_flattened(StorageClass::Input);
        self.op(Opcode::FunctionCall, Type::Void, &[main]);
        self.copy_flattened(StorageClass::Output);
        self.finish_function(label, Type::Void);
        wrapper
    }

    fn copy_flattened(&mut self, class: StorageClass) {
        let moved: Vec<Flattened> = self.flattened.extract_if(.., |part| part.outer.class == class).collect();
        for Flattened { outer, private } in moved {
            let (mut from, mut to) =
                if class == StorageClass::Input { (outer, private) } else { (private, outer) };
            let value = self.load(&mut from);
            let value = to.ty.scalar().map_or(value, |scalar| self.convert(value, from.ty, scalar));
            self.store(&mut to, value);
        }
    }
}
