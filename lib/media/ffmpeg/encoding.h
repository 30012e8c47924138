/* ffmpeg's command for each format that it writes. */
#ifndef FRAG_MEDIA_FFMPEG_ENCODING_H
#define FRAG_MEDIA_FFMPEG_ENCODING_H

#include "image/write/output.h"
#include "media/ffmpeg/run.h"
#include "media/planes/planes.h"

/* All zeros is one that has not started. */
typedef struct frag_encoding {
    frag_ffmpeg run;
    char folder[FRAG_MAX_PATH], wav[FRAG_MAX_PATH]; /* temporary, or empty */
} frag_encoding;

/* In these two the options have their defaults filled in. Starting again releases the last run. */
frag_planes frag_planes_to_encode(const frag_write_options *options);
frag_status frag_encoding_start(frag_encoding *encoding, const frag_write_options *options,
                                const frag_output *output, frag_error *error);

void frag_encoding_release(frag_encoding *encoding);

/* From soundtrack.c: adds the sound as the command's second input, and its encoder's options. */
frag_status frag_encoding_add_sound(frag_encoding *encoding, const frag_write_options *options,
                                    frag_error *error);

/* From h264.c: libx264, or else another encoder that works on this machine. */
frag_status frag_find_h264_encoder(const char **encoder, bool deep, const char *name,
                                   frag_stop stop, frag_error *error);

#endif
