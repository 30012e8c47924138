/* Shading a tile in blocks of quads. */
#ifndef FRAG_RENDER_BLOCKS_H
#define FRAG_RENDER_BLOCKS_H

#include <softfrag/descriptor.h>

enum { FRAG_BLOCK_COLUMNS = 16, FRAG_BLOCK_ROWS = 8 };

/* Blocks come a column at a time, from a strip that is up to this many high. */
enum { FRAG_STRIP_BLOCKS = 8 };

typedef struct frag_block_shader {
    frag_quads_entry *entry;
    unsigned flags;

    /* Unless it is NULL, this takes the blocks that lie inside the tile. It is given their lower
     * left pixel, and no coordinates in `rows`. */
    frag_status (*shade_inside)(void *user, int x, int y, float *rows, frag_error *error);
    void *user;
} frag_block_shader;

frag_status frag_tile_by_blocks(const frag_tile *tile, const frag_block_shader *shader,
                                frag_error *error);

/* The same for a shader that has only an entry for quads. This is a tile's `by_quads`. */
frag_status frag_tile_by_quads(const frag_tile *tile, frag_quads_entry *entry, unsigned flags,
                               frag_error *error);

#endif
