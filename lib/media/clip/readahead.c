#include "media/clip/readahead.h"

#include "core/cpu.h"

#include <stdlib.h>

enum { STACK_SIZE = 1 << 20 };

/* The reading thread polls the caller's stop while it waits for bytes, so the caller can sleep. */
static bool should_stop(void *user) {
    frag_readahead *ahead = user;
    frag_mutex_lock(&ahead->lock);
    const bool stops = ahead->quitting || frag_is_stopped(ahead->stop);
    frag_mutex_unlock(&ahead->lock);
    return stops;
}

void frag_readahead_start(frag_readahead *ahead, frag_source *source) {
    *ahead = (frag_readahead){source, .lock = FRAG_MUTEX_INIT, .changed = FRAG_CONDITION_INIT};
    source->in.stop = (frag_stop){should_stop, ahead};
}

/* Called with the lock held, which it lets go of meanwhile. */
static void read_one(frag_readahead *ahead) {
    frag_source_frame *frame = &ahead->frames[(ahead->first + ahead->count) % FRAG_FRAMES_AHEAD];
    frag_mutex_unlock(&ahead->lock);
    const frag_status status = ahead->source->read(ahead->source, frame, &ahead->error);
    frag_mutex_lock(&ahead->lock);
    ahead->status = status;
    ahead->over = status != FRAG_OK || frame->start == frame->end;
    ahead->count += !ahead->over;
    frag_condition_broadcast(&ahead->changed);
}

static void keep_reading(void *context) {
    frag_readahead *ahead = context;
    frag_floats_enter();
    frag_mutex_lock(&ahead->lock);
    while (!ahead->quitting && !ahead->over)
        if (ahead->count < FRAG_FRAMES_AHEAD)
            read_one(ahead);
        else
            frag_condition_wait(&ahead->changed, &ahead->lock);
    frag_mutex_unlock(&ahead->lock);
}

frag_status frag_readahead_next(frag_readahead *ahead, frag_source_frame *frame, bool eager,
                                bool *found, frag_stop stop, frag_error *error) {
    if (eager && !ahead->running) {
        ahead->thread = (frag_thread){keep_reading, .context = ahead};
        ahead->running = frag_thread_start(&ahead->thread, STACK_SIZE);
    }
    frag_mutex_lock(&ahead->lock);
    ahead->stop = stop;
    while (!ahead->count && !ahead->over)
        if (ahead->running)
            frag_condition_wait(&ahead->changed, &ahead->lock);
        else
            read_one(ahead);
    ahead->stop = (frag_stop){0};
    const frag_status status = ahead->count ? FRAG_OK : ahead->status;
    if (status != FRAG_OK && error) *error = ahead->error;
    if ((*found = ahead->count > 0)) {
        const frag_source_frame next = ahead->frames[ahead->first];
        ahead->frames[ahead->first] = *frame;
        *frame = next;
        ahead->first = (ahead->first + 1) % FRAG_FRAMES_AHEAD;
        ahead->count--;
        frag_condition_broadcast(&ahead->changed);
    }
    frag_mutex_unlock(&ahead->lock);
    return status;
}

static void end_thread(frag_readahead *ahead) {
    if (!ahead->running) return;
    frag_mutex_lock(&ahead->lock);
    ahead->quitting = true;
    frag_condition_broadcast(&ahead->changed);
    frag_mutex_unlock(&ahead->lock);
    frag_thread_join(&ahead->thread);
    ahead->running = ahead->quitting = false;
}

frag_status frag_readahead_seek(frag_readahead *ahead, double position, frag_stop stop,
                                frag_error *error) {
    end_thread(ahead);
    ahead->count = 0;
    ahead->over = false;
    ahead->stop = stop;
    const frag_status status = ahead->source->seek(ahead->source, position, error);
    ahead->stop = (frag_stop){0};
    return status;
}

void frag_source_frame_free(frag_source_frame *frame) {
    free(frame->planes);
    frag_texture_free(&frame->texture);
}

void frag_readahead_end(frag_readahead *ahead) {
    end_thread(ahead);
    ahead->source->in.stop = (frag_stop){0};
    for (int i = 0; i < FRAG_FRAMES_AHEAD; i++) frag_source_frame_free(&ahead->frames[i]);
    frag_mutex_destroy(&ahead->lock);
    frag_condition_destroy(&ahead->changed);
}
