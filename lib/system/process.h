/* Running other programs, any number at once. */
#ifndef FRAG_SYSTEM_PROCESS_H
#define FRAG_SYSTEM_PROCESS_H

#include "system/handle.h"

/* What a pipe to or from a child holds, where it can be set. Raw video goes through them. */
enum { FRAG_PIPE_SIZE = 1 << 20 };

/* All zeros is a process that has not started. */
typedef struct frag_process {
    intptr_t native;    /* 0 once it has ended */
    frag_handle input;  /* a pipe to its standard input */
    frag_handle output; /* a pipe from its standard output, unless that goes elsewhere */
    FILE *log;          /* its standard error, to be read once it has ended: a pipe would fill up */
} frag_process;

/* Runs words[0] from PATH. No shell reads the words, which end with NULL. Its standard output is
 * `output`, or process->output for NULL. To both feed it and read from it, use a thread for each,
 * or either pipe may fill up. A failure sets errno, to ENOENT if there is no such program. */
bool frag_process_start(frag_process *process, char *const words[], const frag_handle *output);

typedef struct frag_exit {
    int status;
    int signal; /* that ended it, or 0 */
    bool lost;  /* the status is unknown: the host ignores SIGCHLD, or reaps children itself */
} frag_exit;

/* Closes its input and waits for it to end. It is killed if `stop` asks. Its output
 * stays open, with what has not been read. */
frag_exit frag_process_wait(frag_process *process, frag_stop stop);

/* Kills it if it still runs, and closes everything. Call this last, also after a failure. */
void frag_process_release(frag_process *process);

/* Of this process. */
unsigned long frag_process_id(void);

#endif
