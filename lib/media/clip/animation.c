/* APNG. The file is held in memory, and each frame is drawn over those before it. */
#include "media/clip/source.h"

#include "core/cpu.h"
#include "image/png/animation.h"
#include "image/png/format.h"

#include <math.h>

typedef struct animation {
    frag_source source;
    frag_cursor file;
    frag_apng apng;
    int next;
    double shown; /* up to this time */
} animation;

/* The chunk that makes a PNG an animation comes before the pixels. A file's earlier chunks are
 * skipped, but a pipe cannot go back, so its are kept. */
static bool has_animation_chunk(frag_istream *in) {
    for (uint64_t at = strlen(FRAG_PNG_SIGNATURE); at < FRAG_MAX_IMAGE_FILE / 64;) {
        if (in->seekable) frag_istream_skip(in, at - in->position);
        const size_t kept = in->seekable ? 0 : (size_t)at;
        frag_cursor chunk = frag_istream_peek(in, kept + 8);
        if (!frag_cursor_take(&chunk, kept) || frag_cursor_left(&chunk) < 8) break;
        if (chunk.at[4] == 0 || memcmp(chunk.at + 4, "IDAT", 4) == 0) break;
        if (memcmp(chunk.at + 4, "acTL", 4) == 0) return true;
        at += 12 + (uint64_t)frag_load_be32(chunk.at);
    }
    return false;
}

bool frag_starts_animation(frag_istream *in) {
    frag_cursor start = frag_istream_peek(in, strlen(FRAG_PNG_SIGNATURE));
    if (!FRAG_CURSOR_MATCH(&start, FRAG_PNG_SIGNATURE)) return false;
    const bool found = has_animation_chunk(in);
    if (in->seekable) frag_istream_seek(in, 0);
    return found;
}

static frag_status name_failure(const frag_source *source, frag_status status, frag_error *error) {
    if (status != FRAG_OK) frag_error_prefix(error, "%s", source->name);
    return status;
}

static frag_status rewind_animation(frag_source *source, double position, frag_error *error) {
    (void)position;
    animation *a = (animation *)source;
    frag_cursor file = a->file;
    a->next = 0;
    a->shown = 0;
    frag_apng_close(&a->apng);
    return name_failure(source, frag_apng_open(&a->apng, &file, frag_isa_best(), error), error);
}

static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    animation *a = (animation *)source;
    frame->start = frame->end = a->shown;
    if (a->next == a->apng.count) return FRAG_OK;
    frag_reading reading = frag_reading_into(frame);
    frag_canvas canvas = {.reading = &reading, .isa = a->apng.isa};
    frag_status status = frag_apng_next(&a->apng, &canvas, error);
    frag_image_free(&canvas.band);
    a->next++;
    frame->end = a->shown += a->apng.delay;
    return name_failure(source, status, error);
}

static void close_animation(frag_source *source) { frag_apng_close(&((animation *)source)->apng); }

frag_status frag_animation_open(frag_source **source, frag_istream *in, frag_error *error) {
    animation *a = frag_source_create(source, sizeof *a, in);
    if (!a) return frag_fail_memory(error);
    frag_source *made = &a->source;
    if (made->in.size > FRAG_MAX_IMAGE_FILE)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%s: larger than the limit of %zu MB", made->name,
                         FRAG_MAX_IMAGE_FILE >> 20);
    a->file = frag_istream_peek(&made->in, FRAG_MAX_IMAGE_FILE);
    FRAG_TRY(frag_istream_check(&made->in, error));
    FRAG_TRY(frag_note_read(made->name,
                            (frag_bytes){(char *)a->file.at, frag_cursor_left(&a->file)}, error));
    made->read = read_frame, made->seek = rewind_animation, made->close = close_animation;
    FRAG_TRY(rewind_animation(made, 0, error));
    made->timed = made->loops = true;
    made->length = a->apng.duration;
    made->info.fps = a->apng.fps > 0 ? a->apng.fps : fmin(1 / a->apng.shortest, 100);
    made->info.still = a->apng.count == 1;
    return FRAG_OK;
}
