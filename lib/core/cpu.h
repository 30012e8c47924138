/* The processor: which instruction set and how many threads to use, and how it rounds. */
#ifndef FRAG_CORE_CPU_H
#define FRAG_CORE_CPU_H

#include "system/floats.h"

#include <softfrag/base.h>

frag_isa frag_isa_best(void);

/* Replaces the zeros in `cpu` with this machine's best, and refuses what it cannot run. */
frag_status frag_cpu_resolve(frag_cpu *cpu, frag_error *error);

#endif
