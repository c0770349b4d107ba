#version 450
// Maps a frame's radiance to the screen.
#include "lib/common.glsl"

const int CLAMP = 0, REINHARD = 1, FILMIC = 2;
layout(constant_id = 0) const int curve = FILMIC;
layout(constant_id = 1) const bool use_bloom = true;
layout(constant_id = 2) const bool use_vignette = true;

#pragma stage(vertex)
in vec2 corner;

void main() {
    out vec2 uv = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}

#pragma stage(fragment)
layout(set = 0, binding = 0) uniform sampler linear_filter;
layout(set = 0, binding = 1) uniform texture2D frame;
layout(set = 0, binding = 2) uniform texture2D bloom;
layout(std140, set = 1, binding = 0) uniform Grading {
    mat3 white_balance;
    float exposure;
    float bloom_strength;
    float saturation;
} grading;
out vec4 color;

vec3 compress(vec3 radiance) {
    switch (curve) {
    case REINHARD:
        return radiance / (1.0 + luminance(radiance));
    case FILMIC:
        // Krzysztof Narkowicz's fit of the ACES curve.
        return radiance * (2.51 * radiance + 0.03) / (radiance * (2.43 * radiance + 0.59) + 0.14);
    default:
        return radiance;
    }
}

void main() {
    vec3 radiance = texture(sampler2D(frame, linear_filter), uv).rgb;
    if (use_bloom) {
        radiance += texture(sampler2D(bloom, linear_filter), uv).rgb * grading.bloom_strength;
    }
    radiance = grading.white_balance * radiance * grading.exposure;
    if (use_vignette) {
        vec2 from_centre = uv - 0.5;
        radiance *= square(1.0 - dot(from_centre, from_centre) * 1.5);
    }
    vec3 mapped = compress(radiance);
    mapped = mix(vec3(luminance(mapped)), mapped, grading.saturation);
    color = vec4(linear_to_srgb(saturate(mapped)), 1.0);
}
