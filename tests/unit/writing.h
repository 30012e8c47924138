/* What the tests of writers share. A `name` is in the scratch folder. */
#ifndef TESTS_WRITING_H
#define TESTS_WRITING_H

#include "check.h"

#include <softfrag.h>

/* Two RGBA8 pixels, whose bytes are 1 to 8. */
extern const frag_image tiny;

/* Floats over a wide range, with runs of one colour. */
frag_image random_light(int width, int height);

void save_as(const frag_image *image, const char *name, frag_write_options options);

/* A writer that has been given `tiny` so many times. */
frag_writer *open_and_feed(const char *name, frag_write_options options, int frames);

void check_contents(const char *path, const char *expected, size_t size);
#define CHECK_CONTENTS(name, text) check_contents(scratch_path(name), text, sizeof(text) - 1)

/* Each channel in the file is within `share` of the pixel's brightest. */
void check_close(const frag_image *image, const char *name, float share);

int count_files(const char *name);

#endif
