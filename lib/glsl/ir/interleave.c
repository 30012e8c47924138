/* Each vector gets a run of instructions in turn, and the processor overlaps the runs, which hides
 * its latency. Longer runs need fewer registers, until it can no longer see far enough ahead. */
#include "glsl/ir/linear.h"

#include <softfrag/lanes/run.h>

/* Whether an instruction happens once for all the vectors, after all that is before it. */
static bool is_barrier(const lir_program *program, const lir_instruction *in) {
    if (in->wide)
        return lir_is_lookup(in->op) || in->op == IR_APPLY || in->op == IR_CLEAR ||
               in->op == IR_GOTO_IF || in->op == IR_GOTO_UNLESS;
    const lir_register *result = &program->registers.items[in->result];
    return !in->result || result->variable || result->shared || in->op == IR_LOAD ||
           in->op == IR_PART || in->op == IR_FIRST_LANE;
}

/* Longer rows of cells put one vector's arguments over the next one's results from the call before,
 * so all of those must be read first. */
static bool starts_long_row(const lir_instruction *in) {
    return in->op == IR_ARGUMENT && in->place == 0 && in->value > FRAG_CELLS;
}

void frag_lir_interleave(const lir_program *program, const lir_function *function, int run_cost,
                         lir_visitor *visit, void *user) {
    const lir_instruction *run = function->code.items, *end = run + function->code.count;
    int cost = 0;
    for (const lir_instruction *in = run; in < end; in++) {
        bool barrier = is_barrier(program, in);
        if (!barrier && !in->wide) visit(user, in, 0); /* it depends on no vector, so goes ahead */
        if (in->wide) cost += frag_ir_operations[in->op].cost;
        if (!barrier && cost < run_cost && !starts_long_row(in + 1)) continue;

        for (int vector = 0; vector < program->vectors; vector++)
            for (const lir_instruction *each = run; each < in + !barrier; each++)
                if (each->wide) visit(user, each, vector);
        if (barrier) visit(user, in, 0);
        run = in + 1;
        cost = 0;
    }
}
