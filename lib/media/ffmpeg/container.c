#include "media/ffmpeg/container.h"

#include "core/util.h"
#include "image/read/decoder.h"

#define MOVIE \
    { "mov", .indexed = true, .is_whole = frag_mp4_is_whole }
#define MPEG_SOUND \
    { "mp3,aac,flac", .sound_only = true }

static const struct {
    size_t offset;
    const char *bytes;
    frag_container container;
} known[] = {
    {4, "ftypM4A", {"mov", .sound_only = true, .is_whole = frag_mp4_is_whole}},
    {4, "ftyp", MOVIE},
    {4, "moov", MOVIE},
    {4, "mdat", MOVIE},
    {4, "wide", MOVIE},
    {4, "free", MOVIE},
    {0, "\x1a\x45\xdf\xa3", {"matroska", .indexed = true}},
    {0, "GIF8", {"gif", .is_whole = frag_gif_is_whole}},
    {8, "AVI ", {"avi", .is_whole = frag_riff_is_whole}},
    {0, "OggS", {"ogg", .is_whole = frag_ogg_is_whole}},
    {0, "FLV\1", {"flv", .is_whole = frag_flv_is_whole}},
    {0, "DKIF", {.demuxers = "ivf"}},
    {0, "nut/multimedia", {.demuxers = "nut"}},
    {0, "\x30\x26\xb2\x75\x8e\x66", {"asf", .is_whole = frag_asf_is_whole}},
    {0, "\x06\x0e\x2b\x34\x02\x05", {"mxf", .is_whole = frag_mxf_is_whole}},
    {8, "WAVE", {"wav", .sound_only = true, .is_whole = frag_riff_is_whole}},
    {8, "AIF", {"aiff", .sound_only = true, .declares_length = true}},
    {0, "caff", {"caf", .sound_only = true}},
    {0, "fLaC", {"flac", .sound_only = true, .declares_length = true}},
    {0, "ID3", MPEG_SOUND},
};

/* MP4's boxes also hold still pictures, which ffmpeg gives as loose tiles. A comment in a Netpbm
 * file could spell any signature. */
static bool is_still(frag_cursor start) {
    return frag_find_decoder(start) == frag_pnm_decode || frag_has_bytes(start, 4, "ftypavif") ||
           frag_has_bytes(start, 4, "ftyphei") || frag_has_bytes(start, 4, "ftypmif1");
}

const frag_container *frag_container_of(frag_istream *in) {
    static const frag_container transport = {"mpegts", .is_whole = frag_mpeg_ts_is_whole};
    static const frag_container program = {"mpeg", .is_whole = frag_mpeg_ps_is_whole};
    static const frag_container frames = MPEG_SOUND;
    frag_cursor start = frag_istream_peek(in, 1024);
    if (frag_cursor_left(&start) < 12 || is_still(start)) return NULL;
    for (int i = 0; i < FRAG_COUNT(known); i++)
        if (frag_has_bytes(start, known[i].offset, known[i].bytes)) return &known[i].container;
    if (frag_mpeg_ts_packet_size(start)) return &transport;
    if (frag_load_be32(start.at) == 0x1ba) return &program;
    const int sync = frag_load_be16(start.at); /* of MP3 or AAC, but not UTF-16's mark */
    return sync >= 0xffe0 && sync < 0xfffe ? &frames : NULL;
}
