//! Declares the varyings that the compatibility profile has built in.
//!
//! ```glsl
//! gl_FrontColor = paint;                            // before
//! gl_TexCoord[2] = uv;
//!
//! ff_FrontColor = paint;                            // after
//! ff_TexCoord2 = uv;
//! ff_FrontColor = clamp(ff_FrontColor, 0.0, 1.0);
//! ```
//!
//! Each set of coordinates is a varying of its own, so that stages that are compiled apart agree. Back colours
//! and `gl_ClipVertex` take effect through state, which becomes uniforms.

use smallvec::SmallVec;

use super::fixed_function_state::is_fixed_function;
use super::standin_name;
use crate::interface::Purpose;
use crate::lower::prelude::*;
use crate::support::Order;

use BuiltinVariable::*;

/// A built-in, and for `gl_TexCoord` which set.
type Slot = (BuiltinVariable, Option<u32>);

const COLORS: [BuiltinVariable; 4] = [FrontColor, BackColor, FrontSecondaryColor, BackSecondaryColor];

struct Varyings<'a, 'b> {
    to: &'a mut Converter<'b>,
    declared: Vec<(UnitId, Storage, Slot, VarId)>,
}

pub(crate) fn declare_varyings(ast: &mut Ast, to: &mut Converter<'_>) -> Changes {
    let mut varyings = Varyings { to, declared: Vec::new() };
    let mut changes = Changes::empty();
    for unit in ast.unit_ids() {
        for old in ast[unit].builtins.clone() {
            let (stage, storage) = (ast[unit].stage, ast[old].qualifiers.storage);
            match ast[old].builtin {
                Some(In | Out) => varyings.convert_members(ast, unit, old),
                Some(builtin) if is_varying(stage, storage) && is_fixed_function(builtin, stage) => {
                    varyings.convert(ast, unit, old, builtin);
                    remove_global(ast, unit, old);
                }
                _ => continue,
            }
            changes = Changes::VARIABLES;
        }
        varyings.declare_in_producer(ast, unit);
    }
    if let Some(unit) = last_before_raster(ast) {
        varyings.clamp_colors(ast, unit);
    }
    changes | changed_if(!varyings.declared.is_empty(), Changes::INTERFACE | Changes::VARIABLES)
}

impl Varyings<'_, '_> {
    fn find(&self, unit: UnitId, storage: Storage, slot: Slot) -> Option<VarId> {
        self.declared.iter().find(|it| (it.0, it.1, it.2) == (unit, storage, slot)).map(|it| it.3)
    }

    /// The variable for a slot. `vertices` is the size of `gl_in` or `gl_out`, if it was a member of that.
    fn get(
        &mut self,
        ast: &mut Ast,
        unit: UnitId,
        like: &Qualifiers,
        slot: Slot,
        vertices: Option<ArraySize>,
    ) -> VarId {
        if let Some(variable) = self.find(unit, like.storage, slot) {
            return variable;
        }
        let reader = match (like.storage, ast.units.get(unit.0 as usize + 1)) {
            (Storage::In, _) => ast[unit].stage,
            (_, Some(next)) => next.stage,
            _ if ast[unit].stage == Stage::TessControl => Stage::TessEvaluation,
            _ => Stage::Fragment,
        };
        let (mut wish, mut source_name) = (standin_name(slot.0.name()), slot.0.name().to_owned());
        if let Some(set) = slot.1 {
            (wish, source_name) = (format!("{wish}{set}"), format!("{source_name}[{set}]"));
        }
        if reader != Stage::Fragment {
            wish = format!("{wish}_{}", reader.extension());
        }
        let name = self.to.interface_name(ast, &wish, &wish);
        let element = if slot.0 == FogFragCoord { Type::FLOAT } else { Type::VEC4 };
        let ty = vertices.map_or(element, |size| ast.types.array(element, size));
        let variable = add_global(ast, unit, name, ty, like.clone(), Origin::NONE);
        ast[variable].flags.set(VariableFlags::SIZED_BY_STAGE, vertices.is_some());
        self.to.record.note(variable).source_name = Some(source_name);
        self.declared.push((unit, like.storage, slot, variable));
        variable
    }

    fn convert(&mut self, ast: &mut Ast, unit: UnitId, old: VarId, builtin: BuiltinVariable) {
        let like = ast[old].qualifiers.clone();
        match builtin {
            _ if ast[old].uses.is_empty() => {}
            TexCoord => self.convert_coordinates(ast, unit, old),
            Color => self.convert_color(ast, unit, old, FrontColor, BackColor),
            SecondaryColor => self.convert_color(ast, unit, old, FrontSecondaryColor, BackSecondaryColor),
            ClipVertex if last_before_raster(ast) == Some(unit) => clip_by_distance(ast, unit, old),
            _ => {
                let new = self.get(ast, unit, &like, (builtin, None), None);
                ast.redirect_uses(old, new);
            }
        }
    }

    fn convert_coordinates(&mut self, ast: &mut Ast, unit: UnitId, old: VarId) {
        let like = ast[old].qualifiers.clone();
        let elements: Option<Vec<(u32, ExprId)>> =
            ast.uses(old).map(|used| constant_index(ast, used).zip(ast.parent_expr(used))).collect();
        if let Some(mut elements) = elements {
            elements.order_by_key(|element| element.0);
            for (set, element) in elements {
                let new = self.get(ast, unit, &like, (TexCoord, Some(set)), None);
                ast.rewrite_expr(element, ExprKind::Variable(new), &[]);
            }
            return;
        }
        let count = ast.types.length(ast.type_of(old)).unwrap_or(0);
        let sets: Vec<VarId> =
            (0..count).map(|set| self.get(ast, unit, &like, (TexCoord, Some(set)), None)).collect();
        let array = private_copy(ast, unit, old, "coordinates");
        let copies = |ast: &mut Ast| -> Vec<StmtId> {
            let copy = |(set, varying): (u32, &VarId)| {
                let (base, varying) = (read(ast, array), read(ast, *varying));
                let element = ast.element(base, set);
                if like.storage == Storage::In {
                    assignment(ast, element, varying)
                } else {
                    assignment(ast, varying, element)
                }
            };
            (0..).zip(&sets).map(copy).collect()
        };
        if like.storage == Storage::In {
            let statements = copies(ast);
            at_entry(ast, unit, &statements);
        } else {
            at_exit(ast, unit, copies);
        }
    }

    /// The back colour is used only while `GL_VERTEX_PROGRAM_TWO_SIDE` is on, which by default it is not.
    fn convert_color(
        &mut self,
        ast: &mut Ast,
        unit: UnitId,
        old: VarId,
        front: BuiltinVariable,
        back: BuiltinVariable,
    ) {
        let like = ast[old].qualifiers.clone();
        let front = self.get(ast, unit, &like, (front, None), None);
        let has_back =
            last_before_raster(ast).is_some_and(|last| self.find(last, Storage::Out, (back, None)).is_some());
        let Some(facing) = has_back.then(|| ast.builtin_variable(unit, FrontFacing)).flatten() else {
            return ast.redirect_uses(old, front);
        };
        let back = self.get(ast, unit, &like, (back, None), None);
        let name = self.to.interface_name(ast, "ff_TwoSide", "ff_TwoSide");
        let known = ast.globals(unit).find(|global| ast[*global].name == name);
        let two_side = known.unwrap_or_else(|| {
            add_global(ast, unit, name, Type::BOOL, Qualifiers::new(Storage::Uniform), Origin::NONE)
        });
        let note = self.to.record.note(two_side);
        (note.source_name, note.purpose) =
            (Some("GL_VERTEX_PROGRAM_TWO_SIDE".to_owned()), Some(Purpose::FixedFunction));
        for used in ast.uses(old).collect::<Vec<ExprId>>() {
            let [two_side, facing, front, back] =
                [two_side, facing, front, back].map(|it| ast.variable(it, ast[used].origin));
            let away = ast.unary(UnaryOp::Not, facing);
            let shows_back = ast.binary(BinaryOp::And, two_side, away);
            ast.rewrite_expr(used, ExprKind::Select, &[shows_back, back, front]);
        }
    }

    /// `gl_in[i].gl_FrontColor` becomes `ff_FrontColor_geom[i]`.
    fn convert_members(&mut self, ast: &mut Ast, unit: UnitId, array: VarId) {
        let Some((Type::Struct(block), vertices)) = ast.types.as_array(ast.type_of(array)) else { return };
        for used in ast.uses(array).collect::<Vec<ExprId>>() {
            let Some(vertex) = ast.parent_expr(used) else { continue };
            let Some(mut whole) = ast.parent_expr(vertex) else { continue };
            let ExprKind::Field(index) = ast[whole].kind else { continue };
            let member = &ast.types[block].members[index as usize];
            let builtin = BuiltinVariable::from_name(&ast.names[member.name]);
            let Some(builtin) = builtin.filter(|it| is_fixed_function(*it, Stage::Geometry)) else {
                continue;
            };
            let like = Qualifiers { storage: ast[array].qualifiers.storage, ..member.qualifiers.clone() };
            let set = constant_index(ast, whole);
            if builtin == TexCoord {
                let Some(element) = set.and(ast.parent_expr(whole)) else { continue };
                whole = element;
            }
            let new =
                self.get(ast, unit, &like, (builtin, set.filter(|_| builtin == TexCoord)), Some(vertices));
            ast.replace_expr(whole, vertex);
            change_kind(ast, used, ExprKind::Variable(new));
        }
    }

    /// A stage may read a built-in that the one before never wrote, but not a varying that it never declared.
    fn declare_in_producer(&mut self, ast: &mut Ast, unit: UnitId) {
        let Some(producer) = unit.0.checked_sub(1).map(UnitId) else { return };
        let inputs = self.declared.iter().filter(|it| (it.0, it.1) == (unit, Storage::In));
        for (slot, input) in inputs.map(|it| (it.2, it.3)).collect::<SmallVec<[(Slot, VarId); 8]>>() {
            let like = Qualifiers { storage: Storage::Out, ..ast[input].qualifiers.clone() };
            let vertices = ast[producer].output_layout.get(LayoutKey::Vertices).map(ArraySize::Known);
            self.get(ast, producer, &like, slot, vertices);
        }
    }

    fn clamp_colors(&self, ast: &mut Ast, unit: UnitId) {
        let colors = COLORS.iter().filter_map(|color| self.find(unit, Storage::Out, (*color, None)));
        let written: Vec<VarId> = colors.filter(|color| !ast[*color].uses.is_empty()).collect();
        if written.is_empty() {
            return;
        }
        at_exit(ast, unit, |ast| {
            let clamp = |color: &VarId| {
                let arguments = [read(ast, *color), float(ast, 0.0), float(ast, 1.0)];
                let clamped = ast.builtin(Op::Clamp, &arguments);
                ast.store(*color, clamped)
            };
            written.iter().map(clamp).collect()
        });
    }
}

/// The bits that enable clip planes also enable clip distances.
fn clip_by_distance(ast: &mut Ast, unit: UnitId, clip_vertex: VarId) {
    let origin = ast.uses(clip_vertex).next().map_or(Origin::NONE, |first| ast[first].origin);
    let vertex = private_copy(ast, unit, clip_vertex, "clip_vertex");
    let [Some(planes), Some(distances)] = [ClipPlane, ClipDistance].map(|it| ast.builtin_variable(unit, it))
    else {
        return;
    };
    let count = ast.types.length(ast.type_of(planes)).unwrap_or(0);
    let ty = ast.types.array(Type::FLOAT, ArraySize::Known(count));
    ast.retype_variable(distances, ty);
    at_exit(ast, unit, |ast| {
        let measure = |index| {
            let [distances, planes, vertex] = [distances, planes, vertex].map(|it| ast.variable(it, origin));
            let (target, plane) = (ast.element(distances, index), ast.element(planes, index));
            let distance = ast.builtin(Op::Dot, &[vertex, plane]);
            assignment(ast, target, distance)
        };
        (0..count).map(measure).collect()
    });
}
