/* Enlarging subsampled components, and converting them to RGBA. A 16-bit lane loads two samples and
 * works on them in turn, so nothing is widened, and only the results are shuffled into order. */
#include "image/jpeg/kernels.h"

#include "image/byte_lanes.h"

#define SAMPLES ((int)VBYTES)

LANE_FN void zip_to(uint8_t *to, vuint a, vuint b) {
    store_lanes(to, shuffle(a, b, FRAG_ZIP_LOW));
    store_lanes(to + sizeof a, shuffle(a, b, FRAG_ZIP_HIGH));
}

/* A pixel lies a quarter of the way from one sample to the next. This is four times its value, for
 * every other sample from x on. */
LANE_FN vshort blend_rows(const jpeg_enlarging *row, int x) {
    return 3 * ((vshort)load_lanes(row->near + x) & 255) + ((vshort)load_lanes(row->far + x) & 255);
}

/* Here and below, halves round up and down by turns, so that the picture gets no lighter. */
LANE_FN void enlarge_down(uint8_t *out, const jpeg_enlarging *row) {
    uint16_t bias = row->lower ? 2 : 1;
    for (int x = 0; x < row->width; x += SAMPLES) {
        vshort even = (blend_rows(row, x) + bias) >> 2, odd = (blend_rows(row, x + 1) + bias) >> 2;
        store_bytes(out + x, even | odd << 8);
    }
}

LANE_FN void enlarge_across(uint8_t *out, const jpeg_enlarging *row) {
    uint16_t left_bias = row->scale_y == 2 ? 8 : 4, right_bias = row->scale_y == 2 ? 7 : 8;
    for (int x = 0; x < row->width; x += SAMPLES) {
        vshort pairs[2]; /* of pixels, from the even samples and from the odd ones */
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            vshort middle = 3 * blend_rows(row, x + i);
            vshort left = (middle + blend_rows(row, x + i - 1) + left_bias) >> 4;
            vshort right = (middle + blend_rows(row, x + i + 1) + right_bias) >> 4;
            pairs[i] = left | right << 8;
        }
        zip_to(out + 2 * x, pair_even(pairs[0], pairs[1]), pair_odd(pairs[0], pairs[1]));
    }
}

LANE_ENTRY(void, enlarge, uint8_t *out, const jpeg_enlarging *given) {
    jpeg_enlarging row = *given; /* which the stores cannot alias */
    if (row.scale_x == 2)
        enlarge_across(out, &row);
    else
        enlarge_down(out, &row);
}

/* (cb * by_cb + cr * by_cr) / 65536, rounded. A byte of each factor at a time keeps it exact. */
LANE_FN vsigned chroma_term(vsigned cb, int by_cb, vsigned cr, int by_cr) {
    vsigned low = cb * (int16_t)(by_cb % 256) + cr * (int16_t)(by_cr % 256);
    vsigned high = cb * (int16_t)(by_cb / 256) + cr * (int16_t)(by_cr / 256);
    return (high + (low >> 8) + 128) >> 8;
}

/* JFIF's matrix: 1.402, -0.34414, -0.71414 and 1.772, each less its nearest whole number. */
LANE_FN void from_ycbcr(vshort channels[3]) {
    vsigned y = (vsigned)channels[0];
    vsigned cb = (vsigned)channels[1] - 128, cr = (vsigned)channels[2] - 128;
    channels[0] = clamp_levels(y + cr + chroma_term(cb, 0, cr, 26345));
    channels[1] = clamp_levels(y - cr + chroma_term(cb, -22554, cr, 18734));
    channels[2] = clamp_levels(y + 2 * cb + chroma_term(cb, -14942, cr, 0));
}

/* Files hold each ink inverted, as the light that it leaves. This is level * k / 255, rounded. */
LANE_FN vshort darken(vshort level, vshort k) {
    vshort product = level * k + 128;
    return (product + (product >> 8)) >> 8;
}

/* Every other pixel, in order, from the even samples (a shift of 0) or the odd ones (8). */
LANE_FN void to_pixels(vuint pixels[2], const uint8_t *const *rows, int x, int shift,
                       jpeg_colors colors) {
    vshort channels[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++) channels[c] = (vshort)load_lanes(rows[c] + x) >> shift & 255;
    if (colors == JPEG_YCBCR || colors == JPEG_YCCK) from_ycbcr(channels);
    if (colors == JPEG_CMYK || colors == JPEG_YCCK) {
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            channels[c] =
                darken(colors == JPEG_YCCK ? 255 - channels[c] : channels[c], channels[3]);
    }
    vshort red_green = channels[0] | channels[1] << 8, blue_alpha = channels[2] | 0xff00;
    pixels[0] = pair_even(red_green, blue_alpha);
    pixels[1] = pair_odd(red_green, blue_alpha);
}

LANE_FN void convert_samples(uint8_t *rgba, const uint8_t *const *rows, int x, jpeg_colors colors) {
    vuint even[2], odd[2];
    to_pixels(even, rows, x, 0, colors);
    to_pixels(odd, rows, x, 8, colors);
    zip_to(rgba, shuffle(even[0], even[1], FRAG_ZIP_LOW), shuffle(odd[0], odd[1], FRAG_ZIP_LOW));
    zip_to(rgba + 2 * SAMPLES, shuffle(even[0], even[1], FRAG_ZIP_HIGH),
           shuffle(odd[0], odd[1], FRAG_ZIP_HIGH));
}

LANE_FN void convert_row(uint8_t *rgba, const uint8_t *const *rows, int width, jpeg_colors colors) {
    uint8_t tail[4 * SAMPLES];
    for (int x = 0; x < width; x += SAMPLES)
        convert_samples(x + SAMPLES <= width ? rgba + 4 * x : tail, rows, x, colors);
    int left = width % SAMPLES;
    memcpy(rgba + 4 * (width - left), tail, 4 * (size_t)left);
}

LANE_ENTRY(void, to_rgba, uint8_t *rgba, const uint8_t *const rows[JPEG_MAX_COMPONENTS], int width,
           jpeg_colors colors) {
    if (colors == JPEG_YCBCR) /* the usual case gets a loop of its own */
        convert_row(rgba, rows, width, JPEG_YCBCR);
    else
        convert_row(rgba, rows, width, colors);
}

#if FRAG_LAST_TARGET
jpeg_enlarge *const frag_jpeg_enlarge[FRAG_ISA_COUNT] = FRAG_EACH_TARGET(enlarge);
jpeg_to_rgba *const frag_jpeg_to_rgba[FRAG_ISA_COUNT] = FRAG_EACH_TARGET(to_rgba);
#endif
