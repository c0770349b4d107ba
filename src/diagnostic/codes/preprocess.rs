/// A text four times over, for the examples that pass a limit.
macro_rules! fourfold {
    ($text:expr) => {
        concat!($text, $text, $text, $text)
    };
}
pub(super) use fourfold;

codes! {
    /// Outside comments, a shader is written in a part of ASCII: letters, digits and the characters of
    /// GLSL's operators. A curly quote or a no-break space that came in with pasted text is a common cause.
    BAD_CHARACTER = "E0101" {
        command: "check a.frag",
        wrong: "#version 330\nfloat größe;\n",
        fixed: "#version 330\nfloat size; // Größe\n",
    }

    /// A comment that starts with `/*` must end with `*/` in the same file.
    UNCLOSED_COMMENT = "E0102" {
        command: "check a.frag",
        wrong: "#version 330\n/* The sun.\nuniform vec3 sun;\n",
        fixed: "#version 330\n/* The sun. */\nuniform vec3 sun;\n",
    }

    /// A number is malformed, or too large for its type. An integer that starts with 0 is octal, and a
    /// suffix such as `f` needs a decimal point or an exponent before it.
    BAD_NUMBER = "E0103" {
        command: "check a.frag",
        wrong: "#version 330\nconst float half_turn = 180f;\n",
        fixed: "#version 330\nconst float half_turn = 180.0f;\n",
    }

    /// The suffix of a number belongs to another version, or to an extension. `f` came with GLSL 1.20 and
    /// ES 3.00, `u` with 1.30 and ES 3.00, and `lf` with 4.00.
    LITERAL_SUFFIX = "E0104" {
        command: "check a.frag",
        wrong: "#version 100\nconst mediump float gain = 2.0f;\n",
        fixed: "#version 100\nconst mediump float gain = 2.0;\n",
    }

    /// The specification keeps this word for later use, so it cannot be a name. Some reserved words are
    /// keywords in later versions or with an extension.
    RESERVED_WORD = "E0105" {
        command: "check a.frag",
        wrong: "#version 330\nin vec3 input;\n",
        fixed: "#version 330\nin vec3 normal;\n",
    }

    /// From GLSL ES 3.00 on, a name has at most 1,024 characters.
    LONG_NAME = "E0106" {
        command: "check a.frag",
        wrong: concat!("#version 300 es\nint a", fourfold!(fourfold!(fourfold!("_very_long_name_"))), ";\n"),
        fixed: "#version 300 es\nint a_short_name;\n",
    }

    /// A line that starts with `#` must be one of GLSL's directives, or `#include`.
    UNKNOWN_DIRECTIVE = "E0110" {
        command: "check a.frag",
        wrong: "#version 330\n#defne LIGHTS 4\n",
        fixed: "#version 330\n#define LIGHTS 4\n",
    }

    /// A directive lacks a part, or has more than it takes. A directive ends with its line, and has no `;`.
    MALFORMED_DIRECTIVE = "E0111" {
        command: "check a.frag",
        wrong: "#version 330\n#extension GL_ARB_gpu_shader5 : enable;\n",
        fixed: "#version 330\n#extension GL_ARB_gpu_shader5 : enable\n",
    }

    /// The shader reached an `#error` directive of its own. The message is the author's.
    ERROR_DIRECTIVE = "E0112" {
        command: "check a.frag",
        wrong: "#version 330\n#ifndef LIGHTS\n#error LIGHTS must be defined\n#endif\n",
        fixed: "#version 330\n#define LIGHTS 4\n#ifndef LIGHTS\n#error LIGHTS must be defined\n#endif\n",
    }

    /// Each `#if`, `#ifdef` or `#ifndef` needs an `#endif` in the same file. Between them come any number
    /// of `#elif`, and then at most one `#else`.
    UNMATCHED_CONDITIONAL = "E0113" {
        command: "check a.frag",
        wrong: "#version 330\n#ifdef FOG\nuniform float density;\n",
        fixed: "#version 330\n#ifdef FOG\nuniform float density;\n#endif\n",
    }

    /// The expression of a directive has no value. In GLSL ES, a name that is not a macro is an error in
    /// `#if`, where desktop GLSL takes it as 0: test it with `defined` first.
    BAD_CONDITION = "E0114" {
        command: "check a.frag",
        wrong: "#version 300 es\n#if LIGHTS > 1\n#endif\n",
        fixed: "#version 300 es\n#if defined(LIGHTS) && LIGHTS > 1\n#endif\n",
    }

    /// A pragma that glkiln knows is malformed or out of place. Those that it does not know are ignored.
    BAD_PRAGMA = "E0115" {
        command: "check a.frag",
        wrong: "#version 330\n#pragma shader_stage(pixel)\n",
        fixed: "#version 330\n#pragma shader_stage(fragment)\n",
    }

    /// A macro may be defined again only with the same parameters and the same replacement.
    MACRO_REDEFINED = "E0120" {
        command: "check a.frag",
        wrong: "#version 330\n#define LIGHTS 4\n#define LIGHTS 8\n",
        fixed: "#version 330\n#define LIGHTS 4\n#undef LIGHTS\n#define LIGHTS 8\n",
    }

    /// The predefined macros, `defined` and all names that start with `GL_` cannot be defined or undefined.
    RESERVED_MACRO = "E0121" {
        command: "check a.frag",
        wrong: "#version 330\n#define GL_LIGHTS 4\n",
        fixed: "#version 330\n#define LIGHTS 4\n",
    }

    /// A call of a macro needs one argument for each parameter, and a closing `)`.
    MACRO_ARGUMENTS = "E0122" {
        command: "check a.frag",
        wrong: "#version 330\n#define SCALE(x, by) ((x) * (by))\nconst float a = SCALE(2.0);\n",
        fixed: "#version 330\n#define SCALE(x, by) ((x) * (by))\nconst float a = SCALE(2.0, 3.0);\n",
    }

    /// `##` joins the tokens on its two sides, and the result must be one token. `#` makes a string, which
    /// only `GL_EXT_debug_printf` has.
    BAD_PASTE = "E0123" {
        command: "check a.frag",
        wrong: "#version 330\n#define RED(v) v ## .r\nconst float a = RED(vec3(1.0));\n",
        fixed: "#version 330\n#define RED(v) v.r\nconst float a = RED(vec3(1.0));\n",
    }

    /// Macros expanded to more tokens, or their calls nested more deeply, than the limits allow. This
    /// usually means that each of a chain of macros uses the next several times.
    MACRO_LIMIT = "E0124" {
        command: "check a.frag",
        wrong: "#version 330\n#define A(x) x x x x x x x x x x x x x x x x\nA(A(A(A(A(A(;))))))\n",
        fixed: "#version 330\n#define A(x) x x x x x x x x x x x x x x x x\nvoid main() { A(;) }\n",
    }

    /// `#version` names a version or a profile that does not exist, or one that the chosen dialect lacks.
    BAD_VERSION = "E0130" {
        command: "check a.frag",
        wrong: "#version 300\n",
        fixed: "#version 300 es\n",
    }

    /// A unit has at most one `#version`, and only comments and white space may come before it. An included
    /// file has none.
    MISPLACED_VERSION = "E0131" {
        command: "check a.frag",
        wrong: "#define LIGHTS 4\n#version 330\n",
        fixed: "#version 330\n#define LIGHTS 4\n",
    }

    /// The shader requires an extension that glkiln does not have, or that this version or dialect cannot
    /// enable. An extension's macro is defined exactly where it can be enabled.
    REQUIRED_EXTENSION = "E0132" {
        command: "check a.frag",
        wrong: "#version 330\n#extension GL_OES_standard_derivatives : require\n",
        fixed: "#version 330\n#ifdef GL_OES_standard_derivatives\n#extension GL_OES_standard_derivatives : require\n#endif\n",
    }

    /// glkiln does not compile this family of extensions: most are one vendor's own form of what Khronos has
/// an extension for. `docs/language.md` lists them.
    REFUSED_EXTENSION = "E0133" {
        command: "check a.frag --dialect vulkan",
        wrong: "#version 460\n#extension GL_NV_ray_tracing : enable\n",
        fixed: "#version 460\n#extension GL_EXT_ray_query : enable\n",
    }

    /// In GLSL ES, `#extension` must come before everything that is not a directive.
    LATE_EXTENSION = "E0134" {
        command: "check a.frag",
        wrong: "#version 310 es\nprecision highp float;\n#extension GL_EXT_gpu_shader5 : enable\n",
        fixed: "#version 310 es\n#extension GL_EXT_gpu_shader5 : enable\nprecision highp float;\n",
    }

    /// The shader names an extension that glkiln does not have, or that this version cannot enable. As it
    /// is not required, the directive is ignored, and left out of the output.
    IGNORED_EXTENSION = "W0101" {
        warning: "ignored-extension",
        command: "check a.frag",
        wrong: "#version 330\n#extension GL_ARB_gpu_shadr5 : enable\n",
        fixed: "#version 330\n#extension GL_ARB_gpu_shader5 : enable\n",
    }

    /// An included file cannot be found or read. `"path"` is looked for beside the including file and then
    /// in the include folders, and `<path>` only in the include folders.
    INCLUDE_FAILED = "E0140" {
        command: "check a.frag",
        wrong: "//// a.frag\n#version 330\n#include \"fog.glsl\"\n//// lib/fog.glsl\nuniform float density;\n",
        fixed: "//// a.frag\n#version 330\n#include \"lib/fog.glsl\"\n//// lib/fog.glsl\nuniform float density;\n",
    }

    /// A module cannot be found or read. `import a.b;` is the file `a/b.glsl`, beside the importing file or in an
/// include folder.
IMPORT_FAILED = "E0143" {
    command: "check a.frag -w",
    wrong: "//// a.frag\n#version 330\nimport fog;\n//// lib/fog.glsl\nuniform float density;\n",
    fixed: "//// a.frag\n#version 330\nimport lib.fog;\n//// lib/fog.glsl\nuniform float density;\n",
}

/// A module imports itself, perhaps through others. Where a module needs something of its importer's, it
/// declares that `virtual`.
IMPORT_CYCLE = "E0144" {
    command: "check a.frag -w",
    wrong: "//// a.frag\n#version 330\nimport fog;\n//// fog.glsl\nimport sky;\n//// sky.glsl\nimport fog;\n",
    fixed: "//// a.frag\n#version 330\nimport fog;\n//// fog.glsl\nimport sky;\n//// sky.glsl\nvirtual float haze();\n",
}

/// A program has the version of the file that was given. A module may state that version or an earlier one of
/// the same kind, desktop or ES, or none.
MODULE_VERSION = "E0145" {
    command: "check a.frag -w",
    wrong: "//// a.frag\n#version 330\nimport fog;\n//// fog.glsl\n#version 450\n",
    fixed: "//// a.frag\n#version 450\nimport fog;\n//// fog.glsl\n#version 450\n",
}

/// Includes nest more deeply than the limit allows. Most likely a file includes itself, perhaps through
    /// others.
    INCLUDE_DEPTH = "E0141" {
        command: "check a.frag",
        wrong: "//// a.frag\n#version 330\n#include \"fog.glsl\"\n//// fog.glsl\n#include \"fog.glsl\"\n",
        fixed: "//// a.frag\n#version 330\n#include \"fog.glsl\"\n//// fog.glsl\n#pragma once\n#include \"fog.glsl\"\n",
    }

    /// A unit is larger than the limit allows. A file counts each time that it is included, unless it has
    /// `#pragma once`.
    SOURCE_SIZE = "E0142" {
        command: "check a.frag",
        wrong: concat!("//// a.frag\n#version 330\n", fourfold!(fourfold!("#include \"b\"\n")), "//// b\n", fourfold!(fourfold!("#include \"c\"\n")), "//// c\n", fourfold!(fourfold!("#include \"d\"\n")), "//// d\n", fourfold!(fourfold!("#include \"e\"\n")), "//// e\n", fourfold!("// This file is read 65,536 times over.\n")),
        fixed: "//// a.frag\n#version 330\n#include \"b\"\n#include \"b\"\n//// b\n#pragma once\n// This file is read once.\n",
    }

    /// Nothing says which stage a file is. The stage comes from `--stage`, from `#pragma shader_stage(...)`
    /// or from the end of the file's name. A file with `#pragma stage(...)` sections holds several.
    UNKNOWN_STAGE = "E0150" {
        command: "check a.glsl",
        wrong: "#version 330\nvoid main() {}\n",
        fixed: "#version 330\n#pragma shader_stage(vertex)\nvoid main() {}\n",
    }
}
