/* The textures and meshes that a program loads or copies. */
#include "open/open.h"

#include "core/cpu.h"
#include "core/image.h"
#include "core/path.h"
#include "core/rows.h"
#include "core/text.h"
#include "core/util.h"
#include "hosts/shadertoy/media.h"
#include "render/tile.h"
#include "texture/words.h"

#include <softfrag/reader.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What FILE[:OPTION...] says. */
typedef struct image_name {
    char path[FRAG_MAX_PATH];
    frag_sampler sampler;
    frag_texture_kind kind;
} image_name;

typedef struct owned_texture {
    frag_texture texture; /* first, so that a parameter points to the resource */
    char *path;           /* NULL for a copy of the caller's image */
    char *shared_as;      /* the text that named it, while the program is being opened */
} owned_texture;

static void free_texture(void *object) {
    owned_texture *owned = object;
    frag_texture_free(&owned->texture);
    free(owned->path);
    free(owned->shared_as);
    free(owned);
}

static owned_texture *texture_in(const frag_resource *resource) {
    return resource->free == free_texture ? resource->object : NULL;
}

/* Hands a texture over to the program, or frees it if making it has failed. */
static frag_status keep_texture(frag_program *program, owned_texture *made, frag_status status,
                                frag_error *error) {
    if (status == FRAG_OK)
        return frag_program_own(program, (frag_resource){made, .free = free_texture}, error);
    free_texture(made);
    return status;
}

static bool take_option(image_name *name, const char *word) {
    int kind = frag_find_word(FRAG_TEXTURE_KINDS, word, strlen(word));
    if (kind >= 0) name->kind = (frag_texture_kind)kind;
    return kind >= 0 || frag_sampler_take_word(&name->sampler, word);
}

/* Shadertoy's own format for 3D textures. */
static bool is_volume_file(const char *path) { return frag_has_extension(path, "bin"); }

/* Options come off the end until the rest names a file, so a colon in a name does no harm. */
static frag_status parse_image_name(image_name *name, const char *text, frag_texture_kind usual,
                                    frag_sampler sampler, frag_error *error) {
    *name = (image_name){.sampler = {sampler.filter, .wrap = sampler.wrap}, .kind = usual};
    snprintf(name->path, sizeof name->path, "%s", text);
    char *after_drive = name->path + frag_root_length(name->path);
    for (char *colon; !frag_exists(name->path) && (colon = strrchr(after_drive, ':'));) {
        *colon = '\0';
        if (!take_option(name, colon + 1))
            return frag_fail(error, FRAG_ERROR_ARGUMENT,
                             "there is no file %s, and '%s' is not one of " FRAG_SAMPLER_WORDS
                             ", cube, 3d and array",
                             text, colon + 1);
    }
    name->sampler.flip ^= sampler.flip;
    if (is_volume_file(name->path)) name->kind = FRAG_TEXTURE_3D;
    if (frag_is_folder(name->path)) name->kind = FRAG_TEXTURE_CUBE;
    return FRAG_OK;
}

frag_status frag_kind_of_file(const char *text, frag_texture_kind *kind, frag_error *error) {
    image_name name;
    FRAG_TRY(parse_image_name(&name, text, *kind, (frag_sampler){0}, error));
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

static frag_status read_texture(frag_texture *texture, const image_name *name, frag_cpu cpu,
                                frag_error *error) {
    if (name->kind == FRAG_TEXTURE_2D) return frag_texture_load(texture, name->path, cpu, error);
    if (name->kind == FRAG_TEXTURE_CUBE) return frag_cubemap_load(texture, name->path, cpu, error);
    if (is_volume_file(name->path)) return frag_toy_volume_load(texture, name->path, cpu, error);
    frag_image strip;
    FRAG_TRY(frag_image_load(&strip, name->path, error));
    frag_status status = cut_layers(texture, &strip, name->kind, name->path, cpu, error);
    frag_image_free(&strip);
    return status;
}

/* Some hosts have the GPU decode sRGB before it filters. */
static frag_status follow_host(const frag_program *program, frag_texture *texture,
                               frag_error *error) {
    frag_texture_shape shape = texture->shape;
    if (!program->images.srgb || shape.linear || shape.kind != FRAG_TEXTURE_2D) return FRAG_OK;
    frag_cpu cpu = program->job.cpu;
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

static frag_resource *find_shared(const frag_program *program, const char *text,
                                  frag_texture_kind kind) {
    for (frag_resource *each = program->resources; each; each = each->older) {
        const owned_texture *owned = texture_in(each);
        if (owned && owned->shared_as && strcmp(owned->shared_as, text) == 0 &&
            owned->texture.shape.kind == kind)
            return each;
    }
    return NULL;
}

static frag_status load_texture(frag_program *program, const char *text, const image_name *name,
                                frag_resource **loaded, frag_error *error) {
    if ((*loaded = find_shared(program, text, name->kind))) return FRAG_OK;
    owned_texture *made = malloc(sizeof *made);
    if (!made) return frag_fail_memory(error);
    *made = (owned_texture){.path = strdup(name->path), .shared_as = strdup(text)};
    frag_status status = made->path && made->shared_as
                             ? read_texture(&made->texture, name, program->job.cpu, error)
                             : frag_fail_memory(error);
    if (status == FRAG_OK) status = follow_host(program, &made->texture, error);
    made->texture.sampler = name->sampler;
    FRAG_TRY(keep_texture(program, made, status, error));
    *loaded = program->resources;
    return FRAG_OK;
}

void frag_stop_sharing_files(frag_program *program) {
    for (const frag_resource *each = program->resources; each; each = each->older) {
        owned_texture *owned = texture_in(each);
        if (!owned) continue;
        free(owned->shared_as);
        owned->shared_as = NULL;
    }
}

frag_status frag_load_pinned_texture(frag_program *program, const char *text,
                                     const frag_texture **texture, frag_error *error) {
    image_name name;
    frag_resource *loaded;
    FRAG_TRY(parse_image_name(&name, text, FRAG_TEXTURE_2D, program->images.sampler, error));
    FRAG_TRY(load_texture(program, text, &name, &loaded, error));
    loaded->pinned = true;
    *texture = loaded->object;
    return FRAG_OK;
}

frag_status frag_load_sampler(frag_program *program, const frag_param *sampler, const char *text,
                              frag_error *error) {
    image_name name;
    frag_resource *loaded;
    FRAG_TRY(
        parse_image_name(&name, text, frag_param_kind(sampler), program->images.sampler, error));
    FRAG_TRY(frag_sampler_check(sampler, name.kind, text, error));
    FRAG_TRY(load_texture(program, text, &name, &loaded, error));
    frag_program_point(program, sampler, loaded->object);
    return FRAG_OK;
}

static const owned_texture *file_in(const frag_resource *resource) {
    const owned_texture *owned = texture_in(resource);
    return owned && owned->path ? owned : NULL;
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

static frag_status copy_texture(frag_texture *texture, const frag_image *image,
                                frag_texture_kind kind, frag_cpu cpu, frag_error *error) {
    if (kind == FRAG_TEXTURE_2D)
        return frag_texture_from_images(texture, kind, image, 1, cpu, error);
    if (kind == FRAG_TEXTURE_CUBE) return frag_cubemap_from_image(texture, image, cpu, error);
    return cut_layers(texture, image, kind, "the image", cpu, error);
}

/* The sampler's last copy, if the image fits it. */
static owned_texture *reusable_copy(const frag_program *program, const frag_param *sampler,
                                    const frag_image *image) {
    const frag_resource *each = program->resources;
    while (each && each->object != *frag_param_pointer(sampler, program->params))
        each = each->older;
    owned_texture *owned = each ? texture_in(each) : NULL;
    if (!owned || owned->path) return NULL;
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
    owned_texture *copy = program->images.srgb ? NULL : reusable_copy(program, param, image);
    if (copy) {
        frag_image texels = frag_texture_layer(&copy->texture, 0);
        FRAG_TRY(frag_image_copy(&texels, image, error));
        FRAG_TRY(frag_texture_update(&copy->texture, cpu, error));
    } else {
        if (!(copy = calloc(1, sizeof *copy))) return frag_fail_memory(error);
        frag_status status =
            copy_texture(&copy->texture, image, frag_param_kind(param), cpu, error);
        if (status == FRAG_OK) status = follow_host(program, &copy->texture, error);
        FRAG_TRY(keep_texture(program, copy, status, error));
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

frag_status frag_load_mesh(frag_program *program, const char *path, bool pinned,
                           const frag_mesh **mesh, frag_error *error) {
    frag_mesh *loaded = malloc(sizeof *loaded);
    if (!loaded) return frag_fail_memory(error);
    frag_status status = frag_mesh_load(loaded, path, error);
    if (status != FRAG_OK) {
        free(loaded);
        return status;
    }
    *mesh = loaded;
    return frag_program_own(program, (frag_resource){loaded, free_mesh, .pinned = pinned}, error);
}
