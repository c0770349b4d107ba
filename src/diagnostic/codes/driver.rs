//! What is wrong with a request, and faults in the compiler.

codes! {
    /// `--spec NAME=VALUE` sets a specialisation constant by its name or id. The value must suit its type:
    /// `true` or `false` for a `bool`, a whole number in range for an integer, and a finite number for a float.
    BAD_SPECIALIZATION = "E0001" {
        command: "compile a.comp --dialect vulkan --spec count=4",
        wrong: "#version 450\nlayout(constant_id = 0) const bool count = true;\nvoid main() {}",
        fixed: "#version 450\nlayout(constant_id = 0) const int count = 1;\nvoid main() {}",
    }
    /// The request makes no sense whatever the shader says: there are no sources.
    BAD_REQUEST = "E0002" { command: "", wrong: "", fixed: "" }
    /// The compiler failed inside. That is a fault in glkiln, whatever the shader says. The message names the
    /// pass and the file: please report it with them and the options. `-O0` may get round it meanwhile.
    INTERNAL = "E0003" { command: "", wrong: "", fixed: "" }
    /// `--keep NAME`, or `keep` in a manifest, names a uniform, a block or one of its members, an input or an
    /// output. This name is none of them, so the one that was meant may be removed. In a manifest it is enough
    /// that one of the programs which the key serves mentions the name.
    UNMATCHED_KEEP = "W0008" {
        warning: "unmatched-keep",
        command: "compile a.vert --keep scale",
        wrong: "uniform float scales;\nvoid main() { gl_Position = gl_Vertex; }",
        fixed: "uniform float scale;\nvoid main() { gl_Position = gl_Vertex; }",
    }
}
