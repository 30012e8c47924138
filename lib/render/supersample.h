/* Averaging samples across a pixel (antialiasing) and across the time that the shutter is open. */
#ifndef FRAG_RENDER_SUPERSAMPLE_H
#define FRAG_RENDER_SUPERSAMPLE_H

#include "render/instance.h"

/* Some of a frame's moments, each as a prepared instance. */
typedef struct frag_moments {
    const frag_instance *instances;
    int first, count;
    /* The sums so far, for a shader whose moments cannot all be prepared at once; otherwise NULL.
     * It has frag_exposure_size bytes. */
    char *exposure;
} frag_moments;

size_t frag_exposure_size(const frag_job *job);

/* Shades these moments' samples of a tile that spans the job's region. With the frame's last moment
 * the mean goes into the tile, and before that the sums go into the exposure. */
frag_status frag_tile_supersample(const frag_moments *moments, const frag_tile *tile,
                                  frag_error *error);

#endif
