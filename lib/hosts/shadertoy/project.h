/* A loaded project. The files follow the order of loading:
 *
 *     from_json.c, from_files.c   the description: passes and their inputs, as written
 *     compile.c                   a shader for each pass that is read
 *     inputs.c, media.c           their textures
 *     wiring.c                    the pass graph, with the site's rules for buffers and samplers
 */
#ifndef FRAG_SHADERTOY_PROJECT_H
#define FRAG_SHADERTOY_PROJECT_H

#include "hosts/shadertoy/description.h"
#include "render/params.h"

#include <softfrag/graph.h>

/* What it takes to run one of the description's passes. */
typedef struct toy_stage {
    bool is_read;                              /* the picture depends on it */
    const frag_shader *shader;                 /* NULL if the pass is never drawn */
    const frag_param *channels[TOY_CHANNELS];  /* NULL for one that the shader does not use */
    bool aliases_channel_0;                    /* a sampler that the pass declares reads it */
    const frag_texture *sources[TOY_CHANNELS]; /* of the inputs that are not passes */
    frag_texture media[TOY_CHANNELS];          /* those of them that this stage owns */
} toy_stage;

struct frag_project {
    frag_graph *graph;
    toy_description description;
    toy_stage stages[TOY_MAX_PASSES];
};

/* Compiles the passes that are declared to be read, and then marks those that the code reads. */
frag_status frag_toy_compile(frag_project *project, const frag_project_options *options,
                             frag_error *error);

/* A pass that is not compiled yet is assumed to read all its inputs. */
bool frag_toy_reads(const frag_project *project, int stage, int channel);

frag_status frag_toy_load_inputs(frag_project *project, const frag_project_options *options,
                                 frag_error *error);

frag_status frag_toy_wire(frag_project *project, const char *name, frag_error *error);

/* Whether a parameter is a sampler that the pass declares itself. As in OpenGL, one that nobody has
 * set reads the first texture, if that is of its kind. */
bool frag_toy_is_alias(const toy_stage *stage, const toy_pass *pass, const frag_param *param);

#endif
