/* Chooses how many vectors to interleave, and which long functions to inline. Both buy speed with
 * the C compiler's time and with stack, and neither changes a pixel. */
#include "glsl/back/ir.h"

enum {
    DEEPEST = 8,         /* of the depths of loops that are told apart */
    INLINED_COST = 600,  /* of the long functions that are inlined, for all the vectors */
    MOST_SIZE = 10000,   /* operations times vectors, unless there is only one */
    MOST_STACK = 2048,   /* scalars in arrays times vectors, likewise */
    MAX_VALUES = 1 << 16 /* operations and scalars in arrays: 4 MB of stack at the very worst */
};

typedef struct census {
    int size, stack;
    long long_cost[DEEPEST + 1]; /* by depth of loops */
} census;

static void count_node(census *found, ir_node *node, int loops) {
    node->loops = loops < DEEPEST ? loops : DEEPEST;
    if (node->op == IR_CALL && node->function->loops < loops) node->function->loops = loops;
    if (node->op == IR_TABLE) found->stack += ir_is_varying(node) ? node->count : node->count / 16;
    if (!ir_is_varying(node)) return;
    found->size++;
    if (ir_is_long(node)) found->long_cost[node->loops] += frag_ir_cost(node);
}

/* Callers go first, so each function knows the loops that are round it. */
static census take_census(const ir_module *module) {
    census found = {0};
    for (int i = 0; i < module->memories.count; i++) found.stack += module->memories.items[i]->size;
    for (int f = module->functions.count - 1; f >= 0; f--) {
        const ir_function *function = module->functions.items[f];
        for (int b = 0; b < function->blocks.count; b++) {
            const ir_block *block = function->blocks.items[b];
            for (int i = 0; i < block->nodes.count; i++)
                count_node(&found, block->nodes.items[i], function->loops + block->loops);
        }
    }
    return found;
}

void frag_ir_plan(ir_module *module) {
    census found = take_census(module);
    if (found.size + found.stack > MAX_VALUES)
        GLSL_LIMIT(module->context, (glsl_place){0},
                   "the shader is too large: a pixel has more than %d values", MAX_VALUES);
    int vectors = 4;
    while (vectors > 1 && (found.size * vectors > MOST_SIZE || found.stack * vectors > MOST_STACK))
        vectors /= 2;
    module->vectors = vectors;

    long spent = 0;
    for (module->hot = DEEPEST + 1; module->hot > 0; module->hot--)
        if ((spent += found.long_cost[module->hot - 1] * vectors) > INLINED_COST) break;
}
