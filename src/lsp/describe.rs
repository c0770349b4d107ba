//! Symbols and signatures as GLSL text.

use std::fmt;

use itertools::Itertools;

use super::analysis::Analysis;
use super::symbol::Symbol;
use crate::ast::{FnId, SpecifierId, VarId};
use crate::builtins::{Signature, functions_named};
use crate::language::{Language, Stage};
use crate::source::Name;
use crate::types::{Constant, Direction, QualifierFlags, Scalar, Storage, StructId, Type, Types, Value};

/// How many scalars of a constant are shown.
const COMPONENTS_SHOWN: usize = 16;

/// A function's header, in parts.
pub(super) struct Header {
    /// The result and the name.
    pub start: String,
    pub parameters: Vec<String>,
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.start, self.parameters.join(", "))
    }
}

impl Analysis {
    /// A symbol's declaration, without any body or initialiser.
    pub fn declaration(&self, symbol: Symbol) -> String {
        let ast = &self.ast;
        match symbol {
            Symbol::Variable(variable) => self.variable(variable),
            Symbol::Function(function) => self.header(function).to_string(),
            Symbol::Member(id, index) => {
                let member = &ast.types[id].members[index as usize];
                let precision = member.qualifiers.precision.map_or("", |precision| precision.keyword());
                self.declarator(precision, Some(member.ty), member.name)
            }
            Symbol::Struct(id) => {
                let keyword =
                    ast.types[id].block.as_ref().map_or("struct", |block| storage_keyword(block.storage));
                format!("{keyword} {}", &ast.names[ast.types[id].name])
            }
        }
    }

    fn declarator(&self, qualifiers: &str, ty: Option<Type>, name: Name) -> String {
        let ty = ty.map(|ty| self.ast.type_name(ty)).unwrap_or_default();
        [qualifiers, &ty, &self.ast.names[name]].iter().filter(|part| !part.is_empty()).join(" ")
    }

    fn written_qualifiers(&self, specifier: SpecifierId) -> String {
        self.ast[specifier].written.iter().map(|(_, origin)| self.written(*origin)).join(" ")
    }

    fn variable(&self, variable: VarId) -> String {
        let variable = &self.ast[variable];
        let qualifiers = match variable.specifier {
            Some(specifier) => self.written_qualifiers(specifier),
            None if variable.qualifiers.has(QualifierFlags::CONST) => "const".to_owned(),
            None => storage_keyword(variable.qualifiers.storage).to_owned(),
        };
        self.declarator(&qualifiers, variable.ty, variable.name)
    }

    pub fn header(&self, function: FnId) -> Header {
        let function = &self.ast[function];
        let qualifiers =
            function.specifier.map(|specifier| self.written_qualifiers(specifier)).unwrap_or_default();
        Header {
            start: self.declarator(&qualifiers, function.result, function.name),
            parameters: function.parameters.iter().map(|parameter| self.variable(*parameter)).collect(),
        }
    }

    pub fn constructor(&self, id: StructId) -> Header {
        let members = 0..self.ast.types[id].members.len() as u32;
        Header {
            start: self.ast.names[self.ast.types[id].name].to_owned(),
            parameters: members.map(|index| self.declaration(Symbol::Member(id, index))).collect(),
        }
    }

    /// The overloads of a built-in function that a stage of a language has.
    pub fn builtin_headers(&self, name: &str, stage: Stage, language: &Language) -> Vec<Header> {
        let mut types = self.ast.types.clone();
        let rows = functions_named(name).filter(|row| row.stages.contains(stage));
        let signatures: Vec<Signature> = rows.flat_map(|row| row.signatures(&mut types)).collect();
        let available = signatures.iter().filter(|signature| signature.is_available(language));
        available
            .map(|signature| self.builtin_header(signature, &types))
            .unique_by(Header::to_string)
            .collect()
    }

    /// The overload of a built-in function that a call chose, by the token of its name.
    pub fn called_builtin(&self, is_callee: impl Fn(u32) -> bool) -> Option<Header> {
        let ast = &self.ast;
        ast.builtin_calls.iter().find_map(|(call, row)| {
            let call = ast.exprs.get(*call).filter(|call| is_callee(call.origin.first))?;
            let arguments: Vec<Type> = call.operands.iter().map(|argument| ast.ty(*argument)).collect();
            Some(self.builtin_header(&row.exact(&arguments, &ast.types)?, &ast.types))
        })
    }

    fn builtin_header(&self, signature: &Signature, types: &Types) -> Header {
        let parameter = |(index, ty): (usize, &Type)| {
            let direction = match signature.row.op.direction(
                index,
                signature.parameters.len(),
                signature.parameters[0],
            ) {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{direction}{}", types.display(*ty, &self.ast.names))
        };
        Header {
            start: format!("{} {}", types.display(signature.result, &self.ast.names), signature.row.name),
            parameters: signature.parameters.iter().enumerate().map(parameter).collect(),
        }
    }

    pub fn constant(&self, constant: &Constant) -> String {
        let is_double = constant.ty.scalar() == Some(Scalar::Double);
        let scalars = constant.components.iter().take(COMPONENTS_SHOWN).map(|value| match *value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => value.to_string(),
            Value::Uint(value) => format!("{value}u"),
            Value::Float(value) if is_double => format!("{value:?}"),
            Value::Float(value) => format!("{:?}", value as f32),
        });
        let list = scalars
            .chain((constant.components.len() > COMPONENTS_SHOWN).then(|| "...".to_owned()))
            .join(", ");
        if constant.ty.is_scalar() { list } else { format!("{}({list})", self.ast.type_name(constant.ty)) }
    }
}

fn storage_keyword(storage: Storage) -> &'static str {
    match storage {
        Storage::In => "in",
        Storage::Out => "out",
        Storage::Uniform => "uniform",
        Storage::Buffer => "buffer",
        Storage::Shared => "shared",
        Storage::Special(class) => class.row().keyword,
        Storage::Local | Storage::Global | Storage::Parameter(_) => "",
    }
}
