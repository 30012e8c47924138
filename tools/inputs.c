/* The images and meshes that a command line names. */
#include "subject.h"

#include "command.h"
#include "core/error.h"
#include "core/path.h"
#include "core/text.h"
#include "core/util.h"
#include "file_set.h"
#include "shadertoy/media.h"
#include "texture/words.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* What FILE[:OPTION...] says. */
typedef struct image_name {
    char path[PATH_MAX];
    frag_sampler sampler;
    frag_texture_kind kind;
} image_name;

typedef struct input {
    const char *text; /* that names the texture */
    image_name name;
    frag_texture texture;
    frag_mesh mesh;
    struct input *next;
} input;

static input *add_input(subject *opened) {
    input **end = &opened->inputs;
    while (*end) end = &(*end)->next;
    return *end = calloc(1, sizeof(input));
}

static bool take_option(image_name *name, const char *word) {
    int kind = frag_find_word(TEXTURE_KINDS, word, strlen(word));
    if (kind >= 0) name->kind = (frag_texture_kind)kind;
    return kind >= 0 || frag_sampler_take_word(&name->sampler, word);
}

/* Shadertoy's own format for 3D textures. */
static bool is_volume_file(const char *path) { return frag_has_extension(path, "bin"); }

/* Options come off the end until the rest names a file, so a colon in a name does no harm. */
static frag_status parse_image_name(image_name *name, const char *text, frag_texture_kind usual,
                                    frag_error *error) {
    *name = (image_name){.kind = usual};
    snprintf(name->path, sizeof name->path, "%s", text);
    struct stat info = {0};
    for (char *colon; stat(name->path, &info) != 0 && (colon = strrchr(name->path, ':'));) {
        *colon = '\0';
        if (!take_option(name, colon + 1))
            return frag_fail(error, FRAG_ERROR_ARGUMENT,
                             "there is no file %s, and '%s' is not one of " FRAG_SAMPLER_WORDS
                             ", cube, 3d and array",
                             text, colon + 1);
    }
    if (is_volume_file(name->path)) name->kind = FRAG_TEXTURE_3D;
    if (S_ISDIR(info.st_mode)) name->kind = FRAG_TEXTURE_CUBE;
    return FRAG_OK;
}

frag_status texture_kind_of(const char *text, frag_texture_kind *kind, frag_error *error) {
    image_name name;
    FRAG_TRY(parse_image_name(&name, text, FRAG_TEXTURE_2D, error));
    *kind = name.kind;
    return FRAG_OK;
}

/* The layers are squares in one row or column, as colour tables are saved. */
static frag_status cut_layers(frag_texture *texture, const frag_image *strip,
                              const image_name *name, frag_cpu cpu, frag_error *error) {
    int side = frag_int_min(strip->width, strip->height);
    int length = frag_int_max(strip->width, strip->height), count = length / side;
    if (length % side)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s is %dx%d, but layers must be squares in one row or one column",
                         name->path, strip->width, strip->height);
    frag_image *layers = calloc((size_t)count, sizeof *layers);
    if (!layers) return frag_fail_memory(error);
    bool row = strip->width > side;
    for (int i = 0; i < count; i++)
        layers[i] =
            frag_image_view(strip, (frag_rect){row ? i * side : 0, row ? 0 : i * side, side, side});
    frag_status status = frag_texture_from_images(texture, name->kind, layers, count, cpu, error);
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
    frag_status status = cut_layers(texture, &strip, name, cpu, error);
    frag_image_free(&strip);
    return status;
}

/* `usual` is the kind to read if the text says none. What is named twice is read once. */
static frag_status load_texture(subject *opened, const char *text, frag_texture_kind usual,
                                const frag_texture **texture, frag_error *error) {
    image_name name;
    FRAG_TRY(parse_image_name(&name, text, usual, error));
    input *found = opened->inputs;
    while (found && !(found->text && strcmp(found->text, text) == 0 &&
                      found->texture.shape.kind == name.kind))
        found = found->next;
    if (!found) {
        if (!(found = add_input(opened))) return frag_fail_memory(error);
        FRAG_TRY(read_texture(&found->texture, &name, opened->cpu, error));
        found->text = text;
        found->name = name;
        found->texture.sampler = name.sampler;
    }
    *texture = &found->texture;
    return FRAG_OK;
}

frag_status subject_load_texture(subject *opened, const char *text, const frag_texture **texture,
                                 frag_error *error) {
    return load_texture(opened, text, FRAG_TEXTURE_2D, texture, error);
}

/* A ported sampler's help is its type's name. */
static frag_texture_kind kind_taken_by(const frag_param *param) {
    if (param->type == FRAG_PARAM_TEXTURE) return FRAG_TEXTURE_2D;
    if (param->type == FRAG_PARAM_CUBEMAP) return FRAG_TEXTURE_CUBE;
    return param->help && strstr(param->help, "2DArray") ? FRAG_TEXTURE_ARRAY : FRAG_TEXTURE_3D;
}

frag_status subject_bind_texture(subject *opened, const frag_param *param, const char *text,
                                 frag_error *error) {
    static const char *const kinds[] = {"one image", "a cubemap", "a 3D texture", "an array"};
    const frag_texture **texture = (const frag_texture **)((char *)opened->params + param->offset);
    frag_texture_kind wanted = kind_taken_by(param);
    FRAG_TRY(load_texture(opened, text, wanted, texture, error));
    if ((*texture)->shape.kind == wanted) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes %s, but %s is %s", param->name,
                     kinds[wanted], text, kinds[(*texture)->shape.kind]);
}

frag_status subject_load_mesh(subject *opened, const char *path, const frag_mesh **mesh,
                              frag_error *error) {
    input *loaded = add_input(opened);
    if (!loaded) return frag_fail_memory(error);
    *mesh = &loaded->mesh;
    return frag_mesh_load(&loaded->mesh, path, error);
}

static const input *first_image(const subject *opened) {
    const input *each = opened->inputs;
    while (each && !(each->text && each->texture.shape.kind == FRAG_TEXTURE_2D)) each = each->next;
    return each;
}

const frag_texture *subject_first_image(const subject *opened) {
    const input *first = first_image(opened);
    return first ? &first->texture : NULL;
}

const char *subject_first_image_path(const subject *opened) {
    const input *first = first_image(opened);
    return first ? first->name.path : NULL;
}

bool subject_names_image(const subject *opened, const char *path) {
    for (const input *each = opened->inputs; each; each = each->next)
        if (each->text && !is_volume_file(each->name.path) && is_same_file(each->name.path, path))
            return true;
    return false;
}

void subject_free_inputs(subject *opened) {
    for (input *each; (each = opened->inputs); free(each)) {
        opened->inputs = each->next;
        frag_texture_free(&each->texture);
        frag_mesh_free(&each->mesh);
    }
}
