/* The loops over frames and bands. */
#include "core/error.h"
#include "core/image.h"
#include "core/stream.h"
#include "core/threads.h"
#include "core/util.h"
#include "render/blocks.h"
#include "render/run.h"
#include "render/tile.h"

#include <stdatomic.h>

/* With fewer pieces than this for each thread, one slow piece leaves the others idle. */
enum { PIECES_PER_THREAD = 8 };

enum { SHORTEST_STRIP = FRAG_BLOCK_ROWS, TALLEST_STRIP = FRAG_STRIP_BLOCKS * FRAG_BLOCK_ROWS };

enum { SMALL_PIXELS = 128 * 128 };

/* Each thread takes its own range of strips, the same in every frame, and then steals from the
 * other threads. That keeps pixels in the cache of the core that wrote them last. */
enum { MOST_SHARES = 64 };

typedef struct strips {
    frag_run *run;
    const frag_image *image;
    int frame;
    int rows, skipped; /* the first strip lacks `skipped` rows */
    int count, shares;
    atomic_int taken[MOST_SHARES];
} strips;

static frag_status shade_strip(const strips *s, int index, frag_error *error) {
    int top = frag_int_max(index * s->rows - s->skipped, 0);
    int bottom = frag_int_min((index + 1) * s->rows - s->skipped, s->image->height);
    frag_image rows = frag_image_view(s->image, (frag_rect){0, top, s->image->width, bottom - top});
    return frag_run_shade(s->run, s->frame, top, &rows, error);
}

/* There are as many tasks as strips, so the search always ends. */
static frag_status shade_next_strip(void *context, int task, int worker, frag_error *error) {
    (void)task;
    strips *s = context;
    for (int share = worker % s->shares;; share = (share + 1) % s->shares) {
        int index = s->count * share / s->shares + s->taken[share]++;
        if (index < s->count * (share + 1) / s->shares) return shade_strip(s, index, error);
    }
}

/* Strips end at multiples of their height from the frame's bottom, where blocks of quads end. */
static frag_status shade_image(frag_run *run, int frame, const frag_image *image,
                               frag_error *error) {
    int threads = run->job.cpu.threads, rows = TALLEST_STRIP;
    while (rows > SHORTEST_STRIP && image->height < rows * threads * PIECES_PER_THREAD) rows /= 2;
    int skipped = (run->job.region.y - run->job.height) & (rows - 1);
    strips s = {run,
                image,
                frame,
                rows,
                skipped,
                frag_div_up(image->height + skipped, rows),
                .shares = frag_int_min(threads, MOST_SHARES)};
    return frag_parallel_for_brief(s.count, threads, shade_next_strip, &s, error);
}

/* A run and where it goes: into an image or a sink. */
typedef struct rendering {
    frag_run run;
    const frag_image *image;
    const frag_sink *sink;
} rendering;

/* A tiny frame of a simple shader is done before a second thread could wake, so it gets no team. */
static frag_status render(rendering *r, const frag_job *job, const frag_image *target,
                          frag_team_body *body, frag_error *error) {
    FRAG_TRY(frag_run_begin(&r->run, job, target, error));
    job = &r->run.job;
    bool small = job->frames == 1 && !(job->shader->flags & FRAG_SHADER_STEPPED) &&
                 (int64_t)job->region.width * job->region.height <= SMALL_PIXELS;
    frag_status status = frag_with_team(small ? 1 : job->cpu.threads, body, r, error);
    return frag_run_end(&r->run, status, error);
}

static frag_status render_first_frame(void *context, frag_error *error) {
    rendering *r = context;
    frag_run *run = &r->run;
    const frag_image *image = r->image;
    frag_rect region = run->job.region;
    if (image->width != region.width || image->height != region.height)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "cannot render %dx%d pixels into a %dx%d image", region.width,
                         region.height, image->width, image->height);
    FRAG_TRY(frag_run_advance(run, error));
    return shade_image(run, 0, image, error);
}

frag_status frag_render(const frag_job *job, const frag_image *image, frag_error *error) {
    FRAG_TRY(frag_image_check_layout(image, error));
    if (job->attachments.load_color && image->linear && job->shader &&
        job->shader->flags & FRAG_SHADER_SRGB)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the shader gives display values, so it cannot draw over linear light");
    frag_job one = *job;
    if (image->format == FRAG_DEPTH32F)
        one.attachments = (frag_attachments){image, .load_depth = job->attachments.load_depth};
    one.frames = 1;
    one.until = NULL;
    if (!one.width && !one.height) one.width = image->width, one.height = image->height;
    return render(&(rendering){.image = image}, &one, image, render_first_frame, error);
}

static void clear_for_discards(const frag_run *run, const frag_image *image) {
    frag_clear_for_discards(run->job.shader, run->job.cpu.isa, image);
}

static frag_status shade_band(void *context, frag_band *band, frag_error *error) {
    clear_for_discards(context, &band->image);
    return frag_run_shade(context, band->frame, band->y, &band->image, error);
}

/* A few bands cannot keep the threads busy, so such frames are shaded whole, in thinner strips. */
static frag_status stream_small_batch(frag_run *run, frag_stream *stream, const frag_image *shape,
                                      frag_error *error) {
    frag_image whole;
    FRAG_TRY(frag_image_create(&whole, shape->width, shape->height, shape->format, error));
    whole.opaque = shape->opaque;
    whole.linear = shape->linear;
    frag_status status = FRAG_OK;
    for (int i = 0; status == FRAG_OK && i < run->count; i++) {
        clear_for_discards(run, &whole);
        status = shade_image(run, run->first + i, &whole, error);
        if (status == FRAG_OK) status = frag_stream_image(stream, &whole, error);
    }
    frag_image_free(&whole);
    return status;
}

static frag_status stream_batches(frag_run *run, frag_stream *stream, const frag_image *shape,
                                  frag_error *error) {
    int threads = run->job.cpu.threads;
    for (;;) {
        FRAG_TRY(frag_run_advance(run, error));
        if (run->count == 0) return FRAG_OK;
        int bands = run->count * frag_stream_bands_per_frame(stream);
        FRAG_TRY(threads > 1 && bands < threads * PIECES_PER_THREAD / 2
                     ? stream_small_batch(run, stream, shape, error)
                     : frag_stream_run(stream, run->count, shade_band, run, error));
    }
}

static frag_status stream_frames(void *context, frag_error *error) {
    rendering *r = context;
    frag_run *run = &r->run;
    const frag_sink *sink = r->sink;
    const frag_image shape = {.width = run->job.region.width,
                              .height = run->job.region.height,
                              .format = sink->format,
                              .opaque = run->job.shader->flags & FRAG_SHADER_OPAQUE,
                              .linear = sink->linear};
    frag_stream *stream;
    const int top = run->job.height - run->job.region.y;
    FRAG_TRY(frag_stream_open(&stream, sink, &shape, top, run->job.cpu, error));
    frag_status status = stream_batches(run, stream, &shape, error);
    frag_stream_close(stream);
    return status;
}

frag_status frag_render_frames(const frag_job *job, const frag_sink *sink, frag_error *error) {
    if (!sink) return frag_fail(error, FRAG_ERROR_ARGUMENT, "there is no sink to render into");
    if (job->attachments.load_color)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a sink holds no image to draw over");
    const frag_image target = {.format = sink->format, .linear = sink->linear};
    return render(&(rendering){.sink = sink}, job, &target, stream_frames, error);
}
