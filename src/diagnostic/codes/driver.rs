codes! {
    /// The compiler needs to know which stage a file is for. It looks at the file's extension (`.vert`,
    /// `.tesc`, `.tese`, `.geom`, `.frag` or `.comp`, also before `.glsl`), at `--stage`, and at
    /// `#pragma stage` or `#pragma shader_stage` in the file.
    UNKNOWN_STAGE = "E0001" {
        command: "check a.glsl",
        wrong: "void main() { gl_FragColor = vec4(1.0); }",
        fixed: "#pragma shader_stage(fragment)\nvoid main() { gl_FragColor = vec4(1.0); }",
    }
}
