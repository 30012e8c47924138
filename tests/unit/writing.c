#include "writing.h"

#include "system/path.h"

#include <math.h>
#include <stdlib.h>

static uint8_t two_pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
const frag_image tiny = {two_pixels, 2, 1, .format = FRAG_RGBA8};

void check_contents(const char *path, const char *expected, size_t size) {
    frag_bytes file;
    CHECK_OK(frag_file_read(path, 1 << 20, &file, &test_error));
    bool same = file.size == size && memcmp(file.data, expected, size) == 0;
    free(file.data);
    CHECK_THAT(same, "%s has the wrong contents", path);
}

void save_as(const frag_image *image, const char *name, frag_write_options options) {
    CHECK_OK(frag_image_save(image, scratch_path(name), &options, &test_error));
}

static bool count_name(void *count, const char *name) { return (void)name, ++*(int *)count; }

int count_files(const char *name) {
    int count = 0;
    CHECK(frag_visit_folder(scratch_path(name), count_name, &count));
    return count;
}

frag_writer *open_and_feed(const char *name, frag_write_options options, int frames) {
    frag_writer *writer;
    options.width = tiny.width, options.height = tiny.height;
    CHECK_OK(frag_writer_open(&writer, scratch_path(name), &options, &test_error));
    while (frames-- > 0)
        CHECK_OK(frag_sink_feed(frag_writer_sink(writer), &tiny, options.cpu, &test_error));
    return writer;
}

frag_image random_light(int width, int height) {
    frag_image image;
    CHECK_OK(frag_image_create(&image, width, height, FRAG_RGBA32F, &test_error));
    frag_vec4 *pixels = image.pixels, color = {0};
    for (int i = 0, left = 0; i < width * height; i++) {
        if (left-- == 0) {
            float scale = ldexpf(1, random_int(-20, 20));
            color = (frag_vec4){random_float(0, scale), random_float(0, scale), scale / 3, 1};
            left = random_int(0, 200) ? 0 : random_int(0, 1 << random_int(1, 9));
        }
        pixels[i] = color;
    }
    return image;
}

void check_close(const frag_image *image, const char *name, float share) {
    frag_image back;
    CHECK_OK(frag_image_load(&back, scratch_path(name), &test_error));
    CHECK(back.width == image->width && back.height == image->height);
    const frag_vec4 *a = image->pixels, *b = back.pixels;
    for (int i = 0; i < image->width * image->height; i++) {
        float limit = share * fmaxf(a[i].x, fmaxf(a[i].y, a[i].z));
        CHECK(fabsf(a[i].x - b[i].x) <= limit && fabsf(a[i].y - b[i].y) <= limit &&
              fabsf(a[i].z - b[i].z) <= limit);
    }
    frag_image_free(&back);
}
