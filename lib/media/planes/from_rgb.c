/* From pixels to a raw frame. Subsampled chroma lies on the left column and between the rows, as
 * H.264 and VP9 have it, so it is filtered by 1 2 1 across and 1 1 down. */
#include "media/planes/planes.h"

#include "core/util.h"

#include "image/byte_lanes.h"

#include "media/planes/pairs.h"

/* The rows of a span, summed: B - Y, R - Y, and with alpha their weights. The odd columns start
 * with the one before the span. */
typedef struct sums {
    float even[3][SPAN / 2 + PAIRS], odd[3][1 + SPAN / 2 + PAIRS];
} sums;

typedef struct conversion {
    frag_planes planes;
    frag_yuv_scale scale;
    bool deep, opaque;
    uint8_t *starts[4];
} conversion;

LANE_FN uint8_t *place_in(const conversion *c, int plane, int x, int y) {
    return c->starts[plane] + (size_t)y * frag_plane_stride(&c->planes, plane) + (x << c->deep);
}

/* Colours are left in the pixels' own levels, but alpha is from 0 to 1. */
LANE_FN vec4 unpack(vuint low, vuint high, bool deep) {
    if (deep)
        return (vec4){to_float((vint)(low & 65535)), to_float((vint)(low >> 16)),
                      to_float((vint)(high & 65535)), to_float((vint)(high >> 16)) / 65535};
    return (vec4){to_float((vint)(low & 255)), to_float((vint)(low >> 8 & 255)),
                  to_float((vint)(low >> 16 & 255)), to_float((vint)(low >> 24)) / 255};
}

LANE_FN void load_colors(vec4 colors[2], const uint8_t *from, bool deep) {
    vuint a = load_lanes(from), b = load_lanes(from + VBYTES), c = a, d = b;
    if (deep) {
        const vuint e = load_lanes(from + 2 * VBYTES), f = load_lanes(from + 3 * VBYTES);
        c = shuffle(a, b, FRAG_ODD), d = shuffle(e, f, FRAG_ODD);
        a = shuffle(a, b, FRAG_EVEN), b = shuffle(e, f, FRAG_EVEN);
    }
    colors[0] = unpack(shuffle(a, b, FRAG_EVEN), shuffle(c, d, FRAG_EVEN), deep);
    colors[1] = unpack(shuffle(a, b, FRAG_ODD), shuffle(c, d, FRAG_ODD), deep);
}

LANE_FN void add_to(float *sum, vfloat value, bool first) {
    store_lanes(sum, as_uint(first ? value : value + load_floats(sum)));
}

/* Returns the luma, and adds the rest to the sums. Alpha that is kept weights the chroma, so that
 * hidden colours do not bleed into an edge. */
LANE_FN vfloat split_color(const conversion *c, vec4 color, float *const to[3], bool first) {
    const frag_yuv_scale *scale = &c->scale;
    const vfloat luma = dot3(rgb(color), make3(scale->red, scale->green, scale->blue));
    const vfloat weight = c->opaque ? lanes(1) : color.w;
    add_to(to[0], (color.z - luma) * weight, first);
    add_to(to[1], (color.x - luma) * weight, first);
    if (c->planes.alpha) add_to(to[2], weight, first);
    const vfloat shown = c->planes.alpha ? select(weight > 0, luma, 0) : luma * weight;
    return mad(shown, scale->luma_range / (c->deep ? 65535 : 255), scale->black);
}

/* Stores that would pass the end of a row go by way of a copy. */
LANE_FN void store_within(uint8_t *row, int x, int count, bool deep, pair levels) {
    uint8_t tail[2 * PAIRS];
    if (x + PAIRS <= count) {
        store_samples(row, x, deep, levels);
    } else {
        store_samples(tail, 0, deep, levels);
        memcpy(row + (x << deep), tail, (size_t)(count - x) << deep);
    }
}

LANE_FN void split_row(const conversion *c, const frag_image *image, frag_rect part, sums *sum,
                       bool first) {
    const size_t size = c->deep ? 8 : 4;
    const uint8_t *row = frag_image_row(image, frag_int_min(part.y, image->height - 1));
    const int count = part.y < c->planes.height ? part.width : 0;
    uint8_t *luma = place_in(c, 0, part.x, count ? part.y : 0), edge[4 * VBYTES];
    for (int x = 0; x < part.width; x += PAIRS) {
        const uint8_t *from = row + (size_t)(part.x + x) * size;
        if (part.x + x + PAIRS > image->width) {
            for (int i = 0; i < PAIRS; i++)
                memcpy(edge + (size_t)i * size,
                       row + (size_t)frag_int_min(part.x + x + i, image->width - 1) * size, size);
            from = edge;
        }
        vec4 colors[2];
        load_colors(colors, from, c->deep);
        const int i = x / 2;
        float *const even[] = {sum->even[0] + i, sum->even[1] + i, sum->even[2] + i};
        float *const odd[] = {sum->odd[0] + 1 + i, sum->odd[1] + 1 + i, sum->odd[2] + 1 + i};
        const pair levels = {split_color(c, colors[0], even, first),
                             split_color(c, colors[1], odd, first)};
        if (count) store_within(luma, x, count, c->deep, levels);
        if (count && c->planes.alpha)
            store_within(place_in(c, 3, part.x, part.y), x, count, c->deep,
                         (pair){colors[0].w * c->scale.opaque, colors[1].w * c->scale.opaque});
    }
}

/* Chroma samples from `x` on, still as sums. */
LANE_FN pair gather_chroma(const conversion *c, const sums *sum, int plane, int x) {
    const float *even = sum->even[plane], *odd = sum->odd[plane];
    if (!c->planes.shift_x) return (pair){load_floats(even + x / 2), load_floats(odd + 1 + x / 2)};
    vfloat filtered[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++, x += FRAG_LANES)
        filtered[i] =
            mad(load_floats(even + x), 2, load_floats(odd + x) + load_floats(odd + x + 1));
    return (pair){shuffle(filtered[0], filtered[1], FRAG_EVEN),
                  shuffle(filtered[0], filtered[1], FRAG_ODD)};
}

LANE_FN void store_chroma(const conversion *c, const sums *sum, int plane, frag_rect part) {
    const frag_yuv_scale *scale = &c->scale;
    const int shift_x = c->planes.shift_x, count = (part.width + shift_x) >> shift_x;
    const float taps = c->planes.alpha ? 1 : (float)(1 << (2 * shift_x + c->planes.shift_y));
    const float span = 2 * (1 - (plane ? scale->red : scale->blue)) * (c->deep ? 65535 : 255);
    const float by = scale->chroma_range / (span * taps);
    uint8_t *row = place_in(c, 1 + plane, part.x >> shift_x, part.y >> c->planes.shift_y);
    for (int x = 0; x < count; x += PAIRS) {
        pair both = gather_chroma(c, sum, plane, x);
        if (c->planes.alpha) {
            const pair weight = gather_chroma(c, sum, 2, x);
            both = (pair){both.even / greater(weight.even, 1e-9f),
                          both.odd / greater(weight.odd, 1e-9f)};
        }
        store_within(row, x, count, c->deep,
                     (pair){lesser(mad(both.even, by, scale->neutral), scale->opaque),
                            lesser(mad(both.odd, by, scale->neutral), scale->opaque)});
    }
}

LANE_FN void convert(conversion c, const frag_image *image) {
    sums sum = {0};
    for (int y = 0; y < c.planes.height; y += 1 + c.planes.shift_y)
        for (int x = 0; x < c.planes.width; x += SPAN) {
            const frag_rect part = {x, y, frag_int_min(SPAN, c.planes.width - x), 1};
            for (int i = 0; x > 0 && i < 3; i++) sum.odd[i][0] = sum.odd[i][SPAN / 2];
            split_row(&c, image, part, &sum, true);
            if (c.planes.shift_y)
                split_row(&c, image, (frag_rect){x, y + 1, part.width, 1}, &sum, false);
            for (int i = 0; x == 0 && i < 3; i++) sum.odd[i][0] = sum.even[i][0];
            for (int plane = 0; plane < 2; plane++) store_chroma(&c, &sum, plane, part);
        }
}

/* The usual kind of frame gets a loop with no choices in it. */
LANE_ENTRY(void, to_planar, const frag_planes *planes, uint8_t *const starts[4],
           const frag_image *image) {
    conversion c = {*planes, frag_yuv_scale_of(planes), planes->depth > 8, false,
                    .starts = {starts[0], starts[1], starts[2], starts[3]}};
    if (c.deep || planes->alpha || !planes->shift_y || !image->opaque) {
        convert(c, image);
    } else {
        c.opaque = true;
        c.planes.shift_x = c.planes.shift_y = 1;
        convert(c, image);
    }
}

#if FRAG_LAST_TARGET
void frag_planes_from_image(frag_isa isa, const frag_planes *planes, uint8_t *const starts[4],
                            const frag_image *image) {
    frag_dispatch(isa, to_planar)(planes, starts, image);
}
#endif
