//! The structs that pass between stages.
//!
//! Direct3D matches two stages by where each value lands among their registers, and not by its semantic. So a stage
//! declares what the one before it does, in the same order. Stages that are compiled apart give each location a
//! register of its own, gaps included.

use super::Writer;
use crate::ast::UnitId;
use crate::back::text::{Binding, Foreign, Port, ports};
use crate::builtins::BuiltinVariable::{self, *};
use crate::language::Stage;
use crate::support::Order;
use crate::types::{QualifierFlags, Scalar, Storage, Type};

const REGISTERS: u32 = 32;

/// A built-in that a function gives, and the shader model that has it.
pub(super) fn computed(builtin: BuiltinVariable) -> Option<(&'static str, (u8, u8))> {
    Some(match builtin {
        SubgroupSize => ("WaveGetLaneCount()", (6, 0)),
        SubgroupInvocationID => ("WaveGetLaneIndex()", (6, 0)),
        HelperInvocation => ("IsHelperLane()", (6, 6)),
        _ => return None,
    })
}

/// Whether a port comes from the stage before, where the others come from the pipeline itself.
pub(super) fn is_passed(port: &Port) -> bool {
    match port.binding {
        Binding::Builtin(builtin) => {
            matches!(builtin, Position | FragCoord | ClipDistance | CullDistance | Layer | ViewportIndex)
        }
        Binding::Location(..) => true,
    }
}

fn rank(port: &Port) -> (u8, u32) {
    match port.binding {
        Binding::Builtin(Position | FragCoord) => (0, 0),
        Binding::Location(location, _) => (1, location),
        Binding::Builtin(builtin) => (2, builtin as u32),
    }
}

impl Writer<'_> {
    /// Whether the stage on that side of a unit is unknown.
    fn is_open(&self, unit: UnitId, storage: Storage) -> bool {
        let is_end =
            if storage == Storage::In { unit.0 == 0 } else { unit.0 as usize + 1 == self.ast.units.len() };
        is_end || self.c.options.separable
    }

    /// The ports of one side of a unit, as Direct3D wants them.
    pub(super) fn signature(&mut self, unit: UnitId, storage: Storage) -> Vec<Port> {
        let (ast, stage) = (self.ast, self.ast[unit].stage);
        let mut own = ports(ast, unit, self.c.names, storage);
        own.retain(|port| !matches!(port.binding, Binding::Builtin(it) if computed(it).is_some() || it == PatchVerticesIn));
        if own.iter().any(|port| port.is(ClipDistance) || port.is(CullDistance)) {
            own = own.into_iter().flat_map(split_distances).collect();
        }
        let sides = stage.row();
        if !if storage == Storage::In { sides.inputs } else { sides.outputs }.are_varyings() {
            return own;
        }

        let mut wanted = match self.is_open(unit, storage) {
            false if storage == Storage::In => self.signature(UnitId(unit.0 - 1), Storage::Out),
            false => Vec::new(),
            true => self.padding(&mut own),
        };
        wanted.retain(|port| {
            is_passed(port)
                && !own.iter().any(|it| {
                    rank(it) == rank(port)
                        && it.is_per_patch() == port.is_per_patch()
                        && (rank(it).0 < 2 || it.name == port.name)
                })
        });
        for port in &mut wanted {
            port.leaves.clear();
            if let Binding::Location(..) = port.binding {
                port.name = self.c.fresh("unused");
            }
        }
        own.extend(wanted);
        own.order_by(|a, b| (!is_passed(a), rank(a), &a.name).cmp(&(!is_passed(b), rank(b), &b.name)));
        own
    }

    /// Widens each location to a register, and gives the ports that fill the gaps.
    fn padding(&mut self, ports: &mut [Port]) -> Vec<Port> {
        let mut end = 0;
        for port in ports {
            if let Binding::Location(location, _) = port.binding {
                port.ty = Type::Vector(port.ty.scalar().unwrap_or(Scalar::Float), 4);
                end = end.max(location.min(REGISTERS));
            }
        }
        let gap = |location| Port {
            binding: Binding::Location(location, 0),
            ..Port::builtin(Position, Type::VEC4)
        };
        (0..end).map(gap).chain([Port::builtin(Position, Type::VEC4)]).collect()
    }

    /// The semantic of a built-in. It gives the port the type that it has here.
    fn system_value(&mut self, port: &mut Port, builtin: BuiltinVariable) -> String {
        if self.ast.types.innermost(port.ty) == Type::INT {
            port.ty = Type::UINT;
        }
        let (name, model) = match (builtin, self.c.stage) {
            (Position | FragCoord, _) => ("Position", (5, 0)),
            (ClipDistance | CullDistance, _) => return format!("SV_{}", &port.name["gl_".len()..]),
            (VertexID, _) => ("VertexID", (5, 0)),
            (InstanceID, _) => ("InstanceID", (5, 0)),
            (Layer, _) => ("RenderTargetArrayIndex", (5, 0)),
            (ViewportIndex, _) => ("ViewportArrayIndex", (5, 0)),
            (PrimitiveID | PrimitiveIDIn, _) => ("PrimitiveID", (5, 0)),
            (InvocationID, Stage::Geometry) => ("GSInstanceID", (5, 0)),
            (FrontFacing, _) => ("IsFrontFace", (5, 0)),
            (FragDepth, _) => ("Depth", (5, 0)),
            (FragStencilRefARB, _) => ("StencilRef", (5, 0)),
            (SampleID, _) => ("SampleIndex", (5, 0)),
            (SampleMask | SampleMaskIn, _) => ("Coverage", (5, 0)),
            (ViewIndex, _) => ("ViewID", (6, 1)),
            (BaryCoordEXT, _) => ("Barycentrics", (6, 1)),
            (ShadingRateEXT | PrimitiveShadingRateEXT, _) => ("ShadingRate", (6, 4)),
            (LocalInvocationID, _) => ("GroupThreadID", (5, 0)),
            (LocalInvocationIndex, _) => ("GroupIndex", (5, 0)),
            (GlobalInvocationID, _) => ("DispatchThreadID", (5, 0)),
            (WorkGroupID, _) => ("GroupID", (5, 0)),
            _ => {
                self.c.lacks(&format!("`{}` in a {} stage", builtin.name(), self.c.stage));
                ("", (5, 0))
            }
        };
        if model > (5, 0) {
            self.c.need(model, &format!("`{}`", builtin.name()));
        }
        ["SV_", name].concat()
    }

    /// A port as a member or a parameter.
    pub(super) fn declare_port(&mut self, port: &mut Port, storage: Storage) -> String {
        self.c.at(port.origin);
        let (stage, flags) = (self.c.stage, port.flags);
        let is_host_side =
            matches!((stage, storage), (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out));
        let mut modifiers = Vec::new();
        let semantic = match port.binding {
            Binding::Builtin(builtin) => self.system_value(port, builtin),
            Binding::Location(location, index) => {
                if location
                    >= if (stage, storage) == (Stage::Fragment, Storage::Out) {
                        8
                    } else {
                        REGISTERS - u32::from(!is_host_side)
                    }
                {
                    self.c.refuse(
                        &format!("location {location}"),
                        "Direct3D has 31 beside the position, and 8 render targets",
                    );
                } else if port.ty.scalar().is_some_and(|scalar| scalar.bits() == 64) {
                    self.c.lacks("an input or output of 64 bits");
                }
                let is_flat =
                    flags.contains(QualifierFlags::FLAT) || port.ty.scalar().is_some_and(Scalar::is_integer);
                let names = [
                    (QualifierFlags::NOPERSPECTIVE, "noperspective"),
                    (QualifierFlags::CENTROID, "centroid"),
                    (QualifierFlags::SAMPLE, "sample"),
                ];
                match is_flat {
                    _ if is_host_side || flags.contains(QualifierFlags::PATCH) => {}
                    true => modifiers.push("nointerpolation"),
                    false => {
                        modifiers.extend(names.iter().filter(|row| flags.contains(row.0)).map(|row| row.1))
                    }
                }
                match (stage, storage) {
                    (Stage::Fragment, Storage::Out) => format!("SV_Target{}", location + index),
                    _ if flags.contains(QualifierFlags::PATCH) => format!("PATCH{location}"),
                    _ if self.c.options.preset.is_some() => format!("TEXCOORD{location}"),
                    _ => format!("LOC{location}"),
                }
            }
        };
        let is_exact = flags.intersects(QualifierFlags::PRECISE | QualifierFlags::INVARIANT)
            || self.ast[self.c.unit].invariant_all;
        modifiers.extend((is_exact && storage == Storage::Out).then_some("precise"));
        let mut text = String::with_capacity(64);
        text.extend(modifiers.into_iter().flat_map(|modifier| [modifier, " "]));
        text.extend([&self.ty(port.ty), " ", &port.name, " : ", &semantic]);
        text
    }

    /// `first` is any members that stand before the ports.
    pub(super) fn port_struct(
        &mut self,
        wish: &str,
        first: &str,
        ports: &mut [Port],
        storage: Storage,
    ) -> String {
        let name = self.c.fresh(wish);
        let members: Vec<String> = ports.iter_mut().map(|port| self.declare_port(port, storage)).collect();
        self.c.types.extend(["struct ", &name, " {\n", first]);
        self.c.types.extend(members.iter().flat_map(|member| ["    ", member, ";\n"]).chain(["};\n\n"]));
        name
    }
}

/// Distances pass four to a register.
fn split_distances(port: Port) -> Vec<Port> {
    if !port.is(ClipDistance) && !port.is(CullDistance) {
        return vec![port];
    }
    let part = |(number, leaves): (usize, &[_])| {
        let mut part = Port {
            name: format!("{}{number}", port.name),
            ty: Type::vector(Scalar::Float, leaves.len() as u8),
            leaves: leaves.into(),
            ..port.clone()
        };
        part.leaves.iter_mut().for_each(|leaf| leaf.component %= 4);
        part
    };
    port.leaves.chunks(4).enumerate().map(part).collect()
}
