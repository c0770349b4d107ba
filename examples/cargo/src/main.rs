//! Uses shaders that `build.rs` cooked. The program itself does not link glkiln.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders/shaders.rs"));
}

use shaders::{Target, glow};

fn main() {
    let shader = glow::find(glow::Variant { pulse: true }, Target::Spirv).expect("this variant is cooked");
    let uniforms = glow::Glow { color: [1.0, 0.5, 0.0], time: 2.0, ..glow::Glow::ZERO };
    println!("fragment stage: {} bytes", shader.fragment.map_or(0, <[u8]>::len));
    println!("upload {} bytes to binding {}", size_of_val(&uniforms), glow::spirv::GLOW_BINDING);
}
