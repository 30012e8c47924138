/* Coverage and depth. Read once for each instruction set. */
#define from_origin LANES(from_origin)
#define along LANES(along)
#define depth_at LANES(depth_at)
#define depth_of_piece LANES(depth_of_piece)
#define passes LANES(passes)
#define edge_over_block LANES(edge_over_block)
#define cover LANES(cover)

/* The samples of pixels x, y, in subpixels from a triangle's first vertex. These are whole numbers
 * and exact, so where a block or a tile starts cannot show in any value. */
LANE_FN vec2 from_origin(ramp r, int bits, vint x, vint y) {
    return (vec2){to_float((x << bits) - r.x), to_float((y << bits) - r.y)};
}

LANE_FN vfloat along(frag_vec2 change, vec2 offset) {
    return change.x * offset.x + change.y * offset.y;
}

LANE_FN vfloat depth_at(ramp r, vec2 offset) { return r.z + along(r.change, offset); }

LANE_FN vfloat depth_of_piece(const canvas *c, int bits, piece p) {
    ramp r = ramp_of(&c->planes, p.triangle);
    return depth_at(r, from_origin(r, bits, block_x(c, p.block) + lane_x(true),
                                   block_y(c, p.block) + lane_y(true)));
}

LANE_FN vmask passes(frag_depth test, vfloat z, vfloat before) {
    return test == FRAG_DEPTH_LESS ? z < before : z <= before;
}

LANE_FN vint edge_over_block(const edges *e, int i) {
    return e->value[i] + e->per_x[i] * lane_x(true) + e->per_y[i] * lane_y(true);
}

/* Queues the pieces of waiting triangle i that pass the depth test. The queue has room. */
LANE_FN void cover(canvas *c, const bounds *b, int i, frag_depth test, bool writes) {
    const int bits = c->layer->viewport.bits, number = c->triangle_count + i;
    const bool ragged = c->ragged;
    const ramp r = ramp_of(&c->planes, number);
    const edges *e = b->edges;
    vint row0 = edge_over_block(e, i), row1 = edge_over_block(e + 1, i),
         row2 = edge_over_block(e + 2, i);
    piece *next = c->pieces + c->piece_count;
    for (int y = b->y0[i]; y < b->y1[i]; y += BLOCK_HEIGHT) {
        vint d0 = row0, d1 = row1, d2 = row2;
        for (int x = b->x0[i], block = block_at(x, y); x < b->x1[i]; x += BLOCK_WIDTH, block++) {
            vint margin = d0 | d1 | d2, xs = x + lane_x(true), ys = y + lane_y(true);
            if (__builtin_expect(ragged, 0))
                margin |= (xs - c->scissor.x0) | (c->scissor.x1 - 1 - xs) | (ys - c->scissor.y0) |
                          (c->scissor.y1 - 1 - ys);
            vmask shows = margin >= 0;
            if (test != FRAG_DEPTH_OFF) {
                vfloat *depth = (vfloat *)c->depth + block;
                vfloat z = depth_at(r, from_origin(r, bits, xs, ys));
                shows &= passes(test, z, *depth);
                if (writes) *depth = select(shows, z, *depth);
            }
            unsigned covered = mask_bits(shows);
            *next = (piece){(uint16_t)number, (uint16_t)block, (uint16_t)covered, 0};
            next += covered != 0;
            d0 += e[0].per_x[i] * BLOCK_WIDTH, d1 += e[1].per_x[i] * BLOCK_WIDTH;
            d2 += e[2].per_x[i] * BLOCK_WIDTH;
        }
        row0 += e[0].per_y[i] * BLOCK_HEIGHT, row1 += e[1].per_y[i] * BLOCK_HEIGHT;
        row2 += e[2].per_y[i] * BLOCK_HEIGHT;
    }
    c->piece_count = (int)(next - c->pieces);
}
