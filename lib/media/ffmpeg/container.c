#include "media/ffmpeg/container.h"

#include "core/util.h"
#include "image/read/decoder.h"

static bool has(frag_cursor in, size_t offset, const char *bytes) {
    return frag_cursor_take(&in, offset) && frag_cursor_match(&in, bytes, strlen(bytes));
}

/* Some cameras append data that is no box, so only those that hold the movie count. */
static bool has_whole_boxes(frag_inflow *in) {
    bool indexed = false;
    for (frag_cursor box; box = frag_inflow_peek(in, 16), frag_cursor_left(&box) == 16;) {
        uint64_t size = frag_load_be32(box.at);
        if (size == 1) size = frag_load_be64(box.at + 8);
        indexed |= has(box, 4, "moov");
        bool matters = has(box, 4, "moov") || has(box, 4, "mdat") || has(box, 4, "moof");
        if (size < 8) break;
        if (size > in->size - in->position) return indexed && !matters;
        frag_inflow_skip(in, size);
    }
    return indexed;
}

/* One that was written to a pipe has no size. */
static bool has_whole_riff(frag_inflow *in) {
    uint32_t size = frag_load_le32(frag_inflow_peek(in, 8).at + 4);
    return size >= INT32_MAX || size <= in->size;
}

static bool skip_palette(frag_inflow *in, int flags) {
    return flags >= 0 && (!(flags & 0x80) || frag_inflow_skip(in, 6U << (flags & 7)));
}

/* Many GIFs lack their closing byte, so the file may end between any two blocks. */
static bool has_whole_blocks(frag_inflow *in) {
    if (!frag_inflow_skip(in, 10)) return false;
    const int flags = frag_inflow_byte(in);
    if (!frag_inflow_skip(in, 2) || !skip_palette(in, flags)) return false;
    for (int kind, size; (kind = frag_inflow_byte(in)) == ',' || kind == '!';) {
        if (kind == ',' && !(frag_inflow_skip(in, 8) && skip_palette(in, frag_inflow_byte(in))))
            return false;
        frag_inflow_byte(in);
        while ((size = frag_inflow_byte(in)) > 0) frag_inflow_skip(in, (uint64_t)size);
        if (size < 0) return false;
    }
    return true;
}

#define MOVIE \
    { "mov", .indexed = true, .is_whole = has_whole_boxes }
#define MPEG_SOUND \
    { "mp3,aac,flac", .sound_only = true }

static const struct {
    size_t offset;
    const char *bytes;
    frag_container container;
} known[] = {
    {4, "ftypM4A", {"mov", .sound_only = true, .is_whole = has_whole_boxes}},
    {4, "ftyp", MOVIE},
    {4, "moov", MOVIE},
    {4, "mdat", MOVIE},
    {4, "wide", MOVIE},
    {4, "free", MOVIE},
    {0, "\x1a\x45\xdf\xa3", {"matroska", .indexed = true}},
    {0, "GIF8", {"gif", .is_whole = has_whole_blocks}},
    {8, "AVI ", {"avi", .is_whole = has_whole_riff}},
    {0, "OggS", {.demuxers = "ogg"}},
    {0, "FLV\1", {.demuxers = "flv"}},
    {0, "DKIF", {.demuxers = "ivf"}},
    {0, "nut/multimedia", {.demuxers = "nut"}},
    {0, "\x30\x26\xb2\x75\x8e\x66", {.demuxers = "asf"}},
    {0, "\x06\x0e\x2b\x34\x02\x05", {.demuxers = "mxf"}},
    {8, "WAVE", {"wav", .sound_only = true, .is_whole = has_whole_riff}},
    {8, "AIF", {"aiff", .sound_only = true}},
    {0, "caff", {"caf", .sound_only = true}},
    {0, "fLaC", {"flac", .sound_only = true}},
    {0, "ID3", MPEG_SOUND},
};

/* Its packets of 188 bytes start with 'G', after a time stamp in a camcorder's. */
static bool is_transport_stream(frag_cursor start, size_t stamp) {
    for (size_t packet = 0; packet < 4; packet++)
        if (!has(start, stamp + packet * (188 + stamp), "G")) return false;
    return true;
}

/* MP4's boxes also hold still pictures, which ffmpeg gives as loose tiles. A comment in a Netpbm
 * file could spell any signature. */
static bool is_still(frag_cursor start) {
    return frag_find_decoder(start) == frag_pnm_decode || has(start, 4, "ftypavif") ||
           has(start, 4, "ftyphei") || has(start, 4, "ftypmif1");
}

const frag_container *frag_container_of(frag_inflow *in) {
    static const frag_container transport = {.demuxers = "mpegts"}, program = {.demuxers = "mpeg"},
                                frames = MPEG_SOUND;
    frag_cursor start = frag_inflow_peek(in, 1024);
    if (frag_cursor_left(&start) < 12 || is_still(start)) return NULL;
    for (int i = 0; i < FRAG_COUNT(known); i++)
        if (has(start, known[i].offset, known[i].bytes)) return &known[i].container;
    if (is_transport_stream(start, 0) || is_transport_stream(start, 4)) return &transport;
    if (frag_load_be32(start.at) == 0x1ba) return &program;
    const int sync = frag_load_be16(start.at); /* of MP3 or AAC, but not UTF-16's mark */
    return sync >= 0xffe0 && sync < 0xfffe ? &frames : NULL;
}
