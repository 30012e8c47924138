/* A sink takes frames a band of rows at a time, so that no frame has to fit in memory. */
#ifndef SOFTFRAG_SINK_H
#define SOFTFRAG_SINK_H

#include <softfrag/image.h>

typedef struct frag_band {
    frag_image image; /* the rows, which a sink reads but does not change or keep */
    int frame;        /* counts the frames of this run from 0 */
    int y;            /* of the first row within its frame: 0 starts a frame */
    bool last;        /* ends its frame */
    void *scratch;    /* the sink's own, from `encode` to `write`; aligned to 64 bytes */
} frag_band;

typedef struct frag_sink {
    frag_format format;  /* of the bands that it wants */
    bool linear;         /* it stores linear light, not display values */
    int band_rows;       /* every band but a frame's last has this many; 0 leaves it open */
    size_t scratch_size; /* bytes for each band in flight; not initialised */

    /* Optional. Runs on many threads at once, in any order, while the band is still in cache. */
    frag_status (*encode)(void *user, const frag_band *band, frag_error *error);
    /* Gets one band at a time, in order, top first. Any status but FRAG_OK ends the run. */
    frag_status (*write)(void *user, const frag_band *band, frag_error *error);
    void *user;

    /* `write` reads no pixels, only what `encode` left in the scratch. Their memory then serves the
     * next band at once, while it is still in cache. */
    bool writes_scratch;
    /* A frame's first band may lack a row too. Quads count from the frame's bottom, so at an odd
     * height that saves shading those on each band's edges twice. */
    bool short_first;
} frag_sink;

/* Feeds an image to a sink as one frame, converted to the sink's format. */
FRAG_API frag_status frag_sink_feed(const frag_sink *sink, const frag_image *image, frag_cpu cpu,
                                    frag_error *error);

#endif
