/* A source of pictures as a moving texture. */
#include "media/clip/readahead.h"

#include "core/file.h"
#include "core/threads.h"
#include "core/util.h"
#include "media/ffmpeg/container.h"
#include "media/timing.h"

#include <softfrag/writer.h>

#include <stdlib.h>

enum { ROWS_PER_TASK = 32 };

/* A picture that is ready to sample. There are several only while renders run at once. */
typedef struct shown_picture {
    frag_texture texture; /* first, so that a release finds it */
    int users;
    struct shown_picture *next;
} shown_picture;

struct frag_clip {
    frag_texture texture;
    frag_feed feed;
    frag_timing timing;
    frag_source *source;

    frag_mutex lock; /* guards the rest */
    frag_readahead ahead;
    double length;           /* the source's, or less once its pictures have run out */
    bool must_seek;          /* the source's position is not known */
    int reads;               /* since the last seek */
    frag_source_frame frame; /* the last that was read */
    shown_picture *current;  /* that frame, or NULL if it has not been shown */
    shown_picture *pictures;
};

static double units_per_second(const frag_clip *clip, double fps) {
    return clip->source->timed ? 1 : clip->source->info.fps > 0 ? clip->source->info.fps : fps;
}

/* Files round their times, and cameras' clocks jitter, so a picture counts as due a little early.
 * At the clip's own rate it may be more, so that pictures and frames stay one for one. */
static double tolerance(const frag_clip *clip, double fps) {
    const frag_source *source = clip->source;
    if (!source->timed) return 1e-4;
    const double quarter = 0.25 / source->info.fps;
    return fabs(fps / source->info.fps - 1) < 1e-6 ? quarter : fmin(quarter, 1e-3);
}

static double position_at(const frag_clip *clip, double time, double fps) {
    return (time - clip->timing.start) * units_per_second(clip, fps) + tolerance(clip, fps);
}

static frag_status read_next(frag_clip *clip, bool *found, frag_stop stop, frag_error *error) {
    if (frag_is_stopped(stop))
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", clip->source->name);
    frag_status status =
        frag_readahead_next(&clip->ahead, &clip->frame, clip->reads++ > 0, found, stop, error);
    if (*found) clip->current = NULL;
    clip->must_seek = status != FRAG_OK && clip->source->seek;
    return status;
}

/* Reads up to the picture at `position`, or to the last. */
static frag_status move_to(frag_clip *clip, double position, frag_stop stop, frag_error *error) {
    const frag_source *source = clip->source;
    frag_source_frame *frame = &clip->frame;
    const bool is_far = position >= frame->end + source->seek_cost + FRAG_FRAMES_AHEAD;
    if (clip->must_seek || position < frame->start || (is_far && source->seek)) {
        if (!source->seek)
            return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                             "%s is a pipe, so it cannot go back to an earlier frame",
                             source->name);
        clip->must_seek = true;
        clip->reads = 0;
        FRAG_TRY(frag_readahead_seek(&clip->ahead, position, stop, error));
        frame->start = frame->end = -1;
    }
    for (bool found = true; found && position >= frame->end;)
        FRAG_TRY(read_next(clip, &found, stop, error));
    if (frame->end <= 0)
        return clip->must_seek = source->seek != NULL,
               frag_fail(error, FRAG_ERROR_DATA, "%s has no frames", source->name);
    if (position >= frame->end && !source->seek) clip->length = frame->end;
    return FRAG_OK;
}

typedef struct conversion {
    const frag_clip *clip;
    frag_image image;
    frag_isa isa;
} conversion;

static frag_status convert_rows(void *context, int task, int worker, frag_error *error) {
    (void)worker, (void)error;
    const conversion *c = context;
    const int top = task * ROWS_PER_TASK;
    frag_planes_to_rows(c->isa, &c->clip->source->planes, c->clip->frame.planes, &c->image, top,
                        frag_int_min(ROWS_PER_TASK, c->image.height - top));
    return FRAG_OK;
}

static frag_status fill(frag_clip *clip, frag_texture *texture, frag_cpu cpu, frag_error *error) {
    const frag_planes *planes = &clip->source->planes;
    if (!planes->width) {
        const frag_texture spare = *texture;
        *texture = clip->frame.texture;
        clip->frame.texture = spare;
        return FRAG_OK;
    }
    const frag_image shape = {NULL, planes->width, planes->height,
                              .format = frag_planes_format(planes), .opaque = !planes->alpha};
    FRAG_TRY(frag_texture_fit(texture, &shape, error));
    conversion c = {clip, frag_texture_layer(texture, 0), cpu.isa};
    return frag_parallel_for_brief(frag_div_up(shape.height, ROWS_PER_TASK), cpu.threads,
                                   convert_rows, &c, error);
}

static frag_status show_frame(frag_clip *clip, frag_cpu cpu, frag_error *error) {
    shown_picture **link = &clip->pictures;
    while (*link && (*link)->users) link = &(*link)->next;
    if (!*link && !(*link = calloc(1, sizeof **link))) return frag_fail_memory(error);
    FRAG_TRY(fill(clip, &(*link)->texture, cpu, error));
    clip->current = *link;
    return frag_texture_update(&(*link)->texture, cpu, error);
}

static frag_status find_picture(frag_clip *clip, const frag_feed_request *request,
                                frag_picture *picture, frag_error *error) {
    const double units = units_per_second(clip, request->fps),
                 early = tolerance(clip, request->fps);
    const double due = position_at(clip, request->time, request->fps);
    const bool loops = clip->timing.ending == FRAG_ENDING_LOOP;
    const double position = loops ? frag_wrap_around(due, clip->length) : fmax(due, 0);
    FRAG_TRY(move_to(clip, fmin(position, clip->length * (1 - 1e-12)), request->stop, error));
    if (!clip->current) FRAG_TRY(show_frame(clip, request->cpu, error));
    clip->current->users++;
    /* Computed from the request's time, so that the two are equal for a clip that starts at 0. */
    const double played = request->time - clip->timing.start - (due - position) / units;
    *picture =
        (frag_picture){&clip->current->texture,
                       due < early && !loops ? 0 : fmax(fmin(played, clip->length / units), 0),
                       due >= clip->length};
    return FRAG_OK;
}

static frag_status acquire(void *user, const frag_feed_request *request, frag_picture *picture,
                           frag_error *error) {
    frag_clip *clip = user;
    frag_mutex_lock(&clip->lock);
    frag_status status = find_picture(clip, request, picture, error);
    frag_mutex_unlock(&clip->lock);
    return status;
}

static void release(void *user, const frag_texture *texture) {
    frag_clip *clip = user;
    frag_mutex_lock(&clip->lock);
    ((shown_picture *)texture)->users--;
    frag_mutex_unlock(&clip->lock);
}

/* A file with such a name wins over the pattern. */
static bool is_sequence(const char *path) {
    return frag_path_is_sequence(path) && !frag_exists(path);
}

bool frag_is_clip(const char *path) {
    const frag_path_kind kind = frag_stat(path).kind;
    if (strcmp(path, "-") == 0 || kind == FRAG_PATH_PIPE || is_sequence(path)) return true;
    if (kind != FRAG_PATH_FILE || frag_is_sound(path)) return false;
    frag_istream in;
    const bool found = frag_istream_open(&in, path, (frag_stop){0}, NULL) == FRAG_OK &&
                       (frag_container_of(&in) || frag_starts_y4m(&in) ||
                        frag_starts_animation(&in) || frag_has_several_pictures(&in));
    frag_istream_close(&in);
    return found;
}

static frag_status open_contents(frag_source **source, frag_istream *in,
                                 const frag_clip_options *options, frag_error *error) {
    const bool raw = options->width || options->height;
    if (!raw && frag_starts_animation(in)) return frag_animation_open(source, in, error);
    if (in->seekable) FRAG_TRY(frag_note_read(in->name, (frag_bytes){0}, error));
    if (raw) return frag_raw_open(source, in, options, error);
    if (frag_starts_y4m(in)) return frag_y4m_open(source, in, error);
    return (frag_container_of(in) ? frag_movie_open : frag_pictures_open)(source, in, error);
}

static frag_status open_source(frag_source **source, const char *path,
                               const frag_clip_options *options, frag_error *error) {
    if (is_sequence(path)) return frag_sequence_open(source, path, error);
    frag_istream in;
    frag_status status = frag_istream_open(&in, path, options->stop, error);
    if (status == FRAG_OK) status = open_contents(source, &in, options, error);
    frag_istream_close(&in);
    return status;
}

/* Finds the size if only a picture gives it, and whether a pipe ends after that one picture. */
static frag_status read_first_picture(frag_clip *clip, frag_stop stop, frag_error *error) {
    frag_source *source = clip->source;
    const frag_texture_shape *first = &clip->frame.texture.shape;
    const bool decodes = !source->planes.width;
    if (decodes || !source->seek) FRAG_TRY(move_to(clip, 0, stop, error));
    source->info.width = decodes ? first->width : source->planes.width;
    source->info.height = decodes ? first->height : source->planes.height;
    source->info.streamed = !source->seek;
    if (source->seek || !decodes || source->timed) return FRAG_OK;
    const frag_stop readers = source->in.stop;
    source->in.stop = stop;
    source->info.still = !frag_find_next_picture(&source->in);
    source->in.stop = readers;
    return frag_istream_check(&source->in, error);
}

static frag_status start(frag_clip *clip, const frag_clip_options *options, frag_error *error) {
    frag_source *source = clip->source;
    if (options->fps > 0 && source->timed)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s says when each picture is shown, so it takes no rate", source->name);
    if (options->timing.ending == FRAG_ENDING_LOOP && !source->seek)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s is a pipe, so it cannot loop",
                         source->name);
    if (options->fps > 0) source->info.fps = options->fps;
    clip->timing = options->timing;
    if (!clip->timing.ending)
        clip->timing.ending = source->loops ? FRAG_ENDING_LOOP : FRAG_ENDING_HOLD;
    clip->length = source->length;
    clip->must_seek = source->seek != NULL;
    FRAG_TRY(read_first_picture(clip, options->stop, error));
    clip->feed = (frag_feed){acquire, release, clip};
    clip->texture = (frag_texture){
        .sampler.wrap = FRAG_WRAP_CLAMP,
        .shape = {.width = source->info.width, .height = source->info.height, .layers = 1},
        .feed = &clip->feed};
    return FRAG_OK;
}

frag_status frag_clip_open(frag_clip **clip, const char *path, const frag_clip_options *given,
                           frag_error *error) {
    const frag_clip_options options = given ? *given : (frag_clip_options){0};
    *clip = NULL;
    if (!path || !isfinite(options.timing.start) || !(options.fps >= 0 && options.fps <= 1e6))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a clip needs a path, a finite start, and a rate from 0 to 1e6");
    frag_source *source = NULL;
    frag_status status = open_source(&source, path, &options, error);
    frag_clip *made = status == FRAG_OK ? malloc(sizeof *made) : NULL;
    if (!made) {
        frag_source_free(source);
        return status == FRAG_OK ? frag_fail_memory(error) : status;
    }
    *made = (frag_clip){.source = source, .lock = FRAG_MUTEX_INIT};
    frag_readahead_start(&made->ahead, source);
    status = start(made, &options, error);
    if (status == FRAG_OK)
        *clip = made;
    else
        frag_clip_free(made);
    return status;
}

const frag_texture *frag_clip_texture(const frag_clip *clip) { return &clip->texture; }
const frag_clip_info *frag_clip_describe(const frag_clip *clip) { return &clip->source->info; }
frag_timing *frag_clip_timing(frag_clip *clip) { return &clip->timing; }

const frag_sound *frag_clip_sound(const frag_clip *clip) {
    return clip->source->sound.read ? &clip->source->sound : NULL;
}

double frag_clip_duration(const frag_clip *clip, double fps) {
    return clip->source->info.streamed ? 0 : clip->source->length / units_per_second(clip, fps);
}

/* A clip's length is rounded as its times are, so a sliver of a frame at the end is left out. */
double frag_clip_frames_left(const frag_clip *clip, double time, double fps) {
    const double left = clip->source->length - tolerance(clip, fps) - position_at(clip, time, fps);
    return ceil(left / units_per_second(clip, fps) * fps);
}

void frag_clip_free(frag_clip *clip) {
    if (!clip) return;
    frag_readahead_end(&clip->ahead);
    frag_source_free(clip->source);
    frag_source_frame_free(&clip->frame);
    for (shown_picture *picture; (picture = clip->pictures); free(picture)) {
        clip->pictures = picture->next;
        frag_texture_free(&picture->texture);
    }
    frag_mutex_destroy(&clip->lock);
    free(clip);
}
