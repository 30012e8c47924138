/* One run of ffmpeg: its command, feeding it, and finding out whether it did its work. */
#ifndef FRAG_MEDIA_FFMPEG_RUN_H
#define FRAG_MEDIA_FFMPEG_RUN_H

#include "core/error.h"
#include "media/istream.h"
#include "system/process.h"

enum { FRAG_LOG_LINE = 1024 };

/* All zeros is a run that has not begun. */
typedef struct frag_ffmpeg {
    const char *name; /* of the user's file, for messages */
    frag_stop stop;
    bool verbose; /* the log describes the streams, besides giving errors */
    frag_process process;
    frag_istream out; /* its standard output, unless that goes elsewhere */

    char *words[128];
    int count;
    char text[2 * FRAG_MAX_PATH + 2048];
    size_t used; /* more than all of `text` if the command is too long */
} frag_ffmpeg;

/* Begins a command. */
void frag_ffmpeg_begin(frag_ffmpeg *run, const char *name, frag_stop stop, bool verbose);

/* Adds words of our own, which are split at spaces. */
FRAG_PRINTF(2) void frag_ffmpeg_add(frag_ffmpeg *run, const char *format, ...);

/* Adds a path as one word that cannot be taken for an option, a protocol or an address. */
void frag_ffmpeg_add_path(frag_ffmpeg *run, const char *path);

/* Adds an input that ffmpeg may read only with these demuxers, as "mp3,aac". None of ours opens
 * other files, as playlists do. */
void frag_ffmpeg_add_input(frag_ffmpeg *run, const char *path, const char *demuxers);

/* Its standard output is `output`, or run->out for NULL. */
frag_status frag_ffmpeg_start(frag_ffmpeg *run, const frag_handle *output, frag_error *error);

frag_status frag_ffmpeg_feed(frag_ffmpeg *run, const frag_piece pieces[], int count,
                             frag_error *error);

/* Ends the input and waits. A failure's message has ffmpeg's own words. */
frag_status frag_ffmpeg_finish(frag_ffmpeg *run, frag_error *error);

/* The next line of its output, without the line's end. False after the last. */
bool frag_ffmpeg_read_line(frag_ffmpeg *run, char line[FRAG_LOG_LINE]);

/* Once it has ended: the first line of the log that has these words, from them on; or NULL. */
const char *frag_ffmpeg_find(const frag_ffmpeg *run, const char *words, char line[FRAG_LOG_LINE]);

/* Kills ffmpeg if it still runs. Call this last, also after a failure. */
void frag_ffmpeg_release(frag_ffmpeg *run);

#endif
