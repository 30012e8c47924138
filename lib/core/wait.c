#include "core/wait.h"

#include <errno.h>
#include <poll.h>

enum { BRIEF_MS = 5, PATIENCE_MS = 50 };

static bool may_go_on(frag_stop stop) {
    if (!frag_is_stopped(stop)) return true;
    errno = ECANCELED;
    return false;
}

bool frag_wait_briefly(frag_stop stop) {
    poll(NULL, 0, BRIEF_MS);
    return may_go_on(stop);
}

static bool wait_for(struct pollfd event, frag_stop stop) {
    while (may_go_on(stop))
        if (poll(&event, 1, PATIENCE_MS) > 0) return true;
    return false;
}

bool frag_wait_for_data(int file, frag_stop stop) {
    return wait_for((struct pollfd){.fd = file, .events = POLLIN}, stop);
}

bool frag_wait_for_room(int file, frag_stop stop) {
    return wait_for((struct pollfd){.fd = file, .events = POLLOUT}, stop);
}
