/* Radiance HDR: three bytes of mantissa that share a byte of exponent, with runs shortened. */
#include "image/write/encoder.h"

#include "core/util.h"
#include "image/runs.h"

#include <string.h>

#include <softfrag/lanes.h>

/* Halves round down, so that a file comes back unchanged whether its reader adds a half or not. */
LANE_FN vuint quantise(vfloat x, vuint exponent) {
    return (vuint)to_index(ceil(x * as_float((127 + 136 - exponent) << 23) - 0.5f));
}

/* Negative values and NaN give 0, and infinity the largest value. */
LANE_FN vfloat in_range(vfloat x) { return lesser(greater(x, 0), 0x1.fep126f); }

LANE_FN vuint to_rgbe(vec3 color) {
    const vfloat r = in_range(color.x), g = in_range(color.y), b = in_range(color.z);
    vfloat largest = greater(r, greater(g, b));
    vmask visible = largest >= 0x1p-106f;
    /* Adding just under half a step raises the exponent where the mantissa would reach 256. */
    vuint exponent = ((as_uint(select(visible, largest, lanes(1))) + 0x7fff) >> 23) + 2;
    vuint word = quantise(r, exponent) | quantise(g, exponent) << 8 | quantise(b, exponent) << 16 |
                 exponent << 24;
    return word & (vuint)visible;
}

/* Writes whole vectors. */
LANE_ENTRY(void, convert_row, uint8_t *rgbe, const frag_vec4 *pixels, int width) {
    for (int x = 0; x < width; x += FRAG_LANES)
        store_lanes(rgbe + 4 * x,
                    to_rgbe(rgb(load_some_pixels(FRAG_RGBA32F, pixels + x, width - x))));
}

/* Each lane takes four pixels, and makes a word of each plane from them. It reads and writes whole
 * groups of 4 * FRAG_LANES pixels. */
LANE_ENTRY(void, split_planes, uint8_t *planes, size_t stride, const uint8_t *rgbe, int width) {
    for (int x = 0; x < width; x += 4 * FRAG_LANES) {
        const vec4 four = load_pixels(FRAG_RGBA32F, rgbe + 4 * x);
#pragma GCC unroll 4
        for (int shift = 0; shift < 32; shift += 8)
            store_lanes(planes + (size_t)(shift / 8) * stride + x,
                        (as_uint(four.x) >> shift & 255) | (as_uint(four.y) >> shift & 255) << 8 |
                            (as_uint(four.z) >> shift & 255) << 16 |
                            as_uint(four.w) >> shift << 24);
    }
}

#if FRAG_LAST_TARGET
enum { MAX_RUN = 127, MAX_LITERALS = 128, RUN_FLAG = 128, FEW_LITERALS = 32 };
enum { GROUP = 64, SLACK = 5 * GROUP }; /* for whole vectors, past the end of a row or a plane */

/* A band's scratch starts with this, and ends with room for its rows. */
typedef struct coded_band {
    uint8_t *rgbe, *planes; /* one row, and the same by channel */
    uint8_t *start, *end;   /* of the result */
    frag_match runs[];
} coded_band;

/* There are mostly few or none, so that case has no branch. */
static inline uint8_t *put_literals(uint8_t *out, const uint8_t *values, size_t count) {
    while (count > FEW_LITERALS) {
        size_t part = count < MAX_LITERALS ? count : MAX_LITERALS;
        *out++ = (uint8_t)part;
        memcpy(out, values, part);
        out += part, values += part, count -= part;
    }
    *out = (uint8_t)count;
    memcpy(out + 1, values, FEW_LITERALS);
    return out + count + (count > 0);
}

static inline uint8_t *put_run(uint8_t *out, uint8_t value, size_t count) {
    for (; count > MAX_RUN; count -= MAX_RUN) *out++ = RUN_FLAG + MAX_RUN, *out++ = value;
    *out++ = (uint8_t)(RUN_FLAG + count), *out++ = value;
    return out;
}

static uint8_t *put_plane(uint8_t *out, coded_band *coded, const uint8_t *plane, uint32_t width,
                          frag_isa isa) {
    uint32_t sent = 0;
    size_t count = frag_find_runs(coded->runs, plane, width, FRAG_SHORT_RUNS, isa);
    for (const frag_match *run = coded->runs; run < coded->runs + count; sent = run++->end) {
        uint32_t first = run->start - 1;
        out =
            put_run(put_literals(out, plane + sent, first - sent), plane[first], run->end - first);
    }
    return put_literals(out, plane + sent, width - sent);
}

/* The format has runs only for rows of 8 to 32767 pixels. */
static uint8_t *put_row(uint8_t *out, coded_band *coded, int width, frag_isa isa) {
    size_t size = 4 * (size_t)width;
    if (width < 8 || width > 32767) return (uint8_t *)memcpy(out, coded->rgbe, size) + size;
    *out++ = 2, *out++ = 2, *out++ = (uint8_t)(width >> 8), *out++ = (uint8_t)width;
    const size_t stride = frag_round_up((size_t)width, GROUP);
    frag_dispatch(isa, split_planes)(coded->planes, stride, coded->rgbe, width);
    for (size_t channel = 0; channel < 4; channel++)
        out = put_plane(out, coded, coded->planes + channel * stride, (uint32_t)width, isa);
    return out;
}

/* Enough for a row, with or without runs. */
static size_t row_room(size_t width) { return 5 * width + SLACK; }

static void plan_bands(frag_encoder *encoder) {
    size_t width = (size_t)encoder->options.width, rows = (size_t)encoder->sink.band_rows;
    encoder->sink.scratch_size =
        sizeof(coded_band) + frag_runs_room(width, FRAG_SHORT_RUNS) + (2 + rows) * row_room(width);
}

static frag_status encode(const frag_encoder *encoder, const frag_band *band, frag_error *error) {
    (void)error;
    frag_isa isa = encoder->options.cpu.isa;
    int width = band->image.width;
    coded_band *coded = band->scratch;
    coded->rgbe = (uint8_t *)coded->runs + frag_runs_room((size_t)width, FRAG_SHORT_RUNS);
    coded->planes = coded->rgbe + row_room((size_t)width);
    coded->start = coded->end = coded->planes + row_room((size_t)width);
    for (int y = 0; y < band->image.height; y++) {
        frag_dispatch(isa, convert_row)(coded->rgbe, frag_image_row(&band->image, y), width);
        coded->end = put_row(coded->end, coded, width, isa);
    }
    return FRAG_OK;
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    coded_band *coded = band->scratch;
    char header[80];
    int size =
        snprintf(header, sizeof header, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                 encoder->options.height, encoder->options.width);
    const frag_piece pieces[] = {{header, band->y == 0 ? (size_t)size : 0},
                                 {coded->start, (size_t)(coded->end - coded->start)}};
    return frag_output_gather(&encoder->output, pieces, 2, error);
}

const frag_codec frag_hdr_codec = {.plan = plan_bands, .encode = encode, .write = write_band};
#endif
