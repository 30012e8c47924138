/* From a raw frame to pixels. Chroma is enlarged linearly, from where its samples lie. */
#include "media/planes/planes.h"

#include "core/util.h"
#include "image/read/decoder.h"

#include "image/byte_lanes.h"

#include "media/planes/hdr.h"
#include "media/planes/pairs.h"

/* Chroma starts a vector early, as a pixel needs the samples on both sides. */
enum { MARGIN = 16 };

/* Part of one row. */
typedef struct span {
    const uint8_t *luma, *alpha;
    float chroma[2][MARGIN + SPAN + 4 * MARGIN]; /* from -0.5 to 0.5 */
    int count;
} span;

LANE_FN const uint8_t *row_of(const frag_planes *planes, const uint8_t *frame, int plane, int y) {
    return frame + frag_plane_start(planes, plane) + (size_t)y * frag_plane_stride(planes, plane);
}

/* Fills a span's chroma at its own width. A row lies a quarter of the way from one row of
 * subsampled chroma to the next. */
LANE_FN void blend_chroma(float *to, const frag_planes *planes, const frag_yuv_scale *scale,
                          const uint8_t *frame, int plane, frag_rect part, bool deep) {
    const int width = frag_plane_width(planes, plane), near = part.y >> planes->shift_y;
    const int step = !planes->shift_y ? 0 : part.y % 2 ? 1 : -1;
    const int far = frag_int_clamp(near + step, 0, frag_plane_height(planes, plane) - 1);
    const uint8_t *rows[] = {row_of(planes, frame, plane, near), row_of(planes, frame, plane, far)};
    const int first = part.x >> planes->shift_x;
    const int end = frag_int_min(((part.x + part.width) >> planes->shift_x) + 1, width);
    const float by = 0.25f / scale->chroma_range, neutral = 4 * scale->neutral;
    for (int x = frag_int_max(first - 2, 0); x < end; x += PAIRS) {
        const pair a = load_samples(rows[0], x, deep), b = load_samples(rows[1], x, deep);
        store_pair(to + (x - first), (pair){mad(a.even, 3, b.even - neutral) * by,
                                            mad(a.odd, 3, b.odd - neutral) * by});
    }
    if (first == 0) to[-1] = to[0];
    to[end - first] = to[end - first - 1];
}

LANE_FN pair chroma_at(const float *row, int x, const frag_planes *planes) {
    if (!planes->shift_x) return load_pair(row + x);
    const float *at = row + x / 2;
    const vfloat own = load_floats(at), next = load_floats(at + 1);
    if (!planes->centered) return (pair){own, (own + next) * 0.5f};
    return (pair){mad(load_floats(at - 1) - own, 0.25f, own), mad(next - own, 0.25f, own)};
}

LANE_FN vec4 to_color(const frag_yuv_scale *scale, frag_transfer transfer, vfloat luma, vfloat cb,
                      vfloat cr, vfloat alpha) {
    const float to_red = 2 * (1 - scale->red), to_blue = 2 * (1 - scale->blue);
    const vfloat y = (luma - scale->black) * (1 / scale->luma_range);
    const vfloat green = mad(cr, -to_red * scale->red / scale->green,
                             mad(cb, -to_blue * scale->blue / scale->green, y));
    const vec3 color = {mad(cr, to_red, y), green, mad(cb, to_blue, y)};
    return with_alpha(transfer ? to_standard_range(color, transfer) : color, alpha);
}

LANE_FN void store_colors(uint8_t *to, vec4 even, vec4 odd, bool deep) {
    if (!deep) {
        store_zipped(to, pack_rgba8(even), pack_rgba8(odd));
        return;
    }
    vuint red_green[2], blue_alpha[2];
    FRAG_(zip)(FRAG_(pack_shorts)(even.x, even.y), FRAG_(pack_shorts)(odd.x, odd.y), red_green);
    FRAG_(zip)(FRAG_(pack_shorts)(even.z, even.w), FRAG_(pack_shorts)(odd.z, odd.w), blue_alpha);
    store_zipped(to, red_green[0], blue_alpha[0]);
    store_zipped(to + 2 * VBYTES, red_green[1], blue_alpha[1]);
}

LANE_FN void convert_span(uint8_t *pixels, const span *from, const frag_planes *planes,
                          const frag_yuv_scale *scale, bool deep) {
    const size_t size = deep ? 8 : 4;
    uint8_t tail[4 * VBYTES];
    for (int x = 0; x < from->count; x += PAIRS) {
        const pair luma = load_samples(from->luma, x, deep);
        const pair cb = chroma_at(from->chroma[0] + MARGIN, x, planes);
        const pair cr = chroma_at(from->chroma[1] + MARGIN, x, planes);
        pair alpha = {lanes(1), lanes(1)};
        if (planes->alpha) {
            alpha = load_samples(from->alpha, x, deep);
            alpha = (pair){alpha.even / scale->opaque, alpha.odd / scale->opaque};
        }
        store_colors(x + PAIRS <= from->count ? pixels + (size_t)x * size : tail,
                     to_color(scale, planes->transfer, luma.even, cb.even, cr.even, alpha.even),
                     to_color(scale, planes->transfer, luma.odd, cb.odd, cr.odd, alpha.odd), deep);
    }
    const int left = from->count % PAIRS;
    memcpy(pixels + (size_t)(from->count - left) * size, tail, (size_t)left * size);
}

LANE_FN void convert_rows(frag_planes planes, const uint8_t *frame, const frag_image *image,
                          int top, int count, bool deep) {
    const frag_yuv_scale scale = frag_yuv_scale_of(&planes);
    span from = {0};
    for (int y = top; y < top + count; y++)
        for (int x = 0; x < planes.width; x += SPAN) {
            from.count = frag_int_min(SPAN, planes.width - x);
            from.luma = row_of(&planes, frame, 0, y) + (x << deep);
            if (planes.alpha) from.alpha = row_of(&planes, frame, 3, y) + (x << deep);
            for (int c = 0; c < 2; c++)
                blend_chroma(from.chroma[c] + MARGIN, &planes, &scale, frame, 1 + c,
                             (frag_rect){x, y, from.count, 1}, deep);
            uint8_t *row = frag_image_row(image, y);
            convert_span(row + (4 * x << deep), &from, &planes, &scale, deep);
        }
}

/* The usual kind of frame gets a loop with no choices in it. */
LANE_ENTRY(void, from_planar, const frag_planes *given, const uint8_t *frame,
           const frag_image *image, int top, int count) {
    frag_planes planes = *given;
    if (planes.depth > 8) {
        convert_rows(planes, frame, image, top, count, true);
    } else if (planes.alpha || planes.transfer || planes.centered || !planes.shift_x) {
        convert_rows(planes, frame, image, top, count, false);
    } else {
        planes.shift_x = 1;
        convert_rows(planes, frame, image, top, count, false);
    }
}

#if FRAG_LAST_TARGET
void frag_planes_to_rows(frag_isa isa, const frag_planes *planes, const uint8_t *frame,
                         const frag_image *image, int top, int count) {
    if (!planes->packed) {
        frag_dispatch(isa, from_planar)(planes, frame, image, top, count);
        return;
    }
    const int channels = 3 + planes->alpha;
    const size_t stride = frag_plane_stride(planes, 0) * (size_t)channels;
    for (int y = top; y < top + count; y++)
        if (planes->alpha)
            memcpy(frag_image_row(image, y), frame + (size_t)y * stride, stride);
        else
            frag_widen8(frag_image_row(image, y), frame + (size_t)y * stride, planes->width, 3);
}
#endif
