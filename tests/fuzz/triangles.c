/* Any bits as vertices are harmless, and give the same pixels on two instruction sets. */
#include <softfrag/scene.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { SIDE = 24, HEADER = 4 };

static frag_vec4 place(int vertex, const frag_frame *frame, void *user, float *varyings) {
    (void)frame;
    frag_vec4 position;
    memcpy(&position, (const frag_vec4 *)user + vertex, sizeof position);
    varyings[0] = (float)vertex, varyings[1] = position.x;
    return position;
}

static bool paint(const frag_input *input, void *user, float rgba[4]) {
    (void)user;
    const frag_surface *s = input->surface;
    rgba[0] = s->varyings[0], rgba[1] = s->dx[1], rgba[2] = s->z + s->w, rgba[3] = 0.5f;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    frag_vec4 vertices[48];
    if (size < HEADER || size - HEADER > sizeof vertices) return 0;
    memcpy(vertices, data + HEADER, size - HEADER);
    frag_draw draw = {.vertex_count = (int)((size - HEADER) / sizeof *vertices),
                      .place = place,
                      .varying_count = 2,
                      .callback = paint,
                      .user = vertices,
                      .depth = (frag_depth)(data[0] % 9),
                      .blend = (frag_blend)(data[1] % 3),
                      .primitive = (frag_primitive)(data[1] / 3 % 7),
                      .point_size = data[0] / 9.0f,
                      .line_width = data[0] / 9.0f};
    frag_scene scene = {&draw, .draw_count = 1};
    frag_shader shader = frag_scene_shader(&scene);
    int width = SIDE << data[2] % 14, height = SIDE << data[3] % 14;
    frag_job job = {.shader = &shader,
                    .width = width,
                    .height = height,
                    .msaa = data[2] & 128 ? 4 : 1,
                    .region = {(width - SIDE) / 2, (height - SIDE) / 2, SIDE, SIDE}};
    uint32_t pixels[2][4 * SIDE * SIDE];
    for (int i = 0; i < 2; i++) {
        job.cpu.isa = i ? FRAG_ISA_PORTABLE : FRAG_ISA_BEST;
        if (frag_render(&job, &(frag_image){pixels[i], SIDE, SIDE, .format = FRAG_RGBA32F}, NULL))
            abort();
    }
    if (memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0) abort();
    return 0;
}
