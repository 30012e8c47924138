/* What reading and writing PNG share. */
#ifndef FRAG_IMAGE_PNG_H
#define FRAG_IMAGE_PNG_H

#include <stdint.h>

#define FRAG_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { FRAG_PNG_SIGNATURE_SIZE = 8, FRAG_PNG_HEADER_SIZE = 13 };

typedef enum frag_png_color {
    FRAG_PNG_GRAY = 0,
    FRAG_PNG_RGB = 2,
    FRAG_PNG_PALETTE = 3,
    FRAG_PNG_GRAY_ALPHA = 4,
    FRAG_PNG_RGBA = 6,
} frag_png_color;

typedef enum frag_png_filter {
    FRAG_PNG_NONE,
    FRAG_PNG_SUB,
    FRAG_PNG_UP,
    FRAG_PNG_AVERAGE,
    FRAG_PNG_PAETH,
    FRAG_PNG_FILTERS,
} frag_png_filter;

static inline uint32_t frag_load_be32(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static inline void frag_store_be32(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(value >> (24 - 8 * i));
}

#endif
