/* A profile's pixels as a picture: from black through red to pale yellow, with a scale below. */
#include <softfrag/inspect.h>

#include "core/error.h"
#include "core/util.h"

#include <stdio.h>
#include <string.h>

enum {
    NARROWEST = 96, /* that has room for the scale's ends */
    /* The rest are in dots, which grow with the picture. */
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5,
    ADVANCE = GLYPH_WIDTH + 1,
    BAR_TOP = 2,
    BAR_HEIGHT = 5,
    LABEL_TOP = BAR_TOP + BAR_HEIGHT + 3,
    SCALE_HEIGHT = LABEL_TOP + GLYPH_HEIGHT + 2,
};

typedef struct color {
    uint8_t r, g, b, a;
} color;

static const color backdrop = {40, 40, 40, 255}, ink = {255, 255, 255, 255};

/* Lightness rises all the way, so the order survives in grey. */
static color color_of(int64_t part, int64_t whole) {
    static const uint8_t stops[][3] = {
        {0, 0, 0}, {70, 20, 120}, {190, 50, 90}, {250, 140, 20}, {255, 255, 190}};
    const int last = FRAG_COUNT(stops) - 1, at = whole ? (int)(part * last * 256 / whole) : 0;
    const int stop = frag_int_min(at / 256, last - 1), share = at - 256 * stop;
    uint8_t c[3];
    for (int i = 0; i < 3; i++)
        c[i] = (uint8_t)((stops[stop][i] * (256 - share) + stops[stop + 1][i] * share) / 256);
    return (color){c[0], c[1], c[2], 255};
}

static void fill(const frag_image *image, frag_rect box, color c) {
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = frag_int_max(box.x, 0); x < box.x + box.width && x < image->width; x++)
            ((color *)frag_image_row(image, y))[x] = c;
}

/* An octal digit for each row, from the top. */
static void print_number(const frag_image *image, const char *digits, int x, int y, int dot) {
    static const uint16_t glyphs[] = {075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};
    for (; *digits; digits++, x += ADVANCE * dot)
        for (int i = 0; i < GLYPH_WIDTH * GLYPH_HEIGHT; i++)
            if (glyphs[*digits - '0'] >> (GLYPH_WIDTH * GLYPH_HEIGHT - 1 - i) & 1)
                fill(image,
                     (frag_rect){x + i % GLYPH_WIDTH * dot, y + i / GLYPH_WIDTH * dot, dot, dot},
                     ink);
}

/* The scale ends at the first number of the form 4 x (two digits) x 10^n that holds every pixel, so
 * that its quarters are round. */
static int64_t end_of_scale(float most) {
    int64_t quarter = ((int64_t)most + 4 - ((float)(int64_t)most == most)) / 4, unit = 1;
    while (quarter / unit >= 100) unit *= 10;
    return quarter ? 4 * ((quarter + unit - 1) / unit * unit) : 4;
}

static void paint_scale(const frag_image *image, int top, int dot, int64_t end) {
    const int last = image->width - 1;
    for (int x = 0; x <= last; x++)
        fill(image, (frag_rect){x, top + BAR_TOP * dot, 1, BAR_HEIGHT * dot}, color_of(x, last));
    char digits[24];
    const int widest =
        (snprintf(digits, sizeof digits, "%lld", (long long)end) + 1) * ADVANCE * dot;
    const int parts = image->width >= 6 * widest ? 4 : image->width >= 3 * widest ? 2 : 1;
    for (int i = 0; i <= parts; i++) {
        const int length = snprintf(digits, sizeof digits, "%lld", (long long)end / parts * i);
        const int x = (image->width - dot) * i / parts, width = (length * ADVANCE - 1) * dot;
        fill(image, (frag_rect){x, top + (BAR_TOP + BAR_HEIGHT) * dot, dot, 2 * dot}, ink);
        print_number(image, digits, frag_int_clamp(x - width / 2, dot, image->width - width - dot),
                     top + LABEL_TOP * dot, dot);
    }
}

frag_status frag_profile_paint(frag_image *image, const frag_profile *profile, frag_error *error) {
    const int width = frag_int_max(profile->width, NARROWEST), dot = 1 + width / 600;
    FRAG_TRY(
        frag_image_create(image, width, profile->height + SCALE_HEIGHT * dot, FRAG_RGBA8, error));
    image->opaque = true;
    fill(image, (frag_rect){0, 0, width, image->height}, backdrop);
    const int64_t end = end_of_scale(profile->most);
    const float *cost = profile->pixels;
    for (int y = 0; y < profile->height; y++)
        for (int x = 0; x < profile->width; x++)
            ((color *)frag_image_row(image, y))[x] = color_of((int64_t)(4 * *cost++), 4 * end);
    paint_scale(image, profile->height, dot, end);
    return FRAG_OK;
}
