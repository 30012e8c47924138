/* The linear form: functions as lists of instructions on numbered registers, with jumps. It is all
 * that machine code, the interpreter and the C printer know of a shader.
 *
 * An instruction that is `wide` stands for one copy on each of the vectors that a reader takes at
 * once. All lanes go through the list together: masks are ordinary registers, and a jump is taken
 * by all the lanes or by none. An operand that does not vary is the same in every lane. Registers
 * hold bits, so an operation may read a float's register as an integer; a truth is all ones.
 *
 * Beside the arithmetic of operations.h, with r the result and a, b and c the operands:
 *
 *     MOVE         r = a
 *     FIRST_LANE   r, which is uniform, = a's first lane; only ever machine code
 *     DECLARE      r starts to exist, with no value yet
 *     KEEP         follows a loop's last GOTO: the loop reads a again, and writes it if `value`
 *     SETTING      r = the frag_setting `value`, at the offset `place`
 *     INPUT        r = the ir_input `value`, in row `place`
 *     OUTPUT       row `place` = a
 *     LOOKUP       r = state[place + a], where the state has one word for all the lanes
 *     FILL         state[place + a] = b
 *     LOAD         r = arrays[place + a], where the arrays have a word for each lane
 *     STORE        arrays[place + a] = b, in the lanes of c if there is one
 *     CLEAR        zeroes `value` entries of the arrays, from `place`
 *     PROBE        shows a to site `place`, in the lanes of b if there is one; only ever
 * interpreted ARGUMENT     cell `place` = a, where each vector has a row of `value` cells
 *     TEXTURE...   looks up the cells' coordinates with the sampler a; `value` is its detail
 *     APPLY        cell 0 = the operation `value` on the cells
 *     PART         r = cell `place`, with rows as for ARGUMENT
 *     LABEL        is label `place`; so is HEADER, which starts a loop
 *     GOTO         label `place`; GOTO_IF if any lane of a is true, and GOTO_UNLESS if none is.
 *                  For machine code a may be a word, which is true unless it is 0
 *     CALL         function `place`, whose parameters and results are `shared` registers
 *     RETURN       ends each function
 *     START_COUNT  gives loop `place` its limit, and COUNT fails the run when that is used up
 *     SPEND        takes `value` from the fuel; WATCH also asks whether to stop if none is left */
#ifndef FRAG_GLSL_LINEAR_H
#define FRAG_GLSL_LINEAR_H

#include "glsl/ir/ir.h"

typedef struct lir_register {
    ir_type type;
    ir_rate rate;
    uint32_t value;   /* for IR_NEVER the constant, and for IR_FRAME its index in the state */
    bool variable;    /* it is written more than once */
    bool shared;      /* between a function and its callers */
    int first, last;  /* where a function's own is mentioned; `first` is from before coalescing */
    const char *name; /* the author's, or NULL */
} lir_register;

typedef struct lir_instruction {
    ir_op op;
    int result, operands[3]; /* register 0 stands for none */
    int place;
    uint32_t value;
    bool wide;
} lir_instruction;

typedef struct lir_function {
    const char *name;
    GLSL_LIST(lir_instruction) code;
} lir_function;

/* The functions that the runtime calls on a batch. */
typedef enum ir_entry { IR_FRAGMENT, IR_VERTEX, IR_ALONG_X, IR_ALONG_Y, IR_ENTRIES } ir_entry;

typedef struct lir_program {
    frag_shader descriptor; /* without entries */
    GLSL_LIST(lir_register) registers;
    GLSL_LIST(lir_function) functions; /* the per-frame work, and then each before its callers */
    int entries[IR_ENTRIES];           /* among those; 0 for none */
    int x_results;                     /* of IR_ALONG_X */
    int vectors;                       /* that are worth interleaving */
    int label_count;
    int array_size;
    GLSL_LIST(const char *) loops; /* the message for each that is counted */

    /* The state is the IR_FRAME registers, then these constant tables, then the other tables. */
    int frame_words, state_words;
    GLSL_LIST(uint32_t) tables;
} lir_program;

enum { LIR_PREPARE }; /* the function that does the per-frame work */

static inline bool lir_is_local(const lir_register *r) { return r->rate > IR_FRAME && !r->shared; }
static inline bool lir_is_jump(ir_op op) { return op >= IR_GOTO && op <= IR_GOTO_UNLESS; }

static inline bool lir_is_lookup(ir_op op) { return op >= IR_TEXTURE && op <= IR_TEXTURE_SIZE; }

/* interleave.c: calls `visit` for each instruction in the order to run them in, and for most wide
 * ones once for each vector. `run_cost` is how much work one vector does before the next. */
typedef void lir_visitor(void *user, const lir_instruction *instruction, int vector);
void frag_lir_interleave(const lir_program *program, const lir_function *function, int run_cost,
                         lir_visitor *visit, void *user);

/* dump.c: the program as text, an instruction a line. */
const char *frag_lir_dump(glsl_context *context, const lir_program *program);

#endif
