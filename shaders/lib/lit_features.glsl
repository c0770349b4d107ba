// The switches of `lit`, with their defaults.
#ifndef LIT_FEATURES_GLSL
#define LIT_FEATURES_GLSL

#ifndef ALBEDO_MAP
#define ALBEDO_MAP 1
#endif
#ifndef NORMAL_MAP
#define NORMAL_MAP 0
#endif
#ifndef OCCLUSION_MAP
#define OCCLUSION_MAP 0
#endif
#ifndef VERTEX_COLOR
#define VERTEX_COLOR 0
#endif
#ifndef SKINNED
#define SKINNED 0
#endif
#ifndef SHADOWS
#define SHADOWS 0
#endif
#ifndef CLEARCOAT
#define CLEARCOAT 0
#endif
#ifndef EMISSIVE
#define EMISSIVE 0
#endif
#ifndef ALPHA_TEST
#define ALPHA_TEST 0
#endif
#ifndef FOG
#define FOG 0
#endif

#endif
