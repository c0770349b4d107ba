//! The program's inputs and outputs.

use super::Reflector;
use super::reflection::{Feedback, Purpose, SpecialVariable, Varying};
use crate::ast::{UnitId, VarId};
use crate::builtins::BuiltinVariable;
use crate::language::{LayoutKey, Stage};
use crate::types::memory::{Packing, Rules};
use crate::types::{Class, Storage, Type};

impl Reflector<'_> {
    pub(super) fn add_varyings(&mut self, unit: UnitId) {
        let ast = self.ast;
        let (is_first, is_last) = (unit.0 == 0, unit.0 as usize == ast.units.len() - 1);
        for variable in ast.globals(unit).filter(|variable| ast[*variable].builtin.is_none()) {
            let storage = ast[variable].qualifiers.storage;
            let is_builtin = !ast.is_user_declared(variable);
            if let Storage::Special(class) = storage {
                self.add_special(unit, variable, class);
            } else if storage == Storage::In && is_first && !is_builtin {
                self.reflection.inputs.push(self.varying(unit, variable));
            } else if storage == Storage::Out
                && (is_last && !is_builtin || self.feedback(unit, variable).is_some())
            {
                self.reflection.outputs.push(self.varying(unit, variable));
            }
        }
        for builtin in ast[unit].builtins.iter().filter(|builtin| !ast[**builtin].uses.is_empty()) {
            self.add_builtin(unit, *builtin);
        }
        if ast[unit].stage == Stage::Fragment {
            for output in &self.record.replaced_outputs {
                let plain =
                    self.plain(Stage::Fragment, output.name.clone(), output.source_name.clone(), output.ty);
                self.reflection.outputs.push(Varying { location: Some(output.location), ..plain });
            }
        }
    }

    fn add_special(&mut self, unit: UnitId, variable: VarId, class: Class) {
        let (ast, ty) = (self.ast, self.ast.type_of(variable));
        let is_data = !class.is_heap() && !ast.types.contains(ty, &Type::is_handle);
        self.reflection.special_variables.push(SpecialVariable {
            name: self.source_name(variable),
            shader: unit.0,
            storage: class.row().keyword.to_owned(),
            location: ast[variable].qualifiers.layout.get(LayoutKey::Location),
            ty: self.describe.type_name(ty),
            array: self.describe.array(ty),
            size: is_data
                .then(|| ast.types.extent(ty, Rules { packing: Packing::Scalar, row_major: false }).size),
            members: self.describe.fields(ty),
        });
    }

    /// The built-ins that the host binds: fixed-function attributes, and the old fragment outputs.
    fn add_builtin(&mut self, unit: UnitId, variable: VarId) {
        use BuiltinVariable::{Color, FogCoord, FragColor, FragData, Normal, SecondaryColor, Vertex};
        let Some(builtin) = self.ast[variable].builtin else { return };
        let is_attribute = matches!(builtin, Vertex | Normal | Color | SecondaryColor | FogCoord)
            || builtin.name().starts_with("gl_MultiTexCoord");
        if is_attribute && self.ast[unit].stage == Stage::Vertex {
            self.reflection
                .inputs
                .push(Varying { purpose: Some(Purpose::FixedFunction), ..self.varying(unit, variable) });
        } else if matches!(builtin, FragColor | FragData) && self.record.replaced_outputs.is_empty() {
            self.reflection.outputs.push(Varying { location: Some(0), ..self.varying(unit, variable) });
        }
    }

    fn plain(&self, stage: Stage, name: String, source_name: String, ty: Type) -> Varying {
        Varying {
            name,
            source_name,
            stage,
            ty: self.describe.type_name(ty),
            array: self.describe.array(ty),
            source_type: None,
            location: None,
            component: None,
            index: None,
            host_assigns: false,
            feedback: None,
            purpose: None,
            members: self.describe.fields(ty),
        }
    }

    fn varying(&self, unit: UnitId, variable: VarId) -> Varying {
        let (ty, keys) = (self.ast.type_of(variable), self.keys(variable));
        Varying {
            source_type: self.describe.source_type(keys.note, ty),
            location: keys.get(LayoutKey::Location),
            component: keys.get(LayoutKey::Component),
            index: keys.get(LayoutKey::Index),
            host_assigns: keys.is_unsaid(LayoutKey::Location) || keys.is_unsaid(LayoutKey::Index),
            feedback: self.feedback(unit, variable),
            purpose: keys.note.purpose.clone(),
            ..self.plain(self.ast[unit].stage, self.name(variable).to_owned(), self.source_name(variable), ty)
        }
    }

    /// For a block that gives only its members offsets, the place of the first that has one.
    fn feedback(&self, unit: UnitId, variable: VarId) -> Option<Feedback> {
        let (ast, keys) = (self.ast, self.keys(variable));
        let members = ast.types.block_of(ast.type_of(variable)).map_or(&[][..], |id| &ast.types[id].members);
        let get = |key| {
            keys.get(key).or_else(|| members.iter().find_map(|member| member.qualifiers.layout.get(key)))
        };
        let (offset, buffer) = (get(LayoutKey::XfbOffset)?, get(LayoutKey::XfbBuffer).unwrap_or(0));
        let of_buffer = || ast[unit].xfb_strides.iter().find(|entry| entry.0 == buffer).map(|entry| entry.1);
        Some(Feedback { buffer, offset, stride: get(LayoutKey::XfbStride).or_else(of_buffer) })
    }
}
