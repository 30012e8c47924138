/* Asking ffmpeg what a file holds. There is no need for ffprobe, which some installations lack. */
#ifndef FRAG_MEDIA_FFMPEG_PROBE_H
#define FRAG_MEDIA_FFMPEG_PROBE_H

#include "media/ffmpeg/container.h"
#include "media/ffmpeg/run.h"
#include "media/planes/planes.h"

/* Times are in seconds, as the file counts them. */
typedef struct frag_probe {
    char name[FRAG_MAX_PATH]; /* as the user gave it */
    char path[FRAG_MAX_PATH]; /* absolute */
    const frag_container *container;
    double start;  /* of the earliest stream, from which ffmpeg counts a seek */
    double origin; /* of the first picture, or else `start` */

    bool has_picture, still;
    frag_planes planes;  /* as it is best decoded: upright, and with square pixels */
    char format[32];     /* ffmpeg's name for that */
    const char *decoder; /* options that go before the input */
    double fps;
    double duration, last_picture; /* from the origin */

    char sound_codec[32]; /* empty if there is no sound */
    bool mono;
    double sound_duration; /* from the origin */
} frag_probe;

/* `in` is a regular file, at its start. A cut one is refused. */
frag_status frag_probe_file(frag_probe *probe, frag_istream *in, const frag_container *container,
                            frag_error *error);

/* Fills in the planes and the format from the log of a showinfo filter. False if it saw no frame.
 */
bool frag_probe_picture(frag_probe *probe, const frag_ffmpeg *run);

/* ffmpeg reads times such as "1500us". */
static inline long long frag_microseconds(double seconds) {
    return (long long)(seconds * 1e6 + (seconds < 0 ? -0.5 : 0.5));
}

#endif
