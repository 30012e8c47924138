/* What the image fuzzers share. */
#ifndef TESTS_FUZZ_IMAGE_H
#define TESTS_FUZZ_IMAGE_H

#include "image/reader.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct loan {
    int filler; /* so that a pixel which the decoder leaves out shows */
    void *pixels;
    size_t size;
} loan;

static frag_status lend(void *context, frag_image *image, frag_error *error) {
    (void)error;
    loan *lent = context;
    lent->size = (size_t)image->width * (size_t)image->height * frag_pixel_size(image->format);
    if (lent->size > 1 << 20) return FRAG_ERROR_LIMIT; /* valid, perhaps, but slow */
    image->pixels = lent->pixels = malloc(lent->size);
    memset(lent->pixels, lent->filler, lent->size);
    return FRAG_OK;
}

static bool decodes(loan *lent, frag_isa isa, const uint8_t *data, size_t size) {
    frag_error error;
    frag_reading reading = {.isa = isa, .provide = lend, .context = lent};
    return frag_read_memory(&reading, data, size, &error) == FRAG_OK;
}

/* Whatever the bytes, the portable and the fastest code give the same whole picture, or none. */
static int fuzz_image(const uint8_t *data, size_t size) {
    loan a = {.filler = 0}, b = {.filler = 0xff};
    if (decodes(&a, FRAG_ISA_BEST, data, size) &&
        (!decodes(&b, FRAG_ISA_PORTABLE, data, size) || memcmp(a.pixels, b.pixels, a.size) != 0))
        abort();
    free(a.pixels);
    free(b.pixels);
    frag_color_tag tag;
    if (frag_color_tag_decode(&tag, data, size, NULL) != FRAG_OK) abort();
    frag_color_tag_is_srgb(&tag);
    frag_color_tag_free(&tag);
    return 0;
}

#endif
