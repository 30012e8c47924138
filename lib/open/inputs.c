/* The textures and meshes that a program loads or copies. */
#include "open/owned.h"

#include "core/cpu.h"
#include "core/image.h"
#include "core/path.h"
#include "core/rows.h"
#include "core/text.h"
#include "core/util.h"
#include "hosts/shadertoy/media.h"
#include "open/name.h"
#include "render/tile.h"
#include "texture/words.h"

#include <softfrag/reader.h>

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

frag_status frag_kind_of_file(const char *text, frag_texture_kind *kind, frag_error *error) {
    frag_input_name name;
    FRAG_TRY(frag_input_name_parse(&name, text, *kind, (frag_sampler){0}, error));
    *kind = name.kind;
    return FRAG_OK;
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

static frag_status copy_texture(frag_texture *texture, const frag_image *image,
                                frag_texture_kind kind, frag_cpu cpu, frag_error *error) {
    if (kind == FRAG_TEXTURE_2D)
        return frag_texture_from_images(texture, kind, image, 1, cpu, error);
    if (kind == FRAG_TEXTURE_CUBE) return frag_cubemap_from_image(texture, image, cpu, error);
    return cut_layers(texture, image, kind, "the image", cpu, error);
}

static frag_status read_texture(frag_texture *texture, const frag_input_name *name, frag_cpu cpu,
                                frag_error *error) {
    if (name->kind == FRAG_TEXTURE_2D) return frag_texture_load(texture, name->path, cpu, error);
    if (name->kind == FRAG_TEXTURE_CUBE) return frag_cubemap_load(texture, name->path, cpu, error);
    if (frag_is_volume_file(name->path))
        return frag_toy_volume_load(texture, name->path, cpu, error);
    frag_image strip;
    FRAG_TRY(frag_image_load(&strip, name->path, error));
    frag_status status = cut_layers(texture, &strip, name->kind, name->path, cpu, error);
    frag_image_free(&strip);
    return status;
}

/* Some hosts have the GPU decode sRGB before it filters. */
static frag_status decode_srgb(frag_texture *texture, frag_cpu cpu, frag_error *error) {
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

static frag_status remake_picture(void *context, frag_texture *texture, const frag_image *picture,
                                  frag_cpu cpu, frag_error *error) {
    const frag_owned_texture *owned = context;
    frag_status status = copy_texture(texture, picture, owned->texture.shape.kind, cpu, error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", owned->path);
    FRAG_TRY(status);
    return owned->decodes_srgb ? decode_srgb(texture, cpu, error) : FRAG_OK;
}

/* How a text is to be loaded. */
typedef struct wanted_input {
    const char *text;
    frag_input_name name;
    frag_analyser_options analyser;
    frag_sampler still, clip; /* unless the text says otherwise */
} wanted_input;

static frag_status open_clip(frag_owned_texture *made, const frag_input_name *name, frag_cpu cpu,
                             frag_error *error) {
    frag_player *player = &made->player;
    FRAG_TRY(frag_play_clip(player, &made->texture, name->path, name->clip, error));
    if (name->kind != FRAG_TEXTURE_2D || made->decodes_srgb)
        frag_player_remake(player, &made->texture, name->kind, remake_picture, made);
    if (!frag_clip_describe(player->clip)->still) return FRAG_OK;
    return frag_player_freeze(player, &made->texture, cpu, error);
}

static frag_status open_music(frag_owned_texture *made, const wanted_input *wanted,
                              frag_error *error) {
    frag_analyser_options options = wanted->analyser;
    options.timing = wanted->name.clip.timing;
    if (wanted->name.kind != FRAG_TEXTURE_2D)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s is sound, which needs a 2D sampler",
                         made->path);
    return frag_play_music(&made->player, &made->texture, made->path, &options, error);
}

static frag_status open_file(frag_owned_texture *made, const wanted_input *wanted, frag_cpu cpu,
                             frag_error *error) {
    const frag_input_name *name = &wanted->name;
    const char *path = name->path;
    if (name->as_sound || frag_is_sound(path)) return open_music(made, wanted, error);
    if (!frag_is_volume_file(path) && (name->clip.width || frag_is_clip(path)))
        return open_clip(made, name, cpu, error);
    frag_status status = read_texture(&made->texture, name, cpu, error);
    if (status == FRAG_ERROR_DATA && frag_has_extension(path, "rgb|rgba"))
        frag_error_set(error, "raw frames do not say their size; give it, as in %s:size=1920x1080",
                       path);
    FRAG_TRY(status);
    if (name->only_if_moving)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s is a still, so it takes no clip's options",
                         path);
    return made->decodes_srgb ? decode_srgb(&made->texture, cpu, error) : FRAG_OK;
}

/* What the text's options start from depends on what the file has turned out to be. */
static frag_status choose_sampler(frag_owned_texture *made, const wanted_input *wanted,
                                  frag_error *error) {
    const frag_sampler usual = made->player.analyser ? made->texture.sampler
                               : made->player.clip   ? wanted->clip
                                                     : wanted->still;
    frag_input_name name;
    FRAG_TRY(frag_input_name_parse(&name, wanted->text, wanted->name.kind, usual, error));
    made->texture.sampler = name.sampler;
    return FRAG_OK;
}

static frag_resource *find_shared(const frag_program *program, const wanted_input *wanted) {
    for (frag_resource *each = program->resources; each; each = each->older) {
        const frag_owned_texture *owned = frag_texture_in(each);
        if (owned && owned->shared_as && strcmp(owned->shared_as, wanted->text) == 0 &&
            owned->texture.shape.kind == wanted->name.kind &&
            (!owned->player.analyser || owned->analysis == wanted->analyser.analysis))
            return each;
    }
    return NULL;
}

static frag_status load_texture(frag_program *program, const wanted_input *wanted,
                                frag_resource **loaded, frag_error *error) {
    if ((*loaded = find_shared(program, wanted))) return FRAG_OK;
    frag_owned_texture *made = malloc(sizeof *made);
    if (!made) return frag_fail_memory(error);
    *made = (frag_owned_texture){.path = strdup(wanted->name.path),
                                 .shared_as = strdup(wanted->text),
                                 .analysis = wanted->analyser.analysis,
                                 .decodes_srgb = program->images.srgb};
    frag_status status = made->path && made->shared_as
                             ? open_file(made, wanted, program->job.cpu, error)
                             : frag_fail_memory(error);
    if (status == FRAG_OK) status = choose_sampler(made, wanted, error);
    FRAG_TRY(frag_keep_texture(program, made, status, error));
    *loaded = program->resources;
    return FRAG_OK;
}

void frag_stop_sharing_files(frag_program *program) {
    for (const frag_resource *each = program->resources; each; each = each->older) {
        frag_owned_texture *owned = frag_texture_in(each);
        if (!owned) continue;
        free(owned->shared_as);
        owned->shared_as = NULL;
    }
}

/* A project's own sampler applies to a texture that has none. */
frag_status frag_load_pinned_texture(frag_program *program, const char *text,
                                     const frag_texture **texture, frag_error *error) {
    wanted_input wanted = {text, .still = program->images.sampler, .clip = program->images.sampler};
    frag_resource *loaded;
    FRAG_TRY(frag_input_name_parse(&wanted.name, text, FRAG_TEXTURE_2D, wanted.still, error));
    FRAG_TRY(load_texture(program, &wanted, &loaded, error));
    loaded->pinned = true;
    *texture = loaded->object;
    return FRAG_OK;
}

/* A clip is clamped, as on Shadertoy, or a blur would carry each edge over to the other. */
frag_status frag_load_sampler(frag_program *program, const frag_param *sampler, const char *text,
                              frag_error *error) {
    wanted_input wanted = {text, .analyser = frag_analysis_for(sampler),
                           .still = program->images.sampler, .clip = program->images.sampler};
    wanted.clip.wrap = FRAG_WRAP_CLAMP;
    frag_resource *loaded;
    FRAG_TRY(
        frag_input_name_parse(&wanted.name, text, frag_param_kind(sampler), wanted.still, error));
    FRAG_TRY(frag_sampler_check(sampler, wanted.name.kind, text, error));
    FRAG_TRY(load_texture(program, &wanted, &loaded, error));
    frag_program_point(program, sampler, loaded->object);
    return FRAG_OK;
}

static const frag_owned_texture *file_in(const frag_resource *resource) {
    const frag_owned_texture *owned = frag_texture_in(resource);
    return owned && owned->path && !owned->player.analyser ? owned : NULL;
}

const char *frag_program_image_file(const frag_program *program, int index,
                                    const frag_texture **texture) {
    int count = 0;
    for (const frag_resource *each = program->resources; each; each = each->older)
        count += file_in(each) != NULL;
    for (const frag_resource *each = program->resources; each; each = each->older) {
        if (!file_in(each) || --count != index) continue;
        if (texture) *texture = each->object;
        return file_in(each)->path;
    }
    return NULL;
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
        frag_status status =
            copy_texture(&copy->texture, image, frag_param_kind(param), cpu, error);
        if (status == FRAG_OK && program->images.srgb)
            status = decode_srgb(&copy->texture, cpu, error);
        FRAG_TRY(frag_keep_texture(program, copy, status, error));
    }
    copy->texture.sampler = options;
    frag_program_point(program, param, copy);
    return FRAG_OK;
}

frag_status frag_program_set_pixels(frag_program *program, const char *name, const void *pixels,
                                    int width, int height, ptrdiff_t stride, frag_format format,
                                    const char *sampler, frag_error *error) {
    frag_image image = {(void *)pixels, width, height, stride, .format = format};
    return frag_program_set_image(program, name, &image, sampler, error);
}

static void free_mesh(void *mesh) {
    frag_mesh_free(mesh);
    free(mesh);
}

frag_status frag_load_mesh(frag_program *program, const char *path, const frag_param *param,
                           const frag_mesh **mesh, frag_error *error) {
    frag_mesh *loaded = malloc(sizeof *loaded);
    if (!loaded) return frag_fail_memory(error);
    frag_status status = frag_mesh_load(loaded, path, error);
    if (status == FRAG_OK && param && param->role == FRAG_ROLE_MODEL)
        status = frag_mesh_load_materials(loaded, path, program->job.cpu, error);
    if (status != FRAG_OK) {
        free_mesh(loaded);
        return status;
    }
    *mesh = loaded;
    return frag_program_own(program, (frag_resource){loaded, free_mesh, .pinned = !param}, error);
}
