/* A scan's coded data: its escapes, its restart markers, and the order of its blocks. */
#include "image/jpeg/jpeg.h"

#include "core/util.h"

typedef struct walk {
    jpeg *file;
    jpeg_scan *scan;
    jpeg_block_decoder *decode;
    const uint8_t *end; /* of the stretch in file->coded */
    int mcus_left;      /* in that stretch */
    int restarts;
} walk;

/* Copies the data up to the next marker, in which FF 00 stands for FF. Doing that apart, at
 * memchr's speed, leaves the bit reader with no branch. */
static frag_status start_stretch(walk *state, frag_error *error) {
    frag_cursor *in = &state->file->in;
    uint8_t *out = state->file->coded;
    for (;;) {
        const uint8_t *escape = memchr(in->at, 0xff, frag_cursor_left(in));
        if (!escape) return frag_fail_cut(error);
        memcpy(out, in->at, (size_t)(escape - in->at));
        out += escape - in->at;
        in->at = escape;
        if (!FRAG_CURSOR_MATCH(in, "\xff\0")) break;
        *out++ = 0xff;
    }
    if (frag_cursor_left(in) < 2) return frag_fail_cut(error);
    state->end = out;
    state->mcus_left = state->file->restart_interval ? state->file->restart_interval : INT32_MAX;

    jpeg_scan *scan = state->scan;
    scan->bits = (jpeg_bits){.next = state->file->coded};
    jpeg_refill(&scan->bits);
    scan->empty_blocks = 0;
    for (int i = 0; i < scan->count; i++) scan->parts[i].last_dc = 0;
    return FRAG_OK;
}

static const uint8_t *next_whole_byte(const walk *state) {
    return state->scan->bits.next - state->scan->bits.count / 8;
}

/* JPEG has no checksum, but damage mostly leaves the decoder out of step, with data to spare.
 * Cameras leave a few bytes too, or pad with zeros. */
static frag_status end_stretch(const walk *state, frag_error *error) {
    enum { SPARE_BYTES = 4 };
    const uint8_t *at = next_whole_byte(state), *end = state->end;
    while (end > at && end[-1] == 0) end--;
    if (end - at <= SPARE_BYTES) return FRAG_OK;
    return frag_fail_damaged(error, "%td bytes of its coded data belong to no block", end - at);
}

static frag_status restart(walk *state, frag_error *error) {
    int marker;
    FRAG_TRY(end_stretch(state, error));
    FRAG_TRY(frag_jpeg_next_marker(&state->file->in, &marker, error));
    if (marker != JPEG_RST0 + state->restarts++ % 8)
        return frag_fail_damaged(error, "restart marker %d is missing", state->restarts);
    return start_stretch(state, error);
}

static inline frag_status decode_block(walk *state, jpeg_part *part, int row, int column,
                                       frag_error *error) {
    const jpeg_component *component = part->component;
    uint64_t *nonzero = component->nonzero;
    if (nonzero) nonzero += (ptrdiff_t)row * component->groups * JPEG_GROUP + column;
    bool valid = state->decode(state->scan, part, jpeg_block(component, row, column), nonzero);
    if (next_whole_byte(state) > state->end)
        return frag_fail_damaged(error, "its coded data ends before the picture does");
    if (!valid) return frag_fail_damaged(error, "its coded data makes an impossible block");
    return FRAG_OK;
}

static inline frag_status decode_mcu(walk *state, int row, int column, frag_error *error) {
    jpeg_scan *scan = state->scan;
    if (scan->count == 1) return decode_block(state, scan->parts, row, column, error);
    for (jpeg_part *part = scan->parts; part < scan->parts + scan->count; part++) {
        int rows = part->component->mcu_rows, columns = part->component->mcu_columns;
        for (int y = row * rows; y < (row + 1) * rows; y++)
            for (int x = column * columns; x < (column + 1) * columns; x++)
                FRAG_TRY(decode_block(state, part, y, x, error));
    }
    return FRAG_OK;
}

frag_status frag_jpeg_decode_scan(jpeg *file, jpeg_scan *scan, frag_error *error) {
    /* In a scan of one component, each block is an MCU. */
    const jpeg_component *only = scan->count == 1 ? scan->parts[0].component : NULL;
    int across = only ? frag_div_up(only->width, 8) : file->mcus_across;
    int down = only ? frag_div_up(only->height, 8) : file->mcus_down;
    walk state = {file, scan, .decode = frag_jpeg_block_decoder(file, scan)};
    FRAG_TRY(start_stretch(&state, error));
    for (int row = 0; row < down; row++) {
        for (int column = 0; column < across; column++, state.mcus_left--) {
            if (state.mcus_left == 0) FRAG_TRY(restart(&state, error));
            FRAG_TRY(decode_mcu(&state, file->streamed ? 0 : row, column, error));
        }
        if (file->streamed) frag_jpeg_finish_row(file, row);
    }
    return end_stretch(&state, error);
}
