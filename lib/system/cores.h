/* The cores that this process may use: how many it can keep busy, and where a thread runs. */
#ifndef FRAG_SYSTEM_CORES_H
#define FRAG_SYSTEM_CORES_H

#include "system/threads.h"

/* Those in the process's affinity mask, but no more than its CPU quota. */
int frag_usable_cores(void);

enum { FRAG_NO_CORE = -1 };

/* The core that this thread is on at the moment, or FRAG_NO_CORE where threads are not steered. */
int frag_current_core(void);

/* Lets a thread run on any of the process's cores but `core`, or on all for FRAG_NO_CORE. It has no
 * effect if that would leave none. */
void frag_keep_off_core(const frag_thread *thread, int core);

#endif
