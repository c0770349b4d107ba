#version 450
import brick;

// Moss grows on what faces up.
override vec3 base_color() { return mix(super(), vec3(0.1, 0.3, 0.05), smoothstep(0.3, 0.8, world_normal.y)); }
