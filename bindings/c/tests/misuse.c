/* Bad arguments give errors, and threads share a program. tests/drivers/c_libraries.py runs it. */
#include <assert.h>
#include <glkiln.h>
#include <pthread.h>
#include <string.h>

static const char *const text = "#version 450\nlayout(location = 0) out float x;\nvoid main() { x = 0.5; }";

static void expect(glkiln_result *result, glkiln_status status, const char *words) {
    assert(result->status == status && result->shader_count == 0);
    assert(result->diagnostics[0].is_error && strstr(result->diagnostics[0].message, words));
    glkiln_result_free(result);
}

static glkiln_result *compile(const char *name, const char *source, const char *options, glkiln_include find) {
    return glkiln_compile(&(glkiln_request){&(glkiln_source){name, source, 0}, 1, options, find, NULL});
}

static bool find_nothing(void *user, const char *path, const char *from, bool system, glkiln_source *found) {
    (void)user, (void)path, (void)from, (void)system, (void)found;
    return true;
}

static void *work(void *program) {
    for (int round = 0; round < 4; round++) {
        glkiln_result *result = glkiln_program_compile(program, "{\"target\": \"spirv\", \"reflect\": true}");
        assert(*(const uint32_t *)result->shaders[0].code == 0x07230203 && strstr(result->reflection, "\"x\""));
        glkiln_result_free(result);
    }
    return NULL;
}

int main(void) {
    expect(glkiln_compile(NULL), GLKILN_USAGE_ERROR, "NULL");
    expect(glkiln_compile(&(glkiln_request){0}), GLKILN_USAGE_ERROR, "NULL");
    expect(glkiln_load(NULL, NULL), GLKILN_USAGE_ERROR, "NULL");
    expect(glkiln_program_compile(NULL, NULL), GLKILN_USAGE_ERROR, "NULL");
    expect(compile(NULL, text, NULL, NULL), GLKILN_USAGE_ERROR, "NULL");
    expect(compile("a.frag", NULL, NULL, NULL), GLKILN_USAGE_ERROR, "NULL");
    expect(compile("a.frag", "// \xff", NULL, NULL), GLKILN_USAGE_ERROR, "UTF-8");
    expect(compile("a.frag", text, "{", NULL), GLKILN_USAGE_ERROR, "JSON");
    expect(compile("a.frag", text, "{\"tagret\": \"msl\"}", NULL), GLKILN_USAGE_ERROR, "tagret");
    expect(compile("a.frag", "#include \"a\"", NULL, NULL), GLKILN_SHADER_ERROR, "turned off");
    expect(compile("a.frag", "#include \"a\"", NULL, find_nothing), GLKILN_SHADER_ERROR, "NULL");
    expect(compile("a.frag", "void main() { y; }", NULL, NULL), GLKILN_SHADER_ERROR, "`y`");
    glkiln_result_free(NULL);
    glkiln_program_free(NULL);

    glkiln_program *program;
    glkiln_result_free(glkiln_load(&(glkiln_request){.sources = &(glkiln_source){"a.frag", text, 0}, .source_count = 1}, &program));
    expect(glkiln_program_compile(program, "{\"defines\": {\"A\": 1}}"), GLKILN_USAGE_ERROR, "loaded");
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, program);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    glkiln_program_free(program);
}
