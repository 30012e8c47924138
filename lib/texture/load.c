/* Loading textures from files. The decoders write straight into the texels. */
#include "core/cpu.h"
#include "core/error.h"
#include "core/path.h"
#include "core/threads.h"
#include "core/util.h"
#include "image/reader.h"
#include "system/threads.h"
#include "texture/folder.h"
#include "texture/sheet.h"
#include "texture/texture.h"

#include <softfrag/render.h>

#include <string.h>

static void lend_layer(const frag_texture *texture, int layer, frag_image *image) {
    frag_image view = frag_texture_layer(texture, layer);
    image->pixels = view.pixels;
    image->stride = view.stride;
}

static frag_status provide_texture(void *texture, frag_image *image, frag_error *error) {
    FRAG_TRY(frag_texture_create(texture, frag_shape_of(image, FRAG_TEXTURE_2D), error));
    lend_layer(texture, 0, image);
    return FRAG_OK;
}

frag_status frag_texture_load(frag_texture *texture, const char *path, frag_cpu cpu,
                              frag_error *error) {
    *texture = (frag_texture){0};
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    frag_reading reading = {.isa = cpu.isa, .provide = provide_texture, .context = texture};
    return frag_texture_finish(texture, frag_read_file(&reading, path, error), cpu, error);
}

typedef struct folder_load {
    face_files files;
    frag_cpu cpu;
    frag_mutex lock;
    frag_texture cube;              /* shaped after whichever square face is read first */
    frag_image faces[FACE_COUNT];   /* as read */
    frag_image misfits[FACE_COUNT]; /* memory for faces of another size or format */
} folder_load;

typedef struct face_load {
    folder_load *folder;
    int face;
} face_load;

static frag_status provide_face(void *context, frag_image *image, frag_error *error) {
    const face_load *load = context;
    frag_texture *cube = &load->folder->cube;
    frag_status status = FRAG_OK;
    frag_mutex_lock(&load->folder->lock);
    if (!cube->memory && image->width == image->height)
        status = frag_texture_create(cube, frag_shape_of(image, FRAG_TEXTURE_CUBE), error);
    bool fits = image->width == cube->shape.width && image->height == cube->shape.height &&
                image->format == cube->shape.format;
    frag_mutex_unlock(&load->folder->lock);
    if (fits) lend_layer(cube, load->face, image);
    if (fits || status != FRAG_OK) return status;

    frag_image *misfit = &load->folder->misfits[load->face];
    FRAG_TRY(frag_image_create(misfit, image->width, image->height, image->format, error));
    image->pixels = misfit->pixels;
    image->stride = misfit->stride;
    return FRAG_OK;
}

static frag_status read_face(void *context, int face, int worker, frag_error *error) {
    (void)worker;
    folder_load *folder = context;
    frag_reading reading = {
        .isa = folder->cpu.isa, .provide = provide_face, .context = &(face_load){folder, face}};
    frag_status status = frag_read_file(&reading, folder->files.paths[face], error);
    folder->faces[face] = reading.image;
    return status;
}

static frag_status check_faces(const folder_load *folder, frag_error *error) {
    int linear_count = 0;
    for (int face = 0; face < FACE_COUNT; face++) linear_count += folder->faces[face].linear;
    for (int face = 0; face < FACE_COUNT; face++) {
        const frag_image *image = &folder->faces[face];
        const char *path = folder->files.paths[face];
        if (image->width != image->height)
            return frag_fail(error, FRAG_ERROR_DATA,
                             "%s: size %dx%d, but a cubemap's face must be square; resize it", path,
                             image->width, image->height);
        if (image->linear != (2 * linear_count > FACE_COUNT))
            return frag_fail(
                error, FRAG_ERROR_DATA,
                "%s: only some of the faces are HDR; convert this one to match the rest", path);
    }
    return FRAG_OK;
}

static bool paint_texture(const frag_input *input, void *texture, float rgba[4]) {
    frag_vec4 color = frag_sample_2d(texture, input->u, input->v, 0);
    memcpy(rgba, &color, sizeof color);
    return true;
}

static frag_status stretch(const frag_image *to, const frag_image *from, frag_cpu cpu,
                           frag_error *error) {
    frag_texture texture;
    FRAG_TRY(frag_texture_wrap(&texture, from, false, error));
    texture.sampler = (frag_sampler){FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP};
    frag_status status = frag_render(
        &(frag_job){.callback = paint_texture, .user = &texture, .cpu = cpu}, to, error);
    frag_texture_free(&texture);
    return status;
}

static frag_status enlarge_face(folder_load *folder, int face, int size, frag_error *error) {
    frag_image large, *small = &folder->faces[face];
    FRAG_TRY(frag_image_create(&large, size, size, small->format, error));
    frag_status status = stretch(&large, small, folder->cpu, error);
    large.opaque = small->opaque, large.linear = small->linear;
    frag_image_free(&folder->misfits[face]);
    *small = folder->misfits[face] = large;
    return status;
}

/* Games save memory on a face that is seldom seen, mostly the bottom. */
static frag_status enlarge_small_faces(folder_load *folder, frag_error *error) {
    int size = 0;
    for (int face = 0; face < FACE_COUNT; face++)
        size = frag_int_max(size, folder->faces[face].width);
    for (int face = 0; face < FACE_COUNT; face++)
        if (folder->faces[face].width < size) FRAG_TRY(enlarge_face(folder, face, size, error));
    return FRAG_OK;
}

/* If the faces differ in size or format, all are copied into a new cube of the deepest format. */
static frag_status unite_faces(folder_load *folder, frag_error *error) {
    bool mixed = false;
    for (int face = 0; face < FACE_COUNT; face++) {
        mixed |= folder->misfits[face].pixels != NULL;
        folder->cube.shape.opaque &= folder->faces[face].opaque;
    }
    if (!mixed) return FRAG_OK;
    frag_texture shallow = folder->cube;
    frag_status status = frag_texture_from_images(&folder->cube, FRAG_TEXTURE_CUBE, folder->faces,
                                                  FACE_COUNT, folder->cpu, error);
    frag_texture_free(&shallow);
    return status;
}

static frag_status read_folder(folder_load *folder, const char *path, frag_error *error) {
    FRAG_TRY(frag_face_files_find(&folder->files, path, error));
    FRAG_TRY(frag_parallel_for(FACE_COUNT, folder->cpu.threads, read_face, folder, error));
    FRAG_TRY(check_faces(folder, error));
    FRAG_TRY(enlarge_small_faces(folder, error));
    FRAG_TRY(unite_faces(folder, error));
    const face_naming *naming = folder->files.naming;
    if (!naming->exact) frag_cube_arrange(&folder->cube, naming->top_turns, naming->bottom_turns);
    return FRAG_OK;
}

static frag_status load_folder(frag_texture *cube, const char *path, frag_cpu cpu,
                               frag_error *error) {
    folder_load folder = {.cpu = cpu, .lock = FRAG_MUTEX_INIT};
    frag_status status = read_folder(&folder, path, error);
    *cube = folder.cube;
    for (int face = 0; face < FACE_COUNT; face++) frag_image_free(&folder.misfits[face]);
    frag_face_files_free(&folder.files);
    frag_mutex_destroy(&folder.lock);
    return status;
}

frag_status frag_cubemap_load(frag_texture *texture, const char *path, frag_cpu cpu,
                              frag_error *error) {
    *texture = (frag_texture){0};
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    bool is_folder = path && frag_is_folder(path);
    frag_status status = (is_folder ? load_folder : frag_sheet_load)(texture, path, cpu, error);
    return frag_texture_finish(texture, status, cpu, error);
}
