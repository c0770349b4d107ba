//! The entry point, with its inputs and outputs.

use super::Writer;
use crate::ast::{ExprKind, StmtId, StmtKind};
use crate::back::text::{Binding, Foreign, Level, Port, Printer, ports};
use crate::builtins::BuiltinVariable;
use crate::language::{LayoutKey, Stage};
use crate::types::{QualifierFlags, Scalar, Storage, Type};

/// The most bytes of parameters that stand on one line.
const LINE: usize = 80;

pub(super) struct Entry {
    parameters: Vec<String>,
    result: Option<String>,
    prologue: Vec<String>,
    copies: Vec<String>,
}

impl Writer<'_> {
    /// The attributes of a port. It gives a built-in the type that it has here.
    fn attributes_of(&mut self, port: &mut Port, storage: Storage, has_second_source: bool) -> String {
        use BuiltinVariable::*;
        self.c.at(port.origin);
        let (location, index) = match port.binding {
            Binding::Location(location, index) => (location, index),
            Binding::Builtin(builtin) => {
                let (name, extension) = match (builtin, self.c.stage, storage) {
                    (Position | FragCoord, ..) => ("position", ""),
                    (VertexIndex, ..) => ("vertex_index", ""),
                    (InstanceIndex, ..) => ("instance_index", ""),
                    (ClipDistance, _, Storage::Out) => ("clip_distances", "clip_distances"),
                    (FrontFacing, ..) => ("front_facing", ""),
                    (FragDepth, ..) => ("frag_depth", ""),
                    (SampleID, ..) => ("sample_index", ""),
                    (SampleMask | SampleMaskIn, ..) => ("sample_mask", ""),
                    (PrimitiveID, ..) => ("primitive_index", "primitive_index"),
                    (LocalInvocationID, ..) => ("local_invocation_id", ""),
                    (LocalInvocationIndex, ..) => ("local_invocation_index", ""),
                    (GlobalInvocationID, ..) => ("global_invocation_id", ""),
                    (WorkGroupID, ..) => ("workgroup_id", ""),
                    (NumWorkGroups, ..) => ("num_workgroups", ""),
                    (SubgroupSize, Stage::Fragment | Stage::Compute, _) => ("subgroup_size", "subgroups"),
                    (SubgroupInvocationID, Stage::Fragment | Stage::Compute, _) => {
                        ("subgroup_invocation_id", "subgroups")
                    }
                    (SubgroupID, ..) => ("subgroup_id", "subgroups"),
                    (NumSubgroups, ..) => ("num_subgroups", "subgroups"),
                    _ => {
                        self.c.lacks(&format!("`{}` in a {} stage", builtin.name(), self.c.stage));
                        ("", "")
                    }
                };
                if !extension.is_empty() {
                    self.enable(extension);
                }
                if self.ast.types.innermost(port.ty) == Type::INT {
                    port.ty = Type::UINT;
                }
                let is_invariant = builtin == Position
                    && (port.flags.contains(QualifierFlags::INVARIANT)
                        || self.ast[self.c.unit].invariant_all);
                return format!("{}@builtin({name})", if is_invariant { "@invariant " } else { "" });
            }
        };
        let mut text = format!("@location({location})");
        if has_second_source {
            self.enable("dual_source_blending");
            text += &format!(" @blend_src({index})");
            if location > 0 {
                self.c.lacks("a second blend source beside other outputs");
            }
        }
        let has = |flag| port.flags.contains(flag);
        let sampling = if has(QualifierFlags::SAMPLE) {
            ", sample"
        } else if has(QualifierFlags::CENTROID) {
            ", centroid"
        } else {
            ""
        };
        match (self.c.stage, storage) {
            (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out) => {}
            _ if has(QualifierFlags::FLAT) || port.ty.scalar().is_some_and(Scalar::is_integer) => {
                text += " @interpolate(flat)"
            }
            _ if has(QualifierFlags::NOPERSPECTIVE) => text += &format!(" @interpolate(linear{sampling})"),
            _ if !sampling.is_empty() => text += &format!(" @interpolate(perspective{sampling})"),
            _ => {}
        }
        text
    }

    /// It comes first, since it decides which inputs and outputs need a variable.
    pub(super) fn entry(&mut self) -> Entry {
        let (ast, unit) = (self.ast, self.c.unit);
        let [mut inputs, mut outputs] =
            [Storage::In, Storage::Out].map(|storage| ports(ast, unit, self.c.names, storage));
        self.c.name_ports(&mut inputs, false);
        self.c.name_ports(&mut outputs, true);
        if ast[unit].input_layout.has(LayoutKey::EarlyFragmentTests)
            && crate::lower::can_tell_test_order(ast, unit)
        {
            self.c.lacks("`early_fragment_tests`");
        }
        let mut parameters = Vec::new();
        for port in &mut inputs {
            let attributes = self.attributes_of(port, Storage::In, false);
            if port.leaves.iter().any(|leaf| !leaf.path.is_empty())
                && matches!(port.binding, Binding::Builtin(_))
            {
                port.name = self.c.fresh("sample_mask");
            }
            parameters.push(format!("{attributes} {}: {}", port.name, self.ty(port.ty)));
        }
        let copies = self.read_ports(&inputs, &|port| port.name.clone(), &|common, it| {
            common.is_whole_or_only_in_main(it)
        });
        let (result, prologue) = self.outputs(&mut outputs);
        Entry { parameters, result, prologue, copies }
    }

    /// The type of the result, and the declaration of its variable.
    fn outputs(&mut self, outputs: &mut [Port]) -> (Option<String>, Vec<String>) {
        let has_second_source = outputs.iter().any(|port| matches!(port.binding, Binding::Location(_, 1..)));
        if has_second_source && !outputs.iter().any(|port| matches!(port.binding, Binding::Location(_, 0))) {
            self.c.at(outputs[0].origin);
            self.c
                .refuse("a second blend source without the first", "declare an output with `index = 0` too");
        }
        if has_second_source && outputs[0].ty != outputs[outputs.len().min(2) - 1].ty {
            outputs
                .iter_mut()
                .take(2)
                .for_each(|port| port.ty = Type::Vector(port.ty.scalar().unwrap_or(Scalar::Float), 4));
        }
        let attributes: Vec<String> = outputs
            .iter_mut()
            .map(|port| self.attributes_of(port, Storage::Out, has_second_source))
            .collect();
        if let [port] = &*outputs
            && let [leaf] = &port.leaves[..]
            && leaf.path.is_empty()
            && leaf.ty == port.ty
            && !self.c.is_named_outside_main(leaf.variable)
        {
            let ty = self.ty(port.ty);
            self.c.spelled.insert(leaf.variable, port.name.clone());
            self.sole_store = self.find_sole_store(leaf.variable);
            self.c.result = self.sole_store.is_none().then(|| port.name.clone());
            let declaration = self.c.result.iter().map(|name| format!("var {name}: {ty};")).collect();
            return (Some(format!("{} {ty}", attributes[0])), declaration);
        } else if outputs.is_empty() {
            return (None, Vec::new());
        }
        let (name, holder) = (self.c.fresh("Output"), self.c.fresh("out"));
        let mut text = format!("struct {name} {{\n");
        for (port, attributes) in outputs.iter().zip(attributes) {
            text += &format!("    {attributes} {}: {},\n", port.name, self.ty(port.ty));
        }
        self.c.types += &(text + "}\n\n");
        self.c.epilogue =
            self.write_ports(outputs, &holder, &|common, variable| !common.is_named_outside_main(variable));
        let declaration = format!("var {holder}: {name};");
        self.c.result = Some(holder);
        (Some(name), vec![declaration])
    }

    fn find_sole_store(&self, output: crate::ast::VarId) -> Option<StmtId> {
        let ast = self.ast;
        let body = ast.main_body(self.c.unit)?;
        let last = ast[body].last.filter(|_| ast[output].uses.count() == 1)?;
        let StmtKind::Expr(store) = ast[last].kind else { return None };
        let is_sole = ast[store].kind == ExprKind::Assign(None)
            && ast[ast[store].operands[0]].kind == ExprKind::Variable(output);
        (is_sole && !ast.all_statements(body).any(|stmt| matches!(ast[stmt].kind, StmtKind::Return(_))))
            .then_some(last)
    }

    pub(super) fn main(&mut self, entry: Entry) {
        let (ast, unit) = (self.ast, self.c.unit);
        self.c.start_main();
        let mut sizes = ast[unit].work_group_size().to_vec();
        while sizes.len() > 1 && sizes.pop_if(|size| *size == 1).is_some() {}
        match self.c.stage {
            Stage::Compute => self
                .c
                .out
                .format(format_args!("@compute @workgroup_size({})\n", itertools::join(sizes, ", "))),
            stage => self.c.out.format(format_args!("@{}\n", stage.row().name)),
        }
        match entry.parameters.iter().map(String::len).sum::<usize>() {
            ..=LINE => self.c.out.format(format_args!("fn main({}) ", entry.parameters.join(", "))),
            _ => self.c.out.format(format_args!("fn main(\n    {},\n) ", entry.parameters.join(",\n    "))),
        }
        entry.result.iter().for_each(|result| self.c.out.format(format_args!("-> {result} ")));
        self.c.out.open_brace();
        for variable in self
            .c
            .globals()
            .into_iter()
            .filter(|it| self.is_passed(*it) && !self.c.spelled.contains_key(it))
            .collect::<Vec<_>>()
        {
            let line = match ast[variable].initializer {
                Some(value) => {
                    format!("var {} = {};", self.c.name(variable), self.text(value, Level::SEQUENCE))
                }
                None => format!("var {}: {};", self.c.name(variable), self.ty(ast.type_of(variable))),
            };
            self.out().line(&line);
        }
        self.main_body(&[entry.copies, entry.prologue].concat());
    }
}
