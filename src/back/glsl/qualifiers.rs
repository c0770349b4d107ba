//! Qualifiers, in the one order that every version accepts, and default precisions.

use super::Writer;
use crate::ast::{Ast, UnitId, VariableFlags};
use crate::back::text::Level;
use crate::language::{Feature, LayoutKey, Stage};
use crate::types::{
    Class, Dim, Direction, Opaque, Precision, QualifierFlags, Qualifiers, Scalar, SizeId, Storage, Type,
};

const BEFORE_LAYOUT: [(QualifierFlags, &str); 2] =
    [(QualifierFlags::PRECISE, "precise"), (QualifierFlags::INVARIANT, "invariant")];

const AFTER_LAYOUT: [(QualifierFlags, &str); 24] = [
    (QualifierFlags::PER_PRIMITIVE, "perprimitiveEXT"),
    (QualifierFlags::BY_REFERENCE, "spirv_by_reference"),
    (QualifierFlags::LITERAL, "spirv_literal"),
    (QualifierFlags::SHADER_CALL_COHERENT, "shadercallcoherent"),
    (QualifierFlags::FLAT, "flat"),
    (QualifierFlags::SMOOTH, "smooth"),
    (QualifierFlags::NOPERSPECTIVE, "noperspective"),
    (QualifierFlags::PER_VERTEX, "pervertexEXT"),
    (QualifierFlags::CENTROID, "centroid"),
    (QualifierFlags::SAMPLE, "sample"),
    (QualifierFlags::PATCH, "patch"),
    (QualifierFlags::COHERENT, "coherent"),
    (QualifierFlags::DEVICE_COHERENT, "devicecoherent"),
    (QualifierFlags::QUEUE_FAMILY_COHERENT, "queuefamilycoherent"),
    (QualifierFlags::WORKGROUP_COHERENT, "workgroupcoherent"),
    (QualifierFlags::SUBGROUP_COHERENT, "subgroupcoherent"),
    (QualifierFlags::NONPRIVATE, "nonprivate"),
    (QualifierFlags::VOLATILE, "volatile"),
    (QualifierFlags::RESTRICT, "restrict"),
    (QualifierFlags::READONLY, "readonly"),
    (QualifierFlags::WRITEONLY, "writeonly"),
    (QualifierFlags::NONUNIFORM, "nonuniformEXT"),
    (QualifierFlags::SUBROUTINE, "subroutine"),
    (QualifierFlags::CONST, "const"),
];

/// What a declaration with no precision qualifier gets in the output.
#[derive(Clone, Copy)]
pub(super) struct DefaultPrecisions {
    float: Precision,
    int: Precision,
    /// The highest that the stage has.
    full: Precision,
}

/// The highest precision that a unit may name.
pub(super) fn full_precision(ast: &Ast, unit: UnitId) -> Precision {
    let limited = ast.options.no_highp && ast[unit].stage == Stage::Fragment && ast[unit].language.is_es();
    if limited { Precision::Medium } else { Precision::High }
}

impl DefaultPrecisions {
    /// An ES fragment stage takes whichever of `highp` and `mediump` saves more qualifiers.
    pub fn choose(ast: &Ast, unit: UnitId) -> DefaultPrecisions {
        let full = full_precision(ast, unit);
        if !ast[unit].language.is_es() || ast[unit].stage != Stage::Fragment {
            return DefaultPrecisions { float: full, int: full, full };
        }
        let (mut floats, mut ints) = (0, 0);
        for variable in ast.all_declared(ast[unit].root) {
            let vote =
                ast[variable].qualifiers.precision.map_or(1, |precision| [0, -1, 1][precision as usize]);
            match ast.types.innermost(ast.type_of(variable)).scalar() {
                Some(Scalar::Float) => floats += vote,
                Some(Scalar::Int | Scalar::Uint) => ints += vote,
                _ => {}
            }
        }
        let winner = |votes: i32| if votes > 0 { full } else { Precision::Medium };
        DefaultPrecisions { float: winner(floats), int: winner(if ints == 0 { floats } else { ints }), full }
    }
}

impl Writer<'_> {
    pub(super) fn precision_statements(&mut self) {
        if !self.unit.language.is_es() || self.unit.stage != Stage::Fragment {
            return;
        }
        let DefaultPrecisions { float, int, .. } = self.precisions;
        let statements = [(float, "float;"), (int, "int;")];
        for (precision, ty) in &statements[..if int == Precision::Medium { 1 } else { 2 }] {
            self.out.word("precision");
            self.out.word(precision.keyword());
            self.out.push(ty);
            self.out.end_line();
        }
    }

    /// Writes a precision qualifier, unless the declaration would have that precision without it.
    pub(super) fn precision(&mut self, precision: Option<Precision>, ty: Type) {
        let language = &self.unit.language;
        if !language.is_es() && !language.is_vulkan() {
            return;
        }
        let default = match self.ast.types.innermost(ty) {
            Type::Opaque(
                Opaque::AtomicCounter | Opaque::AccelerationStructure | Opaque::RayQuery | Opaque::HitObject,
            ) => return,
            Type::Opaque(_) if !language.is_es() => Some(Precision::High),
            Type::Opaque(Opaque::Sampler(image))
                if matches!(image.dim, Dim::D2 | Dim::Cube | Dim::External)
                    && image.scalar == Scalar::Float
                    && !(image.arrayed || image.multisampled || image.shadow) =>
            {
                Some(Precision::Low)
            }
            Type::Opaque(_) => None,
            other => match other.scalar() {
                Some(Scalar::Float) => Some(self.precisions.float),
                Some(Scalar::Int | Scalar::Uint) => Some(self.precisions.int),
                _ => return,
            },
        };
        let precision = precision.unwrap_or(self.precisions.full);
        if Some(precision) != default {
            self.out.word(precision.keyword());
        }
    }

    /// All qualifiers but precision.
    pub(super) fn qualifiers(&mut self, qualifiers: &Qualifiers, flags: VariableFlags) {
        let language = &self.unit.language;
        let mut keywords = qualifiers.flags;
        // From ES 3.00 on, only the output's end of a varying may say so.
        if qualifiers.storage == Storage::In && language.is_es() && language.version.number >= 300 {
            keywords -= QualifierFlags::INVARIANT;
        }
        // A host of OpenGL binds by name what the source did not place. Vulkan has no names.
        let assigned = if language.is_vulkan() { VariableFlags::empty() } else { flags };
        let layout = qualifiers.layout.iter().filter(|(key, _)| match key {
            LayoutKey::Intrinsic => false,
            LayoutKey::Location => !assigned.contains(VariableFlags::ASSIGNED_LOCATION),
            LayoutKey::Set | LayoutKey::Binding => !assigned.contains(VariableFlags::ASSIGNED_BINDING),
            _ => true,
        });
        for index in qualifiers.layout.intrinsics() {
            self.intrinsic(index);
            self.out.char(' ');
        }
        self.keywords(keywords, &BEFORE_LAYOUT);
        let has_layout = self.layout(layout);
        self.keywords(keywords, &AFTER_LAYOUT);
        // The extensions that bring `layout` to old versions bring `in` and `out` with it.
        let is_old = || !has_layout && !Feature::InOut.is_in(language);
        let keyword = match (qualifiers.storage, self.unit.stage) {
            (Storage::Local | Storage::Global | Storage::Parameter(Direction::In), _) => "",
            (Storage::Parameter(_), _) if qualifiers.has(QualifierFlags::BY_REFERENCE) => "",
            (Storage::Special(Class::Intrinsic), _) => "",
            (Storage::Special(class), _) => return self.out.word(class.row().keyword),
            (Storage::Parameter(Direction::Out), _) => "out ",
            (Storage::Parameter(Direction::InOut), _) => "inout ",
            (Storage::Out, _) if qualifiers.has(QualifierFlags::FETCH) => "inout ",
            (Storage::In, Stage::Vertex) if is_old() => "attribute ",
            (Storage::In, Stage::Fragment) | (Storage::Out, Stage::Vertex) if is_old() => "varying ",
            (Storage::Out, Stage::Fragment) if is_old() && Feature::FragmentOutputs.is_in(language) => {
                "varying out "
            }
            (Storage::In, _) => "in ",
            (Storage::Out, _) => "out ",
            (Storage::Uniform, _) => "uniform ",
            (Storage::Buffer, _) => "buffer ",
            (Storage::Shared, _) => "shared ",
        };
        self.out.push(keyword);
    }

    fn keywords(&mut self, flags: QualifierFlags, table: &[(QualifierFlags, &str)]) {
        if !flags.is_empty() {
            table
                .iter()
                .filter(|(flag, _)| flags.contains(*flag))
                .for_each(|(_, keyword)| self.out.word(keyword));
        }
    }

    /// Returns whether there were any keys.
    pub(super) fn layout(&mut self, keys: impl Iterator<Item = (LayoutKey, u32)>) -> bool {
        let mut any = false;
        for (key, value) in keys {
            if std::mem::replace(&mut any, true) {
                self.out.comma()
            } else {
                self.out.push("layout(")
            }
            self.out.push(key.name());
            if key.takes_value() {
                self.out.infix("=");
                match key {
                    LayoutKey::HeapOffset => self.kept_expression(SizeId(value), Level::SELECT),
                    _ => self.out.number(value.into()),
                }
            }
        }
        if any {
            self.out.char(')');
            self.out.space();
        }
        any
    }
}
