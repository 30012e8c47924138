/* The portable float map: little-endian RGB floats, bottom row first. As bands come top first, each
 * goes to its place in the file. A pipe has no places, so its frame waits in a spool file. */
#include "image/write/encoder.h"

#include "core/error.h"
#include "image/endian.h"

enum { PIXEL_SIZE = 3 * sizeof(float) };

static size_t rows_size(const frag_encoder *encoder, int rows) {
    return (size_t)encoder->options.width * PIXEL_SIZE * (size_t)rows;
}

static void plan(frag_encoder *encoder) {
    encoder->sink.scratch_size = rows_size(encoder, encoder->sink.band_rows) + sizeof(float);
}

static frag_status encode(const frag_encoder *encoder, const frag_band *band, frag_error *error) {
    (void)error;
    char *packed = band->scratch;
    for (int y = band->image.height - 1; y >= 0; y--) {
        const frag_vec4 *pixel = frag_image_row(&band->image, y),
                        *end = pixel + encoder->options.width;
        for (; pixel < end; pixel++, packed += PIXEL_SIZE) memcpy(packed, pixel, sizeof *pixel);
    }
    return FRAG_OK;
}

static frag_status spool_failed(const frag_encoder *encoder, frag_error *error) {
    return frag_fail_errno(error, "cannot keep a frame for %s in a temporary file",
                           encoder->output.name);
}

/* Bands are spooled as they come, and read back last first through the last band's scratch. */
static frag_status write_through_spool(frag_encoder *encoder, const frag_band *band,
                                       frag_error *error) {
    if (!encoder->spool) encoder->spool = frag_tmpfile();
    FILE *spool = encoder->spool;
    size_t size = rows_size(encoder, band->image.height);
    if (!spool) return spool_failed(encoder, error);
    if (band->y == 0) rewind(spool);
    if (!band->last)
        return fwrite(band->scratch, size, 1, spool) ? FRAG_OK : spool_failed(encoder, error);

    FRAG_TRY(frag_output_write(&encoder->output, band->scratch, size, error));
    int rows = encoder->sink.band_rows;
    for (int y = band->y - rows; y >= 0; y -= rows) {
        if (fseeko(spool, (off_t)rows_size(encoder, y), SEEK_SET) != 0 ||
            !fread(band->scratch, rows_size(encoder, rows), 1, spool))
            return spool_failed(encoder, error);
        FRAG_TRY(
            frag_output_write(&encoder->output, band->scratch, rows_size(encoder, rows), error));
    }
    return FRAG_OK;
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    const frag_write_options *options = &encoder->options;
    frag_output *output = &encoder->output;
    char header[64];
    size_t header_size = (size_t)snprintf(header, sizeof header, "PF\n%d %d\n-1.0\n",
                                          options->width, options->height);
    if (band->y == 0) FRAG_TRY(frag_output_write(output, header, header_size, error));
    if (!output->temporary[0]) return write_through_spool(encoder, band, error);

    int below = options->height - band->y - band->image.height;
    if (!frag_handle_seek(&output->file, header_size + rows_size(encoder, below)))
        return frag_fail_errno(error, "cannot write %s", output->name);
    return frag_output_write(output, band->scratch, rows_size(encoder, band->image.height), error);
}

static void release(frag_encoder *encoder) {
    if (encoder->spool) fclose(encoder->spool);
}

const frag_codec frag_pfm_codec = {
    .plan = plan, .encode = encode, .write = write_band, .release = release};
