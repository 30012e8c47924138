/* How shader code reaches the library's samplers. Each texture points to them, so a shader compiles
 * no sampling code and imports no symbol. Shaders call <softfrag/lanes/sampling.h>, not these. */
#ifndef SOFTFRAG_SAMPLERS_H
#define SOFTFRAG_SAMPLERS_H

#include <softfrag/texture.h>

#define FRAG_MAX_LOOKUPS 4

/* `vectors` holds the arguments of `count` lookups in turn, as native vectors, and each colour
 * replaces its first four. Several at once are quicker, as their loads overlap. */
typedef void frag_sampler_entry(const frag_texture *texture, const int offset[3], void *vectors,
                                int count);

/* Each is indexed by frag_isa. */
typedef struct frag_samplers {
    frag_sampler_entry *by_level[FRAG_ISA_COUNT];      /* x, y, z, level */
    frag_sampler_entry *by_quads[FRAG_ISA_COUNT];      /* x, y, z, bias */
    frag_sampler_entry *by_gradient[FRAG_ISA_COUNT];   /* x, y, z, bias; d/dx of x, y, z; d/dy */
    frag_sampler_entry *by_index[FRAG_ISA_COUNT];      /* x, y, z, level, as ints */
    frag_sampler_entry *by_comparison[FRAG_ISA_COUNT]; /* x, y, z, reference */
    /* One lookup of `count` plain floats, through one of the tables above. */
    void (*at_one_lane)(frag_sampler_entry *const by[], const frag_texture *texture,
                        const int offset[3], float *values, int count);
} frag_samplers;

#endif
