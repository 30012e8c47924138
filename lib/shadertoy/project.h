/* A loaded project. The files follow the order of loading and drawing:
 *
 *     from_json.c, from_files.c   the description: passes and their inputs, as written
 *     compile.c                   a program for each pass that is read
 *     schedule.c                  which passes are read, and how many earlier frames each needs
 *     inputs.c, media.c           their textures
 *     uniforms.c                  one table of parameters for them all
 *     buffers.c, step.c           their buffers, and stepping those up to a frame
 *     cube_pass.c                 drawing the six faces
 *     settled.c                   skipping a pass that would draw the same again
 *     shader.c                    the descriptor, which shades with the Image pass
 */
#ifndef FRAG_SHADERTOY_PROJECT_H
#define FRAG_SHADERTOY_PROJECT_H

#include "render/instance.h"
#include "render/program.h"
#include "shadertoy/description.h"

#include <limits.h>
#include <stdatomic.h>

enum { TOY_UNREAD = -1, TOY_ALL_FRAMES = INT_MAX };

/* Change tracking for a buffer. The timestamps count the project's draws from 1; 0 means never. */
typedef struct toy_tracker {
    frag_instance instances[2]; /* the shader as it was last prepared, and room for the next */
    int latest;
    uint64_t drawn_at, changed_at;
    uint64_t repeats; /* consecutive draws in which no input changed but its own last frame */
} toy_tracker;

/* What it takes to run one of the description's passes. */
typedef struct toy_stage {
    frag_program *program;                     /* NULL if the pass is never drawn */
    const frag_shader *shader;                 /* the program's */
    const frag_param *channels[TOY_CHANNELS];  /* NULL for one that the shader does not use */
    bool aliases_channel_0;                    /* a sampler that the pass declares reads it */
    const frag_texture *sources[TOY_CHANNELS]; /* what each reads, whatever the sampler */
    frag_texture media[TOY_CHANNELS];          /* those of them that this stage owns */
    int *links; /* for each of the shader's parameters, the project's, or -1 */

    int history; /* earlier frames that it must draw, or TOY_UNREAD or TOY_ALL_FRAMES */
    bool mipmaps, reads_itself;
    frag_texture drawn;
    frag_texture *spare; /* the target, if it must not draw over `drawn`; it may be shared */
    frag_texture own_spare;
    frag_texture views[TOY_CHANNELS];
    toy_tracker tracker;
} toy_stage;

struct frag_project {
    frag_shader shader;
    char *name;
    toy_description description;
    toy_stage stages[TOY_MAX_PASSES];
    int image;        /* the last stage */
    int buffer_count; /* the stages that may have a buffer, with Image if it discards */
    int history;      /* the longest of any stage that is drawn */
    bool has_buffers;

    /* The frame that the buffers hold. */
    atomic_flag in_use;
    bool valid;
    uint64_t draws;
    frag_frame frame;
    void *params, *stepped_params; /* of that frame, and room for those of another */
};

frag_status frag_toy_compile(frag_project *project, const frag_project_options *options,
                             frag_error *error);

/* Works out from each stage's readers its history, and whether it needs mipmaps or has feedback. A
 * pass that is not compiled yet is assumed to read all its inputs. */
void frag_toy_schedule(frag_project *project);
bool frag_toy_reads(const frag_project *project, int stage, int channel);

frag_status frag_toy_load_inputs(frag_project *project, const frag_project_options *options,
                                 frag_error *error);

frag_status frag_toy_merge_uniforms(frag_project *project, frag_error *error);

/* Fills a stage's parameters from the project's. Its samplers then point into `views`. */
void frag_toy_bind(const frag_project *project, int stage, const void *project_params, void *params,
                   frag_texture views[TOY_CHANNELS]);

/* Whether a parameter is a sampler that can read such an input. */
static inline bool frag_toy_samples(const frag_param *param, const toy_input *input) {
    return input->origin != TOY_NOTHING && frag_param_is_sampler(param) &&
           frag_param_kind(param) == input->kind;
}

static inline bool frag_toy_is_channel(const toy_stage *stage, const frag_param *param) {
    for (int i = 0; i < TOY_CHANNELS; i++)
        if (param == stage->channels[i]) return true;
    return false;
}

/* Replaces the buffers with zeroed ones for frames of this size. */
frag_status frag_toy_allocate_buffers(frag_project *project, int width, int height,
                                      frag_error *error);
void frag_toy_free_buffers(frag_project *project);

static inline bool frag_toy_discards(const toy_stage *stage) {
    return stage->shader && stage->shader->flags & FRAG_SHADER_DISCARDS;
}

/* Brings the buffers to the frame being prepared. */
frag_status frag_toy_step(frag_project *project, const frag_setup *setup, frag_error *error);

/* Draws all six faces. `params` are the job's, in which it sets iFace for each face. */
frag_status frag_toy_draw_cube(const frag_job *job, void *params, const frag_texture *cube,
                               frag_error *error);

/* Whether drawing a stage with this job would leave its buffer as it is. If the stage is drawn,
 * call frag_toy_record_draw afterwards. */
frag_status frag_toy_is_settled(frag_project *project, int stage, const frag_job *job,
                                bool *settled, frag_error *error);
void frag_toy_record_draw(frag_project *project, int stage);

/* Completes the descriptor, once it has its parameters. */
void frag_toy_finish_descriptor(frag_project *project);

#endif
