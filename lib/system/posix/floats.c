#include "system/floats.h"

frag_floats frag_floats_enter(void) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    return hosts;
}

void frag_floats_leave(const frag_floats *hosts) { fesetenv(hosts); }
