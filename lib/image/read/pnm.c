/* Netpbm: PBM, PGM and PPM, plain (P1 to P3) or raw (P4 to P6), and PAM (P7). */
#include "image/read/decoder.h"
#include "image/read/words.h"

#include "core/util.h"

#include <stdlib.h>

typedef struct pnm {
    int width, height, channels, maximum;
    bool plain;  /* samples are decimal text */
    bool bitmap; /* a sample is one bit or digit, and 1 is black */
} pnm;

static frag_status read_pam_field(pnm *file, frag_cursor key, frag_cursor *in, frag_error *error) {
    if (frag_word_is(key, "WIDTH")) return frag_next_number(in, "the width", &file->width, error);
    if (frag_word_is(key, "HEIGHT"))
        return frag_next_number(in, "the height", &file->height, error);
    if (frag_word_is(key, "DEPTH"))
        return frag_next_number(in, "the depth", &file->channels, error);
    if (frag_word_is(key, "MAXVAL"))
        return frag_next_number(in, "the maximum value", &file->maximum, error);
    if (!frag_word_is(key, "TUPLTYPE"))
        return frag_unexpected_word(key, "a PAM header's keyword", error);
    frag_cursor rest = *in, type = frag_next_word(&rest);
    if (FRAG_CURSOR_MATCH(&type, "CMYK"))
        return frag_fail_foreign(error, "CMYK PAM", "magick FILE -colorspace sRGB out.png");
    frag_skip_line(in);
    return FRAG_OK;
}

static frag_status read_pam_header(pnm *file, frag_cursor *in, frag_error *error) {
    for (frag_cursor key; key = frag_next_word(in), !frag_word_is(key, "ENDHDR");)
        FRAG_TRY(read_pam_field(file, key, in, error));
    if (file->channels >= 1 && file->channels <= 4) return FRAG_OK;
    return frag_fail(error, file->channels ? FRAG_ERROR_UNSUPPORTED : FRAG_ERROR_DATA,
                     "a PAM file's DEPTH must be 1 to 4, not %d", file->channels);
}

static frag_status read_header(pnm *file, frag_cursor *in, frag_error *error) {
    int kind = frag_cursor_take(in, 2)[1] - '0';
    if (kind == 7) return read_pam_header(file, in, error);
    *file = (pnm){
        .channels = kind % 3 ? 1 : 3, .maximum = 1, .plain = kind <= 3, .bitmap = kind % 3 == 1};
    FRAG_TRY(frag_next_number(in, "the width", &file->width, error));
    FRAG_TRY(frag_next_number(in, "the height", &file->height, error));
    return file->bitmap ? FRAG_OK
                        : frag_next_number(in, "the maximum value", &file->maximum, error);
}

static bool is_deep(const pnm *file) { return file->maximum > 255; }

static size_t raw_row_size(const pnm *file) {
    size_t samples = (size_t)file->width * (size_t)file->channels;
    return file->bitmap ? (samples + 7) / 8 : samples << is_deep(file);
}

static frag_status next_plain_sample(bool bitmap, frag_cursor *in, int *sample, frag_error *error) {
    if (!bitmap) return frag_next_number(in, "a sample", sample, error);
    frag_skip_blanks(in); /* digits need none between them */
    *sample = FRAG_CURSOR_MATCH(in, "0");
    if (*sample || FRAG_CURSOR_MATCH(in, "1")) return FRAG_OK;
    return frag_unexpected_word(frag_next_word(in), "0 or 1", error);
}

static int raw_sample(const pnm *file, const uint8_t *row, int i) {
    if (file->bitmap) return ~row[i / 8] >> (7 - i % 8) & 1;
    return is_deep(file) ? frag_load_be16(row + 2 * i) : row[i];
}

/* Reads a row as a raw file would hold it if its maximum were 255 or 65535. */
static frag_status scale_row(pnm file, frag_cursor *in, uint8_t *out, frag_error *error) {
    const uint8_t *raw = file.plain ? NULL : frag_cursor_take(in, raw_row_size(&file));
    uint32_t full = is_deep(&file) ? 65535 : 255, maximum = (uint32_t)file.maximum;
    for (int i = 0; i < file.width * file.channels; i++) {
        int sample = raw ? raw_sample(&file, raw, i) : 0;
        if (!raw) FRAG_TRY(next_plain_sample(file.bitmap, in, &sample, error));
        if (sample > file.maximum)
            return frag_fail_damaged(error, "a sample is %d, above the header's maximum of %d",
                                     sample, file.maximum);
        uint32_t level = ((uint32_t)sample * full + maximum / 2) / maximum;
        if (is_deep(&file)) *out++ = (uint8_t)(level >> 8);
        *out++ = (uint8_t)level;
    }
    return FRAG_OK;
}

static frag_status read_rows(const pnm *file, frag_cursor in, uint8_t *scaled, frag_canvas *canvas,
                             frag_error *error) {
    bool as_stored = !file->plain && (file->maximum == 255 || file->maximum == 65535);
    for (int y = 0; y < file->height; y++) {
        const uint8_t *row = as_stored ? frag_cursor_take(&in, raw_row_size(file)) : scaled;
        if (!as_stored) FRAG_TRY(scale_row(*file, &in, scaled, error));
        (is_deep(file) ? frag_widen16 : frag_widen8)(frag_canvas_row(canvas), row, file->width,
                                                     file->channels);
        frag_canvas_advance(canvas, in.at);
    }
    canvas->reading->end = in.at;
    /* Any text may follow a plain picture, but another number means that its size is wrong. */
    frag_skip_blanks(&in);
    if (in.at == in.end || *in.at < '0' || *in.at > '9') return FRAG_OK;
    return frag_fail_damaged(error, "it has more samples than %dx%d pixels take", file->width,
                             file->height);
}

static frag_status check_header(const pnm *file, frag_cursor *in, frag_error *error) {
    FRAG_TRY(frag_claimed_size_check(file->width, file->height, error));
    if (file->maximum < 1 || file->maximum > 65535)
        return frag_fail_damaged(error, "its maximum value is %d, not 1 to 65535", file->maximum);
    size_t rows = (size_t)file->height;
    if (!file->plain) return frag_start_raster(in, raw_row_size(file) * rows, error);
    size_t samples = (size_t)file->width * (size_t)file->channels * rows;
    return frag_cursor_left(in) < samples ? frag_fail_cut(error) : FRAG_OK;
}

/* A header that was saved with CR LF is left to the decoder. */
size_t frag_pnm_size(frag_cursor in) {
    const uint8_t *start = in.at;
    pnm file = {0};
    if (read_header(&file, &in, NULL) != FRAG_OK || file.plain || in.at == in.end ||
        *in.at == '\r' || *in.at == '#' ||
        frag_claimed_size_check(file.width, file.height, NULL) != FRAG_OK)
        return 0;
    return (size_t)(in.at - start) + 1 + raw_row_size(&file) * (size_t)file.height;
}

frag_status frag_pnm_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    pnm file = {0};
    FRAG_TRY(read_header(&file, &in, error));
    FRAG_TRY(check_header(&file, &in, error));
    if (!file.plain) canvas->reading->end = in.at + raw_row_size(&file) * (size_t)file.height;
    frag_image shape = {.width = file.width,
                        file.height,
                        .format = is_deep(&file) ? FRAG_RGBA16 : FRAG_RGBA8,
                        .opaque = file.channels % 2};
    FRAG_TRY(frag_canvas_open(canvas, shape, (frag_orientation){0}, error));
    uint8_t *scaled = malloc((size_t)file.width * frag_pixel_size(shape.format));
    if (!scaled) return frag_fail_memory(error);
    frag_status status = read_rows(&file, in, scaled, canvas, error);
    free(scaled);
    return status;
}

/* PowerShell's > saves a program's text as UTF-16. Only comments can hold more than ASCII. */
frag_status frag_utf16_pnm_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    int (*load)(const uint8_t *) = *in.at == 0xff ? frag_load_le16 : frag_load_be16;
    size_t size = frag_cursor_left(&in) / 2 - 1;
    if (size < 2) return frag_fail_cut(error);
    uint8_t *text = malloc(size);
    if (!text) return frag_fail_memory(error);
    for (size_t i = 0; i < size; i++) text[i] = (uint8_t)frag_int_min(load(in.at + 2 + 2 * i), 255);
    canvas->file = NULL;
    frag_status status = frag_pnm_decode(canvas, (frag_cursor){text, text + size}, error);
    canvas->reading->end = NULL;
    free(text);
    return status;
}
