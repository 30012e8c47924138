#include "pictures.h"

#include "check.h"

#include <stdio.h>

any_params params_from(const frag_shader *shader, const char *settings) {
    any_params params;
    CHECK(shader->params_size <= sizeof params);
    frag_params_init(shader, &params);
    char name[32], value[64];
    for (int used; sscanf(settings, " %31[^=]=%63s%n", name, value, &used) == 2; settings += used)
        CHECK_OK(frag_param_parse(shader, &params, name, value, &test_error));
    return params;
}

frag_cpu random_cpu(void) {
    frag_cpu cpu = {.threads = random_int(1, 8)};
    do cpu.isa = (frag_isa)random_int(FRAG_ISA_PORTABLE, FRAG_ISA_COUNT - 1);
    while (!frag_isa_supported(cpu.isa));
    return cpu;
}

frag_image rendered(frag_job job, frag_format format) {
    frag_image image;
    CHECK_OK(frag_job_resolve(&job, &test_error));
    CHECK_OK(frag_image_create(&image, job.region.width, job.region.height, format, &test_error));
    CHECK_OK(frag_render(&job, &image, &test_error));
    return image;
}

bool same_pixels(const frag_image *a, const frag_image *b) {
    bool same = a->width == b->width && a->height == b->height && a->format == b->format;
    for (int y = 0; same && y < a->height; y++)
        same = memcmp(frag_image_row(a, y), frag_image_row(b, y),
                      (size_t)a->width * frag_pixel_size(a->format)) == 0;
    return same;
}

const float *color_at(const frag_image *image, int x, int y) {
    return (const float *)frag_image_row(image, image->height - 1 - y) + 4 * x;
}
