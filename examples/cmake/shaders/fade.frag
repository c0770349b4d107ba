#version 450
#include "bands.glsl"

layout(std140, binding = 1) uniform Fade {
    vec4 color;
    float amount;
};

layout(location = 0) out vec4 result;

void main() {
    result = color * (STEPS == 0 ? amount : bands(amount, STEPS));
}
