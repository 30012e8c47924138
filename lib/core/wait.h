/* Waiting for another process, for as long as the caller is willing to. No signal need come with a
 * request to stop, so these look again and again. After one they fail with errno ECANCELED. */
#ifndef FRAG_CORE_WAIT_H
#define FRAG_CORE_WAIT_H

#include <softfrag/descriptor.h>

static inline bool frag_is_stopped(frag_stop stop) {
    return stop.requested && stop.requested(stop.user);
}

/* Sleeps for a few milliseconds. */
bool frag_wait_briefly(frag_stop stop);

/* Each returns once a read or a write would not block. */
bool frag_wait_for_data(int file, frag_stop stop);
bool frag_wait_for_room(int file, frag_stop stop);

#endif
