/* The arithmetic operations on words, for any number of lanes: FRAG_(evaluate_ADD) and so on. A
 * truth is a word of ones or of zeros. This has no include guard, as it is read once for each
 * number of lanes, after <softfrag/lanes/operations.h>. */
#include "glsl/ir/operations.h"

#undef TAKE_BOOL
#undef GIVE_BOOL
#if FRAG_LANES == 1
#define TAKE_BOOL(word) , (word) != 0
#define GIVE_BOOL(truth) (truth) ? UINT32_MAX : 0
#else
#define TAKE_BOOL(word) , to_bool((vint)(word))
#define GIVE_BOOL(truth) (vuint) to_mask(truth)
#endif
#define TAKE_FLOAT(word) , FRAG_(as_float)(word)
#define TAKE_INT(word) , word
#define TAKE_NONE(word)
#define GIVE_FLOAT(x) FRAG_(as_uint)(x)
#define GIVE_INT(word) word

/* Two steps, so that the commas above part the arguments. */
#define CALL_SPREAD(function, ...) function(__VA_ARGS__)
#define CALL_WITH(...) CALL_SPREAD(__VA_ARGS__)

#define EVALUATOR(name, function, cost, result, first, second, third)                     \
    LANE_FN vuint FRAG_(evaluate_##name)(vuint a, vuint b, vuint c) {                     \
        (void)b, (void)c;                                                                 \
        return GIVE_##result(                                                             \
            CALL_WITH(FRAG_(function) TAKE_##first(a) TAKE_##second(b) TAKE_##third(c))); \
    }

IR_PRIMITIVES(EVALUATOR)
IR_COMPOSITES(EVALUATOR)
IR_TRANSCENDENTALS(EVALUATOR)
IR_ROUTINES(EVALUATOR)
#if FRAG_LANES > 1
IR_DERIVATIVES(EVALUATOR)
#endif
