//! The writers. Each gets a tree that its language can say directly.

pub(crate) mod glsl;
mod hlsl;
mod msl;
mod spirv;
mod text;
mod wgsl;

use crate::ast::Ast;
use crate::diagnostic::Reports;
use crate::interface::registers::Registers;
use crate::names::Names;
use crate::reflect::Reflection;
use crate::target::{OutputOptions, Target};

/// A lowered program, with all that was chosen for it.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub ast: &'a Ast,
    pub names: &'a Names,
    pub options: &'a OutputOptions,
    pub registers: &'a Registers,
}

/// The output of one stage.
pub(crate) struct Code {
    pub bytes: Vec<u8>,
    /// The shader model or the version of MSL that it needs, if that is above the default.
    pub needed_version: Option<(u8, u8)>,
}

/// The output of each stage. It adds to `reflection` what only the text shows.
pub(crate) fn write(
    job: &Job<'_>,
    mut reflection: Option<&mut Reflection>,
    reports: &mut Reports,
) -> Vec<Code> {
    let plain = |bytes| Code { bytes, needed_version: None };
    let Job { ast, names, options, .. } = *job;
    // The version that was asked for, the default, and the option.
    let (write_stage, asked, default, option): (fn(&Job<'_>, _) -> _, _, _, _) = match options.target {
        Target::Spirv | Target::SpirvGl => {
            return spirv::emit(ast, names, options, reports).into_iter().map(plain).collect();
        }
        Target::Wgsl => (wgsl::write, None, (1, 0), ""),
        Target::Hlsl => {
            (hlsl::write, options.fixed_shader_model().map(|it| (it.0, it.1)), (5, 1), "--shader-model")
        }
        Target::Msl => (msl::write, options.msl_version.map(|it| (it.0, it.1)), (2, 4), "--msl-version"),
        _ => {
            return ast
                .unit_ids()
                .map(|unit| plain(glsl::emit(ast, unit, names, options).into_bytes()))
                .collect();
        }
    };
    let (mut code, mut version) = (Vec::new(), default);
    for unit in ast.unit_ids() {
        let written: text::Written = write_stage(job, unit);
        written.refusals.into_iter().for_each(|refusal| reports.push(refusal));
        let needed_version = written.need.as_ref().map(|need| need.0).filter(|needed| *needed > default);
        if let Some((needed @ (major, minor), what, origin)) = written.need {
            version = version.max(needed);
            if let Some((have, and)) = asked.filter(|asked| *asked < needed) {
                let help = format!("`{option} {major}.{minor}` has it");
                reports.push(options.target.refusal(
                    origin,
                    &format!("{what} in version {have}.{and}"),
                    &help,
                ));
            }
        }
        if let Some(entry) = reflection.as_mut().map(|reflection| &mut reflection.stages[unit.0 as usize]) {
            entry.extensions = written.extensions.into_iter().map(str::to_owned).collect();
            entry.patch_vertices = written.patch_vertices;
        }
        code.push(Code { bytes: written.code.into_bytes(), needed_version });
    }
    let (major, minor) = asked.unwrap_or(version);
    match (reflection, options.target) {
        (Some(reflection), Target::Hlsl) => reflection.shader_model = Some(format!("{major}.{minor}")),
        (Some(reflection), Target::Msl) => reflection.msl_version = Some(format!("{major}.{minor}")),
        _ => {}
    }
    code
}
