/* One run of ffmpeg: starting it, feeding it, and finding out whether it did its work. */
#ifndef FRAG_IMAGE_WRITE_FFMPEG_H
#define FRAG_IMAGE_WRITE_FFMPEG_H

#include "image/write/output.h"
#include "system/process.h"

/* Every command starts with these words, which make ffmpeg log its errors and its progress. */
#define FRAG_FFMPEG "ffmpeg -nostdin -loglevel error -progress pipe:2"

/* All zeros is a run that has not started. */
typedef struct frag_ffmpeg {
    frag_process process;
    const frag_output *output; /* its standard output, which also names and cancels the run */
} frag_ffmpeg;

frag_status frag_ffmpeg_start(frag_ffmpeg *run, char *const words[], const frag_output *output,
                              frag_error *error);

frag_status frag_ffmpeg_feed(frag_ffmpeg *run, const void *data, size_t size, frag_error *error);

/* Ends the input and waits. A failure's message has ffmpeg's own words. */
frag_status frag_ffmpeg_finish(frag_ffmpeg *run, frag_error *error);

/* Kills ffmpeg if it still runs. Call this last, also after a failure. */
void frag_ffmpeg_release(frag_ffmpeg *run);

#endif
