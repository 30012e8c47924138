/* Reading, writing and checking parameters through their table. */
#ifndef FRAG_RENDER_PARAMS_H
#define FRAG_RENDER_PARAMS_H

#include <softfrag/render.h>
#include <softfrag/texture.h>

static inline bool frag_param_is_numeric(const frag_param *param) {
    return param->type <= FRAG_PARAM_CHOICE;
}

static inline bool frag_param_is_sampler(const frag_param *param) {
    return param->type >= FRAG_PARAM_TEXTURE && param->type <= FRAG_PARAM_TEXTURE_ARRAY;
}

/* The kind of texture that a sampler takes. The two enums have one order. */
static inline frag_texture_kind frag_param_kind(const frag_param *sampler) {
    return (frag_texture_kind)(sampler->type - FRAG_PARAM_TEXTURE);
}

/* The member that holds a texture's or a mesh's address. */
static inline const void **frag_param_pointer(const frag_param *param, void *params) {
    return (const void **)((char *)params + param->offset);
}

/* One component of a numeric parameter. The value to store must pass frag_param_check. */
double frag_param_load(const frag_param *param, const void *params, int component);
void frag_param_store(const frag_param *param, void *params, int component, double value);

frag_status frag_param_check(const frag_param *param, double value, frag_error *error);
frag_status frag_params_check(const frag_shader *shader, const void *params, frag_error *error);

/* Finds a parameter that can take keyframes. */
frag_status frag_key_param(const frag_shader *shader, const char *name, const frag_param **param,
                           frag_error *error);
frag_status frag_keys_check(const frag_job *job, frag_error *error);

/* In keys that are sorted by name and then by time: the index of the first after this place. */
int frag_keys_upper_bound(const frag_job *job, const char *name, double time);

/* A copy of one or more checked keys, by name and then by time, for the caller to free. NULL if
 * memory ran out. */
frag_key *frag_keys_sorted(const frag_key *keys, int count);

/* Fills `params` with the job's parameters, or the defaults, and applies its keys at `time`. They
 * must be sorted, as they are in the job that `prepare` is given. */
void frag_params_at(const frag_job *job, double time, void *params);

#endif
