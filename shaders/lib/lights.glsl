#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "common.glsl"

// Three fit in the 16 uniform vectors that OpenGL ES 2 promises a fragment shader.
#ifndef MAX_LIGHTS
#define MAX_LIGHTS 3
#endif

struct Light {
    vec3 position;
    float range;       // 0 for the sun, which has only a direction
    vec3 direction;
    float cone;        // the cosine of a spot's half angle, or -1
    vec3 color;
};

layout(std140, binding = 6) uniform Lighting {
    Light lights[MAX_LIGHTS];
    vec3 sky_color;
    int light_count;
    vec3 ground_color;
};

// The light that reaches `point`, and the direction that it comes from.
vec3 incoming(Light light, vec3 point, out vec3 to_light) {
    if (light.range == 0.0) {
        to_light = -light.direction;
        return light.color;
    }
    vec3 offset = light.position - point;
    float distance_squared = dot(offset, offset);
    to_light = offset * inversesqrt(distance_squared);
    float window = square(saturate(1.0 - square(distance_squared / square(light.range))));
    float spot = smoothstep(light.cone - 0.05, light.cone, dot(-to_light, light.direction));
    return light.color * (window * spot / (distance_squared + 1.0));
}

vec3 ambient(vec3 normal) {
    return mix(ground_color, sky_color, normal.y * 0.5 + 0.5);
}

#endif
