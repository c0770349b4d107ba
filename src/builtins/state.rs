//! The structs in which OpenGL shows its state to shaders.

use super::vocabulary::*;
use crate::language::Dialect::OpenGl;
use crate::language::{Availability, Language};
use crate::source::{Interner, Origin};
use crate::types::{Member, Precision, Qualifiers, Struct, StructId, Type, Types};

pub(super) struct StateStruct {
    name: &'static str,
    availability: Availability,
    /// Runs of members of one type.
    members: &'static [(Type, &'static [&'static str])],
}

macro_rules! structs {
    ($($constant:ident = $name:ident in $availability:expr => { $($ty:ident $($member:ident),+;)+ })*) => {
        $(pub(super) static $constant: StateStruct = StateStruct {
            name: stringify!($name),
            availability: $availability,
            members: &[$(($ty, &[$(stringify!($member)),+])),+],
        };)*

        static STRUCTS: &[&StateStruct] = &[$(&$constant),*];
    };
}

structs! {
    DEPTH_RANGE = gl_DepthRangeParameters in ALWAYS.only(OpenGl) => { FLOAT near, far, diff; }
    POINT = gl_PointParameters in FIXED_FUNCTION => {
        FLOAT size, sizeMin, sizeMax, fadeThresholdSize;
        FLOAT distanceConstantAttenuation, distanceLinearAttenuation, distanceQuadraticAttenuation;
    }
    MATERIAL = gl_MaterialParameters in FIXED_FUNCTION => {
        VEC4 emission, ambient, diffuse, specular;
        FLOAT shininess;
    }
    LIGHT_SOURCE = gl_LightSourceParameters in FIXED_FUNCTION => {
        VEC4 ambient, diffuse, specular, position, halfVector;
        VEC3 spotDirection;
        FLOAT spotExponent, spotCutoff, spotCosCutoff;
        FLOAT constantAttenuation, linearAttenuation, quadraticAttenuation;
    }
    LIGHT_MODEL = gl_LightModelParameters in FIXED_FUNCTION => { VEC4 ambient; }
    LIGHT_MODEL_PRODUCTS = gl_LightModelProducts in FIXED_FUNCTION => { VEC4 sceneColor; }
    LIGHT_PRODUCTS = gl_LightProducts in FIXED_FUNCTION => { VEC4 ambient, diffuse, specular; }
    FOG = gl_FogParameters in FIXED_FUNCTION => { VEC4 color; FLOAT density, start, end, scale; }
}

impl StateStruct {
    /// The program's one type for this struct.
    pub(super) fn intern(&self, language: &Language, types: &mut Types, names: &mut Interner) -> Type {
        let name = names.intern(self.name);
        let mut ids = (0..types.struct_count() as u32).map(StructId);
        let known = ids.find(|id| types[*id].builtin && types[*id].name == name);
        Type::Struct(known.unwrap_or_else(|| {
            let precision = language.is_es().then_some(Precision::High);
            let members = (self.members.iter())
                .flat_map(|(ty, run)| run.iter().map(|name| (*ty, name)))
                .map(|(ty, name)| Member {
                    name: names.intern(name),
                    ty,
                    qualifiers: Qualifiers { precision, ..Qualifiers::default() },
                    origin: Origin::NONE,
                })
                .collect();
            types.add_struct(Struct { name, members, builtin: true, ..Struct::default() })
        }))
    }
}

/// The built-in struct of this name, such as `gl_LightSourceParameters`, if `language` has it.
pub(crate) fn struct_named(
    name: &str,
    language: &Language,
    types: &mut Types,
    names: &mut Interner,
) -> Option<Type> {
    let found = STRUCTS.iter().find(|known| known.name == name && known.availability.allows(language))?;
    Some(found.intern(language, types, names))
}
