#include "command.h"

static double deadline;

static bool must_stop(void *user) {
    (void)user;
    return caught_interrupt() || (deadline > 0 && frag_seconds() >= deadline);
}

frag_stop run_stop(void) { return (frag_stop){must_stop, NULL}; }

void set_time_limit(double seconds) { deadline = seconds > 0 ? frag_seconds() + seconds : 0; }

frag_stop catch_interrupts(void) {
    trap_interrupts();
    return run_stop();
}
