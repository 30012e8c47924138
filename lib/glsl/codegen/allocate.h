/* Register allocation, in one walk forwards. When registers run out, the value whose next use is
 * farthest away gives up its own, after Belady. Where paths meet, the first to arrive decides which
 * values are in registers, and the others move theirs to match, as in second-chance binpacking. */
#ifndef FRAG_GLSL_ALLOCATE_H
#define FRAG_GLSL_ALLOCATE_H

#include "glsl/codegen/machine.h"

#include <limits.h>

enum { NEVER = INT_MAX };

typedef struct allocation {
    int next;          /* the position of its next use, or NEVER if what it holds is dead */
    int last;          /* of any mention */
    int pass;          /* that last found those two */
    int written_at;    /* walking backwards, the nearest write */
    int evicted_at;    /* when it last had to give up its register */
    int kept_by;       /* the label of the last loop that listed it */
    int16_t reg;       /* or MIR_IN_MEMORY */
    int16_t preferred; /* the one that it had last */
} allocation;

typedef struct register_file {
    int holds[MIR_REGISTERS]; /* a value, or 0 */
    uint64_t used, dirty;     /* a dirty register's value is not in its home */
} register_file;

/* A conditional jump, which waits for its label to decide. */
typedef struct edge {
    register_file from;
    int operation;
    struct edge *next;
} edge;

typedef struct label_state {
    int position;
    int header;          /* a loop's position */
    int keeps;           /* a loop's: the position of its first KEEP */
    register_file *file; /* NULL until a path has decided it */
    register_file *end;  /* a loop's: as its body ended in the trial */
    edge *edges;
} label_state;

typedef struct allocator {
    mir_program *p;
    mir_value *values;
    allocation *allocations;
    int (*next)[4]; /* by position: the next use of the result, and of each operand */
    label_state *labels;
    int position;
    register_file file;
    bool reachable;
    mir_operations *out, cold; /* the latter follow the function */
    GLSL_LIST(int) free_slots;
    GLSL_LIST(int) rewritten; /* walking backwards, the writes before which a variable is dead */
} allocator;

static inline uint64_t bit(int reg) { return (uint64_t)1 << reg; }
static inline int lowest(uint64_t registers) { return __builtin_ctzll(registers); }
/* NOLINTBEGIN(bugprone-macro-parentheses): `reg` is a name */
#define FOR_EACH_REGISTER(reg, set)                                                    \
    for (uint64_t left_ = (set), reg = 0; left_ && (reg = (uint64_t)lowest(left_), 1); \
         left_ &= left_ - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* registers.c */

void frag_allocator_emit(allocator *a, const mir_operation *operation);
void frag_allocator_move(allocator *a, mir_location to, mir_location from);

/* A value's place in memory. It gets a slot if it has none. */
mir_location frag_allocator_home(allocator *a, int value);
uint64_t frag_allocator_class(const allocator *a, int value);

void frag_allocator_assign(allocator *a, int value, int reg, bool dirty);
void frag_allocator_release(allocator *a, int value);

/* An empty register that suits a value, and is not among `avoid`. */
int frag_allocator_take(allocator *a, int value, uint64_t avoid);

/* Stores what is dirty, and empties the registers. */
void frag_allocator_spill(allocator *a, uint64_t registers);

/* edges.c */

void frag_allocator_jump(allocator *a, const mir_operation *jump);
void frag_allocator_label(allocator *a, int label);
void frag_allocator_loop(allocator *a, int label);

#endif
