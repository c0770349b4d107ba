codes! {
    /// A local variable or an `out` parameter is read where nothing can have been written to it. Its value is
    /// undefined, and differs between drivers.
    UNINITIALIZED_READ = "W0001" {
        warning: "uninitialized-read",
        command: "check a.vert",
        wrong: "void main() {\n    vec4 sum;\n    sum += gl_Vertex;\n    gl_Position = sum;\n}",
        fixed: "void main() {\n    vec4 sum = vec4(0.0);\n    sum += gl_Vertex;\n    gl_Position = sum;\n}",
    }

    /// The stage declares an output and never writes it, so whatever reads it gets an undefined value.
    UNWRITTEN_OUTPUT = "W0002" {
        warning: "unwritten-output",
        command: "check a.vert",
        wrong: "#version 330\nout vec2 uv;\nvoid main() { gl_Position = vec4(0.0); }",
        fixed: "#version 330\nout vec2 uv;\nvoid main() { gl_Position = vec4(0.0); uv = vec2(0.0); }",
    }

    /// A function that returns a value has a path to its end with no `return`. The result on that path is
    /// undefined.
    MISSING_RETURN = "W0003" {
        warning: "missing-return",
        command: "check a.vert",
        wrong: "float side(float x) {\n    if (x < 0.0) return -1.0;\n}",
        fixed: "float side(float x) {\n    if (x < 0.0) return -1.0;\n    return 1.0;\n}",
    }

    /// Nothing names this variable. Names that start with `_` are exempt, as are global constants,
    /// interfaces, and whatever an include or a macro declares.
    UNUSED_VARIABLE = "W0004" {
        warning: "unused-variable",
        command: "check a.vert",
        wrong: "void main() {\n    float scale = 2.0;\n    gl_Position = gl_Vertex;\n}",
        fixed: "void main() {\n    gl_Position = gl_Vertex;\n}",
    }

    /// Nothing calls this function. Names that start with `_` are exempt, as are functions in includes, in
    /// program files, and in a file that is only part of its stage.
    UNUSED_FUNCTION = "W0005" {
        warning: "unused-function",
        command: "check a.vert",
        wrong: "vec4 flip(vec4 v) { return v.wzyx; }\nvoid main() { gl_Position = gl_Vertex; }",
        fixed: "vec4 flip(vec4 v) { return v.wzyx; }\nvoid main() { gl_Position = flip(gl_Vertex); }",
    }

    /// This statement follows one that always jumps away or never ends, so it cannot run.
    UNREACHABLE_CODE = "W0006" {
        warning: "unreachable-code",
        command: "check a.frag",
        wrong: "void main() {\n    discard;\n    gl_FragColor = gl_Color;\n}",
        fixed: "void main() {\n    if (gl_Color.a < 0.5) discard;\n    gl_FragColor = gl_Color;\n}",
    }

    /// Derivatives, and lookups that choose their own level of detail, compare neighbouring fragments. Under
    /// a condition that those fragments do not share, the result is undefined. Take the lookup before the
    /// branch, or use `textureLod` or `textureGrad`.
    NON_UNIFORM_DERIVATIVE = "W0007" {
        warning: "non-uniform-derivative",
        command: "check a.frag",
        wrong: "#version 330\nuniform sampler2D image;\nin vec2 uv;\nout vec4 color;\nvoid main() {\n    \
                color = vec4(0.0);\n    if (uv.x < 0.5) color = texture(image, uv);\n}",
        fixed: "#version 330\nuniform sampler2D image;\nin vec2 uv;\nout vec4 color;\nvoid main() {\n    \
                color = vec4(0.0);\n    if (uv.x < 0.5) color = textureLod(image, uv, 0.0);\n}",
    }
}
