/* The starfield's shortcuts, which change no pixel. A star depends only on its cell, so `plan`
 * works out a row of stars at once, one in each lane, and pixels look theirs up. */
LANE_FN vec3 star_in(vec2 cell, const layer *l, float phase, const params *p);

/* One layer's stars, for the cells that a patch crosses. */
typedef struct star_row {
    cell_run run;
    vec3 stars;
} star_row;

_Static_assert(MAX_LAYERS * sizeof(star_row) <= FRAG_NOTES_SIZE, "the notes fit a patch");

LANE_ENTRY(void, plan, const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    const sky *s = tile->state;
    for (int i = 0; i < p->layers; i++) {
        star_row *row = (star_row *)patch->notes + i;
        row->run = cut_to_cells(tile, patch, s->layers[i].cells, FRAG_LANES);
        if (row->run.known) row->stars = star_in(cells_of(&row->run), &s->layers[i], s->phase, p);
    }
}

/* The lanes are one row of pixels, and most rows pass above or below every star. */
LANE_FN bool misses_every_star(const star_row *row, vfloat y, const layer *l) {
    return row->run.known && !any(abs(y - row->stars.y) <= l->reach);
}

/* What star_in gives. */
LANE_FN vec3 cached_star_in(const star_row *row, vec2 cell, const layer *l, float phase,
                            const params *p) {
    if (!row->run.known) return star_in(cell, l, phase, p);
    return make3(of_cell(&row->run, row->stars.x, cell), of_cell(&row->run, row->stars.y, cell),
                 of_cell(&row->run, row->stars.z, cell));
}
