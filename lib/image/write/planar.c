/* Frames as planes, for Y4M and for ffmpeg. A band's scratch holds its part of each. The first
 * plane goes out at once, and the others wait for the frame's last band. */
#include "image/write/encoder.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The planes of a band alone. The last band also has any row that pads the frame. */
static frag_planes planes_of(const frag_encoder *encoder, const frag_band *band) {
    frag_planes part = encoder->planes;
    part.height = band->last ? part.height - band->y : band->image.height;
    return part;
}

void frag_planar_plan(frag_encoder *encoder) {
    encoder->sink.short_first = false; /* two rows share their chroma */
    frag_planes band = encoder->planes;
    band.height = encoder->sink.band_rows + 1;
    encoder->sink.scratch_size = frag_planes_size(&band);
    encoder->sink.writes_scratch = true;
}

/* Green, blue, red and alpha. */
static void split_floats(const frag_planes *part, uint8_t *const starts[4],
                         const frag_image *image) {
    for (int y = 0; y < image->height; y++) {
        const frag_vec4 *pixel = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel++) {
            const float values[] = {pixel->y, pixel->z, pixel->x, pixel->w};
            for (int plane = 0; plane < 3 + part->alpha; plane++)
                ((float *)starts[plane])[(size_t)y * (size_t)image->width + (size_t)x] =
                    values[plane];
        }
    }
}

frag_status frag_planar_encode(const frag_encoder *encoder, const frag_band *band,
                               frag_error *error) {
    (void)error;
    const frag_planes part = planes_of(encoder, band);
    uint8_t *starts[4];
    for (int i = 0; i < 4; i++) starts[i] = (uint8_t *)band->scratch + frag_plane_start(&part, i);
    frag_image image = band->image;
    image.opaque = encoder->options.opaque;
    if (part.depth == 32)
        split_floats(&part, starts, &image);
    else
        frag_planes_from_image(encoder->options.cpu.isa, &part, starts, &image);
    return FRAG_OK;
}

frag_status frag_planar_gather(frag_encoder *encoder, const frag_band *band, frag_piece due[2],
                               frag_error *error) {
    const frag_planes *whole = &encoder->planes, part = planes_of(encoder, band);
    const size_t first = frag_plane_size(whole, 0), rest = frag_planes_size(whole) - first;
    if (!encoder->later_planes) encoder->later_planes = malloc(rest);
    if (!encoder->later_planes) return frag_fail_memory(error);
    frag_planes above = *whole;
    above.height = band->y;
    for (int i = 1; i < 3 + whole->alpha; i++)
        memcpy(encoder->later_planes + frag_plane_start(whole, i) - first +
                   frag_plane_size(&above, i),
               (char *)band->scratch + frag_plane_start(&part, i), frag_plane_size(&part, i));
    due[0] = (frag_piece){band->scratch, frag_plane_size(&part, 0)};
    due[1] = (frag_piece){encoder->later_planes, band->last ? rest : 0};
    return FRAG_OK;
}

/* Y4M cannot name its matrix, so it has the one that readers assume. */
static void plan_y4m(frag_encoder *encoder) {
    const frag_write_options *options = &encoder->options;
    encoder->planes = (frag_planes){options->width,
                                    options->height,
                                    options->depth == 16 ? 10 : 8,
                                    .shift_x = 1,
                                    .shift_y = 1,
                                    .matrix = frag_usual_matrix(options->width, options->height)};
    frag_planar_plan(encoder);
}

static frag_status start_y4m(frag_encoder *encoder, frag_error *error) {
    const frag_write_options *options = &encoder->options;
    const double fps = options->fps;
    const int ticks = fps == floor(fps)                          ? 1
                      : fabs(remainder(fps * 1001, 1000)) < 1e-3 ? 1001
                                                                 : 100000;
    char header[128];
    const int size = snprintf(header, sizeof header,
                              "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C%s XCOLORRANGE=LIMITED\n",
                              options->width, options->height, (int)round(fps * ticks), ticks,
                              options->depth == 16 ? "420p10" : "420mpeg2");
    return frag_output_write(&encoder->output, header, (size_t)size, error);
}

static frag_status write_y4m(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    frag_piece pieces[3] = {{"FRAME\n", band->y == 0 ? strlen("FRAME\n") : 0}};
    FRAG_TRY(frag_planar_gather(encoder, band, pieces + 1, error));
    return frag_output_gather(&encoder->output, pieces, 3, error);
}

static void release_y4m(frag_encoder *encoder) { free(encoder->later_planes); }

const frag_codec frag_y4m_codec = {.plan = plan_y4m,
                                   .open = start_y4m,
                                   .encode = frag_planar_encode,
                                   .write = write_y4m,
                                   .release = release_y4m,
                                   .holds_frames = true};
