/* Finding the sides that triangles share, so that a wireframe draws each edge once. */
#include "raster/mesh/model.h"

#include <stdlib.h>

/* Side 3 t + i runs from corner i of triangle t to the next. These are its ends' positions. */
typedef struct ends {
    uint32_t low, high;
} ends;

static ends ends_of(const frag_mesh *mesh, const frag_corner *vertices, uint32_t side) {
    const uint32_t next = side % 3 == 2 ? side - 2 : side + 1;
    const uint32_t a = (uint32_t)vertices[mesh->indices[side]].index[FRAG_POSITION];
    const uint32_t b = (uint32_t)vertices[mesh->indices[next]].index[FRAG_POSITION];
    return a < b ? (ends){a, b} : (ends){b, a};
}

/* Sides are put in linked lists by their lower end. Within a list, a side is shared if an earlier
 * one has the same higher end. All numbers are stored plus 1, so that 0 means none. */
bool frag_hide_shared_sides(frag_mesh *mesh, const frag_corner *vertices, size_t position_count) {
    const uint32_t sides = 3 * (uint32_t)mesh->triangle_count;
    uint32_t *first = calloc(2 * position_count + sides, sizeof *first);
    if (!first) return false;
    uint32_t *met_from = first + position_count, *next = met_from + position_count;
    for (uint32_t side = sides; side-- > 0;) {
        if (mesh->hidden_sides[side / 3] >> side % 3 & 1) continue;
        uint32_t *list = &first[ends_of(mesh, vertices, side).low];
        next[side] = *list, *list = side + 1;
    }
    for (uint32_t low = 0; low < position_count; low++)
        for (uint32_t item = first[low]; item; item = next[item - 1]) {
            const uint32_t side = item - 1, high = ends_of(mesh, vertices, side).high;
            if (met_from[high] == low + 1) mesh->hidden_sides[side / 3] |= (uint8_t)(1 << side % 3);
            met_from[high] = low + 1;
        }
    free(first);
    return true;
}
