codes! {
    /// Each stage of a program starts at `void main()`. One of the stage's files must define it.
    MISSING_MAIN = "E0601" {
        command: "check --link a.vert",
        wrong: "#version 330\nvoid start() { gl_Position = vec4(0.0); }",
        fixed: "#version 330\nvoid main() { gl_Position = vec4(0.0); }",
    }

    /// The files of one stage share their functions, so each function has one body among them. The other
    /// files declare it with a prototype.
    DUPLICATE_BODY = "E0602" {
        command: "check --link a.vert b.vert",
        wrong: "//// a.vert\n\
                #version 330\n\
                float f() { return 1.0; }\n\
                //// b.vert\n\
                #version 330\n\
                float f() { return 2.0; }\n\
                void main() { gl_Position = vec4(f()); }",
        fixed: "//// a.vert\n\
                #version 330\n\
                float f() { return 1.0; }\n\
                //// b.vert\n\
                #version 330\n\
                float f();\n\
                void main() { gl_Position = vec4(f()); }",
    }

    /// A function that can run needs a body in one of the stage's files. A definition with other
    /// parameter types is another function. A call through a subroutine uniform needs a subroutine
    /// of its type.
    MISSING_BODY = "E0603" {
        command: "check --link a.vert",
        wrong: "#version 330\n\
                float f(float x);\n\
                void main() { gl_Position = vec4(f(1.0)); }\n\
                float f(int x) { return 1.0; }",
        fixed: "#version 330\n\
                float f(float x);\n\
                void main() { gl_Position = vec4(f(1.0)); }\n\
                float f(float x) { return 1.0; }",
    }

    /// No function may call itself, even through functions in other files of the stage, and even if the
    /// call never runs.
    RECURSION = "E0604" {
        command: "check --link a.vert b.vert",
        wrong: "//// a.vert\n\
                #version 330\n\
                void g();\n\
                void f() { g(); }\n\
                void main() { f(); }\n\
                //// b.vert\n\
                #version 330\n\
                void f();\n\
                void g() { f(); }",
        fixed: "//// a.vert\n\
                #version 330\n\
                void g();\n\
                void f() { g(); }\n\
                void main() { f(); }\n\
                //// b.vert\n\
                #version 330\n\
                void f();\n\
                void g() {}",
    }

    /// A global that several files of a stage declare is one variable, and in OpenGL a uniform or block
    /// that several stages declare is one too. The declarations must have the same type, members and
    /// layout, and no two different initial values. In ES a uniform also has one precision.
    DECLARATION_MISMATCH = "E0605" {
        command: "check --link a.vert a.frag",
        wrong: "//// a.vert\n\
                #version 330\n\
                uniform vec4 tint;\n\
                void main() { gl_Position = tint; }\n\
                //// a.frag\n\
                #version 330\n\
                uniform vec3 tint;\n\
                out vec3 color;\n\
                void main() { color = tint.rgb; }",
        fixed: "//// a.vert\n\
                #version 330\n\
                uniform vec4 tint;\n\
                void main() { gl_Position = tint; }\n\
                //// a.frag\n\
                #version 330\n\
                uniform vec4 tint;\n\
                out vec3 color;\n\
                void main() { color = tint.rgb; }",
    }

    /// An array that one file leaves unsized takes its size from another file of the stage: from a
    /// declaration, or from the layout that says how many vertices the stage has. Every index must be below
    /// that size.
    ARRAY_SIZE = "E0606" {
        command: "check --link a.vert b.vert",
        wrong: "//// a.vert\n\
                #version 330\n\
                uniform vec4 bones[2];\n\
                //// b.vert\n\
                #version 330\n\
                uniform vec4 bones[];\n\
                void main() { gl_Position = bones[3]; }",
        fixed: "//// a.vert\n\
                #version 330\n\
                uniform vec4 bones[4];\n\
                //// b.vert\n\
                #version 330\n\
                uniform vec4 bones[];\n\
                void main() { gl_Position = bones[3]; }",
    }

    /// `layout(...) in;` and `layout(...) out;` describe the whole stage. Several of its files may have
    /// them, but must say the same.
    LAYOUT_CONFLICT = "E0607" {
        command: "check --link a.comp b.comp",
        wrong: "//// a.comp\n\
                #version 430\n\
                layout(local_size_x = 8) in;\n\
                void main() {}\n\
                //// b.comp\n\
                #version 430\n\
                layout(local_size_x = 16) in;",
        fixed: "//// a.comp\n\
                #version 430\n\
                layout(local_size_x = 8) in;\n\
                void main() {}\n\
                //// b.comp\n\
                #version 430\n\
                layout(local_size_x = 8) in;",
    }

    /// Some stages must describe themselves in one of their files. Geometry declares its input primitive,
    /// its output primitive and `max_vertices`. Tessellation control declares `vertices`, tessellation
    /// evaluation its primitive, and an OpenGL compute stage its local size.
    /// In ES, a fragment stage with several outputs gives each a `location`.
    MISSING_LAYOUT = "E0608" {
        command: "check --link a.geom",
        wrong: "#version 330\nlayout(points) in;\nlayout(points) out;\nvoid main() { EmitVertex(); }",
        fixed: "#version 330\n\
                layout(points) in;\n\
                layout(points, max_vertices = 1) out;\n\
                void main() { EmitVertex(); }",
    }

    /// A program is one stage by itself, or a pipeline. A pipeline has no compute stage, has a vertex stage
    /// if it has tessellation or geometry, and has tessellation evaluation if it has tessellation control.
    /// ES and Vulkan need both tessellation stages or neither.
    STAGE_SET = "E0609" {
        command: "check --link a.glsl",
        wrong: "#version 430\n\
                #pragma stage(vertex)\n\
                void main() { gl_Position = vec4(0.0); }\n\
                #pragma stage(tess_control)\n\
                layout(vertices = 3) out;\n\
                void main() {}",
        fixed: "#version 430\n\
                #pragma stage(vertex)\n\
                void main() { gl_Position = vec4(0.0); }\n\
                #pragma stage(tess_control)\n\
                layout(vertices = 3) out;\n\
                void main() {}\n\
                #pragma stage(tess_evaluation)\n\
                layout(triangles) in;\n\
                void main() { gl_Position = vec4(0.0); }",
    }

    /// Desktop versions of GLSL link with each other, and so do the ES versions from 3.00 on. ES 1.00 links
    /// only with itself.
    LANGUAGE_MIX = "E0610" {
        command: "check --link a.vert a.frag",
        wrong: "//// a.vert\n\
                #version 100\n\
                void main() { gl_Position = vec4(0.0); }\n\
                //// a.frag\n\
                #version 300 es\n\
                void main() {}",
        fixed: "//// a.vert\n\
                #version 100\n\
                void main() { gl_Position = vec4(0.0); }\n\
                //// a.frag\n\
                #version 100\n\
                void main() {}",
    }

    /// An input that a stage reads must be an output of the stage before it. An input with a `location`
    /// meets the output that starts at that location and component, and any other meets the output of its
    /// name.
    UNMATCHED_INPUT = "E0611" {
        command: "check --link a.vert a.frag",
        wrong: "//// a.vert\n\
                #version 330\n\
                out vec4 tint_color;\n\
                void main() { gl_Position = tint_color = vec4(1.0); }\n\
                //// a.frag\n\
                #version 330\n\
                in vec4 tint_colour;\n\
                out vec4 color;\n\
                void main() { color = tint_colour; }",
        fixed: "//// a.vert\n\
                #version 330\n\
                out vec4 tint_color;\n\
                void main() { gl_Position = tint_color = vec4(1.0); }\n\
                //// a.frag\n\
                #version 330\n\
                in vec4 tint_color;\n\
                out vec4 color;\n\
                void main() { color = tint_color; }",
    }

    /// An output and the input that it meets have the same type, apart from the dimension that counts
    /// vertices. Blocks have the same members. Interpolation must match too in ES and before GLSL 4.40, and
    /// `invariant` in ES 1.00 and before GLSL 4.20.
    INTERFACE_MISMATCH = "E0612" {
        command: "check --link a.vert a.frag",
        wrong: "//// a.vert\n\
                #version 330\n\
                out vec3 normal;\n\
                void main() { normal = vec3(1.0); }\n\
                //// a.frag\n\
                #version 330\n\
                in vec4 normal;\n\
                out vec3 color;\n\
                void main() { color = normal.xyz; }",
        fixed: "//// a.vert\n\
                #version 330\n\
                out vec3 normal;\n\
                void main() { normal = vec3(1.0); }\n\
                //// a.frag\n\
                #version 330\n\
                in vec3 normal;\n\
                out vec3 color;\n\
                void main() { color = normal.xyz; }",
    }

    /// A matrix takes a location for each column, an array for each element, and a `dvec3` or `dvec4` takes
    /// two. Two inputs or outputs may share a location only in different components, with the same
    /// component type and interpolation. Uniforms never share one.
    LOCATION_OVERLAP = "E0613" {
        command: "check --link a.vert",
        wrong: "#version 410\n\
                layout(location = 0) out mat3 basis;\n\
                layout(location = 1) out vec2 uv;\n\
                void main() { basis = mat3(1.0); uv = vec2(0.0); }",
        fixed: "#version 410\n\
                layout(location = 0) out mat3 basis;\n\
                layout(location = 3) out vec2 uv;\n\
                void main() { basis = mat3(1.0); uv = vec2(0.0); }",
    }

    /// A built-in that one file redeclares must be redeclared in the same way by the other files that use
    /// it. That holds for `gl_FragCoord` and `gl_FragDepth` within a stage, and for `gl_PerVertex` and the
    /// interpolation of the built-in colours also between stages.
    BUILTIN_MISMATCH = "E0614" {
        command: "check --link a.frag b.frag",
        wrong: "//// a.frag\n\
                #version 330\n\
                layout(origin_upper_left) in vec4 gl_FragCoord;\n\
                float row() { return gl_FragCoord.y; }\n\
                //// b.frag\n\
                #version 330\n\
                float row();\n\
                out vec2 color;\n\
                void main() { color = vec2(gl_FragCoord.x, row()); }",
        fixed: "//// a.frag\n\
                #version 330\n\
                layout(origin_upper_left) in vec4 gl_FragCoord;\n\
                float row() { return gl_FragCoord.y; }\n\
                //// b.frag\n\
                #version 330\n\
                layout(origin_upper_left) in vec4 gl_FragCoord;\n\
                float row();\n\
                out vec2 color;\n\
                void main() { color = vec2(gl_FragCoord.x, row()); }",
    }

    /// Old versions of desktop GLSL require some writes. Before 1.40 the vertex stage must write
    /// `gl_Position`, and before 1.30 it must write each varying that the fragment stage reads.
    UNWRITTEN_OUTPUT = "E0615" {
        command: "check --link a.vert a.frag",
        wrong: "//// a.vert\n\
                varying vec4 tint;\n\
                void main() { gl_Position = gl_Vertex; }\n\
                //// a.frag\n\
                varying vec4 tint;\n\
                void main() { gl_FragColor = tint; }",
        fixed: "//// a.vert\n\
                varying vec4 tint;\n\
                void main() { gl_Position = tint = gl_Vertex; }\n\
                //// a.frag\n\
                varying vec4 tint;\n\
                void main() { gl_FragColor = tint; }",
    }

    /// The files of a stage, taken together, write only one of `gl_FragColor`, `gl_FragData` and declared
    /// fragment outputs. They also cannot write both `gl_ClipVertex` and a clip or cull distance.
    EXCLUSIVE_OUTPUTS = "E0616" {
        command: "check --link a.frag b.frag",
        wrong: "//// a.frag\n\
                void glow() { gl_FragData[1] = vec4(1.0); }\n\
                //// b.frag\n\
                void glow();\n\
                void main() { gl_FragColor = vec4(1.0); glow(); }",
        fixed: "//// a.frag\n\
                void glow() { gl_FragData[1] = vec4(1.0); }\n\
                //// b.frag\n\
                void glow();\n\
                void main() { gl_FragData[0] = vec4(1.0); glow(); }",
    }

    /// A geometry stage that uses a stream other than 0 must output points, and only stream 0 reaches the
    /// fragment stage. The other streams serve transform feedback.
    STREAM = "E0617" {
        command: "check --link a.geom",
        wrong: "#version 400\n\
                layout(points) in;\n\
                layout(line_strip, max_vertices = 2) out;\n\
                void main() { EmitStreamVertex(1); }",
        fixed: "#version 400\n\
                layout(points) in;\n\
                layout(points, max_vertices = 2) out;\n\
                void main() { EmitStreamVertex(1); }",
    }

    /// A stage asks more of an OpenGL device than it has: a location past the last attribute or draw buffer,
    /// too many clip and cull distances together, or an array of more samplers than there are texture units.
    /// `--resource` describes a device with other limits.
    DEVICE_LIMIT = "E0618" {
        command: "check --link a.frag",
        wrong: "uniform sampler2D tiles[1000];\nvoid main() { gl_FragColor = texture2D(tiles[9], vec2(0.0)); }",
        fixed: "uniform sampler2D tiles[10];\nvoid main() { gl_FragColor = texture2D(tiles[9], vec2(0.0)); }",
    }
}
