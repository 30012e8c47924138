#include "subject.h"

#include "advice.h"
#include "command.h"
#include "file_set.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

/* A transition ends in the last frame. One frame alone is a moment of a second's transition. */
static frag_status set_run(frag_program *program, const frag_job *job, frag_error *error) {
    if (job->frames < 2) return FRAG_OK;
    const double length = (job->first_frame + job->frames - 1.0) / job->fps;
    return frag_program_set_run(program, job->time, job->time + length, error);
}

frag_status subject_open(frag_program **program, const request *asked, frag_error *error) {
    frag_program_options options = asked->opening;
    options.values = asked->settings.items;
    options.threads = asked->job.cpu.threads;
    options.glsl.defines = asked->defines.items;
    options.glsl.folders = asked->include_folders.items;
    options.glsl.isa = asked->job.cpu.isa;
    options.glsl.timeout = asked->job.timeout;
    bool is_effect = frag_source_kind_of(asked->shader) == FRAG_SOURCE_EFFECT;
    if (!is_effect) options.glsl.cancel = catch_interrupts();
    FRAG_TRY(frag_program_open(program, asked->shader, &options, error));
    FRAG_TRY(set_run(*program, &asked->job, error));
    print_notes(*program);
    if (asked->output && !is_effect) advise_before_render(*program, asked->job);
    return FRAG_OK;
}

frag_status subject_job(const frag_program *program, const request *asked, frag_job *job,
                        frag_error *error) {
    const frag_job own = frag_program_job(program);
    *job = asked->job;
    job->shader = own.shader;
    job->params = own.params;
    job->keys = own.keys;
    job->key_count = own.key_count;
    if (asked->size_of_input) {
        const frag_texture *image;
        if (!subject_first_image(program, &image))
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

const char *subject_first_image(const frag_program *program, const frag_texture **texture) {
    const frag_texture *each;
    const char *path;
    for (int i = 0; (path = frag_program_image_file(program, i, &each)); i++) {
        if (each->shape.kind != FRAG_TEXTURE_2D) continue;
        if (texture) *texture = each;
        return path;
    }
    return NULL;
}

bool subject_names_image(const frag_program *program, const char *path) {
    const char *each;
    for (int i = 0; (each = frag_program_image_file(program, i, NULL)); i++)
        if (!frag_has_extension(each, "bin") && is_same_file(each, path)) return true;
    return false;
}
