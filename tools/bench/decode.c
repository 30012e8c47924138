/* Decoding from memory to a new RGBA image, on one thread. The files are under $SHARED/data; the
 * PNG ones are pictures from there, and drawn ones, as libpng writes them by default.
 * softfrag, libpng and libjpeg-turbo fill images from frag_image_create, which asks for huge pages;
 * stb_image and libspng fill memory from malloc. */
#include "bench.h"

#include "core/file.h"
#include "core/util.h"
#include "image/reader.h"
#include "tests/peer/decoders.h"

#include <png.h>
#include <spng.h>
#include <stb/stb_image.h>
#include <stdio.h>
#include <stdlib.h>

static void decode_with(const frag_bytes *file, frag_isa isa) {
    frag_reading reading = {.isa = isa};
    BENCH_TRY(frag_read_memory(&reading, file->data, file->size, &error));
    frag_image_free(&reading.image);
}

static void run_best(void *file) { decode_with(file, FRAG_ISA_BEST); }
static void run_portable(void *file) { decode_with(file, FRAG_ISA_PORTABLE); }

static void run_stb(void *user) {
    const frag_bytes *file = user;
    const stbi_uc *data = (const stbi_uc *)file->data;
    int width, height, channels, size = (int)file->size;
    void *pixels = stbi_is_hdr_from_memory(data, size)
                       ? (void *)stbi_loadf_from_memory(data, size, &width, &height, &channels, 4)
                       : (void *)stbi_load_from_memory(data, size, &width, &height, &channels, 4);
    if (!pixels) bench_fail("stb_image: %s", stbi_failure_reason());
    stbi_image_free(pixels);
}

static void run_spng(void *user) {
    const frag_bytes *file = user;
    spng_ctx *context = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    size_t size = 0;
    if (spng_set_png_buffer(context, file->data, file->size) || spng_get_ihdr(context, &header))
        bench_fail("libspng cannot read the header");
    int format = header.bit_depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    void *pixels = spng_decoded_image_size(context, format, &size) ? NULL : malloc(size);
    if (!pixels || spng_decode_image(context, pixels, size, format, SPNG_DECODE_TRNS))
        bench_fail("libspng cannot decode the file");
    free(pixels);
    spng_ctx_free(context);
}

static void run_peer(peer_decoder *decode, const frag_bytes *file) {
    frag_image image;
    if (!decode(&image, file->data, file->size)) bench_fail("a peer cannot decode the file");
    frag_image_free(&image);
}

static void run_libpng(void *file) { run_peer(libpng_decode, file); }
static void run_libjpeg(void *file) { run_peer(libjpeg_decode, file); }

typedef void runner(void *file);

/* Frees the file. */
static void race(bench_table *table, const char *name, runner *peer, runner *other,
                 frag_bytes file) {
    bench_side sides[] = {{peer, &file}, {run_best, &file}, {run_portable, &file}, {other, &file}};
    double ms[4];
    bench_time(sides, other ? 4 : 3, ms);
    char extra[64];
    if (other) snprintf(extra, sizeof extra, "%.3g | %.3g", ms[2], ms[3]);
    bench_row(table, name, ms[0], ms[1], other ? extra : NULL);
    free(file.data);
}

static frag_bytes read_data(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/data/%s", bench_setting("SHARED"), name);
    frag_bytes file;
    BENCH_TRY(frag_file_read(path, SIZE_MAX, &file, &error));
    return file;
}

static void race_jpeg(void) {
    static const char *const names[] = {
        "skies/Meadow/posx.jpg",           "skies/miramar/miramar_ft.jpg",
        "skies/nebulae/front.jpeg",        "skies/box/North.jpg",
        "skies/SwedishRoyalCastle/px.jpg", "skies/cross/cross1.jpg",
        "skies/equirect/examplepano.jpg",  "jpeg/Portrait_6.jpg",
        "jpeg/video-001.q50.420.jpeg",     "jpeg/video-001.progressive.jpeg",
        "jpeg/video-001.cmyk.jpeg",        "jpeg/video-005.gray.jpeg"};
    bench_table table = {.title = "Reading JPEG, one thread",
                         .peer = "stb_image",
                         .extra = "portable, ms | libjpeg-turbo, ms"};
    for (int i = 0; i < FRAG_COUNT(names); i++)
        if (bench_wanted(&table, names[i]))
            race(&table, names[i], run_stb, run_libjpeg, read_data(names[i]));
    bench_finish(&table);
}

typedef struct png_case {
    const char *name, *source; /* with no source, flat squares over a ramp */
    int type, depth, interlace;
} png_case;

static frag_image source_image(const char *name) {
    frag_image image;
    if (name) {
        frag_bytes file = read_data(name);
        BENCH_TRY(frag_image_decode(&image, file.data, file.size, &error));
        free(file.data);
        return image;
    }
    BENCH_TRY(frag_image_create(&image, 1920, 1080, FRAG_RGBA8, &error));
    for (uint32_t y = 0, *pixel = image.pixels; y < 1080; y++)
        for (uint32_t x = 0; x < 1920; x++)
            *pixel++ = 0xff000000 |
                       ((x / 97 ^ y / 61) % 3 ? x / 8 | (x + y) / 12 << 8 : x / 97 * 0x9e3779);
    return image;
}

/* Each pixel's first samples, repeated to the depth. */
static void write_rows(png_structp png, const frag_image *image, int channels, int depth) {
    uint8_t *row = malloc((size_t)image->width * 8);
    if (!row) bench_fail("out of memory");
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (int y = 0; y < image->height; y++) {
            const uint8_t *pixels = frag_image_row(image, y);
            for (int i = 0; i < image->width * channels * depth / 8; i++)
                row[i] = pixels[i * 8 / depth / channels * 4 + i * 8 / depth % channels];
            png_write_row(png, row);
        }
    }
    free(row);
}

static frag_bytes make_png(const png_case *kind) {
    frag_image image = source_image(kind->source);
    frag_bytes file = {0};
    FILE *stream = open_memstream(&file.data, &file.size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!stream || !info) bench_fail("out of memory");
    png_init_io(png, stream);
    png_set_IHDR(png, info, (uint32_t)image.width, (uint32_t)image.height, kind->depth, kind->type,
                 kind->interlace, 0, 0);
    png_color palette[256];
    for (int i = 0; i < 256; i++) palette[i] = (png_color){(uint8_t)i, (uint8_t)~i, 0};
    if (kind->type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette, 256);
    png_write_info(png, info);
    write_rows(png, &image, png_get_channels(png, info), kind->depth);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    frag_image_free(&image);
    return file;
}

static void race_png(void) {
    static const char *const names[] = {"skies/strip/Ryfjallet_cubemap.png",
                                        "pngsuite/basn6a08.png"};
    const char *clouds = "skies/miramar/miramar_ft.jpg", *night = "skies/SwedishRoyalCastle/px.jpg";
    const png_case cases[] = {
        {"clouds, RGB", clouds, PNG_COLOR_TYPE_RGB, 8, 0},
        {"clouds, grey", clouds, PNG_COLOR_TYPE_GRAY, 8, 0},
        {"clouds, indexed", clouds, PNG_COLOR_TYPE_PALETTE, 8, 0},
        {"night, RGBA", night, PNG_COLOR_TYPE_RGBA, 8, 0},
        {"night, RGB, 16 bits", night, PNG_COLOR_TYPE_RGB, 16, 0},
        {"night, RGB, interlaced", night, PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_ADAM7},
        {"drawing, RGB", NULL, PNG_COLOR_TYPE_RGB, 8, 0},
        {"drawing, RGBA", NULL, PNG_COLOR_TYPE_RGBA, 8, 0}};
    bench_table table = {.title = "Reading PNG, one thread",
                         .peer = "libspng",
                         .extra = "portable, ms | libpng, ms"};
    for (int i = 0; i < FRAG_COUNT(names); i++)
        if (bench_wanted(&table, names[i]))
            race(&table, names[i], run_spng, run_libpng, read_data(names[i]));
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        if (bench_wanted(&table, cases[i].name))
            race(&table, cases[i].name, run_spng, run_libpng, make_png(&cases[i]));
    bench_finish(&table);
}

BENCH_SUITE(decode) {
    race_jpeg();
    race_png();
    const char *panorama = "skies/equirect/dresden_square_1k.hdr";
    bench_table table = {.title = "Reading Radiance HDR, one thread", .peer = "stb_image"};
    if (bench_wanted(&table, panorama)) race(&table, panorama, run_stb, NULL, read_data(panorama));
    bench_finish(&table);
}
