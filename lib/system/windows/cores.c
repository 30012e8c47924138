#include "system/windows/native.h"

#include "system/cores.h"

/* A mask covers one group of up to 64 cores. A process that is not held to part of a group may use
 * all groups. */
int frag_usable_cores(void) {
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    if (own && own != all) return __builtin_popcountll(own);
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

/* Windows wakes a thread on an idle core by itself. */
int frag_current_core(void) { return FRAG_NO_CORE; }
void frag_keep_off_core(const frag_thread *thread, int core) { (void)thread, (void)core; }
