/* One job under way: its clock, and the frames that are prepared and waiting to be shaded. */
#ifndef FRAG_RENDER_RUN_H
#define FRAG_RENDER_RUN_H

#include "render/instance.h"

typedef struct frag_run {
    frag_job job;     /* resolved; its `cancel` also watches the deadline */
    frag_key *keys;   /* the job's, sorted */
    frag_stop cancel; /* the caller's */
    bool linear;
    double deadline;
    /* The batch: `count` frames from the run's frame `first`, each an instance and its memory. */
    int first, count, capacity;
    size_t frame_bytes;
    char *batch;
} frag_run;

frag_status frag_run_begin(frag_run *run, const frag_job *job, bool linear, frag_error *error);

/* Releases the batch. It passes `status` on, with the reason if the run was stopped. */
frag_status frag_run_end(frag_run *run, frag_status status, frag_error *error);

/* Releases the batch and prepares the next, which is empty after the last frame. */
frag_status frag_run_advance(frag_run *run, frag_error *error);

/* Shades rows of the region, from its row `top` down, for a frame of the batch. */
frag_status frag_run_shade(frag_run *run, int frame, int top, const frag_image *rows,
                           frag_error *error);

#endif
