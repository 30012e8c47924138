/* The gaussian's work for each frame and each column. The density of a distance is a product of one
 * factor for x and one for y, so it takes an exponential for each column and each row, not for each
 * pixel. */
#define COLUMNS 496

typedef struct scatter {
    frag_vec2 center;
    float per_pixel; /* of reach, which is 1 at half the shorter side */
    float peak;
} scatter;

typedef struct columns {
    float factors[COLUMNS];
    int left;
} columns;

_Static_assert(sizeof(columns) <= FRAG_NOTES_SIZE, "the notes fit a patch");

LANE_FN frag_status prepare(frag_setup *setup, frag_error *error) {
    (void)error;
    const params *p = setup->params;
    frag_vec2 size = {(float)setup->frame->width, (float)setup->frame->height};
    *(scatter *)setup->state = (scatter){frag_floor2(frag_mul2(p->center, size)),
                                         2 / frag_min(size.x, size.y), frag_bell(0, 0, p->sigma)};
    return FRAG_OK;
}

LANE_ENTRY(void, plan, const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    const scatter *s = tile->state;
    columns *noted = patch->notes;
    noted->left = patch->box.x0;
    if (patch->box.x1 > noted->left + COLUMNS) patch->box.x1 = noted->left + COLUMNS;
    for (int x = noted->left; x < patch->box.x1; x += FRAG_LANES) {
        vfloat across = (to_float(x + lane_index()) - s->center.x) * s->per_pixel;
        store_lanes(&noted->factors[x - noted->left],
                    as_uint(normal_density(across, 0, p->sigma) / s->peak));
    }
}

/* The normal density of the distance from the centre, of which `up` is the vertical part. */
LANE_FN vfloat density_at(const fragment *in, vfloat up, float sigma) {
    const columns *noted = in->notes;
    return as_float(load_lanes(&noted->factors[in->x[0] - noted->left])) *
           normal_density(up, 0, sigma);
}
