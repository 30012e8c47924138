/* A scene as a shader. */
#include "raster/raster.h"

#include "core/error.h"
#include "render/program.h"
#include "render/tile.h"

#include <stdlib.h>

frag_status frag_prepare_in_scene(frag_instance *instance, const frag_program *program,
                                  const frag_shader *shader, const void *params,
                                  const frag_setup *setup, frag_error *error) {
    if (!program && params) FRAG_TRY(frag_params_check(shader, params, error));
    frag_job job =
        program ? frag_program_inner_job(setup, program) : frag_inner_job(setup, shader, params);
    return frag_instance_prepare(instance, NULL, &job, setup->frame, error);
}

static const frag_shader *shader_of(const frag_program *program, const frag_shader *otherwise) {
    return program ? frag_program_shader(program) : otherwise;
}

static frag_status prepare_parts(frag_raster *raster, const frag_scene *scene,
                                 const void *job_params, const frag_setup *setup,
                                 frag_error *error) {
    const frag_shader *behind = shader_of(scene->background_program, scene->background_shader);
    if (behind) {
        FRAG_TRY(frag_shader_check(behind, setup->cpu.isa, error));
        FRAG_TRY(frag_prepare_in_scene(&raster->backdrop, scene->background_program, behind,
                                       scene->background_params, setup, error));
    }
    for (int i = 0; i < scene->draw_count; i++) {
        frag_draw draw = scene->draws[i];
        if (!draw.params && draw.shader == scene->draws[0].shader) draw.params = job_params;
        frag_status status = frag_layer_prepare(&raster->layers[i], raster, draw, setup, error);
        if (status == FRAG_ERROR_ARGUMENT && scene->draw_count > 1)
            frag_error_prefix(error, "draw %d", i);
        FRAG_TRY(status);
        raster->chunk_count += (size_t)raster->layers[i].chunk_count;
        if (raster->layers[i].stride > raster->most_varyings)
            raster->most_varyings = raster->layers[i].stride;
    }
    return FRAG_OK;
}

static frag_status create(frag_raster **made, const frag_scene *scene, const void *job_params,
                          frag_setup *setup, frag_error *error) {
    *made = NULL;
    if (!scene || scene->draw_count < 0 || (scene->draw_count > 0 && !scene->draws))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a scene needs `draw_count` draws");
    frag_raster *raster =
        calloc(1, sizeof *raster + (size_t)scene->draw_count * sizeof *raster->layers);
    if (!raster) return frag_fail_memory(error);

    frag_rect part = setup->job->region;
    int top = setup->frame->height - part.y;
    raster->frame = *setup->frame;
    raster->region = (frag_box){part.x, top - part.height, part.x + part.width, top};
    raster->strip_count = frag_strip_at(raster, top - 1) + 1;
    raster->supersampled = setup->job->aa > 1;
    raster->cpu = setup->cpu;
    raster->stop = setup->stop;
    raster->background = scene->background;
    raster->layer_count = scene->draw_count;
    setup->exclusive = true;

    frag_status status = prepare_parts(raster, scene, job_params, setup, error);
    if (status == FRAG_OK)
        *made = raster;
    else
        frag_raster_free(raster);
    return status;
}

frag_status frag_raster_create(frag_raster **raster, const frag_scene *scene, frag_setup *setup,
                               frag_error *error) {
    return create(raster, scene, NULL, setup, error);
}

void frag_raster_free(frag_raster *raster) {
    if (!raster) return;
    for (int i = 0; i < raster->layer_count; i++) frag_layer_release(&raster->layers[i]);
    frag_instance_release(&raster->backdrop);
    free(raster);
}

static frag_status prepare_scene(frag_setup *setup, frag_error *error) {
    return create(setup->state, setup->job->shader->data, setup->params, setup, error);
}

static frag_status shade_scene(const frag_tile *tile, frag_error *error) {
    return frag_raster_shade(*(frag_raster *const *)tile->state, tile, error);
}

static void release_scene(void *state) { frag_raster_free(*(frag_raster **)state); }

static bool has_flag(const frag_shader *shader, unsigned flag) {
    return shader && shader->flags & flag;
}

/* Blending over an opaque pixel leaves it opaque. */
static bool is_opaque(const frag_scene *scene) {
    const frag_shader *behind = shader_of(scene->background_program, scene->background_shader);
    if (behind && !has_flag(behind, FRAG_SHADER_OPAQUE)) return false;
    if ((!behind || has_flag(behind, FRAG_SHADER_DISCARDS)) && scene->background.w != 1)
        return false;
    for (int i = 0; scene->draws && i < scene->draw_count; i++)
        if (!scene->draws[i].blend &&
            !has_flag(shader_of(scene->draws[i].program, scene->draws[i].shader),
                      FRAG_SHADER_OPAQUE))
            return false;
    return true;
}

frag_shader frag_scene_shader(const frag_scene *scene) {
    frag_shader shader = {
        .version = FRAG_SHADER_VERSION,
        .name = "the scene",
        .flags = scene && is_opaque(scene) ? FRAG_SHADER_OPAQUE : 0,
        .state_size = sizeof(frag_raster *),
        .data = (void *)scene,
        .prepare = prepare_scene,
        .release = release_scene,
        .shade[FRAG_ISA_PORTABLE] = shade_scene,
    };
    const frag_shader *first =
        scene && scene->draw_count > 0 && scene->draws ? scene->draws[0].shader : NULL;
    if (first && first->version == FRAG_SHADER_VERSION) {
        shader.name = first->name, shader.summary = first->summary;
        shader.params = first->params, shader.param_count = first->param_count;
        shader.params_size = first->params_size;
    }
    return shader;
}
