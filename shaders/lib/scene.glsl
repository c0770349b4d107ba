// What the engine sets once a frame, and once a draw.
// Textures take bindings 0 to 3 and blocks the rest, since Vulkan numbers both together.
#ifndef SCENE_GLSL
#define SCENE_GLSL

layout(std140, binding = 4) uniform Camera {
    mat4 view_projection;
    vec3 eye;
    float fog_density;
    vec3 fog_color;
};

layout(std140, binding = 5) uniform Object {
    mat4 model;
    mat3 normal_matrix;
};

vec3 apply_fog(vec3 color, vec3 to_eye) {
    float depth = fog_density * length(to_eye);
    return mix(fog_color, color, exp2(-depth * depth));
}

#endif
