#version 450
// A skinned character in bands of light. One file holds both stages, and constants switch its features.
#include "lib/lights.glsl"
#include "lib/scene.glsl"
#include "lib/skinning.glsl"

layout(constant_id = 0) const bool use_fog = false;
layout(constant_id = 1) const bool use_rim = true;
layout(constant_id = 2) const int bands = 3;

#pragma stage(vertex)
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 joints;
in vec4 weights;

void main() {
    mat4 skin = skin_matrix(joints, weights);
    vec4 world = model * (skin * vec4(position, 1.0));
    out vec3 world_normal = normal_matrix * (mat3(skin) * normal);
    out vec3 to_eye = eye - world.xyz;
    gl_Position = view_projection * world;
}

#pragma stage(fragment)
uniform sampler2D albedo_map;
uniform vec3 rim_color;
out vec4 color;

void main() {
    vec3 facing = normalize(world_normal);
    float sunlight = banded(saturate(dot(facing, -lights[0].direction)));
    vec3 albedo = srgb_to_linear(texture(albedo_map, uv).rgb);
    vec3 radiance = albedo * (ambient(facing) + lights[0].color * (sunlight / PI));
    if (use_rim) {
        radiance += rim_color * square(square(1.0 - saturate(dot(facing, normalize(to_eye)))));
    }
    color = vec4(linear_to_srgb(saturate(use_fog ? apply_fog(radiance, to_eye) : radiance)), 1.0);
}

float banded(float light) {
    float scaled = light * float(bands);
    return (floor(scaled) + smoothstep(0.4, 0.6, fract(scaled))) / float(bands);
}
