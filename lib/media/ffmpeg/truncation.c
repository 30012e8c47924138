#include "media/ffmpeg/truncation.h"

/* Some cameras append data that is no box, so only those that hold the movie count. */
bool frag_mp4_is_whole(frag_istream *in) {
    bool indexed = false;
    for (frag_cursor box; box = frag_istream_peek(in, 16), frag_cursor_left(&box) == 16;) {
        uint64_t size = frag_load_be32(box.at);
        if (size == 1) size = frag_load_be64(box.at + 8);
        indexed |= frag_has_bytes(box, 4, "moov");
        bool matters = frag_has_bytes(box, 4, "moov") || frag_has_bytes(box, 4, "mdat") ||
                       frag_has_bytes(box, 4, "moof");
        if (size < 8) break;
        if (size > in->size - in->position) return indexed && !matters;
        frag_istream_skip(in, size);
    }
    return indexed;
}

/* A file that was written to a pipe declares the largest size, as a placeholder. */
bool frag_riff_is_whole(frag_istream *in) {
    uint32_t size = frag_load_le32(frag_istream_peek(in, 8).at + 4);
    return size >= INT32_MAX || size <= in->size;
}

static bool skip_palette(frag_istream *in, int flags) {
    return flags >= 0 && (!(flags & 0x80) || frag_istream_skip(in, 6U << (flags & 7)));
}

/* Many GIFs lack their closing byte, so the file may end between any two blocks. */
bool frag_gif_is_whole(frag_istream *in) {
    if (!frag_istream_skip(in, 10)) return false;
    const int flags = frag_istream_byte(in);
    if (!frag_istream_skip(in, 2) || !skip_palette(in, flags)) return false;
    for (int kind, size; (kind = frag_istream_byte(in)) == ',' || kind == '!';) {
        if (kind == ',' && !(frag_istream_skip(in, 8) && skip_palette(in, frag_istream_byte(in))))
            return false;
        frag_istream_byte(in);
        while ((size = frag_istream_byte(in)) > 0) frag_istream_skip(in, (uint64_t)size);
        if (size < 0) return false;
    }
    return true;
}

/* The size of the record that starts these bytes, or 0 if they start none. At the end of the file
 * the bytes are followed by zeros. */
typedef uint64_t record_size(frag_cursor header);

/* Other data, such as a tag that a player has appended, ends the walk and is no fault. */
static bool records_are_whole(frag_istream *in, record_size *size_of) {
    enum { LONGEST_HEADER = 27 + 255 }; /* Ogg's */
    for (uint64_t size;
         !frag_istream_at_end(in) && (size = size_of(frag_istream_peek(in, LONGEST_HEADER)));)
        if (size > in->size - in->position || !frag_istream_skip(in, size)) return false;
    return true;
}

/* A page's header ends with the number of its segments, and then a size for each. */
static uint64_t ogg_page_size(frag_cursor header) {
    if (!frag_has_bytes(header, 0, "OggS")) return 0;
    const size_t end = 27U + header.at[26];
    uint64_t size = end;
    for (size_t i = 27; i < end && i < frag_cursor_left(&header); i++) size += header.at[i];
    return size;
}

/* The file's header, or a tag together with the previous tag's size, which comes before it. */
static uint64_t flv_tag_size(frag_cursor header) {
    enum { AUDIO = 8, VIDEO = 9, SCRIPT = 18 };
    if (frag_has_bytes(header, 0, "FLV")) return frag_load_be32(header.at + 5);
    const int type = header.at[4];
    if (type != AUDIO && type != VIDEO && type != SCRIPT) return 0;
    return 4 + 11 + (frag_load_be32(header.at + 4) & 0xffffff);
}

/* A pack header has no length field, and is longer in MPEG-2 than in MPEG-1. */
static uint64_t mpeg_packet_size(frag_cursor header) {
    enum { PACK = 0x1ba, LAST_STREAM = 0x1ff };
    const uint32_t code = frag_load_be32(header.at);
    if (code == PACK) return header.at[4] >> 6 == 1 ? 14U + (header.at[13] & 7) : 12;
    return code > PACK && code <= LAST_STREAM ? 6 + (uint64_t)frag_load_be16(header.at + 4) : 0;
}

/* The GUIDs of the header object and the data object share these bytes. An index is optional. */
static uint64_t asf_object_size(frag_cursor header) {
    return frag_has_bytes(header, 1, "\x26\xb2\x75") ? frag_load_le64(header.at + 16) : 0;
}

/* A key of 16 bytes, a length in BER, and the value. */
static uint64_t mxf_item_size(frag_cursor header) {
    if (!frag_has_bytes(header, 0, "\x06\x0e\x2b\x34")) return 0;
    if (header.at[16] < 0x80) return 17U + header.at[16];
    const unsigned digits = header.at[16] & 0x7f;
    if (digits < 1 || digits > 8) return 0;
    return 17 + digits + (frag_load_be64(header.at + 17) >> (64 - 8 * digits));
}

bool frag_ogg_is_whole(frag_istream *in) { return records_are_whole(in, ogg_page_size); }
bool frag_flv_is_whole(frag_istream *in) { return records_are_whole(in, flv_tag_size); }
bool frag_mpeg_ps_is_whole(frag_istream *in) { return records_are_whole(in, mpeg_packet_size); }
bool frag_asf_is_whole(frag_istream *in) { return records_are_whole(in, asf_object_size); }
bool frag_mxf_is_whole(frag_istream *in) { return records_are_whole(in, mxf_item_size); }

size_t frag_mpeg_ts_packet_size(frag_cursor start) {
    for (size_t stamp = 0; stamp <= 4; stamp += 4) {
        size_t found = 0;
        while (frag_has_bytes(start, stamp + found * (stamp + FRAG_TS_PACKET), "G")) found++;
        if (found >= 4) return stamp + FRAG_TS_PACKET;
    }
    return 0;
}

/* Packets have one size, so only the last needs a look. */
bool frag_mpeg_ts_is_whole(frag_istream *in) {
    const size_t packet = frag_mpeg_ts_packet_size(frag_istream_peek(in, 1024));
    if (!packet) return false; /* reading has failed */
    frag_istream_seek(in, in->size - in->size % packet);
    return !frag_has_bytes(frag_istream_peek(in, packet), packet - FRAG_TS_PACKET, "G");
}
