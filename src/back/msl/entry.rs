//! The entry point, which takes every resource and declares every global.

use super::Writer;
use crate::ast::VarId;
use crate::back::text::{Binding, Foreign, Port, Printer, ports};
use crate::builtins::BuiltinVariable;
use crate::language::{LayoutKey, Stage};
use crate::types::{Opaque, QualifierFlags, Scalar, Storage, Type};

impl Writer<'_> {
    /// The attribute of a built-in. It gives the port the type that it has here.
    fn builtin_attribute(
        &mut self,
        port: &mut Port,
        builtin: BuiltinVariable,
        storage: Storage,
    ) -> &'static str {
        use BuiltinVariable::*;
        if self.ast.types.innermost(port.ty) == Type::INT {
            port.ty = Type::UINT;
        }
        let is_invariant =
            port.flags.contains(QualifierFlags::INVARIANT) || self.ast[self.c.unit].invariant_all;
        let (attribute, version) = match (builtin, self.c.stage, storage) {
            (Position, ..) if is_invariant => ("position, invariant", (2, 1)),
            (Position | FragCoord, ..) => ("position", (2, 0)),
            (PointSize, ..) => ("point_size", (2, 0)),
            (PointCoord, ..) => ("point_coord", (2, 0)),
            (ClipDistance, _, Storage::Out) => ("clip_distance", (2, 0)),
            (VertexIndex, ..) => ("vertex_id", (2, 0)),
            (InstanceIndex, ..) => ("instance_id", (2, 0)),
            (BaseVertex, ..) => ("base_vertex", (2, 0)),
            (BaseInstance, ..) => ("base_instance", (2, 0)),
            (Layer, ..) => ("render_target_array_index", (2, 1)),
            (ViewportIndex, ..) => ("viewport_array_index", (2, 1)),
            (FrontFacing, ..) => ("front_facing", (2, 0)),
            (FragDepth, ..) => ("depth(any)", (2, 0)),
            (FragStencilRefARB, ..) => ("stencil", (2, 1)),
            (SampleID, ..) => ("sample_id", (2, 0)),
            (SampleMask | SampleMaskIn, ..) => ("sample_mask", (2, 0)),
            (PrimitiveID, ..) => ("primitive_id", (2, 3)),
            (BaryCoordEXT, ..) => ("barycentric_coord", (2, 3)),
            (BaryCoordNoPerspEXT, ..) => ("barycentric_coord, center_no_perspective", (2, 3)),
            (LocalInvocationID, ..) => ("thread_position_in_threadgroup", (2, 0)),
            (LocalInvocationIndex, ..) => ("thread_index_in_threadgroup", (2, 0)),
            (GlobalInvocationID, ..) => ("thread_position_in_grid", (2, 0)),
            (WorkGroupID, ..) => ("threadgroup_position_in_grid", (2, 0)),
            (NumWorkGroups, ..) => ("threadgroups_per_grid", (2, 0)),
            (SubgroupSize, Stage::Fragment | Stage::Compute, _) => ("threads_per_simdgroup", (2, 2)),
            (SubgroupInvocationID, Stage::Fragment | Stage::Compute, _) => {
                ("thread_index_in_simdgroup", (2, 2))
            }
            (SubgroupID, ..) => ("simdgroup_index_in_threadgroup", (2, 2)),
            (NumSubgroups, ..) => ("simdgroups_per_threadgroup", (2, 2)),
            _ => {
                self.c.lacks(&format!("`{}` in a {} stage", builtin.name(), self.c.stage));
                ("", (2, 0))
            }
        };
        self.c.need(version, &format!("`{}`", builtin.name()));
        attribute
    }

    /// A port as a member or a parameter.
    fn declare_port(&mut self, port: &mut Port, storage: Storage) -> String {
        self.c.at(port.origin);
        let attribute = match (port.binding, self.c.stage, storage) {
            (Binding::Builtin(builtin), ..) => self.builtin_attribute(port, builtin, storage).to_owned(),
            (Binding::Location(location, _), Stage::Vertex, Storage::In) => format!("attribute({location})"),
            (Binding::Location(location, 0), Stage::Fragment, Storage::Out) => format!("color({location})"),
            (Binding::Location(location, index), Stage::Fragment, Storage::Out) => {
                format!("color({location}), index({index})")
            }
            (Binding::Location(location, _), ..) => {
                format!("user(loc{location}){}", interpolation(port, storage))
            }
        };
        if port.ty.scalar().is_some_and(|scalar| scalar.bits() == 64) {
            self.c.lacks("an input or output of 64 bits");
        }
        match self.ast.types.as_array(port.ty) {
            Some((element, _)) => {
                format!("{} {} [[{attribute}]] [{}]", self.ty(element), port.name, port.leaves.len())
            }
            None => format!("{} {} [[{attribute}]]", self.ty(port.ty), port.name),
        }
    }

    fn port_struct(&mut self, wish: &str, ports: &mut [Port], storage: Storage) -> String {
        let name = self.c.fresh(wish);
        let members: String =
            ports.iter_mut().map(|port| format!("    {};\n", self.declare_port(port, storage))).collect();
        self.c.types += &format!("struct {name} {{\n{members}}};\n\n");
        name
    }

    /// The parameters for resources. A second block at one binding is declared in the body, as a view of the first.
    fn resources(&mut self, parameters: &mut Vec<String>, prologue: &mut Vec<String>) {
        let (ast, mut bound) = (self.ast, Vec::<(_, VarId)>::new());
        for variable in self.c.globals() {
            let qualifiers = &ast[variable].qualifiers;
            if !matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer) {
                continue;
            }
            self.c.at(ast[variable].origin);
            let declaration = self.parameter(variable);
            let Some(register) = self.c.registers.get(variable) else {
                if let Type::Opaque(Opaque::SubpassInput { .. }) = ast.type_of(variable) {
                    self.c.need((2, 3), "framebuffer fetch");
                    parameters.push(format!(
                        "{declaration} [[color({})]]",
                        qualifiers.layout.get(LayoutKey::InputAttachmentIndex).unwrap_or(0)
                    ));
                }
                continue;
            };
            match bound.iter().find(|it| it.0 == register).map(|it| it.1) {
                Some(first) => {
                    let pointee = declaration.split('&').next().unwrap_or_default();
                    prologue.push(format!("{declaration} = *({pointee}*)&{};", self.c.name(first)));
                }
                None => {
                    let table = match register.letter {
                        'b' => "buffer",
                        't' => "texture",
                        _ => "sampler",
                    };
                    parameters.push(format!("{declaration} [[{table}({})]]", register.index));
                    bound.push((register, variable));
                }
            }
        }
    }

    pub(super) fn main(&mut self) {
        let (ast, unit) = (self.ast, self.c.unit);
        let [mut inputs, mut outputs] =
            [Storage::In, Storage::Out].map(|storage| ports(ast, unit, self.c.names, storage));
        inputs.retain(|port| !port.is(BuiltinVariable::HelperInvocation));
        self.c.name_ports(&mut inputs, true);
        self.c.name_ports(&mut outputs, true);
        let (mut parameters, mut prologue) = (Vec::new(), Vec::new());
        let located = inputs.partition_point(|port| matches!(port.binding, Binding::Location(..)));
        let holder = self.c.fresh("in");
        if located > 0 {
            parameters.push(format!(
                "{} {holder} [[stage_in]]",
                self.port_struct("Input", &mut inputs[..located], Storage::In)
            ));
        }
        self.resources(&mut parameters, &mut prologue);
        for port in &mut inputs[located..] {
            if port.is(BuiltinVariable::SampleMaskIn) {
                port.name = self.c.fresh("sample_mask");
            }
            parameters.push(self.declare_port(port, Storage::In));
        }
        let source = |port: &Port| match port.binding {
            Binding::Location(..) => format!("{holder}.{}", port.name),
            Binding::Builtin(_) => port.name.clone(),
        };
        prologue.extend(self.read_ports(&inputs, &source, &|common, it| common.is_whole_or_only_in_main(it)));
        let mut result = "void".to_owned();
        if !outputs.is_empty() {
            let holder = self.c.fresh("out");
            result = self.port_struct("Output", &mut outputs, Storage::Out);
            self.c.epilogue =
                self.write_ports(&outputs, &holder, &|common, it| common.is_whole_or_only_in_main(it));
            prologue.push(format!("{result} {holder} = {{}};"));
            self.c.result = Some(holder);
        }

        self.c.start_main();
        if ast[unit].input_layout.has(LayoutKey::EarlyFragmentTests) {
            self.c.out.word("[[early_fragment_tests]]");
        }
        let keyword = if self.c.stage == Stage::Compute { "kernel" } else { self.c.stage.row().name };
        let list = if parameters.len() > 1 {
            format!("\n    {}\n", parameters.join(",\n    "))
        } else {
            parameters.concat()
        };
        self.c.out.format(format_args!("{keyword} {result} main_({list}) "));
        self.c.out.open_brace();
        self.own_globals();
        self.main_body(&prologue);
    }

    fn own_globals(&mut self) {
        let ast = self.ast;
        for variable in self.c.globals() {
            let node = &ast[variable];
            let is_bound = matches!(node.qualifiers.storage, Storage::Uniform | Storage::Buffer);
            if is_bound
                || node.value.is_some()
                || self.c.spelled.contains_key(&variable)
                || node.builtin == Some(BuiltinVariable::HelperInvocation)
            {
                continue;
            }
            self.c.at(node.origin);
            self.c.out.start_line();
            if node.qualifiers.storage == Storage::Shared {
                self.c.start_shared(variable, "threadgroup");
            }
            self.variable(variable);
            self.c.out.push(";\n");
        }
    }
}

fn interpolation(port: &Port, storage: Storage) -> String {
    let has = |flag| port.flags.contains(flag);
    let place = if has(QualifierFlags::SAMPLE) {
        "sample"
    } else if has(QualifierFlags::CENTROID) {
        "centroid"
    } else {
        "center"
    };
    match (place, has(QualifierFlags::NOPERSPECTIVE)) {
        _ if storage == Storage::Out => String::new(),
        _ if has(QualifierFlags::FLAT) || port.ty.scalar().is_some_and(Scalar::is_integer) => {
            ", flat".to_owned()
        }
        ("center", false) => String::new(),
        (_, is_linear) => format!(", {place}_{}perspective", if is_linear { "no_" } else { "" }),
    }
}
