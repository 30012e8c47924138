/* One reading of the shader library by trace.c, and a switch over the functions that it gives. */
#include <softfrag/lanes/common.h>

#include <softfrag/lanes/derivatives.h>
#include <softfrag/lanes/math.h>

#include <softfrag/lanes/composites.h>

#define CALL_FLOAT_NONE(function, x) function((x)[0], (x)[1])
#define CALL_INT_NONE(function, x) function((x)[0], (x)[1])
#define CALL_BOOL_NONE(function, x) function((x)[0], (x)[1])
#define CALL_NONE_NONE(function, x) function((x)[0])
#define CALL_FLOAT_FLOAT(function, x) function((x)[0], (x)[1], (x)[2])
#define TRACE_CASE(name, function, cost, result, first, second, third) \
    case IR_##name: return CALL_##second##_##third(FRAG_(function), x);

static traced FRAG_(trace)(ir_op op, const traced x[3]) {
    switch (op) {
        IR_COMPOSITES(TRACE_CASE)
        IR_DERIVATIVES(TRACE_CASE)
        IR_TRANSCENDENTALS(TRACE_CASE)
    default: return x[0];
    }
}
