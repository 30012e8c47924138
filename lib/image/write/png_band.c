#include "image/write/png_band.h"

#include "core/util.h"
#include "image/checksum.h"
#include "image/deflate/deflate.h"
#include "image/png.h"
#include "image/write/filter.h"

#include <string.h>

/* Each band starts its codes and its window afresh, so larger ones compress better. */
enum { FAST_BAND_BYTES = 512 << 10, BEST_BAND_BYTES = 2304 << 10, BAND_UNIT = 8 };
enum { FAST_SAMPLING = 8, BEST_SAMPLING = 2, TRIAL_SHARE = 24 };

/* Where things lie in a band's scratch. Nothing writes to the margin before a row. */
typedef struct layout {
    size_t rows[2], filtered, work, out[2], size;
} layout;

static bool is_best(const frag_encoder *encoder) {
    return encoder->options.compression == FRAG_COMPRESSION_BEST;
}

static size_t reserve(size_t *used, size_t size) {
    size_t at = *used + FRAG_FILTER_MARGIN;
    *used = at + frag_round_up(size, FRAG_CACHE_LINE) + FRAG_FILTER_MARGIN;
    return at;
}

static layout lay_out(const frag_encoder *encoder) {
    size_t row_size = frag_encoder_row_size(encoder);
    size_t filtered_size = (1 + row_size) * (size_t)encoder->sink.band_rows;
    layout at = {.size = frag_round_up(sizeof(frag_png_band), FRAG_CACHE_LINE)};
    for (int i = 0; i < 2; i++) at.rows[i] = reserve(&at.size, row_size);
    at.filtered = reserve(&at.size, filtered_size);
    at.work = reserve(&at.size, frag_deflate_work_size(filtered_size));
    for (int i = 0; i <= is_best(encoder); i++)
        at.out[i] = reserve(&at.size, frag_deflate_room(filtered_size));
    return at;
}

void frag_png_plan(frag_encoder *encoder) {
    frag_encoder_cut_bands(encoder, is_best(encoder) ? BEST_BAND_BYTES : FAST_BAND_BYTES,
                           BAND_UNIT);
    encoder->sink.scratch_size = lay_out(encoder).size;
}

typedef struct band_job {
    const frag_encoder *encoder;
    frag_image image;
    bool last;
    uint8_t *scratch;
    layout at;
} band_job;

static void filter_adaptively(const band_job *job) {
    const frag_encoder *encoder = job->encoder;
    frag_filter_rows rows = {
        .size = frag_encoder_row_size(encoder),
        .pixel_size = (size_t)(encoder->channels * encoder->options.depth / 8),
        .sampling = is_best(encoder) ? BEST_SAMPLING : FAST_SAMPLING,
    };
    uint8_t *filtered = job->scratch + job->at.filtered;
    for (int y = 0; y < job->image.height; y++, filtered += 1 + rows.size) {
        uint8_t *row = job->scratch + job->at.rows[y % 2];
        frag_pack_row(encoder, row, frag_image_row(&job->image, y));
        rows.above = rows.row, rows.row = row, rows.y = (size_t)y;
        frag_filter_row(filtered, &rows, encoder->options.cpu.isa);
    }
}

static void filter_none(const band_job *job) {
    uint8_t *filtered = job->scratch + job->at.filtered;
    for (int y = 0; y < job->image.height; y++, filtered += frag_encoder_row_size(job->encoder)) {
        *filtered++ = FRAG_PNG_NONE;
        frag_pack_row(job->encoder, filtered, frag_image_row(&job->image, y));
    }
}

/* Compresses the rows as they were last filtered, into one of the outputs. */
static frag_png_band compress(const band_job *job,
                              size_t (*deflate)(uint8_t *, const frag_deflate_piece *), int out) {
    frag_deflate_piece piece = {
        .data = job->scratch + job->at.filtered,
        .size = (1 + frag_encoder_row_size(job->encoder)) * (size_t)job->image.height,
        .last = job->last,
        .thorough = is_best(job->encoder),
        .isa = job->encoder->options.cpu.isa,
        .work = job->scratch + job->at.work,
    };
    frag_png_band result = {.data = job->scratch + job->at.out[out], .filtered_size = piece.size};
    result.adler = frag_adler32(FRAG_ADLER32_START, piece.data, piece.size, piece.isa);
    result.size = deflate(result.data, &piece);
    return result;
}

/* Filters hide the repeats in pictures with few colours. Only a trial can tell, on a few rows. */
static bool better_unfiltered(band_job trial) {
    int height = trial.image.height;
    int rows = frag_int_min(frag_int_max(height / TRIAL_SHARE, BAND_UNIT), height);
    trial.image =
        frag_image_view(&trial.image, (frag_rect){0, (height - rows) / 2, trial.image.width, rows});
    filter_none(&trial);
    size_t unfiltered = compress(&trial, frag_deflate_matches, 0).size;
    filter_adaptively(&trial);
    return unfiltered < compress(&trial, frag_deflate_matches, 0).size;
}

void frag_png_encode(const frag_encoder *encoder, const frag_band *band) {
    band_job job = {encoder, band->image, band->last, band->scratch, lay_out(encoder)};
    bool unfiltered = is_best(encoder) && better_unfiltered(job);
    filter_adaptively(&job);
    frag_png_band result = compress(&job, frag_deflate_runs, 0);
    if (is_best(encoder)) {
        if (unfiltered) filter_none(&job);
        frag_png_band searched = compress(&job, frag_deflate_matches, 1);
        if (searched.size < result.size) result = searched;
    }
    result.crc = frag_crc32(FRAG_CRC32_START, result.data, result.size, encoder->options.cpu.isa);
    *(frag_png_band *)band->scratch = result;
}
