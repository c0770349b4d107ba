// Matrix functions. polyfill.rs explains the sections and the type names.

//# transpose mat2
mat2 transposed(mat2 m) { return mat2(m[0].x, m[1].x, m[0].y, m[1].y); }

//# transpose mat3
mat3 transposed(mat3 m) { return mat3(m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y, m[0].z, m[1].z, m[2].z); }

//# transpose mat4
mat4 transposed(mat4 m) {
    return mat4(m[0].x, m[1].x, m[2].x, m[3].x, m[0].y, m[1].y, m[2].y, m[3].y,
                m[0].z, m[1].z, m[2].z, m[3].z, m[0].w, m[1].w, m[2].w, m[3].w);
}

//# outerProduct
#define COLUMN(c) column * row.c
Result outer_product(First column, Second row) { return Result(EACH(COLUMN)); }

//# determinant mat2
float matrix_determinant(mat2 m) { return m[0].x * m[1].y - m[1].x * m[0].y; }

//# determinant mat3
float matrix_determinant(mat3 m) { return dot(m[0], cross(m[1], m[2])); }

//# determinant mat4
float matrix_determinant(mat4 m) {
    vec3 u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    vec3 v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    return dot(cross(m[0].xyz, m[1].xyz), v) + dot(cross(m[2].xyz, m[3].xyz), u);
}

//# inverse mat2
mat2 matrix_inverse(mat2 m) {
    return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / (m[0].x * m[1].y - m[1].x * m[0].y);
}

//# inverse mat3
mat3 matrix_inverse(mat3 m) {
    vec3 a = cross(m[1], m[2]);
    vec3 b = cross(m[2], m[0]);
    vec3 c = cross(m[0], m[1]);
    return mat3(a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z) / dot(m[0], a);
}

//# inverse mat4
// The 2x2 minors of the first two columns are in `s` and `u`, and those of the last two in `t` and `v`.
mat4 matrix_inverse(mat4 m) {
    vec3 s = cross(m[0].xyz, m[1].xyz);
    vec3 t = cross(m[2].xyz, m[3].xyz);
    vec3 u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    vec3 v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    vec3 a = cross(m[1].xyz, v) + t * m[1].w;
    vec3 b = cross(v, m[0].xyz) - t * m[0].w;
    vec3 c = cross(m[3].xyz, u) + s * m[3].w;
    vec3 d = cross(u, m[2].xyz) - s * m[2].w;
    vec4 last = vec4(-dot(m[1].xyz, t), dot(m[0].xyz, t), -dot(m[3].xyz, s), dot(m[2].xyz, s));
    return mat4(a.x, b.x, c.x, d.x, a.y, b.y, c.y, d.y, a.z, b.z, c.z, d.z, last) / (dot(s, v) + dot(t, u));
}

//# matrixCompMult
#define PRODUCT(c) a[ivec4(0, 1, 2, 3).c] * b[ivec4(0, 1, 2, 3).c]
Result multiply_components(First a, Second b) { return Result(EACH(PRODUCT)); }
