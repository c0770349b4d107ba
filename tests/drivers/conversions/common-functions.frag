// targets: essl100 glsl110
#version 450
in vec2 at;
out vec4 color;

void main() {
    vec2 cell = floor(at) - 8.0;
    vec3 v = vec3(cell * 0.25, cell.x * 0.5 + cell.y);
    ivec2 n = ivec2(cell);
    vec3 whole;
    vec3 rest = modf(v, whole);
    color.r = dot(trunc(v) + 3.0 * roundEven(v) + 5.0 * rest + 7.0 * whole, vec3(1.0, 2.0, 3.0)) + round(v.x + 0.1);
    color.g = dot(sinh(v.xy) + cosh(v.xy) + asinh(v.xy) + acosh(abs(v.xy) + 1.5) + atanh(v.xy * 0.4), vec2(1.0, 2.0));
    color.g += tanh(v.z) + tanh(v.x * 4.0);
    ivec2 m = abs(n) + 3 * sign(n) + 5 * min(n, 2) + 7 * max(n, n.yx) + 11 * clamp(n, -3, 4);
    color.b = float(m.x * 100 + m.y + abs(n.x) + sign(n.y) + max(n.x, n.y)) + ldexp(v.x, n.y) + fma(v.x, v.y, v.z);
    color.a = dot(mix(v, v.zxy, lessThan(v, vec3(0.0))), vec3(1.0, 2.0, 3.0)) + mix(1.0, 2.0, v.x > v.y);
    color.a += float(isinf(1.0 / cell.x)) * 10.0 + float(any(isnan(cell / cell.y))) * 100.0 + float(mix(n, n.yx, bvec2(v.xy)).x);
}
