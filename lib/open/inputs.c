/* The images, clips, music and meshes that a program loads from files. */
#include "open/owned.h"

#include "core/path.h"
#include "core/text.h"
#include "hosts/shadertoy/media.h"
#include "open/name.h"

#include <softfrag/reader.h>

#include <stdlib.h>
#include <string.h>

frag_status frag_kind_of_file(const char *text, frag_texture_kind *kind, frag_error *error) {
    frag_input_name name;
    FRAG_TRY(frag_input_name_parse(&name, text, *kind, (frag_sampler){0}, error));
    *kind = name.kind;
    return FRAG_OK;
}

static frag_status read_texture(frag_texture *texture, const frag_input_name *name, frag_cpu cpu,
                                frag_error *error) {
    if (name->kind == FRAG_TEXTURE_2D) return frag_texture_load(texture, name->path, cpu, error);
    if (name->kind == FRAG_TEXTURE_CUBE) return frag_cubemap_load(texture, name->path, cpu, error);
    if (frag_is_volume_file(name->path))
        return frag_toy_volume_load(texture, name->path, cpu, error);
    frag_image strip;
    FRAG_TRY(frag_image_load(&strip, name->path, error));
    frag_status status = frag_texture_of_kind(texture, &strip, name->kind, name->path, cpu, error);
    frag_image_free(&strip);
    return status;
}

static frag_status remake_picture(void *context, frag_texture *texture, const frag_image *picture,
                                  frag_cpu cpu, frag_error *error) {
    const frag_owned_texture *owned = context;
    frag_status status =
        frag_texture_of_kind(texture, picture, owned->texture.shape.kind, "the image", cpu, error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", owned->path);
    FRAG_TRY(status);
    return owned->decodes_srgb ? frag_decode_srgb(texture, cpu, error) : FRAG_OK;
}

/* How a text is to be loaded. */
typedef struct wanted_input {
    const char *text;
    frag_input_name name;
    frag_analyser_options analyser;
    frag_sampler still, clip; /* the default samplers */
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
    return made->decodes_srgb ? frag_decode_srgb(&made->texture, cpu, error) : FRAG_OK;
}

/* Stills, clips and sound have different default samplers, so the text's options are applied again
 * once the file is open. */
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
