/* APNG. One frame's chunks are in memory at a time, and each is drawn over those before it. */
#include "media/clip/source.h"

#include "core/cpu.h"
#include "image/png/animation.h"
#include "image/png/format.h"

#include <math.h>

typedef struct animation {
    frag_source source;
    frag_apng apng;
    size_t lent; /* the size of the part that the decoder has, which is still in the input stream */
    bool shows_background; /* in some frame of a file, so that all its frames have alpha */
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

/* The size of the part that comes next. It stops at a type that starts with a zero, which the
 * decoder refuses, because an unfinished download may have gigabytes of zeros. */
static uint64_t measure_part(frag_istream *in) {
    const bool first = in->position == 0;
    uint64_t size = first ? FRAG_PNG_SIGNATURE_SIZE : 0;
    for (bool may_end = false; size <= FRAG_MAX_IMAGE_FILE;) {
        frag_cursor chunk = frag_istream_peek(in, (size_t)size + FRAG_CHUNK_BEFORE);
        if (!frag_cursor_take(&chunk, (size_t)size) || frag_cursor_left(&chunk) < FRAG_CHUNK_BEFORE)
            return size + FRAG_CHUNK_BEFORE;
        const uint8_t *type = chunk.at + 4;
        if (may_end && memcmp(type, "fcTL", 4) == 0) break;
        size += FRAG_CHUNK_BEFORE + (uint64_t)frag_load_be32(chunk.at) + FRAG_CHUNK_AFTER;
        if (type[0] == 0 || memcmp(type, "IEND", 4) == 0) break;
        may_end |= !first || memcmp(type, "IDAT", 4) == 0;
    }
    return size;
}

static frag_status next_part(void *user, frag_cursor *part, frag_error *error) {
    animation *a = user;
    frag_istream *in = &a->source.in;
    frag_istream_skip(in, a->lent);
    const uint64_t size = measure_part(in);
    if (size > FRAG_MAX_IMAGE_FILE)
        return frag_fail(error, FRAG_ERROR_LIMIT, "a frame is larger than the limit of %zu MB",
                         FRAG_MAX_IMAGE_FILE >> 20);
    *part = frag_istream_peek(in, (size_t)size);
    a->lent = frag_cursor_left(part);
    return FRAG_OK;
}

/* To the decoder, a failure to read looks like a file that is cut short. */
static frag_status name_failure(const frag_source *source, frag_status status, frag_error *error) {
    FRAG_TRY(frag_istream_check(&source->in, error));
    if (status != FRAG_OK) frag_error_prefix(error, "%s", source->name);
    return status;
}

static frag_status start_decoder(animation *a, frag_error *error) {
    const frag_apng_parts parts = {next_part, a};
    a->lent = 0;
    frag_apng_close(&a->apng);
    return name_failure(&a->source, frag_apng_open_parts(&a->apng, parts, frag_isa_best(), error),
                        error);
}

static frag_status rewind_animation(frag_source *source, double position, frag_error *error) {
    (void)position;
    animation *a = (animation *)source;
    frag_istream_seek(&source->in, 0);
    FRAG_TRY(start_decoder(a, error));
    a->apng.opaque &= !a->shows_background;
    return FRAG_OK;
}

static double rate_of(const frag_apng_totals *totals) {
    return totals->fps > 0 ? totals->fps : fmin(1 / totals->shortest, 100);
}

/* A pipe cannot be read twice, so its first frame gives the rate. */
static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    frag_apng *apng = &((animation *)source)->apng;
    frame->start = frame->end = apng->so_far.duration;
    if (apng->so_far.frames == apng->count) return FRAG_OK;
    frag_reading reading = frag_reading_into(frame);
    frag_canvas canvas = {.reading = &reading, .isa = apng->isa};
    const frag_status status = frag_apng_next(apng, &canvas, error);
    frag_image_free(&canvas.band);
    FRAG_TRY(name_failure(source, status, error));
    frame->end = apng->so_far.duration;
    if (!source->seek && apng->so_far.frames == 1) source->info.fps = rate_of(&apng->so_far);
    return FRAG_OK;
}

static void close_animation(frag_source *source) { frag_apng_close(&((animation *)source)->apng); }

/* Reads a file through once, for its length and rate. */
static frag_status survey(animation *a, frag_error *error) {
    frag_source *source = &a->source;
    FRAG_TRY(name_failure(source, frag_apng_skip_rest(&a->apng, error), error));
    a->shows_background = !a->apng.opaque;
    source->seek = rewind_animation;
    source->loops = true;
    source->length = a->apng.so_far.duration;
    source->info.fps = rate_of(&a->apng.so_far);
    return FRAG_OK;
}

frag_status frag_animation_open(frag_source **source, frag_istream *in, frag_error *error) {
    animation *a = frag_source_create(source, sizeof *a, in);
    if (!a) return frag_fail_memory(error);
    frag_source *made = &a->source;
    made->read = read_frame, made->close = close_animation;
    made->timed = true;
    FRAG_TRY(start_decoder(a, error));
    const frag_bytes first = {(char *)frag_istream_peek(&made->in, a->lent).at, a->lent};
    FRAG_TRY(frag_note_read(made->name, first, error));
    made->info.still = a->apng.count == 1;
    return made->in.seekable ? survey(a, error) : FRAG_OK;
}
