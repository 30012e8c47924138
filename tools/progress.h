/* A line of progress and time left, for long runs, on a terminal and nowhere else. */
#ifndef TOOLS_PROGRESS_H
#define TOOLS_PROGRESS_H

#include <softfrag.h>

typedef struct progress {
    bool enabled, shown;
    int frames, rows_per_frame;
    int64_t rows_done;
    double started, next_update;
    const frag_sink *inner;
} progress;

/* `frames` is 0 if their number is not known. */
progress progress_begin(int frames, int rows_per_frame);

/* A sink that counts the bands on their way to `inner`. */
frag_sink progress_sink(progress *meter, const frag_sink *inner);

/* Erases the line. */
void progress_end(const progress *meter);

#endif
