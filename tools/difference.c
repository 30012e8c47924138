#include "difference.h"

#include "core/cores.h"
#include "core/error.h"
#include "core/threads.h"
#include "core/util.h"
#include "image/frames.h"
#include "tally.h"

#include <math.h>
#include <stdio.h>

typedef struct comparison {
    const char *paths[2];
    tolerance allowed;
    verdict *result;
    frag_image *map;
    int threads; /* one for each file, at most */
    frag_frames files[2];
    int frame;
    float worst; /* in the frames so far, or -1 before the first */
} comparison;

static frag_status read_frame(void *context, int side, int worker, frag_error *error) {
    (void)worker;
    comparison *c = context;
    return c->frame == 0 ? frag_frames_open(&c->files[side], c->paths[side], error)
                         : frag_frames_next(&c->files[side], error);
}

static void describe(const comparison *c, const tally *sum) {
    verdict *result = c->result;
    int frames = frag_int_max(c->files[0].count, c->files[1].count);
    int total = c->files[0].image.width * c->files[0].image.height;
    int count = result->same ? sum->unequal : sum->different;
    char size[64] = "a NaN or an infinity", where[64] = "";
    if (isfinite(sum->worst)) snprintf(size, sizeof size, "%.4g of 255 levels", (double)sum->worst);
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
             100.0 * count / total, size, sum->worst_x, sum->worst_y);
}

/* Levels come back from floats a hair off, far less than one step of 16 bits. */
static tally tally_frame(const comparison *c, const frag_image *map) {
    tally sum = {.tolerated = c->allowed.levels > 0 ? (float)(c->allowed.levels + 1e-4) : 0};
    tally_images(&sum, &c->files[0].image, &c->files[1].image, map);
    return sum;
}

static void judge_frame(comparison *c) {
    tally sum = tally_frame(c, NULL);
    c->result->same = sum.different <= c->allowed.pixels;
    if (c->result->same && sum.worst <= c->worst) return;
    c->worst = sum.worst;
    describe(c, &sum);
    if (c->map) tally_frame(c, c->map);
}

static frag_status judge_frames(void *context, frag_error *error) {
    comparison *c = context;
    verdict *result = c->result;
    const frag_frames *a = &c->files[0], *b = &c->files[1];
    FRAG_TRY(frag_parallel_for(2, c->threads, read_frame, c, error));
    if (a->image.width != b->image.width || a->image.height != b->image.height) {
        snprintf(result->text, sizeof result->text, "different: the sizes are %dx%d and %dx%d",
                 a->image.width, a->image.height, b->image.width, b->image.height);
        return FRAG_OK;
    }
    if (c->map) {
        FRAG_TRY(frag_image_create(c->map, a->image.width, a->image.height, FRAG_RGBA8, error));
        c->map->opaque = true;
    }
    judge_frame(c);
    while (result->same && ++c->frame < frag_int_min(a->count, b->count)) {
        FRAG_TRY(frag_parallel_for(2, c->threads, read_frame, c, error));
        judge_frame(c);
    }
    if (!result->same || a->count == b->count) return FRAG_OK;
    result->same = false;
    snprintf(result->text, sizeof result->text,
             "different: only one has a frame %d, as they have %d and %d frames", c->frame,
             a->count, b->count);
    return FRAG_OK;
}

frag_status judge_files(const char *a, const char *b, tolerance allowed, int threads,
                        verdict *result, frag_image *map, frag_error *error) {
    comparison c = {{a, b},
                    allowed,
                    result,
                    map,
                    frag_int_min(threads ? threads : frag_default_threads(), 2),
                    .worst = -1};
    *result = (verdict){false, ""};
    frag_status status = frag_with_team(c.threads, judge_frames, &c, error);
    frag_frames_close(&c.files[0]);
    frag_frames_close(&c.files[1]);
    return status;
}
