/* The cores that this process may use: how many it can keep busy, and where a thread runs. */
#ifndef FRAG_CORE_CORES_H
#define FRAG_CORE_CORES_H

#include <pthread.h>

/* What OMP_NUM_THREADS says, or else one for each core in the process's affinity mask, but no more
 * than its CPU quota. It is worked out once, as reading the quota takes longer than a small frame.
 */
int frag_default_threads(void);

/* The tightest CPU quota among this process's control groups, in cores and rounded up; INT_MAX if
 * there is none. `root` holds proc/ and sys/, and is "" except in tests. */
int frag_cgroup_cores(const char *root);

enum { FRAG_NO_CORE = -1 };

/* The core that this thread is on at the moment. */
int frag_current_core(void);

/* Lets `thread` run on any of the process's cores but `core`, or on all for FRAG_NO_CORE. It has no
 * effect if that would leave none. */
void frag_keep_off_core(pthread_t thread, int core);

#endif
