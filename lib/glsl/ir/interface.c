#include "glsl/ir/interface.h"

#include "core/names.h"

#include <softfrag/glsl.h>
#include <softfrag/lanes/batch.h>

static bool is_read(const ir_param *param) {
    for (int i = 0; i < param->type->size; i++)
        if (param->value[i]->live) return true;
    return param->position && param->position->live;
}

static const double *initial_numbers(glsl_context *context, const ir_param *param) {
    if (!param->initial) return NULL;
    glsl_base base = ir_innermost(param->type)->base;
    double *numbers = GLSL_NEW(context, double, param->type->size);
    for (int i = 0; i < param->type->size; i++) {
        glsl_value x = param->initial[i];
        numbers[i] = base == GLSL_FLOAT ? (double)x.f : base == GLSL_INT ? (double)x.i : x.u;
    }
    return numbers;
}

static frag_param describe_param(glsl_context *context, const ir_param *param) {
    static const frag_param_type numbers[] = {[GLSL_BOOL] = FRAG_PARAM_BOOL,
                                              [GLSL_INT] = FRAG_PARAM_INT,
                                              [GLSL_UINT] = FRAG_PARAM_UINT,
                                              [GLSL_FLOAT] = FRAG_PARAM_FLOAT};
    const glsl_type *type = ir_innermost(param->type);
    bool is_sampler = type->base == GLSL_SAMPLER;
    frag_param described = {.name = param->name,
                            .help = param->type->name,
                            .type = is_sampler
                                        ? (frag_param_type)(FRAG_PARAM_TEXTURE + (int)type->shape)
                                        : numbers[type->base],
                            .count = param->type->size,
                            .offset = (size_t)param->offset,
                            .initial = initial_numbers(context, param),
                            .columns = glsl_is_matrix(type) ? type->columns : 0,
                            .length = param->type->base == GLSL_ARRAY ? param->type->length : 0,
                            .unused = !is_read(param),
                            .member = param->member};
    described.role = frag_uniform_role(frag_param_stem(&described), &described.channel);
    if (described.role == FRAG_ROLE_CHANNEL && !is_sampler) described.role = FRAG_ROLE_NONE;
    return described;
}

static const frag_vertex_stage *describe_vertex_stage(const ir_shader *shader) {
    glsl_context *context = shader->module.context;
    frag_stage_input *inputs = GLSL_NEW(context, frag_stage_input, shader->attributes.count);
    for (int i = 0; i < shader->attributes.count; i++) {
        const glsl_variable *attribute = shader->attributes.items[i];
        const glsl_type *type = attribute->type;
        inputs[i] = (frag_stage_input){attribute->name, type->size,
                                       glsl_is_matrix(type) ? type->columns : 0};
    }
    frag_vertex_stage *stage = GLSL_NEW(context, frag_vertex_stage, 1);
    *stage = (frag_vertex_stage){inputs,
                                 shader->attributes.count,
                                 shader->varying_count,
                                 shader->flat_count,
                                 .sets_point_size = shader->sets_point_size,
                                 .listed_vertices = shader->listed_vertices};
    return stage;
}

static bool takes_derivatives(const ir_module *module) {
    for (int n = 0; n < module->nodes.count; n++)
        if (module->nodes.items[n]->live && module->nodes.items[n]->op == IR_IN_QUAD) return true;
    return false;
}

frag_shader frag_ir_describe(const ir_shader *shader) {
    glsl_context *context = shader->module.context;
    frag_param *params = GLSL_NEW(context, frag_param, shader->params.count);
    int count = 0;
    for (int i = 0; i < shader->params.count; i++)
        if (!shader->params.items[i].optional || is_read(&shader->params.items[i]))
            params[count++] = describe_param(context, &shader->params.items[i]);
    return (frag_shader){
        .version = FRAG_SHADER_VERSION,
        .flags = FRAG_SHADER_QUADS | (shader->opaque ? FRAG_SHADER_OPAQUE : 0U) |
                 (shader->discards ? FRAG_SHADER_DISCARDS : 0U) |
                 (shader->sets_depth ? FRAG_SHADER_SETS_DEPTH : 0U) |
                 shader->outputs * FRAG_SHADER_OUTPUT(0) |
                 (shader->options.alpha ? FRAG_SHADER_OWN_NANS : 0U) |
                 (takes_derivatives(&shader->module) ? 0U : FRAG_SHADER_NO_HELPERS),
        .params = params,
        .param_count = count,
        .params_size = (size_t)shader->params_size + 1, /* so that none allocates 0 bytes */
        .vertex = shader->vertex ? describe_vertex_stage(shader) : NULL};
}
