/* The passes from a lowered shader to its linear form, in order:
 *
 *     live       finds what the colour depends on
 *     number     merges equal phis, parameters and results, and what follows from them
 *     diverge    finds what differs between pixels, and where their paths part
 *     tabulate   moves the work that only a loop's iteration decides into tables
 *     mask       gives each block the mask of the lanes that run it
 *     tally      for a profile alone, gives each block a probe
 *     plan       chooses how many vectors to interleave, and which math to inline
 *     nans       makes a NaN canonical wherever its bits could be seen
 *     specials   finds where NaNs and negative zeros can be, and where those would show
 *     combine    rewrites pairs of nodes as one, and division by a constant as multiplication
 *     expand     traces what the processor has no instruction for into primitives
 *     separate   moves what depends on only x, or only y, into functions of their own
 *     widen      interleaves more vectors, if that has left the shader small
 *     schedule   places each value out of loops, and into the branch that needs it
 *     scalarize  finds the work that is likely to be uniform, such as the hashes of floor(p)
 *     linearize  lists the instructions, with jumps and moves in place of blocks and phis
 *
 * None of them changes a pixel. */
#ifndef FRAG_GLSL_PASSES_H
#define FRAG_GLSL_PASSES_H

#include "glsl/ir/interface.h"
#include "glsl/ir/linear.h"

/* What the passes know of the reader of the linear form. */
typedef struct ir_target {
    /* For machine code, whether it has an instruction. NULL for a reader that takes them all. */
    bool (*has)(ir_op op);
    int inline_budget; /* the cost of the transcendentals to inline; 0 calls none and no routine */
    bool separates;    /* it runs the functions for x and for y */
    bool widens;       /* it may then interleave eight vectors */
    bool scalarizes;   /* it has IR_FIRST_LANE, and jumps on words */
} ir_target;

lir_program *frag_ir_run_passes(ir_shader *shader, const ir_target *target);

void frag_ir_find_live(ir_module *module); /* may be run again, as may frag_ir_schedule */
void frag_ir_number_values(ir_module *module);
void frag_ir_find_divergence(ir_module *module);
void frag_ir_tabulate(ir_module *module);
void frag_ir_add_masks(ir_module *module);
void frag_ir_tally(ir_module *module);
void frag_ir_plan(ir_module *module, const ir_target *target);
void frag_ir_widen(ir_shader *shader);
void frag_ir_canonicalize_nans(ir_module *module);
void frag_ir_find_specials(ir_module *module);
void frag_ir_combine(ir_module *module, const ir_target *target, int first_node);
void frag_ir_expand(ir_module *module, const ir_target *target);
void frag_ir_separate(ir_shader *shader);
void frag_ir_find_steps(ir_module *module);   /* before `expand` and `separate` hide them */
void frag_ir_find_regions(ir_module *module); /* after the last `schedule` */
void frag_ir_schedule(ir_module *module);
lir_program *frag_ir_linearize(const ir_shader *shader);

/* trace.c: what a node's function in the shader library works out, as primitives. `powers` says
 * that IR_SCALE and its kin may be used. */
ir_node *frag_ir_trace(ir_module *module, const ir_node *node, bool powers);

#endif
