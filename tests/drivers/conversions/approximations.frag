// targets: essl100 glsl120; --texture-size-uniforms --unsigned-as-signed
#version 450
in vec2 at;
out vec4 color;

uniform sampler2D map;
uniform vec2 gain = vec2(2.0, 3.0);

vec4 fetch(sampler2D from, uvec2 texel) { return texelFetch(from, ivec2(texel), 0); }

void main() {
    uvec2 cell = uvec2(at);
    color = fetch(map, cell.yx) + texelFetchOffset(map, ivec2(cell / 2u), 0, ivec2(1, 2));
    color.rg += vec2(textureSize(map, 0)) * gain + vec2(cell % 3u + (cell >> 1u) + min(cell, 4u));
}
