/* Which instruction set and how many threads to use, and running work on them. */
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

/* `worker` counts from 0 and is below the thread count; one thread has it for the whole run. */
typedef frag_status frag_task(void *context, int index, int worker, frag_error *error);

/* Runs task 0 to count - 1 on up to `threads` threads (0 for all). Tasks start in order. After a
 * failure no more start, and the failure of the lowest index comes back, so the message does not
 * depend on timing. */
frag_status frag_parallel_for(int count, int threads, frag_task *task, void *context,
                              frag_error *error);

#endif
