codes! {
    /// The program uses something that the target has no form for, and that cannot be rewritten exactly.
    /// The manual's page for each target lists what it refuses.
    NO_FORM = "E0801" {
        command: "compile a.frag --target spirv --dialect opengl --reflect -o out",
        wrong: "#version 330\nuniform sampler2DRect map;\nout vec4 color;\nvoid main() { color = texture(map, gl_FragCoord.xy); }",
        fixed: "#version 330\nuniform sampler2D map;\nout vec4 color;\nvoid main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), 0); }",
    }

    /// Vulkan 1.0 and OpenGL take SPIR-V 1.0. Subgroup operations need SPIR-V 1.3, which is
    /// `--target-env vulkan1.1`. Shared blocks need SPIR-V 1.4, which comes with `--target-env vulkan1.2`.
    NEEDS_NEWER_SPIRV = "E0802" {
        command: "compile a.comp --target spirv -o out",
        wrong: "#version 450\n#extension GL_KHR_shader_subgroup_vote : require\nbuffer B { bool flag; };\nvoid main() { flag = subgroupAny(flag); }",
        fixed: "#version 450\n#extension GL_ARB_shader_group_vote : require\nbuffer B { bool flag; };\nvoid main() { flag = anyInvocationARB(flag); }",
    }

    /// SPIR-V limits the members of a struct, the parameters of a function, the cases of a `switch`, the depth
    /// of structs and of control flow, the size of a block, and the length of a constant.
    PAST_SPIRV_LIMIT = "E0803" {
        command: "compile a.comp --target spirv -o out",
        wrong: "#version 450\nbuffer B { mat4 all[10000][10000]; };\nvoid main() { all[0][0] = mat4(1.0); }",
        fixed: "#version 450\nbuffer B { mat4 all[][100]; };\nvoid main() { all[0][0] = mat4(1.0); }",
    }
}
