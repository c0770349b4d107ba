/* glkiln, a GLSL compiler. Generated from bindings/c/src: do not edit.
 *
 * Every function may be called from any thread. Text is UTF-8 and ends with a NUL. A pointer that is not NULL
 * must be valid for the call, and the library keeps none after it. */

#ifndef GLKILN_H
#define GLKILN_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// How a call ended.
typedef enum glkiln_status {
  GLKILN_OK = 0,
  // The shader has errors, or the target cannot express it.
  GLKILN_SHADER_ERROR = 1,
  // The request makes no sense: a NULL, text that is not UTF-8, an unknown option.
  GLKILN_USAGE_ERROR = 2,
  // A fault in glkiln.
  GLKILN_INTERNAL_ERROR = 3,
} glkiln_status;

// A program that has been read and checked. Any number of threads may compile it at once.
typedef struct glkiln_program glkiln_program;

// The code of one stage.
typedef struct glkiln_shader {
  // Such as "fragment".
  const char *stage;
  // NULL, unless a ray-tracing stage has several shaders.
  const char *name;
  // Text or SPIR-V. It is aligned for reading as words, and followed by a NUL.
  const void *code;
  // In bytes.
  size_t size;
} glkiln_shader;

// An error or a warning.
typedef struct glkiln_diagnostic {
  bool is_error;
  // Such as "E0312".
  const char *code;
  const char *message;
  // NULL if it has no place.
  const char *file;
  // From 1.
  uint32_t line;
  uint32_t column;
  // All of it, with the lines of source, for people.
  const char *rendered;
} glkiln_diagnostic;

// What came of a call. It is never NULL, and `glkiln_result_free` frees it.
typedef struct glkiln_result {
  enum glkiln_status status;
  // In pipeline order.
  const struct glkiln_shader *shaders;
  size_t shader_count;
  const struct glkiln_diagnostic *diagnostics;
  size_t diagnostic_count;
  // As JSON, or NULL unless the option `reflect` asked.
  const char *reflection;
  // The library's own.
  void *storage;
} glkiln_result;

// One file, in UTF-8.
typedef struct glkiln_source {
  // Such as "lit.frag", which also gives the stage.
  const char *name;
  const char *text;
  // The bytes in `text`, or 0 if it ends with a NUL.
  size_t length;
} glkiln_source;

// Finds an include or a module: `path` as the file `from` names it, in angle brackets if `system`.
// It fills `found` and returns true, or returns false. `found` is copied before the next call.
// It is called only on the thread of the request, and before that returns.
typedef bool (*glkiln_include)(void *user,
                               const char *path,
                               const char *from,
                               bool system,
                               struct glkiln_source *found);

// The sources of one program, and what to do with them.
typedef struct glkiln_request {
  const struct glkiln_source *sources;
  size_t source_count;
  // A JSON object with `target`, `reflect` and the options of a manifest. NULL gives the defaults.
  const char *options;
  // NULL refuses every include.
  glkiln_include include;
  // It is passed to `include`.
  void *user;
} glkiln_request;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Compiles one program for one target.
struct glkiln_result *glkiln_compile(const struct glkiln_request *request);

// Reads and checks a program once, for many targets. `*program` is NULL if that fails.
struct glkiln_result *glkiln_load(const struct glkiln_request *request,
                                  struct glkiln_program **program);

// Compiles a loaded program. `options` has the target, `spec` and the other options about the output.
struct glkiln_result *glkiln_program_compile(const struct glkiln_program *program,
                                             const char *options);

// Frees a program. NULL is ignored.
void glkiln_program_free(struct glkiln_program *program);

// Frees a result, and all that it points to. NULL is ignored.
void glkiln_result_free(struct glkiln_result *result);

// The version of glkiln, such as "0.1.0".
const char *glkiln_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GLKILN_H */
