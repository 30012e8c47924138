#include "texture/sheet.h"

#include "core/error.h"
#include "core/image.h"
#include "core/util.h"
#include "image/reader.h"
#include "system/memory.h"
#include "texture/cube.h"
#include "texture/texels.h"
#include "texture/texture.h"

#include <stdlib.h>

static const frag_cube_layout layouts[] = {
    {6,
     1,
     {{0, 0, false}, {1, 0, false}, {2, 0, false}, {3, 0, false}, {4, 0, false}, {5, 0, false}}},
    {1,
     6,
     {{0, 0, false}, {0, 1, false}, {0, 2, false}, {0, 3, false}, {0, 4, false}, {0, 5, false}}},
    {4,
     3,
     {{2, 1, false}, {0, 1, false}, {1, 0, false}, {1, 2, false}, {1, 1, false}, {3, 1, false}}},
    {3,
     4,
     {{2, 1, false}, {0, 1, false}, {1, 0, false}, {1, 2, false}, {1, 1, false}, {1, 3, true}}},
};

const frag_cube_layout *frag_cubemap_layout(bool is_cross, bool upright) {
    return &layouts[2 * is_cross + upright];
}

/* Resizing leaves a side a pixel or so off, which is forgiven in all but tiny images. */
static bool has_proportions(const frag_image *image, int columns, int rows) {
    int excess = abs(image->width * rows - image->height * columns);
    return excess < columns * rows && excess * 100 <= image->width * rows;
}

/* NULL for a panorama. */
static frag_status find_layout(const frag_cube_layout **layout, const frag_image *image,
                               frag_error *error) {
    *layout = NULL;
    for (int i = 0; i < FRAG_COUNT(layouts); i++)
        if (has_proportions(image, layouts[i].columns, layouts[i].rows)) *layout = &layouts[i];
    /* A panorama is resampled anyway, so its proportions may be off by 2%. */
    if (*layout || abs(image->width - 2 * image->height) * 50 <= image->width) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA,
                     "size %dx%d is not a whole sky: give a 2:1 panorama, a 4:3 or 3:4 cross, a "
                     "6:1 or 1:6 strip, or the folder that holds six faces",
                     image->width, image->height);
}

/* A panorama's horizon runs through four faces. */
static frag_texture_shape cube_shape(const frag_image *image, const frag_cube_layout *layout) {
    frag_texture_shape shape = frag_shape_of(image, FRAG_TEXTURE_CUBE);
    shape.width = shape.height =
        layout ? frag_int_min(image->width / layout->columns, image->height / layout->rows)
               : frag_div_up(image->width, 4);
    shape.layers = FACE_COUNT;
    return shape;
}

void frag_sheet_release(const sky_sheet *sheet, int first, int end) {
    if (!sheet->mapped || end <= first) return;
    size_t page = frag_page_size(), stride = (size_t)sheet->image.stride;
    size_t from = frag_round_up((size_t)first * stride, page),
           to = (size_t)end * stride / page * page;
    if (from < to) frag_pages_discard((char *)sheet->image.pixels + from, to - from);
}

/* A sheet on its way into a cube. */
typedef struct cutting {
    sky_sheet sheet;
    const frag_cube_layout *layout; /* NULL for a panorama */
    frag_texture *cube;
    frag_cpu cpu;
    int first, end;     /* the rows that have been taken so far */
    frag_status status; /* of taking them */
    frag_error *error;
} cutting;

static frag_status begin_cutting(cutting *job, const frag_image *image, frag_error *error) {
    job->sheet.image = *image;
    FRAG_TRY(find_layout(&job->layout, image, error));
    return frag_texture_create(job->cube, cube_shape(image, job->layout), error);
}

static void cut_row(const cutting *job, int y) {
    const frag_image *image = &job->sheet.image;
    const int size = job->cube->shape.width;
    const size_t pixel = frag_pixel_size(image->format);
    for (int face = 0; face < FACE_COUNT; face++) {
        struct frag_cube_cell cell = job->layout->faces[face];
        int left = cell.column * image->width / job->layout->columns;
        int row = y - cell.row * image->height / job->layout->rows;
        if (row >= 0 && row < size)
            memcpy(texel_address(job->cube, 0, face, 0, row),
                   (char *)frag_image_row(image, y) + (size_t)left * pixel, (size_t)size * pixel);
    }
}

static void cut_rows(const cutting *job, int first, int end) {
    enum { OVERLAP = 16 }; /* to give back the pages that two bands share */
    for (int y = first; y < end; y++) cut_row(job, y);
    frag_sheet_release(&job->sheet, frag_int_max(first - OVERLAP, job->first),
                       frag_int_min(end + OVERLAP, job->end));
}

/* Rows are used early only while they form one run that grows up or down. The rest wait until the
 * image is complete. */
static void take_rows(void *context, int first, int count) {
    cutting *job = context;
    if (job->first == job->end) job->first = job->end = first;
    if (job->status != FRAG_OK || (first != job->end && first + count != job->first)) return;
    job->first = frag_int_min(job->first, first);
    job->end = frag_int_max(job->end, first + count);
    if (job->layout)
        cut_rows(job, first, first + count);
    else if (job->first == 0)
        job->status = frag_panorama_project(job->cube, &job->sheet, job->end, job->cpu, job->error);
}

static frag_status end_cutting(cutting *job) {
    enum { BAND = 16 };
    for (int y = job->end; y < job->sheet.image.height; y += BAND)
        take_rows(job, y, frag_int_min(BAND, job->sheet.image.height - y));
    for (int y = job->first; y > 0; y -= BAND)
        take_rows(job, frag_int_max(y - BAND, 0), frag_int_min(BAND, y));
    for (int face = 0; job->layout && face < FACE_COUNT; face++)
        if (job->layout->faces[face].upside_down) frag_cube_turn(job->cube, face, 2);
    if (job->layout && job->layout->columns * job->layout->rows == FACE_COUNT)
        frag_cube_arrange_strip(job->cube);
    return job->status;
}

/* A panorama is sampled in place, which BGRA8 cannot be. */
static frag_status cubemap_from_bgra(frag_texture *texture, const frag_image *image, frag_cpu cpu,
                                     frag_error *error) {
    frag_image rgba;
    FRAG_TRY(frag_image_create(&rgba, image->width, image->height, FRAG_RGBA8, error));
    rgba.opaque = image->opaque;
    rgba.linear = image->linear;
    frag_status status = frag_image_copy(&rgba, image, error);
    if (status == FRAG_OK) status = frag_cubemap_from_image(texture, &rgba, cpu, error);
    frag_image_free(&rgba);
    return status;
}

frag_status frag_cubemap_from_image(frag_texture *texture, const frag_image *image, frag_cpu cpu,
                                    frag_error *error) {
    *texture = (frag_texture){0};
    FRAG_TRY(frag_image_check(image, error));
    if (image->format == FRAG_BGRA8) return cubemap_from_bgra(texture, image, cpu, error);
    cutting job = {.cube = texture, .cpu = cpu, .error = error};
    FRAG_TRY(begin_cutting(&job, image, error));
    return frag_texture_finish(texture, end_cutting(&job), cpu, error);
}

static frag_status map_sheet(void *context, frag_image *image, frag_error *error) {
    cutting *job = context;
    FRAG_TRY(begin_cutting(job, image, error));
    size_t stride = (size_t)image->width * frag_pixel_size(image->format);
    size_t size = stride * (size_t)image->height;
    image->pixels = frag_pages_alloc(size);
    if (!image->pixels) return frag_fail_memory(error);
    image->stride = (ptrdiff_t)stride;
    job->sheet = (sky_sheet){*image, .mapped = size};
    return FRAG_OK;
}

frag_status frag_sheet_load(frag_texture *cube, const char *path, frag_cpu cpu, frag_error *error) {
    cutting job = {.cube = cube, .cpu = cpu, .error = error};
    frag_reading reading = {
        .isa = cpu.isa, .provide = map_sheet, .finished = take_rows, .context = &job};
    frag_status status = frag_read_file(&reading, path, error);
    if (status == FRAG_OK) status = end_cutting(&job);
    if (job.sheet.mapped) frag_pages_free(job.sheet.image.pixels, job.sheet.mapped);
    return status;
}
