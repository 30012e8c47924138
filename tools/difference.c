#include "difference.h"

#include "core/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct tally {
    double tolerated;
    int different, unequal; /* past the tolerance, and at all */
    double worst;
    int worst_x, worst_y;
} tally;

static double pixel_distance(const float *a, const float *b) {
    double worst = 0;
    for (int c = 0; c < 4; c++) {
        double distance = a[c] == b[c] ? 0 : fabs((double)a[c] - (double)b[c]) * 255;
        if (isnan(distance)) return (double)INFINITY;
        if (distance > worst) worst = distance;
    }
    return worst;
}

/* The first image in dim grey; over it, blue within the tolerance and red to yellow past it. */
static void mark(uint8_t *to, const float *pixel, double distance, bool different) {
    float light = (pixel[0] + pixel[1] + pixel[2]) * pixel[3] / 3;
    uint8_t grey = light > 0 ? (uint8_t)(light < 1 ? light * 80 : 80) : 0;
    uint8_t heat = (uint8_t)(distance < 255 ? distance : 255);
    const uint8_t colors[3][4] = {{grey, grey, grey, 255}, {40, 80, 255, 255}, {255, heat, 0, 255}};
    memcpy(to, colors[(distance > 0) + different], 4);
}

static void tally_row(tally *sum, const frag_image *pair, int y, uint8_t *marks) {
    const float *a = frag_image_row(pair, 0), *b = frag_image_row(pair, 1);
    for (int x = 0; x < pair->width; x++, a += 4, b += 4) {
        double distance = pixel_distance(a, b);
        bool different = distance > sum->tolerated;
        sum->different += different;
        sum->unequal += distance > 0;
        if (distance > sum->worst) sum->worst = distance, sum->worst_x = x, sum->worst_y = y;
        if (marks) mark(marks + 4 * x, a, distance, different);
    }
}

static bool rows_match(const frag_image *a, const frag_image *b, int y) {
    return a->format == b->format && a->format != FRAG_RGBA32F &&
           memcmp(frag_image_row(a, y), frag_image_row(b, y),
                  (size_t)a->width * frag_pixel_size(a->format)) == 0;
}

static frag_status tally_images(tally *sum, const frag_image *images[2], const frag_image *map,
                                frag_error *error) {
    int width = images[0]->width;
    frag_image pair;
    frag_status status = frag_image_create(&pair, width, 2, FRAG_RGBA32F, error);
    for (int y = 0; status == FRAG_OK && y < images[0]->height; y++) {
        if (!map && rows_match(images[0], images[1], y)) continue;
        for (int i = 0; status == FRAG_OK && i < 2; i++) {
            frag_image to = frag_image_view(&pair, (frag_rect){0, i, width, 1});
            frag_image from = frag_image_view(images[i], (frag_rect){0, y, width, 1});
            status = frag_image_copy(&to, &from, error);
        }
        tally_row(sum, &pair, y, map ? frag_image_row(map, y) : NULL);
    }
    frag_image_free(&pair);
    return status;
}

static void describe(const tally *sum, int total, verdict *result) {
    char size[64] = "a NaN or an infinity";
    if (isfinite(sum->worst)) snprintf(size, sizeof size, "%.4g of 255 levels", sum->worst);
    int count = result->same ? sum->unequal : sum->different;
    if (count == 0)
        snprintf(result->text, sizeof result->text, "same: all %d pixels are equal", total);
    else
        snprintf(result->text, sizeof result->text,
                 "%s: %d of %d pixels differ (%.3g%%), by up to %s at %d,%d",
                 result->same ? "same within the tolerance" : "different", count, total,
                 100.0 * count / total, size, sum->worst_x, sum->worst_y);
}

frag_status judge_images(const frag_image *a, const frag_image *b, tolerance allowed,
                         verdict *result, frag_image *map, frag_error *error) {
    *result = (verdict){false, ""};
    if (a->width != b->width || a->height != b->height) {
        snprintf(result->text, sizeof result->text, "different: the sizes are %dx%d and %dx%d",
                 a->width, a->height, b->width, b->height);
        return FRAG_OK;
    }
    if (map) {
        FRAG_TRY(frag_image_create(map, a->width, a->height, FRAG_RGBA8, error));
        map->opaque = true;
    }
    /* Levels come back from floats a hair off, far less than one step of 16 bits. */
    tally sum = {.tolerated = allowed.levels > 0 ? allowed.levels + 1e-4 : 0};
    FRAG_TRY(tally_images(&sum, (const frag_image *[]){a, b}, map, error));
    result->same = sum.different <= allowed.pixels;
    describe(&sum, a->width * a->height, result);
    return FRAG_OK;
}
