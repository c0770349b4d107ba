//! Every built-in function and variable of the tables has a form in SPIR-V.

use std::fmt::Write;

use itertools::Itertools;

use crate::builtins::{BuiltinVariable, FunctionRow, Op, all_functions};
use crate::language::{Dialect, Extension, Language, Resources, Stage, Version};
use crate::source::Interner;
use crate::types::{Dim, Opaque, Scalar, Storage, Type, Types};
use crate::{Compiler, InputOptions, Optimization, OutputOptions, Source, Target, VulkanVersion};

/// Vulkan's GLSL 4.60 with every extension that it has, and the lines that ask for it.
fn widest_language() -> (Language, String) {
    let mut language = Language { dialect: Dialect::Vulkan, ..Language::new(Version::desktop(460)) };
    let mut text = "#version 460\n".to_owned();
    for extension in Extension::ALL.iter().copied().filter(|it| *it != Extension::ARB_compatibility) {
        if extension.is_supported(&language) {
            language.extensions.insert(extension);
            _ = writeln!(text, "#extension {} : enable", extension.name());
        }
    }
    (language, text)
}

/// What the compiler has against a stage of these declarations and statements, if anything.
fn fault(prelude: &str, stage: Stage, declarations: &str, statements: &str) -> Option<String> {
    let layouts = match stage {
        Stage::TessControl => "layout(vertices = 3) out;",
        Stage::TessEvaluation => "layout(triangles) in;",
        Stage::Geometry => "layout(points) in; layout(points, max_vertices = 1) out;",
        Stage::Compute => "layout(local_size_x = 4, derivative_group_linearKHR) in;",
        Stage::Task => "layout(local_size_x = 4, derivative_group_linearKHR) in;",
        Stage::Mesh => {
            "layout(local_size_x = 4, derivative_group_linearKHR) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;"
        }
        Stage::RayGeneration | Stage::ClosestHit | Stage::Miss => {
            "layout(location = 1) rayPayloadEXT int payload; layout(location = 1) callableDataEXT int data;
    layout(location = 1) hitObjectAttributeEXT int attributes;"
        }
        Stage::Callable => "layout(location = 1) callableDataEXT int data;",
        _ => "",
    };
    let text = format!("{prelude}{layouts}\n{declarations}void main() {{\n{statements}}}\n");
    let input = InputOptions { dialect: Some(Dialect::Vulkan), ..InputOptions::default() };
    let output = OutputOptions {
        vulkan_version: VulkanVersion::V1_2,
        optimization: Optimization::Off,
        missing_bindings: crate::MissingBindings::Assign,
        ..OutputOptions::new(Target::Spirv)
    };
    let name = format!("a.{}", stage.extension());
    Compiler::new(input).compile(&[Source::new(name, text)], &output).err().map(|error| error.to_string())
}

/// A call of each overload of a row, and the declarations of their arguments.
fn calls(row: &'static FunctionRow, language: &Language) -> (String, String) {
    let (mut types, names) = (Types::default(), Interner::default());
    let (mut declarations, mut statements, mut count) = (String::new(), String::new(), 0);
    for signature in row.signatures(&mut types) {
        let is_opengls = |ty: &Type| match ty {
            Type::Opaque(Opaque::AtomicCounter) => true,
            Type::Opaque(other) => other.image().is_some_and(|image| image.dim == Dim::Rect),
            _ => false,
        };
        let interpolates_halves =
            row.name.starts_with("interpolate") && signature.result.scalar() == Some(Scalar::Float16);
        if !signature.is_available(language)
            || interpolates_halves
            || signature.parameters.iter().any(is_opengls)
        {
            continue;
        }
        let parameters = &signature.parameters;
        let mut argument = |(index, ty): (usize, &Type)| {
            count += 1;
            let (spelled, name) = (types.display(*ty, &names), format!("a{count}"));
            let declaration = match *ty {
                Type::String => return "\"text\"".to_owned(),
                Type::Array(_) if row.op.lookup().is_some() => {
                    return format!("ivec2[]({})", ["ivec2(1)"; 4].join(", "));
                }
                _ if row.op.needs_constant(index, parameters, language) => {
                    return constant(row.op, index, parameters, &spelled.to_string());
                }
                Type::Opaque(Opaque::Attachment(_)) => {
                    format!("layout(location = {count}) tileImageEXT {spelled} {name};")
                }
                Type::Opaque(Opaque::RayQuery | Opaque::HitObject) => format!("{spelled} {name};"),
                Type::Opaque(Opaque::Image(image)) => {
                    let formats = [
                        (Scalar::Int, "r32i"),
                        (Scalar::Uint, "r32ui"),
                        (Scalar::Int64, "r64i"),
                        (Scalar::Uint64, "r64ui"),
                    ];
                    let format = formats.iter().find(|it| it.0 == image.scalar).map_or("r32f", |it| it.1);
                    format!("layout({format}) uniform {spelled} {name};")
                }
                Type::Opaque(Opaque::SubpassInput { .. }) => {
                    format!("layout(input_attachment_index = {count}) uniform {spelled} {name};")
                }
                Type::Opaque(_) => format!("uniform {spelled} {name};"),
                _ if row.op.is_memory_atomic() && index == 0 => {
                    format!("buffer B{count} {{ {spelled} {name}; }};")
                }
                _ if row.op.needs_variable(index) => {
                    format!("layout(location = {count}) in {spelled} {name};")
                }
                _ => format!("{spelled} {name};"),
            };
            _ = writeln!(declarations, "{declaration}");
            name
        };
        _ = writeln!(
            statements,
            "{}({});",
            row.name,
            parameters.iter().enumerate().map(&mut argument).join(", ")
        );
    }
    (declarations, statements)
}

/// Atomics are relaxed and of the device's scope, and barriers are of the work group.
fn constant(op: Op, index: usize, parameters: &[Type], ty: &str) -> String {
    let from_end = parameters.len() - index;
    let ordering = match op {
        Op::ControlBarrierArrive => 4,
        Op::ControlBarrierWait => 2,
        _ => 8,
    };
    let value = match op {
        Op::AtomicCompSwap | Op::ImageAtomicCompSwap => usize::from(from_end == 5),
        _ if op.is_memory_atomic() || op.is_image_atomic() => usize::from(from_end == 3),
        _ if op.name().contains("Barrier") => [0, ordering, 0x100, 2, 2][from_end],
        _ => 1,
    };
    format!("{ty}({value})")
}

#[test]
fn every_function_is_written() {
    let (language, prelude) = widest_language();
    let (mut rows, mut faults) = (0, Vec::new());
    // The cases in `tests/cases/vulkan` have those whose rule is their own, and the statements among them.
    let is_plain = |row: &&FunctionRow| {
        !row.op.flags().contains(crate::builtins::OpFlags::OWN_RULE)
            && !["spirv_instruction", "terminateRayEXT", "ignoreIntersectionEXT"].contains(&row.name)
    };
    for row in
        all_functions().filter(is_plain).filter(|row| !matches!(row.op, Op::Nonuniform | Op::DebugPrintf))
    {
        let (declarations, statements) = calls(row, &language);
        let stage = Stage::all().sorted_by_key(|stage| !stage.needs_vulkan()).rfind(|stage| {
            row.stages.contains(*stage)
                && (*stage != Stage::Compute
                    || !row.stages.contains(Stage::Fragment)
                    || row.name.contains("Barrier"))
        });
        if let Some(stage) = stage.filter(|_| !statements.is_empty() && !row.name.contains("Interlock")) {
            rows += 1;
            faults.extend(fault(&prelude, stage, &declarations, &statements));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(rows > 400, "only {rows} rows were tried");
}

#[test]
fn every_variable_is_written() {
    let (language, prelude) = widest_language();
    let (mut types, mut names) = (Types::default(), Interner::default());
    for stage in Stage::all() {
        let exists =
            |variable: &BuiltinVariable| variable.availability(stage).is_some_and(|it| it.allows(&language));
        let statement = |variable: BuiltinVariable| {
            let made =
                variable.instantiate(stage, &language, &Resources::default(), &mut types, &mut names)?;
            let (path, ty) = match types.innermost(made.ty) {
                _ if variable.name() == "gl_MeshPrimitivesEXT" => ("[0].gl_Layer".to_owned(), Type::INT),
                Type::Struct(_) => ("[0].gl_PointSize".to_owned(), Type::FLOAT),
                element if made.ty.is_array() => ("[0]".to_owned(), element),
                ty => (String::new(), ty),
            };
            let (name, ty) = (variable.name(), types.display(ty, &names));
            let writes = made.qualifiers.storage == Storage::Out && variable != BuiltinVariable::Out;
            Some(if writes {
                format!("{name}{path} = {ty}(1);\n")
            } else {
                format!("{{ {ty} x = {name}{path}; }}\n")
            })
        };
        // A mesh stage makes one kind of primitive.
        let is_other_kind =
            |it: &BuiltinVariable| it.name().contains("PointIndices") || it.name().contains("LineIndices");
        let statements: String = BuiltinVariable::all()
            .filter(exists)
            .filter(|it| !is_other_kind(it))
            .filter_map(statement)
            .collect();
        assert_eq!(fault(&prelude, stage, "", &statements), None);
    }
}
