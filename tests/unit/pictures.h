/* Rendering and comparing, for the tests of the engine and the effects. */
#ifndef TESTS_PICTURES_H
#define TESTS_PICTURES_H

#include <softfrag.h>

/* Room for any effect's parameters. */
typedef struct any_params {
    _Alignas(16) char bytes[1024];
} any_params;

/* The defaults, changed by "name=value name=value". */
any_params params_from(const frag_shader *shader, const char *settings);

/* 1 to 8 threads, and an instruction set that this machine has. */
frag_cpu random_cpu(void);

/* A new image of the job's region. */
frag_image rendered(frag_job job, frag_format format);

bool same_pixels(const frag_image *a, const frag_image *b);

/* Of an RGBA32F image, with y counted from the bottom as shaders do. */
const float *color_at(const frag_image *image, int x, int y);

/* A shader with derivatives and discards: red and green are dfdx and dfdy of x * x * y, blue is the
 * frame's index and alpha its time. It discards where x + y is a multiple of 7. */
extern const frag_shader quad_shader;

#endif
