/* Coverage and depth. Read once for each instruction set. */
#define from_origin LANES(from_origin)
#define offset_in_block LANES(offset_in_block)
#define along LANES(along)
#define depth_at LANES(depth_at)
#define passes LANES(passes)
#define edge LANES(edge)
#define edge_between LANES(edge_between)
#define set_up LANES(set_up)
#define cover LANES(cover)

/* A block's samples, in subpixels from the triangle's first vertex. These are whole numbers and
 * exact, so where a block or a tile starts cannot show in any value. */
LANE_FN vec2 from_origin(const triangle *t, int bits, vint x, vint y) {
    return (vec2){to_float(x << bits) - t->origin.x, to_float(y << bits) - t->origin.y};
}

LANE_FN vec2 offset_in_block(const triangle *t, int bits, int block) {
    return from_origin(t, bits, block_x(block) + lane_x(true), block_y(block) + lane_y(true));
}

LANE_FN vfloat along(incline s, vec2 offset) { return s.x * offset.x + s.y * offset.y; }

LANE_FN vfloat depth_at(const triangle *t, vec2 offset) { return t->z + along(t->depth, offset); }

LANE_FN vmask passes(frag_depth test, vfloat z, vfloat before) {
    return test == FRAG_DEPTH_LESS ? z < before : z <= before;
}

/* Not negative at the samples on its inner side. */
typedef struct edge {
    vint at_corner; /* for the block at the corner of the triangle's box */
    int x, y;       /* the change from a pixel to the next */
} edge;

/* Samples are whole pixels apart, so dropping the fraction changes no sign. Nor does the clamp,
 * being more than the function changes across a tile. `side` is -1 for a clockwise triangle. */
LANE_FN edge edge_between(const frag_point *a, const frag_point *b, int side, int bits, int x,
                          int y) {
    int per_x = (a->y - b->y) * side, per_y = (b->x - a->x) * side;
    bool top_left = (per_x > 0) | ((per_x == 0) & (per_y < 0));
    int64_t value = ((int64_t)per_x * (x - a->x) + (int64_t)per_y * (y - a->y) - !top_left) >> bits;
    int near = (int)(value < -(1 << 30) ? -(1 << 30) : value > 1 << 30 ? 1 << 30 : value);
    return (edge){near + per_x * lane_x(true) + per_y * lane_y(true), per_x, per_y};
}

LANE_FN void set_up(const canvas *c, triangle *t, const frag_point *const p[3], int64_t area) {
    float scale = 1 / (float)area, to_second = p[1]->z - p[0]->z, to_third = p[2]->z - p[0]->z;
    t->origin = (frag_vec2){(float)(p[0]->x - c->sample_x), (float)(p[0]->y - c->sample_y)};
    t->second = (incline){(float)(p[2]->y - p[0]->y) * scale, (float)(p[0]->x - p[2]->x) * scale};
    t->third = (incline){(float)(p[0]->y - p[1]->y) * scale, (float)(p[1]->x - p[0]->x) * scale};
    t->depth = (incline){to_second * t->second.x + to_third * t->third.x,
                         to_second * t->second.y + to_third * t->third.y};
    t->z = p[0]->z;
    for (int i = 0; i < 3; i++) t->inverse_w[i] = p[i]->inverse_w;
    t->front = -(area > 0);
}

/* Queues the pieces of a triangle that pass the depth test. If there are any, it sets up the
 * canvas's next triangle, all but the varyings, and returns true. The queues have room. */
LANE_FN bool cover(canvas *c, const frag_point *const p[3]) {
    const int bits = c->layer->viewport.bits, one = 1 << bits;
    frag_point moved[3];
    for (int i = 0; i < 3; i++)
        moved[i] = (frag_point){p[i]->x - c->sample_x, p[i]->y - c->sample_y, 0, 0};
    const frag_box box =
        frag_box_meet(frag_pixels_under(moved, moved + 1, moved + 2, bits, 0), c->scissor);
    if (frag_box_empty(box)) return false;

    const int64_t area = frag_signed_area(p[0], p[1], p[2]);
    const int x0 = box.x0 & -BLOCK_WIDTH, y0 = box.y0 & -BLOCK_HEIGHT, side = area > 0 ? 1 : -1;
    const edge e0 = edge_between(moved, moved + 1, side, bits, x0 * one, y0 * one);
    const edge e1 = edge_between(moved + 1, moved + 2, side, bits, x0 * one, y0 * one);
    const edge e2 = edge_between(moved + 2, moved, side, bits, x0 * one, y0 * one);
    triangle *t = &c->triangles[c->triangle_count];
    set_up(c, t, p, area);

    const frag_depth test = c->layer->draw.depth;
    const bool writes = writes_depth(&c->layer->draw) && !may_discard(c->layer);
    piece *const begin = c->pieces + c->piece_count, *next = begin;
    for (int y = y0; y < box.y1; y += BLOCK_HEIGHT) {
        vint ys = y + lane_y(true), rows = (ys - box.y0) | (box.y1 - 1 - ys);
        vint a = e0.at_corner + e0.y * (y - y0), b = e1.at_corner + e1.y * (y - y0);
        vint d = e2.at_corner + e2.y * (y - y0);
        for (int x = x0; x < box.x1; x += BLOCK_WIDTH) {
            vint xs = x + lane_x(true);
            vmask inside = (a | b | d | rows | (xs - box.x0) | (box.x1 - 1 - xs)) >= 0;
            a += e0.x * BLOCK_WIDTH, b += e1.x * BLOCK_WIDTH, d += e2.x * BLOCK_WIDTH;
            int block = block_at(x, y);
            if (test != FRAG_DEPTH_OFF) {
                vfloat *depth = (vfloat *)c->depth + block;
                vfloat z = depth_at(t, from_origin(t, bits, xs, ys));
                inside &= passes(test, z, *depth);
                if (writes) *depth = select(inside, z, *depth);
            }
            unsigned covered = mask_bits(inside);
            *next = (piece){(uint16_t)c->triangle_count, (uint16_t)block, (uint16_t)covered, 0};
            next += covered != 0;
        }
    }
    c->piece_count += (int)(next - begin);
    return next > begin;
}
