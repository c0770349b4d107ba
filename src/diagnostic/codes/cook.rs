/// A manifest beside the one shader that the examples cook.
macro_rules! project {
    ($manifest:literal) => {
        concat!(
            "//// kiln.toml\n",
            $manifest,
            "\n//// a.frag\n#version 330\nout vec4 color;\nvoid main() {\n#if BRIGHT\n    color = vec4(1.0);\n\
             #else\n    color = vec4(0.5);\n#endif\n}"
        )
    };
}

codes! {
    /// A manifest is a TOML file, and this one is not valid TOML. Text needs quotes, and a key may be
    /// given only once in its table.
    NOT_TOML = "E0901" {
        command: "cook kiln.toml",
        wrong: project!("targets = [glsl330]\n[programs.a]\nsources = [\"a.frag\"]"),
        fixed: project!("targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]"),
    }

    /// The manifest has a key that means nothing where it stands. Options have the names of the flags of
    /// `compile`, with `_` for `-`.
    UNKNOWN_KEY = "E0902" {
        command: "cook kiln.toml",
        wrong: project!("targets = [\"glsl330\"]\n[programs.a]\nsource = [\"a.frag\"]"),
        fixed: project!("targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]"),
    }

    /// A key of the manifest has a value of the wrong type, or one that does not exist.
    BAD_VALUE = "E0903" {
        command: "cook kiln.toml",
        wrong: project!("targets = [\"glsl33\"]\n[programs.a]\nsources = [\"a.frag\"]"),
        fixed: project!("targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]"),
    }

    /// A manifest needs at least one program, and each program needs `sources` and `targets`. `targets` at
    /// the top of the file serves every program that has none of its own.
    MISSING_KEY = "E0904" {
        command: "cook kiln.toml",
        wrong: project!("[programs.a]\nsources = [\"a.frag\"]"),
        fixed: project!("targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]"),
    }

    /// A source that the manifest names cannot be read. Paths start from the manifest's folder.
    UNREADABLE_SOURCE = "E0905" {
        command: "cook kiln.toml",
        wrong: project!("targets = [\"glsl330\"]\n[programs.a]\nsources = [\"b.frag\"]"),
        fixed: project!("targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]"),
    }

    /// A variant axis is a macro or a specialisation constant of the program. If neither its sources nor
    /// their includes mention the name, outside comments, all its variants would be the same.
    UNUSED_AXIS = "E0906" {
        command: "cook kiln.toml",
        wrong: project!(
            "targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]\nvariants = { BRIHGT = [0, 1] }"
        ),
        fixed: project!(
            "targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]\nvariants = { BRIGHT = [0, 1] }"
        ),
    }

    /// The product of a program's axes, before `exclude`, is past `limits.variants`.
    TOO_MANY_VARIANTS = "E0907" {
        command: "cook kiln.toml",
        wrong: project!(
            "targets = [\"glsl330\"]\nlimits.variants = 2\n[programs.a]\nsources = [\"a.frag\"]\n\
             variants = { BRIGHT = [0, 1, 2] }"
        ),
        fixed: project!(
            "targets = [\"glsl330\"]\nlimits.variants = 2\n[programs.a]\nsources = [\"a.frag\"]\n\
             variants = { BRIGHT = [0, 1] }"
        ),
    }

    /// An axis sets a specialisation constant where the sources declare one of its name, and is a macro elsewhere.
    /// The preprocessor cannot see a constant, so an `#if` or a macro of that name would ignore the axis.
    AMBIGUOUS_AXIS = "E0908" {
        command: "cook kiln.toml",
        wrong: "//// kiln.toml\ntargets = [\"glsl450\"]\n[programs.a]\nsources = [\"a.glsl\"]\nvariants = { cut = [false, true] }\n\
                //// a.glsl\n#version 450\nlayout(constant_id = 0) const bool cut = false;\n#pragma stage(fragment)\n\
                void main() {\n#if cut\n    discard;\n#endif\n}",
        fixed: "//// kiln.toml\ntargets = [\"glsl450\"]\n[programs.a]\nsources = [\"a.glsl\"]\nvariants = { cut = [false, true] }\n\
                //// a.glsl\n#version 450\nlayout(constant_id = 0) const bool cut = false;\n#pragma stage(fragment)\n\
                void main() {\n    if (cut) discard;\n}",
    }

    /// An axis that is a macro is defined in every variant, with `false` as 0. So `#ifdef` and `defined` are true
    /// in all of them, and if nothing else names the axis, its variants are all the same.
    DEFINED_AXIS = "W0901" {
        warning: "always-defined-axis",
        command: "cook kiln.toml",
        wrong: "//// kiln.toml\ntargets = [\"glsl110\"]\n[programs.a]\nsources = [\"a.frag\"]\nvariants = { DIM = [0, 1] }\n\
                //// a.frag\nvoid main() {\n#ifdef DIM\n    discard;\n#endif\n}",
        fixed: "//// kiln.toml\ntargets = [\"glsl110\"]\n[programs.a]\nsources = [\"a.frag\"]\nvariants = { DIM = [0, 1] }\n\
                //// a.frag\nvoid main() {\n#if DIM\n    discard;\n#endif\n}",
    }
}
