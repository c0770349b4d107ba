//! A program of the shaderc crate's, which `tests/drivers/c_libraries.py` links to the stand-in.

use shaderc::{CompileOptions, Compiler, Limit, ResolvedInclude, ShaderKind, SourceLanguage};

const SOURCE: &str = "#version 450
#include \"tint.h\"
layout(location = 0) out vec4 color;
void main() { color = tint * gl_MaxDrawBuffers; }";

fn main() -> shaderc::Result<()> {
    let (compiler, mut options) = (Compiler::new()?, CompileOptions::new()?);
    options.add_macro_definition("LEVEL", Some("0.25"));
    options.set_limit(Limit::MaxDrawBuffers, 3);
    options.set_optimization_level(shaderc::OptimizationLevel::Performance);
    options.set_include_callback(|name, _, _, depth| match (name, depth) {
        ("tint.h", 1) => Ok(ResolvedInclude { resolved_name: "lib/tint.h".into(), content: "const vec4 tint = vec4(LEVEL);".into() }),
        _ => Err(format!("we have no {name}")),
    });
    let compile = |text, options: &CompileOptions<'_>| compiler.compile_into_spirv(text, ShaderKind::Fragment, "a", "main", Some(options));
    assert!(compile(SOURCE, &options)?.as_binary().contains(&0.75f32.to_bits()));
    let assembly = compiler.compile_into_spirv_assembly(SOURCE, ShaderKind::Fragment, "a", "main", Some(&options))?;
    assert!(assembly.as_text().contains("OpEntryPoint Fragment"));
    assert!(compiler.preprocess(SOURCE, "a", "main", Some(&options))?.as_text().contains("vec4(0.25)"));

    let refusal = |text, options: &CompileOptions<'_>| compile(text, options).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(refusal("#version 450\n#include <absent.h>", &options).contains("we have no absent.h"));
    options.set_source_language(SourceLanguage::HLSL);
    assert!(refusal(SOURCE, &options).contains("glkiln does not compile HLSL"));
    assert_eq!(shaderc::parse_version_profile("310es")?, (310, shaderc::GlslProfile::Es));
    Ok(())
}
