/* PPM, PAM and raw samples: packed rows, after a header or none. */
#include "image/write/encoder.h"

#include "core/image.h"

void frag_pack_plan(frag_encoder *encoder) {
    encoder->sink.scratch_size =
        frag_encoder_row_size(encoder) * (size_t)encoder->sink.band_rows + FRAG_PACK_SLACK;
}

frag_status frag_pack_band(const frag_encoder *encoder, const frag_band *band, frag_error *error) {
    (void)error;
    uint8_t *packed = band->scratch;
    for (int y = 0; y < band->image.height; y++, packed += frag_encoder_row_size(encoder))
        frag_pack_row(encoder, packed, frag_image_row(&band->image, y));
    return FRAG_OK;
}

/* Whether the band's own pixels are already what the file stores. */
static bool is_packed(const frag_encoder *encoder, const frag_band *band) {
    return encoder->options.depth == 8 && encoder->channels == 4 &&
           frag_image_stride(&band->image) == (ptrdiff_t)frag_encoder_row_size(encoder);
}

static frag_status encode(const frag_encoder *encoder, const frag_band *band, frag_error *error) {
    return is_packed(encoder, band) ? FRAG_OK : frag_pack_band(encoder, band, error);
}

static int print_header(const frag_encoder *encoder, char *text, size_t size) {
    const frag_write_options *options = &encoder->options;
    int top = (1 << options->depth) - 1;
    switch (options->format) {
    case FRAG_FILE_PPM:
        return snprintf(text, size, "P6\n%d %d\n%d\n", options->width, options->height, top);
    case FRAG_FILE_PAM:
        return snprintf(text, size,
                        "P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nTUPLTYPE %s\nENDHDR\n",
                        options->width, options->height, encoder->channels, top,
                        encoder->channels == 4 ? "RGB_ALPHA" : "RGB");
    default: return 0;
    }
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    char header[128];
    const frag_piece pieces[] = {
        {header, band->y == 0 ? (size_t)print_header(encoder, header, sizeof header) : 0},
        {is_packed(encoder, band) ? band->image.pixels : band->scratch,
         frag_encoder_row_size(encoder) * (size_t)band->image.height},
    };
    return frag_output_gather(&encoder->output, pieces, 2, error);
}

const frag_codec frag_plain_codec = {.plan = frag_pack_plan, .encode = encode, .write = write_band};
