/* From pixels in memory to samples as files store them. */
#include "image/write/encoder.h"

#include "image/byte_lanes.h"

#define SKIP_FOURTH(lane) (((lane) + (lane) / 3) % FRAG_LANES)

LANE_FN vuint pack_vector(vbyte pixels, bool deep, bool alpha) {
    if (deep) pixels = (vbyte)((vshort)pixels << 8 | (vshort)pixels >> 8);
    if (alpha) return (vuint)pixels;
    vuint with_gaps = (vuint)drop_alpha(pixels, deep);
    return FRAG_LANES == 4 ? with_gaps : shuffle(with_gaps, with_gaps, SKIP_FOURTH);
}

LANE_ENTRY(void, pack_row, uint8_t *packed, const uint8_t *pixels, size_t size, bool deep,
           bool alpha) {
    size_t step = alpha ? VBYTES : VBYTES / 4 * 3;
    for (; size >= VBYTES; size -= VBYTES, pixels += VBYTES, packed += step)
        store_lanes(packed, pack_vector(load_bytes(pixels), deep, alpha));
    vbyte rest = {0};
    memcpy(&rest, pixels, size);
    store_lanes(packed, pack_vector(rest, deep, alpha));
}

#if FRAG_LAST_TARGET
void frag_pack_row(const frag_encoder *encoder, uint8_t *packed, const void *pixels) {
    const frag_write_options *options = &encoder->options;
    size_t size = (size_t)options->width * frag_pixel_size(encoder->sink.format);
    bool deep = options->depth == 16, alpha = encoder->channels == 4;
    if (deep || !alpha)
        frag_dispatch(options->cpu.isa, pack_row)(packed, pixels, size, deep, alpha);
    else
        memcpy(packed, pixels, size);
}
#endif
