/* Starting another program. */
#ifndef FRAG_CORE_SPAWN_H
#define FRAG_CORE_SPAWN_H

#include <sys/types.h>

/* Runs words[0] from PATH, without a shell, with `files` as its descriptors 0 to count - 1. Returns
 * the process, or -1 with errno set. */
pid_t frag_spawn(char *const words[], const int files[], int count);

#endif
