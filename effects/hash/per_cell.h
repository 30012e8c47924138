/* The hash's shortcuts, which change no pixel. `plan` hashes a row of cells at once, one in each
 * lane, and pixels look theirs up. */
LANE_FN vec2 hash_of(vec2 cell, frag_hash_mode mode);

typedef struct hash_row {
    cell_run run;
    vec2 hashes;
} hash_row;

/* A wide cell is a patch by itself, which the engine fills with its one colour. */
LANE_ENTRY(void, plan, const frag_tile *tile, frag_patch *patch) {
    const params *p = tile->params;
    hash_row *row = patch->notes;
    if (p->mode == FRAG_HASH_UV) return;
    bool wide = (float)tile->frame->width > 96 * p->cells;
    row->run = cut_to_cells(tile, patch, (frag_vec2){p->cells, p->cells}, wide ? 1 : FRAG_LANES);
    if (row->run.known) row->hashes = hash_of(cells_of(&row->run), p->mode);
    patch->flat = wide && row->run.known;
}

/* What hash_of gives. */
LANE_FN vec2 cached_hash_of(const hash_row *row, vec2 cell, frag_hash_mode mode) {
    if (!row->run.known) return hash_of(cell, mode);
    return make2(of_cell(&row->run, row->hashes.x, cell), of_cell(&row->run, row->hashes.y, cell));
}
