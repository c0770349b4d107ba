// targets: essl100 glsl110 glsl120
#version 450
in vec2 at;
out vec4 color;

void main() {
    vec4 v = vec4(floor(at) * 0.125, 0.5, -0.75);
    mat4 m = mat4(v, v.yzwx, v.wxzy * 0.5, v.zwyx) + mat4(5.0);
    mat3 three = mat3(m);
    mat2 two = mat2(three);
    vec4 probe = vec4(1.0, 2.0, 3.0, 4.0);
    color.r = dot(inverse(m) * probe, probe.wzxy) + dot(inverse(three) * probe.xyz, probe.zxy) + dot(inverse(two) * probe.xy, probe.wz);
    color.g = determinant(m) + determinant(three) + determinant(two);
    color.b = dot(transpose(m) * probe, v) + dot(transpose(three) * probe.xyz, v.xyz) + dot(transpose(two) * probe.xy, v.xy);
    color.a = dot(outerProduct(v.xyz, probe.xyz) * v.zyx, probe.yzw) + dot(mat4(two) * v, probe);
}
