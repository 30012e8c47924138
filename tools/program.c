#include "program.h"

#include "advice.h"
#include "command.h"
#include "file_set.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

/* Whether the output has the format of the first clip, such as an APNG or a file of PPM pictures.
 */
static bool is_like_clip(const frag_program *program, frag_file_format format) {
    const frag_texture *first;
    const char *input = first_image(program, &first);
    frag_file_format its;
    return input && first->feed && frag_is_regular_file(input) &&
           frag_file_format_from_path(&its, input, NULL) == FRAG_OK &&
           (its == format || (its == FRAG_FILE_APNG && format == FRAG_FILE_PNG));
}

/* Whether the output gets the clips' whole length by default, and not just one frame. */
static bool wants_whole_run(const frag_program *program, const request *asked) {
    const char *output = asked->output;
    const frag_file_format format = request_format(asked);
    if (!output || asked->writing.literal_path) return false;
    return frag_file_format_traits(format) & (FRAG_FILE_TIMED | FRAG_FILE_SOUND) ||
           format == FRAG_FILE_RGB || format == FRAG_FILE_RGBA || frag_path_is_sequence(output) ||
           strcmp(output, "-") == 0 || is_like_clip(program, format);
}

/* The frames that start before the end, so that a loop of that length closes. */
static frag_status count_frames(request *asked, frag_error *error) {
    double frames = ceil(asked->duration * asked->job.fps * (1 - 1e-12));
    if (frames > FRAG_MAX_FRAMES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "that duration has more than %d frames",
                         FRAG_MAX_FRAMES);
    asked->job.frames = (int)frames;
    return FRAG_OK;
}

/* Sets the span over which a transition's progress goes from 0 to 1. That is the run itself, except
 * that a single frame or a part (--first-frame) takes the clips' whole length, so that parts fit
 * together. A single frame with no clips keeps the default of one second. */
static frag_status set_run(frag_program *program, const request *asked, frag_error *error) {
    const frag_job *job = &asked->job;
    frag_job whole = {.time = job->frames < 2 ? 0 : job->time, .fps = job->fps};
    if (asked->is_part || job->frames < 2) frag_program_fit(program, &whole, NULL);
    if (whole.frames < 2 || whole.until) {
        if (job->frames < 2 || job->until) return FRAG_OK;
        whole.frames = job->first_frame + job->frames;
    }
    return frag_program_set_run(program, whole.time, whole.time + (whole.frames - 1.0) / job->fps,
                                error);
}

/* What the options leave open follows the clips. The rate comes first, as the rest needs it. */
static frag_status resolve_run(frag_program *program, request *asked, frag_error *error) {
    frag_job *job = &asked->job, rate = {.fps = job->fps, .frames = 1};
    FRAG_TRY(frag_program_fit(program, &rate, error));
    job->fps = rate.fps;
    if (asked->overlap > 0)
        FRAG_TRY(frag_program_overlap(program, asked->overlap, job->fps, error));
    if (asked->duration > 0) FRAG_TRY(count_frames(asked, error));
    if (!job->frames && !wants_whole_run(program, asked)) job->frames = 1;
    FRAG_TRY(frag_program_fit(program, job, error));
    return set_run(program, asked, error);
}

static frag_parts parts_for(const request *asked) {
    const unsigned traits = frag_file_format_traits(request_format(asked));
    if (request_format(asked) == FRAG_FILE_WAV) return FRAG_ONLY_SOUND;
    const bool has_sound = traits & FRAG_FILE_SOUND && !asked->mute && !asked->opening.audio;
    return has_sound ? FRAG_PICTURE_AND_SOUND : FRAG_ONLY_PICTURE;
}

frag_status open_program(frag_program **program, request *asked, frag_error *error) {
    frag_program_options options = asked->opening;
    options.values = asked->settings.items;
    options.parts = parts_for(asked);
    options.threads = asked->job.cpu.threads;
    options.glsl.defines = asked->defines.items;
    options.glsl.folders = asked->include_folders.items;
    options.glsl.isa = asked->job.cpu.isa;
    options.glsl.timeout = asked->job.timeout;
    bool is_effect = frag_source_kind_of(asked->shader) == FRAG_SOURCE_EFFECT;
    if (!is_effect) options.glsl.cancel = catch_interrupts();
    FRAG_TRY(frag_program_open(program, asked->shader, &options, error));
    FRAG_TRY(resolve_run(*program, asked, error));
    print_notes(*program);
    if (asked->output && !is_effect) advise_before_render(*program, asked->job);
    return FRAG_OK;
}

frag_status make_job(const frag_program *program, const request *asked, frag_job *job,
                     frag_error *error) {
    const frag_job own = frag_program_job(program);
    *job = asked->job;
    job->shader = own.shader;
    job->params = own.params;
    job->keys = own.keys;
    job->key_count = own.key_count;
    if (asked->size_of_input) {
        const frag_texture *image;
        if (!first_image(program, &image))
            return frag_fail(error, FRAG_ERROR_ARGUMENT,
                             "-s input needs an image, from --channel0 FILE or -p NAME=FILE");
        job->width = image->shape.width;
        job->height = image->shape.height;
    } else if (!job->width) {
        job->width = DEFAULT_WIDTH;
        job->height = DEFAULT_HEIGHT;
    }
    return frag_job_resolve(job, error);
}

const char *first_image(const frag_program *program, const frag_texture **texture) {
    const frag_texture *each;
    const char *path;
    for (int i = 0; (path = frag_program_image_file(program, i, &each)); i++) {
        if (each->shape.kind != FRAG_TEXTURE_2D) continue;
        if (texture) *texture = each;
        return path;
    }
    return NULL;
}

bool is_named_image(const frag_program *program, const char *path) {
    const frag_texture *texture;
    const char *each;
    for (int i = 0; (each = frag_program_image_file(program, i, &texture)); i++)
        if (!texture->feed && !frag_has_extension(each, "bin") && is_same_file(each, path))
            return true;
    return false;
}
