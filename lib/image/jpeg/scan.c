/* A scan's coded data: its escapes, its restart markers, and the order of its blocks. */
#include "image/jpeg/jpeg.h"

#include "core/util.h"

/* Fills the window from `out` on, or up to the next marker. FF 00 stands for FF, and undoing that
 * apart, at memchr's speed, leaves the bit reader with no branch. A marker is sure to come, as the
 * segments after this scan have been found. */
static void fill_window(jpeg_scan *scan, uint8_t *out) {
    frag_cursor *in = &scan->in;
    bool at_marker = false;
    for (size_t room; !at_marker && (room = (size_t)(scan->window + JPEG_WINDOW - out)) > 0;) {
        if (room > frag_cursor_left(in)) room = frag_cursor_left(in);
        const uint8_t *escape = memchr(in->at, 0xff, room);
        size_t size = escape ? (size_t)(escape - in->at) : room;
        memcpy(out, in->at, size);
        out += size, in->at += size;
        if (!escape) break;
        at_marker = !FRAG_CURSOR_MATCH(in, "\xff\0");
        if (!at_marker) *out++ = 0xff;
    }
    scan->end = out;
    scan->limit = at_marker ? out : out - JPEG_BLOCK_BYTES;
}

static const uint8_t *next_whole_byte(const jpeg_scan *scan) {
    return scan->bits.next - scan->bits.count / 8;
}

static frag_status slide_window(jpeg_scan *scan, frag_error *error) {
    if (scan->limit == scan->end)
        return frag_fail_damaged(error, "its coded data ends before the picture does");
    size_t kept = (size_t)(scan->end - next_whole_byte(scan));
    memmove(scan->window, next_whole_byte(scan), kept);
    scan->bits.next = scan->window + scan->bits.count / 8;
    fill_window(scan, scan->window + kept);
    return FRAG_OK;
}

/* A restart interval runs from one marker to the next, and depends on no other. */
static void start_interval(jpeg_scan *scan) {
    fill_window(scan, scan->window);
    scan->bits = (jpeg_bits){.next = scan->window};
    jpeg_refill(&scan->bits);
    scan->mcus_left = scan->restart_interval ? scan->restart_interval : INT32_MAX;
    scan->empty_blocks = 0;
    for (int i = 0; i < scan->count; i++) scan->parts[i].last_dc = 0;
}

/* JPEG has no checksum, but damage mostly leaves the decoder out of step, with data to spare.
 * Cameras leave a few bytes too, or pad with zeros. */
static frag_status end_interval(jpeg_scan *scan, frag_error *error) {
    enum { SPARE_BYTES = 4 };
    for (const uint8_t *at = next_whole_byte(scan) + SPARE_BYTES;; at = scan->window) {
        for (; at < scan->end; at++)
            if (*at) return frag_fail_damaged(error, "some of its coded data belongs to no block");
        if (scan->limit == scan->end) return FRAG_OK;
        fill_window(scan, scan->window);
    }
}

static frag_status restart(jpeg_scan *scan, frag_error *error) {
    int marker;
    FRAG_TRY(end_interval(scan, error));
    FRAG_TRY(frag_jpeg_next_marker(&scan->in, &marker, error));
    if (marker != JPEG_RST0 + scan->restarts++ % 8)
        return frag_fail_damaged(error, "restart marker %d is missing", scan->restarts);
    start_interval(scan);
    return FRAG_OK;
}

/* `row` counts within the MCU row. */
static inline frag_status decode_block(jpeg_scan *scan, jpeg_block_decoder *decode, jpeg_part *part,
                                       int row, int column, frag_error *error) {
    const jpeg_component *component = part->component;
    uint64_t *nonzero = component->nonzero + row * component->groups * JPEG_GROUP + column;
    bool valid = decode(scan, part, jpeg_block(component, row, column), nonzero);
    if (next_whole_byte(scan) > scan->limit) FRAG_TRY(slide_window(scan, error));
    return valid ? FRAG_OK : frag_fail_damaged(error, "its coded data makes an impossible block");
}

static inline frag_status decode_mcu(jpeg_scan *scan, jpeg_block_decoder *decode, int row,
                                     int column, frag_error *error) {
    if (scan->count == 1) return decode_block(scan, decode, scan->parts, row, column, error);
    for (jpeg_part *part = scan->parts; part < scan->parts + scan->count; part++) {
        int rows = part->component->mcu_rows, columns = part->component->mcu_columns;
        for (int y = 0; y < rows; y++)
            for (int x = column * columns; x < (column + 1) * columns; x++)
                FRAG_TRY(decode_block(scan, decode, part, y, x, error));
    }
    return FRAG_OK;
}

/* An encoder fills its last byte with ones. */
static bool is_at_padding(const jpeg_scan *scan) {
    int count = (int)scan->bits.count % 8;
    return jpeg_top_bits(~scan->bits.bits, count) == 0;
}

/* Whether the rest of a sequential scan is whole MCUs. It decodes them over the first one. */
static bool continues_to_marker(jpeg_scan *scan, jpeg_block_decoder *decode) {
    while (scan->limit != scan->end || next_whole_byte(scan) != scan->end || !is_at_padding(scan))
        if (decode_mcu(scan, decode, 0, 0, NULL) != FRAG_OK) return false;
    return true;
}

/* Some cameras put data of their own between the last scan and the end marker. A decoder that
 * damage has put out of step seldom stops at padding, and what it leaves is more of the scan. */
static bool may_precede_camera_data(const jpeg *file, jpeg_scan *scan) {
    if (scan != file->scans[file->scan_count - 1] || !is_at_padding(scan)) return false;
    if (file->progressive)
        return true; /* its blocks cannot be decoded without the earlier scans' */
    const jpeg_scan at_end = *scan;
    bool continues = continues_to_marker(scan, frag_jpeg_block_decoder(file, scan));
    *scan = at_end;
    return !continues;
}

frag_status frag_jpeg_end_scan(const jpeg *file, jpeg_scan *scan, frag_error *error) {
    return may_precede_camera_data(file, scan) ? FRAG_OK : end_interval(scan, error);
}

frag_status frag_jpeg_decode_row(const jpeg *file, jpeg_scan *scan, int mcu_row,
                                 frag_error *error) {
    int across = file->mcus_across, down = 1;
    if (scan->count == 1) { /* each block is then an MCU, and none lies outside the picture */
        const jpeg_component *only = scan->parts[0].component;
        across = frag_div_up(only->width, 8);
        down =
            frag_int_min(only->mcu_rows, frag_div_up(only->height, 8) - mcu_row * only->mcu_rows);
    }
    jpeg_block_decoder *decode = frag_jpeg_block_decoder(file, scan);
    if (mcu_row == 0) start_interval(scan);
    for (int row = 0; row < down; row++) {
        for (int column = 0; column < across; column++, scan->mcus_left--) {
            if (scan->mcus_left == 0) FRAG_TRY(restart(scan, error));
            FRAG_TRY(decode_mcu(scan, decode, row, column, error));
        }
    }
    return FRAG_OK;
}
