/* Portable float maps: PF is RGB and Pf is grey. Rows run from the bottom up. */
#include "image/read/decoder.h"
#include "image/read/words.h"

/* Only the scale's sign counts: it gives the byte order. Writers disagree about what its size
 * means, and nearly all write 1. */
static frag_status read_byte_order(frag_cursor *in, bool *big_endian, frag_error *error) {
    frag_cursor word = frag_next_word(in);
    bool number = true, nonzero = false;
    for (const uint8_t *at = word.at; at < word.end; at++) {
        number &= *at && strchr("+-.,0123456789eE", *at);
        nonzero |= *at >= '1' && *at <= '9';
    }
    if (!number || !nonzero) return frag_unexpected_word(word, "the scale", error);
    *big_endian = *word.at != '-';
    return FRAG_OK;
}

typedef struct pfm {
    frag_image shape;
    int channels;
    bool big_endian;
    size_t row_size;
} pfm;

static frag_status read_header(pfm *file, frag_cursor *in, frag_error *error) {
    frag_cursor kind = frag_next_word(in);
    *file = (pfm){{.format = FRAG_RGBA32F, .opaque = true, .linear = true},
                  .channels = frag_word_is(kind, "PF") ? 3 : 1};
    if (frag_cursor_left(&kind) != 2) return frag_unexpected_word(kind, "PF or Pf", error);
    FRAG_TRY(frag_next_number(in, "the width", &file->shape.width, error));
    FRAG_TRY(frag_next_number(in, "the height", &file->shape.height, error));
    FRAG_TRY(read_byte_order(in, &file->big_endian, error));
    FRAG_TRY(frag_claimed_size_check(file->shape.width, file->shape.height, error));
    file->row_size = (size_t)(file->shape.width * file->channels) * sizeof(float);
    return FRAG_OK;
}

size_t frag_pfm_size(frag_cursor in) {
    const uint8_t *start = in.at;
    pfm file;
    if (read_header(&file, &in, NULL) != FRAG_OK || !FRAG_CURSOR_MATCH(&in, "\n")) return 0;
    return (size_t)(in.at - start) + file.row_size * (size_t)file.shape.height;
}

frag_status frag_pfm_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    pfm file;
    FRAG_TRY(read_header(&file, &in, error));
    const frag_image shape = file.shape;
    const size_t row_size = file.row_size;
    FRAG_TRY(frag_start_raster(&in, row_size * (size_t)shape.height, error));
    canvas->reading->end = in.at + row_size * (size_t)shape.height;
    FRAG_TRY(frag_canvas_open(canvas, shape, (frag_orientation){.from_bottom = true}, error));
    for (int y = 0; y < shape.height; y++) {
        frag_widen_floats(frag_canvas_row(canvas), in.at, shape.width, file.channels,
                          file.big_endian);
        frag_canvas_advance(canvas, in.at += row_size);
    }
    return FRAG_OK;
}
