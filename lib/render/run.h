/* One job under way: its clock, and the frames that are prepared and waiting to be shaded. */
#ifndef FRAG_RENDER_RUN_H
#define FRAG_RENDER_RUN_H

#include "render/supersample.h"

typedef struct frag_run {
    frag_job job;     /* resolved; its `cancel` also watches the deadline */
    frag_key *keys;   /* the job's, sorted */
    frag_stop cancel; /* the caller's */
    /* Its format and `linear`. If it has pixels, they are what a discarded sample shows. */
    frag_image target;
    double deadline;
    /* The batch: `count` frames from the run's frame `first`. Each has one instance, but with
     * motion blur the batch is one frame, and the instances are its moments from `first_moment` on.
     */
    int first, count, first_moment;
    frag_instance *instances;
    int held, capacity;
    char *memory; /* the instances' */
    char *exposure;
} frag_run;

frag_status frag_run_begin(frag_run *run, const frag_job *job, const frag_image *target,
                           frag_error *error);

/* Releases the batch. It passes `status` on, with the reason if the run was stopped. */
frag_status frag_run_end(frag_run *run, frag_status status, frag_error *error);

/* Releases the batch and prepares the next, which is empty after the last frame. */
frag_status frag_run_advance(frag_run *run, frag_error *error);

/* Shades rows of the region, from its row `top` down, for a frame of the batch. */
frag_status frag_run_shade(frag_run *run, int frame, int top, const frag_image *rows,
                           frag_error *error);

#endif
