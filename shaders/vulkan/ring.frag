#version 460
#extension GL_EXT_mesh_shader : require

layout(location = 0) in float reach;
layout(location = 1) perprimitiveEXT in vec3 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint * (0.3 + reach), 1.0);
}
