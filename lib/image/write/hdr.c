/* Radiance HDR: three bytes of mantissa that share a byte of exponent, with runs shortened. */
#include "image/write/encoder.h"

#include "core/util.h"
#include "image/runs.h"

#include <string.h>

#include <softfrag/lanes.h>

#define EVEN(lane) (2 * (lane))
#define ODD(lane) (2 * (lane) + 1)

/* Halves round down, so that a file comes back unchanged whether its reader adds a half or not. */
LANE_FN vuint quantise(vfloat x, vuint exponent) {
    return (vuint)to_index(ceil(x * as_float((127 + 136 - exponent) << 23) - 0.5f));
}

/* Negative values and NaN give 0, and infinity the largest value. */
LANE_FN vuint to_rgbe(vfloat r, vfloat g, vfloat b) {
    vfloat rgb[3] = {r, g, b};
    for (int i = 0; i < 3; i++)
        rgb[i] = select(rgb[i] > 0, min(rgb[i], lanes(0x1.fep126f)), lanes(0));
    vfloat largest = max(rgb[0], max(rgb[1], rgb[2]));
    vmask visible = largest >= 0x1p-106f;
    /* Adding just under half a step raises the exponent where the mantissa would reach 256. */
    vuint exponent = ((as_uint(select(visible, largest, lanes(1))) + 0x7fff) >> 23) + 2;
    vuint word = quantise(rgb[0], exponent) | quantise(rgb[1], exponent) << 8 |
                 quantise(rgb[2], exponent) << 16 | exponent << 24;
    return word & (vuint)visible;
}

/* Writes whole vectors. */
LANE_ENTRY(void, convert_row, uint8_t *rgbe, const frag_vec4 *pixels, int width) {
    for (int x = 0; x < width; x += FRAG_LANES) {
        vfloat v[4] = {{0}};
        if (width - x >= FRAG_LANES)
            memcpy(v, pixels + x, sizeof v);
        else
            memcpy(v, pixels + x, (size_t)(width - x) * sizeof *pixels);
        vfloat rb[2] = {shuffle(v[0], v[1], EVEN), shuffle(v[2], v[3], EVEN)};
        vfloat ga[2] = {shuffle(v[0], v[1], ODD), shuffle(v[2], v[3], ODD)};
        store_lanes(rgbe + 4 * x, to_rgbe(shuffle(rb[0], rb[1], EVEN), shuffle(ga[0], ga[1], EVEN),
                                          shuffle(rb[0], rb[1], ODD)));
    }
}

/* Reads and writes whole vectors. */
LANE_ENTRY(void, take_channel, uint8_t *plane, const uint8_t *rgbe, int width, int channel) {
    typedef uint8_t narrowed __attribute__((vector_size(FRAG_LANES)));
    for (int x = 0; x < width; x += FRAG_LANES) {
        narrowed bytes = __builtin_convertvector(load_lanes(rgbe + 4 * x) >> 8 * channel, narrowed);
        memcpy(plane + x, &bytes, sizeof bytes);
    }
}

#if FRAG_LAST_TARGET
enum { MAX_RUN = 127, MAX_LITERALS = 128, RUN_FLAG = 128, FEW_LITERALS = 32 };
enum { SLACK = 64 }; /* for whole vectors, past the end of a row or a plane */

/* A band's scratch starts with this, and ends with room for its rows. */
typedef struct coded_band {
    uint8_t *rgbe, *plane; /* one row, and one of its channels */
    uint8_t *start, *end;  /* of the result */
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

static uint8_t *put_plane(uint8_t *out, coded_band *coded, uint32_t width, frag_isa isa) {
    const uint8_t *plane = coded->plane;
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
    for (int channel = 0; channel < 4; channel++) {
        frag_dispatch(isa, take_channel)(coded->plane, coded->rgbe, width, channel);
        out = put_plane(out, coded, (uint32_t)width, isa);
    }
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
    coded->plane = coded->rgbe + row_room((size_t)width);
    coded->start = coded->end = coded->plane + row_room((size_t)width);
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
