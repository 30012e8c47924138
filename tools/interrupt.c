#include "command.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int caught;
static double deadline;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void note_signal(int number) { caught = number; }

static bool must_stop(void *user) {
    (void)user;
    return caught != 0 || (deadline > 0 && seconds_now() >= deadline);
}

frag_stop run_stop(void) { return (frag_stop){must_stop, NULL}; }

void set_time_limit(double seconds) { deadline = seconds > 0 ? seconds_now() + seconds : 0; }

int caught_interrupt(void) { return caught; }

frag_stop catch_interrupts(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (int i = 0; i < COUNT(numbers); i++) {
        /* No SA_RESTART, so a blocked write returns. What nohup ignores stays ignored. */
        struct sigaction before, action = {.sa_handler = note_signal};
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    return run_stop();
}
