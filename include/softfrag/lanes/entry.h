/* Turns a file's `shade` function into a shader descriptor:
 *
 *     typedef my_params params;
 *     LANE_FN vec4 shade(fragment *in, const params *p) { ... }
 *     FRAG_SHADER(my_shader, FRAG_SHADER_OPAQUE, .name = "mine", FRAG_PARAMS(...))
 */
#define fragment FRAG_(fragment)
#define shade(...) LANES(shade)(__VA_ARGS__)
#define plan(...) LANES(plan)(__VA_ARGS__)
#define prepare(...) LANES(prepare)(__VA_ARGS__)

typedef struct fragment {
    vec2 coord; /* gl_FragCoord.xy */
    vec2 uv;    /* the same over the frame's size */
    vint x, y;  /* the pixel, from the lower left */
    vmask keep;
    const frag_frame *frame;
    const void *state;   /* from `prepare` */
    const void *notes;   /* from `plan` */
    const void *surface; /* the triangles under the pixels, or NULL */
} fragment;

/* Needs FRAG_SHADER_DISCARDS. */
#define discard(in, mask) ((in)->keep &= none(mask))

/* The fragments at pixels x, y. `plan` calls it to see a pixel exactly as `shade` will. */
#define fragment_at(tile, x, y) FRAG_(fragment_at)(tile, lanes_int(x), lanes_int(y))

LANE_FN fragment FRAG_(fragment_at)(const frag_tile *tile, vint x, vint y) {
    vec2 coord = {to_float(x) + tile->sample.x, to_float(y) + tile->sample.y};
    vec2 uv = {coord.x / (float)tile->frame->width, coord.y / (float)tile->frame->height};
    return (fragment){coord, uv, x, y, lanes_int(-1), tile->frame, tile->state, tile->notes, NULL};
}

#include <softfrag/lanes/canary.h>

/* A tile is shaded in strips of this many vectors across, which share their columns' divisions. */
#define FRAG_STRIP (512 / FRAG_LANES)

typedef vec4 FRAG_(shade_function)(fragment *in, const void *values);

/* A strip's rows are too short and too far apart for the processor to fetch them ahead by itself.
 * In an image that outgrows the cache, asking for the vector two rows down doubles the speed. */
LANE_FN void FRAG_(fetch_ahead)(const frag_tile *tile, int x, int y, size_t size) {
    for (size_t at = 0; at < FRAG_LANES * size; at += 64)
        __builtin_prefetch(FRAG_(pixel_at)(tile, x, y - 2, size) + at, 1);
}

/* Stores one row of a strip's vectors. `format` is a constant, and the tile's. */
LANE_FN void FRAG_(store_strip)(frag_format format, unsigned flags, const frag_tile *original,
                                const frag_tile *tile, int left, int y, const vec4 *colors,
                                const vmask *keep, int count) {
    const bool quads = flags & FRAG_SHADER_QUADS;
    for (int i = 0, x = left; i < count; i++, x += FRAG_BLOCK_WIDTH(quads)) {
        vec4 color = {colors[i].x, colors[i].y, colors[i].z,
                      flags & FRAG_SHADER_OPAQUE ? lanes(1) : colors[i].w};
        vmask kept = flags & FRAG_SHADER_DISCARDS ? keep[i] : lanes_int(-1);
        if (!FRAG_(store_whole)(format, tile, x, y, flags, color, kept))
            FRAG_(store_by_call)(original, x, y, flags, color, kept);
        if (!quads) FRAG_(fetch_ahead)(tile, x, y, FRAG_PIXEL_SIZE(format));
    }
}

/* Each row is shaded and then stored. Two short loops overlap their iterations better than one long
 * one, and with no call in the first, the compiler moves per-frame and per-row work out of it.
 * `tile` is a private copy of `original`, which no store to a pixel can change. */
LANE_FN void FRAG_(shade_strip)(FRAG_(shade_function) * shade_lanes, unsigned flags,
                                const frag_tile *original, frag_tile tile, bool bgra, int left,
                                int count) {
    const bool quads = flags & FRAG_SHADER_QUADS;
    const int width = FRAG_BLOCK_WIDTH(quads), height = FRAG_BLOCK_HEIGHT(quads);
    const frag_frame frame = *tile.frame;
    tile.frame = &frame;
    vfloat u[FRAG_STRIP];
    vec4 colors[FRAG_STRIP];
    vmask keep[FRAG_STRIP];
    for (int i = 0; i < count; i++)
        u[i] = fragment_at(&tile, left + i * width + lane_x(quads), 0).uv.x;

    const int bottom = quads ? tile.box.y0 & ~1 : tile.box.y0;
    for (int y = bottom + ((tile.box.y1 - 1 - bottom) & -height); y >= bottom; y -= height) {
        vint xs = left + lane_x(quads);
        for (int i = 0; i < count; i++, xs += width) {
            fragment in = fragment_at(&tile, xs, y + lane_y(quads));
            in.uv.x = u[i];
            vec4 color = shade_lanes(&in, tile.params);
            colors[i].x = color.x, colors[i].y = color.y, colors[i].z = color.z;
            if (!(flags & FRAG_SHADER_OPAQUE)) colors[i].w = color.w;
            if (flags & FRAG_SHADER_DISCARDS) keep[i] = in.keep;
        }
        for (int i = 0; bgra && i < count; i++) {
            vfloat red = colors[i].x;
            colors[i].x = colors[i].z, colors[i].z = red;
        }
        if (tile.format == FRAG_RGBA16)
            FRAG_(store_strip)(FRAG_RGBA16, flags, original, &tile, left, y, colors, keep, count);
        else if (tile.format == FRAG_RGBA32F)
            FRAG_(store_strip)(FRAG_RGBA32F, flags, original, &tile, left, y, colors, keep, count);
        else
            FRAG_(store_strip)(FRAG_RGBA8, flags, original, &tile, left, y, colors, keep, count);
    }
}

/* Quads start at even coordinates, so that no tiling shows in a derivative. */
LANE_FN void FRAG_(shade_strips)(FRAG_(shade_function) * shade_lanes, unsigned flags,
                                 frag_tile tile) {
    const int width = FRAG_BLOCK_WIDTH(flags & FRAG_SHADER_QUADS);
    /* BGRA8 is stored as RGBA8 with red and blue exchanged, to keep a branch out of the stores. */
    const bool bgra = tile.format == FRAG_BGRA8;
    if (bgra) tile.format = FRAG_RGBA8;
    const frag_tile original = tile;
    int left = flags & FRAG_SHADER_QUADS ? tile.box.x0 & ~1 : tile.box.x0;
    for (; left < tile.box.x1; left += FRAG_STRIP * width) {
        int count = (tile.box.x1 - left + width - 1) / width;
        if (count > FRAG_STRIP) count = FRAG_STRIP;
        FRAG_(shade_strip)(shade_lanes, flags, &original, tile, bgra, left, count);
    }
}

/* The descriptor's entry, with the file's `shade` inlined. `restrict` says that storing pixels
 * changes nothing that the shader reads; GCC heeds it only on a function that is not inlined. */
#define FRAG_TILE_ENTRY(flags)                                                          \
    LANE_FN vec4 LANES(frag_shade_lanes)(fragment * in, const void *values) {           \
        return shade(in, values);                                                       \
    }                                                                                   \
    static __attribute__((noinline)) void LANES(frag_loop)(                             \
        const frag_tile *tile, const void *restrict values, const void *restrict state, \
        const void *restrict notes) {                                                   \
        frag_tile copy = *tile;                                                         \
        copy.params = values, copy.state = state, copy.notes = notes;                   \
        FRAG_(shade_strips)(LANES(frag_shade_lanes), flags, copy);                      \
    }                                                                                   \
    LANE_ENTRY(frag_status, frag_shade, const frag_tile *tile, frag_error *error) {     \
        (void)error;                                                                    \
        LANES(frag_loop)(tile, tile->params, tile->state, tile->notes);                 \
        return FRAG_OK;                                                                 \
    }

/* Defines `const frag_shader symbol`. The rest initialises its other members: .name, .summary, and
 * FRAG_PARAMS, FRAG_PREPARE and FRAG_PLAN as needed. */
#define FRAG_SHADER(symbol, shader_flags, ...)                                     \
    FRAG_CANARY_ENTRY                                                              \
    FRAG_TILE_ENTRY(shader_flags)                                                  \
    FRAG_ONCE(const frag_shader symbol = {.version = FRAG_SHADER_VERSION,          \
                                          .flags = (shader_flags),                 \
                                          .shade = FRAG_EACH_TARGET(frag_shade),   \
                                          .canary = FRAG_EACH_TARGET(frag_canary), \
                                          __VA_ARGS__};)

/* The file has a `prepare` that fills a `state_type`, or a `plan`. See descriptor.h. */
#define FRAG_PREPARE(state_type) .state_size = sizeof(state_type), .prepare = LANES(prepare)
#define FRAG_PLAN .plan = FRAG_EACH_TARGET(plan)

#include <softfrag/lanes/table.h>
