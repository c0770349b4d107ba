//! Compiles one program for several targets, as an engine might when it loads a material.
//!
//! ```text
//! cargo run --example compile
//! ```

use glkiln::{Compiler, OutputOptions, Source, Target};

const MATERIAL: &str = "#version 450
layout(constant_id = 0) const bool use_fog = true;
uniform Camera { mat4 view_projection; vec3 fog_color; };

#pragma stage(vertex)
in vec3 position;
in vec3 albedo;
void main() {
    gl_Position = view_projection * vec4(position, 1.0);
    out float depth = gl_Position.w;
}

#pragma stage(fragment)
out vec4 color;
void main() {
    color = vec4(use_fog ? mix(fog_color, albedo, exp(-0.1 * depth)) : albedo, 1.0);
}
";

fn main() -> Result<(), glkiln::Error> {
    // Read and checked once, with its constants open.
    let program = Compiler::default().load(&[Source::new("material.glsl", MATERIAL)])?;
    let clear_day = program.specialize([("use_fog", "false")])?;

    for target in [Target::WebGl1, Target::Spirv] {
        let mut options = OutputOptions::new(target);
        options.reflect = true;
        let output = clear_day.compile(&options)?;
        for shader in output.shaders() {
            println!("// {} stage for {target}: {} bytes", shader.stage(), shader.bytes().len());
            println!("{}", shader.text().unwrap_or_default());
        }
        for block in output.reflection().iter().flat_map(|reflection| &reflection.blocks) {
            println!(
                "// block {}: {} bytes, binding {:?}\n",
                block.source_name, block.size, block.slot.binding
            );
        }
    }
    Ok(())
}
