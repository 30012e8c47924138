/* What the decoders share. */
#ifndef FRAG_IMAGE_READ_DECODER_H
#define FRAG_IMAGE_READ_DECODER_H

#include "core/error.h"
#include "core/file.h"
#include "image/read/canvas.h"
#include "image/read/cursor.h"

/* Decodes a whole file that has the format's signature. The caller cleans up after a failure. */
typedef frag_status frag_decoder(frag_canvas *canvas, frag_cursor in, frag_error *error);

frag_decoder frag_png_decode, frag_jpeg_decode, frag_hdr_decode, frag_pfm_decode, frag_pnm_decode,
    frag_utf16_pnm_decode, frag_tga_decode, frag_webp_decode, frag_exr_decode;

/* Reads a whole file, unless its start shows that it is no picture that we could decode. */
frag_status frag_read_image_bytes(const char *path, frag_bytes *file, frag_error *error);

/* Makes that check, on the first FRAG_SCREENED_SIZE bytes. */
frag_screen frag_image_screen;

/* The bytes in a whole picture, from its header; 0 if that is cut or does not tell. */
size_t frag_pnm_size(frag_cursor in);
size_t frag_pfm_size(frag_cursor in);

/* NULL if the bytes start no picture. */
frag_decoder *frag_find_decoder(frag_cursor in);

/* Decodes the picture that starts the bytes, in any format, and cleans up after a failure. */
frag_status frag_decode_picture(frag_canvas canvas, const uint8_t *data, size_t size,
                                frag_error *error);

/* TGA has no signature, but few other files start with a header that makes sense as one. */
bool frag_looks_like_tga(frag_cursor in);

#define frag_fail_cut(error)                                             \
    frag_fail(error, FRAG_ERROR_DATA,                                    \
              "the file is cut short: it ends before the picture does; " \
              "fetch or save it again")

#define frag_fail_damaged(error, ...) \
    (frag_error_set(error, __VA_ARGS__), frag_error_damaged(error), FRAG_ERROR_DATA)
void frag_error_damaged(frag_error *error);

/* For a file that is valid: says what it is, and how to convert it. */
#define frag_fail_foreign(error, what, command)                                                 \
    frag_fail(error, FRAG_ERROR_UNSUPPORTED, "softfrag does not read %s; convert it with `%s`", \
              what, command)
#define FRAG_CONVERT_TO_PNG "ffmpeg -i FILE -frames:v 1 out.png"

/* Refuses a size that a header claims, if it is empty or past the limits. */
frag_status frag_claimed_size_check(int64_t width, int64_t height, frag_error *error);

/* Each widens grey, grey and alpha, RGB or RGBA (1 to 4 channels) to RGBA. Floats have no alpha. */
void frag_widen8(void *rgba, const uint8_t *samples, int width, int channels);
void frag_widen16(void *rgba, const uint8_t *big_endian, int width, int channels);
void frag_widen_floats(void *rgba, const uint8_t *samples, int width, int channels,
                       bool big_endian);

#endif
