//! WGSL.

use std::error::Error;

use naga::back::wgsl::{WriterFlags, write_string};

use super::Text;
use super::read::Shader;
use crate::language::Stage;

/// WGSL refuses a derivative that it cannot prove to be in uniform control flow, where GLSL trusts the source.
const ANY_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n";

pub(super) fn write(shader: &Shader) -> Result<Text, Box<dyn Error>> {
    let mut code = write_string(&shader.module, &shader.info, WriterFlags::empty())?;
    if shader.stage == Stage::Fragment {
        code.insert_str(0, ANY_DERIVATIVES);
    }
    Ok(Text { code, entry_point: "main".to_owned() })
}
