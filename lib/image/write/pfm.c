/* The portable float map: little-endian RGB floats, bottom row first. As bands come top first, each
 * goes to its place in the file. A pipe has no places, so its frame waits in a spool file. */
#include "image/write/encoder.h"

#include "core/error.h"
#include "core/util.h"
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

/* Through the scratch of the frame's last band. */
static frag_status drain_spool(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    rewind(encoder->spool);
    for (int left = encoder->options.height; left > 0; left -= encoder->sink.band_rows) {
        const size_t size = rows_size(encoder, frag_int_min(left, encoder->sink.band_rows));
        if (!fread(band->scratch, size, 1, encoder->spool)) return spool_failed(encoder, error);
        FRAG_TRY(frag_output_write(&encoder->output, band->scratch, size, error));
    }
    return FRAG_OK;
}

static frag_status write_to_spool(frag_encoder *encoder, const frag_band *band, size_t offset,
                                  frag_error *error) {
    if (!encoder->spool) encoder->spool = frag_tmpfile();
    if (!encoder->spool || fseeko(encoder->spool, (off_t)offset, SEEK_SET) != 0 ||
        !fwrite(band->scratch, rows_size(encoder, band->image.height), 1, encoder->spool) ||
        fflush(encoder->spool) != 0)
        return spool_failed(encoder, error);
    return band->last ? drain_spool(encoder, band, error) : FRAG_OK;
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    const frag_write_options *options = &encoder->options;
    frag_output *output = &encoder->output;
    char header[64];
    size_t header_size = (size_t)snprintf(header, sizeof header, "PF\n%d %d\n-1.0\n",
                                          options->width, options->height);
    if (band->y == 0) FRAG_TRY(frag_output_write(output, header, header_size, error));
    const size_t below = rows_size(encoder, options->height - band->y - band->image.height);
    if (!output->temporary[0]) return write_to_spool(encoder, band, below, error);
    if (!frag_handle_seek(&output->file, header_size + below))
        return frag_fail_errno(error, "cannot write %s", output->name);
    return frag_output_write(output, band->scratch, rows_size(encoder, band->image.height), error);
}

static void release(frag_encoder *encoder) {
    if (encoder->spool) fclose(encoder->spool);
}

const frag_codec frag_pfm_codec = {
    .plan = plan, .encode = encode, .write = write_band, .release = release};
