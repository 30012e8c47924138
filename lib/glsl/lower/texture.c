/* Lowers the texture functions to those of <softfrag/lanes/sampling.h>. */
#include "glsl/lower/lower.h"

static void add_three(lowering *l, ir_nodes *list, scalars values, int count, ir_node *zero) {
    for (int i = 0; i < 3; i++) GLSL_PUSH(l->context, *list, i < count ? values[i] : zero);
}

static ir_node *make(lowering *l, ir_op op, ir_type type, uint32_t value, const ir_nodes *list) {
    return frag_ir_share(l->module, &(ir_node){.op = op,
                                               .type = type,
                                               .value.u = value,
                                               .count = list->count,
                                               .operands = list->items});
}

ir_node *frag_lower_texture_size(lowering *l, ir_node *sampler, int axis, ir_node *level) {
    ir_node *operands[] = {sampler, level};
    return make(l, IR_TEXTURE_SIZE, IR_INT, (uint32_t)axis, &(ir_nodes){operands, 2, 2});
}

static int dimensions(const glsl_type *sampler) { return sampler->shape == GLSL_2D ? 2 : 3; }

static ir_node *fetch(lowering *l, const glsl_expression *call, const operand *x) {
    ir_node *at[3] = {0};
    int count = dimensions(x[0].type), offsets = name_has(call, "Offset") ? x[3].type->size : 0;
    for (int i = 0; i < count; i++)
        at[i] = i < offsets ? OP2(IADD, x[1].value[i], x[3].value[i]) : x[1].value[i];
    ir_nodes list = {0};
    GLSL_PUSH(l->context, list, x[0].value[0]);
    add_three(l, &list, at, count, INT(0));
    GLSL_PUSH(l->context, list, x[2].value[0]);
    return make(l, IR_TEXEL, IR_NONE, 0, &list);
}

/* A byte for each axis. */
static uint32_t pack_offset(operand offset) {
    uint32_t bytes = 0;
    for (int i = 0; i < offset.type->size; i++) bytes |= (offset.value[i]->value.u & 255) << 8 * i;
    return bytes;
}

static ir_node *sample(lowering *l, const glsl_expression *call, const operand *x, scalars at) {
    ir_op op = name_has(call, "Grad")  ? IR_TEXTURE_GRAD
               : name_has(call, "Lod") ? IR_TEXTURE_LOD
                                       : IR_TEXTURE;
    int count = dimensions(x[0].type);
    int next = op == IR_TEXTURE_GRAD ? 4 : op == IR_TEXTURE_LOD ? 3 : 2;
    uint32_t offset = name_has(call, "Offset") ? pack_offset(x[next++]) : 0;
    ir_node *level = op == IR_TEXTURE_LOD ? x[2].value[0]
                     : next < call->count ? x[next].value[0]
                                          : FLOAT(0);
    bool moves = false;
    for (int i = 0; i < count; i++) moves = moves || at[i]->rate > IR_FRAME;
    if (op == IR_TEXTURE && (!moves || l->vertex)) {
        op = IR_TEXTURE_LOD;
        level = FLOAT(0);
    }
    for (int i = 0; i < count && op == IR_TEXTURE; i++) at[i] = frag_lower_in_quad(l, at[i]);

    ir_nodes list = {0};
    GLSL_PUSH(l->context, list, x[0].value[0]);
    add_three(l, &list, at, count, FLOAT(0));
    for (int i = 2; i < 4 && op == IR_TEXTURE_GRAD; i++)
        add_three(l, &list, x[i].value, x[i].type->size, FLOAT(0));
    if (op != IR_TEXTURE_GRAD) GLSL_PUSH(l->context, list, level);
    return make(l, op, IR_NONE, offset, &list);
}

/* A depth texture has one level, so a bias, a level and gradients have nothing to choose. */
static ir_node *compare(lowering *l, const glsl_expression *call, const operand *x, scalars at) {
    const int count = dimensions(x[0].type);
    const int offset_at = name_has(call, "Grad") ? 4 : name_has(call, "Lod") ? 3 : 2;
    ir_nodes list = {0};
    GLSL_PUSH(l->context, list, x[0].value[0]);
    add_three(l, &list, at, count, FLOAT(0));
    GLSL_PUSH(l->context, list, at[count]);
    return make(l, IR_TEXTURE_SHADOW, IR_NONE,
                name_has(call, "Offset") ? pack_offset(x[offset_at]) : 0, &list);
}

/* Integer samplers see an 8-bit texture's own numbers. */
static ir_node *channel(lowering *l, ir_node *texel, int number, glsl_base base) {
    ir_node *value = make(l, IR_PART, IR_FLOAT, (uint32_t)number, &(ir_nodes){&texel, 1, 1});
    return base == GLSL_FLOAT ? value : OP1(TO_INT, OP1(ROUND, OP2(MUL, value, FLOAT(255))));
}

void frag_lower_texture(lowering *l, const glsl_expression *call, const operand *x,
                        scalars result) {
    if (call->builtin == GLSL_FN_textureSize) {
        for (int i = 0; i < call->type->size; i++)
            result[i] = frag_lower_texture_size(l, x[0].value[0], i, x[1].value[0]);
        return;
    }
    ir_node *zero = FLOAT(0), *at[4] = {zero, zero, zero, zero};
    for (int i = 0; i < x[1].type->size; i++) at[i] = x[1].value[i];
    ir_node *texel = x[0].type->shadow         ? compare(l, call, x, at)
                     : name_has(call, "Fetch") ? fetch(l, call, x)
                                               : sample(l, call, x, at);
    for (int i = 0; i < call->type->size; i++) result[i] = channel(l, texel, i, call->type->base);
}
