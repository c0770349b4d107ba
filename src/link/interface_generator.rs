//! `InterfaceGenerator`: declares the inputs and outputs that carry a name from an earlier stage of a
//! program file to the stage that uses it.
//!
//! ```glsl
//! in vec2 uv;                   // vertex, before
//! color = shade(uv);            // fragment, before
//!
//! in vec2 uv; out vec2 v_uv; void main() { v_uv = uv; ... }   // vertex, after
//! in vec2 v_uv; ... color = shade(v_uv);                      // fragment, after
//! ```

use super::program_file::{at_this_invocation, make_per_vertex, needs_flat};
use crate::ast::{
    Ast, ExprId, ExprKind, FnId, Function, StmtId, StmtKind, UnitId, VarId, Variable, VariableFlags,
};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::CANNOT_FORWARD;
use crate::language::{LayoutKey, Stage};
use crate::resolve::{Resolution, resolve};
use crate::rewrite::assignment;
use crate::source::{Name, Origin};
use crate::types::{Direction, QualifierFlags, Qualifiers, Scalar, Storage, StructId, Type};

const PASSTHROUGH: &str = "passthrough";

/// Binds the names that a stage lacks. Each that settles can make more code reachable, with more names.
pub(crate) fn generate_interface(resolution: &mut Resolution<'_>) {
    let unit = resolution.unit();
    loop {
        let mut changed = false;
        for expr in resolution.undeclared() {
            let ast = resolution.ast();
            let origin = ast[expr].origin;
            let bound = match ast[expr].kind {
                ExprKind::Name(name) => {
                    Request { ast, name, origin }.input(unit).map(|input| input.map(ExprKind::Variable))
                }
                ExprKind::NamedCall(name)
                    if &ast.names[name] == PASSTHROUGH && ast[unit].stage == Stage::Geometry =>
                {
                    Ok(Some(ExprKind::Call(
                        find_passthrough(ast, unit).unwrap_or_else(|| add_passthrough(ast, unit, origin)),
                    )))
                }
                _ => Ok(None),
            };
            match bound {
                Ok(Some(kind)) => {
                    resolution.bind(expr, kind);
                    changed = true;
                }
                Ok(None) => {}
                Err(report) => resolution.refuse(expr, *report),
            }
        }
        if !changed {
            return;
        }
        resolve(resolution.ast());
        resolution.resume();
    }
}

/// One use of a name, on its way back through the stages.
struct Request<'a> {
    ast: &'a mut Ast,
    name: Name,
    origin: Origin,
}

type Found = Result<Option<VarId>, Box<Report>>;

impl Request<'_> {
    /// The input of `unit` that carries the name.
    fn input(&mut self, unit: UnitId) -> Found {
        if let Some(input) = self.find(unit, Storage::In) {
            return Ok(Some(input));
        }
        let Some(previous) = self.previous_stage(unit) else { return Ok(None) };
        let Some(output) = self.output(previous)? else { return Ok(None) };
        let input = self.declare_like(output, previous, unit, Storage::In, self.ast[output].name)?;
        for key in [LayoutKey::Location, LayoutKey::Component] {
            if let Some(value) = self.ast[output].qualifiers.layout.get(key) {
                self.ast[input].qualifiers.layout.set(key, value);
            }
        }
        Ok(Some(input))
    }

    /// The output of `unit` that carries the name, which it may have to copy from an input.
    fn output(&mut self, unit: UnitId) -> Found {
        if let Some(output) = self.find(unit, Storage::Out) {
            return Ok(Some(output));
        }
        let Some(input) = self.input(unit)? else { return Ok(None) };
        let (stage, text) = (self.ast[unit].stage, self.ast.names[self.name].to_owned());
        let refuse = |why: &str, help: String| {
            self.refusal(input, format!("`{text}` cannot pass through the {stage} stage{why}"), help)
        };
        let (prefix, passthrough) = match stage {
            _ if self.ast.types.block_of(self.ast.type_of(input)).is_some() => {
                return Err(refuse(
                    " as a block",
                    "declare an output block there, and copy the members".to_owned(),
                ));
            }
            Stage::Vertex => ("v", None),
            Stage::TessControl => ("tc", None),
            Stage::Geometry => {
                let help = "call `passthrough(i);` there, before each `EmitVertex()`".to_owned();
                ("g", Some(find_passthrough(self.ast, unit).ok_or_else(|| refuse(" by itself", help))?))
            }
            _ => {
                let ty = self.ast.type_name(self.carried_type(input, unit));
                let help = format!(
                    "interpolate it there, as in `out {ty} blended = mix({text}[0], {text}[1], gl_TessCoord.x);`"
                );
                return Err(refuse(" by itself", help));
            }
        };
        let mut spelling = format!("{prefix}_{text}");
        while self.ast.names.find(&spelling).is_some() {
            spelling.insert(0, 'o');
            self.ast.is_entangled = true;
        }
        let name = self.ast.names.intern(&spelling);
        let output = self.declare_like(input, unit, unit, Storage::Out, name)?;
        self.copy(unit, input, output, passthrough);
        Ok(Some(output))
    }

    fn copy(&mut self, unit: UnitId, input: VarId, output: VarId, passthrough: Option<FnId>) {
        let ast = &mut *self.ast;
        let Some(function) = passthrough.or(ast.main(unit)) else { return };
        let (mut target, mut value) = (ast.variable(output, self.origin), ast.variable(input, self.origin));
        if ast[unit].stage == Stage::TessControl {
            (target, value) = (at_this_invocation(ast, unit, target), at_this_invocation(ast, unit, value));
        } else if passthrough.is_some() {
            value = at_vertex(ast, function, value);
        }
        ast[input].flags |= VariableFlags::STATICALLY_READ;
        let copy = assignment(ast, target, value);
        ast[function].body.into_iter().for_each(|body| ast.prepend(body, copy));
    }

    fn find(&self, unit: UnitId, storage: Storage) -> Option<VarId> {
        let declared = self.ast.globals(unit).filter(|variable| self.ast[*variable].name == self.name);
        let generated =
            self.ast[unit].forwarded.iter().filter(|entry| entry.0 == self.name).map(|entry| entry.1);
        generated.chain(declared).find(|variable| {
            self.ast[*variable].qualifiers.storage == storage && self.ast[*variable].ty.is_some()
        })
    }

    fn previous_stage(&self, unit: UnitId) -> Option<UnitId> {
        let previous = UnitId(unit.0.checked_sub(1)?);
        let file = |unit: UnitId| &self.ast.sources.file(self.ast[unit].file).name;
        let in_pipeline = self.ast[previous].stage.can_feed(self.ast[unit].stage);
        (in_pipeline && file(previous) == file(unit)).then_some(previous)
    }

    /// The type of one vertex's value.
    fn carried_type(&self, variable: VarId, unit: UnitId) -> Type {
        let ty = self.ast.type_of(variable);
        let element =
            self.ast.types.as_array(ty).filter(|_| self.ast.is_per_vertex(variable, self.ast[unit].stage));
        element.map_or(ty, |array| array.0)
    }

    /// Declares in `unit` a variable that holds what `model`, of `home`, holds.
    fn declare_like(
        &mut self,
        model: VarId,
        home: UnitId,
        unit: UnitId,
        storage: Storage,
        name: Name,
    ) -> Result<VarId, Box<Report>> {
        let ty = self.carried_type(model, home);
        if self.ast.types.contains(ty, &|part| part.scalar() == Some(Scalar::Bool)) {
            let message = format!(
                "`{}` cannot pass between stages, since it holds a `bool`",
                &self.ast.names[self.name]
            );
            return Err(self.refusal(
                model,
                message,
                "pass it as an `int`, and compare that with 0".to_owned(),
            ));
        }
        let kept = QualifierFlags::INTERPOLATION | QualifierFlags::AUXILIARY | QualifierFlags::PER_PRIMITIVE;
        let Qualifiers { flags, precision, .. } = self.ast[model].qualifiers;
        let mut qualifiers = Qualifiers { flags: flags & kept, precision, ..Qualifiers::new(storage) };
        if needs_flat(self.ast, ty)
            && self.ast.types.block_of(ty).is_none()
            && !qualifiers.has(QualifierFlags::PATCH)
        {
            qualifiers.flags =
                qualifiers.flags.difference(QualifierFlags::INTERPOLATION) | QualifierFlags::FLAT;
        }
        let ty = self.type_in(unit, ty, storage);
        let used = if storage == Storage::In {
            VariableFlags::STATICALLY_READ
        } else {
            VariableFlags::STATICALLY_WRITTEN
        };
        let ast = &mut *self.ast;
        let variable = Variable {
            flags: VariableFlags::GENERATED | used,
            ..Variable::new(name, ty, qualifiers, ast[model].origin)
        };
        let variable = ast.variables.insert(variable);
        if ast.is_per_vertex(variable, ast[unit].stage) {
            make_per_vertex(ast, unit, variable);
        }
        let declaration = ast.declare(variable, None);
        add_before_functions(ast, unit, declaration);
        ast[unit].forwarded.push((self.name, variable));
        Ok(variable)
    }

    /// Each stage read the shared text for itself, so it has its own copy of a shared struct.
    fn type_in(&mut self, unit: UnitId, ty: Type, storage: Storage) -> Type {
        let types = &self.ast.types;
        match ty {
            Type::Array(id) => {
                let (element, size) = types[id];
                let element = self.type_in(unit, element, storage);
                self.ast.types.array(element, size)
            }
            Type::Struct(id) if types[id].block.is_some() => {
                let mut block = types[id].clone();
                block.block.iter_mut().for_each(|qualifiers| qualifiers.storage = storage);
                for member in &mut block.members {
                    (member.ty, member.qualifiers.storage) =
                        (self.type_in(unit, member.ty, storage), storage);
                }
                Type::Struct(self.ast.types.add_struct(block))
            }
            Type::Struct(id) => {
                let shared = Origin { last: self.ast[unit].section_start, ..self.ast[unit].origin };
                // Two modules may each have a struct of that name.
                let text = |it: StructId| self.ast.sources.span(types[it].origin);
                let is_same_text = |own: StructId| self.ast[unit].modules.is_none() || text(own) == text(id);
                let mut ids = (0..types.struct_count() as u32).map(StructId);
                Type::Struct(
                    ids.find(|own| {
                        types[*own].name == types[id].name
                            && shared.contains(types[*own].origin.first)
                            && is_same_text(*own)
                    })
                    .unwrap_or(id),
                )
            }
            other => other,
        }
    }

    fn refusal(&self, source: VarId, message: String, help: String) -> Box<Report> {
        Box::new(
            Report::new(CANNOT_FORWARD, self.origin, message)
                .related(self.ast[source].origin, "it comes from here")
                .help(help),
        )
    }
}

fn find_passthrough(ast: &Ast, unit: UnitId) -> Option<FnId> {
    ast.definitions(unit)
        .find(|function| ast[*function].specifier.is_none() && &ast.names[ast[*function].name] == PASSTHROUGH)
}

/// `void passthrough(int vertex) { gl_Position = gl_in[vertex].gl_Position; }`, to which later stages add.
fn add_passthrough(ast: &mut Ast, unit: UnitId, origin: Origin) -> FnId {
    let vertex = ast.temporary("vertex", Type::INT, None, origin);
    ast[vertex].qualifiers.storage = Storage::Parameter(Direction::In);
    let name = ast.names.intern(PASSTHROUGH);
    let function = Function {
        name,
        parameters: [vertex][..].into(),
        result: Some(Type::Void),
        origin,
        ..Function::default()
    };
    let function = ast.functions.insert(function);
    let body = ast.add_block(&[]);
    ast.set_body(function, body);
    if let Some(position) = ast.builtin_variable(unit, BuiltinVariable::Position)
        && let Some(inputs) = ast.builtin_variable(unit, BuiltinVariable::In)
    {
        let (target, inputs) = (ast.variable(position, origin), ast.variable(inputs, origin));
        let input = at_vertex(ast, function, inputs);
        let value = ast.field(input, 0);
        let copy = assignment(ast, target, value);
        ast.append(body, copy);
        ast[position].flags |= VariableFlags::STATICALLY_WRITTEN;
    }
    let declaration = ast.add_stmt(StmtKind::Function(function), origin);
    ast.append(ast[unit].root, declaration);
    function
}

fn at_vertex(ast: &mut Ast, passthrough: FnId, array: ExprId) -> ExprId {
    let vertex = ast.variable(ast[passthrough].parameters[0], ast[array].origin);
    ast.subscript(array, vertex)
}

/// Declares a generated variable after the stage's own inputs and outputs, where a person would.
fn add_before_functions(ast: &mut Ast, unit: UnitId, declaration: StmtId) {
    let in_section = |function: &FnId| ast[*function].origin.first >= ast[unit].section_start;
    let anchor = ast.definitions(unit).find(in_section).and_then(|function| ast[function].declaration);
    match anchor {
        Some(anchor) => ast.insert_before(anchor, declaration),
        None => ast.append(ast[unit].root, declaration),
    }
}
