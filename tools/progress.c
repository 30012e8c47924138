#include "progress.h"

#include "command.h"
#include "system/command/console.h"

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

progress progress_begin(int frames, int rows_per_frame) {
    double now = frag_seconds();
    return (progress){is_console(stderr), false, frames, rows_per_frame, 0, now, now + 0.5, NULL};
}

static void show(progress *meter) {
    double now = frag_seconds();
    if (now < meter->next_update) return;
    meter->next_update = now + 0.2;
    meter->shown = true;
    double frames_done = (double)meter->rows_done / meter->rows_per_frame;
    if (meter->frames == 0) {
        fprintf(stderr, ERASE_LINE "%d frames", (int)frames_done);
        return;
    }
    double share = frames_done / meter->frames;
    long left = (long)((now - meter->started) * (1 - share) / share) + 1;
    fprintf(stderr, ERASE_LINE "%3d%%  %d of %d frames  %ld:%02ld left", (int)(share * 100),
            (int)frames_done, meter->frames, left / 60, left % 60);
}

static frag_status encode_band(void *user, const frag_band *band, frag_error *error) {
    const frag_sink *inner = ((const progress *)user)->inner;
    return inner->encode ? inner->encode(inner->user, band, error) : FRAG_OK;
}

static frag_status write_band(void *user, const frag_band *band, frag_error *error) {
    progress *meter = user;
    meter->rows_done += band->image.height;
    if (meter->enabled) show(meter);
    return meter->inner->write(meter->inner->user, band, error);
}

frag_sink progress_sink(progress *meter, const frag_sink *inner) {
    meter->inner = inner;
    frag_sink outer = *inner;
    outer.encode = encode_band;
    outer.write = write_band;
    outer.user = meter;
    return outer;
}

void progress_end(const progress *meter) {
    if (meter->shown) fputs(ERASE_LINE, stderr);
}
