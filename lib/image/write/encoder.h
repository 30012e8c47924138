/* What the writer shares with the file formats. */
#ifndef FRAG_IMAGE_WRITE_ENCODER_H
#define FRAG_IMAGE_WRITE_ENCODER_H

#include "image/write/output.h"
#include "media/planes/planes.h"

/* Only `options`, `channels`, `sink` and `planes` stay the same while bands are encoded. */
typedef struct frag_encoder {
    frag_write_options options; /* with the defaults filled in */
    int channels;               /* that the file stores: 3 or 4 */
    frag_sink sink;
    frag_output output;
    int frame; /* how many are complete */

    struct {
        uint32_t adler;    /* of the frame's filtered rows so far */
        uint32_t sequence; /* of an animation's next chunk */
    } png;
    FILE *spool; /* PFM's frame, on its way to a pipe */
    frag_planes planes;
    uint8_t *later_planes;          /* all of a frame's but the first */
    struct frag_encoding *encoding; /* ffmpeg's */
} frag_encoder;

/* A family of file formats. `open`, `close` and `release` may be NULL. */
typedef struct frag_codec {
    /* Both see one band, as in frag_sink. */
    frag_status (*encode)(const frag_encoder *encoder, const frag_band *band, frag_error *error);
    frag_status (*write)(frag_encoder *encoder, const frag_band *band, frag_error *error);
    /* Sets the sink's scratch size, and anything else in it that should differ from the usual. */
    void (*plan)(frag_encoder *encoder);
    /* These follow the opening of each file, and come before its commit. */
    frag_status (*open)(frag_encoder *encoder, frag_error *error);
    frag_status (*close)(frag_encoder *encoder, frag_error *error);
    /* Ends every run, whether or not it went well. */
    void (*release)(frag_encoder *encoder);
    bool holds_frames; /* it, or ffmpeg behind it, needs a whole frame in memory */
} frag_codec;

extern const frag_codec frag_png_codec, frag_plain_codec, frag_pfm_codec, frag_hdr_codec,
    frag_y4m_codec, frag_ffmpeg_codec;

typedef struct frag_file_kind {
    const char *name; /* also its extension */
    const frag_codec *codec;
    int channels; /* 0 stores alpha unless the picture is opaque */
    enum {
        FRAG_STORES_BYTES,
        FRAG_STORES_INTEGERS, /* of either depth */
        FRAG_STORES_FLOATS,   /* of linear light */
    } stores;
    unsigned traits;
} frag_file_kind;

/* NULL for FRAG_FILE_AUTO, or for a number that is no format. */
const frag_file_kind *frag_file_kind_of(frag_file_format format);

/* Cuts frames evenly into bands of about this many bytes of pixels, or more if rows are long. */
void frag_encoder_cut_bands(frag_encoder *encoder, int bytes);

/* Bytes in a row of packed integer samples. */
static inline size_t frag_encoder_row_size(const frag_encoder *encoder) {
    const frag_write_options *options = &encoder->options;
    return (size_t)(options->width * encoder->channels * options->depth / 8);
}

/* Packs a band's row as files store it: big-endian, and with the file's channels. It may overwrite
 * FRAG_PACK_SLACK bytes past the row. */
enum { FRAG_PACK_SLACK = 64 };
void frag_pack_row(const frag_encoder *encoder, uint8_t *packed, const void *pixels);

/* The plain formats' `plan` and `encode`, which leave the packed rows in the band's scratch. */
void frag_pack_plan(frag_encoder *encoder);
frag_status frag_pack_band(const frag_encoder *encoder, const frag_band *band, frag_error *error);

/* The same for formats of planes, once the encoder's `planes` are set. The last says what is due to
 * be written for a band. */
void frag_planar_plan(frag_encoder *encoder);
frag_status frag_planar_encode(const frag_encoder *encoder, const frag_band *band,
                               frag_error *error);
frag_status frag_planar_gather(frag_encoder *encoder, const frag_band *band, frag_piece due[2],
                               frag_error *error);

#endif
