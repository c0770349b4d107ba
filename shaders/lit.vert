#version 450
#extension GL_GOOGLE_include_directive : require
#include "lib/lit_features.glsl"
#include "lib/scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
#if NORMAL_MAP
layout(location = 3) in vec4 tangent;
#endif
#if VERTEX_COLOR
layout(location = 4) in vec4 tint;
#endif
#if SKINNED
#include "lib/skinning.glsl"
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
#endif
#if SHADOWS
#include "lib/shadow.glsl"
#endif

layout(location = 0) out Fragment {
    vec3 position;
    vec3 normal;
    vec2 uv;
#if NORMAL_MAP
    vec4 tangent;
#endif
#if VERTEX_COLOR
    vec4 tint;
#endif
#if SHADOWS
    vec3 in_shadow_map;
#endif
} fragment;

void main() {
    vec4 local = vec4(position, 1.0);
    mat3 to_world = normal_matrix;
#if SKINNED
    mat4 skin = skin_matrix(joints, weights);
    local = skin * local;
    to_world *= mat3(skin);
#endif
    vec4 world = model * local;
    fragment.position = world.xyz;
    fragment.normal = to_world * normal;
    fragment.uv = uv;
#if NORMAL_MAP
    fragment.tangent = vec4(to_world * tangent.xyz, tangent.w);
#endif
#if VERTEX_COLOR
    fragment.tint = tint;
#endif
#if SHADOWS
    fragment.in_shadow_map = shadow_coordinates(world.xyz);
#endif
    gl_Position = view_projection * world;
}
