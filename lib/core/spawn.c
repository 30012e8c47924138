#define _GNU_SOURCE /* for sched_setaffinity and environ */
#include "core/spawn.h"

#include <errno.h>
#include <sched.h>
#include <spawn.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

/* With OMP_PROC_BIND, OpenMP binds this thread to one of its places, and a child would inherit
 * that. This frees the thread to use all of them, and returns the cores that it had. */
static cpu_set_t unbind_thread(void) {
    cpu_set_t bound = {0};
    sched_getaffinity(0, sizeof bound, &bound);
    cpu_set_t all = bound;
#ifdef _OPENMP
    for (int place = 0; place < omp_get_num_places(); place++) {
        int cores[CPU_SETSIZE], count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE) continue;
        omp_get_place_proc_ids(place, cores);
        for (int i = 0; i < count; i++) CPU_SET((size_t)cores[i], &all);
    }
#endif
    sched_setaffinity(0, sizeof all, &all);
    return bound;
}

pid_t frag_spawn(char *const words[], const int files[], int count) {
    posix_spawn_file_actions_t actions;
    if ((errno = posix_spawn_file_actions_init(&actions))) return -1;
    int cause = 0;
    for (int i = 0; i < count && !cause; i++)
        cause = posix_spawn_file_actions_adddup2(&actions, files[i], i);
    pid_t process = -1;
    cpu_set_t bound = unbind_thread();
    if (!cause) cause = posix_spawnp(&process, words[0], &actions, NULL, words, environ);
    sched_setaffinity(0, sizeof bound, &bound);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause ? -1 : process;
}
