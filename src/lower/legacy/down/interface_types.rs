//! Passes inputs and outputs of types that the target cannot pass as variables of types that it can.
//!
//! ```glsl
//! in ivec4 joints;                                           // before
//! out Surface surface;
//!
//! attribute vec4 joints;                                     // after
//! varying vec3 surface_normal;
//! varying vec2 surface_uv;
//! void main() { joints_1 = ivec4(joints); ...; surface_normal = surface.normal; surface_uv = surface.uv; }
//! ```
//!
//! Integers travel as floats: always into the vertex stage, and on to the next under `--flat-as-smooth`.

use crate::lower::prelude::*;

/// A new variable, and the way from the old one to the part that it carries.
struct Leaf {
    variable: VarId,
    path: Vec<(Type, u32)>,
    ty: Type,
}

/// Whether the target takes an input or output of this shape. Its scalars are another matter.
pub(crate) fn can_pass(ast: &Ast, to: &Converter<'_>, is_attribute: bool, ty: Type) -> bool {
    let is_aggregate = |ty: Type| matches!(ty, Type::Array(_) | Type::Struct(_));
    match ty {
        Type::Array(id) => match ast.types[id].0 {
            _ if is_attribute && to.lacks(Feature::ArrayAttributes) => false,
            element if is_aggregate(element) && to.language.is_es() => false,
            Type::Array(_) if to.lacks(Feature::ArraysOfArrays) => false,
            element => can_pass(ast, to, is_attribute, element),
        },
        Type::Struct(id) => {
            let passes =
                |ty| can_pass(ast, to, is_attribute, ty) && !(to.language.is_es() && is_aggregate(ty));
            !to.lacks(Feature::StructVaryings) && ast.types[id].members.iter().all(|member| passes(member.ty))
        }
        _ => true,
    }
}

pub(crate) fn split_interface_types(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut changes = Changes::empty();
    for (unit, variable) in find_globals(ast, |_, it| {
        it.builtin.is_none() && matches!(it.qualifiers.storage, Storage::In | Storage::Out)
    }) {
        let (stage, storage, ty) = (ast[unit].stage, ast[variable].qualifiers.storage, ast.type_of(variable));
        let is_attribute = (stage, storage) == (Stage::Vertex, Storage::In);
        let is_candidate = is_attribute || is_varying(stage, storage) && !has_vertex_arrays(ast);
        let as_floats = to.is_ancient() && (is_attribute || to.takes_flat_as_smooth());
        let needs_floats = as_floats && ast.types.contains(ty, &|ty| ty.scalar() == Some(Scalar::Int));
        // No device has that many slots, and the check of limits says so.
        let is_vast = ast.types.component_count(ty) > 1024;
        if !is_candidate
            || is_vast
            || ast.types.block_of(ty).is_some()
            || !needs_floats && can_pass(ast, to, is_attribute, ty)
        {
            continue;
        }
        let mut splitter =
            Splitter { whole: variable, is_attribute, as_floats, leaves: Vec::new(), slots: 0 };
        splitter.split(ast, to, &mut Vec::new(), to.source_name(ast, variable), ty);
        make_private(ast, variable);
        let copies = |ast: &mut Ast| {
            splitter.leaves.iter().map(|leaf| splitter.copy(ast, leaf, storage)).collect::<Vec<StmtId>>()
        };
        if storage == Storage::In {
            let statements = copies(ast);
            at_entry(ast, unit, &statements);
        } else {
            at_exit(ast, unit, copies);
        }
        changes = Changes::INTERFACE;
    }
    changes
}

struct Splitter {
    whole: VarId,
    is_attribute: bool,
    as_floats: bool,
    leaves: Vec<Leaf>,
    /// The locations that the leaves so far take.
    slots: u32,
}

impl Splitter {
    fn split(
        &mut self,
        ast: &mut Ast,
        to: &mut Converter<'_>,
        path: &mut Vec<(Type, u32)>,
        source_name: String,
        ty: Type,
    ) {
        let converts = self.as_floats && ast.types.contains(ty, &|ty| ty.scalar() == Some(Scalar::Int));
        if matches!(ty, Type::Array(_) | Type::Struct(_))
            && (converts || !can_pass(ast, to, self.is_attribute, ty))
        {
            for (index, part) in (0..).zip(part_types(ast, ty)) {
                let name = match ty {
                    Type::Struct(id) => {
                        format!("{source_name}.{}", &ast.names[ast.types[id].members[index as usize].name])
                    }
                    _ => format!("{source_name}[{index}]"),
                };
                path.push((ty, index));
                self.split(ast, to, path, name, part);
                path.pop();
            }
            return;
        }
        let mut qualifiers = ast[self.whole].qualifiers.clone();
        for (outer, index) in path.iter() {
            if let Type::Struct(id) = outer {
                qualifiers.precision = ast.types[*id].members[*index as usize].qualifiers.precision;
            }
        }
        if let Some(first) = qualifiers.layout.get(LayoutKey::Location) {
            qualifiers.layout.set(LayoutKey::Location, first.saturating_add(self.slots));
        }
        self.slots += ast.types.location_count(ty, self.is_attribute);
        // A float of the integer's own precision would not hold its range.
        qualifiers.precision = qualifiers.precision.filter(|_| !converts);
        let wish = source_name.replace(['.', '['], "_").replace(']', "");
        let name =
            if path.is_empty() { ast[self.whole].name } else { to.interface_name(ast, &source_name, &wish) };
        let variable = add_beside(
            ast,
            self.whole,
            name,
            if converts { ty.with_scalar(Scalar::Float) } else { ty },
            qualifiers,
        );
        let old = to.record.get(self.whole).and_then(|note| note.source_type).filter(|_| path.is_empty());
        let note = to.record.note(variable);
        (note.source_name, note.source_type) = (Some(source_name), old.or(converts.then_some(ty)));
        self.leaves.push(Leaf { variable, path: path.clone(), ty });
    }

    fn copy(&self, ast: &mut Ast, leaf: &Leaf, storage: Storage) -> StmtId {
        let (whole, carrier) = (read(ast, self.whole), read(ast, leaf.variable));
        let inner = leaf.path.iter().fold(whole, |base, (ty, index)| part(ast, base, *ty, *index));
        let carried = ast.type_of(leaf.variable);
        let (target, mut value, ty) =
            if storage == Storage::In { (inner, carrier, leaf.ty) } else { (carrier, inner, carried) };
        if carried != leaf.ty {
            // Interpolation can leave a whole number a little short.
            if storage == Storage::In && !self.is_attribute {
                let half = float(ast, 0.5);
                let sum = ast.binary(BinaryOp::Add, value, half);
                value = ast.builtin(Op::Floor, &[sum]);
            }
            value = ast.construct(ty, &[value]);
        }
        assignment(ast, target, value)
    }
}
