// targets: essl100 glsl110
#version 450
in vec2 at;
out vec4 color;

struct Pose { mat4x3 bone; float weight; };
const mat2x3 BASIS = mat2x3(1.0, 2.0, 3.0, 4.0, 5.0, 6.0);

float sum(mat3x2 m) { return dot(m[0] + 2.0 * m[1] + 3.0 * m[2], vec2(1.0, 5.0)); }
float sum(mat3 m) { return m[0][0] + m[2][2]; }

void main() {
    vec4 v = vec4(floor(at) * 0.25 + 1.0, 0.5, -0.75);
    int pick = int(at.x) % 3;
    mat3x2 wide = mat3x2(v, v.yx);
    mat2x3 tall;
    tall[0] = v.xyz;
    tall[1] = v.wzy;
    wide[pick].y += 1.0;
    wide[pick] *= 2.0;
    wide = 1.0 / (wide + 3.0) - wide;
    wide *= mat3(tall * wide);
    Pose pose = Pose(mat4x3(v.x), 1.0);
    Pose other = Pose(mat4x3(mat4(2.0)) / v.y * v.y, 1.0);
    color.r = sum(wide) + sum(tall * wide) + sum(transpose(tall)) + sum(outerProduct(v.xy, v.yzw));
    color.g = dot(wide * v.xyz, v.zw) + dot(v.xy * wide, v.wxy) + (wide * tall)[1].x + wide[pick][1];
    color.b = dot(pose.bone * v, BASIS * v.xy) + dot(vec4(tall), v) + mat4(wide)[2][2] + sum(matrixCompMult(wide, wide));
    color.a = float(pose == other) + 2.0 * float(tall + 1.0 == mat2x3(v.xyz + 1.0, v.wzy + 1.0)) + 4.0 * float(tall != BASIS);
}
