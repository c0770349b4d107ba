#version 450
// Draws the shadow map that `lit` reads.
#include "lib/scene.glsl"
#include "lib/shadow.glsl"
#include "lib/skinning.glsl"

#ifndef SKINNED
#define SKINNED 0
#endif
layout(constant_id = 0) const bool cut_out = false;

#pragma stage(vertex)
in vec3 position;
in vec2 uv;
#if SKINNED
in vec4 joints;
in vec4 weights;
#endif

void main() {
    vec4 local = vec4(position, 1.0);
#if SKINNED
    local = skin_matrix(joints, weights) * local;
#endif
    gl_Position = light_view_projection * (model * local);
    out vec2 depth_and_w = gl_Position.zw;
}

#pragma stage(fragment)
uniform sampler2D albedo_map;
out vec4 color;

void main() {
    if (cut_out && texture(albedo_map, uv).a < 0.5) discard;
    color = vec4(pack_depth(depth_and_w.x / depth_and_w.y * 0.5 + 0.5), 0.0, 1.0);
}
