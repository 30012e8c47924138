/* Finding out whether a file has been cut short, where ffmpeg would take it for a shorter one. */
#ifndef FRAG_MEDIA_FFMPEG_TRUNCATION_H
#define FRAG_MEDIA_FFMPEG_TRUNCATION_H

#include "media/istream.h"

/* Reads a seekable file of its format from the start. */
typedef bool frag_truncation_check(frag_istream *in);

frag_truncation_check frag_mp4_is_whole, frag_riff_is_whole, frag_gif_is_whole, frag_ogg_is_whole,
    frag_flv_is_whole, frag_mpeg_ps_is_whole, frag_mpeg_ts_is_whole, frag_asf_is_whole,
    frag_mxf_is_whole;

static inline bool frag_has_bytes(frag_cursor in, size_t offset, const char *bytes) {
    return frag_cursor_take(&in, offset) && frag_cursor_match(&in, bytes, strlen(bytes));
}

enum { FRAG_TS_PACKET = 188 };

/* A transport stream's packets start with 'G', in a camcorder's after a time stamp of four bytes.
 * Returns their size with that stamp, or 0 for any other file. */
size_t frag_mpeg_ts_packet_size(frag_cursor start);

#endif
