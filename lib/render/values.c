/* Setting and reading a program's parameters by name. */
#include "render/program.h"

#include "core/error.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) frag_fail(error, FRAG_ERROR_ARGUMENT, __VA_ARGS__)

static const frag_param *find(const frag_program *program, const char *name, frag_error *error) {
    return frag_param_find(program->job.shader, name ? name : "", error);
}

static bool *set_flag(const frag_program *program, const frag_param *param) {
    return &program->is_set[param - program->job.shader->params];
}

bool frag_program_is_set(const frag_program *program, const char *name) {
    const frag_param *param = find(program, name, NULL);
    return param && *set_flag(program, param);
}

static frag_status wrong_type(const frag_param *param, const char *given, frag_error *error) {
    return refuse(error, "%s has the type %s, so it takes no %s", param->name,
                  frag_param_text(param, "type"), given);
}

/* The indices of a parameter's keys are from `first` up to `end`. */
typedef struct key_range {
    int first, end;
} key_range;

static key_range keys_of(const frag_program *program, const frag_param *param) {
    return (key_range){frag_keys_upper_bound(&program->job, param->name, -HUGE_VAL),
                       frag_keys_upper_bound(&program->job, param->name, HUGE_VAL)};
}

/* Only the caller's keys count, and not those that frag_program_set_run adds. */
static bool has_keys(const frag_program *program, const frag_param *param) {
    key_range keys = keys_of(program, param);
    return keys.first < keys.end && *set_flag(program, param);
}

static void remove_keys(frag_program *program, const frag_param *param) {
    key_range keys = keys_of(program, param);
    if (keys.first == keys.end) return;
    memmove(program->keys + keys.first, program->keys + keys.end,
            (size_t)(program->job.key_count - keys.end) * sizeof *program->keys);
    program->job.key_count -= keys.end - keys.first;
}

static void mark_set(frag_program *program, const frag_param *param) {
    if (!*set_flag(program, param)) remove_keys(program, param);
    *set_flag(program, param) = true;
}

/* Floats or doubles. A single one sets every component. */
typedef struct numbers {
    const double *doubles;
    const float *floats;
    int count;
} numbers;

static double number_at(numbers given, int component) {
    if (given.count == 1) component = 0;
    return given.doubles ? given.doubles[component] : (double)given.floats[component];
}

static frag_status check_numbers(const frag_param *param, numbers given, frag_error *error) {
    if (!frag_param_is_numeric(param)) return wrong_type(param, "numbers", error);
    if (!given.doubles && !given.floats) return refuse(error, "%s got no numbers", param->name);
    if (given.count != 1 && given.count != param->count)
        return refuse(error, "%s takes %d number%s, not %d", param->name, param->count,
                      param->count > 1 ? "s" : "", given.count);
    for (int c = 0; c < given.count; c++)
        FRAG_TRY(frag_param_check(param, number_at(given, c), error));
    return FRAG_OK;
}

static frag_status set_numbers(frag_program *program, const char *name, numbers given,
                               frag_error *error) {
    const frag_param *param = find(program, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    FRAG_TRY(check_numbers(param, given, error));
    if (has_keys(program, param))
        return refuse(error, "%s has keyframes; clear them before giving it one value", name);
    for (int c = 0; c < param->count; c++)
        frag_param_store(param, program->params, c, number_at(given, c));
    mark_set(program, param);
    return FRAG_OK;
}

frag_status frag_program_set_numbers(frag_program *program, const char *name, const double *values,
                                     int count, frag_error *error) {
    return set_numbers(program, name, (numbers){values, .count = count}, error);
}

frag_status frag_program_set_floats(frag_program *program, const char *name, const float *values,
                                    int count, frag_error *error) {
    return set_numbers(program, name, (numbers){.floats = values, .count = count}, error);
}

frag_status frag_program_set_number(frag_program *program, const char *name, double value,
                                    frag_error *error) {
    return frag_program_set_numbers(program, name, &value, 1, error);
}

static frag_status make_room_for_key(frag_program *program, frag_error *error) {
    if (program->job.key_count < program->key_capacity) return FRAG_OK;
    if (program->key_capacity > INT_MAX / 4) return frag_fail_memory(error);
    int capacity = 2 * program->key_capacity + 8;
    frag_key *keys = realloc(program->keys, (size_t)capacity * sizeof *keys);
    if (!keys) return frag_fail_memory(error);
    program->job.keys = program->keys = keys;
    program->key_capacity = capacity;
    return FRAG_OK;
}

static void insert_key(frag_program *program, const frag_param *param, double time, numbers given) {
    int at = frag_keys_upper_bound(&program->job, param->name, time);
    frag_key *key = &program->keys[at];
    memmove(key + 1, key, (size_t)(program->job.key_count++ - at) * sizeof *key);
    *key = (frag_key){param->name, .time = time};
    for (int c = 0; c < param->count; c++) key->value[c] = number_at(given, c);
}

frag_status frag_program_add_key(frag_program *program, const char *name, double time,
                                 const double *values, int count, frag_error *error) {
    const frag_param *param;
    numbers given = {values, .count = count};
    FRAG_TRY(frag_key_param(program->job.shader, name, &param, error));
    FRAG_TRY(check_numbers(param, given, error));
    if (!isfinite(time)) return refuse(error, "a keyframe of %s has no finite time", name);
    FRAG_TRY(make_room_for_key(program, error));
    mark_set(program, param);
    insert_key(program, param, time, given);
    return FRAG_OK;
}

frag_status frag_program_clear_keys(frag_program *program, const char *name, frag_error *error) {
    const frag_param *param = find(program, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    remove_keys(program, param);
    return FRAG_OK;
}

frag_status frag_program_set_run(frag_program *program, double start, double end,
                                 frag_error *error) {
    if (!isfinite(start) || !isfinite(end) || end <= start)
        return refuse(error, "a run must end after it starts");
    const frag_param *param;
    for (int i = 0; (param = frag_program_param(program, i)); i++) {
        if (param->role != FRAG_ROLE_PROGRESS || *set_flag(program, param)) continue;
        remove_keys(program, param);
        for (int last = 0; last < 2; last++) {
            const double value = param->min == param->max ? last : last ? param->max : param->min;
            FRAG_TRY(make_room_for_key(program, error));
            insert_key(program, param, last ? end : start, (numbers){&value, .count = 1});
        }
    }
    return FRAG_OK;
}

frag_status frag_program_parse(frag_program *program, const frag_param *param, const char *text,
                               frag_error *error) {
    const frag_shader *shader = program->job.shader;
    if (strchr(text, '@')) {
        frag_key key;
        FRAG_TRY(frag_key_parse(shader, &key, param->name, text, error));
        return frag_program_add_key(program, key.name, key.time, key.value, param->count, error);
    }
    if (has_keys(program, param))
        return refuse(error, "%s has keyframes, so %s needs a time too, as in %s@2", param->name,
                      text, text);
    FRAG_TRY(frag_param_parse(shader, program->params, param->name, text, error));
    mark_set(program, param);
    return FRAG_OK;
}

frag_status frag_program_get_numbers(const frag_program *program, const char *name, double time,
                                     double *values, int count, frag_error *error) {
    const frag_param *param = find(program, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    if (!frag_param_is_numeric(param) || count != param->count)
        return refuse(error, "%s does not hold %d numbers", name, count);
    void *params = malloc(program->job.shader->params_size);
    if (!params) return frag_fail_memory(error);
    frag_params_at(&program->job, time, params);
    for (int c = 0; c < count; c++) values[c] = frag_param_load(param, params, c);
    free(params);
    return FRAG_OK;
}

void frag_program_point(frag_program *program, const frag_param *param, const void *object) {
    *frag_param_pointer(param, program->params) = object;
    *set_flag(program, param) = object != NULL;
    frag_program_collect(program);
}

const frag_param *frag_program_sampler(const frag_program *program, const char *name,
                                       frag_error *error) {
    const frag_param *param = find(program, name, error);
    if (!param || frag_param_is_sampler(param)) return param;
    wrong_type(param, "texture", error);
    return NULL;
}

frag_status frag_sampler_check(const frag_param *sampler, frag_texture_kind kind, const char *what,
                               frag_error *error) {
    static const char *const kinds[] = {"one image", "a cubemap", "a 3D texture", "an array"};
    if (kind == frag_param_kind(sampler)) return FRAG_OK;
    return refuse(error, "%s takes %s, but %s is %s", sampler->name,
                  kinds[frag_param_kind(sampler)], what, kinds[kind]);
}

frag_status frag_program_set_texture(frag_program *program, const char *name,
                                     const frag_texture *texture, frag_error *error) {
    const frag_param *param = frag_program_sampler(program, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    if (texture && !texture->level_count && !texture->feed)
        return refuse(error, "the texture for %s is empty, or has been freed", name);
    if (texture) FRAG_TRY(frag_sampler_check(param, texture->shape.kind, "the texture", error));
    frag_program_point(program, param, texture);
    return FRAG_OK;
}

frag_status frag_program_set_mesh(frag_program *program, const char *name, const frag_mesh *mesh,
                                  frag_error *error) {
    const frag_param *param = find(program, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    if (param->type != FRAG_PARAM_MESH) return wrong_type(param, "mesh", error);
    frag_program_point(program, param, mesh);
    return FRAG_OK;
}
