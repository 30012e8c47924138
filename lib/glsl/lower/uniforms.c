/* Gives uniforms their values: the usual ones from the frame, and the rest from parameters. */
#include "glsl/lower/lower.h"

#include "core/util.h"

#include <softfrag/lanes/run.h>

static ir_node *setting(lowering *l, ir_type type, frag_setting kind, int offset) {
    ir_node model = {.op = IR_SETTING, .type = type, .rate = IR_FRAME, .value.u = kind};
    model.place = offset;
    return frag_ir_share(l->module, &model);
}

enum { MAX_PARAMS = 4096, PARAM_SLOTS = 2 * MAX_PARAMS };

/* The slot that has the parameter of this name, or the empty one where it belongs. */
static uint16_t *param_slot(lowering *l, const char *name) {
    for (uint32_t at = glsl_hash(name);; at++) {
        uint16_t *slot = &l->param_table[at % PARAM_SLOTS];
        if (!*slot || strcmp(l->shader->params.items[*slot - 1].name, name) == 0) return slot;
    }
}

/* Both stages may declare one uniform. */
static ir_param *find_param(lowering *l, const char *name) {
    if (!l->param_table) l->param_table = GLSL_NEW(l->context, uint16_t, PARAM_SLOTS);
    while (l->params_indexed < l->shader->params.count) {
        uint16_t *slot = param_slot(l, l->shader->params.items[l->params_indexed].name);
        *slot = (uint16_t)++l->params_indexed;
    }
    const int number = *param_slot(l, name);
    return number ? &l->shader->params.items[number - 1] : NULL;
}

static ir_param *add_param(lowering *l, const char *name, const glsl_type *type,
                           const glsl_value *initial, glsl_place at) {
    ir_param *known = find_param(l, name);
    if (known && strcmp(known->type->name, type->name) != 0)
        GLSL_ERROR(l->context, at, "the uniform '%s' is a %s here, but a %s in the other stage",
                   name, type->name, known->type->name);
    if (known && !known->initial) known->initial = initial;
    if (known) return known;
    if (l->shader->params.count == MAX_PARAMS)
        GLSL_LIMIT(l->context, at, "there are more than %d uniforms", MAX_PARAMS);

    /* A pointer gets 8 bytes on any machine, so that ported C suits them all. */
    ir_type scalar = frag_lower_type_at(type, 0);
    int size = scalar == IR_SAMPLER ? 8 : scalar == IR_BOOL ? 1 : 4;
    frag_setting kind = scalar == IR_SAMPLER ? FRAG_SETTING_SAMPLER
                        : scalar == IR_BOOL  ? FRAG_SETTING_FLAG
                                             : FRAG_SETTING_WORD;
    int offset = frag_div_up(l->shader->params_size, size) * size;
    ir_param param = {name, type, offset, initial, .value = frag_lower_scalars(l, type->size)};
    for (int i = 0; i < type->size; i++)
        param.value[i] = setting(l, scalar, kind, offset + i * size);
    l->shader->params_size = offset + type->size * size;
    GLSL_PUSH(l->context, l->shader->params, param);
    return &l->shader->params.items[l->shader->params.count - 1];
}

/* Structs, and arrays of them or of samplers, give a parameter for each part. */
static void bind_params(lowering *l, const char *name, const glsl_type *type,
                        const glsl_value *initial, glsl_place at, scalars value) {
    if (type->refusal || glsl_item(type)->base == GLSL_HANDLE) {
        for (int i = 0; i < type->size; i++) value[i] = INT(0);
        return;
    }
    if (type->base != GLSL_STRUCT && (type->base != GLSL_ARRAY || ir_innermost(type)->rows)) {
        const ir_param *param = add_param(l, name, type, initial, at);
        for (int i = 0; i < type->size; i++) value[i] = param->value[i];
        return;
    }
    for (int i = 0; i < type->length; i++) {
        const glsl_field *field = type->base == GLSL_STRUCT ? &type->fields[i] : NULL;
        int offset = field ? field->offset : i * type->element->size;
        const char *part = field ? frag_glsl_format(l->context, "%s.%s", name, field->name)
                                 : frag_glsl_format(l->context, "%s[%d]", name, i);
        bind_params(l, part, field ? field->type : type->element, initial ? initial + offset : NULL,
                    at, value + offset);
    }
}

/* A channel's size or time may be read where its sampler is not. */
static ir_param *channel_param(lowering *l, const char *prefix, int channel) {
    static const glsl_type flat = {.name = "sampler2D", .base = GLSL_SAMPLER, .size = 1};
    const char *name = frag_glsl_format(l->context, "%s%d", prefix, channel);
    ir_param *param = find_param(l, name);
    if (!param) {
        param = add_param(l, name, &flat, NULL, (glsl_place){0});
        param->optional = true;
    }
    return param;
}

static void channel_size(lowering *l, const char *prefix, int channel, int count, scalars size) {
    const ir_param *param = channel_param(l, prefix, channel);
    for (int i = 0; i < count; i++)
        size[i] = param->type->base != GLSL_SAMPLER
                      ? FLOAT(0)
                      : OP1(FROM_INT, frag_lower_texture_size(l, param->value[0], i, INT(0)));
}

static ir_node *channel_time(lowering *l, int channel) {
    ir_param *param = channel_param(l, "iChannel", channel);
    if (param->type->base != GLSL_SAMPLER) return FLOAT(0);
    return param->position = setting(l, IR_FLOAT, FRAG_SETTING_POSITION, param->offset);
}

ir_node *frag_lower_resolution(lowering *l, int axis) {
    if (axis > 1) return FLOAT(1);
    return setting(l, IR_FLOAT, axis ? FRAG_SETTING_HEIGHT : FRAG_SETTING_WIDTH, 0);
}

static ir_node *frame_scalar(lowering *l, const glsl_variable *uniform, int i) {
    switch (uniform->role) {
    case GLSL_RESOLUTION:
        return frag_lower_convert(l, frag_lower_resolution(l, i), GLSL_FLOAT, uniform->type->base);
    case GLSL_TIME: return setting(l, IR_FLOAT, FRAG_SETTING_TIME, 0);
    case GLSL_TIME_DELTA: return setting(l, IR_FLOAT, FRAG_SETTING_TIME_DELTA, 0);
    case GLSL_FRAME_RATE: return setting(l, IR_FLOAT, FRAG_SETTING_FRAME_RATE, 0);
    case GLSL_FRAME:
        return frag_lower_convert(l, setting(l, IR_INT, FRAG_SETTING_FRAME, 0), GLSL_INT,
                                  uniform->type->base);
    case GLSL_SAMPLE_RATE: return FLOAT(44100);
    default: return NULL;
    }
}

/* Each member is a uniform with a role of its own, under the instance's name. */
static void bind_members(lowering *l, const char *name, const glsl_type *type, scalars value) {
    for (int i = 0; !type->block && i < type->length; i++)
        bind_members(l, frag_glsl_format(l->context, "%s[%d]", name, i), type->element,
                     value + i * type->element->size);
    for (int f = 0; type->block && f < type->length; f++) {
        const glsl_field *field = &type->fields[f];
        glsl_variable member = *field->member;
        member.name = frag_glsl_format(l->context, "%s.%s", name, field->name);
        /* In Vulkan each stage has blocks of its own, which often have one name. */
        const ir_param *other = find_param(l, member.name);
        if (other && strcmp(other->type->name, field->type->name) != 0)
            member.name = frag_glsl_format(l->context, "vertex.%s", member.name);
        scalars part = frag_lower_uniform(l, &member);
        for (int i = 0; i < field->type->size; i++) value[field->offset + i] = part[i];
        ir_param *param = find_param(l, member.name);
        if (param) param->member = true;
    }
}

scalars frag_lower_uniform(lowering *l, const glsl_variable *uniform) {
    static const glsl_value first_date[4] = {{.f = 2020}, {.f = 0}, {.f = 1}, {.f = 0}};
    const glsl_type *type = uniform->type;
    scalars value = frag_lower_scalars(l, type->size);
    const int known = l->shader->params.count;
    if (glsl_item(type)->block) {
        bind_members(l, uniform->name, type, value);
    } else if (uniform->role == GLSL_CHANNEL_RESOLUTIONS) {
        for (int i = 0; i < GLSL_CHANNELS; i++) channel_size(l, "iChannel", i, 3, value + 3 * i);
    } else if (uniform->role == GLSL_CHANNEL_TIMES) {
        for (int i = 0; i < GLSL_CHANNELS; i++) value[i] = channel_time(l, i);
    } else if (uniform->role == GLSL_CHANNEL_RESOLUTION) {
        channel_size(l, "u_tex", uniform->channel, type->size, value);
    } else if (uniform->role == GLSL_DATE) { /* its clock starts with the animation */
        bind_params(l, uniform->name, type, first_date, uniform->at, value);
        value[3] = OP2(ADD, value[3], setting(l, IR_FLOAT, FRAG_SETTING_TIME, 0));
    } else if (frame_scalar(l, uniform, 0)) {
        for (int i = 0; i < type->size; i++) value[i] = frame_scalar(l, uniform, i);
    } else {
        const glsl_expression *initial = uniform->initializer;
        bind_params(l, uniform->name, type,
                    initial ? frag_glsl_evaluate(l->context, initial) : NULL, uniform->at, value);
    }
    for (int i = known; i < l->shader->params.count; i++)
        l->shader->params.items[i].optional |= uniform->for_prelude;
    return value;
}
