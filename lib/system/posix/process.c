#include "system/posix/native.h"

#include "system/clock.h"
#include "system/process.h"

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron()) /* a library cannot link to the variable */

/* There is no pipe2, so another thread's child could inherit a new pipe. Our own children
 * are kept from that by the flag. */
enum { SPAWN_FLAGS = POSIX_SPAWN_CLOEXEC_DEFAULT };
static int new_pipe(int ends[2]) {
    if (pipe(ends) != 0) return -1;
    for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    return 0;
}
#else
enum { SPAWN_FLAGS = 0 };
static int new_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC); }
#endif

static bool open_pipe(frag_handle *reader, frag_handle *writer) {
    int ends[2];
    if (new_pipe(ends) != 0) return false;
#ifdef F_SETPIPE_SZ
    fcntl(ends[0], F_SETPIPE_SZ, FRAG_PIPE_SIZE);
#endif
    const bool has_reader = frag_handle_adopt(reader, ends[0]);
    return frag_handle_adopt(writer, ends[1]) && has_reader;
}

/* Returns an error number. */
static int spawn(frag_process *process, char *const words[], const int standard[3]) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause) return cause;
    /* The log goes first, as it is no handle and so may have the number 0 or 1. */
    for (int i = 2; i >= 0 && !cause; i--)
        cause = posix_spawn_file_actions_adddup2(&actions, standard[i], i);
    if (!cause && !(cause = posix_spawnattr_init(&attributes))) {
        pid_t child;
        posix_spawnattr_setflags(&attributes, SPAWN_FLAGS);
        cause = posix_spawnp(&child, words[0], &actions, &attributes, words, environ);
        if (!cause) process->native = child;
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool frag_process_start(frag_process *process, char *const words[], const frag_handle *output) {
    frag_handle its_input = {0}, its_output = {0};
    *process = (frag_process){.log = frag_tmpfile()};
    bool ready = process->log && open_pipe(&its_input, &process->input) &&
                 (output || open_pipe(&process->output, &its_output));
    int cause = errno;
    if (ready) {
        fcntl(descriptor_of(&process->input), F_SETFL, O_NONBLOCK);
        const int standard[] = {descriptor_of(&its_input),
                                descriptor_of(output ? output : &its_output), fileno(process->log)};
        cause = spawn(process, words, standard);
    }
    frag_handle_close(&its_input);
    frag_handle_close(&its_output);
    errno = cause;
    return process->native != 0;
}

frag_exit frag_process_wait(frag_process *process, frag_stop stop) {
    frag_handle_close(&process->input);
    pid_t child = (pid_t)process->native, ended = -1;
    int status;
    while (child && (ended = waitpid(child, &status, WNOHANG)) == 0) {
        if (frag_is_stopped(stop)) kill(child, SIGKILL);
        frag_sleep(2);
    }
    process->native = 0;
    if (ended < 0) return (frag_exit){.lost = true};
    if (WIFSIGNALED(status)) return (frag_exit){128 + WTERMSIG(status), .signal = WTERMSIG(status)};
    return (frag_exit){.status = WEXITSTATUS(status)};
}

void frag_process_release(frag_process *process) {
    if (process->native) kill((pid_t)process->native, SIGKILL);
    frag_process_wait(process, (frag_stop){0});
    frag_handle_close(&process->output);
    if (process->log) fclose(process->log);
    process->log = NULL;
}

unsigned long frag_process_id(void) { return (unsigned long)getpid(); }
