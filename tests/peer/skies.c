/* Measures real skies through the sampler alone, so that it shares no table with the loader. */
#include "tests/unit/check.h"

#include "core/util.h"
#include "texture/cube.h"

#include <softfrag.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name;
    bool has_ground; /* so the half above the horizon is the bluer or the brighter */
} skies[] = {
    {"Meadow", true},
    {"miramar", true},
    {"box", true},
    {"SwedishRoyalCastle", true},
    {"nebulae", false},
    {"cross/cross1.jpg", true},
    {"strip/Ryfjallet_cubemap.png", true},
    {"equirect/examplepano.jpg", true},
    {"equirect/dresden_square_1k.hdr", true},
};

static const char *path_of(const char *name) {
    static char path[FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s/data/skies/%s", getenv("SHARED"), name);
    return path;
}

static frag_texture load(const char *name) {
    frag_texture cube;
    CHECK_OK(frag_cubemap_load(&cube, path_of(name), (frag_cpu){0}, &test_error));
    cube.sampler.filter = FRAG_FILTER_NEAREST;
    return cube;
}

/* What loading adds to a new process's peak. */
static double peak_of_loading(const char *name) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    CHECK(child >= 0);
    double bytes = 0;
    if (child == 0) {
        struct rusage before, after;
        getrusage(RUSAGE_SELF, &before);
        frag_texture cube;
        if (frag_cubemap_load(&cube, path_of(name), (frag_cpu){0}, NULL) != FRAG_OK) _exit(1);
        getrusage(RUSAGE_SELF, &after);
        bytes = (double)(after.ru_maxrss - before.ru_maxrss) * 1024;
        _exit(write(ends[1], &bytes, sizeof bytes) != sizeof bytes);
    }
    close(ends[1]);
    CHECK_THAT(read(ends[0], &bytes, sizeof bytes) == sizeof bytes, "%s did not load", name);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return bytes;
}

/* This runs first, as a process that has started threads cannot fork. */
TEST(a_sky_takes_at_most_half_as_much_again_as_its_texels) {
    static const struct {
        const char *name;
        double texels;
    } large[] = {{"Meadow", 6 * 2048 * 2048},
                 {"cross/cross1.jpg", 6 * 1024 * 1024},
                 {"equirect/examplepano.jpg", 4096 * 2048}};
    CHECK_THAT(getenv("SHARED"), "set SHARED to the folder that holds data/skies");
    for (int i = 0; i < FRAG_COUNT(large); i++) {
        double ratio = peak_of_loading(large[i].name) / (4 * large[i].texels);
        printf("%-32s peaks at %.2f times its texels\n", large[i].name, ratio);
        CHECK(ratio > 0.9 && ratio <= 1.5);
    }
}

static float levels_between(frag_vec4 a, frag_vec4 b) {
    return 255 * fminf((fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z)) / 3, 1);
}

/* The texel `depth` from an edge; a negative depth is on the other face. */
static frag_vec4 beside_edge(const frag_texture *cube, int edge, float along, float depth) {
    float d[3], inward = 1 - 2 * fabsf(depth) / (float)cube->shape.width;
    d[edge % 3] = along;
    d[(edge + 1) % 3] = (edge / 3 % 2 ? 1.0f : -1.0f) * (depth > 0 ? inward : 1);
    d[(edge + 2) % 3] = (edge / 6 ? 1.0f : -1.0f) * (depth > 0 ? 1 : inward);
    return frag_sample_cube(cube, d[0], d[1], d[2], 0);
}

/* Over the twelve edges, the largest step across one, as a multiple of the step between the texels
 * beside it. One and a half levels allow for JPEG's blocks in a smooth sky. */
static float worst_seam(const frag_texture *cube) {
    int size = cube->shape.width;
    float worst = 0;
    for (int edge = 0; edge < 12; edge++) {
        float across = 0, beside = 0;
        for (int i = 0; i < size; i++) {
            frag_vec4 at[4];
            for (int k = 0; k < 4; k++)
                at[k] =
                    beside_edge(cube, edge, (float)(2 * i + 1) / (float)size - 1, (float)k - 1.5f);
            across += levels_between(at[1], at[2]);
            beside += (levels_between(at[0], at[1]) + levels_between(at[2], at[3])) / 2;
        }
        worst = fmaxf(worst, across / (beside + 1.5f * (float)size));
    }
    return worst;
}

static bool is_upright(frag_texture cube) {
    cube.sampler.filter = FRAG_FILTER_TRILINEAR;
    frag_vec4 up = frag_sample_cube(&cube, 0, 1, 0, 99),
              down = frag_sample_cube(&cube, 0, -1, 0, 99);
    return up.z - up.x > down.z - down.x || up.y > down.y;
}

TEST(real_skies_are_upright_and_seamless) {
    CHECK_THAT(getenv("SHARED"), "set SHARED to the folder that holds data/skies");
    for (int i = 0; i < FRAG_COUNT(skies); i++) {
        frag_texture cube = load(skies[i].name);
        float seam = worst_seam(&cube);
        bool upright = is_upright(cube);
        frag_cube_turn(&cube, POS_Z, 2);
        float spoiled = worst_seam(&cube);
        printf("%-32s worst seam %.2f; with a face turned, %.2f\n", skies[i].name, (double)seam,
               (double)spoiled);
        frag_texture_free(&cube);
        CHECK(upright || !skies[i].has_ground);
        CHECK(seam < 2 && spoiled > 2);
    }
}
