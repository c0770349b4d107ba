codes! {
    /// The target has no way to say something that the program does, and no exact conversion exists. The error
    /// names the lowest targets that have the construct. Compile for one of those, or keep the construct out of
    /// this target's variant with a macro or a specialisation constant. `docs/glsl.md` lists what each target
    /// converts and refuses.
    NOT_IN_TARGET = "E0701" {
        command: "compile a.frag --target essl100",
        wrong: "#version 330\nuniform int a, b;\nout vec4 color;\nvoid main() { color = vec4(a & b); }",
        fixed: "#version 330\nuniform int a;\nout vec4 color;\nvoid main() { color = vec4(a & 15); }",
    }

    /// GLSL ES 1.00 and WebGL 1 promise only loops that count between constants. The compiler rewrites any loop
    /// for which it can prove a bound: from its counter, from `min` or `clamp` on its limit, or from an array that
    /// it indexes. Give the loop such a bound, or pass `--loop-cap N` to end it after N rounds.
    UNBOUNDED_LOOP = "E0702" {
        command: "compile a.frag --target webgl1",
        wrong: "#version 330\nuniform int n;\nout vec4 color;\n\
                void main() { color = vec4(0.0); for (int i = 0; i < n; i++) color += 0.125; }",
        fixed: "#version 330\nuniform int n;\nout vec4 color;\n\
                void main() { color = vec4(0.0); for (int i = 0; i < min(n, 8); i++) color += 0.125; }",
    }

    /// The target lacks a construct, and the conversion for it changes the program's meaning or needs the host's
    /// help. Such a conversion happens only when you ask for it by name. The error gives the option:
    /// `--texture-size-uniforms`, `--flat-as-smooth`, `--unsigned-as-signed`, or `--reflect` where the host must
    /// apply an initialiser, a binding, a location or a new name, or learn which ones a lone stage was given.
    NEEDS_OPTION = "E0703" {
        command: "compile a.frag --target glsl120",
        wrong: "#version 330\nflat in vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }",
        fixed: "#version 330\nin vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }",
    }

    /// The target has a construct only through an extension that the output may not use. Either `--extensions`
    /// leaves it out, or it is one that is used only where the source or that list names it. Add it to the list if
    /// your devices have it.
    NEEDS_EXTENSION = "E0704" {
        command: "compile a.frag --target essl100 --extensions GL_EXT_frag_depth",
        wrong: "#version 330\nin vec4 tint;\nout vec4 color;\nvoid main() { color = fwidth(tint); }",
        fixed: "#version 330\nin vec4 tint;\nout vec4 color;\nvoid main() { color = tint; gl_FragDepth = 0.5; }",
    }

    /// `--no-highp` is for devices whose fragment stage has no `highp`, and the stage still declares something at
    /// that precision. In desktop GLSL everything is at full precision. Lower it, or choose by
    /// `GL_FRAGMENT_PRECISION_HIGH`, which the option leaves undefined.
    HIGH_PRECISION = "E0705" {
        command: "compile a.frag --target essl100 --no-highp",
        wrong: "#version 300 es\nuniform highp vec4 tint;\nout mediump vec4 color;\nvoid main() { color = tint; }",
        fixed: "#version 300 es\nuniform mediump vec4 tint;\nout mediump vec4 color;\nvoid main() { color = tint; }",
    }

    /// After optimisation the program needs more attributes, varyings, uniform vectors or samplers than a limit
    /// that you set with `--resource` allows. Use fewer, or raise the limit.
    PAST_LIMIT = "E0706" {
        command: "compile a.frag --target essl100 --resource gl_MaxFragmentUniformVectors=4",
        wrong: "uniform vec4 tints[5];\nvoid main() { gl_FragColor = tints[0] + tints[4]; }",
        fixed: "uniform vec4 tints[4];\nvoid main() { gl_FragColor = tints[0] + tints[3]; }",
    }

    /// After optimisation the program needs more attributes, varyings, uniform vectors or samplers than every
    /// device of the target must have. Most devices have more. State what yours have with `--resource`, and the
    /// program is held to that instead.
    PAST_GUARANTEE = "W0701" {
        warning: "target-limits",
        command: "compile a.frag --target essl100",
        wrong: "uniform vec4 tints[17];\nvoid main() { gl_FragColor = tints[0] + tints[16]; }",
        fixed: "uniform vec4 tints[16];\nvoid main() { gl_FragColor = tints[0] + tints[15]; }",
    }
}
