/* Projecting an equirectangular panorama onto a cube, by a shader that draws one face. */
#include "core/error.h"
#include "texture/cube.h"
#include "texture/sheet.h"

#include <softfrag/render.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>

#ifndef FRAG_PANORAMA_PARAMS
#define FRAG_PANORAMA_PARAMS
typedef struct params {
    frag_texture panorama;
    int face;
} params;
#endif

LANE_FN vec4 shade(fragment *in, const params *p) {
    vec3 d = face_direction(p->face, 2 * in->uv.x - 1, 1 - 2 * in->uv.y);
    vfloat u = 0.5f + atan2(d.x, d.z) * (FRAG_INVERSE_PI / 2);
    vfloat v = 0.5f + atan2(d.y, length2(make2(d.x, d.z))) * FRAG_INVERSE_PI;
    float half_row = 0.5f / (float)p->panorama.shape.height; /* the poles do not wrap */
    return frag_texture_lod(&p->panorama, make3(u, clamp(v, half_row, 1 - half_row), 0), 0, NULL);
}

FRAG_SHADER(frag_panorama_face, FRAG_SHADER_QUADS, .name = "panorama",
            .params_size = sizeof(params))

#if FRAG_LAST_TARGET
static frag_status draw(const frag_texture *cube, const params *p, frag_rect part, frag_cpu cpu,
                        frag_error *error) {
    if (part.height == 0) return FRAG_OK;
    frag_image face = frag_texture_layer(cube, p->face), target = frag_image_view(&face, part);
    frag_job job = {&frag_panorama_face, p,         .width = face.width, .height = face.height,
                    .region = part,      .cpu = cpu};
    return frag_render(&job, &target, error);
}

/* The top, the sides' upper halves, their lower halves, the bottom: after each of the first two,
 * another quarter of the panorama is done with, but for the rows that filtering reaches into. */
static frag_status draw_downwards(const frag_texture *cube, params *p, sky_sheet *sheet,
                                  frag_cpu cpu, frag_error *error) {
    enum { REACH = 32 };
    const int size = cube->shape.width, middle = size / 2;
    const frag_rect whole = {0, 0, size, size};
    const frag_rect parts[] = {
        whole, {0, 0, size, middle}, {0, middle, size, size - middle}, whole};
    for (int step = 0; step < 4; step++) {
        for (p->face = 0; p->face < FACE_COUNT; p->face++) {
            bool due = p->face == POS_Y ? step == 0 : p->face == NEG_Y ? step == 3 : step % 3 != 0;
            if (due) FRAG_TRY(draw(cube, p, parts[step], cpu, error));
        }
        if (step < 2) frag_sheet_release(sheet, sheet->image.height * (step + 1) / 4 - REACH);
    }
    return FRAG_OK;
}

frag_status frag_panorama_project(const frag_texture *cube, sky_sheet *sheet, frag_cpu cpu,
                                  frag_error *error) {
    params p = {0};
    FRAG_TRY(frag_texture_wrap(&p.panorama, &sheet->image, false, error));
    frag_status status = draw_downwards(cube, &p, sheet, cpu, error);
    frag_texture_free(&p.panorama);
    return status;
}
#endif

#include FRAG_NEXT_TARGET
