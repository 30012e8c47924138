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
    const frag_frame *frame;
    const void *state;  /* from `prepare` */
    const float *notes; /* from `plan` */
    vmask keep;
    const void *surface; /* the triangles under the pixels, or NULL */
} fragment;

/* Needs FRAG_SHADER_DISCARDS. */
#define discard(in, mask) ((in)->keep &= none(mask))

/* The fragments at pixels x, y. `plan` calls it to see a pixel exactly as `shade` will. */
#define fragment_at(tile, x, y) FRAG_(fragment_at)(tile, lanes_int(x), lanes_int(y))

LANE_FN fragment FRAG_(fragment_at)(const frag_tile *tile, vint x, vint y) {
    vec2 coord = {to_float(x) + tile->sample.x, to_float(y) + tile->sample.y};
    vec2 uv = {coord.x / (float)tile->frame->width, coord.y / (float)tile->frame->height};
    return (fragment){coord, uv, x, y, tile->frame, tile->state, tile->notes, lanes_int(-1), NULL};
}

/* Each product here loses its last bit unless it is fused, in a vector or in a 2D rotation. */
static __attribute__((noinline, unused)) bool LANES(frag_canary)(void) {
    static const volatile float hidden[2] = {1 + 0x1p-12f, 1 + 0x1p-11f};
    float a = hidden[0], b = hidden[0], c = hidden[0], d = hidden[0], square = hidden[1];
    vfloat wide = lanes(a) * b - square;
    volatile frag_vec2 turned = {a * b - c * d, a * d + c * -b};
    return !any(wide != 0) && turned.x == 0 && turned.y == 0 && (a + 0x1p24f) - 0x1p24f != a;
}

/* The loop over a tile, with `shade` inlined. Quads are anchored at the frame's lower left, so that
 * no tiling shows in a derivative. The copies and `restrict` tell the compiler that storing pixels
 * changes nothing that the shader reads, which lets per-frame and per-row work leave the loop. */
#define FRAG_TILE_ENTRY(flags)                                                                  \
    LANE_FN void LANES(frag_loop)(const frag_tile *restrict given, const void *restrict values, \
                                  const void *restrict state, const float *restrict notes) {    \
        const bool quads = (flags)&FRAG_SHADER_QUADS;                                           \
        const int width = FRAG_BLOCK_WIDTH(quads), height = FRAG_BLOCK_HEIGHT(quads);           \
        const frag_frame frame = *given->frame;                                                 \
        const frag_tile tile = {&frame, values, state, notes, .sample = given->sample};         \
        const frag_box box = given->box;                                                        \
        for (int y = (box.y1 - 1) & -height; y + height > box.y0; y -= height)                  \
            for (int x = quads ? box.x0 & -width : box.x0; x < box.x1; x += width) {            \
                fragment in = fragment_at(&tile, x + lane_x(quads), y + lane_y(quads));         \
                vec4 color = shade(&in, values);                                                \
                store_block(given, x, y, flags, color, in.keep);                                \
            }                                                                                   \
    }                                                                                           \
    static frag_status LANES(frag_shade)(const frag_tile *tile, frag_error *error) {            \
        (void)error;                                                                            \
        LANES(frag_loop)(tile, tile->params, tile->state, tile->notes);                         \
        return FRAG_OK;                                                                         \
    }

/* Defines `const frag_shader symbol`. The rest initialises its other members: .name, .summary, and
 * FRAG_PARAMS, FRAG_PREPARE and FRAG_PLAN as needed. */
#define FRAG_SHADER(symbol, shader_flags, ...)                                     \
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
