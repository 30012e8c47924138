/* Keyframes. */
#include "render/params.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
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

static int compare_key(const frag_key *key, const char *name, double time) {
    int order = strcmp(key->name, name);
    return order ? order : (key->time > time) - (key->time < time);
}

/* The address breaks ties, which makes the sort stable. */
static int compare_pointed_keys(const void *first, const void *second) {
    const frag_key *a = *(const frag_key *const *)first, *b = *(const frag_key *const *)second;
    int order = compare_key(a, b->name, b->time);
    return order ? order : (a > b) - (a < b);
}

frag_key *frag_keys_sorted(const frag_key *keys, int count) {
    const frag_key **order = calloc((size_t)count, sizeof(const frag_key *));
    if (!order) return NULL;
    for (int i = 0; i < count; i++) order[i] = &keys[i];
    qsort(order, (size_t)count, sizeof(const frag_key *), compare_pointed_keys);
    frag_key *sorted = calloc((size_t)count, sizeof *sorted);
    for (int i = 0; sorted && i < count; i++) sorted[i] = *order[i];
    free(order);
    return sorted;
}

int frag_keys_upper_bound(const frag_job *job, const char *name, double time) {
    int low = 0, high = job->key_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (compare_key(&job->keys[middle], name, time) > 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* NULL unless there is a key of this name at this index. */
static const frag_key *key_at(const frag_job *job, int index, const char *name) {
    bool found = index >= 0 && index < job->key_count && strcmp(job->keys[index].name, name) == 0;
    return found ? &job->keys[index] : NULL;
}

/* Two keys at one time make a jump: the value moves towards the first, and on from the last. */
static void animate(const frag_job *job, const frag_param *param, double time, void *params) {
    int next = frag_keys_upper_bound(job, param->name, time);
    const frag_key *before = key_at(job, next - 1, param->name);
    const frag_key *after = key_at(job, next, param->name);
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
