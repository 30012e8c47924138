/* From a file's samples to RGBA. */
#include "image/read/decoder.h"

static void put_pixel(uint8_t *rgba, int x, uint32_t pixel) { memcpy(rgba + 4 * x, &pixel, 4); }

static void widen_rgb(uint8_t *rgba, const uint8_t *rgb, int width) {
    int last = width - 1;
    for (int x = 0; x < last; x++) put_pixel(rgba, x, frag_load_le32(rgb + 3 * x) | 0xff000000);
    memcpy(rgba + 4 * last, rgb + 3 * last, 3);
    rgba[4 * last + 3] = 255;
}

void frag_widen8(uint8_t *rgba, const uint8_t *samples, int width, int channels) {
    if (channels == 4) memcpy(rgba, samples, (size_t)width * 4);
    if (channels == 3) widen_rgb(rgba, samples, width);
    for (int x = 0; channels == 2 && x < width; x++)
        put_pixel(rgba, x, samples[2 * x] * 0x010101u | (uint32_t)samples[2 * x + 1] << 24);
    for (int x = 0; channels == 1 && x < width; x++)
        put_pixel(rgba, x, samples[x] * 0x010101u | 0xff000000);
}

void frag_widen16(uint16_t *rgba, const uint8_t *big_endian, int width, int channels) {
    int step = channels < 3 ? 0 : 2;
    for (int x = 0; x < width; x++, rgba += 4, big_endian += 2 * channels) {
        for (int c = 0; c < 3; c++) rgba[c] = (uint16_t)frag_load_be16(big_endian + c * step);
        rgba[3] = channels % 2 ? 0xffff : (uint16_t)frag_load_be16(big_endian + 2 * channels - 2);
    }
}
