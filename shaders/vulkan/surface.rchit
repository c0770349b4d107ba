#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing_position_fetch : require
#include "ray.glsl"

hitAttributeEXT vec2 weights;
layout(location = 0) rayPayloadInEXT vec3 color;
layout(location = 1) rayPayloadEXT bool in_shadow;

void main() {
    vec3 corners[3] = gl_HitTriangleVertexPositionsEXT;
    vec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;

    // Only a ray that reaches the sun clears this.
    in_shadow = true;
    uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    traceRayEXT(world, flags, 0xff, 0, 0, shadow_miss, point, 0.01, to_sun, 100.0, 1);

    float light = in_shadow ? 0.2 : 0.2 + 0.8 * abs(dot(normal, to_sun));
    color = vec3(weights, 1.0 - weights.x - weights.y) * light;
}
