/* Laying a cubemap out in one image. */
#include <softfrag/convert.h>

#include "core/error.h"
#include "texture/cube.h"

#include <softfrag/effects.h>
#include <softfrag/render.h>

#include <string.h>

static void copy_upside_down(const frag_image *to, const frag_image *from) {
    const size_t size = frag_pixel_size(from->format), width = (size_t)from->width;
    for (int y = 0; y < from->height; y++) {
        char *row = frag_image_row(to, y);
        const char *opposite = frag_image_row(from, from->height - 1 - y);
        for (size_t x = 0; x < width; x++)
            memcpy(row + x * size, opposite + (width - 1 - x) * size, size);
    }
}

static frag_status copy_faces(const frag_image *sheet, const frag_texture *cube,
                              const frag_cube_layout *cells, frag_error *error) {
    const int side = cube->shape.width;
    for (int face = 0; face < FACE_COUNT; face++) {
        struct frag_cube_cell at = cells->faces[face];
        frag_image layer = frag_texture_layer(cube, face);
        frag_image cell =
            frag_image_view(sheet, (frag_rect){at.column * side, at.row * side, side, side});
        if (at.upside_down)
            copy_upside_down(&cell, &layer);
        else
            FRAG_TRY(frag_image_copy(&cell, &layer, error));
    }
    return FRAG_OK;
}

/* Renders the skybox effect with no sun, no fog and no tone map. */
static frag_status project(const frag_image *image, const frag_texture *cube,
                           frag_sky_layout layout, frag_cpu cpu, frag_error *error) {
    frag_skybox_params p;
    frag_params_init(&frag_skybox, &p);
    p.sky = cube, p.linear = cube->shape.linear;
    p.fancy = false, p.fog_height = -2;
    p.projection = layout == FRAG_SKY_EQUIRECT ? FRAG_PROJECTION_EQUIRECT
                   : layout == FRAG_SKY_CROSS  ? FRAG_PROJECTION_CROSS
                                               : FRAG_PROJECTION_STRIP;
    return frag_render(&(frag_job){&frag_skybox, &p, .cpu = cpu}, image, error);
}

static frag_status check_proportions(const frag_cube_layout *cells, int width, int height,
                                     frag_error *error) {
    if (width * cells->rows == height * cells->columns) return FRAG_OK;
    int side = (width + cells->columns - 1) / cells->columns;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%dx%d would not give square faces; try %dx%d",
                     width, height, cells->columns * side, cells->rows * side);
}

frag_status frag_cubemap_to_image(frag_image *image, const frag_texture *cube,
                                  frag_sky_layout layout, int width, int height, frag_cpu cpu,
                                  frag_error *error) {
    static const frag_cube_layout panorama = {.columns = 4, .rows = 2};
    *image = (frag_image){0};
    if (!cube || cube->shape.kind != FRAG_TEXTURE_CUBE || (unsigned)layout > FRAG_SKY_STRIP)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "give a cubemap, and a known layout");
    const frag_texture_shape *shape = &cube->shape;
    bool has_cells = layout != FRAG_SKY_EQUIRECT;
    const frag_cube_layout *cells =
        has_cells ? frag_cubemap_layout(layout == FRAG_SKY_CROSS, height > width) : &panorama;
    if (!width && !height)
        width = cells->columns * shape->width, height = cells->rows * shape->width;
    FRAG_TRY(frag_size_check(width, height, error));
    if (has_cells) FRAG_TRY(check_proportions(cells, width, height, error));

    bool copies = has_cells && width == cells->columns * shape->width && !shape->half;
    FRAG_TRY(
        frag_image_create(image, width, height, shape->half ? FRAG_RGBA32F : shape->format, error));
    image->linear = shape->linear;
    image->opaque = shape->opaque || !copies;
    frag_status status =
        copies ? copy_faces(image, cube, cells, error) : project(image, cube, layout, cpu, error);
    if (status != FRAG_OK) frag_image_free(image);
    return status;
}
