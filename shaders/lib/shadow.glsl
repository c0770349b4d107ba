// Shadow maps that hold depth in two colour channels, so that they need no depth textures.
#ifndef SHADOW_GLSL
#define SHADOW_GLSL

layout(std140, binding = 8) uniform Shadow {
    mat4 light_view_projection;
    vec2 shadow_texel;
    float shadow_bias;
};

vec2 pack_depth(float depth) {
    return vec2(floor(depth * 255.0) / 255.0, fract(depth * 255.0));
}

float unpack_depth(vec2 channels) {
    return channels.x + channels.y / 255.0;
}

// Where a point lies in the map, and its depth there.
vec3 shadow_coordinates(vec3 point) {
    vec4 clip = light_view_projection * vec4(point, 1.0);
    return clip.xyz / clip.w * 0.5 + 0.5;
}

// The share of nine nearby texels that see the point.
float unshadowed(sampler2D map, vec3 point) {
    float sum = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float nearest = unpack_depth(texture(map, point.xy + vec2(x, y) * shadow_texel).rg);
            sum += step(point.z - shadow_bias, nearest);
        }
    }
    return sum / 9.0;
}

#endif
