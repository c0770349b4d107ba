// Cook-Torrance shading, with the GGX distribution and Schlick's Fresnel term.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "common.glsl"

struct Surface {
    vec3 normal;
    vec3 diffuse;
    vec3 reflectance;
    float roughness;
};

Surface make_surface(vec3 normal, vec3 albedo, float metallic, float roughness) {
    return Surface(normal, albedo * (1.0 - metallic), mix(vec3(0.04), albedo, metallic), max(roughness, 0.08));
}

float distribution(float n_dot_h, float alpha) {
    return square(alpha / (square(n_dot_h) * (square(alpha) - 1.0) + 1.0)) / PI;
}

float visibility(float n_dot_v, float n_dot_l, float alpha) {
    return 0.5 / max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha), 0.001);
}

vec3 fresnel(vec3 reflectance, float cosine) {
    float edge = 1.0 - cosine;
    return mix(reflectance, vec3(1.0), square(square(edge)) * edge);
}

// The share of the light from `to_light` that leaves towards `to_eye`.
vec3 reflected(Surface surface, vec3 to_eye, vec3 to_light) {
    vec3 halfway = normalize(to_eye + to_light);
    float n_dot_l = saturate(dot(surface.normal, to_light));
    float n_dot_v = saturate(dot(surface.normal, to_eye));
    float alpha = square(surface.roughness);
    float lobe = distribution(saturate(dot(surface.normal, halfway)), alpha) * visibility(n_dot_v, n_dot_l, alpha);
    vec3 specular = fresnel(surface.reflectance, saturate(dot(to_eye, halfway))) * lobe;
    return (surface.diffuse / PI + specular) * n_dot_l;
}

#endif
