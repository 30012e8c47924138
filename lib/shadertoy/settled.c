/* Many passes work something out once and then keep it, often by copying their own last frame.
 * A compiled shader's pixels follow from its state and its textures alone, so while neither
 * changes, drawing it again would change nothing. */
#include "shadertoy/project.h"

#include <string.h>

/* Says whether the state differs from the last one. */
static bool renew_state(toy_stage *stage, const frag_frame *frame) {
    toy_record *record = &stage->record;
    size_t size = stage->shader->state_size;
    void *state = memset(record->next_state, 0, size);
    const frag_job job = {.shader = stage->shader};
    frag_setup setup = {&job, frame, stage->params, .state = state};
    if (stage->shader->prepare(&setup, NULL) != FRAG_OK) return true; /* drawing it will say why */
    record->next_state = record->state;
    record->state = state;
    return !record->drawn_at || memcmp(record->state, record->next_state, size) != 0;
}

/* Textures that came from the caller, on a channel or as a uniform, may change at any time. */
static bool others_changed(const frag_project *project, int index) {
    const toy_stage *stage = &project->stages[index];
    for (int i = 0; i < stage->shader->param_count; i++)
        if (stage->links[i] >= 0 && stage->shader->params[i].type >= FRAG_PARAM_TEXTURE)
            return true;
    for (int i = 0; i < TOY_CHANNELS; i++) {
        const toy_input *input = &project->outline.passes[index].inputs[i];
        if (!stage->sources[i]) continue;
        if (input->origin == TOY_GIVEN ||
            (input->origin == TOY_PASS &&
             project->stages[input->pass].record.changed_at > stage->record.drawn_at))
            return true;
    }
    return false;
}

bool frag_toy_is_settled(frag_project *project, int stage, const frag_frame *frame) {
    toy_stage *asked = &project->stages[stage];
    toy_record *record = &asked->record;
    if (renew_state(asked, frame) || others_changed(project, stage)) {
        record->repeats = 0;
        return false;
    }
    record->repeats++;
    return !asked->spare || record->changed_at < record->drawn_at;
}

static bool same_texels(const frag_texture *a, const frag_texture *b) {
    for (int layer = 0; layer < a->shape.layers; layer++) {
        frag_image x = frag_texture_layer(a, layer), y = frag_texture_layer(b, layer);
        size_t size = (size_t)x.width * frag_pixel_size(x.format);
        for (int row = x.height - 1; row >= 0; row--) /* shaders keep their variables lowest */
            if (memcmp(frag_image_row(&x, row), frag_image_row(&y, row), size) != 0) return false;
    }
    return true;
}

void frag_toy_record_draw(frag_project *project, int stage) {
    toy_stage *drawn = &project->stages[stage];
    toy_record *record = &drawn->record;
    record->drawn_at = ++project->draws;
    /* The spare now holds the frame before. A simulation never settles, so look ever more rarely.
     */
    bool looks = drawn->spare && record->repeats && !(record->repeats & (record->repeats - 1));
    if (!looks || !same_texels(&drawn->drawn, drawn->spare)) record->changed_at = record->drawn_at;
}
