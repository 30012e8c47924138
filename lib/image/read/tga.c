/* Truevision TGA: true colour, grey or indexed, flat or in runs. */
#include "image/read/decoder.h"
#include "image/read/orient.h"

#include "core/util.h"

enum { HEADER_SIZE = 18, LONGEST_RUN = 128 };
enum { INDEXED = 1, TRUE_COLOUR = 2, GREY = 3, IN_RUNS = 8 };

typedef struct tga {
    int kind, width, height, depth, alpha_bits;
    bool in_runs;
    frag_orientation orientation;
    struct {
        int first, count, depth;
        const uint8_t *entries;
    } map;
    int packet_left; /* a packet may go on in the next row */
    bool packet_repeats;
    uint32_t repeated;
} tga;

static tga parse_header(const uint8_t *field) {
    tga file = {.kind = field[2] & ~IN_RUNS,
                .in_runs = field[2] & IN_RUNS,
                .width = frag_load_le16(field + 12),
                .height = frag_load_le16(field + 14),
                .depth = field[16],
                .alpha_bits = field[17] & 15,
                .orientation = {.from_right = field[17] & 16, .from_bottom = !(field[17] & 32)}};
    if (field[1]) {
        file.map.first = frag_load_le16(field + 3);
        file.map.count = frag_load_le16(field + 5);
        file.map.depth = field[7];
    }
    return file;
}

static bool is_colour_depth(int depth) {
    return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

bool frag_looks_like_tga(frag_cursor in) {
    if (frag_cursor_left(&in) < HEADER_SIZE || in.at[1] > 1 || in.at[17] >= 64) return false;
    tga file = parse_header(in.at);
    if (file.width == 0 || file.height == 0) return false;
    if (file.kind == TRUE_COLOUR) return is_colour_depth(file.depth);
    if (file.depth != 8 && file.depth != 16) return false;
    return file.kind == GREY || (file.kind == INDEXED && is_colour_depth(file.map.depth));
}

static size_t bytes_of(int depth) { return (size_t)frag_div_up(depth, 8); }

static uint32_t from_five_bits(int bits) { return (uint32_t)((bits & 31) * 255 + 15) / 31; }

static inline uint32_t colour(const uint8_t *bgra, int depth) {
    if (depth >= 24) {
        uint32_t alpha = depth == 32 ? bgra[3] : 255;
        return (uint32_t)(bgra[2] | bgra[1] << 8 | bgra[0] << 16) | alpha << 24;
    }
    int bits = frag_load_le16(bgra); /* writers disagree about the top bit */
    return from_five_bits(bits >> 10) | from_five_bits(bits >> 5) << 8 |
           from_five_bits(bits) << 16 | 0xff000000;
}

static frag_status read_span(const tga *file, frag_cursor *in, uint32_t *out, int count,
                             frag_error *error) {
    int depth = file->depth;
    size_t size = bytes_of(depth);
    const uint8_t *at = frag_cursor_take(in, size * (size_t)count);
    if (!at) return frag_fail_cut(error);
    if (file->kind == GREY) frag_widen8((uint8_t *)out, at, count, (int)size);
    for (int i = 0; file->kind == TRUE_COLOUR && i < count; i++, at += size)
        out[i] = colour(at, depth);
    for (int i = 0; file->kind == INDEXED && i < count; i++, at += size) {
        int index = (size == 1 ? *at : frag_load_le16(at)) - file->map.first;
        if (index < 0 || index >= file->map.count)
            return frag_fail_damaged(error, "a pixel's colour is outside its palette");
        out[i] =
            colour(file->map.entries + (size_t)index * bytes_of(file->map.depth), file->map.depth);
    }
    return FRAG_OK;
}

static frag_status start_packet(tga *file, frag_cursor *in, frag_error *error) {
    const uint8_t *code = frag_cursor_take(in, 1);
    if (!code) return frag_fail_cut(error);
    file->packet_left = *code % LONGEST_RUN + 1;
    file->packet_repeats = *code >= LONGEST_RUN;
    return file->packet_repeats ? read_span(file, in, &file->repeated, 1, error) : FRAG_OK;
}

static frag_status read_row(tga *file, frag_cursor *in, uint32_t *row, frag_error *error) {
    if (!file->in_runs) return read_span(file, in, row, file->width, error);
    for (int x = 0, count; x < file->width; x += count) {
        if (file->packet_left == 0) FRAG_TRY(start_packet(file, in, error));
        count = frag_int_min(file->packet_left, file->width - x);
        file->packet_left -= count;
        if (file->packet_repeats)
            for (int i = 0; i < count; i++) row[x + i] = file->repeated;
        else
            FRAG_TRY(read_span(file, in, row + x, count, error));
    }
    return FRAG_OK;
}

static frag_status read_pixels(tga *file, frag_cursor in, const frag_image *row,
                               const frag_image *image, frag_error *error) {
    for (int y = 0; y < file->height; y++) {
        FRAG_TRY(read_row(file, &in, row->pixels, error));
        frag_orient_rows(image, file->orientation, row, y);
    }
    if (file->packet_left == 0) return FRAG_OK;
    return frag_fail_damaged(error, "a run of pixels goes past its last row");
}

/* Where a header declares no alpha bits, the fourth byte is real alpha from a careless writer, or
 * it is padding. Padding is zero, and nobody saves an invisible picture. */
static void fill_unused_alpha(frag_image *image) {
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++)
            if (row[4 * x + 3]) return;
    }
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++) row[4 * x + 3] = 255;
    }
    image->opaque = true;
}

static bool has_alpha(const tga *file) {
    if (file->kind == GREY) return file->depth == 16;
    return (file->kind == INDEXED ? file->map.depth : file->depth) == 32;
}

static size_t smallest_data(const tga *file) {
    size_t pixels = (size_t)file->width * (size_t)file->height, size = bytes_of(file->depth);
    return file->in_runs ? pixels / LONGEST_RUN * (1 + size) : pixels * size;
}

frag_status frag_tga_decode(frag_reading *reading, frag_cursor in, frag_error *error) {
    tga file = parse_header(in.at);
    FRAG_TRY(frag_claimed_size_check(file.width, file.height, error));
    if (!frag_cursor_take(&in, HEADER_SIZE + (size_t)in.at[0])) return frag_fail_cut(error);
    file.map.entries = frag_cursor_take(&in, (size_t)file.map.count * bytes_of(file.map.depth));
    if (!file.map.entries || frag_cursor_left(&in) < smallest_data(&file))
        return frag_fail_cut(error);
    frag_image shape = {.width = file.width, .height = file.height, .opaque = !has_alpha(&file)};
    FRAG_TRY(frag_reading_allocate(reading, shape, error));

    frag_image row;
    FRAG_TRY(frag_image_create(&row, file.width, 1, FRAG_RGBA8, error));
    frag_status status = read_pixels(&file, in, &row, &reading->image, error);
    frag_image_free(&row);
    if (status == FRAG_OK && !shape.opaque && !file.alpha_bits) fill_unused_alpha(&reading->image);
    return status;
}
