codes! {
    /// The shader uses something that its version or dialect lacks. The message names the `#version`,
    /// `#extension` or flag that has it.
    UNAVAILABLE_FEATURE = "E0401" {
        command: "check a.vert",
        wrong: "#version 120\nint parity(int n) { return n % 2; }",
        fixed: "#version 130\nint parity(int n) { return n % 2; }",
    }

    /// Names that start with `gl_` belong to the language.
    RESERVED_NAME = "E0402" {
        command: "check a.vert",
        wrong: "uniform float gl_Time;",
        fixed: "uniform float time;",
    }

    /// `void` has no values, so no variable, member or parameter can have that type.
    VOID_DECLARATION = "E0403" {
        command: "check a.vert",
        wrong: "uniform void time;",
        fixed: "uniform float time;",
    }

    /// A constant can never be assigned, so it needs its value where it is declared.
    MISSING_INITIALIZER = "E0404" {
        command: "check a.vert",
        wrong: "const float PI;",
        fixed: "const float PI = 3.14159;",
    }

    /// Inputs, outputs, `shared` variables and opaque types cannot have initialisers. Assign an output or a
    /// `shared` variable in a function.
    FORBIDDEN_INITIALIZER = "E0405" {
        command: "check a.frag",
        wrong: "#version 330\nout vec4 color = vec4(1.0);\nvoid main() { color = vec4(0.0); }",
        fixed: "#version 330\nout vec4 color;\nvoid main() { color = vec4(0.0); }",
    }

    /// Constants and uniforms need initialisers that the compiler can evaluate, and so does every global in
    /// GLSL ES. From GLSL 4.20 on, a `const` inside a function may take any value.
    RUNTIME_INITIALIZER = "E0406" {
        command: "check a.vert",
        wrong: "#version 330\nuniform float time;\nvoid main() {\n    const float wave = sin(time);\n    \
                gl_Position = vec4(wave);\n}",
        fixed: "#version 330\nuniform float time;\nvoid main() {\n    float wave = sin(time);\n    \
                gl_Position = vec4(wave);\n}",
    }

    /// An array needs a size in a struct, as a parameter or a result, in every dimension but the outermost,
    /// and nearly everywhere in GLSL ES. An initialiser can supply it.
    MISSING_ARRAY_SIZE = "E0407" {
        command: "check a.vert",
        wrong: "float first(float values[]) { return values[0]; }",
        fixed: "float first(float values[4]) { return values[0]; }",
    }

    /// An array with no size may be declared again to give it one. Nothing else may change, and the size must
    /// cover every index used so far.
    ARRAY_REDECLARATION = "E0408" {
        command: "check a.vert",
        wrong: "float weights[];\nfloat last() { return weights[3]; }\nfloat weights[2];",
        fixed: "float weights[];\nfloat last() { return weights[3]; }\nfloat weights[4];",
    }

    /// A declaration takes at most one qualifier of each kind: storage, interpolation, auxiliary storage and
    /// precision.
    CONFLICTING_QUALIFIERS = "E0409" {
        command: "check a.frag",
        wrong: "#version 450\nflat smooth in vec3 normal;",
        fixed: "#version 450\nflat in vec3 normal;",
    }

    /// Before GLSL 4.20 and ES 3.10, qualifiers have a fixed order: `precise`, `invariant`, interpolation,
    /// `centroid`, `const`, storage, precision. `layout` comes before `centroid` and storage.
    QUALIFIER_ORDER = "E0410" {
        command: "check a.frag",
        wrong: "#version 330\nin flat int material;",
        fixed: "#version 330\nflat in int material;",
    }

    /// The qualifier has no meaning on this kind of declaration, or in this stage.
    MISPLACED_QUALIFIER = "E0411" {
        command: "check a.vert",
        wrong: "#version 330\nflat in int material;",
        fixed: "#version 330\nin int material;",
    }

    /// `invariant`, `precise` and the redeclaration of a built-in must come before the variable's first use.
    LATE_REDECLARATION = "E0412" {
        command: "check a.vert",
        wrong: "#version 330\nvoid main() { gl_Position = vec4(0.0); }\ninvariant gl_Position;",
        fixed: "#version 330\ninvariant gl_Position;\nvoid main() { gl_Position = vec4(0.0); }",
    }

    /// GLSL ES gives no default precision to `float` in a fragment stage, nor to opaque types other than
    /// `sampler2D` and `samplerCube`.
    MISSING_PRECISION = "E0413" {
        command: "check a.frag",
        wrong: "#version 300 es\nout vec4 color;",
        fixed: "#version 300 es\nprecision mediump float;\nout vec4 color;",
    }

    /// Only numbers and opaque types have a precision. A `precision` statement names `float`, `int` or an
    /// opaque type, and covers the vectors and matrices made of it.
    MISPLACED_PRECISION = "E0414" {
        command: "check a.frag",
        wrong: "#version 300 es\nprecision mediump vec4;",
        fixed: "#version 300 es\nprecision mediump float;",
    }

    /// No version or supported extension has a layout key of this name. In GLSL ES the case of its letters
    /// matters.
    UNKNOWN_LAYOUT_KEY = "E0415" {
        command: "check a.vert",
        wrong: "#version 330\nlayout(locaton = 0) in vec3 position;",
        fixed: "#version 330\nlayout(location = 0) in vec3 position;",
    }

    /// Each layout key belongs on certain declarations of certain stages. The message says which.
    MISPLACED_LAYOUT_KEY = "E0416" {
        command: "check a.vert",
        wrong: "#version 450\nlayout(location = 0) uniform Camera { mat4 view; };",
        fixed: "#version 450\nlayout(binding = 0) uniform Camera { mat4 view; };",
    }

    /// The layout key lacks its value, has one that it does not take, or has one outside its range.
    LAYOUT_VALUE = "E0417" {
        command: "check a.comp",
        wrong: "#version 450\nlayout(local_size_x = 0) in;",
        fixed: "#version 450\nlayout(local_size_x = 64) in;",
    }

    /// What a layout says of a whole stage, a buffer or a built-in may be repeated, but not changed. Within
    /// one declaration the last of two keys wins from GLSL 4.20 and ES 3.10 on; before those, most keys
    /// cannot repeat.
    CONFLICTING_LAYOUT = "E0418" {
        command: "check a.geom",
        wrong: "#version 330\nlayout(triangles) in;\nlayout(lines) in;",
        fixed: "#version 330\nlayout(triangles) in;\nlayout(triangles) in;",
    }

    /// The declaration needs another layout key: `component` and `index` need a `location`, an atomic counter
    /// needs a `binding`, and once one member of a block has a `location`, the block or all its members need
    /// one.
    MISSING_LAYOUT_KEY = "E0419" {
        command: "check a.frag",
        wrong: "#version 450\nlayout(component = 2) in vec2 uv;",
        fixed: "#version 450\nlayout(location = 0, component = 2) in vec2 uv;",
    }

    /// The shader needs more of a resource than the device has. The limits are those of a desktop GPU unless
    /// they are overridden.
    RESOURCE_LIMIT = "E0420" {
        command: "check a.vert",
        wrong: "#version 330\nout float gl_ClipDistance[12];",
        fixed: "#version 330\nout float gl_ClipDistance[8];",
    }

    /// No input or output can hold a `bool`. A vertex input cannot be a struct, and a fragment output cannot
    /// be a struct, a matrix or 64 bits wide. GLSL ES also limits how arrays and structs nest between stages.
    INTERFACE_TYPE = "E0421" {
        command: "check a.vert",
        wrong: "#version 330\nflat out bool selected;",
        fixed: "#version 330\nflat out int selected;",
    }

    /// Integers and doubles cannot be interpolated, so a fragment input that holds one must be `flat`. GLSL
    /// ES 3.00 asks the same of vertex outputs.
    MISSING_FLAT = "E0422" {
        command: "check a.frag",
        wrong: "#version 330\nin int material;",
        fixed: "#version 330\nflat in int material;",
    }

    /// Geometry and tessellation stages see several vertices at once, so their per-vertex inputs are arrays,
    /// as are the outputs of tessellation control. A written size must be the number of vertices. With `[]`
    /// the stage supplies it.
    PER_VERTEX_ARRAY = "E0423" {
        command: "check a.geom",
        wrong: "#version 330\nlayout(triangles) in;\nin vec3 normal;",
        fixed: "#version 330\nlayout(triangles) in;\nin vec3 normal[];",
    }

    /// An interface block stands at file scope, with `in`, `out`, `uniform` or `buffer`. Vertex inputs and
    /// fragment outputs cannot be in blocks, and GLSL ES has no arrays of arrays of blocks.
    MISPLACED_BLOCK = "E0424" {
        command: "check a.vert",
        wrong: "#version 330\nin Vertex { vec3 position; };",
        fixed: "#version 330\nin vec3 position;",
    }

    /// A struct cannot be defined inside a block, nor inside another struct after GLSL 1.10.
    NESTED_DEFINITION = "E0425" {
        command: "check a.vert",
        wrong: "#version 330\nuniform Scene { struct Light { vec3 color; } light; };",
        fixed: "#version 330\nstruct Light { vec3 color; };\nuniform Scene { Light light; };",
    }

    /// `offset` and `align` need a block with a standard layout. An offset must be a multiple of the member's
    /// alignment, and members cannot overlap. In OpenGL's GLSL they must also be in order.
    MEMBER_OFFSET = "E0426" {
        command: "check a.vert",
        wrong: "#version 450\nlayout(std140) uniform Light {\n    float range;\n    \
                layout(offset = 4) vec4 color;\n};",
        fixed: "#version 450\nlayout(std140) uniform Light {\n    float range;\n    \
                layout(offset = 16) vec4 color;\n};",
    }

    /// A location has four 32-bit components. `component` places a scalar or vector among them, and it must
    /// fit. The members of a block cannot share a component.
    LOCATION_COMPONENT = "E0427" {
        command: "check a.vert",
        wrong: "#version 450\nlayout(location = 0, component = 2) out vec3 normal;",
        fixed: "#version 450\nlayout(location = 0, component = 1) out vec3 normal;",
    }

    /// Captured outputs must be aligned to their components, must not overlap, and must fit in the stride of
    /// their buffer.
    TRANSFORM_FEEDBACK = "E0428" {
        command: "check a.vert",
        wrong: "#version 450\nlayout(xfb_offset = 0) out vec4 position;\n\
                layout(xfb_offset = 12) out vec4 velocity;",
        fixed: "#version 450\nlayout(xfb_offset = 0) out vec4 position;\n\
                layout(xfb_offset = 16) out vec4 velocity;",
    }

    /// Samplers, images and atomic counters are handles to the host's resources, not values. They can be
    /// uniforms outside blocks, and `in` parameters.
    MISPLACED_OPAQUE = "E0429" {
        command: "check a.frag",
        wrong: "#version 330\nuniform Material { sampler2D albedo; };",
        fixed: "#version 330\nuniform sampler2D albedo;",
    }

    /// An image that is read needs a format, and the format must be of the image's own kind: float, signed or
    /// unsigned. Atomics need a format of one 32- or 64-bit channel, and so does an image of GLSL ES that is
    /// both read and written.
    IMAGE_FORMAT = "E0430" {
        command: "check a.comp",
        wrong: "#version 450\nlayout(rgba8) uniform uimage2D labels;",
        fixed: "#version 450\nlayout(rgba8ui) uniform uimage2D labels;",
    }

    /// An atomic counter takes four bytes of its binding. Its offset must be a multiple of 4, and no two
    /// counters may share one.
    COUNTER_OFFSET = "E0431" {
        command: "check a.frag",
        wrong: "#version 450\nlayout(binding = 0, offset = 0) uniform atomic_uint hits;\n\
                layout(binding = 0, offset = 0) uniform atomic_uint misses;",
        fixed: "#version 450\nlayout(binding = 0, offset = 0) uniform atomic_uint hits;\n\
                layout(binding = 0, offset = 4) uniform atomic_uint misses;",
    }

    /// Only some built-ins may be redeclared, to give them a size, an interpolation or a layout. Their type
    /// and storage stay the same.
    BUILTIN_REDECLARATION = "E0432" {
        command: "check a.vert",
        wrong: "#version 330\nout vec2 gl_ClipDistance[2];",
        fixed: "#version 330\nout float gl_ClipDistance[2];",
    }

    /// `gl_PerVertex` may be redeclared once for input and once for output, with some of its own members and
    /// its own instance name. The members that are left out can no longer be used.
    PER_VERTEX_BLOCK = "E0433" {
        command: "check a.vert",
        wrong: "#version 450\nout gl_PerVertex { vec4 gl_Position; };\nvoid main() { gl_PointSize = 2.0; }",
        fixed: "#version 450\nout gl_PerVertex { vec4 gl_Position; float gl_PointSize; };\n\
                void main() { gl_PointSize = 2.0; }",
    }

    /// `main` takes no parameters and returns `void`.
    MAIN_SIGNATURE = "E0434" {
        command: "check a.vert",
        wrong: "int main() { return 0; }",
        fixed: "void main() { return; }",
    }

    /// Functions are declared at file scope, and a definition names its parameters. GLSL 1.10 allows a
    /// prototype inside a function, but no array as an `out` parameter.
    FUNCTION_DECLARATION = "E0435" {
        command: "check a.vert",
        wrong: "#version 330\nvoid main() {\n    float wave();\n    gl_Position = vec4(wave());\n}",
        fixed: "#version 330\nfloat wave();\nvoid main() {\n    gl_Position = vec4(wave());\n}",
    }

    /// Ray payloads, task payloads, tile images and heaps each have rules: what they may hold, how many a stage
    /// may have, and which need a location of their own. Cooperative matrices and the smallest floats cannot lie
    /// in memory that other invocations see, and no small float or long vector can pass between stages.
    SPECIAL_STORAGE = "E0445" {
        command: "check a.rgen -w",
        wrong: "#version 460\n#extension GL_EXT_ray_tracing : require\n\
            layout(location = 0) rayPayloadEXT vec3 color;\n\
            layout(location = 0) rayPayloadEXT bool shadowed;\n\
            void main() {}",
        fixed: "#version 460\n#extension GL_EXT_ray_tracing : require\n\
            layout(location = 0) rayPayloadEXT vec3 color;\n\
            layout(location = 1) rayPayloadEXT bool shadowed;\n\
            void main() {}",
    }
    /// A subroutine type is a prototype with `subroutine`. A function that implements it has a body, the same
    /// parameters and result, and a name of its own. It is called through a `subroutine uniform`.
    SUBROUTINE = "E0436" {
        command: "check a.frag",
        wrong: "#version 400\nsubroutine vec4 Shade(vec3 normal);\n\
                subroutine(Shade) vec4 unlit() { return vec4(1.0); }",
        fixed: "#version 400\nsubroutine vec4 Shade(vec3 normal);\n\
                subroutine(Shade) vec4 unlit(vec3 normal) { return vec4(1.0); }",
    }

    /// The 8- and 16-bit storage extensions let a shader keep narrow values in buffers, copy them and convert
    /// them. Variables and arithmetic of those types need `GL_EXT_shader_explicit_arithmetic_types`.
    NARROW_TYPE = "E0437" {
        command: "check a.comp --dialect vulkan",
        wrong: "#version 450\n#extension GL_EXT_shader_16bit_storage : require\n\
                layout(binding = 0) buffer Data { float16_t value; };\n\
                float square() { return float(value * value); }",
        fixed: "#version 450\n#extension GL_EXT_shader_16bit_storage : require\n\
                layout(binding = 0) buffer Data { float16_t value; };\n\
                float square() { return float(value) * float(value); }",
    }

    /// Vulkan has no uniforms outside blocks, except opaque ones. With `--dialect opengl` the compiler
    /// gathers them into a block itself.
    LOOSE_UNIFORM = "E0440" {
        command: "check a.vert --dialect vulkan",
        wrong: "#version 450\nuniform mat4 view;",
        fixed: "#version 450\nlayout(binding = 0) uniform Camera { mat4 view; };",
    }

    /// Vulkan matches inputs and outputs by location, so each needs one. With `--dialect opengl`, and in a
    /// program file, the compiler assigns them.
    MISSING_LOCATION = "E0441" {
        command: "check a.vert --dialect vulkan",
        wrong: "#version 450\nin vec3 position;",
        fixed: "#version 450\nlayout(location = 0) in vec3 position;",
    }

    /// A stage has at most one block of push constants. It is not an array, and has no set or binding.
    PUSH_CONSTANT = "E0442" {
        command: "check a.vert --dialect vulkan",
        wrong: "#version 450\nlayout(push_constant, binding = 0) uniform Draw { mat4 model; };",
        fixed: "#version 450\nlayout(push_constant) uniform Draw { mat4 model; };",
    }

    /// `constant_id` stands on a scalar constant, and each id is used once. An array that such a constant
    /// sizes cannot be built, copied or compared whole.
    SPECIALIZATION_CONSTANT = "E0443" {
        command: "check a.frag --dialect vulkan",
        wrong: "#version 450\nlayout(constant_id = 0) const int LIGHTS = 4;\n\
                layout(constant_id = 0) const bool FOG = false;",
        fixed: "#version 450\nlayout(constant_id = 0) const int LIGHTS = 4;\n\
                layout(constant_id = 1) const bool FOG = false;",
    }

    /// A subpass input belongs in a fragment stage, and names its attachment with `input_attachment_index`.
    SUBPASS_INPUT = "E0444" {
        command: "check a.frag --dialect vulkan",
        wrong: "#version 450\nlayout(binding = 0) uniform subpassInput albedo;",
        fixed: "#version 450\nlayout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;",
    }
}
