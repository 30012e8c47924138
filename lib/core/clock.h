#ifndef FRAG_CORE_CLOCK_H
#define FRAG_CORE_CLOCK_H

#include <time.h>

/* Seconds on a clock that only goes forward. */
static inline double frag_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
