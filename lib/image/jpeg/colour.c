/* Enlarging subsampled components, and converting them to RGBA. A lane loads four samples and works
 * on them in turn, so nothing is widened, and only the results are shuffled into order. */
#include "image/jpeg/kernels.h"

#include <softfrag/lanes.h>

#define blend_rows LANES(blend_rows)
#define store_zipped LANES(store_zipped)
#define enlarge_down LANES(enlarge_down)
#define enlarge_across LANES(enlarge_across)
#define enlarge LANES(enlarge)
#define from_ycbcr LANES(from_ycbcr)
#define add_black LANES(add_black)
#define to_pixels LANES(to_pixels)
#define convert_samples LANES(convert_samples)
#define convert_row LANES(convert_row)
#define to_rgba LANES(to_rgba)

#define EVEN_BYTES 0x00ff00ffU
#define BOTH_HALVES 0x00010001U
#define SAMPLES ((int)sizeof(vuint))

LANE_FN void store_zipped(uint8_t *to, vuint a, vuint b) {
    store_lanes(to, shuffle(a, b, FRAG_ZIP_LOW));
    store_lanes(to + sizeof a, shuffle(a, b, FRAG_ZIP_HIGH));
}

/* A pixel lies a quarter of the way from one sample to the next. This is four times its value, for
 * every other sample from x on, in the halves of each lane. */
LANE_FN vuint blend_rows(const jpeg_enlarging *row, int x) {
    return 3 * (load_lanes(row->near + x) & EVEN_BYTES) + (load_lanes(row->far + x) & EVEN_BYTES);
}

/* Here and below, halves round up and down by turns, so that the picture gets no lighter. */
LANE_FN void enlarge_down(uint8_t *out, const jpeg_enlarging *row) {
    uint32_t bias = (row->lower ? 2 : 1) * BOTH_HALVES;
    for (int x = 0; x < row->width; x += SAMPLES) {
        vuint even = (blend_rows(row, x) + bias) >> 2, odd = (blend_rows(row, x + 1) + bias) >> 2;
        store_lanes(out + x, (even & EVEN_BYTES) | (odd & EVEN_BYTES) << 8);
    }
}

LANE_FN void enlarge_across(uint8_t *out, const jpeg_enlarging *row) {
    uint32_t left_bias = (row->scale_y == 2 ? 8 : 4) * BOTH_HALVES;
    uint32_t right_bias = (row->scale_y == 2 ? 7 : 8) * BOTH_HALVES;
    for (int x = 0; x < row->width; x += SAMPLES) {
        vuint pairs[2]; /* of pixels, from the even samples and from the odd ones */
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            vuint middle = 3 * blend_rows(row, x + i);
            vuint left = (middle + blend_rows(row, x + i - 1) + left_bias) >> 4;
            vuint right = (middle + blend_rows(row, x + i + 1) + right_bias) >> 4;
            pairs[i] = (left & EVEN_BYTES) | (right & EVEN_BYTES) << 8;
        }
        store_zipped(out + 2 * x, (pairs[0] & 0xffff) | pairs[1] << 16,
                     pairs[0] >> 16 | (pairs[1] & 0xffff0000));
    }
}

static void enlarge(uint8_t *out, const jpeg_enlarging *given) {
    jpeg_enlarging row = *given; /* which the stores cannot alias */
    if (row.scale_x == 2)
        enlarge_across(out, &row);
    else
        enlarge_down(out, &row);
}

/* JFIF's matrix, in 16-bit fixed point. */
LANE_FN vuint from_ycbcr(vint y, vint cb, vint cr) {
    cb -= 128, cr -= 128;
    return pack_levels(y + ((91881 * cr + 32768) >> 16),
                       y + ((-22554 * cb - 46802 * cr + 32768) >> 16),
                       y + ((116130 * cb + 32768) >> 16), lanes_int(255));
}

/* Files hold each ink inverted, as the light that it leaves. So this is rgb * k / 255, rounded. */
LANE_FN vuint add_black(vuint rgb, vuint k) {
    vuint red_blue = (rgb & EVEN_BYTES) * k + 128 * BOTH_HALVES, green = (rgb >> 8 & 255) * k + 128;
    red_blue = (red_blue + (red_blue >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES;
    return red_blue | ((green + (green >> 8)) & 0xff00);
}

LANE_FN vuint to_pixels(const vuint *samples, int shift, jpeg_colours colours) {
    vuint a = samples[0] >> shift & 255, b = samples[1] >> shift & 255;
    vuint c = samples[2] >> shift & 255, k = samples[3] >> shift & 255;
    if (colours == JPEG_YCBCR) return from_ycbcr((vint)a, (vint)b, (vint)c);
    vuint rgb =
        colours == JPEG_YCCK ? ~from_ycbcr((vint)a, (vint)b, (vint)c) : a | b << 8 | c << 16;
    return (colours == JPEG_RGB ? rgb : add_black(rgb, k)) | 0xff000000;
}

LANE_FN void convert_samples(uint8_t *rgba, const uint8_t *const *rows, int x,
                             jpeg_colours colours) {
    vuint samples[4] = {load_lanes(rows[0] + x), load_lanes(rows[1] + x), load_lanes(rows[2] + x),
                        load_lanes(rows[3] + x)};
    vuint a = to_pixels(samples, 0, colours), b = to_pixels(samples, 8, colours);
    vuint c = to_pixels(samples, 16, colours), d = to_pixels(samples, 24, colours);
    store_zipped(rgba, shuffle(a, c, FRAG_ZIP_LOW), shuffle(b, d, FRAG_ZIP_LOW));
    store_zipped(rgba + 2 * sizeof a, shuffle(a, c, FRAG_ZIP_HIGH), shuffle(b, d, FRAG_ZIP_HIGH));
}

LANE_FN void convert_row(uint8_t *rgba, const uint8_t *const *rows, int width,
                         jpeg_colours colours) {
    uint8_t tail[4 * SAMPLES];
    for (int x = 0; x < width; x += SAMPLES)
        convert_samples(x + SAMPLES <= width ? rgba + 4 * x : tail, rows, x, colours);
    int left = width % SAMPLES;
    memcpy(rgba + 4 * (width - left), tail, 4 * (size_t)left);
}

static void to_rgba(uint8_t *rgba, const uint8_t *const rows[JPEG_MAX_COMPONENTS], int width,
                    jpeg_colours colours) {
    if (colours == JPEG_YCBCR) /* the usual case gets a loop of its own */
        convert_row(rgba, rows, width, JPEG_YCBCR);
    else
        convert_row(rgba, rows, width, colours);
}

#if FRAG_LAST_TARGET
jpeg_enlarge *const frag_jpeg_enlarge[FRAG_ISA_COUNT] = FRAG_EACH_TARGET(enlarge);
jpeg_to_rgba *const frag_jpeg_to_rgba[FRAG_ISA_COUNT] = FRAG_EACH_TARGET(to_rgba);
#endif

#include FRAG_NEXT_TARGET
