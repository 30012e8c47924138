#include "system/posix/native.h"

#include "system/command/startup.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int caught;

void start_command(int *argc, char ***argv) {
    (void)argc, (void)argv;
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error like any other */
    signal(SIGCHLD, SIG_DFL); /* a parent may have ignored it, which discards ffmpeg's status */
}

static void note_signal(int number) { caught = number; }

void trap_interrupts(void) {
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, 0}; *number;
         number++) {
        /* No SA_RESTART, so a blocked write returns. What nohup ignores stays ignored. */
        struct sigaction before, action = {.sa_handler = note_signal};
        if (sigaction(*number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(*number, &action, NULL);
    }
}

int caught_interrupt(void) { return caught; }

void end_command(void) {
    if (!caught) return;
    signal(caught, SIG_DFL);
    raise(caught);
}
