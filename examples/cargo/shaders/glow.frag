#version 450

layout(std140, binding = 2) uniform Glow {
    vec3 color;
    float time;
    vec2 center;
};

layout(location = 0) out vec4 result;

void main() {
    float strength = 1.0 / (1.0 + distance(gl_FragCoord.xy, center));
#if PULSE
    strength *= 0.5 + 0.5 * sin(time);
#endif
    result = vec4(color * strength, 1.0);
}
