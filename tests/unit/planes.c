/* Converting between pixels and YUV, against the formulas in double precision. */
#include "check.h"

#include "core/util.h"
#include "media/planes/planes.h"

#include <math.h>
#include <stdlib.h>

static frag_planes random_planes(void) {
    const int shifts = random_int(0, 2);
    return (frag_planes){random_int(0, 5) ? random_int(1, 70) : random_int(500, 1100),
                         random_int(1, 7),
                         random_int(0, 1) ? 8 : 10,
                         .alpha = random_int(0, 2) == 0,
                         .shift_x = shifts > 0,
                         .shift_y = shifts > 1,
                         .full_range = random_int(0, 1),
                         .matrix = (frag_matrix)random_int(0, 2)};
}

/* Coordinates outside the plane are clamped to it. */
static double sample_at(const frag_planes *planes, const uint8_t *frame, int plane, int x, int y) {
    x = frag_int_clamp(x, 0, frag_plane_width(planes, plane) - 1);
    y = frag_int_clamp(y, 0, frag_plane_height(planes, plane) - 1);
    const uint8_t *row =
        frame + frag_plane_start(planes, plane) + (size_t)y * frag_plane_stride(planes, plane);
    return planes->depth > 8 ? row[2 * x] | row[2 * x + 1] << 8 : row[x];
}

static double channel_at(const frag_image *image, int x, int y, int channel) {
    const void *row = frag_image_row(image, frag_int_min(y, image->height - 1));
    const int at = 4 * frag_int_clamp(x, 0, image->width - 1) + channel;
    return image->format == FRAG_RGBA16 ? ((const uint16_t *)row)[at] / 65535.0
                                        : ((const uint8_t *)row)[at] / 255.0;
}

static double chroma_at(const frag_planes *planes, const uint8_t *frame, int plane, int x, int y) {
    const double u = !planes->shift_x ? x : planes->centered ? (x - 0.5) / 2 : x / 2.0;
    const double v = planes->shift_y ? (y - 0.5) / 2 : y;
    double sum = 0;
    for (int j = (int)floor(v); j <= (int)floor(v) + 1; j++)
        for (int i = (int)floor(u); i <= (int)floor(u) + 1; i++)
            sum += sample_at(planes, frame, plane, i, j) * (1 - fabs(u - i)) * (1 - fabs(v - j));
    const frag_yuv_scale scale = frag_yuv_scale_of(planes);
    return (sum - (double)scale.neutral) / (double)scale.chroma_range;
}

static void check_pixel(const frag_planes *planes, const uint8_t *frame, const frag_image *image,
                        int x, int y) {
    const frag_yuv_scale s = frag_yuv_scale_of(planes);
    const double luma =
        (sample_at(planes, frame, 0, x, y) - (double)s.black) / (double)s.luma_range;
    const double red = luma + 2 * (1 - (double)s.red) * chroma_at(planes, frame, 2, x, y);
    const double blue = luma + 2 * (1 - (double)s.blue) * chroma_at(planes, frame, 1, x, y);
    const double expected[] = {
        red, (luma - (double)s.red * red - (double)s.blue * blue) / (double)s.green, blue,
        planes->alpha ? sample_at(planes, frame, 3, x, y) / (double)s.opaque : 1};
    for (int c = 0; c < 4; c++)
        CHECK_THAT(fabs(channel_at(image, x, y, c) - fmin(fmax(expected[c], 0), 1)) <
                       (planes->depth > 8 ? 1e-5 : 0.502 / 255),
                   "%s %dx%d: channel %d at %d,%d", frag_planes_name_of(planes).text, planes->width,
                   planes->height, c, x, y);
}

static frag_image image_for(const frag_planes *planes) {
    frag_image image;
    CHECK_OK(frag_image_create(&image, planes->width, planes->height, frag_planes_format(planes),
                               &test_error));
    return image;
}

static size_t size_of(const frag_image *image) {
    return (size_t)(image->width * image->height) * frag_pixel_size(image->format);
}

TEST(yuv_becomes_the_pixels_of_the_formula_on_every_instruction_set) {
    for (int trial = 0; trial < 150; trial++) {
        frag_planes planes = random_planes();
        planes.centered = random_int(0, 1);
        planes.transfer = random_int(0, 4) ? FRAG_SDR : (frag_transfer)random_int(1, 2);
        const size_t size = frag_planes_size(&planes) + FRAG_PLANES_SLACK;
        uint8_t *frame = calloc(size, 1);
        for (size_t i = 0; i < size; i++)
            frame[i] = (uint8_t)(random_bits() & (planes.depth > 8 && i % 2 ? 3 : 255));
        frag_image first = image_for(&planes), other = image_for(&planes);
        frag_planes_to_rows(FRAG_ISA_PORTABLE, &planes, frame, &first, 0, planes.height);
        for (int i = 0; i < planes.width * planes.height && !planes.transfer; i++)
            check_pixel(&planes, frame, &first, i % planes.width, i / planes.width);
        for (frag_isa isa = FRAG_ISA_AVX2; isa < FRAG_ISA_COUNT; isa++) {
            if (!frag_isa_supported(isa)) continue;
            frag_planes_to_rows(isa, &planes, frame, &other, 0, planes.height);
            CHECK(memcmp(first.pixels, other.pixels, size_of(&first)) == 0);
        }
        frag_image_free(&first);
        frag_image_free(&other);
        free(frame);
    }
}

static double luma_at(const frag_yuv_scale *s, const frag_image *image, int x, int y) {
    return (double)s->red * channel_at(image, x, y, 0) +
           (double)s->green * channel_at(image, x, y, 1) +
           (double)s->blue * channel_at(image, x, y, 2);
}

static double expected_sample(const frag_planes *planes, const frag_image *image, int plane, int x,
                              int y) {
    const frag_yuv_scale s = frag_yuv_scale_of(planes);
    const double alpha = channel_at(image, x, y, 3);
    if (plane == 3) return alpha * (double)s.opaque;
    if (plane == 0)
        return (double)s.black + (double)s.luma_range * luma_at(&s, image, x, y) *
                                     (planes->alpha ? alpha > 0 : alpha);
    double sum = 0, weights = 0;
    for (int j = y << planes->shift_y; j < (y + 1) << planes->shift_y; j++)
        for (int i = -planes->shift_x; i <= planes->shift_x; i++) {
            const int at = (x << planes->shift_x) + i;
            const double tap = i ? 1 : 2, cover = channel_at(image, at, j, 3);
            sum += tap * cover *
                   (channel_at(image, at, j, plane == 1 ? 2 : 0) - luma_at(&s, image, at, j));
            weights += planes->alpha ? tap * cover : tap;
        }
    const double span = 2 * (1 - (double)(plane == 1 ? s.blue : s.red));
    return fmin((double)s.neutral + (double)s.chroma_range * sum / fmax(weights, 1e-9) / span,
                (double)s.opaque);
}

static uint8_t *encode(frag_isa isa, const frag_planes *planes, const frag_image *image) {
    uint8_t *frame = malloc(frag_planes_size(planes)), *starts[4];
    for (int i = 0; i < 4; i++) starts[i] = frame + frag_plane_start(planes, i);
    frag_planes_from_image(isa, planes, starts, image);
    return frame;
}

TEST(pixels_become_the_yuv_of_the_formula_on_every_instruction_set) {
    for (int trial = 0; trial < 150; trial++) {
        frag_planes planes = random_planes();
        frag_image image = image_for(&planes);
        image.opaque = random_int(0, 1);
        const size_t pixel = frag_pixel_size(image.format);
        for (size_t i = 0; i < size_of(&image); i++)
            ((uint8_t *)image.pixels)[i] =
                image.opaque && i % pixel >= pixel / 4 * 3 ? 255 : (uint8_t)random_bits();
        planes.width += random_int(0, 1), planes.height += random_int(0, 1);
        uint8_t *frame = encode(FRAG_ISA_PORTABLE, &planes, &image);
        for (int plane = 0; plane < 3 + planes.alpha; plane++)
            for (int y = 0; y < frag_plane_height(&planes, plane); y++)
                for (int x = 0; x < frag_plane_width(&planes, plane); x++)
                    CHECK_THAT(fabs(sample_at(&planes, frame, plane, x, y) -
                                    expected_sample(&planes, &image, plane, x, y)) < 0.502,
                               "%s %dx%d: plane %d at %d,%d", frag_planes_name_of(&planes).text,
                               planes.width, planes.height, plane, x, y);
        for (frag_isa isa = FRAG_ISA_AVX2; isa < FRAG_ISA_COUNT; isa++) {
            uint8_t *other = frag_isa_supported(isa) ? encode(isa, &planes, &image) : NULL;
            CHECK(!other || memcmp(frame, other, frag_planes_size(&planes)) == 0);
            free(other);
        }
        frag_image_free(&image);
        free(frame);
    }
}

static double grey_of(frag_transfer transfer, double signal) {
    const frag_planes planes = {1, 1, 10, .matrix = FRAG_BT2020, .transfer = transfer};
    const uint16_t frame[3 + FRAG_PLANES_SLACK] = {(uint16_t)(64.5 + 876 * signal), 512, 512};
    uint16_t pixel[4];
    const frag_image image = {pixel, 1, 1, .format = FRAG_RGBA16};
    frag_planes_to_rows(FRAG_ISA_PORTABLE, &planes, (const uint8_t *)frame, &image, 0, 1);
    CHECK(abs(pixel[0] - pixel[1]) < 10 && abs(pixel[2] - pixel[1]) < 10);
    return pow(pixel[1] / 65535.0, 2.4);
}

/* BT.2408 puts a grey card (26 cd/m2) at 38% in both, and white at 75% in HLG and 58% in PQ. */
TEST(high_dynamic_range_keeps_mid_tones_and_clips_no_highlight) {
    for (frag_transfer transfer = FRAG_HLG; transfer <= FRAG_PQ; transfer++) {
        CHECK(grey_of(transfer, 0) == 0);
        CHECK(fabs(grey_of(transfer, 0.38) - 26.0 / 203) < 0.003);
        CHECK(fabs(grey_of(transfer, transfer == FRAG_HLG ? 0.75 : 0.58) - 0.75) < 0.005);
        CHECK(grey_of(transfer, 0.95) < grey_of(transfer, 1) && grey_of(transfer, 1) < 1);
    }
}
