/* Chooses how many vectors to interleave, and which transcendentals to inline. Both buy speed with
 * code size. This needs the blocks that a first `schedule` finds. */
#include "glsl/passes/passes.h"

#include "core/util.h"

enum {
    DEEPEST = 8,         /* of the depths of loops that are told apart */
    MAX_VALUES = 1 << 16 /* operations and scalars in arrays */
};

typedef struct census {
    int values;         /* operations of any rate */
    int size;           /* varying operations */
    int longest;        /* the most in one block, or in a function that a loop calls */
    bool calls_in_loop; /* to the library */
    int cells;          /* scalars in arrays */
    ir_nodes long_nodes[DEEPEST + 1]; /* transcendentals, by the loops that are round them */
} census;

static void count_block(ir_module *module, census *found, const ir_block *block, int loops) {
    int size = 0;
    for (int i = 0; i < block->nodes.count; i++) {
        ir_node *node = block->nodes.items[i];
        if (node->op == IR_CALL) node->function->loops = frag_int_max(node->function->loops, loops);
        if (node->op == IR_TABLE) found->cells += node->count / (ir_is_varying(node) ? 1 : 16);
        if (ir_family_of(node->op) == IR_TRANSCENDENTAL)
            GLSL_PUSH(module->context, found->long_nodes[frag_int_min(loops, DEEPEST)], node);
        found->calls_in_loop |= loops && (node->called || lir_is_lookup(node->op));
        size += ir_is_varying(node) && frag_ir_cost(node);
    }
    found->values += block->nodes.count;
    found->size += size;
    found->longest = frag_int_max(found->longest, size);
}

/* Of the functions before `end`. Callers go first, so each knows the loops that are round it. */
static census take_census(ir_module *module, int end) {
    census found = {.values = module->frame.count, .cells = module->memory_size};
    for (int f = end - 1; f >= 0; f--) {
        const ir_function *function = module->functions.items[f];
        int before = found.size;
        for (int b = 0; b < function->blocks.count; b++) {
            const ir_block *block = function->blocks.items[b];
            count_block(module, &found, block, function->loops + block->loops);
        }
        if (function->loops) found.longest = frag_int_max(found.longest, found.size - before);
    }
    return found;
}

/* The copies of a long stretch overflow the processor's cache of decoded instructions, and such a
 * stretch has enough of its own to overlap. */
static int choose_vectors(const census *found) {
    static const struct {
        int vectors, size, longest, cells;
    } most[] = {{4, 2500, 700, 512}, {2, 5000, 1400, 1024}};
    for (int i = 0; i < FRAG_COUNT(most); i++)
        if (found->size <= most[i].size && found->longest <= most[i].longest &&
            found->cells <= most[i].cells)
            return most[i].vectors;
    return 1;
}

/* The deepest loops get the budget first. */
static void choose_calls(const ir_module *module, const census *found, int64_t budget) {
    for (int depth = DEEPEST; depth >= 0; depth--) {
        const ir_nodes *nodes = &found->long_nodes[depth];
        for (int i = 0; i < nodes->count; i++)
            budget -= frag_ir_cost(nodes->items[i]) *
                      (ir_is_varying(nodes->items[i]) ? module->vectors : 1);
        for (int i = 0; i < nodes->count; i++) nodes->items[i]->called = budget < 0;
    }
    for (int n = 0; n < module->nodes.count; n++)
        module->nodes.items[n]->called |= ir_family_of(module->nodes.items[n]->op) == IR_ROUTINE;
}

void frag_ir_plan(ir_module *module, const ir_target *target) {
    census found = take_census(module, module->functions.count);
    if (found.values + found.cells > MAX_VALUES && !module->probes)
        GLSL_LIMIT(module->context, (glsl_place){0},
                   "the shader is too large: it has more than %d operations and array elements",
                   MAX_VALUES);
    module->vectors = choose_vectors(&found);
    if (target->inline_budget) choose_calls(module, &found, target->inline_budget);
}

/* Four vectors leave much of the processor waiting, but eight pay only while their code fits its
 * nearest cache. That size is known once the operations are expanded and separated. A call to
 * the library gains nothing from them, and in a loop it pays for more idle lanes. */
void frag_ir_widen(ir_shader *shader) {
    enum { MOST_SIZE = 400, MOST_CELLS = 64 };
    const census found = take_census(&shader->module, shader->fragment->id + 1);
    if (found.size <= MOST_SIZE && found.cells <= MOST_CELLS && !found.calls_in_loop)
        shader->module.vectors = 8;
}
