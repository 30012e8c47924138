/* Rendering a shader into memory or into a sink. */
#ifndef SOFTFRAG_RENDER_H
#define SOFTFRAG_RENDER_H

#include <softfrag/params.h>
#include <softfrag/sink.h>

typedef struct frag_input {
    float x, y; /* as gl_FragCoord: from the lower left, with a pixel's centre at 0.5 */
    float u, v; /* the same over the frame's size */
    const frag_frame *frame;
    const struct frag_surface *surface; /* the triangle under the pixel, or NULL */
} frag_input;

/* A plain per-pixel shader, called from several threads at once. `rgba` starts as 0, 0, 0, 1.
 * Returning false discards the pixel. */
typedef bool frag_callback(const frag_input *input, void *user, float rgba[4]);

#define FRAG_MAX_FRAMES 100000000
#define FRAG_MAX_AA 16
#define FRAG_MAX_MOTION_BLUR 256

/* What a scene draws into besides the job's own image. Each is NULL, or has the region's size. */
typedef struct frag_attachments {
    const frag_image *depth;                        /* of FRAG_DEPTH32F */
    const frag_image *colors[FRAG_MAX_OUTPUTS - 1]; /* for the outputs at locations 1, 2 and 3 */
    /* It starts from what the colour images, or the depths, hold, and does not clear them. */
    bool load_color, load_depth;
} frag_attachments;

/* What to render. Zero is the default of every field. */
typedef struct frag_job {
    const frag_shader *shader; /* a shader, or a callback */
    const void *params;        /* the shader's parameter struct; NULL for its defaults */
    const frag_key *keys;
    int key_count;
    frag_callback *callback;
    void *user;

    int width, height; /* of the whole frame; frag_render takes the image's by default */
    frag_rect region;  /* the part of it to render */
    int aa;            /* average aa x aa samples in each pixel */

    /* Frame n, from first_frame on, is at time + n / fps; its index is round(time * fps) + n. */
    double time, fps; /* 60 by default */
    int first_frame, frames;

    frag_cpu cpu;
    double timeout; /* seconds for the whole run */
    frag_stop cancel;

    int motion_blur; /* average this many moments, across half a frame's time from the frame's */
    double delay;    /* added to each frame's time but not its index, as for such a moment */
    /* A moving texture whose length is not known. If it ends, so does the run. */
    const struct frag_texture *until;

    /* These two are for scenes. A shader with no edges of its own ignores the first. */
    int msaa; /* 4 finds coverage and depth at four samples of a pixel, and shades it once */
    frag_attachments attachments;
} frag_job;

/* Renders the job's first frame into an image that has the region's size. Discarded pixels keep
 * their values. The image's `opaque` is the caller's: clear it if the shader brings alpha.
 * Into an image of FRAG_DEPTH32F, a scene draws only its depth. */
FRAG_API frag_status frag_render(const frag_job *job, const frag_image *image, frag_error *error);

/* Renders the job's frames into a sink. Discarded pixels are black, and transparent unless the
 * shader is opaque. */
FRAG_API frag_status frag_render_frames(const frag_job *job, const frag_sink *sink,
                                        frag_error *error);

/* Checks the job and spells out its defaults, as rendering does first. */
FRAG_API frag_status frag_job_resolve(frag_job *job, frag_error *error);

#endif
