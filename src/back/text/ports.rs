//! A stage's inputs and outputs as its entry point passes them: a scalar or vector at each location.

use smallvec::{SmallVec, smallvec};

use crate::ast::{Ast, ExprKind, UnitId, VarId};
use crate::builtins::BuiltinVariable;
use crate::language::{LayoutKey, Stage};
use crate::names::Names;
use crate::source::Origin;
use crate::support::{Order, deeper};
use crate::types::{Layout, QualifierFlags, Storage, Type};

/// No device has this many. An array that is longer is refused, and need not be spelled out first.
const MOST_LEAVES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    /// With the index of a second source for blending.
    Location(u32, u32),
    Builtin(BuiltinVariable),
}

/// The part of a variable that passes through a port.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub variable: VarId,
    /// What follows the variable's name, and its vertex's index if it has one: `.color[1]`.
    pub path: String,
    pub ty: Type,
    pub component: u8,
}

#[derive(Clone)]
pub(crate) struct Port {
    pub binding: Binding,
    pub name: String,
    /// For a built-in, a writer puts the target's own type here.
    pub ty: Type,
    pub flags: QualifierFlags,
    pub origin: Origin,
    /// Several where `component` shares a location, and none for a port that only the signature needs.
    pub leaves: SmallVec<[Leaf; 1]>,
}

impl Port {
    pub fn builtin(builtin: BuiltinVariable, ty: Type) -> Port {
        let (binding, name) = (Binding::Builtin(builtin), builtin.name().to_owned());
        Port {
            binding,
            name,
            ty,
            flags: QualifierFlags::empty(),
            origin: Origin::NONE,
            leaves: SmallVec::new(),
        }
    }

    pub fn is(&self, builtin: BuiltinVariable) -> bool {
        self.binding == Binding::Builtin(builtin)
    }

    pub fn is_per_patch(&self) -> bool {
        self.flags.contains(QualifierFlags::PATCH)
    }

    pub fn leaves_of(ports: &[Port]) -> impl Iterator<Item = (&Port, &Leaf)> {
        ports.iter().flat_map(|port| port.leaves.iter().map(move |leaf| (port, leaf)))
    }

    /// What selects a leaf from the port's value.
    pub fn lanes(&self, leaf: &Leaf) -> String {
        let (first, width) = (usize::from(leaf.component), usize::from(leaf.ty.width().unwrap_or(1)));
        match self.ty {
            Type::Array(_) => format!("[{first}]"),
            ty if ty.width() == leaf.ty.width() => String::new(),
            _ => format!(".{}", &"xyzw"[first..first + width]),
        }
    }
}

struct Collector<'a> {
    ast: &'a Ast,
    names: &'a Names,
    variable: VarId,
    next: u32,
    ports: Vec<Port>,
}

/// The ports of a stage, locations first and in order. An input that nothing reads has none.
pub(crate) fn ports(ast: &Ast, unit: UnitId, names: &Names, storage: Storage) -> Vec<Port> {
    let (stage, mut ports) = (ast[unit].stage, Vec::new());
    let declared =
        ast.declared_with(unit, storage).filter(|it| storage == Storage::Out || !ast[*it].uses.is_empty());
    let builtins = ast[unit]
        .builtins
        .iter()
        .copied()
        .filter(|it| ast[*it].qualifiers.storage == storage && !ast[*it].uses.is_empty());
    for variable in declared.chain(builtins) {
        let (node, ty) = (&ast[variable], ast.type_for_one_vertex(stage, variable));
        let mut collector = Collector { ast, names, variable, next: 0, ports };
        match node.builtin {
            None => collector.split(ty, String::new(), node.qualifiers.flags, &node.qualifiers.layout),
            Some(BuiltinVariable::In | BuiltinVariable::Out) => collector.per_vertex(),
            Some(builtin) => collector.builtin(builtin, ty, String::new(), node.qualifiers.flags),
        }
        ports = collector.ports;
    }
    if storage == Storage::Out
        && stage.row().outputs.are_varyings()
        && !ports.iter().any(|it| it.is(BuiltinVariable::Position))
    {
        ports.push(Port::builtin(BuiltinVariable::Position, Type::VEC4));
    }
    // The two ends of a varying have one type.
    if storage == Storage::In && stage != Stage::Vertex && unit.0 > 0 {
        let written = self::ports(ast, UnitId(unit.0 - 1), names, Storage::Out);
        for port in ports.iter_mut().filter(|port| matches!(port.binding, Binding::Location(..))) {
            let is_partner = |it: &&Port| it.binding == port.binding && it.ty.width() > port.ty.width();
            port.ty = written.iter().find(is_partner).map_or(port.ty, |partner| partner.ty);
        }
    }
    ports.order_by_key(|port| match port.binding {
        Binding::Location(location, index) => (0, location, index),
        Binding::Builtin(builtin) => (1, builtin as u32, 0),
    });
    ports
}

impl Collector<'_> {
    fn origin(&self) -> Origin {
        let (ast, node) = (self.ast, &self.ast[self.variable]);
        ast.uses(self.variable)
            .next()
            .filter(|_| node.origin.is_none())
            .map_or(node.origin, |name| ast[name].origin)
    }

    fn split(&mut self, ty: Type, path: String, flags: QualifierFlags, layout: &Layout) {
        let (ast, variable) = (self.ast, self.variable);
        self.next = layout.get(LayoutKey::Location).unwrap_or(self.next);
        let mut inner = layout.clone();
        inner.remove(LayoutKey::Location);
        match ty {
            _ if self.ports.len() > MOST_LEAVES => {}
            Type::Struct(id) => {
                for (index, member) in ast.types[id].members.iter().enumerate() {
                    let path = format!("{path}.{}", self.names.member(ast, id, index));
                    deeper(|| {
                        self.split(
                            member.ty,
                            path,
                            flags | member.qualifiers.flags,
                            &member.qualifiers.layout,
                        )
                    });
                }
            }
            Type::Array(_) | Type::Matrix(..) => {
                for index in 0..ast.types.length(ty).unwrap_or(0).min(MOST_LEAVES as u32) {
                    self.split(
                        ast.types.element(ty).unwrap_or(ty),
                        format!("{path}[{index}]"),
                        flags,
                        &inner,
                    );
                }
            }
            _ => {
                let binding = Binding::Location(self.next, layout.get(LayoutKey::Index).unwrap_or(0));
                self.next = self.next.saturating_add(ast.types.location_count(ty, false));
                let mut name = self.names.variable(ast, variable).to_owned();
                name.extend(
                    path.chars().filter(|it| *it != ']').map(|it| if ".[".contains(it) { '_' } else { it }),
                );
                let leaf = Leaf {
                    variable,
                    path,
                    ty,
                    component: layout.get(LayoutKey::Component).unwrap_or(0) as u8,
                };
                let whole = Type::vector(ty.scalar().unwrap_or(crate::types::Scalar::Float), 4);
                if let Some(shared) = self.ports.iter_mut().find(|port| port.binding == binding) {
                    shared.ty = whole;
                    return shared.leaves.push(leaf);
                }
                let (ty, origin) = (if leaf.component > 0 { whole } else { ty }, self.origin());
                self.ports.push(Port { binding, name, ty, flags, origin, leaves: smallvec![leaf] });
            }
        }
    }

    /// The members of `gl_in` or `gl_out` that the stage names.
    fn per_vertex(&mut self) {
        let (ast, variable) = (self.ast, self.variable);
        for (index, member) in ast.block_members(variable).iter().enumerate() {
            let names_it = |name| {
                let field = ast.parent_expr(name).and_then(|element| ast.parent_expr(element));
                field.is_none_or(
                    |field| !matches!(ast[field].kind, ExprKind::Field(other) if other as usize != index),
                )
            };
            let name = &ast.names[member.name];
            if let Some(builtin) =
                BuiltinVariable::from_name(name).filter(|_| ast.uses(variable).any(names_it))
            {
                self.builtin(builtin, member.ty, format!(".{name}"), member.qualifiers.flags);
            }
        }
    }

    fn builtin(&mut self, builtin: BuiltinVariable, ty: Type, path: String, flags: QualifierFlags) {
        let (types, variable) = (&self.ast.types, self.variable);
        let mut port = Port { flags, origin: self.origin(), ..Port::builtin(builtin, ty) };
        match types.as_array(ty) {
            Some((element, _)) => {
                let leaf = |index| Leaf {
                    variable,
                    path: format!("{path}[{index}]"),
                    ty: element,
                    component: index as u8,
                };
                // Every target has at most 32 samples.
                let is_mask = matches!(builtin, BuiltinVariable::SampleMask | BuiltinVariable::SampleMaskIn);
                port.leaves.extend((0..if is_mask { 1 } else { types.length(ty).unwrap_or(1) }).map(leaf));
            }
            None => port.leaves.push(Leaf { variable, path, ty, component: 0 }),
        }
        self.ports.push(port);
    }
}
