/* A scene as a shader. */
#include "raster/raster.h"

#include "core/error.h"
#include "render/tile.h"

#include <stdlib.h>

static const frag_shader *shader_of(const frag_program *program, const frag_shader *otherwise) {
    return program ? frag_program_shader(program) : otherwise;
}

static frag_status prepare_background(frag_raster *raster, const frag_scene *scene,
                                      const frag_setup *setup, frag_error *error) {
    const frag_shader *behind = shader_of(scene->background_program, scene->background_shader);
    if (!behind || raster->load_color) return FRAG_OK;
    FRAG_TRY(frag_shader_check(behind, setup->cpu.isa, error));
    return frag_prepare_in_scene(&raster->background_shader, NULL, scene->background_program,
                                 behind, scene->background_params, setup, error);
}

/* The job has been resolved, so its attachments are sound. */
static void set_targets(frag_raster *raster, const frag_scene *scene, const frag_job *job) {
    const frag_rect part = job->region;
    const int top = raster->frame.height - part.y;
    raster->region = (frag_box){part.x, top - part.height, part.x + part.width, top};
    raster->supersampled = job->aa > 1;
    raster->samples = frag_int_max(job->msaa, 1);
    raster->load_color = job->attachments.load_color;
    raster->load_depth = job->attachments.load_depth;
    raster->background = scene->background;
    raster->clear_depth = scene->clear_depth ? *scene->clear_depth : 1;
    raster->clear_stencil = scene->clear_stencil;
    if (job->attachments.depth) raster->depth = *job->attachments.depth;
    raster->output_count = 1;
    for (int location = 1; location < FRAG_MAX_OUTPUTS; location++) {
        if (!job->attachments.colors[location - 1]) continue;
        raster->colors[location] = *job->attachments.colors[location - 1];
        raster->output_count = location + 1;
    }
}

static frag_status check_scene(const frag_scene *scene, frag_error *error) {
    if (!scene || scene->draw_count < 0 || (scene->draw_count > 0 && !scene->draws))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a scene needs `draw_count` draws");
    if (scene->clear_depth && !(*scene->clear_depth >= 0 && *scene->clear_depth <= 1))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "clear_depth must be from 0 to 1");
    return FRAG_OK;
}

/* All that comes before the tiles. */
static frag_status run_front_end(frag_raster *raster, const frag_scene *scene,
                                 const void *job_params, const frag_setup *setup,
                                 frag_error *error) {
    FRAG_TRY(prepare_background(raster, scene, setup, error));
    FRAG_TRY(frag_build_layers(raster, scene, error));
    FRAG_TRY(frag_prepare_shaders(raster, job_params, setup, error));
    FRAG_TRY(frag_place_vertices(raster, error));
    return frag_bin_primitives(raster, error);
}

static frag_status create(frag_raster **made, const frag_scene *scene, const void *job_params,
                          frag_setup *setup, frag_error *error) {
    *made = NULL;
    FRAG_TRY(check_scene(scene, error));
    frag_raster *raster = calloc(1, sizeof *raster);
    if (!raster) return frag_fail_memory(error);
    raster->frame = *setup->frame, raster->cpu = setup->cpu, raster->stop = setup->stop;
    set_targets(raster, scene, setup->job);
    setup->exclusive = true;

    frag_status status = run_front_end(raster, scene, job_params, setup, error);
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
    frag_release_layers(raster);
    frag_instance_release(&raster->background_shader);
    free(raster);
}

static frag_status prepare_scene(frag_setup *setup, frag_error *error) {
    return create(setup->state, setup->job->shader->data, setup->params, setup, error);
}

frag_status frag_shade_raster_state(const frag_tile *tile, frag_error *error) {
    return frag_raster_shade(*(frag_raster *const *)tile->state, tile, error);
}

void frag_release_raster_state(void *state) { frag_raster_free(*(frag_raster **)state); }

static bool has_flag(const frag_shader *shader, unsigned flag) {
    return shader && shader->flags & flag;
}

/* Whether an opaque pixel is sure to stay so. */
static bool keeps_opaque(const frag_draw *draw) {
    if (draw->keep_channels & FRAG_ALPHA) return true;
    if (draw->blend) return draw->blend != FRAG_BLEND_FACTORS;
    return has_flag(frag_draw_shader(draw), FRAG_SHADER_OPAQUE);
}

static bool is_opaque(const frag_scene *scene) {
    const frag_shader *behind = shader_of(scene->background_program, scene->background_shader);
    if (behind && !has_flag(behind, FRAG_SHADER_OPAQUE)) return false;
    if ((!behind || has_flag(behind, FRAG_SHADER_DISCARDS)) && scene->background.w != 1)
        return false;
    for (int i = 0; scene->draws && i < scene->draw_count; i++)
        if (!keeps_opaque(&scene->draws[i])) return false;
    return true;
}

frag_shader frag_scene_shader(const frag_scene *scene) {
    frag_shader shader = {
        .version = FRAG_SHADER_VERSION,
        .name = "the scene",
        .flags = FRAG_SHADER_SCENE | (scene && is_opaque(scene) ? FRAG_SHADER_OPAQUE : 0),
        .state_size = sizeof(frag_raster *),
        .data = (void *)scene,
        .prepare = prepare_scene,
        .release = frag_release_raster_state,
        .shade[FRAG_ISA_PORTABLE] = frag_shade_raster_state,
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
