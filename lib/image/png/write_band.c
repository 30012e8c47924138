/* Filters and compresses one band, on the thread that rendered it. */
#include "image/png/write_band.h"

#include "core/error.h"
#include "core/util.h"
#include "image/checksum.h"
#include "image/deflate/deflate.h"
#include "image/png/filter.h"
#include "image/png/format.h"

#include <stdlib.h>
#include <string.h>

/* Each band starts its codes and its window afresh, so larger ones compress better. */
enum { FAST_BAND_BYTES = 512 << 10, BEST_BAND_BYTES = 2304 << 10 };
enum { FAST_SAMPLING = 8, BEST_SAMPLING = 1, TRIAL_SHARE = 24, LEAST_TRIAL_ROWS = 8 };

static bool is_best(const frag_encoder *encoder) {
    return encoder->options.compression == FRAG_COMPRESSION_BEST;
}

static size_t filtered_size(const frag_encoder *encoder, int rows) {
    return (1 + frag_encoder_row_size(encoder)) * (size_t)rows;
}

void frag_png_plan(frag_encoder *encoder) {
    frag_encoder_cut_bands(encoder, is_best(encoder) ? BEST_BAND_BYTES : FAST_BAND_BYTES);
    encoder->sink.writes_scratch = true;
    encoder->sink.scratch_size =
        sizeof(frag_png_band) + frag_deflate_room(filtered_size(encoder, encoder->sink.band_rows));
}

typedef struct band_job {
    const frag_encoder *encoder;
    frag_image image;
    bool last;
    uint8_t *rows[2], *filtered, *work; /* in one allocation */
} band_job;

/* Only the result waits in the band's scratch for its turn. The rest is freed at once, so that the
 * thread's next band gets the same memory, still in its cache. Returns what to free. */
static void *allocate(band_job *job) {
    enum { MARGIN = FRAG_FILTER_MARGIN + FRAG_DEFLATE_MARGIN };
    size_t size = filtered_size(job->encoder, job->image.height);
    size_t row_room =
        frag_round_up(frag_encoder_row_size(job->encoder), FRAG_CACHE_LINE) + 2 * MARGIN;
    size_t filtered_room = frag_round_up(size, FRAG_CACHE_LINE) + MARGIN;
    uint8_t *memory = malloc(FRAG_CACHE_LINE + MARGIN + 2 * row_room + filtered_room +
                             frag_deflate_work_size(size));
    if (!memory) return NULL;
    uint8_t *aligned = memory + (-(uintptr_t)memory) % FRAG_CACHE_LINE;
    memset(aligned, 0, MARGIN + 2 * row_room);
    job->rows[0] = aligned + MARGIN;
    job->rows[1] = job->rows[0] + row_room;
    job->filtered = job->rows[1] + row_room;
    job->work = job->filtered + filtered_room;
    memset(job->filtered + size, 0, MARGIN); /* read but not used: this is for memory checkers */
    return memory;
}

static void filter_adaptively(const band_job *job) {
    const frag_encoder *encoder = job->encoder;
    frag_filter_rows rows = {
        .size = frag_encoder_row_size(encoder),
        .pixel_size = (size_t)(encoder->channels * encoder->options.depth / 8),
        .sampling = is_best(encoder) ? BEST_SAMPLING : FAST_SAMPLING,
    };
    uint8_t *filtered = job->filtered;
    for (int y = 0; y < job->image.height; y++, filtered += 1 + rows.size) {
        uint8_t *row = job->rows[y % 2];
        frag_pack_row(encoder, row, frag_image_row(&job->image, y));
        rows.above = rows.row, rows.row = row, rows.y = (size_t)y;
        frag_filter_row(filtered, &rows, encoder->options.cpu.isa);
    }
}

static void filter_none(const band_job *job) {
    uint8_t *filtered = job->filtered;
    for (int y = 0; y < job->image.height; y++, filtered += frag_encoder_row_size(job->encoder)) {
        *filtered++ = FRAG_PNG_NONE;
        frag_pack_row(job->encoder, filtered, frag_image_row(&job->image, y));
    }
}

/* The rows as they were last filtered. */
static frag_deflate_piece piece_of(const band_job *job) {
    return (frag_deflate_piece){
        .data = job->filtered,
        .size = filtered_size(job->encoder, job->image.height),
        .last = job->last,
        .isa = job->encoder->options.cpu.isa,
        .work = job->work,
    };
}

static size_t compress_fast(const band_job *job, uint8_t *out) {
    filter_adaptively(job);
    return frag_deflate_runs(out, piece_of(job));
}

/* Filters hide the repeats in a picture with few colours. Only a trial can tell, on a few rows.
 * Unfiltered ones get a head start, as they gain more from the rows before. */
static bool filters_help(band_job trial, uint8_t *out) {
    int height = trial.image.height;
    int rows = frag_int_min(frag_int_max(height / TRIAL_SHARE, LEAST_TRIAL_ROWS), height);
    trial.image =
        frag_image_view(&trial.image, (frag_rect){0, (height - rows) / 2, trial.image.width, rows});
    filter_adaptively(&trial);
    size_t filtered = frag_deflate_matches(out, piece_of(&trial));
    filter_none(&trial);
    return filtered + filtered / 32 < frag_deflate_matches(out, piece_of(&trial));
}

/* Runs are quick enough to code twice, so the result is never worse than theirs. */
static size_t compress_best(const band_job *job, uint8_t *out) {
    bool filtered = filters_help(*job, out);
    size_t runs = compress_fast(job, out);
    if (!filtered) filter_none(job);
    size_t matches = frag_deflate_matches(out, piece_of(job));
    return matches < runs ? matches : compress_fast(job, out);
}

frag_status frag_png_encode(const frag_encoder *encoder, const frag_band *band, frag_error *error) {
    band_job job = {encoder, band->image, .last = band->last};
    void *memory = allocate(&job);
    if (!memory) return frag_fail_memory(error);
    frag_isa isa = encoder->options.cpu.isa;
    frag_png_band *coded = band->scratch;
    coded->size = (is_best(encoder) ? compress_best : compress_fast)(&job, coded->data);
    coded->crc = frag_crc32(FRAG_CRC32_START, coded->data, coded->size, isa);
    coded->filtered_size = filtered_size(encoder, band->image.height);
    coded->adler = frag_adler32(FRAG_ADLER32_START, job.filtered, coded->filtered_size, isa);
    free(memory);
    return FRAG_OK;
}
