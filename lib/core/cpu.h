/* The processor: which instruction set and how many threads to use, and how it rounds. */
#ifndef FRAG_CORE_CPU_H
#define FRAG_CORE_CPU_H

#include "system/floats.h"

#include <softfrag/base.h>

frag_isa frag_isa_best(void);

/* Replaces the zeros in `cpu` with this machine's best, and refuses what it cannot run. */
frag_status frag_cpu_resolve(frag_cpu *cpu, frag_error *error);

enum { FRAG_WORKER_STACK_BYTES = 8 << 20 }; /* glibc's usual; musl's and macOS's are too small */

/* The most threads that one call may have, counting its own. It is worked out once. */
int frag_affordable_threads(void);

#endif
