#include "math_functions.h"

#include <softfrag/lanes.h>

#define evaluate LANES(evaluate)
#define apply LANES(apply)

static vfloat evaluate(math_function function, vfloat x, vfloat y) {
    switch (function) {
        EACH_MATH_FUNCTION(MATH_FUNCTION_CASE)
    default: return x;
    }
}

static void apply(math_function function, math_batch *batch) {
    for (int i = 0; i < MATH_BATCH; i += FRAG_LANES) {
        vfloat x = as_float(load_lanes(batch->x + i)), y = as_float(load_lanes(batch->y + i));
        store_lanes(batch->result + i, as_uint(evaluate(function, x, y)));
    }
}

#if FRAG_LAST_TARGET
void math_apply(frag_isa isa, math_function function, math_batch *batch) {
    static void (*const each[])(math_function, math_batch *) = FRAG_EACH_TARGET(apply);
    each[isa](function, batch);
}
#endif

#include FRAG_NEXT_TARGET
