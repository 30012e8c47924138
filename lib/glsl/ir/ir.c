/* Making nodes and blocks. */
#include "glsl/ir/ir.h"

int frag_ir_cost(const ir_node *node) {
    return node->op == IR_TABLE ? node->count : frag_ir_operations[node->op].cost;
}

bool frag_ir_is_pointwise(const ir_node *node) {
    switch (node->op) {
    case IR_COPY:
    case IR_FROM_BITS:
    case IR_TO_BITS:
    case IR_TO_INDEX:
    case IR_MIN_NUMBER:
    case IR_MAX_NUMBER:
    case IR_SCALE:
    case IR_EXPONENT:
    case IR_MANTISSA: return true;
    case IR_LOOKUP: return node->operands[0]->rate <= IR_FRAME;
    default:
        return ir_family_of(node->op) != IR_STRUCTURAL && ir_family_of(node->op) != IR_DERIVATIVE;
    }
}

static ir_node *add_node(ir_module *module, const ir_node *model) {
    if (module->nodes.count == IR_MAX_NODES)
        GLSL_LIMIT(module->context, (glsl_place){0},
                   "the shader is too large: it has more than %d operations", IR_MAX_NODES);
    ir_node *node = GLSL_NEW(module->context, ir_node, 1);
    *node = *model;
    node->id = module->nodes.count;
    node->born = module->block_count;
    node->at = module->at;
    node->operands = GLSL_NEW(module->context, ir_node *, model->count + 1); /* room for a mask */
    for (int i = 0; i < model->count; i++) {
        ir_node *operand = node->operands[i] = model->operands[i];
        if (operand->rate > node->rate) node->rate = operand->rate;
        if (operand->early && (!node->early || operand->early->depth > node->early->depth))
            node->early = operand->early;
    }
    GLSL_PUSH(module->context, module->nodes, node);
    if (node->rate > IR_FRAME) module->cost += frag_ir_cost(node);
    return node;
}

ir_node *frag_ir_pin(ir_module *module, ir_block *block, const ir_node *model) {
    ir_node *node = add_node(module, model);
    if (node->rate < IR_UNIFORM) node->rate = IR_UNIFORM;
    node->early = node->block = block;
    GLSL_PUSH(module->context, block->nodes, node);
    return node;
}

static uint32_t hash(const ir_node *node) {
    uint32_t sum = (node->op * 8 + node->type) * 0x85ebca6bU + node->value.u;
    for (int i = 0; i < node->count; i++) sum = sum * 0x01000193U + (uint32_t)node->operands[i]->id;
    if (node->op == IR_SETTING) sum = sum * 31 + (uint32_t)node->place;
    sum = (sum ^ sum >> 16) * 0x9e3779b1U;
    return sum ^ sum >> 15;
}

static bool same(const ir_node *a, const ir_node *b) {
    if (a->op != b->op || a->type != b->type || a->value.u != b->value.u || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i]) return false;
    return a->op != IR_SETTING || a->place == b->place;
}

static ir_node **bucket(const ir_module *module, const ir_node *node) {
    return &module->buckets[hash(node) & (uint32_t)(module->bucket_count - 1)];
}

static ir_node *insert(ir_module *module, ir_node *node) {
    ir_node **first = bucket(module, node);
    node->same_hash = *first;
    return *first = node;
}

static void grow_buckets(ir_module *module) {
    do module->bucket_count = module->bucket_count ? module->bucket_count * 4 : 16;
    while (module->bucket_count <= module->nodes.count);
    module->buckets = GLSL_NEW(module->context, ir_node *, module->bucket_count);
    for (int i = 0; i < module->nodes.count; i++)
        if (!ir_is_pinned(module->nodes.items[i])) insert(module, module->nodes.items[i]);
}

ir_node *frag_ir_share(ir_module *module, const ir_node *model) {
    if (module->nodes.count >= module->bucket_count) grow_buckets(module);
    for (ir_node *node = *bucket(module, model); node; node = node->same_hash)
        if (same(node, model)) return node;
    return insert(module, add_node(module, model));
}

void frag_ir_rewrite(ir_module *module, ir_node *node, ir_op op, ir_node *a, ir_node *b,
                     ir_node *c) {
    node->op = op;
    node->count = c ? 3 : b ? 2 : 1;
    node->operands = GLSL_NEW(module->context, ir_node *, node->count);
    ir_node *operands[] = {a, b, c};
    for (int i = 0; i < node->count; i++) node->operands[i] = operands[i];
}

void frag_ir_replace(ir_module *module, ir_node *node, ir_node *by, int first_new) {
    for (int n = first_new; n < module->nodes.count; n++) {
        module->nodes.items[n]->born = node->born;
        module->nodes.items[n]->live = true;
    }
    frag_ir_rewrite(module, node, IR_COPY, by, NULL, NULL);
}

ir_node *frag_ir_constant(ir_module *module, ir_type type, glsl_value value) {
    return frag_ir_share(module, &(ir_node){.op = IR_CONSTANT, .type = type, .value = value});
}

ir_block *frag_ir_block(ir_module *module, ir_block *dominator) {
    ir_block *block = GLSL_NEW(module->context, ir_block, 1);
    block->id = module->block_count++;
    block->dominator = dominator;
    block->skip = dominator ? dominator : block;
    if (!dominator) return block;
    block->depth = dominator->depth + 1;
    /* Two skips of one length make a longer one, so any dominator is a few skips away. */
    ir_block *far = dominator->skip;
    if (dominator->depth - far->depth == far->depth - far->skip->depth) block->skip = far->skip;
    return block;
}

static ir_block *dominator_at(ir_block *block, int depth) {
    while (block->depth > depth)
        block = block->skip->depth >= depth ? block->skip : block->dominator;
    return block;
}

bool frag_ir_dominates(const ir_block *a, ir_block *b) { return dominator_at(b, a->depth) == a; }

ir_block *frag_ir_common_dominator(ir_block *a, ir_block *b) {
    a = dominator_at(a, b->depth);
    b = dominator_at(b, a->depth);
    while (a != b) {
        bool apart = a->skip != b->skip;
        a = apart ? a->skip : a->dominator;
        b = apart ? b->skip : b->dominator;
    }
    return a;
}

void frag_ir_jump(ir_module *module, ir_block *from, ir_block *target) {
    from->flow = IR_JUMP;
    from->target = target;
    GLSL_PUSH(module->context, target->jumps, from);
}

ir_node *frag_ir_phi(ir_module *module, ir_block *label, ir_type type) {
    ir_node model = {.op = IR_PHI, .type = type, .value.i = label->phis.count, .label = label};
    ir_node *phi = frag_ir_pin(module, label->flow == IR_LOOP ? label->body : label->next, &model);
    GLSL_PUSH(module->context, label->phis, phi);
    return phi;
}

ir_node *frag_ir_parameter(ir_module *module, ir_function *function, ir_type type) {
    ir_node model = {.op = IR_PARAMETER, .type = type, .function = function};
    model.value.i = function->parameters.count;
    ir_node *parameter = frag_ir_pin(module, function->first, &model);
    GLSL_PUSH(module->context, function->parameters, parameter);
    return parameter;
}

static ir_node *phi_source(const ir_node *phi, int number) {
    const ir_block *label = phi->label;
    if (number < label->jumps.count)
        return label->jumps.items[number]->arguments.items[phi->value.i];
    bool starts = number == label->jumps.count && label->arguments.count;
    return starts ? label->arguments.items[phi->value.i] : NULL;
}

bool frag_ir_starts(const ir_block *jump, int phi) {
    const ir_block *label = jump->target;
    return jump == label->jumps.items[0] && jump->loops == label->loops &&
           label->arguments.items[phi] == label->phis.items[phi];
}

ir_node *frag_ir_blend(const ir_block *jump, int phi) {
    const ir_block *label = jump->target;
    bool writes = jump->arguments.items[phi] != label->phis.items[phi];
    return jump->blend && label->divergent && writes && !frag_ir_starts(jump, phi) ? jump->blend
                                                                                   : NULL;
}

ir_node *frag_ir_source(const ir_node *node, int number) {
    switch (node->op) {
    case IR_PHI: return phi_source(node, number);
    case IR_RESULT:
        return number ? NULL : node->call->function->last->arguments.items[node->value.i];
    case IR_PARAMETER: {
        const ir_nodes *calls = &node->function->calls;
        return number < calls->count ? calls->items[number]->operands[node->value.i] : NULL;
    }
    default: return number < node->count ? node->operands[number] : NULL;
    }
}

static void list_blocks(ir_module *module, ir_function *function, ir_block *first,
                        ir_block *parent) {
    for (ir_block *block = first; block; block = block->next) {
        block->parent = parent;
        block->loops = parent ? parent->loops + (parent->flow == IR_LOOP) : 0;
        GLSL_PUSH(module->context, function->blocks, block);
        GLSL_PUSH(module->context, module->blocks, block);
        if (block->body) list_blocks(module, function, block->body, block);
    }
}

void frag_ir_add_function(ir_module *module, ir_function *function) {
    list_blocks(module, function, function->first, NULL);
    function->id = module->functions.count;
    function->needed = GLSL_NEW(module->context, bool, function->last->arguments.count);
    GLSL_PUSH(module->context, module->functions, function);
}
