/* The formats that ffmpeg encodes. It is fed raw frames as its encoder wants them. */
#include "image/write/encoder.h"

#include "core/error.h"
#include "media/ffmpeg/encoding.h"

#include <stdlib.h>

static void plan(frag_encoder *encoder) {
    encoder->planes = frag_planes_to_encode(&encoder->options);
    if (encoder->planes.depth == 10) encoder->sink.format = FRAG_RGBA16;
    if (encoder->planes.packed)
        frag_pack_plan(encoder);
    else
        frag_planar_plan(encoder);
}

static frag_status start(frag_encoder *encoder, frag_error *error) {
    if (!encoder->encoding) encoder->encoding = calloc(1, sizeof *encoder->encoding);
    if (!encoder->encoding) return frag_fail_memory(error);
    return frag_encoding_start(encoder->encoding, &encoder->options, &encoder->output, error);
}

static frag_status encode_band(const frag_encoder *encoder, const frag_band *band,
                               frag_error *error) {
    return (encoder->planes.packed ? frag_pack_band : frag_planar_encode)(encoder, band, error);
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    frag_piece due[2] = {
        {band->scratch, frag_encoder_row_size(encoder) * (size_t)band->image.height}};
    if (!encoder->planes.packed) FRAG_TRY(frag_planar_gather(encoder, band, due, error));
    return frag_ffmpeg_feed(&encoder->encoding->run, due, 2, error);
}

static frag_status finish(frag_encoder *encoder, frag_error *error) {
    const frag_output *output = &encoder->output;
    FRAG_TRY(frag_ffmpeg_finish(&encoder->encoding->run, error));
    if (!output->temporary[0] || frag_stat(output->temporary).size > 0) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_SYSTEM,
                     "%s: ffmpeg wrote nothing; check that the one on PATH works", output->name);
}

static void release(frag_encoder *encoder) {
    if (encoder->encoding) frag_encoding_release(encoder->encoding);
    free(encoder->encoding);
    free(encoder->later_planes);
}

const frag_codec frag_ffmpeg_codec = {
    .plan = plan,
    .open = start,
    .encode = encode_band,
    .write = write_band,
    .close = finish,
    .release = release,
    .holds_frames = true,
};
