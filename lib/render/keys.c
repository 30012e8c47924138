/* Keyframes. */
#include "render/params.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

frag_status frag_key_param(const frag_shader *shader, const char *name, const frag_param **param,
                           frag_error *error) {
    *param = frag_param_find(shader, name ? name : "", error);
    if (!*param) return FRAG_ERROR_ARGUMENT;
    if (!frag_param_is_numeric(*param) || (*param)->count > FRAG_MAX_KEY_VALUES)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s cannot have keyframes: they hold 1 to %d numbers", name,
                         FRAG_MAX_KEY_VALUES);
    return FRAG_OK;
}

frag_status frag_keys_check(const frag_job *job, frag_error *error) {
    for (int i = 0; i < job->key_count; i++) {
        const frag_key *key = &job->keys[i];
        const frag_param *param;
        FRAG_TRY(frag_key_param(job->shader, key->name, &param, error));
        if (!isfinite(key->time))
            return frag_fail(error, FRAG_ERROR_ARGUMENT, "a keyframe of %s has no finite time",
                             key->name);
        for (int c = 0; c < param->count; c++)
            FRAG_TRY(frag_param_check(param, key->value[c], error));
    }
    return FRAG_OK;
}

/* Two keys at one time make a jump: the first ends what came before, the last starts what follows.
 */
static void animate(const frag_job *job, const frag_param *param, double time, void *params) {
    const frag_key *before = NULL, *after = NULL;
    for (int i = 0; i < job->key_count; i++) {
        const frag_key *key = &job->keys[i];
        if (strcmp(key->name, param->name) != 0) continue;
        if (key->time <= time && (!before || key->time >= before->time)) before = key;
        if (key->time > time && (!after || key->time < after->time)) after = key;
    }
    if (!before) before = after;
    if (!before) return;
    if (!after || param->type == FRAG_PARAM_BOOL || param->type == FRAG_PARAM_CHOICE)
        after = before;

    double t = after == before ? 0 : (time - before->time) / (after->time - before->time);
    for (int c = 0; c < param->count; c++) {
        double value = before->value[c] + (after->value[c] - before->value[c]) * t;
        frag_param_store(param, params, c, param->type == FRAG_PARAM_FLOAT ? value : round(value));
    }
}

void frag_params_at(const frag_job *job, double time, void *params) {
    const frag_shader *shader = job->shader;
    if (job->params)
        memcpy(params, job->params, shader->params_size);
    else
        frag_params_init(shader, params);
    for (int i = 0; i < shader->param_count; i++) animate(job, &shader->params[i], time, params);
}
