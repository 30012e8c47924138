/* From pixels in memory to samples as files store them. */
#include "image/write/encoder.h"

#include "image/bytes.h"

#define pack_vector LANES(pack_vector)
#define pack_row LANES(pack_row)
#define SKIP_FOURTH(lane) (((lane) + (lane) / 3) % FRAG_LANES)

/* Without alpha each 16 bytes shrink to 12, and the gaps between them then close. */
LANE_FN vuint pack_vector(vbyte pixels, bool deep, bool alpha) {
    static const uint8_t orders[2][2][16] = {
        {{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}},
        {{1, 0, 3, 2, 5, 4, 9, 8, 11, 10, 13, 12},
         {1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14}},
    };
    vuint samples = (vuint)shuffle_bytes(pixels, orders[deep][alpha]);
    return alpha ? samples : shuffle(samples, samples, SKIP_FOURTH);
}

static void pack_row(uint8_t *packed, const uint8_t *pixels, size_t size, bool deep, bool alpha) {
    size_t step = alpha ? VBYTES : VBYTES / 4 * 3;
    for (; size >= VBYTES; size -= VBYTES, pixels += VBYTES, packed += step)
        store_lanes(packed, pack_vector(load_bytes(pixels), deep, alpha));
    vbyte rest = {0};
    memcpy(&rest, pixels, size);
    store_lanes(packed, pack_vector(rest, deep, alpha));
}

#if FRAG_LAST_TARGET
void frag_pack_row(const frag_encoder *encoder, uint8_t *packed, const void *pixels) {
    static void (*const pack[])(uint8_t *, const uint8_t *, size_t, bool, bool) =
        FRAG_EACH_TARGET(pack_row);
    const frag_write_options *options = &encoder->options;
    size_t size = (size_t)options->width * frag_pixel_size(encoder->sink.format);
    bool deep = options->depth == 16, alpha = encoder->channels == 4;
    if (deep || !alpha)
        pack[options->cpu.isa](packed, pixels, size, deep, alpha);
    else
        memcpy(packed, pixels, size);
}
#endif
#include FRAG_NEXT_TARGET
