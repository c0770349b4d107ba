/* Uses shaders that the build cooked and compiled in. */
#include <stdio.h>

#include "shaders.h"

int main(void) {
    shaders_fade_variant variant = {.steps = 4};
    const shaders_shader *shader = shaders_fade_find(variant, SHADERS_TARGET_GLSL330);
    shaders_fade_Fade uniforms = {.color = {1, 1, 1, 1}, .amount = 0.5f};
    if (!shader) return 1;

    printf("%s", (const char *)shader->fragment.data);
    printf("upload %zu bytes to binding %u\n", sizeof uniforms, SHADERS_FADE_GLSL330_FADE_BINDING);
    return 0;
}
