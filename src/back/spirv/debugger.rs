//! `NonSemantic.Shader.DebugInfo.100`: what a debugger needs to step through the source and show its variables.

use rustc_hash::FxHashMap;
use spirv::{Op as Opcode, SourceLanguage};

use super::debug::text_pieces;
use super::module::{Id, Words};
use super::place::Binding;
use super::writer::Writer;
use crate::ast::{FnId, VarId, VariableFlags};
use crate::source::{FileId, Origin};
use crate::support::deeper;
use crate::types::{Scalar, Storage, Type, Value};

/// The instructions of the set.
#[derive(Clone, Copy)]
enum Debug {
    None = 0,
    CompilationUnit = 1,
    TypeBasic = 2,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    GlobalVariable = 18,
    Function = 20,
    Scope = 23,
    LocalVariable = 26,
    Declare = 28,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
    TypeMatrix = 108,
}

const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

/// The instructions that have been written, by what they describe.
#[derive(Default)]
pub(super) struct Debugger {
    sources: FxHashMap<FileId, Id>,
    types: FxHashMap<Type, Id>,
    unit: Id,
    function: Id,
}

impl Writer<'_> {
    fn debugger(&mut self) -> &mut Debugger {
        self.debugger.get_or_insert_default()
    }

    fn debug_operands(&mut self, instruction: Debug, operands: &[Id]) -> (Id, Words) {
        self.module.extension("SPV_KHR_non_semantic_info", 6);
        let mut words =
            Words::from_slice(&[self.module.import("NonSemantic.Shader.DebugInfo.100"), instruction as u32]);
        words.extend_from_slice(operands);
        (self.ty(Type::Void), words)
    }

    fn debug_global(&mut self, instruction: Debug, operands: &[Id]) -> Id {
        let (void, words) = self.debug_operands(instruction, operands);
        self.module.intern(Opcode::ExtInst, void, &words)
    }

    fn debug_here(&mut self, instruction: Debug, operands: &[Id]) {
        let ((void, words), id) = (self.debug_operands(instruction, operands), self.module.id());
        self.body.code.push_parts(Opcode::ExtInst, &[void, id], &words);
    }

    fn debug_source(&mut self, file: FileId) -> Id {
        if let Some(known) = self.debugger().sources.get(&file) {
            return *known;
        }
        let source = self.ast.sources.file(file);
        let text = if self.options.debug_info { source.text.replace('\0', " ") } else { String::new() };
        let mut pieces = text_pieces(&text);
        let mut operands = vec![self.string(&source.name)];
        operands.extend(pieces.next().map(|first| self.string(first)));
        let id = self.debug_global(Debug::Source, &operands);
        for piece in pieces {
            let piece = self.string(piece);
            self.debug_global(Debug::SourceContinued, &[piece]);
        }
        self.debugger().sources.insert(file, id);
        id
    }

    /// The source, line and column of a node. They ignore `#line`, since a debugger shows the real text.
    fn debug_place(&mut self, origin: Origin) -> [Id; 3] {
        let span = self.ast.sources.users_span(origin);
        let (line, column) = span.map_or((0, 0), |span| self.lines.physical(&self.ast.sources, span));
        [
            self.debug_source(span.map_or(self.ast[self.unit].file, |span| span.file)),
            self.uint(line),
            self.uint(column),
        ]
    }

    fn debug_unit(&mut self) -> Id {
        if self.debugger().unit == 0 {
            let source = self.debug_source(self.ast[self.unit].file);
            let operands = [self.uint(100), self.uint(5), source, self.uint(SourceLanguage::GLSL as u32)];
            self.debugger().unit = self.debug_global(Debug::CompilationUnit, &operands);
        }
        self.debugger().unit
    }

    fn debug_type(&mut self, ty: Type) -> Id {
        if let Some(known) = self.debugger().types.get(&ty) {
            return *known;
        }
        let (ast, types) = (self.ast, &self.ast.types);
        let id = match (ty, types.element(ty).filter(|_| !ty.is_generic())) {
            (Type::Void, _) => self.ty(ty),
            (Type::Scalar(scalar), _) => {
                let encoding =
                    if scalar == Scalar::Bool { 2 } else { super::operator::by_kind(scalar, [3, 4, 6]) };
                let operands =
                    [self.string(scalar.name()), self.uint(scalar.bits()), self.uint(encoding), self.uint(0)];
                self.debug_global(Debug::TypeBasic, &operands)
            }
            (_, Some(element)) => {
                let operands = [self.debug_type(element), self.uint(types.length(ty).unwrap_or(0))];
                match ty {
                    Type::Vector(..) => self.debug_global(Debug::TypeVector, &operands),
                    Type::Array(_) => self.debug_global(Debug::TypeArray, &operands),
                    _ => {
                        let by_column = self.filled(Type::BOOL, Value::Bool(true));
                        self.debug_global(Debug::TypeMatrix, &[operands[0], operands[1], by_column])
                    }
                }
            }
            _ => {
                let definition = if let Type::Struct(id) = ty { Some(&types[id]) } else { None };
                let (zero, public, name) =
                    (self.uint(0), self.uint(IS_PUBLIC), self.string(&ast.type_name(ty)));
                let [source, line, column] =
                    self.debug_place(definition.map_or(Origin::NONE, |it| it.origin));
                let size = if definition.is_some() { zero } else { self.debug_global(Debug::None, &[]) };
                let mut operands =
                    vec![name, self.uint(1), source, line, column, self.debug_unit(), name, size, public];
                for member in definition.into_iter().flat_map(|it| &it.members) {
                    let (name, ty) =
                        (self.string(&ast.names[member.name]), deeper(|| self.debug_type(member.ty)));
                    let [source, line, column] = self.debug_place(member.origin);
                    operands.push(self.debug_global(
                        Debug::TypeMember,
                        &[name, ty, source, line, column, zero, zero, public],
                    ));
                }
                self.debug_global(Debug::TypeComposite, &operands)
            }
        };
        self.debugger().types.insert(ty, id);
        id
    }

    /// Describes the function whose first block has just been opened.
    pub fn debug_function(&mut self, function: FnId, id: Id) {
        let (ast, public) = (self.ast, self.uint(IS_PUBLIC));
        let types = ast[function]
            .result
            .into_iter()
            .chain(ast[function].parameters.iter().map(|it| ast.type_of(*it)));
        let signature: Words = [public].into_iter().chain(types.map(|ty| self.debug_type(ty))).collect();
        let (name, ty) =
            (self.string(&ast.names[ast[function].name]), self.debug_global(Debug::TypeFunction, &signature));
        let ([source, line, column], unit) = (self.debug_place(ast[function].origin), self.debug_unit());
        let described =
            self.debug_global(Debug::Function, &[name, ty, source, line, column, unit, name, public, line]);
        self.debugger().function = described;
        if ast.main(self.unit) == Some(function) {
            let operands = [described, unit, self.string("glkiln"), self.string("")];
            self.debug_global(Debug::EntryPoint, &operands);
        }
        self.mark_line();
        self.debug_here(Debug::FunctionDefinition, &[described, id]);
    }

    /// Names a variable for the debugger. `argument` counts a function's parameters from 1.
    pub fn debug_variable(&mut self, variable: VarId, binding: Binding, argument: Option<u32>) {
        let (ast, node) = (self.ast, &self.ast[variable]);
        if node.flags.contains(VariableFlags::GENERATED) {
            return;
        }
        let (name, ty) = (self.string(&ast.names[node.name]), self.debug_type(ast.type_of(variable)));
        let [source, line, column] = self.debug_place(node.origin);
        let (instruction, id) = match binding {
            Binding::Pointer(pointer, spirv::StorageClass::Function, _) => (Debug::Declare, pointer),
            Binding::Value(value) if argument.is_some() => (Debug::Value, value),
            Binding::Pointer(pointer, ..) if !matches!(node.qualifiers.storage, Storage::Parameter(_)) => {
                let operands = [
                    name,
                    ty,
                    source,
                    line,
                    column,
                    self.debug_unit(),
                    name,
                    pointer,
                    self.uint(IS_DEFINITION),
                ];
                self.debug_global(Debug::GlobalVariable, &operands);
                return;
            }
            _ => return,
        };
        let mut operands =
            vec![name, ty, source, line, column, self.debugger().function, self.uint(IS_LOCAL)];
        operands.extend(argument.map(|number| self.uint(number)));
        let operands = [
            self.debug_global(Debug::LocalVariable, &operands),
            id,
            self.debug_global(Debug::Expression, &[]),
        ];
        self.mark_line();
        self.debug_here(instruction, &operands);
    }

    /// Says where the next instruction comes from. A scope, like a line, lasts to the end of its block.
    pub fn debug_line(&mut self) {
        let ([source, line, column], function) = (self.debug_place(self.origin), self.debugger().function);
        let last = std::mem::replace(&mut self.lines.last, (source, line));
        if last == (0, 0) {
            self.debug_here(Debug::Scope, &[function]);
        }
        if last != (source, line) {
            self.debug_here(Debug::Line, &[source, line, line, column, column]);
        }
    }
}
