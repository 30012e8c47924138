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

frag_status frag_pfm_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    frag_cursor kind = frag_next_word(&in);
    int channels = frag_word_is(kind, "PF") ? 3 : 1;
    if (frag_cursor_left(&kind) != 2) return frag_unexpected_word(kind, "PF or Pf", error);
    frag_image shape = {.format = FRAG_RGBA32F, .opaque = true, .linear = true};
    bool big_endian = false;
    FRAG_TRY(frag_next_number(&in, "the width", &shape.width, error));
    FRAG_TRY(frag_next_number(&in, "the height", &shape.height, error));
    FRAG_TRY(read_byte_order(&in, &big_endian, error));
    FRAG_TRY(frag_claimed_size_check(shape.width, shape.height, error));
    size_t row_size = (size_t)(shape.width * channels) * sizeof(float);
    FRAG_TRY(frag_start_raster(&in, row_size * (size_t)shape.height, error));
    canvas->reading->end = in.at + row_size * (size_t)shape.height;
    FRAG_TRY(frag_canvas_open(canvas, shape, (frag_orientation){.from_bottom = true}, error));
    for (int y = 0; y < shape.height; y++) {
        frag_widen_floats(frag_canvas_row(canvas), in.at, shape.width, channels, big_endian);
        frag_canvas_advance(canvas, in.at += row_size);
    }
    return FRAG_OK;
}
