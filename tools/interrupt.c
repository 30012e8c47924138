#include "command.h"

static double time_limit, deadline;

static bool must_stop(void *user) {
    (void)user;
    return caught_interrupt() || (deadline > 0 && frag_seconds() >= deadline);
}

frag_stop run_stop(void) { return (frag_stop){must_stop, NULL}; }

frag_status check_stop(frag_error *error) {
    return must_stop(NULL) ? frag_fail(error, FRAG_ERROR_CANCELLED, "cancelled") : FRAG_OK;
}

void set_time_limit(double seconds) {
    time_limit = seconds;
    deadline = seconds > 0 ? frag_seconds() + seconds : 0;
}

frag_status end_time_limit(frag_status status, const char *name, frag_error *error) {
    deadline = 0;
    if (status != FRAG_ERROR_CANCELLED || caught_interrupt()) return status;
    return frag_fail(error, FRAG_ERROR_TIMEOUT, "%s took longer than --timeout %g", name,
                     time_limit);
}

frag_stop catch_interrupts(void) {
    trap_interrupts();
    return run_stop();
}
