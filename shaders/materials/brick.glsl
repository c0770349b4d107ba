#version 450
import surface;

uniform sampler2D albedo_map;
override const float roughness = 0.9;
override vec3 base_color() { return srgb_to_linear(texture(albedo_map, uv).rgb); }
