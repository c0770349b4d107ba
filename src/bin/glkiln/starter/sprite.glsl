#version 450
#include "color.glsl"

layout(constant_id = 0) const bool grayscale = false;

layout(std140) uniform Sprite {
    mat4 transform;
    vec4 tint;
};

#pragma stage(vertex)
in vec2 position;
in vec2 uv;

void main() {
    gl_Position = transform * vec4(position, 0.0, 1.0);
}

#pragma stage(fragment)
uniform sampler2D image;
out vec4 color;

void main() {
    color = texture(image, uv); // uv arrives from the vertex stage by name
#if TINTED
    color *= tint;
#endif
    if (grayscale) {
        color.rgb = vec3(luminance(color.rgb));
    }
}
