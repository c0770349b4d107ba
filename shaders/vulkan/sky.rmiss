#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT vec3 color;

void main() {
    color = mix(vec3(0.8, 0.85, 0.9), vec3(0.2, 0.4, 0.8), gl_WorldRayDirectionEXT.y + 0.5);
}
