#ifndef SKINNING_GLSL
#define SKINNING_GLSL

#ifndef MAX_BONES
#define MAX_BONES 24
#endif

layout(std140, binding = 7) uniform Skeleton {
    mat4 bones[MAX_BONES];
};

// Joints are floats, since OpenGL ES 2 has no integer attributes.
mat4 skin_matrix(vec4 joints, vec4 weights) {
    return bones[int(joints.x)] * weights.x + bones[int(joints.y)] * weights.y
         + bones[int(joints.z)] * weights.z + bones[int(joints.w)] * weights.w;
}

#endif
