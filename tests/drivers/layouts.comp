#version 450
// Blocks whose offsets are easy to get wrong.
layout(local_size_x = 1) in;

struct Small { float x; };
struct Mixed { vec3 a; float b; mat2x3 c; bool d[3]; Small e[2]; vec2 f; };

#define MEMBERS \
    float scalar; vec3 after_scalar; float after_vec3; vec2 pair; \
    mat2 square; layout(row_major) mat2x4 by_rows; layout(column_major) mat4x2 by_columns[2]; \
    Mixed nested[2]; layout(row_major) Mixed nested_by_rows; Small small; int after_struct; \
    vec3 grid[2][3]; double wide; dvec3 wide_vector; dmat2x3 wide_matrix; bvec2 flags;

layout(std140, binding = 0) uniform Plain { MEMBERS } plain;
layout(std140, row_major, binding = 1) uniform Rows { MEMBERS } rows;
layout(std430, binding = 2) buffer Tight { MEMBERS Mixed rest[]; } tight;
layout(std140, binding = 3) uniform Placed {
    float first;
    layout(offset = 40) vec2 moved;
    layout(align = 64) float aligned;
    layout(offset = 100, align = 32) float both;
    vec4 last;
};

void main() {
    tight.scalar = plain.scalar + rows.scalar + first;
}
