//! Generated Rust is compiled and run. `tests/drivers/builds.py` does the same for C.

use std::process::Command;

use crate::common::{Project, Run};

/// The offsets are worked out from the specification's rules, not taken from reflection.
const MAIN: &str = r#"
mod shaders { include!("cooked/shaders.rs"); }
use shaders::{Target, my__layouts____ as layouts, type_};
use layouts::{Light, Particle, Particles, Scene, Variant};
use std::mem::offset_of;

fn main() {
    let variant = Variant { level: "9 /* \"??/ \\ é */", wide: false, scale: 2.5 };
    let text = layouts::find(variant, Target::Glsl450).unwrap().compute.unwrap();
    print!("{}", std::str::from_utf8(text).unwrap());
    assert!(layouts::find(Variant { wide: true, ..variant }, Target::Spirv).is_none());
    assert!(layouts::find(Variant { scale: 3.0, ..variant }, Target::Spirv).is_none());
    assert!(type_::find(type_::Variant {}, Target::Glsl450).is_none());

    let shader = type_::find(type_::Variant {}, Target::Spirv).unwrap();
    let module = shader.compute.unwrap();
    assert!(shader.vertex.is_none() && shader.reflection.contains("Particles"));
    assert_eq!((module.as_ptr() as usize % 4, &module[..4]), (0, &[3, 2, 0x23, 7][..]));
    assert_eq!((layouts::spirv::SCENE_BINDING, layouts::glsl450::PARTICLES_BINDING), (3, 5));

    let scene = Scene::ZERO;
    let _: ([[f32; 4]; 3], [[f32; 4]; 3], [[f32; 4]; 3]) = (scene.basis, scene.tall, scene.weights);
    let _: ([[[i32; 4]; 3]; 2], [f64; 2], u32) = (scene.grid, scene.wide, scene.self_);
    assert_eq!([offset_of!(Scene, eye), offset_of!(Scene, basis), offset_of!(Scene, tall)], [16, 32, 80]);
    assert_eq!([offset_of!(Scene, weights), offset_of!(Scene, self_), offset_of!(Scene, lights)], [128, 176, 192]);
    assert_eq!([offset_of!(Scene, grid), offset_of!(Scene, wide), offset_of!(Scene, auto_)], [288, 384, 480]);
    assert_eq!([offset_of!(Light, type_), offset_of!(Light, cone), size_of::<Light>()], [12, 16, 48]);
    assert_eq!([size_of::<Particle>(), size_of_val(&Particles::ZERO.counts)], [32, 12]);
    assert_eq!((layouts::spirv::PARTICLES_ITEMS_OFFSET, layouts::spirv::PARTICLES_ITEMS_STRIDE), (16, 32));
}
"#;

#[test]
fn generated_rust_compiles_and_runs() {
    let files = [
        ("kiln.toml", include_str!("layouts.toml")),
        ("layouts.comp", include_str!("layouts.comp")),
        ("main.rs", MAIN),
    ];
    let project = Project::new(files);
    project.run("cook").exits(0);
    let run =
        |command: &mut Command| Run::from(command.current_dir(project.path("")).output().unwrap()).exits(0);
    run(Command::new("rustc").args(["--edition=2021", "-Dwarnings", "main.rs"]));
    let expected =
        project.run("compile layouts.comp --target glsl450 -DLEVEL=9 -DWIDE=0 -DSCALE=2.5").exits(0);
    assert_eq!(run(&mut Command::new(project.path("main"))).text(), expected.text());

    project.edit("kiln.toml", "rust = \"shaders.rs\", ", "");
    project.run("cook").exits(0).says("1 stale file removed");
    project.assert_fresh();
}
