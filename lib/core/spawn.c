#define _GNU_SOURCE /* for environ */
#include "core/spawn.h"

#include <errno.h>
#include <spawn.h>
#include <unistd.h>

pid_t frag_spawn(char *const words[], const int files[], int count) {
    posix_spawn_file_actions_t actions;
    if ((errno = posix_spawn_file_actions_init(&actions))) return -1;
    int cause = 0;
    for (int i = 0; i < count && !cause; i++)
        cause = posix_spawn_file_actions_adddup2(&actions, files[i], i);
    pid_t process = -1;
    if (!cause) cause = posix_spawnp(&process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause ? -1 : process;
}
