//! Functions and calls. Only the functions that `main` reaches are written.
//!
//! An `in` argument is passed by value, and an opaque one by its pointer. An `out` or `inout` argument is
//! passed as a variable of its own and copied back, as GLSL defines it.

use smallvec::SmallVec;
use spirv::{Decoration, FunctionControl, Op as Opcode, StorageClass};

use super::module::{Id, Words};
use super::place::{Binding, Place};
use super::types::Form;
use super::writer::Writer;
use crate::ast::{ExprId, FnId, VarId};
use crate::source::Name;
use crate::types::{Direction, QualifierFlags, Storage, Type};

impl Writer<'_> {
    /// The storage class that a parameter points into, unless it is passed by value.
    fn parameter_class(&self, parameter: VarId) -> Option<StorageClass> {
        let (types, ty) = (&self.ast.types, self.ast.type_of(parameter));
        match types.innermost(ty) {
            Type::Opaque(opaque) if opaque.is_private() => Some(StorageClass::Private),
            Type::Opaque(_) => Some(StorageClass::UniformConstant),
            _ if self.ast[parameter].qualifiers.storage == Storage::Parameter(Direction::In) => None,
            _ => Some(StorageClass::Function),
        }
    }

    pub fn write_function(&mut self, id: FnId) {
        let ast = self.ast;
        let function = &ast[id];
        let (function_id, result) = (self.functions[id], function.result.unwrap_or(Type::Void));
        self.origin = function.origin;
        self.limit(function.parameters.len(), 255, "parameters");
        if ast.types.innermost(result).is_opaque() {
            self.refuse_bindless();
        }
        let parameter_type = |parameter: &VarId| {
            let ty = self.ty(ast.type_of(*parameter));
            self.compute_with(ast.type_of(*parameter));
            self.parameter_class(*parameter).map_or(ty, |class| self.pointer_to(ty, class))
        };
        let parameter_types: Words = function.parameters.iter().map(parameter_type).collect();
        let parameters = self.start_function(function_id, result, &parameter_types, function.inline);
        self.name(function_id, self.names.function(ast, id));
        self.relax(function_id, None, result, function.result_precision);
        let label = self.start_body();
        if self.debugger.is_some() {
            self.debug_function(id, function_id);
        }
        for (number, (parameter, value)) in (1..).zip(function.parameters.iter().zip(parameters)) {
            self.bind_parameter(*parameter, value);
            if self.debugger.is_some() {
                self.debug_variable(*parameter, self.variables[*parameter], Some(number));
            }
        }
        if function.name == Name::MAIN {
            for global in std::mem::take(&mut self.late_globals) {
                self.initialize(global);
            }
        }
        if let Some(body) = function.body {
            self.statements(body);
        }
        self.finish_function(label, result);
    }

    fn bind_parameter(&mut self, parameter: VarId, value: Id) {
        let ast = self.ast;
        let ty = ast.type_of(parameter);
        self.describe(value, parameter);
        let binding = match self.parameter_class(parameter) {
            Some(class) => {
                self.decorate_aliasing(value, ty, Decoration::AliasedPointer);
                Binding::Pointer(value, class, Form::Plain)
            }
            None => {
                self.decorate_aliasing(value, ty, Decoration::Aliased);
                // An array is likely to be indexed, which takes a variable.
                if ty.is_array() || ast.is_written(parameter) {
                    if self.try_register(parameter, Some(value)) {
                        return;
                    }
                    let copy = self.spill(value, ty);
                    self.describe(copy.base, parameter);
                    Binding::Pointer(copy.base, copy.class, Form::Plain)
                } else {
                    Binding::Value(value)
                }
            }
        };
        self.variables.insert(parameter, binding);
    }

    /// Writes a function's head, and returns its parameters.
    pub fn start_function(
        &mut self,
        id: Id,
        result: Type,
        parameter_types: &[Id],
        inline: Option<bool>,
    ) -> Words {
        let control = match inline {
            Some(true) => FunctionControl::INLINE,
            Some(false) => FunctionControl::DONT_INLINE,
            None => FunctionControl::NONE,
        };
        let mut signature = Words::from_slice(parameter_types);
        signature.insert(0, self.ty(result));
        self.compute_with(result);
        let function_type = self.module.intern(Opcode::TypeFunction, 0, &signature);
        self.module.functions.push(Opcode::Function, &[signature[0], id, control.bits(), function_type]);
        let declare = |ty: &Id| {
            let parameter = self.module.id();
            self.module.functions.push(Opcode::FunctionParameter, &[*ty, parameter]);
            parameter
        };
        parameter_types.iter().map(declare).collect()
    }

    /// Opens the first block, whose label is written with the variables that follow it.
    pub fn start_body(&mut self) -> Id {
        self.lines.forget();
        self.body.label = self.module.id();
        self.body.label
    }

    pub fn finish_function(&mut self, first_label: Id, result: Type) {
        match result {
            _ if !self.is_open() => 0,
            Type::Void => self.end_block(Opcode::Return, &[]),
            _ => {
                let undefined = self.op(Opcode::Undef, result, &[]);
                self.end_block(Opcode::ReturnValue, &[undefined])
            }
        };
        self.body.registers.truncate(0);
        let functions = &mut self.module.functions;
        functions.push(Opcode::Label, &[first_label]);
        functions.append(&mut self.body.variables);
        functions.append(&mut self.body.code);
        functions.push(Opcode::FunctionEnd, &[]);
    }

    /// A function is written once something names it.
    pub fn function_id(&mut self, function: FnId) -> Id {
        self.functions.get(function).copied().unwrap_or_else(|| {
            let id = self.module.id();
            self.functions.insert(function, id);
            self.called.push(function);
            id
        })
    }

    pub fn call(&mut self, expr: ExprId, function: FnId) -> Id {
        let (ast, callee) = (self.ast, self.function_id(function));
        let mut operands = Words::from_slice(&[callee]);
        let mut written: SmallVec<[(Place, Place); 1]> = SmallVec::new();
        for (argument, parameter) in ast[expr].operands.iter().zip(&ast[function].parameters) {
            operands.push(match self.parameter_class(*parameter) {
                None => self.value(*argument),
                Some(StorageClass::Function) => {
                    let mut target = self.place(*argument);
                    let is_variable = target.class == StorageClass::Function
                        && target.chain.is_empty()
                        && target.swizzle.is_none();
                    if is_variable && ast[*parameter].qualifiers.has(QualifierFlags::BY_REFERENCE) {
                        operands.push(target.base);
                        continue;
                    }
                    let mut copy = self.temporary(ast.ty(*argument));
                    if ast[*parameter].qualifiers.storage == Storage::Parameter(Direction::InOut) {
                        let value = self.load(&mut target);
                        self.store(&mut copy, value);
                    }
                    let pointer = copy.base;
                    written.push((copy, target));
                    pointer
                }
                Some(class) => {
                    let mut place = self.place(*argument);
                    if class == StorageClass::Private && !place.chain.is_empty() {
                        self.refuse(
                            "an element of an array of ray queries as an argument",
                            "pass the array and the index",
                        );
                    }
                    self.pointer(&mut place)
                }
            });
        }
        let result = self.op(Opcode::FunctionCall, ast.ty(expr), &operands);
        for (mut copy, mut target) in written {
            let value = self.load(&mut copy);
            self.store(&mut target, value);
        }
        result
    }
}
