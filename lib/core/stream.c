#include "core/stream.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"
#include "core/rows.h"
#include "core/threads.h"
#include "core/util.h"
#include "system/threads.h"

#include <stdlib.h>

enum {
    BAND_BYTES = 256 << 10,  /* fits a core's own cache, with room for its encoding */
    WINDOW_BYTES = 64 << 20, /* for all the bands in flight, unless the threads need more */
    SLOTS_PER_THREAD = 16,
};

typedef enum slot_state { SLOT_FREE, SLOT_FILLING, SLOT_READY } slot_state;

typedef struct slot {
    slot_state state;
    int index;  /* of its band in the run */
    int worker; /* whose cache holds it */
    bool used;
    frag_band band;
} slot;

struct frag_stream {
    frag_sink sink;
    frag_image shape;
    frag_cpu cpu;
    int bands_per_frame, frames_sent;
    int skipped; /* rows that the first band lacks */
    size_t pixel_bytes, slot_bytes;
    char *memory; /* one block for all slots; those never used cost only address space */

    frag_band_source *source;
    void *context;

    frag_mutex lock; /* guards the rest */
    frag_condition progress;
    int written;
    bool writing, failed;
    int slot_count;
    slot slots[];
};

frag_status frag_stream_open(frag_stream **stream, const frag_sink *sink, const frag_image *shape,
                             int top, frag_cpu cpu, frag_error *error) {
    if (!sink || !sink->write || sink->band_rows < 0 || (unsigned)sink->format > FRAG_BGRA8)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a sink needs a write function, a known format and band_rows >= 0");
    int row_bytes = shape->width * (int)frag_pixel_size(sink->format);
    int rows = sink->band_rows ? sink->band_rows : frag_int_max(BAND_BYTES / row_bytes & ~7, 8);
    rows = frag_int_min(rows, shape->height);
    size_t pixel_bytes = frag_round_up((size_t)rows * (size_t)row_bytes, FRAG_CACHE_LINE);
    size_t slot_bytes = pixel_bytes + frag_round_up(sink->scratch_size, FRAG_CACHE_LINE);
    int slots = frag_int_clamp((int)(WINDOW_BYTES / slot_bytes), cpu.threads + 1,
                               cpu.threads * SLOTS_PER_THREAD);

    frag_stream *s = *stream = calloc(1, sizeof *s + (size_t)slots * sizeof(slot));
    if (s) s->memory = malloc((size_t)slots * slot_bytes + FRAG_CACHE_LINE);
    if (!s || !s->memory) {
        free(s);
        return frag_fail_memory(error);
    }
    s->slot_bytes = slot_bytes;
    s->sink = *sink;
    s->sink.band_rows = rows;
    s->shape = (frag_image){NULL,         shape->width,  shape->height, row_bytes,
                            sink->format, shape->opaque, shape->linear};
    s->cpu = cpu;
    s->skipped = sink->short_first && rows > 1 && rows < shape->height ? top % 2 : 0;
    s->bands_per_frame = frag_div_up(shape->height + s->skipped, rows);
    s->pixel_bytes = pixel_bytes;
    s->slot_count = slots;
    s->lock = (frag_mutex)FRAG_MUTEX_INIT;
    s->progress = (frag_condition)FRAG_CONDITION_INIT;
    return FRAG_OK;
}

void frag_stream_close(frag_stream *stream) {
    free(stream->memory);
    frag_mutex_destroy(&stream->lock);
    frag_condition_destroy(&stream->progress);
    free(stream);
}

int frag_stream_bands_per_frame(const frag_stream *stream) { return stream->bands_per_frame; }

/* Waits until band `index` is inside the window, where a slot is sure to be free. NULL if the run
 * has failed. */
static slot *claim(frag_stream *s, int index, int worker) {
    slot *best = NULL;
    frag_mutex_lock(&s->lock);
    while (!s->failed && index >= s->written + s->slot_count)
        frag_condition_wait(&s->progress, &s->lock);
    for (slot *each = s->slots; !s->failed && each < s->slots + s->slot_count; each++) {
        if (each->state != SLOT_FREE) continue;
        if (!best) best = each;
        if (each->worker == worker || !each->used) {
            best = each;
            break;
        }
    }
    if (best) *best = (slot){SLOT_FILLING, index, worker, .used = true};
    frag_mutex_unlock(&s->lock);
    return best;
}

static frag_status fill(frag_stream *s, slot *into, frag_error *error) {
    char *aligned = s->memory + FRAG_CACHE_LINE - (uintptr_t)s->memory % FRAG_CACHE_LINE;
    char *own = aligned + (size_t)(into - s->slots) * s->slot_bytes;
    char *workers = aligned + (size_t)into->worker * s->slot_bytes; /* slots outnumber threads */
    frag_band *band = &into->band;
    band->frame = s->frames_sent + into->index / s->bands_per_frame;
    const int end = (into->index % s->bands_per_frame + 1) * s->sink.band_rows - s->skipped;
    band->y = frag_int_max(end - s->sink.band_rows, 0);
    band->last = end >= s->shape.height;
    band->scratch = own + s->pixel_bytes;
    band->image = s->shape;
    band->image.pixels = s->sink.writes_scratch ? workers : own;
    band->image.height = frag_int_min(end, s->shape.height) - band->y;
    FRAG_TRY(s->source(s->context, band, error));
    return s->sink.encode ? s->sink.encode(s->sink.user, band, error) : FRAG_OK;
}

static slot *next_to_write(frag_stream *s) {
    for (slot *each = s->slots; each < s->slots + s->slot_count; each++)
        if (each->state == SLOT_READY && each->index == s->written) return each;
    return NULL;
}

/* Marks a band ready. Whoever finds the sink idle then writes all that are due. */
static frag_status deliver(frag_stream *s, slot *filled, frag_status status, frag_error *error) {
    frag_mutex_lock(&s->lock);
    filled->state = SLOT_READY;
    for (slot *due; status == FRAG_OK && !s->failed && !s->writing && (due = next_to_write(s));) {
        s->writing = true;
        frag_mutex_unlock(&s->lock);
        status = s->sink.write(s->sink.user, &due->band, error);
        frag_mutex_lock(&s->lock);
        s->writing = false;
        s->written++;
        due->state = SLOT_FREE;
        frag_condition_broadcast(&s->progress);
    }
    if (status != FRAG_OK) {
        s->failed = true;
        frag_condition_broadcast(&s->progress);
    }
    frag_mutex_unlock(&s->lock);
    return status;
}

static frag_status band_task(void *context, int index, int worker, frag_error *error) {
    frag_stream *s = context;
    slot *claimed = claim(s, index, worker);
    return claimed ? deliver(s, claimed, fill(s, claimed, error), error) : FRAG_OK;
}

frag_status frag_stream_run(frag_stream *stream, int frames, frag_band_source *source,
                            void *context, frag_error *error) {
    stream->source = source;
    stream->context = context;
    stream->written = 0;
    frag_status status = frag_parallel_for(frames * stream->bands_per_frame, stream->cpu.threads,
                                           band_task, stream, error);
    stream->frames_sent += frames;
    return status;
}

typedef struct image_source {
    const frag_image *image;
    frag_isa isa;
} image_source;

static frag_status image_band(void *context, frag_band *band, frag_error *error) {
    (void)error;
    const image_source *source = context;
    frag_image rows = frag_image_view(
        source->image, (frag_rect){0, band->y, band->image.width, band->image.height});
    if (rows.format == band->image.format)
        band->image = rows;
    else
        frag_rows_convert(source->isa, &band->image, &rows);
    return FRAG_OK;
}

frag_status frag_stream_image(frag_stream *stream, const frag_image *image, frag_error *error) {
    return frag_stream_run(stream, 1, image_band, &(image_source){image, stream->cpu.isa}, error);
}

frag_status frag_sink_feed(const frag_sink *sink, const frag_image *image, frag_cpu cpu,
                           frag_error *error) {
    frag_stream *stream;
    FRAG_TRY(frag_image_check(image, error));
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    FRAG_TRY(frag_stream_open(&stream, sink, image, image->height, cpu, error));
    frag_status status = frag_stream_image(stream, image, error);
    frag_stream_close(stream);
    return status;
}
