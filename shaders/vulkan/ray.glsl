// What the stages of the ray tracer share.
#extension GL_EXT_ray_tracing : require

layout(binding = 0) uniform accelerationStructureEXT world;

const vec3 to_sun = normalize(vec3(0.5, 0.4, -1.0));
// The positions of the miss shaders in the host's table.
const uint sky_miss = 0, shadow_miss = 1;
