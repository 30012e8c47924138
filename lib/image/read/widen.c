/* From a file's samples to RGBA. */
#include "image/read/decoder.h"
#include "image/vectors.h"

/* Each makes four pixels, and reads up to 16 bytes. */
static inline u32x4 from_grey_alpha(i16x8 pairs) {
    return zip_shorts((i16x8)((u32x4)(pairs & 255) << 8) | (pairs & 255), pairs);
}

static inline u32x4 from_rgb(const uint8_t *rgb) {
    u64x2 pairs = {frag_load_le64(rgb), frag_load_le64(rgb + 6)};
    return (u32x4)((pairs & 0xffffffff) | pairs >> 24 << 32) | 0xff000000;
}

static inline u32x4 four_pixels(const uint8_t *samples, int channels) {
    if (channels == 3) return from_rgb(samples);
    u8x16 eight = load_half(samples);
    return from_grey_alpha(channels == 1 ? zip_bytes(eight, ~(u8x16){0}) : (i16x8)eight);
}

static inline __attribute__((always_inline)) void widen(uint8_t *rgba, const uint8_t *samples,
                                                        int width, int channels) {
    ptrdiff_t left = width;
    for (; left * channels >= 16; left -= 4, samples += 4 * channels, rgba += 16) {
        u32x4 pixels = four_pixels(samples, channels);
        memcpy(rgba, &pixels, sizeof pixels);
    }
    uint8_t tail[32] = {0};
    u32x4 pixels[4];
    memcpy(tail, samples, (size_t)(left * channels));
    for (int i = 0; 4 * i < left; i++) pixels[i] = four_pixels(tail + 4 * i * channels, channels);
    memcpy(rgba, pixels, (size_t)left * 4);
}

void frag_widen8(uint8_t *rgba, const uint8_t *samples, int width, int channels) {
    switch (channels) {
    case 1: widen(rgba, samples, width, 1); break;
    case 2: widen(rgba, samples, width, 2); break;
    case 3: widen(rgba, samples, width, 3); break;
    default: memcpy(rgba, samples, (size_t)width * 4);
    }
}

void frag_widen16(uint16_t *rgba, const uint8_t *big_endian, int width, int channels) {
    int step = channels < 3 ? 0 : 2;
    for (int x = 0; x < width; x++, rgba += 4, big_endian += 2 * channels) {
        for (int c = 0; c < 3; c++) rgba[c] = (uint16_t)frag_load_be16(big_endian + c * step);
        rgba[3] = channels % 2 ? 0xffff : (uint16_t)frag_load_be16(big_endian + 2 * channels - 2);
    }
}
