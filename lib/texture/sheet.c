#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */
#include "texture/sheet.h"

#include "core/error.h"
#include "core/image.h"
#include "core/util.h"
#include "image/reader.h"
#include "texture/cube.h"
#include "texture/texture.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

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
    /* A panorama is resampled anyway, so it may be a fiftieth off. */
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

static void unmap_until(sky_sheet *sheet, char *end) {
    if (end <= sheet->mapped) return;
    munmap(sheet->mapped, (size_t)(end - sheet->mapped));
    sheet->mapped = end;
}

void frag_sheet_release(sky_sheet *sheet, int row) {
    if (!sheet->mapped || row <= 0) return;
    char *end = frag_image_row(&sheet->image, row);
    unmap_until(sheet, end - (uintptr_t)end % (uintptr_t)sysconf(_SC_PAGESIZE));
}

/* Copies the same band of each face in one row of cells. */
static frag_status copy_band(const frag_texture *cube, const frag_image *image,
                             const frag_cube_layout *layout, int row, frag_rect band,
                             frag_error *error) {
    for (int face = 0; face < FACE_COUNT; face++) {
        if (layout->faces[face].row != row) continue;
        frag_rect cell = band;
        cell.x += layout->faces[face].column * image->width / layout->columns;
        cell.y += row * image->height / layout->rows;
        frag_image layer = frag_texture_layer(cube, face);
        frag_image to = frag_image_view(&layer, band), from = frag_image_view(image, cell);
        FRAG_TRY(frag_image_copy(&to, &from, error));
    }
    return FRAG_OK;
}

static frag_status copy_cells(const frag_texture *cube, sky_sheet *sheet,
                              const frag_cube_layout *layout, frag_error *error) {
    int size = cube->shape.width, step = frag_div_up(size, 8);
    for (int row = 0; row < layout->rows; row++) {
        for (int y = 0; y < size; y += step) {
            frag_rect band = {0, y, size, frag_int_min(step, size - y)};
            FRAG_TRY(copy_band(cube, &sheet->image, layout, row, band, error));
            frag_sheet_release(sheet, row * size + y + band.height);
        }
    }
    for (int face = 0; face < FACE_COUNT; face++)
        if (layout->faces[face].upside_down) frag_cube_turn(cube, face, 2);
    return FRAG_OK;
}

static frag_status fill_cube(frag_texture *cube, sky_sheet *sheet, frag_cpu cpu,
                             frag_error *error) {
    const frag_image *image = &sheet->image;
    const frag_cube_layout *layout;
    FRAG_TRY(find_layout(&layout, image, error));
    FRAG_TRY(frag_texture_create(cube, cube_shape(image, layout), error));
    return layout ? copy_cells(cube, sheet, layout, error)
                  : frag_panorama_project(cube, sheet, cpu, error);
}

frag_status frag_cubemap_from_image(frag_texture *texture, const frag_image *image, frag_cpu cpu,
                                    frag_error *error) {
    *texture = (frag_texture){0};
    FRAG_TRY(frag_image_check(image, error));
    sky_sheet sheet = {.image = *image};
    return frag_texture_finish(texture, fill_cube(texture, &sheet, cpu, error), cpu, error);
}

static frag_status map_sheet(void *context, frag_image *image, frag_error *error) {
    sky_sheet *sheet = context;
    const frag_cube_layout *layout;
    FRAG_TRY(find_layout(&layout, image, error)); /* before the work of decoding */
    frag_texture_shape shape = cube_shape(image, layout);
    FRAG_TRY(frag_shape_check(&shape, 1, error));
    size_t stride = (size_t)image->width * frag_pixel_size(image->format);
    size_t size = stride * (size_t)image->height;
    char *pixels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pixels == MAP_FAILED) return frag_fail_memory(error);
    sheet->mapped = pixels, sheet->mapped_end = pixels + size;
    image->pixels = pixels, image->stride = (ptrdiff_t)stride;
    return FRAG_OK;
}

frag_status frag_sheet_load(frag_texture *cube, const char *path, frag_cpu cpu, frag_error *error) {
    sky_sheet sheet = {0};
    frag_reading reading = {.isa = cpu.isa, .provide = map_sheet, .context = &sheet};
    frag_status status = frag_read_file(&reading, path, error);
    sheet.image = reading.image;
    if (status == FRAG_OK) status = fill_cube(cube, &sheet, cpu, error);
    if (sheet.mapped) unmap_until(&sheet, sheet.mapped_end);
    return status;
}
