/* Creating, rendering and freeing a program, and the resources that it owns. */
#include "render/program.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"
#include "render/instance.h"
#include "render/tile.h"

#include <stdlib.h>

frag_status frag_program_start(frag_program *program, const frag_shader *shader,
                               frag_error *error) {
    program->job.shader = shader;
    program->job.params = program->params = malloc(shader->params_size + 1);
    program->is_set = calloc((size_t)shader->param_count + 1, sizeof(bool));
    if (!program->params || !program->is_set) return frag_fail_memory(error);
    frag_params_init(shader, program->params);
    return frag_program_set_run(program, 0, 1, error);
}

frag_status frag_program_create(frag_program **program, const frag_shader *shader,
                                frag_error *error) {
    *program = NULL;
    if (!shader) return frag_fail(error, FRAG_ERROR_ARGUMENT, "a program needs a shader");
    if (shader->version != FRAG_SHADER_VERSION)
        return frag_shader_check(shader, FRAG_ISA_BEST, error);
    frag_program *made = calloc(1, sizeof *made);
    if (!made) return frag_fail_memory(error);
    frag_status status = frag_program_start(made, shader, error);
    if (status == FRAG_OK)
        *program = made;
    else
        frag_program_free(made);
    return status;
}

frag_status frag_program_own(frag_program *program, frag_resource resource, frag_error *error) {
    frag_resource *kept = malloc(sizeof *kept);
    if (!kept) {
        resource.free(resource.object);
        return frag_fail_memory(error);
    }
    *kept = resource;
    kept->older = program->resources;
    program->resources = kept;
    return FRAG_OK;
}

static void free_resource(frag_resource **link) {
    frag_resource *resource = *link;
    *link = resource->older;
    resource->free(resource->object);
    free(resource);
}

static bool points_to(const frag_program *program, const void *object) {
    const frag_param *param;
    for (int i = 0; (param = frag_program_param(program, i)); i++)
        if (!frag_param_is_numeric(param) && *frag_param_pointer(param, program->params) == object)
            return true;
    return false;
}

void frag_program_collect(frag_program *program) {
    for (frag_resource **link = &program->resources; *link;)
        if ((*link)->pinned || points_to(program, (*link)->object))
            link = &(*link)->older;
        else
            free_resource(link);
}

void frag_program_free(frag_program *program) {
    if (!program) return;
    while (program->resources) free_resource(&program->resources);
    free(program->params);
    free(program->keys);
    free(program->is_set);
    free(program);
}

const frag_shader *frag_program_shader(const frag_program *program) { return program->job.shader; }

const frag_param *frag_program_param(const frag_program *program, int index) {
    const frag_shader *shader = program->job.shader;
    return index >= 0 && index < shader->param_count ? &shader->params[index] : NULL;
}

const char *frag_program_notes(const frag_program *program) {
    const frag_shader *shader = program->job.shader;
    for (int i = 0; i < shader->param_count; i++) {
        const frag_param *p = &shader->params[i];
        const frag_mesh *mesh =
            p->role == FRAG_ROLE_MODEL ? *frag_param_pointer(p, program->params) : NULL;
        if (mesh && mesh->notes) return mesh->notes;
    }
    return program->notes ? program->notes : "";
}

const char *frag_program_host(const frag_program *program) { return program->host; }

frag_job frag_program_job(const frag_program *program) { return program->job; }

frag_job frag_program_inner_job(const frag_setup *outer, const frag_program *program) {
    frag_job job = frag_inner_job(outer, program->job.shader, program->params);
    job.keys = program->keys;
    job.key_count = program->job.key_count;
    return job;
}

frag_status frag_program_render(const frag_program *program, double time, const frag_image *image,
                                frag_error *error) {
    frag_job job = program->job;
    job.time = time;
    FRAG_TRY(frag_image_check(image, error));
    frag_clear_for_discards(job.shader, frag_isa_best(), image);
    return frag_render(&job, image, error);
}

frag_status frag_program_render_pixels(const frag_program *program, double time, void *pixels,
                                       int width, int height, ptrdiff_t stride, frag_format format,
                                       frag_error *error) {
    frag_image image = {pixels, width, height, stride, .format = format};
    return frag_program_render(program, time, &image, error);
}
