// The programs to start from. The first file of each is the one that is compiled.

const embers = `#version 450
// Edit this, and watch the output and the picture follow.
uniform Frame { vec2 resolution; float time; };
#pragma stage(fragment)
in vec2 uv;
out vec4 color;

float wave(vec2 p, float scale) {
    return sin(p.x * scale + time) * cos(p.y * scale - time * 0.7);
}

void main() {
    vec2 p = (uv - 0.5) * vec2(resolution.x / resolution.y, 1.0);
    for (int i = 1; i <= 4; i++) {
        float scale = 2.5 * i;
        p += vec2(wave(p.yx, scale), wave(p + 1.3, scale)) * 0.25 / i;
    }
    float heat = 0.5 + 0.5 * sin(3.0 * p.x + 5.0 * p.y);
    color = vec4(pow(vec3(heat), vec3(0.7, 2.4, 7.0)) * vec3(1.0, 0.75, 0.5), 1.0);
}
`;

const material = `#version 450
// A whole material. The engine's side is in surface.glsl.
import surface;

override const float shine = 60.0;

override vec3 base_color(vec3 normal) {
    float stripe = smoothstep(-0.1, 0.1, sin(normal.y * 16.0 + time));
    return mix(super(normal), vec3(0.9, 0.25, 0.05), stripe);
}
`;

const surface = `#version 450
uniform Frame { vec2 resolution; float time; };

virtual const float shine = 8.0;
virtual vec3 base_color(vec3 normal) { return vec3(0.8); }

#pragma stage(vertex)
in vec2 uv;
void main() { gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0); }

#pragma stage(fragment)
out vec4 color;
void main() {
    vec2 p = (uv - 0.5) * vec2(resolution.x / resolution.y, 1.0) * 2.3;
    vec3 normal = normalize(vec3(p, sqrt(max(1.0 - dot(p, p), 0.0))));
    float light = max(dot(normal, normalize(vec3(-0.4, 0.5, 0.8))), 0.0);
    vec3 lit = base_color(normal) * (0.08 + light) + pow(light, shine) * 0.5;
    color = vec4(mix(sqrt(lit), vec3(0.05), smoothstep(0.99, 1.0, length(p))), 1.0);
}
`;

const old = `#version 120
// Twenty years old, and ready for WebGPU, Metal and Direct3D.
uniform sampler2D image;
varying vec2 uv;

void main() {
    vec4 texel = texture2D(image, uv * vec2(3.0, 1.0));
    gl_FragColor = texel * vec4(uv, 0.6, 1.0);
}
`;

const sum = `#version 450
// Each work group adds up its own values.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Total { uint total; };
shared uint partial[64];

void main() {
    uint index = gl_LocalInvocationIndex;
    partial[index] = values[gl_GlobalInvocationID.x];
    for (uint reach = 32; reach > 0; reach /= 2) {
        barrier();
        if (index < reach) partial[index] += partial[index + reach];
    }
    if (index == 0) atomicAdd(total, partial[0]);
}
`;

const chain = `#version 450
// No single walk can type this. Step through the rounds on the right.
const int KINDS = 2;
struct Light { vec3 falloff; float shares[KINDS]; };
struct Material { int id; };
uniform Lights { Light lights[KINDS * 2]; };
uniform Material m;
out vec4 color;

int pick(float id) { return 1; }
int pick(int id) { return id % KINDS; }

void main() {
    color = vec4(lights[pick(m.id)].falloff.x + 0.5 * pick(0.5));
}
`;

/** @type {Record<string, Partial<import("./state.js").State>>} */
export const EXAMPLES = {
  Embers: { files: [{ name: "embers.glsl", text: embers }] },
  "A material, with modules": { files: [{ name: "stripes.glsl", text: material }, { name: "surface.glsl", text: surface }], target: "msl" },
  "Old GLSL": { files: [{ name: "old.frag", text: old }], target: "essl300" },
  "A compute shader": { files: [{ name: "sum.comp", text: sum }], target: "hlsl" },
  "The four resolvers": { files: [{ name: "chain.frag", text: chain }], target: "webgl2", view: 2 },
};
