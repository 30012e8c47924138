/* Running small GLSL shaders, for the back end's tests. */
#ifndef TESTS_GLSL_RUN_H
#define TESTS_GLSL_RUN_H

#include "glsl/passes/passes.h"

#include <softfrag/glsl.h>
#include <softfrag/render.h>

enum { RUN_WIDTH = 24, RUN_HEIGHT = 64 };

/* By y from the bottom, x and channel. */
typedef float run_pixels[RUN_HEIGHT][RUN_WIDTH][4];

/* Appends to a shader's text, of up to SOURCE_SIZE bytes. */
enum { SOURCE_SIZE = 1 << 15 };
FRAG_PRINTF(2) void add_source(char *source, const char *format, ...);

/* Compiles `source` with its alpha kept, and renders one frame of the job at time 0. */
frag_status run_glsl(const char *source, frag_job job, run_pixels pixels);

/* Checks that machine code and the interpreter give the same bytes, on every instruction set. */
void run_glsl_every_way(const char *source, run_pixels pixels);
void run_compiled_every_way(frag_glsl glsl, run_pixels pixels);

/* `source` with its alpha kept. */
frag_glsl glsl_of(const char *source);

/* Renders one frame of a job that has its shader. */
frag_status run_shader(frag_job job, run_pixels pixels);

/* Calls `look` with the linear form for a target. That ends with the call, so `look` must not fail
 * a check. */
typedef void linear_reader(glsl_context *context, const lir_program *program, void *user);
void read_linear_form(frag_glsl glsl, const ir_target *target, linear_reader *look, void *user);

#endif
