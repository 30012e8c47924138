#include "system/posix/native.h"

#include "system/clock.h"

#include <poll.h>
#include <time.h>

/* Apple's CLOCK_MONOTONIC counts whole microseconds, which is coarse for the pool's waits. */
#ifdef __APPLE__
#define STEADY_CLOCK CLOCK_UPTIME_RAW
#else
#define STEADY_CLOCK CLOCK_MONOTONIC
#endif

double frag_seconds(void) {
    struct timespec now;
    clock_gettime(STEADY_CLOCK, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void frag_sleep(int milliseconds) { poll(NULL, 0, milliseconds); }
