#include "command.h"

#include "core/clock.h"
#include "core/util.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int caught;
static double deadline;

static void note_signal(int number) { caught = number; }

static bool must_stop(void *user) {
    (void)user;
    return caught != 0 || (deadline > 0 && frag_seconds() >= deadline);
}

frag_stop run_stop(void) { return (frag_stop){must_stop, NULL}; }

void set_time_limit(double seconds) { deadline = seconds > 0 ? frag_seconds() + seconds : 0; }

int caught_interrupt(void) { return caught; }

frag_stop catch_interrupts(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (int i = 0; i < FRAG_COUNT(numbers); i++) {
        /* No SA_RESTART, so a blocked write returns. What nohup ignores stays ignored. */
        struct sigaction before, action = {.sa_handler = note_signal};
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    return run_stop();
}
