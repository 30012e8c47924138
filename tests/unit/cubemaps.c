/* Loading skies: every naming and layout must give back the cube that it was cut from. */
#include "check.h"
#include "specimens.h"
#include "textures.h"

#include "core/util.h"
#include "system/path.h"
#include "texture/cube.h"

#include <softfrag.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const frag_cpu all_cores;

static const char *new_folder(void) {
    static char path[FRAG_MAX_PATH];
    static int count;
    char name[32];
    snprintf(name, sizeof name, "sky %d", count++);
    snprintf(path, sizeof path, "%s", scratch_path(name));
    CHECK(frag_make_folder(path));
    return path;
}

static void save_as(const frag_image *image, const char *folder, const char *name) {
    char path[2 * FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    frag_write_options options = {FRAG_FILE_PNG, .depth = image->format == FRAG_RGBA16 ? 16 : 8};
    CHECK_OK(frag_image_save(image, path, &options, &test_error));
}

/* A NULL name leaves its face out. */
static const char *save_faces(const frag_texture *cube, const char *const names[6]) {
    const char *folder = new_folder();
    for (int face = 0; face < 6; face++) {
        frag_image layer = frag_texture_layer(cube, face);
        if (names[face]) save_as(&layer, folder, names[face]);
    }
    return folder;
}

static double largest_gap(const frag_texture *a, const frag_texture *b) {
    int size = a->shape.width;
    CHECK(b->shape.width == size && b->shape.kind == FRAG_TEXTURE_CUBE);
    double largest = 0;
    for (int i = 0; i < 6 * size * size * 4; i++) {
        int x = i / 4 % size, y = i / 4 / size % size, face = i / 4 / size / size;
        largest = fmax(largest, fabs(texel_value(a, 0, face, x, y, i % 4) -
                                     texel_value(b, 0, face, x, y, i % 4)));
    }
    return largest;
}

static void check_loads_as(const char *path, const frag_texture *expected, double tolerance) {
    frag_texture loaded;
    CHECK_OK(frag_cubemap_load(&loaded, path, all_cores, &test_error));
    double gap = largest_gap(expected, &loaded);
    frag_texture_free(&loaded);
    CHECK_THAT(gap <= tolerance, "%s is off by %g", path, gap);
}

static frag_texture noise_cube(int size) {
    return noise_texture((frag_texture_shape){FRAG_TEXTURE_CUBE, .width = size, .height = size});
}

static const char *const axis_names[] = {"px.png", "nx.png", "py.png",
                                         "ny.png", "pz.png", "nz.png"};
static const char *const side_names[] = {"right.png",  "left.png",  "top.png",
                                         "bottom.png", "front.png", "back.png"};

TEST(faces_are_found_under_the_usual_names) {
    static const char *const namings[][6] = {
        {"PosX.PNG", "NegX.PNG", "PosY.PNG", "NegY.PNG", "PosZ.PNG", "NegZ.PNG"},
        {"px_512px.png", "nx_512px.png", "py_512px.png", "ny_512px.png", "pz_512px.png",
         "nz_512px.png"},
        {"a_Left+X.png", "a_Right-X.png", "a_Up+Y.png", "a_Down-Y.png", "a_Front+Z.png",
         "a_Back-Z.png"},
        {"top_right.png", "top_left.png", "top_top.png", "top_bottom.png", "top_front.png",
         "top_back.png"},
        {"SkyRight.jpg", "SkyLeft.jpg", "SkyUp.jpg", "SkyDown.jpg", "SkyFront.jpg", "SkyBack.jpg"},
        {"East.png", "West.png", "Up.png", "Down.png", "North.png", "South.png"},
        {"px", "nx", "py", "ny", "pz", "nz"},
        {"pos-x.png", "neg-x.png", "pos-y.png", "neg-y.png", "pos-z.png", "neg-z.png"},
        {"skyPos-X.png", "skyNeg-X.png", "skyPos-Y.png", "skyNeg-Y.png", "skyPos-Z.png",
         "skyNeg-Z.png"},
        {"box-positive-x.png", "box-negative-x.png", "box positive y.png", "box negative y.png",
         "box.positive.z.png", "box.negative.z.png"},
        {"plus-x.png", "minus-x.png", "plus-y.png", "minus-y.png", "plus-z.png", "minus-z.png"},
        {"X+.png", "X-.png", "Y+.png", "Y-.png", "Z+.png", "Z-.png"},
        {"box-x-pos.png", "box-x-neg.png", "box-y-pos.png", "box-y-neg.png", "box-z-pos.png",
         "box-z-neg.png"},
    };
    frag_texture cube = noise_cube(20);
    for (int i = 0; i < FRAG_COUNT(namings); i++)
        check_loads_as(save_faces(&cube, namings[i]), &cube, 0);
    frag_texture_free(&cube);
}

TEST(other_files_in_the_folder_are_ignored) {
    static const char *const strays[] = {"top.png.meta", "._top.png", "desktop.png", "preview.png",
                                         "px.png"};
    frag_texture cube = noise_cube(4);
    const char *folder = save_faces(&cube, side_names);
    for (int i = 0; i < FRAG_COUNT(strays); i++)
        save_as(&(frag_image){(uint32_t[1]){0}, .width = 1, .height = 1}, folder, strays[i]);
    check_loads_as(folder, &cube, 0);
    frag_texture_free(&cube);
}

TEST(quake_faces_follow_quake_even_if_too_small_to_judge) {
    frag_texture cube = noise_cube(5);
    frag_cube_turn(&cube, POS_Y, 3), frag_cube_turn(&cube, NEG_Y, 1);
    const char *folder = save_faces(&cube, (const char *[]){"a_lf.tga", "a_rt.tga", "a_up.tga",
                                                            "a_dn.tga", "a_ft.tga", "a_bk.tga"});
    frag_cube_turn(&cube, POS_Y, 1), frag_cube_turn(&cube, NEG_Y, 3);
    check_loads_as(folder, &cube, 0);
    frag_texture_free(&cube);
}

TEST(faces_named_by_words_are_arranged_by_their_seams) {
    static const char *const swapped[] = {"left.png",   "right.png", "top.png",
                                          "bottom.png", "front.png", "back.png"};
    for (int i = 0; i < 32; i++) {
        int size = random_int(16, 33);
        frag_texture upright = compass_cube(size, FRAG_RGBA8),
                     turned = compass_cube(size, FRAG_RGBA8);
        frag_cube_turn(&turned, POS_Y, i % 4), frag_cube_turn(&turned, NEG_Y, i / 4 % 4);
        check_loads_as(save_faces(&turned, i < 16 ? side_names : swapped), &upright, 0);
        if (i == 5) check_loads_as(save_faces(&turned, axis_names), &turned, 0);
        frag_texture_free(&upright), frag_texture_free(&turned);
    }
}

TEST(a_wrong_face_is_named) {
    frag_texture cube = noise_cube(4), loaded;
    frag_image face = frag_texture_layer(&cube, 0);
    const char *folder = save_faces(
        &cube, (const char *[]){"posx.png", "negx.png", "posy.png", NULL, "posz.png", "negz.png"});
    CHECK_FAILS(frag_cubemap_load(&loaded, folder, all_cores, &test_error), FRAG_ERROR_DATA,
                "missing face negy");
    save_as(&face, folder, "negy.png"), save_as(&face, folder, "negy.jpg");
    CHECK_FAILS(frag_cubemap_load(&loaded, folder, all_cores, &test_error), FRAG_ERROR_DATA,
                "negy.jpg and negy.png");

    folder = save_faces(&cube, axis_names);
    face.width = 3;
    save_as(&face, folder, "px.png");
    CHECK_FAILS(frag_cubemap_load(&loaded, folder, all_cores, &test_error), FRAG_ERROR_DATA,
                "px.png: size 3x4");
    face.height = 3;
    CHECK_FAILS(frag_cubemap_load(&loaded, new_folder(), all_cores, &test_error), FRAG_ERROR_DATA,
                "no cubemap faces");
    CHECK_FAILS(frag_cubemap_from_image(&loaded, &face, all_cores, &test_error), FRAG_ERROR_DATA,
                "3x3 is not a whole sky");
    CHECK(loaded.memory == NULL);
    frag_texture_free(&cube);
}

TEST(a_small_face_is_scaled_up) {
    for (int face = 0; face < 6; face++) {
        frag_texture cube = compass_cube(32, FRAG_RGBA8), small = compass_cube(16, FRAG_RGBA8);
        const char *folder = save_faces(&cube, axis_names);
        frag_image layer = frag_texture_layer(&small, face);
        save_as(&layer, folder, axis_names[face]);
        check_loads_as(folder, &cube, 4.0 / 255);
        frag_texture_free(&cube), frag_texture_free(&small);
    }
}

TEST(one_deep_face_deepens_the_cube) {
    frag_texture shallow = compass_cube(8, FRAG_RGBA8), deep = compass_cube(8, FRAG_RGBA16), loaded;
    const char *folder = save_faces(&shallow, axis_names);
    frag_image face = frag_texture_layer(&deep, 3);
    save_as(&face, folder, axis_names[3]);
    CHECK_OK(frag_cubemap_load(&loaded, folder, all_cores, &test_error));
    CHECK(largest_gap(&deep, &loaded) < 0.51 / 255);
    CHECK(texel_value(&loaded, 0, 3, 2, 1, 0) == texel_value(&deep, 0, 3, 2, 1, 0));
    frag_texture_free(&shallow), frag_texture_free(&deep), frag_texture_free(&loaded);
}

/* As TGA, whose rows reach the loader from the bottom. */
static const char *save_bottom_up(const frag_image *image) {
    const uint8_t header[18] = {[2] = 2,
                                [12] = (uint8_t)image->width,
                                (uint8_t)(image->width >> 8),
                                (uint8_t)image->height,
                                (uint8_t)(image->height >> 8),
                                32,
                                8};
    const char *path = scratch_path("sheet.tga");
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(header, sizeof header, 1, file) == 1);
    for (int y = image->height - 1; y >= 0; y--) {
        const uint8_t *rgba = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++, rgba += 4)
            fwrite((uint8_t[]){rgba[2], rgba[1], rgba[0], rgba[3]}, 4, 1, file);
    }
    CHECK(fclose(file) == 0);
    return path;
}

/* Draws a sheet by its picture: a digit is a face, and 'z' is -Z upside down. */
static void check_sheet(const char *picture, int columns, int rows, frag_texture cube) {
    const int size = cube.shape.width;
    frag_image sheet;
    CHECK_OK(frag_image_create(&sheet, columns * size, rows * size, FRAG_RGBA8, &test_error));
    for (int i = 0; i < sheet.width * sheet.height; i++) {
        int x = i % sheet.width, y = i / sheet.width,
            cell = (unsigned char)picture[y / size * columns + x / size];
        if (cell == '.') continue;
        frag_image face = frag_texture_layer(&cube, cell == 'z' ? 5 : cell - '0');
        const uint32_t *row = frag_image_row(&face, cell == 'z' ? size - 1 - y % size : y % size);
        ((uint32_t *)sheet.pixels)[i] = row[cell == 'z' ? size - 1 - x % size : x % size];
    }
    const char *path = scratch_path("sheet.png");
    CHECK_OK(frag_image_save(&sheet, path, NULL, &test_error));
    check_loads_as(path, &cube, 0);
    path = save_bottom_up(&sheet);
    check_loads_as(path, &cube, 0);
    frag_image_free(&sheet), frag_texture_free(&cube);
}

TEST(crosses_and_strips_are_cut_into_faces) {
    for (int size = 1; size < 100; size = 4 * size + 1) {
        check_sheet("012345", 6, 1, noise_cube(size));
        check_sheet("012345", 1, 6, noise_cube(size));
        check_sheet(".2..1405.3..", 4, 3, noise_cube(size));
        check_sheet(".2.140.3..z.", 3, 4, noise_cube(size));
    }
}

TEST(a_strip_is_put_in_order_by_its_seams) {
    static const char *const orders[] = {"012345", "405123", "140523", "405132",
                                         "534102", "102345", "415023"};
    for (int i = 0; i < FRAG_COUNT(orders); i++) {
        check_sheet(orders[i], 6, 1, compass_cube(random_int(16, 40), FRAG_RGBA8));
        check_sheet(orders[i], 1, 6, compass_cube(random_int(16, 40), FRAG_RGBA8));
    }
}

static bool paint_panorama(const frag_input *input, void *user, float rgba[4]) {
    (void)user;
    float longitude = (input->u - 0.5f) * 6.2831853f, latitude = (input->v - 0.5f) * 3.1415927f;
    rgba[0] = 0.5f + 0.5f * cosf(latitude) * sinf(longitude);
    rgba[1] = 0.5f + 0.5f * sinf(latitude);
    rgba[2] = 0.5f + 0.5f * cosf(latitude) * cosf(longitude);
    return true;
}

TEST(a_panorama_is_projected_with_its_middle_ahead) {
    for (int size = 33; size < 200; size *= 4) {
        frag_texture cube = compass_cube(size, FRAG_RGBA32F);
        frag_image panorama;
        CHECK_OK(frag_image_create(&panorama, 4 * size, 2 * size, FRAG_RGBA32F, &test_error));
        CHECK_OK(frag_render(&(frag_job){.callback = paint_panorama}, &panorama, &test_error));
        const char *path = scratch_path("panorama.pfm");
        CHECK_OK(frag_image_save(&panorama, path, NULL, &test_error));
        check_loads_as(path, &cube, 0.5 / size);
        frag_image_free(&panorama), frag_texture_free(&cube);
    }
}

/* From a file it is projected in stages, while rows still arrive and others are given back. */
TEST(a_panorama_from_a_file_gives_the_cube_that_it_does_from_memory) {
    for (int i = 0; i < 12; i++) {
        int height = i ? random_int(2, 260) : 1;
        frag_texture noise =
                         noise_texture((frag_texture_shape){.width = 2 * height, .height = height}),
                     cube;
        frag_image panorama = frag_texture_layer(&noise, 0);
        CHECK_OK(frag_cubemap_from_image(&cube, &panorama, all_cores, &test_error));
        const char *path = scratch_path("panorama.png");
        CHECK_OK(frag_image_save(&panorama, path, NULL, &test_error));
        check_loads_as(path, &cube, 0);
        check_loads_as(save_bottom_up(&panorama), &cube, 0);
        frag_texture_free(&noise), frag_texture_free(&cube);
    }
}

/* Its pixels are missing, so only a refusal that comes before decoding can name the limit. */
TEST(a_strip_of_faces_past_the_limit_is_refused_by_its_header) {
    buffer file = {0}, header = {0};
    put_be(&header, 6 * 9458, 4), put_be(&header, 9458, 4), put_bytes(&header, "\1\0\0\0", 5);
    put_bytes(&file, "\x89PNG\r\n\x1a\n", 8);
    put_png_chunk(&file, "IHDR", header.data, header.size);
    static const char zeros[1 << 17];
    put_png_chunk(&file, "IDAT", zeros, sizeof zeros);
    put_png_chunk(&file, "IEND", zeros, 0);
    const char *path = scratch_path("strip.png");
    FILE *out = fopen(path, "wb");
    CHECK(out && fwrite(file.data, file.size, 1, out) == 1 && fclose(out) == 0);
    frag_texture cube;
    CHECK_FAILS(frag_cubemap_load(&cube, path, all_cores, &test_error), FRAG_ERROR_LIMIT,
                "9458x9458x6");
    free(file.data), free(header.data);
}
