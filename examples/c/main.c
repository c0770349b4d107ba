/* Loads one program from memory, and compiles it for three targets. */
#include <glkiln.h>
#include <stdio.h>
#include <string.h>

static const char *const blit =
    "#version 450\n"
    "#include \"tint.glsl\"\n"
    "#pragma stage(vertex)\n"
    "in vec2 uv;\n"
    "void main() { gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0); }\n"
    "#pragma stage(fragment)\n"
    "uniform sampler2D image;\n"
    "out vec4 color;\n"
    "void main() { color = texture(image, uv) * tint; }\n";

static bool find(void *user, const char *path, const char *from, bool system, glkiln_source *found) {
    (void)user, (void)from, (void)system;
    found->text = "const vec4 tint = vec4(LEVEL);";
    return strcmp(path, "tint.glsl") == 0;
}

/* Shows a result and frees it. Returns whether the call succeeded. */
static bool show(glkiln_result *result) {
    for (size_t i = 0; i < result->diagnostic_count; i++) fprintf(stderr, "%s\n", result->diagnostics[i].rendered);
    for (size_t i = 0; i < result->shader_count; i++) {
        printf("%s: %zu bytes\n", result->shaders[i].stage, result->shaders[i].size);
    }
    bool succeeded = result->status == GLKILN_OK;
    glkiln_result_free(result);
    return succeeded;
}

int main(void) {
    glkiln_source source = {.name = "blit.glsl", .text = blit};
    glkiln_request request = {&source, 1, "{\"defines\": {\"LEVEL\": 0.5}}", find, NULL};
    glkiln_program *program;
    bool succeeded = show(glkiln_load(&request, &program)) &&
                     show(glkiln_program_compile(program, "{\"target\": \"spirv\", \"reflect\": true}")) &&
                     show(glkiln_program_compile(program, "{\"target\": \"hlsl\", \"shader_model\": \"5.0\"}")) &&
                     show(glkiln_program_compile(program, "{\"target\": \"msl\"}"));
    glkiln_program_free(program);
    return !succeeded;
}
