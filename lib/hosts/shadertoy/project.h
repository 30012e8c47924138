/* A loaded project. The files follow the order of loading:
 *
 *     from_json.c, from_files.c   the description: passes and their inputs, as written
 *     compile.c                   a shader for each pass that is read
 *     inputs.c, media.c           their textures
 *     sound.c                     the sound pass, and the music
 *     wiring.c                    the pass graph, with the site's rules for buffers and samplers
 */
#ifndef FRAG_SHADERTOY_PROJECT_H
#define FRAG_SHADERTOY_PROJECT_H

#include "hosts/shadertoy/description.h"
#include "hosts/synth.h"
#include "media/player.h"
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
    frag_player players[TOY_CHANNELS];         /* of those that move */
} toy_stage;

/* The stage of the sound pass comes after all that there can be of the others. */
enum { TOY_SOUND_STAGE = TOY_MAX_PASSES, TOY_STAGES };

struct frag_project {
    frag_graph *graph;
    toy_description description;
    toy_stage stages[TOY_STAGES];
    frag_synth synth;
    frag_texture sound_inputs[TOY_CHANNELS]; /* views, with the sound pass's samplers */
    frag_mix mix;
};

static inline const toy_pass *frag_toy_pass(const frag_project *project, int stage) {
    const toy_description *description = &project->description;
    return stage == TOY_SOUND_STAGE ? &description->sound : &description->passes[stage];
}

/* Whether only the sound pass is compiled, in which case there is no graph. */
static inline bool frag_toy_is_only_sound(const frag_project *project,
                                          const frag_project_options *options) {
    return options->parts == FRAG_ONLY_SOUND && project->description.sound.code.text;
}

/* As frag_is_project, but it reports a lack of memory. Whoever opens the file next reports any
 * other failure to read it. */
frag_status frag_toy_detect(const char *path, bool *is_project, frag_error *error);

/* Gives the sound pass its textures, once they are loaded. */
void frag_toy_wire_sound(frag_project *project);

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
