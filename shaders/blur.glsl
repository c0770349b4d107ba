#version 450
// One direction of a Gaussian blur.
layout(constant_id = 0) const int radius = 4;
layout(constant_id = 1) const bool vertical = false;

#pragma stage(vertex)
in vec2 corner;

void main() {
    out vec2 uv = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}

#pragma stage(fragment)
uniform sampler2D frame;
layout(push_constant) uniform Blur {
    vec2 texel_size;
};
out vec4 color;

float gaussian(int tap) {
    float sigmas = 2.0 * float(tap) / float(radius);
    return exp(-0.5 * sigmas * sigmas);
}

void main() {
    vec2 stride = vertical ? vec2(0.0, texel_size.y) : vec2(texel_size.x, 0.0);
    vec4 sum = texture(frame, uv);
    float total = 1.0;
    for (int tap = 1; tap <= radius; tap++) {
        vec2 offset = stride * float(tap);
        sum += (texture(frame, uv - offset) + texture(frame, uv + offset)) * gaussian(tap);
        total += 2.0 * gaussian(tap);
    }
    color = sum / total;
}
