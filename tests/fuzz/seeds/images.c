/* Writes small specimens of each image format to $SEEDS/FORMAT/, under the unit tests' harness. */
#include "tests/unit/specimens.h"

#include <softfrag/writer.h>

#include <stdio.h>
#include <stdlib.h>

TEST(write_image_seeds) {
    const char *folder = getenv("SEEDS");
    CHECK(folder);
    for (int i = 0; i < 60 * SPECIMEN_FORMATS; i++) {
        const specimen_format *format = &specimen_formats[i % SPECIMEN_FORMATS];
        specimen made = format->make(i < 4 * SPECIMEN_FORMATS ? 60 : 20);
        char path[4096];
        snprintf(path, sizeof path, "%s/%s/%d", folder, format->name, i);
        FILE *file = fopen(path, "wb");
        CHECK_THAT(file && fwrite(made.file.data, made.file.size, 1, file) && fclose(file) == 0,
                   "cannot write %s", path);
        specimen_free(&made);
    }
}

TEST(write_animated_seeds) {
    for (int i = 0; i < 10; i++) {
        specimen made = png_specimen(6);
        buffer gamma = {0};
        put_png_chunk(&gamma, "gAMA", "\0\1\x86\xa0", 4);
        frag_write_options options = {.width = made.picture.width,
                                      .height = made.picture.height,
                                      .depth = 8 << i % 2,
                                      .frames = 3,
                                      .color = {gamma.data, gamma.size}};
        char path[4096];
        snprintf(path, sizeof path, "%s/png/animated%d.png", getenv("SEEDS"), i);
        frag_writer *writer;
        CHECK_OK(frag_writer_open(&writer, path, &options, &test_error));
        for (int frame = 0; frame < options.frames; frame++)
            CHECK_OK(
                frag_sink_feed(frag_writer_sink(writer), &made.picture, options.cpu, &test_error));
        CHECK_OK(frag_writer_finish(writer, &test_error));
        free(gamma.data);
        specimen_free(&made);
    }
}
