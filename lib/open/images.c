/* The textures that a program owns, and making them from images in memory. */
#include "open/owned.h"

#include "core/cpu.h"
#include "core/image.h"
#include "core/rows.h"
#include "core/util.h"
#include "graph/graph.h"
#include "render/tile.h"
#include "texture/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void free_texture(void *object) {
    frag_owned_texture *owned = object;
    frag_texture_free(&owned->texture);
    frag_player_free(&owned->player);
    free(owned->path);
    free(owned->shared_as);
    free(owned);
}

frag_owned_texture *frag_texture_in(const frag_resource *resource) {
    return resource->free == free_texture ? resource->object : NULL;
}

frag_status frag_keep_texture(frag_program *program, frag_owned_texture *made, frag_status status,
                              frag_error *error) {
    if (status == FRAG_OK)
        return frag_program_own(program, (frag_resource){made, .free = free_texture}, error);
    free_texture(made);
    return status;
}

void frag_note_new_input(const frag_program *program) {
    const frag_shader *shader = program->job.shader;
    /* A graph may be inside the wrapper that frag_program_make_opaque gave the program. */
    for (const frag_resource *each = program->resources; each; each = each->older)
        if (each->object == shader && shader->flags & FRAG_SHADER_FORWARDS) shader = shader->data;
    frag_graph_note_new_input(shader);
}

/* The layers are squares in one row or column, as colour tables are saved. */
static frag_status cut_layers(frag_texture *texture, const frag_image *strip,
                              frag_texture_kind kind, const char *name, frag_cpu cpu,
                              frag_error *error) {
    int side = frag_int_min(strip->width, strip->height);
    int length = frag_int_max(strip->width, strip->height), count = length / side;
    if (length % side)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s is %dx%d, but layers must be squares in one row or one column", name,
                         strip->width, strip->height);
    frag_image *layers = calloc((size_t)count, sizeof *layers);
    if (!layers) return frag_fail_memory(error);
    bool row = strip->width > side;
    for (int i = 0; i < count; i++)
        layers[i] =
            frag_image_view(strip, (frag_rect){row ? i * side : 0, row ? 0 : i * side, side, side});
    frag_status status = frag_texture_from_images(texture, kind, layers, count, cpu, error);
    free(layers);
    return status;
}

frag_status frag_texture_of_kind(frag_texture *texture, const frag_image *image,
                                 frag_texture_kind kind, const char *name, frag_cpu cpu,
                                 frag_error *error) {
    if (kind == FRAG_TEXTURE_2D)
        return frag_texture_from_images(texture, kind, image, 1, cpu, error);
    if (kind == FRAG_TEXTURE_CUBE) return frag_cubemap_from_image(texture, image, cpu, error);
    return cut_layers(texture, image, kind, name, cpu, error);
}

frag_status frag_decode_srgb(frag_texture *texture, frag_cpu cpu, frag_error *error) {
    frag_texture_shape shape = texture->shape;
    if (shape.linear || shape.kind != FRAG_TEXTURE_2D) return FRAG_OK;
    frag_texture decoded;
    shape.format = FRAG_RGBA32F, shape.linear = true;
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    FRAG_TRY(frag_texture_create(&decoded, shape, error));
    frag_image to = frag_texture_layer(&decoded, 0), from = frag_texture_layer(texture, 0);
    frag_tile tile = {.box = {0, 0, to.width, to.height}, .isa = cpu.isa};
    frag_rows_convert(cpu.isa, &to, &from);
    frag_tile_aim(&tile, &to);
    frag_tile_linearize(&tile);
    frag_texture_free(texture);
    *texture = decoded;
    return frag_texture_update(texture, cpu, error);
}

static frag_status parse_sampler(frag_sampler *sampler, frag_sampler usual, const char *text,
                                 frag_error *error) {
    *sampler = (frag_sampler){usual.filter, .wrap = usual.wrap};
    for (const char *at = text; at && *at; at += *at == ':') {
        char word[16];
        int length = (int)strcspn(at, ":");
        snprintf(word, sizeof word, "%.*s", length, at);
        if (!frag_sampler_take_word(sampler, word))
            return frag_fail(error, FRAG_ERROR_ARGUMENT, "'%.*s' is not one of " FRAG_SAMPLER_WORDS,
                             length, at);
        at += length;
    }
    sampler->flip ^= usual.flip;
    return FRAG_OK;
}

/* The sampler's last copy, if the image fits it. */
static frag_owned_texture *reusable_copy(const frag_program *program, const frag_param *sampler,
                                         const frag_image *image) {
    const frag_resource *each = program->resources;
    while (each && each->object != *frag_param_pointer(sampler, program->params))
        each = each->older;
    frag_owned_texture *owned = each ? frag_texture_in(each) : NULL;
    if (!owned || owned->path || owned->texture.feed) return NULL;
    const frag_texture_shape *shape = &owned->texture.shape;
    frag_format format = image->format == FRAG_BGRA8 ? FRAG_RGBA8 : image->format;
    bool fits = shape->kind == FRAG_TEXTURE_2D && shape->width == image->width &&
                shape->height == image->height && shape->format == format &&
                shape->opaque == image->opaque && shape->linear == image->linear;
    return fits ? owned : NULL;
}

frag_status frag_program_set_image(frag_program *program, const char *name, const frag_image *image,
                                   const char *sampler, frag_error *error) {
    const frag_param *param = frag_program_sampler(program, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    frag_sampler options;
    FRAG_TRY(parse_sampler(&options, program->images.sampler, sampler, error));
    FRAG_TRY(frag_image_check(image, error));

    const frag_cpu cpu = program->job.cpu;
    frag_owned_texture *copy = program->images.srgb ? NULL : reusable_copy(program, param, image);
    if (copy) {
        frag_image texels = frag_texture_layer(&copy->texture, 0);
        FRAG_TRY(frag_image_copy(&texels, image, error));
        FRAG_TRY(frag_texture_update(&copy->texture, cpu, error));
    } else {
        if (!(copy = calloc(1, sizeof *copy))) return frag_fail_memory(error);
        frag_status status = frag_texture_of_kind(&copy->texture, image, frag_param_kind(param),
                                                  "the image", cpu, error);
        if (status == FRAG_OK && program->images.srgb)
            status = frag_decode_srgb(&copy->texture, cpu, error);
        FRAG_TRY(frag_keep_texture(program, copy, status, error));
    }
    copy->texture.sampler = options;
    frag_program_point(program, param, copy);
    frag_note_new_input(program);
    return FRAG_OK;
}

frag_status frag_program_set_pixels(frag_program *program, const char *name, const void *pixels,
                                    int width, int height, ptrdiff_t stride, frag_format format,
                                    const char *sampler, frag_error *error) {
    frag_image image = {(void *)pixels, width, height, stride, .format = format};
    return frag_program_set_image(program, name, &image, sampler, error);
}
