/* Radiance pictures: three 8-bit mantissas that share an exponent, flat or in runs. */
#include "image/read/decoder.h"
#include "image/read/orient.h"
#include "image/read/words.h"

#include "core/cpu.h"

enum { MAX_PIXELS_PER_BYTE = 64 }; /* an old-style run of 255 pixels takes four bytes */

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

static frag_status read_plane(uint8_t *plane, size_t left, frag_cursor *in, frag_error *error) {
    while (left > 0) {
        const uint8_t *code = frag_cursor_take(in, 1);
        if (!code) return frag_fail_cut(error);
        bool repeats = *code > 128;
        size_t count = repeats ? *code - 128u : *code;
        if (count == 0 || count > left) return bad_run(error);
        const uint8_t *values = frag_cursor_take(in, repeats ? 1 : count);
        if (!values) return frag_fail_cut(error);
        if (repeats)
            memset(plane, *values, count);
        else
            memcpy(plane, values, count);
        plane += count;
        left -= count;
    }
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
    bool may_have_planes = file->length >= 8 && file->length <= 0x7fff;
    if (!may_have_planes || !mark || mark[0] != 2 || mark[1] != 2 || mark[2] >= 128)
        return read_flat(file, in, error);
    if (frag_load_be16(mark + 2) != file->length)
        return frag_fail_damaged(error, "a row has %d pixels, not %d", frag_load_be16(mark + 2),
                                 file->length);
    *in = rest;
    for (int c = 0; c < 4; c++)
        FRAG_TRY(read_plane(file->planes[c], (size_t)file->length, in, error));
    return FRAG_OK;
}

/* mantissa * 2^(exponent - 136), exactly. */
static void expand(const hdr *file, float *rgba) {
    for (int x = 0; x < file->length; x++, rgba += 4) {
        uint64_t exponent = file->planes[3][x], bits = exponent ? (exponent + 1023 - 136) << 52 : 0;
        double scale;
        memcpy(&scale, &bits, sizeof scale);
        for (int c = 0; c < 3; c++) rgba[c] = (float)(file->planes[c][x] * scale);
        rgba[3] = 1;
    }
}

static frag_status read_pixels(const hdr *file, frag_cursor in, const frag_image *scanline,
                               const frag_image *image, frag_error *error) {
    for (int i = 0; i < file->count; i++) {
        FRAG_TRY(read_scanline(file, &in, error));
        expand(file, scanline->pixels);
        frag_orient_rows(image, file->orientation, scanline, i);
    }
    /* There is no checksum. A damaged row reads as a flat one, but leaves the end out of step. */
    frag_skip_blanks(&in);
    if (in.at == in.end) return FRAG_OK;
    return frag_fail_damaged(error, "%zu bytes follow its last row", frag_cursor_left(&in));
}

frag_status frag_hdr_decode(frag_reading *reading, frag_cursor in, frag_error *error) {
    hdr file = {0};
    FRAG_TRY(read_header(&file, &in, error));
    bool turned = file.orientation.by_columns;
    frag_image shape = {.width = turned ? file.count : file.length,
                        .height = turned ? file.length : file.count,
                        .format = FRAG_RGBA32F,
                        .opaque = true,
                        .linear = true};
    FRAG_TRY(frag_claimed_size_check(shape.width, shape.height, error));
    size_t length = (size_t)file.length;
    if (length * (size_t)file.count / MAX_PIXELS_PER_BYTE > frag_cursor_left(&in))
        return frag_fail_cut(error);
    FRAG_TRY(frag_reading_allocate(reading, shape, error));

    frag_image memory; /* a row of floats, and one for the planes */
    FRAG_TRY(frag_image_create(&memory, file.length, 2, FRAG_RGBA32F, error));
    for (size_t c = 0; c < 4; c++)
        file.planes[c] = (uint8_t *)frag_image_row(&memory, 1) + c * length;
    frag_image scanline = frag_image_view(&memory, (frag_rect){0, 0, file.length, 1});
    fenv_t hosts = frag_floats_enter(); /* the dimmest pixels are denormal */
    frag_status status = read_pixels(&file, in, &scanline, &reading->image, error);
    frag_floats_leave(&hosts);
    frag_image_free(&memory);
    return status;
}
