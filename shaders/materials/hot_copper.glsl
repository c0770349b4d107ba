#version 450
import surface;

override const float roughness = 0.35;
override const float metallic = 1.0;
override vec3 base_color() { return vec3(0.95, 0.64, 0.54); }
override vec3 glow() { return vec3(0.6, 0.08, 0.0) * saturate(-world_normal.y); }
