//! What resolution cannot settle.

codes! {
    /// No declaration of this name is visible. A name must be declared before it is used, in the same block or
    /// one around it. Only a program file may use functions, structs and constants before declaring them.
    UNKNOWN_NAME = "E0301" {
        command: "check a.frag -w",
        wrong: "void main() { float level = 0.5; gl_FragColor = vec4(levle); }",
        fixed: "void main() { float level = 0.5; gl_FragColor = vec4(level); }",
    }
    /// The built-in or type exists, but not in this stage, version or dialect, or not without an extension.
    UNAVAILABLE_BUILTIN = "E0302" {
        command: "check a.frag -w",
        wrong: "#version 100\n\
            precision mediump float;\n\
            varying float d;\n\
            void main() { gl_FragColor = vec4(fwidth(d)); }",
        fixed: "#version 100\n\
            #extension GL_OES_standard_derivatives : enable\n\
            precision mediump float;\n\
            varying float d;\n\
            void main() { gl_FragColor = vec4(fwidth(d)); }",
    }
    /// The name stands for another kind of thing than its place needs: a type where a value must be, or a
    /// variable where a type must be. An inner declaration hides an outer one of any kind.
    NOT_A_VALUE = "E0303" {
        command: "check a.frag -w",
        wrong: "struct Fog { float density; };\nvoid main() { gl_FragColor = vec4(Fog.density); }",
        fixed: "struct Fog { float density; };\n\
            uniform Fog fog;\n\
            void main() { gl_FragColor = vec4(fog.density); }",
    }
    /// A scope can hold one thing of each name, overloads of a function aside. A function's parameters share a
    /// scope with its body, and a loop's header with the loop's body.
    REDEFINITION = "E0304" {
        command: "check a.frag -w",
        wrong: "float twice(float x) { float x = 2.0; return x; }",
        fixed: "float twice(float x) { return x * 2.0; }",
    }
    /// Declarations of a function with the same parameter types must agree on the result and on every
    /// parameter's qualifiers. Functions cannot be overloaded on these.
    PROTOTYPE_MISMATCH = "E0305" {
        command: "check a.frag -w",
        wrong: "void scale(inout float x);\nvoid scale(float x) { x *= 2.0; }",
        fixed: "void scale(inout float x);\nvoid scale(inout float x) { x *= 2.0; }",
    }
    /// GLSL ES 1.00 lets a shader overload a built-in function but not redefine it. Later versions of ES allow
    /// neither.
    REDEFINED_BUILTIN = "E0306" {
        command: "check a.frag -w",
        wrong: "#version 300 es\nhighp float round(highp float x) { return floor(x + 0.5); }",
        fixed: "#version 300 es\nhighp float round_up(highp float x) { return floor(x + 0.5); }",
    }
    /// Only a function, a type or a subroutine uniform can be called. From GLSL 1.20 on, a variable hides any
    /// function of its name, built-ins included.
    NOT_A_FUNCTION = "E0307" {
        command: "check a.frag -w",
        wrong: "#version 120\n\
            void main() { float length = 2.0; gl_FragColor = vec4(length(gl_FragCoord)); }",
        fixed: "#version 120\n\
            void main() { float size = 2.0; gl_FragColor = vec4(length(gl_FragCoord) * size); }",
    }
    /// No function of this name takes these arguments, even after the implicit conversions that the version
    /// has. GLSL 1.10 and GLSL ES have none.
    NO_OVERLOAD = "E0308" {
        command: "check a.frag -w",
        wrong: "void main() { gl_FragColor = vec4(pow(gl_FragCoord.xyz, 2.2), 1.0); }",
        fixed: "void main() { gl_FragColor = vec4(pow(gl_FragCoord.xyz, vec3(2.2)), 1.0); }",
    }
    /// Several overloads fit after implicit conversions, and none fits better than all the others.
    AMBIGUOUS_CALL = "E0309" {
        command: "check a.frag -w",
        wrong: "#version 120\n\
            void f(float a, int b) {}\n\
            void f(int a, float b) {}\n\
            void main() { f(1, 2); }",
        fixed: "#version 120\n\
            void f(float a, int b) {}\n\
            void f(int a, float b) {}\n\
            void main() { f(1.0, 2); }",
    }
    /// A vector or matrix is built from one scalar, or from arguments that supply all its components with none
    /// left wholly unused. A struct or array takes one argument for each member or element.
    BAD_CONSTRUCTOR = "E0310" {
        command: "check a.frag -w",
        wrong: "void main() { gl_FragColor = vec4(gl_FragCoord.xy, 1.0); }",
        fixed: "void main() { gl_FragColor = vec4(gl_FragCoord.xy, 0.0, 1.0); }",
    }
    /// A type such as `vector<float, 8>` or `coopmat<...>` takes a scalar type and constants, each within its
    /// range. A `spirv_` intrinsic takes literals, and constants where SPIR-V takes an id.
    TYPE_ARGUMENTS = "E0324" {
        command: "check a.comp --dialect vulkan -w",
        wrong: "#version 450\n#extension GL_EXT_long_vector : require\nvoid main() { vector<8> v; }",
        fixed: "#version 450\n#extension GL_EXT_long_vector : require\nvoid main() { vector<float, 8> v; }",
    }
    /// A list in braces has exactly one entry for each element, column, component or member of its type.
    BAD_INITIALIZER_LIST = "E0311" {
        command: "check a.frag -w",
        wrong: "#version 420\nconst vec3 up = { 0.0, 1.0 };",
        fixed: "#version 420\nconst vec3 up = { 0.0, 1.0, 0.0 };",
    }
    /// The struct or block has no member of this name, or the value is of a type that has no members.
    NO_MEMBER = "E0312" {
        command: "check a.frag -w",
        wrong: "#version 330\n\
            uniform Light { vec3 color; float range; } light;\n\
            vec3 tint() { return light.colour; }",
        fixed: "#version 330\n\
            uniform Light { vec3 color; float range; } light;\n\
            vec3 tint() { return light.color; }",
    }
    /// A swizzle names one to four components that the vector has, all from one of `xyzw`, `rgba` and `stpq`.
    BAD_SWIZZLE = "E0313" {
        command: "check a.frag -w",
        wrong: "varying vec2 uv;\nvoid main() { gl_FragColor = uv.xyzw; }",
        fixed: "varying vec2 uv;\nvoid main() { gl_FragColor = uv.xyxy; }",
    }
    /// Arrays, matrices and vectors can be indexed, by a scalar integer.
    BAD_INDEX = "E0314" {
        command: "check a.frag -w",
        wrong: "uniform vec4 colors[4];\nvoid main() { gl_FragColor = colors[1.0]; }",
        fixed: "uniform vec4 colors[4];\nvoid main() { gl_FragColor = colors[1]; }",
    }
    /// `.length()` applies to an array whose size has been declared, to the last member of a storage block, and
    /// to vectors and matrices.
    NO_LENGTH = "E0315" {
        command: "check a.frag -w",
        wrong: "#version 120\nuniform float weights[];\nint count() { return weights.length(); }",
        fixed: "#version 120\nuniform float weights[5];\nint count() { return weights.length(); }",
    }
    /// The operator is not defined for operands of these types.
    BAD_OPERANDS = "E0316" {
        command: "check a.frag -w",
        wrong: "varying vec2 uv;\nvoid main() { gl_FragColor = gl_FragCoord * uv; }",
        fixed: "varying vec2 uv;\nvoid main() { gl_FragColor = gl_FragCoord * uv.xyxy; }",
    }
    /// A value that is assigned, returned or used as an initialiser must have the type of its place, or one
    /// that converts to it implicitly. GLSL 1.10 and GLSL ES have no implicit conversions.
    TYPE_MISMATCH = "E0317" {
        command: "check a.frag -w",
        wrong: "void main() { float level = 1; gl_FragColor = vec4(level); }",
        fixed: "void main() { float level = 1.0; gl_FragColor = vec4(level); }",
    }
    /// The condition of `if`, of a loop and of `?:` is one `bool`. Numbers do not convert to it.
    CONDITION = "E0318" {
        command: "check a.frag -w",
        wrong: "uniform int lit;\nvoid main() { if (lit) discard; }",
        fixed: "uniform int lit;\nvoid main() { if (lit != 0) discard; }",
    }
    /// An array's size is a constant integer expression that is greater than zero.
    ARRAY_SIZE = "E0319" {
        command: "check a.frag -w",
        wrong: "uniform int count;\nuniform vec4 colors[count];",
        fixed: "const int count = 4;\nuniform vec4 colors[count];",
    }
    /// The value of a layout key is a constant integer that is not negative.
    LAYOUT_VALUE = "E0320" {
        command: "check a.frag -w",
        wrong: "#version 450\nlayout(location = -1) out vec4 color;",
        fixed: "#version 450\nlayout(location = 0) out vec4 color;",
    }
    /// The array or constant is past one of the compiler's limits. Library users can raise them in `Limits`.
    TOO_LARGE = "E0321" {
        command: "check a.frag -w",
        wrong: "uniform float samples[2000000000];",
        fixed: "uniform float samples[200];",
    }
    /// A program file may use constants and structs before it declares them, but none can be defined in terms
    /// of itself.
    CYCLE = "E0322" {
        command: "check a.glsl -w",
        wrong: "#version 450\n\
            const int rows = columns;\n\
            const int columns = rows + 1;\n\
            #pragma stage(fragment)\n\
            void main() {}",
        fixed: "#version 450\n\
            const int rows = 2;\n\
            const int columns = rows + 1;\n\
            #pragma stage(fragment)\n\
            void main() {}",
    }
    /// Two imported modules declare this name, and neither imports the other. Say which is meant, by the last part
/// of its path.
AMBIGUOUS_NAME = "E0325" {
    command: "check a.frag -w",
    wrong: "//// a.frag\nimport fog; import sky;\nvoid main() { gl_FragColor = tint; }\n\
        //// fog.glsl\nconst vec4 tint = vec4(0.5);\n//// sky.glsl\nconst vec4 tint = vec4(1.0);\n",
    fixed: "//// a.frag\nimport fog; import sky;\nvoid main() { gl_FragColor = sky::tint; }\n\
        //// fog.glsl\nconst vec4 tint = vec4(0.5);\n//// sky.glsl\nconst vec4 tint = vec4(1.0);\n",
}
/// `override` replaces a `virtual` function of the same signature, or a `virtual const` of the same type. Of
/// two overrides of one thing, one must import the other. A `virtual const` with no value must be overridden if
/// it is used.
BAD_OVERRIDE = "E0326" {
    command: "check a.frag -w",
    wrong: "//// a.frag\nimport fog;\noverride float density(vec2 at) { return at.y; }\n\
        //// fog.glsl\nvirtual float density(vec3 at) { return 1.0; }\n",
    fixed: "//// a.frag\nimport fog;\noverride float density(vec3 at) { return at.y; }\n\
        //// fog.glsl\nvirtual float density(vec3 at) { return 1.0; }\n",
}
/// In a program file a stage can name the inputs and outputs of the stages before it, and the declarations
    /// between are generated. A `bool` cannot pass between stages, tessellation evaluation must say how it
    /// interpolates each value, and a geometry stage must call `passthrough(i)` for each vertex that it emits.
    CANNOT_FORWARD = "E0323" {
        command: "check a.glsl -w",
        wrong: "#version 450\n\
            #pragma stage(vertex)\n\
            in vec2 uv;\n\
            void main() { gl_Position = vec4(uv, 0.0, 1.0); }\n\
            #pragma stage(geometry)\n\
            layout(points) in;\n\
            layout(points, max_vertices = 1) out;\n\
            void main() { EmitVertex(); }\n\
            #pragma stage(fragment)\n\
            out vec4 color;\n\
            void main() { color = uv.xyxy; }",
        fixed: "#version 450\n\
            #pragma stage(vertex)\n\
            in vec2 uv;\n\
            void main() { gl_Position = vec4(uv, 0.0, 1.0); }\n\
            #pragma stage(geometry)\n\
            layout(points) in;\n\
            layout(points, max_vertices = 1) out;\n\
            void main() { passthrough(0); EmitVertex(); }\n\
            #pragma stage(fragment)\n\
            out vec4 color;\n\
            void main() { color = uv.xyxy; }",
    }
}
