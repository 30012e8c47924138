/* Machine code from the linear form, in four steps:
 *
 *     select    writes each instruction out for each vector, on values, with memory made explicit
 *     reorder   moves instructions ahead into the latencies of others, where registers allow
 *     allocate  gives the values registers, and adds the moves and spills that this takes
 *     encode    x86.c or arm64.c turns each operation into bytes
 *
 * Scalars live in vector registers too, the same in every lane, so no general register is ever
 * allocated. No function recurses, so each has a fixed part of the scratch memory for its spills,
 * and the stack holds only return addresses. The shader's own numbers never enter the code: its
 * constants are data, in memory that cannot run.
 *
 * Beside arithmetic and the linear form's control flow, there are these operations:
 *
 *     BATCH      a whole entry, as C calls it: runs the function at label `detail` on `value`
 *                columns at a time. `label` and the next one are its own
 *     ENTER      starts a function, and RETURN ends it; its `label` is where failures leave
 *     CALL       the function at label `value`. If that fails, this one leaves by `label`
 *     SERVE      calls the run's `serve` with the request `value` and `detail`; `label` as for CALL
 *     WATCH      spends `value` fuel, and goes to `label` if any is left
 *     COUNT      counts in the word a, and at the limit leaves by `label` with the outcome `value`
 *     SET_INDEX  makes a's first lane, shifted left by `value`, index number `detail`. Only
 *                arithmetic, moves and GATHER leave the indices as they were
 *     GATHER     r = each lane's word at b + 4 a
 *     SCATTER    each lane's word at c + 4 a = b
 *     SHL_BY...  shifts by `value`
 *
 * These are for AVX-512's mask registers:
 *
 *     BLEND       as SELECT, by the mask a
 *     WIDEN_MASK  r = the mask a, as a vector
 *     OR_MASKS    r = a or b */
#ifndef FRAG_GLSL_MACHINE_H
#define FRAG_GLSL_MACHINE_H

#include "glsl/passes/passes.h"
#include "system/abi.h"

#include <softfrag/lanes/run.h>

/* What machine code is called with, at the start of its scratch memory. */
typedef struct machine_run {
    frag_ported_run run;
    const void *constants;
    void *arrays;
    int (*serve)(struct machine_run *run, uint32_t request, uint32_t detail);
    const struct glsl_library *library;
} machine_run;

/* The rest of the scratch starts with a vector for the sampler, and then the cells. A request is
 * an ir_op, and a count of vectors or of bytes. */
enum { MACHINE_SAMPLER_AT = 128, MACHINE_CELLS_AT = MACHINE_SAMPLER_AT + 64 };
#define MACHINE_REQUEST(op, count) ((uint32_t)(op) | (uint32_t)(count) << 8)

/* The pointers that stay in general registers. */
typedef enum mir_base {
    MIR_NOWHERE,
    MIR_SCRATCH,
    MIR_CONSTANTS,
    MIR_STATE,
    MIR_INPUTS,
    MIR_OUTPUTS,
    MIR_Y_INPUTS,
    MIR_LAST_BASE = MIR_Y_INPUTS,
    MIR_ARRAYS, /* becomes the scratch, past the spills, once their size is known */
} mir_base;

/* Registers from MIR_FIRST_MASK on are AVX-512's masks. */
enum { MIR_IN_MEMORY = -1, MIR_FIRST_MASK = 32, MIR_REGISTERS = 40, MIR_INDICES = 6 };

typedef struct mir_location {
    int16_t reg;
    uint8_t base;
    bool splat;    /* it is one word, for every lane */
    uint8_t index; /* from 1 to MIR_INDICES, or 0 for none; see SET_INDEX */
    int offset;
} mir_location;

static inline mir_location mir_in_register(int reg) { return (mir_location){.reg = (int16_t)reg}; }
static inline bool mir_is_memory(mir_location at) { return at.reg == MIR_IN_MEMORY; }

#define IN_RUN(member) \
    (mir_location) { MIR_IN_MEMORY, MIR_SCRATCH, .offset = offsetof(machine_run, member) }

/* Where the machine_run has a base. */
mir_location frag_machine_pointer(mir_base base);

typedef struct mir_value {
    mir_location home; /* for a value that is not `resident`, a spill slot once it needs one */
    bool resident;     /* its home always has it */
    bool is_mask;      /* it goes in a mask register */
    bool written;      /* by what has been selected so far */
} mir_value;

/* Before allocation. */
typedef struct mir_instruction {
    ir_op op;
    int result, operands[3]; /* value 0 stands for none */
    int label;
    uint32_t value, detail;
    bool rewrites; /* its result has been written before */
} mir_instruction;

/* After it. */
typedef struct mir_operation {
    ir_op op;
    mir_location result, operands[3];
    int label;
    uint32_t value, detail;
} mir_operation;

typedef GLSL_LIST(mir_operation) mir_operations;

/* What an instruction allows. Each is a bit for each operand. */
typedef struct mir_form {
    uint8_t in_memory; /* one of these may be */
    uint8_t tied;      /* the result is best put over one of these */
    uint8_t apart;     /* and must not be put over these */
} mir_form;

typedef enum machine_abi { ABI_SYSTEM_V, ABI_WINDOWS_X64, ABI_ARM64 } machine_abi;

#if defined(__aarch64__)
#define MACHINE_HOST_ABI ABI_ARM64
#else
#define MACHINE_HOST_ABI (FRAG_WINDOWS_CALLS ? ABI_WINDOWS_X64 : ABI_SYSTEM_V)
#endif

typedef struct assembler assembler;

typedef struct machine_target {
    ir_target passes;
    int lanes;
    uint64_t registers; /* a bit for each that may be allocated */
    int spare[2];       /* a vector and a mask register that any operation may use */
    bool broadcasts;    /* arithmetic can take a `splat` from memory */
    int run_cost;       /* see frag_lir_interleave */
    int early_values;   /* that `reorder` may make ahead of their turn; 0 to leave the order */
    mir_form (*form)(const struct machine_target *target, ir_op op);
    void (*encode)(assembler *a, const mir_operation *operation);
    bool (*patch)(uint8_t *jump, int distance); /* false if that is too far */
} machine_target;

extern const machine_target frag_machine_avx2, frag_machine_avx512, frag_machine_neon;

static inline bool machine_has_masks(const machine_target *target) {
    return target->registers >> MIR_FIRST_MASK;
}

/* One shader's code, as it is made. */
typedef struct mir_program {
    glsl_context *context;
    const machine_target *target;
    const lir_program *linear;
    GLSL_LIST(mir_value) values;
    GLSL_LIST(mir_instruction) code; /* of the function in hand */
    mir_operations operations;       /* of all so far */
    GLSL_LIST(uint32_t) constants;
    int *first_value; /* by register of the linear form */
    int label_count, functions_label;
    int scratch_size;
    int frame_at; /* in the state: the IR_FRAME registers, each a whole vector if it has to be */

    struct scheduler *scheduler; /* of reorder.c */

    /* The allocator's. */
    GLSL_LIST(struct allocation) allocations; /* by value */
    struct label_state *labels;               /* those of the linear form */
    int pass;
} mir_program;

void frag_mir_start(mir_program *p);
void frag_mir_select(mir_program *p, int function);
void frag_mir_reorder(mir_program *p);
void frag_mir_allocate(mir_program *p);

/* assembler.c */

typedef struct jump_site {
    int at, label;
} jump_site;

struct assembler {
    glsl_context *context;
    const machine_target *target;
    machine_abi abi;
    bool far; /* a conditional jump may not reach */
    GLSL_LIST(uint8_t) code;
    GLSL_LIST(jump_site) jumps;
    int *labels;
};

/* Each operation has room for this much before it is encoded. */
enum { MACHINE_LONGEST = 512 };

static inline void put_byte(assembler *a, unsigned byte) {
    a->code.items[a->code.count++] = (uint8_t)byte;
}

static inline void put_word(assembler *a, uint32_t word) {
    for (int i = 0; i < 4; i++) put_byte(a, word >> 8 * i);
}

static inline void put_label(assembler *a, int label) { a->labels[label] = a->code.count; }

/* A word that the target's `patch` is to complete. */
void frag_put_jump(assembler *a, uint32_t word, int label);

/* Encodes the operations, whose labels are below `label_count`. */
void frag_assemble(assembler *a, const mir_operations *operations, int label_count);

/* generate.c */

typedef struct machine_code {
    const uint8_t *bytes;
    const uint32_t *constants; /* to be copied to memory that is aligned to 64 */
    size_t size, constants_size;
    int entries[IR_ENTRIES]; /* their offsets */
    int spread; /* the words of state that each IR_FRAME register takes, or 0 for itself */
    size_t frame_at, state_size, arrays_at, scratch_size;
} machine_code;

/* NULL for an instruction set that has only the interpreter. */
const machine_target *frag_machine_for(frag_isa isa);

machine_code frag_machine_generate(glsl_context *context, const machine_target *target,
                                   machine_abi abi, const lir_program *program);

#endif
