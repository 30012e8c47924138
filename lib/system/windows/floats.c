/* MinGW's fesetenv sets only the x87's state, so this sets SSE's control register itself. */
#include "system/floats.h"

#include <xmmintrin.h>

frag_floats frag_floats_enter(void) {
    frag_floats saved = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST);
    return saved;
}

void frag_floats_leave(const frag_floats *saved) { _mm_setcsr(*saved); }
