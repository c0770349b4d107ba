codes! {
    /// What is assigned, incremented or passed as `out` must be a variable or a part of one, and must not
    /// name a component twice.
    NOT_AN_L_VALUE = "E0501" {
        command: "check a.vert",
        wrong: "void main() { gl_Position.xx = vec2(0.0); }",
        fixed: "void main() { gl_Position.xy = vec2(0.0); }",
    }

    /// Constants, uniforms, inputs and `readonly` memory cannot be written. Copy the value to a variable and
    /// change that.
    READ_ONLY = "E0502" {
        command: "check a.vert",
        wrong: "#version 330\nin vec4 position;\nvoid main() {\n    position.w = 1.0;\n    \
                gl_Position = position;\n}",
        fixed: "#version 330\nin vec4 position;\nvoid main() {\n    gl_Position = position;\n    \
                gl_Position.w = 1.0;\n}",
    }

    /// Memory that is `writeonly` cannot be read, whether by name, by `+=` and its like, or by an atomic.
    WRITE_ONLY = "E0503" {
        command: "check a.comp",
        wrong: "#version 450\nlayout(binding = 0) writeonly buffer Totals { uint count; };\n\
                void tally() { count += 1u; }",
        fixed: "#version 450\nlayout(binding = 0) buffer Totals { uint count; };\n\
                void tally() { count += 1u; }",
    }

    /// A constant index must lie within its array, vector or matrix. Indices start at 0.
    INDEX_OUT_OF_BOUNDS = "E0504" {
        command: "check a.vert",
        wrong: "uniform vec4 bones[4];\nvoid main() { gl_Position = bones[4]; }",
        fixed: "uniform vec4 bones[4];\nvoid main() { gl_Position = bones[3]; }",
    }

    /// An array with no size takes it from the highest index used, so every index must be constant.
    RUNTIME_INDEX = "E0505" {
        command: "check a.vert",
        wrong: "uniform vec4 bones[];\nuniform int bone;\nvoid main() { gl_Position = bones[bone]; }",
        fixed: "uniform vec4 bones[64];\nuniform int bone;\nvoid main() { gl_Position = bones[bone]; }",
    }

    /// What has no size cannot be selected or copied as a whole, and a buffer reference to it cannot be
    /// indexed or added to.
    UNSIZED_OPERAND = "E0506" {
        command: "check a.comp --dialect vulkan",
        wrong: "#version 450\n#extension GL_EXT_buffer_reference2 : require\n\
                layout(buffer_reference) buffer List { uint items[]; };\n\
                List next(List list) { return list + 1; }",
        fixed: "#version 450\n#extension GL_EXT_buffer_reference2 : require\n\
                layout(buffer_reference) buffer List { uint items[16]; };\n\
                List next(List list) { return list + 1; }",
    }

    /// An opaque value can be indexed and passed to a function. It cannot be assigned, compared, selected or
    /// put in a constructor. Nor can a whole block or a subroutine uniform.
    OPAQUE_OPERAND = "E0507" {
        command: "check a.frag",
        wrong: "#version 330\nuniform sampler2D day, night;\nvec4 sky(bool dark, vec2 uv) {\n    \
                return texture(dark ? night : day, uv);\n}",
        fixed: "#version 330\nuniform sampler2D day, night;\nvec4 sky(bool dark, vec2 uv) {\n    \
                return dark ? texture(night, uv) : texture(day, uv);\n}",
    }

    /// Some arguments of built-ins must be constant expressions: texel offsets, the component of a gather,
    /// streams, cluster sizes, and memory scopes and semantics.
    RUNTIME_ARGUMENT = "E0508" {
        command: "check a.frag",
        wrong: "#version 330\nuniform sampler2D image;\nuniform ivec2 step;\n\
                vec4 next(vec2 uv) { return textureOffset(image, uv, step); }",
        fixed: "#version 330\nuniform sampler2D image;\nconst ivec2 step = ivec2(1, 0);\n\
                vec4 next(vec2 uv) { return textureOffset(image, uv, step); }",
    }

    /// A constant argument of a built-in is outside the values that it, or the device, allows, or its memory
    /// semantics contradict each other.
    ARGUMENT_RANGE = "E0509" {
        command: "check a.frag",
        wrong: "#version 400\nuniform sampler2D image;\n\
                vec4 alphas(vec2 uv) { return textureGather(image, uv, 4); }",
        fixed: "#version 400\nuniform sampler2D image;\n\
                vec4 alphas(vec2 uv) { return textureGather(image, uv, 3); }",
    }

    /// An atomic works on a member of a storage block or a `shared` variable, and `interpolateAt*` on an
    /// input of the stage. Neither can take a copy.
    ARGUMENT_STORAGE = "E0510" {
        command: "check a.comp",
        wrong: "#version 450\nuint count;\nvoid tally() { atomicAdd(count, 1u); }",
        fixed: "#version 450\nshared uint count;\nvoid tally() { atomicAdd(count, 1u); }",
    }

    /// A parameter that takes an image must have all the image's memory qualifiers.
    DROPPED_MEMORY_QUALIFIER = "E0511" {
        command: "check a.comp",
        wrong: "#version 450\nwriteonly uniform image2D target;\n\
                void clear(image2D image) { imageStore(image, ivec2(0), vec4(0.0)); }\n\
                void main() { clear(target); }",
        fixed: "#version 450\nwriteonly uniform image2D target;\n\
                void clear(writeonly image2D image) { imageStore(image, ivec2(0), vec4(0.0)); }\n\
                void main() { clear(target); }",
    }

    /// `break` belongs in a loop or a `switch`, and `continue` in a loop.
    STRAY_JUMP = "E0512" {
        command: "check a.vert",
        wrong: "void main() { if (gl_Vertex.w == 0.0) break; }",
        fixed: "void main() { if (gl_Vertex.w == 0.0) return; }",
    }

    /// Only a fragment can be discarded, demoted or terminated.
    WRONG_STAGE = "E0513" {
        command: "check a.vert",
        wrong: "void main() { if (gl_Vertex.w == 0.0) discard; }",
        fixed: "void main() { if (gl_Vertex.w == 0.0) return; }",
    }

    /// A `void` function returns no value. Any other returns one with each `return`, and has at least one.
    RETURN_VALUE = "E0514" {
        command: "check a.vert",
        wrong: "float halve(float x) { x * 0.5; }",
        fixed: "float halve(float x) { return x * 0.5; }",
    }

    /// `switch` takes a scalar integer, and each `case` a constant of the same type. From GLSL 4.00 on, `int`
    /// and `uint` may be mixed.
    SWITCH_TYPE = "E0515" {
        command: "check a.vert",
        wrong: "#version 330\nfloat pick(uint mode) {\n    switch (mode) { case 1: return 1.0; }\n    \
                return 0.0;\n}",
        fixed: "#version 330\nfloat pick(uint mode) {\n    switch (mode) { case 1u: return 1.0; }\n    \
                return 0.0;\n}",
    }

    /// A `switch` has each value, and `default`, at most once.
    DUPLICATE_LABEL = "E0516" {
        command: "check a.vert",
        wrong: "#version 330\nfloat pick(int mode) {\n    switch (mode) {\n    case 1: return 1.0;\n    \
                case 1: return 2.0;\n    }\n    return 0.0;\n}",
        fixed: "#version 330\nfloat pick(int mode) {\n    switch (mode) {\n    case 1: return 1.0;\n    \
                case 2: return 2.0;\n    }\n    return 0.0;\n}",
    }

    /// The body of a `switch` starts with a label and ends with a statement. Labels stand directly in it, and
    /// nowhere else.
    SWITCH_SHAPE = "E0517" {
        command: "check a.vert",
        wrong: "#version 330\nfloat pick(int mode) {\n    switch (mode) {\n    case 1: return 1.0;\n    \
                default:\n    }\n    return 0.0;\n}",
        fixed: "#version 330\nfloat pick(int mode) {\n    switch (mode) {\n    case 1: return 1.0;\n    \
                default: break;\n    }\n    return 0.0;\n}",
    }

    /// No function may call itself, directly or through others, even in code that never runs.
    RECURSION = "E0518" {
        command: "check a.vert",
        wrong: "float halve(float x) { return x > 1.0 ? halve(x * 0.5) : x; }",
        fixed: "float halve(float x) { while (x > 1.0) x *= 0.5; return x; }",
    }

    /// In a tessellation control stage, `barrier` must stand in `main`, outside any branch or loop, and
    /// before any `return`. So must the two calls of the fragment interlock, once each and in order.
    SYNCHRONIZATION_PLACE = "E0519" {
        command: "check a.tesc",
        wrong: "#version 400\nlayout(vertices = 3) out;\n\
                void main() { if (gl_InvocationID == 0) barrier(); }",
        fixed: "#version 400\nlayout(vertices = 3) out;\nvoid main() { barrier(); }",
    }

    /// A tessellation control invocation writes only its own vertex, and the index must be the name
    /// `gl_InvocationID` itself.
    OTHER_INVOCATION = "E0520" {
        command: "check a.tesc",
        wrong: "#version 400\nlayout(vertices = 3) out;\nvoid main() { gl_out[0].gl_Position = vec4(0.0); }",
        fixed: "#version 400\nlayout(vertices = 3) out;\n\
                void main() { gl_out[gl_InvocationID].gl_Position = vec4(0.0); }",
    }

    /// `gl_WorkGroupSize`, and the length of an array that the stage sizes, exist only after the layout that
    /// sets them.
    BEFORE_LAYOUT = "E0521" {
        command: "check a.comp",
        wrong: "#version 450\nuint width() { return gl_WorkGroupSize.x; }\nlayout(local_size_x = 64) in;",
        fixed: "#version 450\nlayout(local_size_x = 64) in;\nuint width() { return gl_WorkGroupSize.x; }",
    }

    /// A fragment stage writes `gl_FragColor`, or `gl_FragData`, or outputs of its own, and never two of
    /// these.
    EXCLUSIVE_OUTPUTS = "E0522" {
        command: "check a.frag",
        wrong: "void main() {\n    gl_FragColor = vec4(1.0);\n    gl_FragData[1] = vec4(0.0);\n}",
        fixed: "void main() {\n    gl_FragData[0] = vec4(1.0);\n    gl_FragData[1] = vec4(0.0);\n}",
    }
}
