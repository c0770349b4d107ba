#version 450
// Tessellated terrain with flat faces, and a wireframe for the editor.
// No stage declares what it takes from those before it.
#include "lib/lights.glsl"
#include "lib/scene.glsl"

layout(constant_id = 0) const bool wireframe = true;

layout(std140) uniform Terrain {
    float detail;
    float height_scale;
};

#pragma stage(vertex)
in vec3 position;
in vec2 uv;

void main() {
    out vec3 anchor = (model * vec4(position, 1.0)).xyz;
}

#pragma stage(tess_control)
layout(vertices = 3) out;

// Both patches along an edge give it the same level, so no cracks open.
float level(vec3 a, vec3 b) {
    return clamp(detail / distance(eye, (a + b) * 0.5), 1.0, 16.0);
}

void main() {
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = level(anchor[1], anchor[2]);
        gl_TessLevelOuter[1] = level(anchor[2], anchor[0]);
        gl_TessLevelOuter[2] = level(anchor[0], anchor[1]);
        gl_TessLevelInner[0] = max(gl_TessLevelOuter[0], max(gl_TessLevelOuter[1], gl_TessLevelOuter[2]));
    }
}

#pragma stage(tess_evaluation)
layout(triangles, equal_spacing) in;
uniform sampler2D height_map;

#define INTERPOLATE(v) (v[0] * gl_TessCoord.x + v[1] * gl_TessCoord.y + v[2] * gl_TessCoord.z)

void main() {
    out float height = textureLod(height_map, INTERPOLATE(uv), 0.0).r;
    out vec3 point = INTERPOLATE(anchor) + vec3(0.0, height * height_scale, 0.0);
}

#pragma stage(geometry)
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
flat out vec3 face_normal;
out vec3 barycentric;

void main() {
    vec3 across = normalize(cross(point[1] - point[0], point[2] - point[0]));
    for (int i = 0; i < 3; i++) {
        passthrough(i);
        face_normal = across * sign(across.y);
        barycentric = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        gl_Position = view_projection * vec4(point[i], 1.0);
        EmitVertex();
    }
}

#pragma stage(fragment)
out vec4 color;

void main() {
    vec3 albedo = mix(vec3(0.1, 0.35, 0.08), vec3(0.8, 0.75, 0.7), smoothstep(0.45, 0.8, height));
    if (wireframe) {
        albedo *= mix(0.3, 1.0, smoothstep(0.0, 0.1, min(barycentric.x, min(barycentric.y, barycentric.z))));
    }
    vec3 sunlight = lights[0].color * (saturate(dot(face_normal, -lights[0].direction)) / PI);
    color = vec4(linear_to_srgb(saturate(albedo * (ambient(face_normal) + sunlight))), 1.0);
}
