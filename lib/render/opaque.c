/* Any shader with its alpha forced to 1. Each sample is made opaque before any are averaged. */
#include "core/error.h"
#include "core/rows.h"
#include "core/util.h"
#include "render/instance.h"
#include "render/program.h"
#include "render/tile.h"

#include <stdlib.h>
#include <string.h>

/* The memory of the inner shader's instance follows it. */
typedef struct frame_state {
    _Alignas(FRAG_CACHE_LINE) frag_instance inner;
} frame_state;

static frag_status prepare(frag_setup *setup, frag_error *error) {
    frame_state *state = setup->state;
    /* The keyframes go along, as a graph applies them to the frames that it steps through. */
    frag_job job = frag_inner_job(setup, setup->job->shader->data, setup->job->params);
    job.key_count = setup->job->key_count;
    job.attachments = setup->job->attachments;
    FRAG_TRY(frag_shader_check(job.shader, setup->cpu.isa, error));
    FRAG_TRY(frag_instance_prepare(&state->inner, state + 1, &job, setup->frame, error));
    setup->exclusive = state->inner.exclusive;
    return FRAG_OK;
}

static void release(void *state) { frag_instance_release(&((frame_state *)state)->inner); }

/* Whole pixels of any format, in which alpha is the last quarter. */
typedef uint8_t pixel_bytes __attribute__((vector_size(16)));

static void set_alpha(const frag_image *image, frag_isa isa) {
    const size_t pixel = frag_pixel_size(image->format), size = pixel * (size_t)image->width;
    pixel_bytes color, alpha, v;
    frag_image black = {&alpha, (int)(sizeof alpha / pixel), 1, .format = image->format};
    frag_rows_convert(isa, &black,
                      &(frag_image){(uint8_t[16]){[3] = 255, [7] = 255, [11] = 255, [15] = 255},
                                    .width = black.width, .height = 1});
    for (size_t i = 0; i < sizeof color; i++) color[i] = i % pixel < pixel / 4 * 3 ? 255 : 0;
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = frag_image_row(image, y);
        size_t at = 0;
        for (; at + sizeof v <= size; at += sizeof v) {
            memcpy(&v, row + at, sizeof v);
            v = (v & color) | alpha;
            memcpy(row + at, &v, sizeof v);
        }
        for (size_t i = 0; at + i < size; i++) row[at + i] = (row[at + i] & color[i]) | alpha[i];
    }
}

static frag_status shade(const frag_tile *tile, frag_error *error) {
    const frag_instance *inner = &((const frame_state *)tile->state)->inner;
    frag_tile own = frag_instance_tile(inner, *tile);
    FRAG_TRY(frag_tile_shade(inner->job.shader, &own, error));
    frag_image image = frag_tile_image(tile);
    if (image.format != FRAG_DEPTH32F) set_alpha(&image, tile->isa);
    return FRAG_OK;
}

static frag_shader describe(const frag_shader *shader) {
    frag_shader opaque = {.version = shader->version,
                          .name = shader->name,
                          .summary = shader->summary,
                          .flags = (shader->flags | FRAG_SHADER_OPAQUE | FRAG_SHADER_FORWARDS) &
                                   ~(unsigned)FRAG_SHADER_PURE,
                          .params = shader->params,
                          .param_count = shader->param_count,
                          .params_size = shader->params_size,
                          .state_size = sizeof(frame_state) + frag_instance_size(shader),
                          .data = (void *)shader,
                          .prepare = prepare,
                          .release = release};
    for (int isa = 0; isa < FRAG_ISA_COUNT; isa++)
        opaque.shade[isa] = shader->shade[isa] ? shade : NULL;
    return opaque;
}

frag_status frag_program_make_opaque(frag_program *program, const frag_shader **shader,
                                     frag_error *error) {
    if ((*shader)->flags & FRAG_SHADER_OPAQUE) return FRAG_OK;
    frag_shader *opaque = malloc(sizeof *opaque);
    if (!opaque) return frag_fail_memory(error);
    *opaque = describe(*shader);
    *shader = opaque;
    return frag_program_own(program, (frag_resource){opaque, free, .pinned = true}, error);
}
