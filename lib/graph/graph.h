/* A pass graph's inside. The files follow the order of building and drawing:
 *
 *     create.c     checks and copies the description
 *     schedule.c   which passes the picture needs, and how many earlier frames of each
 *     params.c     one table of parameters for them all, and binding it to each pass
 *     targets.c    the targets' textures
 *     step.c       drawing the passes, up to a frame
 *     settled.c    skipping a pass that would draw the same again
 *     cube.c       drawing six faces
 *     shader.c     the descriptor, which shades with the last pass
 */
#ifndef FRAG_GRAPH_GRAPH_H
#define FRAG_GRAPH_GRAPH_H

#include "core/arena.h"
#include "render/instance.h"

#include <softfrag/graph.h>

#include <limits.h>
#include <stdatomic.h>

enum { GRAPH_UNREAD = -1, GRAPH_ALL_FRAMES = INT_MAX };

/* Timestamps count the graph's changes from 1; 0 means never. */
typedef uint64_t graph_time;

typedef struct graph_target {
    frag_target given;
    bool needed, mipmaps;
    frag_texture texture;
    frag_texture spare; /* for a pass that must not draw over what it reads; it may be lent */
    bool keeps_spare;   /* discarded pixels show what the spare holds, so it is not lent */
    graph_time changed_at;
    bool stale; /* it is transient, and has not been drawn or cleared in this frame */
    bool blank; /* holds its clear colour */
} graph_target;

typedef struct graph_input {
    frag_pass_input given;
    const frag_param *param; /* of the pass's shader */
    graph_target *target;
    const frag_param *replaced_by, *own; /* of the graph; `own` only if the input is optional */
} graph_input;

typedef struct graph_pass {
    frag_pass given;
    const frag_shader *shader;
    graph_target *target;
    graph_target *attached[FRAG_MAX_OUTPUTS]; /* its depth, and then its outputs by location */
    graph_input *inputs;
    int input_count;
    const frag_param *face;
    const frag_param **links; /* for each of the shader's parameters, the graph's, or NULL */

    int history; /* earlier frames that it must draw, or GRAPH_UNREAD or GRAPH_ALL_FRAMES */
    bool reads_own_target;

    /* As it was last bound, to draw into its target. */
    void *params;
    frag_texture *views; /* one for each input */

    /* For settled.c. */
    frag_instance instances[2]; /* the shader as it was last prepared, and room for the next */
    int latest;
    graph_time drawn_at;
    bool read_callers_texture;
    uint64_t repeats; /* consecutive draws in which no input changed but its own last frame */
} graph_pass;

struct frag_graph {
    frag_shader shader;
    frag_arena arena;
    graph_target *targets;
    graph_pass *passes, *last;
    int target_count;
    int history; /* the longest of any pass */
    bool has_targets;

    /* The frame that the targets hold. */
    atomic_flag in_use;
    bool valid;
    bool has_new_input; /* since that frame was drawn, though the parameters may not show it */
    graph_time now;
    frag_frame frame;
    int msaa;
    void *params, *other_params; /* of that frame, and room for those of another */
};

static inline bool frag_holds_depths(const graph_target *target) {
    return target->given.format == FRAG_DEPTH32F && !target->given.cube;
}

/* Whether a scene starts from what one of its targets holds. */
static inline bool frag_pass_loads(const graph_pass *pass, const graph_target *target) {
    return frag_holds_depths(target) ? pass->given.load_depth : pass->given.load_color;
}

/* Whether what its target held may still show afterwards. */
static inline bool frag_pass_keeps_pixels(const graph_pass *pass) {
    return (pass->shader->flags & FRAG_SHADER_DISCARDS && !pass->given.clear) ||
           (pass->target && frag_pass_loads(pass, pass->target));
}

/* Whether it must start from the clear colour, for the pixels that it discards. */
static inline bool frag_pass_needs_clear(const graph_pass *pass) {
    return pass->shader->flags & FRAG_SHADER_DISCARDS && !frag_pass_keeps_pixels(pass);
}

static inline bool frag_pass_attaches(const graph_pass *pass, const graph_target *target) {
    for (int i = 0; i < FRAG_MAX_OUTPUTS; i++)
        if (pass->attached[i] == target) return true;
    return false;
}

/* schedule.c */
void frag_graph_schedule(frag_graph *graph);

/* params.c */
frag_status frag_graph_merge_params(frag_graph *graph, const frag_graph_options *options,
                                    frag_error *error);

/* Fills a pass's parameters from the graph's. Its samplers then point into `views`. */
void frag_pass_bind(const graph_pass *pass, const void *graph_params, void *params,
                    frag_texture *views);

/* Makes a job run the pass's shader with these parameters. */
void frag_pass_set_job(const graph_pass *pass, const void *params, frag_job *job);

/* The input that names a parameter of the pass's shader, or NULL. */
graph_input *frag_pass_input_for(const graph_pass *pass, const frag_param *param);

/* The texture of the caller's that an input now reads, or NULL. */
const frag_texture *frag_input_replacement(const graph_input *input, const void *graph_params);

/* targets.c. The first gives each target its size for a frame. */
frag_status frag_targets_begin(frag_graph *graph, const frag_graph_state *step, frag_cpu cpu,
                               frag_error *error);
void frag_targets_free(frag_graph *graph);

/* Fills an image with the target's clear colour. */
void frag_target_clear_image(const graph_target *target, const frag_image *image, frag_isa isa);

/* Clears a transient target that an earlier frame drew into. Call this before a target is read, or
 * drawn over in part. */
frag_status frag_target_refresh(frag_graph *graph, graph_target *target, frag_cpu cpu,
                                frag_error *error);

/* The texture that a pass is to draw into, holding what a discarded pixel is to show: its target's,
 * or a spare to swap with that. */
frag_status frag_pass_canvas(frag_graph *graph, const graph_pass *pass, frag_isa isa,
                             frag_texture **canvas, frag_error *error);

/* step.c: brings the targets to the frame being prepared. */
frag_status frag_graph_step(frag_graph *graph, const frag_setup *setup, frag_error *error);

/* settled.c. A pass is settled if drawing it with this job would leave its target as it is. After
 * drawing one, call the second function; `before` is the target's previous picture, or NULL if the
 * pass drew over that. */
frag_status frag_pass_is_settled(const frag_graph *graph, graph_pass *pass, const frag_job *job,
                                 bool *settled, frag_error *error);
void frag_pass_record_draw(frag_graph *graph, graph_pass *pass, const frag_texture *before);
void frag_pass_forget(graph_pass *pass);

/* cube.c: sets each face's `number`, unless that is NULL, in `params`, which are the job's. */
enum { GRAPH_CUBE_BAND = 16 };
frag_status frag_draw_cube(const frag_job *job, const frag_param *number, void *params,
                           const frag_texture *cube, frag_error *error);

/* shader.c: completes the descriptor, once it has its parameters. */
void frag_graph_describe(frag_graph *graph);

/* If the shader is a graph's, tells it that one of its textures or meshes has been replaced, maybe
 * by another at the same address. */
void frag_graph_note_new_input(const frag_shader *shader);

#endif
