#include <softfrag/compare.h>

#include "convert/tally.h"
#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"
#include "core/threads.h"
#include "core/util.h"

#include <softfrag/reader.h>

#include <math.h>
#include <stdio.h>

typedef struct comparison {
    frag_difference *result;
    frag_tolerance allowed;
    frag_image *map;
    frag_frames files[2];
    const char *paths[2];
    int threads; /* one for each file, at most */
    int frame;
} comparison;

static frag_status read_frame(void *context, int side, int worker, frag_error *error) {
    (void)worker;
    comparison *c = context;
    return c->frame == 0 ? frag_frames_open(&c->files[side], c->paths[side], error)
                         : frag_frames_next(&c->files[side], error);
}

static void describe(const comparison *c) {
    frag_difference *result = c->result;
    int frames = frag_int_max(c->files[0].count, c->files[1].count);
    int total = c->files[0].image.width * c->files[0].image.height;
    int count = result->same ? result->unequal : result->different;
    char size[64] = "a NaN or an infinity", where[64] = "";
    if (isfinite(result->worst))
        snprintf(size, sizeof size, "%.4g of 255 levels", (double)result->worst);
    if (count == 0) {
        if (frames > 1) snprintf(where, sizeof where, " in all %d frames", frames);
        snprintf(result->text, sizeof result->text, "same: all %d pixels are equal%s", total,
                 where);
        return;
    }
    if (frames > 1) snprintf(where, sizeof where, "in frame %d, ", c->frame);
    snprintf(result->text, sizeof result->text,
             "%s: %s%d of %d pixels differ (%.3g%%), by up to %s at %d,%d",
             result->same ? "same within the tolerance" : "different", where, count, total,
             100.0 * count / total, size, result->worst_x, result->worst_y);
}

/* The tolerance allows for the rounding of levels to floats, by far less than one step of 16 bits.
 */
static frag_difference tally_frame(const comparison *c, const frag_image *map) {
    frag_difference sum = {.frame = c->frame};
    frag_floats callers_floats = frag_floats_enter();
    frag_tally(&sum, &c->files[0].image, &c->files[1].image,
               c->allowed.levels > 0 ? (float)(c->allowed.levels + 1e-4) : 0, map);
    frag_floats_leave(&callers_floats);
    sum.same = sum.different <= c->allowed.pixels;
    return sum;
}

static void compare_frame(const comparison *c) {
    frag_difference sum = tally_frame(c, NULL);
    if (c->frame > 0 && sum.same && sum.worst <= c->result->worst) return;
    *c->result = sum;
    describe(c);
    if (c->map) tally_frame(c, c->map);
}

static frag_status compare_first_frame(const comparison *c, frag_error *error) {
    const frag_image *a = &c->files[0].image, *b = &c->files[1].image;
    if (a->width != b->width || a->height != b->height) {
        snprintf(c->result->text, sizeof c->result->text,
                 "different: the sizes are %dx%d and %dx%d", a->width, a->height, b->width,
                 b->height);
        return FRAG_OK;
    }
    if (c->map) {
        FRAG_TRY(frag_image_create(c->map, a->width, a->height, FRAG_RGBA8, error));
        c->map->opaque = true;
    }
    compare_frame(c);
    return FRAG_OK;
}

static frag_status compare_frames(void *context, frag_error *error) {
    comparison *c = context;
    frag_difference *result = c->result;
    const frag_frames *a = &c->files[0], *b = &c->files[1];
    FRAG_TRY(frag_parallel_for(2, c->threads, read_frame, c, error));
    FRAG_TRY(compare_first_frame(c, error));
    while (result->same && ++c->frame < frag_int_min(a->count, b->count)) {
        FRAG_TRY(frag_parallel_for(2, c->threads, read_frame, c, error));
        compare_frame(c);
    }
    if (!result->same || a->count == b->count) return FRAG_OK;
    result->same = false;
    snprintf(result->text, sizeof result->text,
             "different: only one has a frame %d, as they have %d and %d frames", c->frame,
             a->count, b->count);
    return FRAG_OK;
}

static comparison begin(frag_difference *result, frag_tolerance allowed, frag_image *map) {
    *result = (frag_difference){0};
    if (map) *map = (frag_image){0};
    return (comparison){result, allowed, .map = map};
}

frag_status frag_image_compare(frag_difference *result, const frag_image *a, const frag_image *b,
                               frag_tolerance allowed, frag_image *map, frag_error *error) {
    comparison c = begin(result, allowed, map);
    FRAG_TRY(frag_image_check(a, error));
    FRAG_TRY(frag_image_check(b, error));
    if ((int64_t)a->width * a->height > FRAG_MAX_PIXELS)
        return frag_fail(error, FRAG_ERROR_LIMIT, "at most %d pixels can be compared",
                         FRAG_MAX_PIXELS);
    c.files[0].image = *a, c.files[1].image = *b;
    return compare_first_frame(&c, error);
}

frag_status frag_file_compare(frag_difference *result, const char *a, const char *b,
                              frag_tolerance allowed, int threads, frag_image *map,
                              frag_error *error) {
    comparison c = begin(result, allowed, map);
    c.paths[0] = a, c.paths[1] = b;
    c.threads = frag_int_clamp(threads ? threads : frag_default_threads(), 1, 2);
    frag_status status = frag_with_team(c.threads, compare_frames, &c, error);
    frag_frames_close(&c.files[0]);
    frag_frames_close(&c.files[1]);
    return status;
}
