/* A span is a row of blocks of pixels, a vector each, and what the steps know of them so far. */
#define add_share(sum, color, share) add_scaled(sum, color, lanes(share))

/* Not inlined, so that each step has the registers to itself. */
#define SKY_STEP static __attribute__((noinline))

#define SPAN_VECTORS (256 / FRAG_LANES)
/* There is always one, which the compiler must see to know that arrays get filled. */
#define FOR_EACH_VECTOR(count) for (int i = 0; i == 0 || i < (count); i++)
#define BLOCK_WIDTH FRAG_BLOCK_WIDTH(true)
#define BLOCK_HEIGHT FRAG_BLOCK_HEIGHT(true)

typedef struct view {
    vec3 ray;       /* of any length */
    vfloat lod;     /* log2 of the angle between samples, times that length^1.5 */
    vec3 direction; /* of length 1 */
} view;

typedef struct span {
    int x, y, count;
    frag_vec2 sample;
    bool scattered; /* its views are reflections, each with a mip level of its own */
    view at[SPAN_VECTORS];
    vec3 color[SPAN_VECTORS];
} span;

/* The angle between samples, roughly. This undoes scaled_log2. */
LANE_FN vfloat step_of(const view *at) {
    vfloat lod = at->lod - scaled_log2(dot3(at->ray, at->ray), 0.75f);
    return as_float((vuint)to_index(fma(clamp(lod, -99, 99), 0x1p23f, 127 * 0x1p23f)));
}

/* The vectors of a span that need some costly step. Listing them takes no branch. */
typedef struct chosen {
    int count;
    int vectors[SPAN_VECTORS];
} chosen;

LANE_FN void choose(chosen *list, int vector, vbool needed) {
    list->vectors[list->count] = vector;
    list->count += any(needed);
}

LANE_FN vec3 add_scaled(vec3 sum, vec3 color, vfloat share) {
    return (vec3){fma(color.x, share, sum.x), fma(color.y, share, sum.y),
                  fma(color.z, share, sum.z)};
}

LANE_FN vec3 turned(const vec3 *d, const sky_layer *layer) {
    return (vec3){fma(layer->cosine, d->x, -layer->sine * d->z), d->y,
                  fma(layer->sine, d->x, layer->cosine * d->z)};
}

LANE_FN vec2 coord_of(const span *all, int i) {
    return (vec2){to_float(all->x + i * BLOCK_WIDTH + lane_x(true)) + all->sample.x,
                  to_float(all->y + lane_y(true)) + all->sample.y};
}

/* Spans run from the tile's top down, and `count` is 0 after the last. */
LANE_FN void next_span(span *all, const frag_tile *tile) {
    all->x += all->count * BLOCK_WIDTH;
    if (all->x >= tile->box.x1) all->x = tile->box.x0 & ~1, all->y -= BLOCK_HEIGHT;
    int left = (tile->box.x1 - all->x + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
    all->count = all->y + BLOCK_HEIGHT <= tile->box.y0 ? 0
                 : left < SPAN_VECTORS                 ? left
                                                       : SPAN_VECTORS;
}

LANE_FN void first_span(span *all, const frag_tile *tile) {
    const int bottom = tile->box.y0 & ~1; /* quads start at even coordinates */
    all->x = tile->box.x0 & ~1;
    all->y = bottom + ((tile->box.y1 - 1 - bottom) & -BLOCK_HEIGHT);
    all->count = 0;
    all->sample = tile->sample;
    all->scattered = false;
    next_span(all, tile);
}

SKY_STEP void store_span(const span *restrict all, const frag_tile *restrict tile) {
    FOR_EACH_VECTOR (all->count)
        store_block(tile, all->x + i * BLOCK_WIDTH, all->y, SKY_FLAGS, with_alpha(all->color[i], 1),
                    lanes_int(-1));
}
