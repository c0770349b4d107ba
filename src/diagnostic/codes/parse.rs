use super::preprocess::fourfold;

codes! {
    /// The text does not follow GLSL's grammar. The message says what should have stood there.
    SYNTAX = "E0201" {
        command: "check a.frag",
        wrong: "#version 330\nvoid main() {\n    float depth = gl_FragCoord.z\n}\n",
        fixed: "#version 330\nvoid main() {\n    float depth = gl_FragCoord.z;\n}\n",
    }

    /// The shader uses a word as a keyword, but in its version or dialect that word is an ordinary name. A
    /// file with no `#version` is GLSL 1.10, unless `--default-version` says otherwise.
    FOREIGN_KEYWORD = "E0202" {
        command: "check a.frag",
        wrong: "precision mediump float;\n",
        fixed: "#version 100\nprecision mediump float;\n",
    }

    /// GLSL has this construct, but not in this place. Members and parameters have no initialisers,
    /// functions do not nest, and attributes belong to loops and branches.
    MISPLACED = "E0203" {
        command: "check a.frag",
        wrong: "#version 330\nfloat fade(float by = 0.5) { return by; }\n",
        fixed: "#version 330\nfloat fade(float by) { return by; }\n",
    }

    /// Brackets, braces or statements nest more deeply than the limit allows. Chains of operators and of
    /// `else if` do not count as nesting.
    NESTING_LIMIT = "E0204" {
        command: "check a.frag",
        wrong: concat!("#version 330\nvoid main() {", fourfold!(fourfold!(fourfold!("{{{{"))), fourfold!(fourfold!(fourfold!("}}}}"))), "}\n"),
        fixed: "#version 330\nvoid main() {{{{}}}}\n",
    }

    /// The attribute is not one that glkiln passes on. Those are `unroll`, `dont_unroll`, `loop`,
    /// `dependency_infinite`, `flatten`, `dont_flatten` and `branch`.
    IGNORED_ATTRIBUTE = "W0201" {
        warning: "ignored-attribute",
        command: "check a.frag",
        wrong: "#version 450\n#extension GL_EXT_control_flow_attributes : enable\nvoid main() {\n    [[unrol]] for (int i = 0; i < 4; i++) {}\n}\n",
        fixed: "#version 450\n#extension GL_EXT_control_flow_attributes : enable\nvoid main() {\n    [[unroll]] for (int i = 0; i < 4; i++) {}\n}\n",
    }
}
