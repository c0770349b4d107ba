#version 450
// The lighting model as a module. It shares its text with `lit.frag`, which includes the same files.
#include "brdf.glsl"
#include "lights.glsl"

// The light that leaves a point towards the eye, from the first `count` lamps and the sky.
vec3 shade(Surface surface, vec3 point, vec3 to_eye, int count) {
    vec3 radiance = surface.diffuse * ambient(surface.normal);
    for (int i = 0; i < MAX_LIGHTS; i++) {
        if (i >= count) break;
        vec3 to_light;
        vec3 light = incoming(lights[i], point, to_light);
        radiance += light * reflected(surface, to_eye, to_light);
    }
    return radiance;
}
