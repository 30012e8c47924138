/* The starfield's grids, set up once a frame, and the look of `glow`. With the defaults there is
 * one layer, of hard-edged stars. */
#define MAX_LAYERS 6

typedef struct layer {
    frag_vec2 cells;
    float shift;         /* of the cells' numbers, so that no two layers match */
    float radius, reach; /* of the star and of its halo, in cells */
    float brightness;
} layer;

typedef struct sky {
    float phase;
    layer layers[MAX_LAYERS];
} sky;

LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    const frag_frame *frame = setup->frame;
    float aspect = p->round ? (float)frame->width / (float)frame->height : 1;
    layer next = {{p->cells * aspect, p->cells}, 0, p->radius, p->radius * (1 + 6 * p->glow), 1};
    sky *s = setup->state;
    s->phase = frame->time * p->speed;
    for (int i = 0; i < p->layers; i++) {
        s->layers[i] = next;
        next = (layer){frag_scale2(next.cells, 1.6f), next.shift + 17, next.radius * 1.25f,
                       next.reach * 1.1f + next.radius * 0.15f, next.brightness * 0.7f};
    }
    return FRAG_OK;
}

/* A soft disc in a halo, which fades towards the cell's edge because it ends there. */
LANE_FN vfloat coverage(vfloat distance, vec2 place, const layer *l, float glow) {
    float soft = l->radius * frag_min(glow, 1);
    vfloat disc = saturate((l->radius + soft - distance) * (0.5f / soft));
    vfloat near = 1 - distance * (1 / l->reach);
    vfloat edge = 0.5f - max(abs(place.x - 0.5f), abs(place.y - 0.5f));
    return mix(0.5f * near * near * near * saturate(edge * (4 / l->reach)), 1, disc);
}
