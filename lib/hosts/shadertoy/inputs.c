/* Finding a texture for each channel that a shader reads. A file that several channels read is
 * loaded once. */
#include "hosts/paths.h"
#include "hosts/shadertoy/media.h"
#include "hosts/shadertoy/project.h"

#include "core/threads.h"

#include <string.h>

/* An input is numbered by its stage and then its channel. */
typedef struct loading {
    frag_project *project;
    toy_media_options media;
    int inputs[TOY_STAGES * TOY_CHANNELS], count;
    bool stood_in[TOY_STAGES * TOY_CHANNELS];
} loading;

static const toy_input *input_at(const frag_project *project, int number) {
    return &frag_toy_pass(project, number / TOY_CHANNELS)->inputs[number % TOY_CHANNELS];
}

static frag_texture *media_at(frag_project *project, int number) {
    return &project->stages[number / TOY_CHANNELS].media[number % TOY_CHANNELS];
}

static bool alike(const toy_input *a, const toy_input *b) {
    return a->origin == b->origin && a->kind == b->kind && strcmp(a->name, b->name) == 0;
}

static const frag_texture *plan_to_load(loading *job, int number) {
    for (int i = 0; i < job->count; i++)
        if (alike(input_at(job->project, job->inputs[i]), input_at(job->project, number)))
            return media_at(job->project, job->inputs[i]);
    job->inputs[job->count++] = number;
    return media_at(job->project, number);
}

/* Shadertoy's editor shows that a channel is empty. In a file it is more likely a mistake. */
static void note_unwired(toy_description *description, int number) {
    if (description->from_files && number / TOY_CHANNELS != TOY_SOUND_STAGE)
        frag_note(&description->notes,
                  "iChannel%d of %.100s reads as black; add #pragma iChannel%d FILE",
                  number % TOY_CHANNELS,
                  frag_base_name(description->passes[number / TOY_CHANNELS].code.name),
                  number % TOY_CHANNELS);
}

static const frag_texture *source_for(loading *job, const frag_project_options *options,
                                      int number) {
    const toy_input *input = input_at(job->project, number);
    const frag_texture *given = options->channels[number % TOY_CHANNELS];
    switch (input->origin) {
    case TOY_NOTHING: note_unwired(&job->project->description, number); return NULL;
    case TOY_PASS: return NULL;
    case TOY_OVERRIDE: return given->level_count || given->feed ? given : NULL;
    default: return plan_to_load(job, number);
    }
}

static frag_status load_input(void *context, int index, int worker, frag_error *error) {
    (void)worker;
    loading *job = context;
    int number = job->inputs[index], channel = number % TOY_CHANNELS;
    const toy_input *input = input_at(job->project, number);
    toy_stage *stage = &job->project->stages[number / TOY_CHANNELS];
    frag_status status = frag_toy_media_load(&stage->media[channel], &stage->players[channel],
                                             input, &job->media, &job->stood_in[index], error);
    if (status == FRAG_OK) return FRAG_OK;
    frag_error_prefix(error, "%s: iChannel%d",
                      frag_toy_pass(job->project, number / TOY_CHANNELS)->code.name, channel);
    error->channel = channel;
    return status;
}

/* The site plays a channel's music whether or not the shader looks at it. */
static bool is_heard(const toy_input *input, const frag_project_options *options) {
    return input->origin == TOY_AUDIO && options->parts != FRAG_ONLY_PICTURE;
}

frag_status frag_toy_load_inputs(frag_project *project, const frag_project_options *options,
                                 frag_error *error) {
    loading job = {project, .media = {{options->media, project->description.folder},
                                      options->stand_ins,
                                      {options->threads, options->glsl.isa},
                                      options->audio}};
    for (int stage = 0; stage < TOY_STAGES; stage++)
        for (int channel = 0; channel < TOY_CHANNELS; channel++)
            if (frag_toy_reads(project, stage, channel) ||
                is_heard(input_at(project, stage * TOY_CHANNELS + channel), options))
                project->stages[stage].sources[channel] =
                    source_for(&job, options, stage * TOY_CHANNELS + channel);
    FRAG_TRY(frag_parallel_for(job.count, options->threads, load_input, &job, error));

    int stand_ins = 0;
    for (int i = 0; i < job.count; i++) {
        const toy_input *input = input_at(project, job.inputs[i]);
        stand_ins += job.stood_in[i];
        if (input->origin == TOY_AUDIO && !media_at(project, job.inputs[i])->feed &&
            frag_has_extension(input->name, TOY_MUSIC_EXTENSIONS))
            frag_note(&project->description.notes, "there is no %.150s, so its channel is silent",
                      frag_base_name(input->name));
    }
    if (stand_ins)
        frag_note(&project->description.notes, "noise stands in for %d missing input%s", stand_ins,
                  stand_ins > 1 ? "s" : "");
    return FRAG_OK;
}
