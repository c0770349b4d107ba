#version 450
#extension GL_GOOGLE_include_directive : require
// A physically based material, lit by the sun, point lights and spots.
#include "lib/lit_features.glsl"
#include "lib/brdf.glsl"
#include "lib/lights.glsl"
#include "lib/scene.glsl"

layout(std140, binding = 9) uniform Material {
    vec4 base_color;
    vec3 emission;
    float metallic;
    float roughness;
    float clearcoat;
    float alpha_cutoff;
} material;

#if ALBEDO_MAP
layout(binding = 0) uniform sampler2D albedo_map;
#endif
#if NORMAL_MAP
layout(binding = 1) uniform sampler2D normal_map;
#endif
#if OCCLUSION_MAP
layout(binding = 2) uniform sampler2D occlusion_map;
#endif
#if SHADOWS
#include "lib/shadow.glsl"
layout(binding = 3) uniform sampler2D shadow_map;
#endif

layout(location = 0) in Fragment {
    vec3 position;
    vec3 normal;
    vec2 uv;
#if NORMAL_MAP
    vec4 tangent;
#endif
#if VERTEX_COLOR
    vec4 tint;
#endif
#if SHADOWS
    vec3 in_shadow_map;
#endif
} fragment;

layout(location = 0) out vec4 color;

vec4 read_albedo() {
    vec4 albedo = material.base_color;
#if ALBEDO_MAP
    vec4 texel = texture(albedo_map, fragment.uv);
    albedo *= vec4(srgb_to_linear(texel.rgb), texel.a);
#endif
#if VERTEX_COLOR
    albedo *= fragment.tint;
#endif
    return albedo;
}

vec3 read_normal() {
    vec3 normal = normalize(fragment.normal);
#if NORMAL_MAP
    vec3 tangent = normalize(fragment.tangent.xyz);
    mat3 frame = mat3(tangent, cross(normal, tangent) * fragment.tangent.w, normal);
    normal = normalize(frame * (texture(normal_map, fragment.uv).xyz * 2.0 - 1.0));
#endif
    return normal;
}

void main() {
    vec4 albedo = read_albedo();
    Surface surface = make_surface(read_normal(), albedo.rgb, material.metallic, material.roughness);
    vec3 to_eye = normalize(eye - fragment.position);

    vec3 radiance = ambient(surface.normal) * (surface.diffuse + surface.reflectance);
#if OCCLUSION_MAP
    radiance *= texture(occlusion_map, fragment.uv).r;
#endif
#if SHADOWS
    float sunlit = unshadowed(shadow_map, fragment.in_shadow_map);
#endif
#if CLEARCOAT
    Surface coat = Surface(normalize(fragment.normal), vec3(0.0), vec3(0.04), 0.2);
#endif
    for (int i = 0; i < MAX_LIGHTS; i++) {
        if (i >= light_count) break;
        vec3 to_light;
        vec3 light = incoming(lights[i], fragment.position, to_light);
#if SHADOWS
        if (lights[i].range == 0.0) light *= sunlit;
#endif
        radiance += light * reflected(surface, to_eye, to_light);
#if CLEARCOAT
        radiance += light * reflected(coat, to_eye, to_light) * material.clearcoat;
#endif
    }
#if EMISSIVE
    radiance += material.emission;
#endif
#if FOG
    radiance = apply_fog(radiance, eye - fragment.position);
#endif
#if ALPHA_TEST
    if (albedo.a < material.alpha_cutoff) discard;
#endif
    color = vec4(linear_to_srgb(saturate(radiance)), albedo.a);
}
