#include "system/floats.h"

frag_floats frag_floats_enter(void) {
    fenv_t saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

void frag_floats_leave(const frag_floats *saved) { fesetenv(saved); }
