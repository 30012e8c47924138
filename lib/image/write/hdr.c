/* Radiance HDR: three bytes of mantissa that share a byte of exponent, with runs shortened. */
#include "image/write/encoder.h"

#include "core/util.h"

#include <softfrag/lanes.h>

#define quantise LANES(quantise)
#define to_rgbe LANES(to_rgbe)
#define convert_row LANES(convert_row)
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
static void convert_row(uint8_t *rgbe, const frag_vec4 *pixels, int width) {
    for (int x = 0; x < width; x += FRAG_LANES) {
        vfloat v[4] = {{0}};
        if (width - x >= FRAG_LANES)
            __builtin_memcpy(v, pixels + x, sizeof v);
        else
            __builtin_memcpy(v, pixels + x, (size_t)(width - x) * sizeof *pixels);
        vfloat rb[2] = {shuffle(v[0], v[1], EVEN), shuffle(v[2], v[3], EVEN)};
        vfloat ga[2] = {shuffle(v[0], v[1], ODD), shuffle(v[2], v[3], ODD)};
        store_lanes(rgbe + 4 * x, to_rgbe(shuffle(rb[0], rb[1], EVEN), shuffle(ga[0], ga[1], EVEN),
                                          shuffle(rb[0], rb[1], ODD)));
    }
}

#if FRAG_LAST_TARGET
enum { MIN_RUN = 4, MAX_RUN = 127, MAX_LITERALS = 128, RUN_FLAG = 128 };

typedef struct coded_band {
    size_t size;
    uint8_t bytes[];
} coded_band;

static uint8_t *put_literals(uint8_t *out, const uint8_t *channel, int x, int end) {
    while (x < end) {
        int count = frag_int_min(end - x, MAX_LITERALS);
        *out++ = (uint8_t)count;
        for (; count > 0; count--) *out++ = channel[4 * x++];
    }
    return out;
}

static uint8_t *put_channel(uint8_t *out, const uint8_t *channel, int width) {
    int sent = 0;
    for (int x = 0, run = 0; x < width; x++) {
        run = x > sent && channel[4 * x] == channel[4 * x - 4] ? run + 1 : 1;
        if (run < MIN_RUN) continue;
        while (run < MAX_RUN && x + 1 < width && channel[4 * x + 4] == channel[4 * x]) run++, x++;
        out = put_literals(out, channel, sent, x + 1 - run);
        *out++ = (uint8_t)(RUN_FLAG + run);
        *out++ = channel[4 * x];
        sent = x + 1;
    }
    return put_literals(out, channel, sent, width);
}

/* The format has runs only for rows of 8 to 32767 pixels. */
static uint8_t *put_row(uint8_t *out, const uint8_t *rgbe, int width) {
    size_t size = 4 * (size_t)width;
    if (width < 8 || width > 32767) return (uint8_t *)__builtin_memcpy(out, rgbe, size) + size;
    *out++ = 2, *out++ = 2, *out++ = (uint8_t)(width >> 8), *out++ = (uint8_t)width;
    for (int channel = 0; channel < 4; channel++) out = put_channel(out, rgbe + channel, width);
    return out;
}

/* Enough for a row with or without runs, and for convert_row's last vector. */
static size_t row_room(const frag_encoder *encoder) {
    return 5 * (size_t)encoder->options.width + 64;
}

static void plan_bands(frag_encoder *encoder) {
    encoder->sink.scratch_size =
        sizeof(coded_band) + row_room(encoder) * ((size_t)encoder->sink.band_rows + 1);
}

static frag_status encode(const frag_encoder *encoder, const frag_band *band, frag_error *error) {
    (void)error;
    static void (*const convert[])(uint8_t *, const frag_vec4 *, int) =
        FRAG_EACH_TARGET(convert_row);
    coded_band *coded = band->scratch;
    uint8_t *out = coded->bytes, *rgbe = out + row_room(encoder) * (size_t)encoder->sink.band_rows;
    for (int y = 0; y < band->image.height; y++) {
        convert[encoder->options.cpu.isa](rgbe, frag_image_row(&band->image, y), band->image.width);
        out = put_row(out, rgbe, band->image.width);
    }
    coded->size = (size_t)(out - coded->bytes);
    return FRAG_OK;
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    coded_band *coded = band->scratch;
    char header[80];
    int size =
        snprintf(header, sizeof header, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                 encoder->options.height, encoder->options.width);
    struct iovec pieces[] = {{header, band->y == 0 ? (size_t)size : 0},
                             {coded->bytes, coded->size}};
    return frag_output_gather(&encoder->output, pieces, 2, error);
}

const frag_codec frag_hdr_codec = {.plan = plan_bands, .encode = encode, .write = write_band};
#endif
#include FRAG_NEXT_TARGET
