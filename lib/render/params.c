#include "render/params.h"

#include "core/error.h"
#include "core/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

double frag_param_load(const frag_param *param, const void *params, int component) {
    const void *member = (const char *)params + param->offset;
    switch (param->type) {
    case FRAG_PARAM_FLOAT: return (double)((const float *)member)[component];
    case FRAG_PARAM_UINT: return ((const uint32_t *)member)[component];
    case FRAG_PARAM_BOOL: return ((const bool *)member)[component];
    default: return ((const int *)member)[component];
    }
}

void frag_param_store(const frag_param *param, void *params, int component, double value) {
    void *member = (char *)params + param->offset;
    switch (param->type) {
    case FRAG_PARAM_FLOAT: ((float *)member)[component] = (float)value; break;
    case FRAG_PARAM_UINT: ((uint32_t *)member)[component] = (uint32_t)value; break;
    case FRAG_PARAM_BOOL: ((bool *)member)[component] = value != 0; break;
    default: ((int *)member)[component] = (int)value;
    }
}

void frag_params_init(const frag_shader *shader, void *params) {
    if (shader->params_size) memset(params, 0, shader->params_size);
    for (int i = 0; i < shader->param_count; i++) {
        const frag_param *param = &shader->params[i];
        for (int c = 0; param->initial && c < param->count; c++)
            frag_param_store(param, params, c, param->initial[c]);
    }
}

const frag_param *frag_param_find(const frag_shader *shader, const char *name, frag_error *error) {
    for (int i = 0; i < shader->param_count; i++)
        if (strcmp(shader->params[i].name, name) == 0) return &shader->params[i];

    frag_suggestion guess = {.word = name};
    for (int i = 0; i < shader->param_count; i++) frag_suggest(&guess, shader->params[i].name);
    if (guess.nearest) {
        frag_error_set(error, "%s has no parameter '%s'; did you mean '%s'?", shader->name, name,
                       guess.nearest);
    } else {
        frag_error_set(error, "%s has no parameter '%s'", shader->name, name);
        frag_error_hint(error, FRAG_HINT_PARAMS, shader->name);
    }
    return NULL;
}

typedef struct range {
    double low, high;
} range;

static range range_of(const frag_param *param) {
    if (param->type == FRAG_PARAM_CHOICE) {
        range choices = {0, 0};
        for (const char *c = param->choices; *c; c++) choices.high += *c == '|';
        return choices;
    }
    if (param->min != 0 || param->max != 0) return (range){param->min, param->max};
    switch (param->type) {
    case FRAG_PARAM_INT: return (range){INT32_MIN, INT32_MAX};
    case FRAG_PARAM_UINT: return (range){0, UINT32_MAX};
    case FRAG_PARAM_BOOL: return (range){0, 1};
    default: return (range){(double)-FLT_MAX, (double)FLT_MAX};
    }
}

frag_status frag_param_check(const frag_param *param, double value, frag_error *error) {
    if (!isfinite(value))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s must be a finite number", param->name);
    bool whole = param->type != FRAG_PARAM_FLOAT;
    if (whole && value != floor(value))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s must be a whole number, not %g",
                         param->name, value);
    /* A bound such as 0.1 admits the float nearest to it, which may lie just outside. */
    range allowed = range_of(param);
    if (whole ? value < allowed.low || value > allowed.high
              : (float)value < (float)allowed.low || (float)value > (float)allowed.high)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s must be from %.10g to %.10g, not %.7g",
                         param->name, allowed.low, allowed.high, value);
    return FRAG_OK;
}

/* The quick test for a matrix, as a scene checks the parameters of each of its draws. */
static bool is_unbounded_and_finite(const frag_param *param, const void *params) {
    if (param->type != FRAG_PARAM_FLOAT || param->min != 0 || param->max != 0) return false;
    const float *values = (const float *)((const char *)params + param->offset);
    for (int c = 0; c < param->count; c++)
        if (!isfinite(values[c])) return false;
    return true;
}

frag_status frag_params_check(const frag_shader *shader, const void *params, frag_error *error) {
    for (int i = 0; i < shader->param_count; i++) {
        const frag_param *param = &shader->params[i];
        if (is_unbounded_and_finite(param, params)) continue;
        for (int c = 0; frag_param_is_numeric(param) && c < param->count; c++)
            FRAG_TRY(frag_param_check(param, frag_param_load(param, params, c), error));
    }
    return FRAG_OK;
}
