/* What the files of this folder share, beyond the public interface. */
#ifndef FRAG_TEXTURE_TEXTURE_H
#define FRAG_TEXTURE_TEXTURE_H

#include <softfrag/samplers.h>
#include <softfrag/texture.h>

extern const frag_samplers frag_library_samplers;

/* Makes one row of a mip level from the level above. Indexed by frag_isa. */
extern void (*const frag_mipmap_row[FRAG_ISA_COUNT])(const frag_texture *texture, int level,
                                                     int layer, int y);

/* A texture with mipmaps whose layers are like this image. */
frag_texture_shape frag_shape_of(const frag_image *image, frag_texture_kind kind);

/* `filled` is the status of filling the texture. This updates it, and frees it if either step
 * failed. */
frag_status frag_texture_finish(frag_texture *texture, frag_status filled, frag_cpu cpu,
                                frag_error *error);

#endif
