//! WGSL, MSL and HLSL, which naga writes from our SPIR-V.
//!
//! By the time a module is here, `spirv/prepare` and the writer have left in it only what naga reads with
//! the same meaning. This reads it, chooses slots, has naga write it, and tells reflection what changed.

mod hlsl;
mod msl;
mod read;
mod repair;
mod slots;
mod wgsl;

use super::spirv::Written;
use crate::ast::Ast;
use crate::diagnostic::Reports;
use crate::reflect::Reflection;
use crate::target::{OutputOptions, Target};
use read::Shader;
use slots::Slots;

/// One stage as naga wrote it.
struct Text {
    code: String,
    entry_point: String,
}

/// The text of each stage, or `None` after an error.
pub(super) fn translate(
    ast: &Ast,
    modules: &[Written],
    options: &OutputOptions,
    mut reflection: Option<&mut Reflection>,
    reports: &mut Reports,
) -> Option<Vec<Vec<u8>>> {
    let target = options.target;
    let read =
        |(unit, module)| Shader::read(ast, unit, module, target).map_err(|report| reports.push(*report)).ok();
    let shaders: Vec<Option<Shader>> = ast.unit_ids().zip(modules).map(read).collect();
    let mut shaders: Vec<Shader> = shaders.into_iter().collect::<Option<_>>()?;
    if target == Target::Hlsl {
        repair::share_access(&mut shaders);
    }
    let slots = Slots::choose(&shaders, target);
    if let Some(reflection) = reflection.as_deref_mut() {
        slots.reflect(reflection);
    }
    let mut codes = Vec::new();
    for (index, shader) in shaders.iter().enumerate() {
        let reflected = reflection.as_deref_mut();
        let written = match target {
            Target::Wgsl => wgsl::write(shader),
            Target::Msl => msl::write(shader, &slots, reflected),
            _ => {
                hlsl::write(shader, shaders.get(index + 1).filter(|_| !options.separable), &slots, reflected)
            }
        };
        let text =
            written.map_err(|fault| reports.push(read::turned_down(target, shader.origin, &*fault))).ok()?;
        if let Some(reflection) = reflection.as_deref_mut() {
            reflection.stages[index].entry_point = text.entry_point;
            slots::rename(reflection, shader.stage, &text.code, target);
        }
        codes.push(text.code.into_bytes());
    }
    Some(codes)
}
