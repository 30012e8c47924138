#include "shadertoy/project.h"

#include "core/util.h"

bool frag_toy_reads(const frag_project *project, int stage, int channel) {
    const toy_stage *reader = &project->stages[stage];
    return reader->history != TOY_UNREAD && (!reader->shader || reader->channels[channel] ||
                                             (channel == 0 && reader->aliases_channel_0));
}

/* Raises the history of the pass that is read to what its reader needs, and says if it grew. A path
 * longer than the number of passes is a cycle, which needs every frame. */
static bool propagate_history(frag_project *project, int reader, const toy_input *input) {
    toy_stage *read = &project->stages[input->pass];
    int needed = project->stages[reader].history;
    if (needed != TOY_ALL_FRAMES) needed += input->pass >= reader;
    /* A discarded pixel keeps what an earlier frame left. */
    if (needed > TOY_MAX_PASSES || frag_toy_discards(read)) needed = TOY_ALL_FRAMES;
    read->mipmaps |= input->sampler.filter == FRAG_FILTER_TRILINEAR;
    read->reads_itself |= input->pass == reader;
    if (needed <= read->history) return false;
    read->history = needed;
    return true;
}

static bool propagate_all(frag_project *project) {
    bool grew = false;
    for (int reader = project->image; reader >= 0; reader--)
        for (int channel = 0; channel < TOY_CHANNELS; channel++) {
            const toy_input *input = &project->description.passes[reader].inputs[channel];
            if (input->origin == TOY_PASS && frag_toy_reads(project, reader, channel))
                grew |= propagate_history(project, reader, input);
        }
    return grew;
}

void frag_toy_schedule(frag_project *project) {
    project->image = project->description.pass_count - 1;
    for (toy_stage *stage = project->stages; stage < project->stages + project->image; stage++) {
        stage->history = TOY_UNREAD;
        stage->mipmaps = stage->reads_itself = false;
    }
    /* Shadertoy never clears its canvas, so an Image pass that discards needs a buffer. */
    toy_stage *image = &project->stages[project->image];
    image->history = frag_toy_discards(image) ? TOY_ALL_FRAMES : 0;
    project->buffer_count = project->image + frag_toy_discards(image);
    while (propagate_all(project)) continue;

    project->history = 0;
    project->has_buffers = false;
    for (toy_stage *stage = project->stages; stage < project->stages + project->buffer_count;
         stage++) {
        project->has_buffers |= stage->history != TOY_UNREAD;
        if (stage->shader) project->history = frag_int_max(project->history, stage->history);
    }
}
