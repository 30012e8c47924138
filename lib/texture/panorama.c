/* Projecting an equirectangular panorama onto a cube, by a shader that draws one face. */
#include "core/error.h"
#include "texture/cube.h"
#include "texture/sheet.h"

#include <softfrag/render.h>

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>

typedef struct params {
    frag_texture panorama;
    int face;
} params;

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

/* The faces are drawn in four stages: the top, the sides' upper halves, their lower halves, and the
 * bottom. Each reads the panorama between these percentages of its height, and a few rows more. */
static const struct {
    int from, to;
} stages[] = {{0, 31}, {25, 50}, {50, 75}, {69, 100}, {100, 100}};
enum { STAGE_COUNT = 4, REACH = 8 };

static frag_rect part_of(int face, int stage, int size) {
    if (face == POS_Y || face == NEG_Y)
        return (frag_rect){0, 0, size, stage == (face == POS_Y ? 0 : 3) ? size : 0};
    if (stage == 1) return (frag_rect){0, 0, size, size / 2};
    return (frag_rect){0, size / 2, size, stage == 2 ? size - size / 2 : 0};
}

static frag_status draw_stage(const frag_texture *cube, const frag_image *panorama, int stage,
                              frag_cpu cpu, frag_error *error) {
    params p = {0};
    frag_status status = frag_texture_wrap(&p.panorama, panorama, false, error);
    for (; p.face < FACE_COUNT && status == FRAG_OK; p.face++)
        status = draw(cube, &p, part_of(p.face, stage, cube->shape.width), cpu, error);
    frag_texture_free(&p.panorama);
    return status;
}

frag_status frag_panorama_project(const frag_texture *cube, sky_sheet *sheet, int rows,
                                  frag_cpu cpu, frag_error *error) {
    const int height = sheet->image.height;
    while (sheet->stage < STAGE_COUNT &&
           (rows == height || rows >= height * stages[sheet->stage].to / 100 + REACH)) {
        FRAG_TRY(draw_stage(cube, &sheet->image, sheet->stage++, cpu, error));
        frag_sheet_release(sheet, 0, height * stages[sheet->stage].from / 100 - REACH);
    }
    return FRAG_OK;
}
#endif
