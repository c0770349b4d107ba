//! The entry point.

use super::signature::is_passed;
use super::{Stream, Writer};
use crate::ast::ExprKind;
use crate::back::text::{Binding, Foreign, Port};
use crate::builtins::{BuiltinVariable, Op};
use crate::language::{LayoutKey, Stage};
use crate::types::{QualifierFlags, Storage};

#[derive(Default)]
pub(super) struct Entry {
    pub attributes: Vec<String>,
    pub parameters: Vec<String>,
    pub result: String,
    pub prologue: Vec<String>,
    /// For a tessellation control stage, whose `main` is not the entry point: the functions that call it.
    pub callers: Option<(String, String)>,
}

impl Writer<'_> {
    /// Declares the inputs that are parameters of their own, and copies those that need it.
    pub(super) fn system_inputs(&mut self, ports: &mut [Port], entry: &mut Entry) {
        let in_main = self.c.stage != Stage::TessControl;
        for port in ports.iter_mut() {
            let is_direct = in_main
                && port
                    .leaves
                    .iter()
                    .all(|it| it.path.is_empty() && !self.c.is_named_outside_main(it.variable));
            if !is_direct {
                port.name = self.c.fresh(&port.name["gl_".len()..]);
            }
            entry.parameters.push(self.declare_port(port, Storage::In));
        }
        entry.prologue.extend(self.read_ports(ports, &|port| port.name.clone(), &|common, it| {
            in_main && !common.is_named_outside_main(it)
        }));
    }

    /// The loop that copies an input for each vertex.
    pub(super) fn vertex_inputs(&mut self, ports: &[Port], holder: &str, count: u32, entry: &mut Entry) {
        let vertex = self.c.fresh("vertex");
        let mut lines = Vec::new();
        for (port, leaf) in Port::leaves_of(ports) {
            let value = format!("{holder}[{vertex}].{}{}", port.name, port.lanes(leaf));
            lines.push(format!("    {}[{vertex}]{} = {value};", self.c.name(leaf.variable), leaf.path));
        }
        if !lines.is_empty() {
            entry
                .prologue
                .push(format!("[unroll] for (int {vertex} = 0; {vertex} < {count}; {vertex}++) {{"));
            entry.prologue.extend(lines.into_iter().chain(["}".to_owned()]));
        }
    }

    /// It comes first, since it decides which inputs and outputs need a variable.
    pub(super) fn entry(&mut self) -> Entry {
        let (ast, unit, stage) = (self.ast, self.c.unit, self.c.stage);
        let [mut inputs, mut outputs] =
            [Storage::In, Storage::Out].map(|storage| self.signature(unit, storage));
        self.c.name_ports(&mut inputs, true);
        self.c.name_ports(&mut outputs, true);
        let mut entry = Entry { result: "void".to_owned(), ..Entry::default() };
        let (mut passed, mut system): (Vec<Port>, Vec<Port>) = inputs.into_iter().partition(is_passed);
        let holder = self.c.fresh("input");
        match stage {
            Stage::TessControl => return self.hull(passed, system, outputs, &holder),
            Stage::TessEvaluation => self.domain(passed, &mut system, &holder, &mut entry),
            Stage::Geometry => self.primitive_input(&mut passed, &holder, &mut entry),
            // A stage that reads nothing matches any.
            _ if passed.iter().all(|port| port.leaves.is_empty()) => {}
            _ => {
                entry
                    .parameters
                    .push(format!("{} {holder}", self.port_struct("Input", "", &mut passed, Storage::In)));
                // Direct3D gives W, where GLSL has its inverse.
                let inverts =
                    passed.iter().find(|port| port.is(BuiltinVariable::FragCoord)).map(|port| &port.name);
                entry
                    .prologue
                    .extend(inverts.map(|name| format!("{holder}.{name}.w = 1.0 / {holder}.{name}.w;")));
                let source = |port: &Port| [&holder, ".", &port.name].concat();
                let leaves = Port::leaves_of(&passed);
                for (port, leaf) in leaves.filter(|it| ast.type_of(it.1.variable).width().is_none()) {
                    let part = format!("({}{}", self.c.name(leaf.variable), leaf.path);
                    self.input_parts.push((part, format!("({}{}", source(port), port.lanes(leaf))));
                }
                entry.prologue.extend(
                    self.read_ports(&passed, &source, &|common, it| !common.is_named_outside_main(it)),
                );
            }
        }
        self.system_inputs(&mut system, &mut entry);
        match stage {
            Stage::Compute => entry
                .attributes
                .push(format!("[numthreads({})]", itertools::join(ast[unit].work_group_size(), ", "))),
            Stage::Fragment if ast[unit].input_layout.has(LayoutKey::EarlyFragmentTests) => {
                entry.attributes.push("[earlydepthstencil]".to_owned())
            }
            _ => {}
        }
        if !outputs.is_empty() {
            self.outputs(&mut outputs, &mut entry);
        }
        entry
    }

    fn outputs(&mut self, outputs: &mut [Port], entry: &mut Entry) {
        let (name, holder) = (self.port_struct("Output", "", outputs, Storage::Out), self.c.fresh("output"));
        let declaration = [&name, " ", &holder, " = (", &name, ")0;"].concat();
        if self.c.stage != Stage::Geometry {
            // `precise` holds for what is stored to the variable, so that must stay one.
            let is_exact = |common: &crate::back::text::Common<'_>, it: crate::ast::VarId| {
                common.ast[it].qualifiers.has(QualifierFlags::PRECISE)
            };
            self.c.epilogue = self.write_ports(outputs, &holder, &|common, it| {
                !common.is_named_outside_main(it) && !is_exact(common, it)
            });
            entry.prologue.push(declaration);
            (entry.result, self.c.result) = (name, Some(holder));
            return;
        }
        let layout = &self.ast[self.c.unit].output_layout;
        let kind = if layout.has(LayoutKey::Points) {
            "Point"
        } else if layout.has(LayoutKey::LineStrip) {
            "Line"
        } else {
            "Triangle"
        };
        let vertices = layout.get(LayoutKey::MaxVertices).unwrap_or(1).max(1);
        if outputs
            .iter()
            .map(|port| u32::from(port.ty.width().unwrap_or(4)))
            .sum::<u32>()
            .saturating_mul(vertices)
            > 1024
        {
            self.c.refuse("a geometry stage that may emit more than 1,024 scalars", "lower `max_vertices`");
        }
        entry.attributes.push(format!("[maxvertexcount({vertices})]"));
        let stream = self.c.fresh("stream");
        let parameter = format!("inout {kind}Stream<{name}> {stream}");
        let copies: String = self
            .write_ports(outputs, &holder, &|_, _| false)
            .iter()
            .map(|line| format!("    {line}\n"))
            .collect();
        let emit = self.c.helper(
            "emit_vertex",
            &format!("void $({parameter}) {{\n    {declaration}\n{copies}    {stream}.Append({holder});\n}}"),
        );
        entry.parameters.push(parameter.clone());
        // DXC wants some vertex emitted. This one lies behind the eye.
        let emits = |it: &crate::ast::Expr| {
            matches!(it.kind, ExprKind::Builtin(Op::EmitVertex | Op::EmitStreamVertex))
        };
        if !self.ast.exprs.values().any(emits) {
            entry
                .prologue
                .push(format!("{declaration} {holder}.gl_Position.w = -1.0; {stream}.Append({holder});"));
        }
        self.stream = Some(Stream { emit: format!("{emit}({stream})"), name: stream, parameter });
    }

    fn primitive_input(&mut self, ports: &mut [Port], holder: &str, entry: &mut Entry) {
        let layout = &self.ast[self.c.unit].input_layout;
        let count = layout.iter().find_map(|(key, _)| key.vertex_count()).unwrap_or(3);
        let primitive = ["point", "line", "triangle", "lineadj", "", "triangleadj"][count as usize - 1];
        entry.attributes.extend(
            layout
                .get(LayoutKey::Invocations)
                .filter(|it| *it > 1)
                .map(|count| format!("[instance({count})]")),
        );
        if ports.iter().any(|port| {
            matches!(port.binding, Binding::Builtin(BuiltinVariable::Layer | BuiltinVariable::ViewportIndex))
        }) {
            self.c.lacks("a layer that is chosen before the geometry stage");
        }
        entry.parameters.push(format!(
            "{primitive} {} {holder}[{count}]",
            self.port_struct("Input", "", ports, Storage::In)
        ));
        self.vertex_inputs(ports, holder, count, entry);
    }

    pub(super) fn main(&mut self, entry: Entry) {
        self.c.start_main();
        entry.attributes.iter().for_each(|attribute| self.c.out.line(attribute));
        let name = entry.callers.as_ref().map_or("main", |callers| &callers.0);
        self.c.out.format(format_args!("{} {name}({}) ", entry.result, entry.parameters.join(", ")));
        self.c.out.open_brace();
        self.main_body(&entry.prologue);
        entry.callers.iter().for_each(|callers| self.c.out.format(format_args!("\n{}", callers.1)));
    }
}
