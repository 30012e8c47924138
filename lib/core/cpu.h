/* The processor: which instruction set and how many threads to use, and how it rounds. */
#ifndef FRAG_CORE_CPU_H
#define FRAG_CORE_CPU_H

#include <softfrag/base.h>

#include <fenv.h>

frag_isa frag_isa_best(void);

/* Replaces the zeros in `cpu` with this machine's best, and refuses what it cannot run. */
frag_status frag_cpu_resolve(frag_cpu *cpu, frag_error *error);

/* Makes this thread round to nearest with denormals on, whatever the host program has set, until
 * frag_floats_leave. Tasks need not: they always run so. */
fenv_t frag_floats_enter(void);
void frag_floats_leave(const fenv_t *hosts);

#endif
