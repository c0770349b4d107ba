use std::collections::HashSet;

use super::*;
use crate::language::{Extension, Language, Resources, Stage, Version};
use crate::source::Interner;
use crate::types::{Dim, Image, Opaque, Scalar, Type, Types};

fn overloads(name: &str, language: &Language) -> Vec<String> {
    let (mut types, names) = (Types::default(), Interner::default());
    let rows = functions_named(name).filter(|row| row.stages.contains(Stage::Fragment));
    let signatures: Vec<_> = rows.flat_map(|row| row.signatures(&mut types)).collect();
    let text = |ty: &Type| types.display(*ty, &names).to_string();
    (signatures.iter())
        .filter(|it| it.is_available(language))
        .map(|it| {
            format!("{}({})", text(&it.result), it.parameters.iter().map(text).collect::<Vec<_>>().join(", "))
        })
        .collect()
}

#[test]
fn every_operation_has_a_row_under_its_own_name() {
    for op in Op::ALL {
        assert!(functions_named(op.name()).any(|row| row.op == *op), "{op:?}");
    }
}

#[test]
fn both_quick_searches_find_every_overload() {
    let mut types = Types::default();
    for row in all_functions() {
        let signatures = row.signatures(&mut types);
        assert!(!signatures.is_empty(), "{row:?}");
        for expected in signatures {
            let found = row.exact(&expected.parameters, &types).map(|found| found.result);
            assert_eq!(found, Some(expected.result), "{expected:?}");
            assert!(
                row.candidates(&expected.parameters, &types).any(|it| it.parameters == expected.parameters)
            );
        }
    }
}

#[test]
fn no_stage_has_an_overload_twice() {
    let (mut types, mut seen) = (Types::default(), HashSet::new());
    // A shader cannot name the two that stand for its own instructions.
    for row in all_functions().filter(|row| row.name != "spirv_instruction") {
        for signature in row.signatures(&mut types) {
            for stage in Stage::all().filter(|stage| row.stages.contains(*stage)) {
                assert!(seen.insert((row.name, stage, signature.parameters.clone())), "{signature:?}");
            }
        }
    }
}

#[test]
fn overloads_are_those_of_the_specification() {
    let es100 = Language::new(Version::es(100));
    assert_eq!(
        overloads("texture2DProj", &es100),
        [
            "vec4(sampler2D, vec3)",
            "vec4(sampler2D, vec4)",
            "vec4(sampler2D, vec3, float)",
            "vec4(sampler2D, vec4, float)"
        ]
    );
    assert_eq!(overloads("texture2DLod", &es100), [""; 0]);
    assert_eq!(
        overloads("matrixCompMult", &es100),
        ["mat2(mat2, mat2)", "mat3(mat3, mat3)", "mat4(mat4, mat4)"]
    );
    let deprecated = overloads("texture2D", &Language::new(Version::desktop(330)));
    assert_eq!(deprecated, ["vec4(sampler2D, vec2)", "vec4(sampler2D, vec2, float)"]);
    let core = Language::new(Version::desktop(460));
    for (name, overload) in [
        ("outerProduct", "mat2x3(vec3, vec2)"),
        ("transpose", "dmat3x2(dmat2x3)"),
        ("texture", "float(sampler1DShadow, vec3)"),
        ("texture", "float(samplerCubeArrayShadow, vec4, float)"),
        ("textureProj", "float(sampler1DShadow, vec4, float)"),
        ("textureGatherOffsets", "vec4(sampler2DArrayShadow, vec3, float, ivec2[4])"),
        ("textureSize", "ivec3(usamplerCubeArray, int)"),
        ("texelFetch", "ivec4(isampler2DMSArray, ivec3, int)"),
        ("imageAtomicCompSwap", "uint(uimage2DMS, ivec2, int, uint, uint)"),
        ("imageStore", "void(imageCubeArray, ivec3, vec4)"),
    ] {
        assert!(overloads(name, &core).iter().any(|it| it == overload), "{name}: {overload}");
    }
}

#[test]
fn a_target_spells_a_lookup_in_its_own_way() {
    let arguments =
        [Type::Opaque(Opaque::Sampler(Image::new(Scalar::Float, Dim::D2))), Type::VEC2, Type::FLOAT];
    let spell = |version, stage, extension: Option<Extension>| {
        let mut language = Language::new(version);
        language.extensions.extend(extension);
        spelling(Op::TextureLod, &arguments, &Types::default(), &language, stage).map(|found| found.row.name)
    };
    let lod = Some(Extension::EXT_shader_texture_lod);
    assert_eq!(spell(Version::desktop(130), Stage::Fragment, None), Some("textureLod"));
    assert_eq!(spell(Version::es(100), Stage::Vertex, lod), Some("texture2DLod"));
    assert_eq!(spell(Version::es(100), Stage::Fragment, lod), Some("texture2DLodEXT"));
    assert_eq!(spell(Version::es(100), Stage::Fragment, None), None);
}

#[test]
fn every_variable_is_found_by_name_and_can_be_declared() {
    let (mut types, mut names, language) = (Types::default(), Interner::default(), Language::default());
    for variable in BuiltinVariable::all() {
        assert_eq!(BuiltinVariable::from_name(variable.name()), Some(variable));
        let mut declare =
            |stage| variable.instantiate(stage, &language, &Resources::default(), &mut types, &mut names);
        let instance = Stage::all().find_map(&mut declare).expect("some stage has it");
        assert!(instance.value.is_some() || !variable.name().starts_with("gl_Max"), "{variable:?}");
    }
}
