/* Many passes work something out once and then keep it, often by copying their own last frame.
 * A pure shader's pixels follow from its state and its textures alone, so while neither changes,
 * drawing it again would change nothing. */
#include "graph/graph.h"

#include "core/error.h"
#include "render/params.h"

#include <string.h>

/* Prepares the shader for the job's frame, and says whether its per-frame state has changed. */
static frag_status update_state(graph_pass *pass, const frag_job *job, bool *changed,
                                frag_error *error) {
    frag_instance *last = &pass->instances[pass->latest], *next = &pass->instances[!pass->latest];
    frag_frame frame = frag_job_frame(job, job->first_frame, false);
    FRAG_TRY(frag_instance_prepare(next, NULL, job, &frame, error));
    *changed = !pass->drawn_at || memcmp(next->state, last->state, job->shader->state_size) != 0;
    frag_instance_release(last);
    pass->latest = !pass->latest;
    return FRAG_OK;
}

/* The caller's textures may change at any time, and moving ones do. */
static bool reads_callers_texture(const frag_graph *graph, const graph_pass *pass) {
    const frag_shader *shader = pass->shader;
    for (int i = 0; i < shader->param_count; i++) {
        const frag_param *param = &shader->params[i];
        if (!frag_param_is_numeric(param) && !param->unused && !frag_pass_input_for(pass, param) &&
            *frag_param_pointer(param, pass->params))
            return true;
    }
    for (const graph_input *input = pass->inputs; input < pass->inputs + pass->input_count; input++)
        if (frag_input_replacement(input, graph->params) ||
            (input->given.texture && (!input->given.constant || input->given.texture->feed)))
            return true;
    return false;
}

static bool targets_changed(const graph_pass *pass) {
    for (const graph_input *input = pass->inputs; input < pass->inputs + pass->input_count; input++)
        if (input->target && input->target->changed_at > pass->drawn_at) return true;
    return pass->target->changed_at > pass->drawn_at;
}

frag_status frag_pass_is_settled(const frag_graph *graph, graph_pass *pass, const frag_job *job,
                                 bool *settled, frag_error *error) {
    const bool reads_callers = reads_callers_texture(graph, pass);
    bool changed = true;
    if (pass->shader->flags & FRAG_SHADER_PURE && !reads_callers)
        FRAG_TRY(update_state(pass, job, &changed, error));
    changed = changed || pass->read_callers_texture || targets_changed(pass);
    pass->read_callers_texture = reads_callers;
    pass->repeats = changed ? 0 : pass->repeats + 1;
    bool feeds_back = pass->reads_own_target || pass->target->keeps_spare;
    *settled = !changed && (!feeds_back || pass->target->changed_at < pass->drawn_at);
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

void frag_pass_record_draw(frag_graph *graph, graph_pass *pass, const frag_texture *before) {
    pass->drawn_at = ++graph->now;
    /* A simulation never stops changing, so compare the two with exponential backoff. */
    bool compares = before && pass->repeats && !(pass->repeats & (pass->repeats - 1));
    if (!compares || !same_texels(&pass->target->texture, before))
        pass->target->changed_at = pass->drawn_at;
}

void frag_pass_forget(graph_pass *pass) {
    frag_instance_release(&pass->instances[pass->latest]);
    pass->drawn_at = pass->repeats = 0;
}
