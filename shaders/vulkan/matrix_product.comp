#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_control_flow_attributes : require

// The product of two square matrices. One subgroup makes one tile, whose size the device chooses.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint tile = 16;
layout(constant_id = 2) const uint size = 32;

layout(binding = 0) readonly buffer Left {
    float16_t left[];
};
layout(binding = 1) readonly buffer Right {
    float16_t right[];
};
layout(binding = 2) writeonly buffer Product {
    float product[];
};

#define Sum coopmat<float, gl_ScopeSubgroup, tile, tile, gl_MatrixUseAccumulator>

void main() {
    uint row = gl_WorkGroupID.x / (size / tile) * tile, column = gl_WorkGroupID.x % (size / tile) * tile;
    Sum sum = Sum(0.0);
    [[dont_unroll]] for (uint inner = 0; inner < size; inner += tile) {
        coopmat<float16_t, gl_ScopeSubgroup, tile, tile, gl_MatrixUseA> a;
        coopmat<float16_t, gl_ScopeSubgroup, tile, tile, gl_MatrixUseB> b;
        coopMatLoad(a, left, row * size + inner, size, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(b, right, inner * size + column, size, gl_CooperativeMatrixLayoutRowMajor);
        sum = coopMatMulAdd(a, b, sum);
    }
    coopMatStore(sum, product, row * size + column, size, gl_CooperativeMatrixLayoutRowMajor);
}
