/* A project's sound. */
#include "hosts/shadertoy/project.h"

void frag_toy_wire_sound(frag_project *project) {
    const toy_stage *stage = &project->stages[TOY_SOUND_STAGE];
    for (int i = 0; i < TOY_CHANNELS; i++) {
        if (!stage->channels[i] || !stage->sources[i]) continue;
        frag_texture *view = &project->sound_inputs[i];
        *view = *stage->sources[i];
        view->sampler = project->description.sound.inputs[i].sampler;
        *frag_param_pointer(stage->channels[i], project->synth.params) = view;
    }
}

/* As on the site, its videos are silent. */
const frag_sound *frag_project_sound(frag_project *project) {
    frag_mix *mix = &project->mix;
    mix->count = 0;
    if (project->synth.shader) frag_mix_add(mix, (frag_track){.sound = &project->synth.sound});
    for (const toy_stage *stage = project->stages; stage < project->stages + TOY_STAGES; stage++)
        for (int i = 0; i < TOY_CHANNELS; i++)
            if (stage->players[i].own_music.read) frag_mix_add(mix, stage->players[i].music);
    return frag_mix_sound(mix);
}
