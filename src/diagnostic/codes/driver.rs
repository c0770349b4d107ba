codes! {
    /// The compiler needs to know which stage a file is for. It looks at the file's extension (`.vert`,
    /// `.tesc`, `.tese`, `.geom`, `.frag` or `.comp`, also before `.glsl`), at `--stage`, and at
    /// `#pragma stage` or `#pragma shader_stage` in the file.
    UNKNOWN_STAGE = "E0001" {
        command: "check a.glsl",
        wrong: "void main() { gl_FragColor = vec4(1.0); }",
        fixed: "#pragma shader_stage(fragment)\nvoid main() { gl_FragColor = vec4(1.0); }",
    }

    /// `--spec NAME=VALUE` sets a specialisation constant by its name or id. The value must suit its type:
    /// `true` or `false` for a `bool`, a whole number in range for an integer, and a finite number for a float.
    BAD_SPECIALIZATION = "E0002" {
        command: "compile a.comp --dialect vulkan --spec count=4",
        wrong: "#version 450\nlayout(constant_id = 0) const bool count = true;\nvoid main() {}",
        fixed: "#version 450\nlayout(constant_id = 0) const int count = 1;\nvoid main() {}",
    }
}

/// The request makes no sense whatever the shader says, so there is no example of it.
pub(crate) static BAD_REQUEST: &super::Code = &without_example("E0003");
/// A fault in the compiler.
pub(crate) static INTERNAL: &super::Code = &without_example("E0004");

const fn without_example(id: &'static str) -> super::Code {
    super::Code { id, warning: None, explanation: "", command: "", wrong: "", fixed: "" }
}
