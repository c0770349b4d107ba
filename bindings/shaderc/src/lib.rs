//! shaderc's C interface, over glkiln. A program keeps shaderc's own headers, which have the rules for pointers.

#![allow(clippy::missing_safety_doc)]

mod includes;
mod limits;
mod options;
mod result;

use std::ffi::{CStr, c_char, c_int, c_uint};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;
use std::sync::Arc;

use glkiln::{Compiler, Source, SourceText, Stage, Version};
use options::Options;
use result::{Outcome, Status};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Binary,
    Assembly,
    Preprocessed,
}

/// The stage of a `shaderc_shader_kind`, and whether it is only the default for a source that names none.
fn stage_of(kind: c_int) -> Option<(Stage, bool)> {
    use Stage::*;
    let groups: [(c_int, c_int, &[Stage]); 3] = [
        (0, 7, &[Vertex, Fragment, Compute, Geometry, TessControl, TessEvaluation]),
        (14, 20, &[RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable]),
        (26, 28, &[Task, Mesh]),
    ];
    groups.iter().find_map(|(forced, default, stages)| {
        let at = |first: &c_int| stages.get(usize::try_from(kind.checked_sub(*first)?).ok()?).copied();
        at(forced).map(|stage| (stage, false)).or(at(default).map(|stage| (stage, true)))
    })
}

unsafe fn bytes<'a>(text: *const c_char, length: usize) -> &'a [u8] {
    if text.is_null() { &[] } else { unsafe { slice::from_raw_parts(text.cast(), length) } }
}

fn compile(text: SourceText, kind: c_int, options: &Options, form: Form) -> Outcome {
    let (input, output) = match options.settled() {
        Ok(settled) => settled,
        Err(lacking) => return Outcome::refusal(Status::CompilationError, &text.name, lacking),
    };
    let compiler = Compiler::new(input).with_loader(Arc::new(options.includes.clone()));
    let name = text.name.clone();
    let stage = stage_of(kind).filter(|(_, is_default)| !(*is_default && text.text.contains("shader_stage")));
    let source = stage.into_iter().fold(Source::from(text), |source, (stage, _)| source.with_stage(stage));
    if form == Form::Preprocessed {
        return compiler
            .preprocess(&source, output.target)
            .map_or_else(Outcome::failure, |text| Outcome::new(text.as_bytes(), &[]));
    }
    let output = match compiler.compile(&[source], &output) {
        Ok(output) => output,
        Err(error) => return Outcome::failure(error),
    };
    match (output.shaders(), form) {
        ([shader], Form::Binary) => Outcome::new(shader.bytes(), output.warnings()),
        ([shader], _) => match shader.disassembly() {
            Some(text) => Outcome::new(text.as_bytes(), output.warnings()),
            None => Outcome::refusal(
                Status::CompilationError,
                &name,
                "glkiln cannot write this module as assembly text",
            ),
        },
        _ => Outcome::refusal(Status::InvalidStage, &name, "the source has several stages"),
    }
}

macro_rules! compile_into {
    ($($function:ident => $form:expr),*) => {$(
        /// The entry point's name is for HLSL. GLSL's is always `main`.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(
            _compiler: *const u8,
            text: *const c_char,
            length: usize,
            kind: c_int,
            name: *const c_char,
            _entry_point: *const c_char,
            options: *const Options,
        ) -> *mut Outcome {
            let work = || {
                if name.is_null() {
                    return Outcome::refusal(Status::CompilationError, "shader", "the name of the input file is null");
                }
                let text = unsafe { SourceText::from_bytes(CStr::from_ptr(name).to_string_lossy(), bytes(text, length)) };
                compile(text, kind, unsafe { options.as_ref() }.unwrap_or(&Options::default()), $form)
            };
            let failed = |_| Outcome::refusal(Status::InternalError, "shader", "glkiln failed: please report it");
            Box::into_raw(Box::new(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failed)))
        }
    )*};
}

compile_into!(
    shaderc_compile_into_spv => Form::Binary,
    shaderc_compile_into_spv_assembly => Form::Assembly,
    shaderc_compile_into_preprocessed_text => Form::Preprocessed
);

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_assemble_into_spv(
    _: *const u8,
    _: *const c_char,
    _: usize,
    _: *const Options,
) -> *mut Outcome {
    Box::into_raw(Box::new(Outcome::refusal(
        Status::InvalidAssembly,
        "shader",
        "glkiln does not assemble SPIR-V: use spirv-as",
    )))
}

/// A compiler holds nothing, but a caller takes null for a failure.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> *const u8 {
    &0
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(_: *const u8) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_get_spv_version(
    version: Option<&mut c_uint>,
    revision: Option<&mut c_uint>,
) {
    version.into_iter().for_each(|version| *version = 0x10600);
    revision.into_iter().for_each(|revision| *revision = 1);
}

/// By the number of a `shaderc_profile`.
const PROFILES: [&str; 4] = ["", "core", "compatibility", "es"];

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: Option<&mut c_int>,
    profile: Option<&mut c_int>,
) -> bool {
    let parse = || {
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })?.to_str().ok()?;
        let (number, word) =
            text.split_at_checked(3).filter(|(number, _)| number.parse::<Version>().is_ok())?;
        (*version?, *profile?) =
            (number.parse().ok()?, PROFILES.iter().position(|known| *known == word)? as c_int);
        Some(())
    };
    parse().is_some()
}
