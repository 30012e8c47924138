/* Running a shader's entries on one tile. */
#ifndef FRAG_RENDER_TILE_H
#define FRAG_RENDER_TILE_H

#include <softfrag/render.h>

/* Runs a job's plain callback. Its state is a frag_callback_state. */
extern const frag_shader frag_callback_shader;

typedef struct frag_callback_state {
    frag_callback *callback;
    void *user;
} frag_callback_state;

/* The best instruction set, up to `isa`, that the shader has code for; FRAG_ISA_BEST if none. */
frag_isa frag_shader_isa(const frag_shader *shader, frag_isa isa);

/* Refuses a descriptor of another version, with no code for `isa`, or wrongly compiled. */
frag_status frag_shader_check(const frag_shader *shader, frag_isa isa, frag_error *error);

/* If the shader may discard, fills the image with the black that such pixels are to have. */
void frag_clear_for_discards(const frag_shader *shader, frag_isa isa, const frag_image *image);

/* The tile's pixels as an image, and the other way round: `image` has the size of the tile's box.
 */
frag_image frag_tile_image(const frag_tile *tile);
void frag_tile_aim(frag_tile *tile, const frag_image *image);

/* The same tile, cut down to `box`. */
frag_tile frag_tile_part(const frag_tile *tile, frag_box box);

/* Shades the tile, patch by patch if the shader plans. */
frag_status frag_tile_shade(const frag_shader *shader, const frag_tile *tile, frag_error *error);

/* For a batch in which a loop has not ended: shades it again so that only a lane of FRAG_ROW_KEEP
 * can fail. It has `varyings` rows of those. */
frag_status frag_quads_retry(const struct frag_quads *quads, frag_quads_entry *entry, int varyings,
                             frag_error *error);

/* Undoes sRGB's curve in the tile's pixels. */
void frag_tile_linearize(const frag_tile *tile);

#endif
