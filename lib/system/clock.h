/* Time. */
#ifndef FRAG_SYSTEM_CLOCK_H
#define FRAG_SYSTEM_CLOCK_H

/* Seconds on a clock that only goes forward. */
double frag_seconds(void);

void frag_sleep(int milliseconds);

#endif
