/* Many passes work something out once and then keep it, often by copying their own last frame.
 * A compiled shader's pixels follow from its state and its textures alone, so while neither
 * changes, drawing it again would change nothing. */
#include "shadertoy/project.h"

#include <string.h>

/* Prepares the shader for the job's frame, and says whether its per-frame state has changed. */
static frag_status update_state(toy_tracker *tracker, const frag_job *job, bool *changed,
                                frag_error *error) {
    frag_instance *last = &tracker->instances[tracker->latest],
                  *next = &tracker->instances[!tracker->latest];
    frag_frame frame = frag_job_frame(job, job->first_frame, false);
    FRAG_TRY(frag_instance_prepare(next, NULL, job, &frame, error));
    *changed = !tracker->drawn_at || memcmp(next->state, last->state, job->shader->state_size) != 0;
    frag_instance_release(last);
    tracker->latest = !tracker->latest;
    return FRAG_OK;
}

/* Textures that came from the caller, on a channel or as a uniform, may change at any time. */
static bool others_changed(const frag_project *project, int index) {
    const toy_stage *stage = &project->stages[index];
    for (int i = 0; i < stage->shader->param_count; i++)
        if (stage->links[i] >= 0 && stage->shader->params[i].type >= FRAG_PARAM_TEXTURE)
            return true;
    for (int i = 0; i < TOY_CHANNELS; i++) {
        const toy_input *input = &project->description.passes[index].inputs[i];
        if (!stage->sources[i]) continue;
        if (input->origin == TOY_OVERRIDE ||
            (input->origin == TOY_PASS &&
             project->stages[input->pass].tracker.changed_at > stage->tracker.drawn_at))
            return true;
    }
    return false;
}

frag_status frag_toy_is_settled(frag_project *project, int stage, const frag_job *job,
                                bool *settled, frag_error *error) {
    toy_stage *asked = &project->stages[stage];
    toy_tracker *tracker = &asked->tracker;
    bool changed;
    FRAG_TRY(update_state(tracker, job, &changed, error));
    changed = changed || others_changed(project, stage);
    tracker->repeats = changed ? 0 : tracker->repeats + 1;
    *settled = !changed && (!asked->spare || tracker->changed_at < tracker->drawn_at);
    return FRAG_OK;
}

static bool same_texels(const frag_texture *a, const frag_texture *b) {
    for (int layer = 0; layer < a->shape.layers; layer++) {
        frag_image x = frag_texture_layer(a, layer), y = frag_texture_layer(b, layer);
        size_t size = (size_t)x.width * frag_pixel_size(x.format);
        for (int row = x.height - 1; row >= 0; row--) /* state is usually in the bottom rows */
            if (memcmp(frag_image_row(&x, row), frag_image_row(&y, row), size) != 0) return false;
    }
    return true;
}

void frag_toy_record_draw(frag_project *project, int stage) {
    toy_stage *drawn = &project->stages[stage];
    toy_tracker *tracker = &drawn->tracker;
    tracker->drawn_at = ++project->draws;
    /* The spare now holds the previous frame. A simulation never stops changing, so compare the two
     * with exponential backoff. */
    bool compares =
        drawn->spare && tracker->repeats && !(tracker->repeats & (tracker->repeats - 1));
    if (!compares || !same_texels(&drawn->drawn, drawn->spare))
        tracker->changed_at = tracker->drawn_at;
}
