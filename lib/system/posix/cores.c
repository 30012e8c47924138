#include "system/posix/native.h"

#include "system/cores.h"

#ifdef __APPLE__
#include "system/processor.h"

#include <sys/sysctl.h>

bool frag_sysctl_flag(const char *name) {
    int value = 0;
    return sysctlbyname(name, &value, &(size_t){sizeof value}, NULL, 0) == 0 && value;
}
#endif

#ifdef __linux__
#include "system/posix/cgroup.h"

#include <sched.h>

/* Room for the most cores that Linux supports, as it refuses a mask smaller than the machine. */
typedef struct core_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
} core_mask;

/* The main thread's mask, since the thread that calls may be pinned to one core. */
static core_mask process_cores(void) {
    core_mask mask = {0};
    sched_getaffinity(getpid(), sizeof mask, mask.sets);
    return mask;
}

int frag_usable_cores(void) {
    core_mask mask = process_cores();
    int cores = CPU_COUNT_S(sizeof mask, mask.sets), quota = frag_cgroup_cores("");
    return cores < quota ? cores : quota;
}

int frag_current_core(void) { return sched_getcpu(); }

void frag_keep_off_core(const frag_thread *thread, int core) {
    core_mask mask = process_cores();
    if (core != FRAG_NO_CORE) CPU_CLR_S((size_t)core, sizeof mask, mask.sets);
    pthread_setaffinity_np(thread->id, sizeof mask, mask.sets);
}
#else
int frag_usable_cores(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }
int frag_current_core(void) { return FRAG_NO_CORE; }
void frag_keep_off_core(const frag_thread *thread, int core) { (void)thread, (void)core; }
#endif
