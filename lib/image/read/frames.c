#include <softfrag/reader.h>

#include "core/cpu.h"
#include "image/png/animation.h"
#include "image/read/words.h"

#include <stdlib.h>

typedef struct frag_frame_source {
    const char *path;
    frag_bytes file;
    frag_cursor rest; /* from the next picture on, or empty */
    frag_apng animation;
    int index;        /* of the frame that is being read */
    frag_image shape; /* of the first */
} source;

/* What follows a picture is ignored unless it starts another: programs append data of their own to
 * PNG files, and any text may follow a plain Netpbm picture. */
static frag_cursor next_picture(frag_cursor rest) {
    frag_decoder *decoder = frag_find_decoder(rest);
    if (decoder == frag_png_decode || decoder == frag_hdr_decode) return rest;
    frag_cursor word = frag_next_word(&rest);
    bool is_netpbm = frag_cursor_left(&word) == 2 && *word.at == 'P' && frag_find_decoder(word);
    return (frag_cursor){is_netpbm ? word.at : rest.end, rest.end};
}

/* Reads the picture at `in`, and moves on to the next. */
static frag_status read_picture(frag_canvas canvas, frag_cursor *in, frag_error *error) {
    if (frag_is_apng(*in))
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "an animation follows another picture; give each a file of its own");
    frag_status status = frag_decode_picture(canvas, in->at, frag_cursor_left(in), error);
    const uint8_t *end = canvas.reading->end;
    *in = next_picture((frag_cursor){end ? end : in->end, in->end});
    return status;
}

static frag_status count_pictures(frag_frames *frames, frag_error *error) {
    source *from = frames->source;
    for (frag_cursor in = from->rest; in.at < in.end; frames->count++) {
        frag_reading reading = {.find_end_only = true};
        frag_status status = read_picture((frag_canvas){.reading = &reading}, &in, error);
        frag_image_free(&reading.image);
        if (status == FRAG_OK || status == FRAG_ERROR_CANCELLED) continue;
        from->index = frames->count;
        return status;
    }
    return FRAG_OK;
}

static frag_status read_frame(frag_frames *frames, frag_error *error) {
    source *from = frames->source;
    frag_reading reading = {0};
    frag_canvas canvas = {.reading = &reading};
    frag_image_free(&frames->image);
    if (!frames->timed) canvas.file = (uint8_t *)from->rest.at;
    frag_status status = frames->timed ? frag_apng_next(&from->animation, &canvas, error)
                                       : read_picture(canvas, &from->rest, error);
    frag_image_free(&canvas.band);
    frames->image = reading.image;
    return status;
}

static frag_status open_animation(frag_frames *frames, frag_error *error) {
    source *from = frames->source;
    frag_apng_totals totals;
    FRAG_TRY(frag_apng_open(&from->animation, &from->rest, frag_isa_best(), &totals, error));
    frames->count = from->animation.count;
    frames->fps = totals.fps;
    if (next_picture(from->rest).at == from->rest.end) return read_frame(frames, error);
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                     "another picture follows the animation; give each a file of its own");
}

static frag_status open_pictures(frag_frames *frames, frag_error *error) {
    frames->count = 1;
    FRAG_TRY(read_frame(frames, error));
    return count_pictures(frames, error);
}

static frag_status name_frame(const source *from, frag_status status, frag_error *error) {
    if (status == FRAG_OK) return status;
    if (from->index > 0) frag_error_prefix(error, "frame %d", from->index);
    frag_error_prefix(error, "%s", from->path);
    return status;
}

frag_status frag_frames_open(frag_frames *frames, const char *path, frag_error *error) {
    source *from = calloc(1, sizeof *from);
    *frames = (frag_frames){.source = from};
    if (!from) return frag_fail_memory(error);
    FRAG_TRY(frag_read_image_bytes(path, &from->file, error));
    const uint8_t *data = (const uint8_t *)from->file.data;
    from->path = path;
    from->rest = (frag_cursor){data, data + from->file.size};
    frames->timed = frag_is_apng(from->rest);
    frag_status status = (frames->timed ? open_animation : open_pictures)(frames, error);
    from->shape = frames->image;
    if (status == FRAG_OK && frames->count == 1) { /* a large still should not cost twice */
        frag_apng_close(&from->animation);
        free(from->file.data);
        from->file.data = NULL;
    }
    return name_frame(from, status, error);
}

static frag_status read_like_first(frag_frames *frames, frag_error *error) {
    FRAG_TRY(read_frame(frames, error));
    const frag_image *first = &frames->source->shape, *image = &frames->image;
    if (image->width == first->width && image->height == first->height &&
        image->format == first->format && image->opaque == first->opaque)
        return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                     "its size, depth or channels are not the first frame's; give it a file of its "
                     "own");
}

frag_status frag_frames_next(frag_frames *frames, frag_error *error) {
    frames->source->index++;
    return name_frame(frames->source, read_like_first(frames, error), error);
}

void frag_frames_close(frag_frames *frames) {
    source *from = frames->source;
    if (from) {
        frag_apng_close(&from->animation);
        free(from->file.data);
    }
    free(from);
    frag_image_free(&frames->image);
    *frames = (frag_frames){0};
}
