/* Radiance pictures: three 8-bit mantissas that share an exponent, flat or in runs. */
#include "image/read/decoder.h"
#include "image/read/words.h"

#include "core/cpu.h"
#include "image/vectors.h"

#include <stdlib.h>

enum { SHORT_RUN = 32 }; /* the planes have this much room to spare, after the last */

typedef struct hdr {
    int length, count; /* of scanlines */
    frag_orientation orientation;
    uint8_t *planes[4]; /* one scanline's mantissas and exponents */
} hdr;

/* Lines of NAME=VALUE, commands and comments, up to an empty one. */
static frag_status read_variables(frag_cursor *in, frag_error *error) {
    for (;;) {
        frag_cursor line = *in;
        line.end = memchr(in->at, '\n', frag_cursor_left(in));
        if (!line.end) return frag_fail_cut(error);
        in->at = line.end + 1;
        if (line.at == line.end || *line.at == '\r') return FRAG_OK;
        if (!FRAG_CURSOR_MATCH(&line, "FORMAT=")) continue;
        frag_cursor format = frag_next_word(&line);
        if (frag_word_is(format, "32-bit_rle_xyze"))
            return frag_fail_foreign(error, "Radiance files in XYZ", "ra_xyze -r FILE out.hdr");
        if (!frag_word_is(format, "32-bit_rle_rgbe"))
            return frag_unexpected_word(format, "32-bit_rle_rgbe", error);
    }
}

/* Half of the size line, as in "-Y 512". The picture's y runs upwards. */
static frag_status read_axis(hdr *file, frag_cursor *in, bool across, int *size,
                             frag_error *error) {
    frag_cursor word = frag_next_word(in);
    bool falls = frag_word_is(word, across ? "-X" : "-Y");
    if (!falls && !frag_word_is(word, across ? "+X" : "+Y"))
        return frag_unexpected_word(word, "a size like -Y 512 +X 1024", error);
    if (across)
        file->orientation.from_right = falls;
    else
        file->orientation.from_bottom = !falls;
    return frag_next_number(in, across ? "the width" : "the height", size, error);
}

static frag_status read_header(hdr *file, frag_cursor *in, frag_error *error) {
    frag_skip_line(in);
    (void)FRAG_CURSOR_MATCH(in, "\r");
    if (in->at == in->end) return frag_fail_cut(error);
    if (!FRAG_CURSOR_MATCH(in, "\n"))
        return frag_fail_damaged(error, "its lines end in CR alone, as after a copy in text mode");
    FRAG_TRY(read_variables(in, error));
    frag_skip_blanks(in);
    bool by_columns = frag_cursor_left(in) > 1 && in->at[1] == 'X';
    file->orientation.by_columns = by_columns;
    FRAG_TRY(read_axis(file, in, by_columns, &file->count, error));
    FRAG_TRY(read_axis(file, in, !by_columns, &file->length, error));
    frag_skip_line(in);
    (void)FRAG_CURSOR_MATCH(in, "\r");
    (void)FRAG_CURSOR_MATCH(in, "\n");
    return FRAG_OK;
}

static frag_status bad_run(frag_error *error) {
    return frag_fail_damaged(error, "a run of pixels does not fit its row");
}

/* Most runs are short, and which kind comes next cannot be predicted. So this has no branch. */
static void copy_short_run(uint8_t *plane, const uint8_t *values, bool repeats) {
    u8x16 mask = (u8x16){0} - (uint8_t)repeats;
    for (size_t at = 0; at < SHORT_RUN; at += sizeof mask)
        store_vector(plane + at, (mask & *values) | (~mask & load_vector(values + at)));
}

static frag_status read_plane(uint8_t *plane, size_t left, frag_cursor *from, frag_error *error) {
    frag_cursor in = *from; /* which the stores cannot alias */
    while (left > 0) {
        const uint8_t *code = frag_cursor_take(&in, 1);
        if (!code) return frag_fail_cut(error);
        bool repeats = *code > 128;
        size_t count = *code - 128u * repeats;
        if (count == 0 || count > left) return bad_run(error);
        const uint8_t *values = frag_cursor_take(&in, 1 + (count - 1) * !repeats);
        if (!values) return frag_fail_cut(error);
        if (count <= SHORT_RUN && frag_cursor_left(&in) >= SHORT_RUN)
            copy_short_run(plane, values, repeats);
        else if (repeats)
            memset(plane, *values, count);
        else
            memcpy(plane, values, count);
        plane += count;
        left -= count;
    }
    *from = in;
    return FRAG_OK;
}

/* Whole pixels, where 1 1 1 n repeats the last one. More in a row are higher bytes of n. */
static frag_status read_flat(const hdr *file, frag_cursor *in, frag_error *error) {
    for (int x = 0, shift = 0; x < file->length;) {
        const uint8_t *pixel = frag_cursor_take(in, 4);
        if (!pixel) return frag_fail_cut(error);
        if (memcmp(pixel, "\1\1\1", 3) != 0) {
            for (int c = 0; c < 4; c++) file->planes[c][x] = pixel[c];
            x++;
            shift = 0;
            continue;
        }
        if (x == 0 || shift > 16 || pixel[3] << shift > file->length - x) return bad_run(error);
        for (int c = 0; c < 4; c++)
            memset(file->planes[c] + x, file->planes[c][x - 1], (size_t)pixel[3] << shift);
        x += pixel[3] << shift;
        shift += 8;
    }
    return FRAG_OK;
}

static frag_status read_scanline(const hdr *file, frag_cursor *in, frag_error *error) {
    frag_cursor rest = *in;
    const uint8_t *mark = frag_cursor_take(&rest, 4);
    /* No pixel looks like the mark, as one of its mantissas is 128 or more. */
    if (!mark || mark[0] != 2 || mark[1] != 2 || mark[2] >= 128) return read_flat(file, in, error);
    if (frag_load_be16(mark + 2) != file->length)
        return frag_fail_damaged(error, "a row has %d pixels, not %d", frag_load_be16(mark + 2),
                                 file->length);
    *in = rest;
    for (int c = 0; c < 4; c++)
        FRAG_TRY(read_plane(file->planes[c], (size_t)file->length, in, error));
    return FRAG_OK;
}

static inline i32x4 load_four(const uint8_t *bytes) {
    return (i32x4)zip_shorts(zip_bytes(load_half(bytes), (u8x16){0}), (i16x8){0});
}

/* mantissa * 2^(exponent - 136), exactly. That power may be no float, but its halves are. */
static inline void expand_four(uint8_t *rgba, uint8_t *const planes[4], int x) {
    i32x4 exponent = load_four(planes[3] + x), half = exponent >> 1;
    f32x4 first = (f32x4)((half + 127 - 68) << 23 & (exponent > 0));
    f32x4 second = (f32x4)((exponent - half + 127 - 68) << 23), rgb[3], one = {1, 1, 1, 1};
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        rgb[c] = __builtin_convertvector(load_four(planes[c] + x), f32x4) * first * second;
    u64x2 rg[2] = {(u64x2)PICK_LANES((u32x4)rgb[0], (u32x4)rgb[1], 0, 4, 1, 5),
                   (u64x2)PICK_LANES((u32x4)rgb[0], (u32x4)rgb[1], 2, 6, 3, 7)};
    u64x2 ba[2] = {(u64x2)PICK_LANES((u32x4)rgb[2], (u32x4)one, 0, 4, 1, 5),
                   (u64x2)PICK_LANES((u32x4)rgb[2], (u32x4)one, 2, 6, 3, 7)};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        store_vector(rgba + 32 * i, (u8x16)PICK_LANES(rg[i], ba[i], 0, 2));
        store_vector(rgba + 32 * i + 16, (u8x16)PICK_LANES(rg[i], ba[i], 1, 3));
    }
}

static void expand(hdr file, uint8_t *rgba) {
    uint8_t tail[4 * sizeof(f32x4)];
    for (int x = 0; x < file.length; x += 4)
        expand_four(x + 4 <= file.length ? rgba + 16 * x : tail, file.planes, x);
    int left = file.length % 4;
    memcpy(rgba + 16 * (file.length - left), tail, 16 * (size_t)left);
}

/* With no canvas, this only checks them. */
static frag_status read_scanlines(const hdr *file, frag_cursor in, frag_canvas *canvas,
                                  frag_error *error) {
    for (int i = 0; i < file->count; i++) {
        FRAG_TRY(read_scanline(file, &in, error));
        if (!canvas) continue;
        expand(*file, frag_canvas_row(canvas));
        frag_canvas_advance(canvas, in.at);
    }
    if (canvas) canvas->reading->end = in.at;
    if (FRAG_CURSOR_MATCH(&in, "#?")) return FRAG_OK; /* another picture follows */
    /* There is no checksum. A damaged row reads as a flat one, but leaves the end out of step. */
    frag_skip_blanks(&in);
    if (in.at == in.end) return FRAG_OK;
    return frag_fail_damaged(error, "%zu bytes follow its last row", frag_cursor_left(&in));
}

static frag_status read_picture(const hdr *file, frag_cursor in, frag_canvas *canvas,
                                frag_error *error) {
    /* Old-style runs fit any row in a few bytes, so a small file's size proves nothing. */
    if ((size_t)file->length * (size_t)file->count / 16 > frag_cursor_left(&in))
        FRAG_TRY(read_scanlines(file, in, NULL, error));
    frag_image shape = {.width = file->length,
                        .height = file->count,
                        .format = FRAG_RGBA32F,
                        .opaque = true,
                        .linear = true};
    FRAG_TRY(frag_canvas_open(canvas, shape, file->orientation, error));
    return read_scanlines(file, in, canvas, error);
}

frag_status frag_hdr_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    hdr file = {0};
    FRAG_TRY(read_header(&file, &in, error));
    bool turned = file.orientation.by_columns;
    FRAG_TRY(frag_claimed_size_check(turned ? file.count : file.length,
                                     turned ? file.length : file.count, error));
    uint8_t *planes = calloc(4 * (size_t)file.length + SHORT_RUN, 1);
    if (!planes) return frag_fail_memory(error);
    for (int c = 0; c < 4; c++) file.planes[c] = planes + c * file.length;
    frag_floats callers_floats = frag_floats_enter(); /* the dimmest pixels are denormal */
    frag_status status = read_picture(&file, in, canvas, error);
    frag_floats_leave(&callers_floats);
    free(planes);
    return status;
}
