/* Resizing images, and converting between linear light and display values. */
#ifndef SOFTFRAG_CONVERT_H
#define SOFTFRAG_CONVERT_H

#include <softfrag/descriptor.h>
#include <softfrag/sink.h>
#include <softfrag/texture.h>

/* What happens where only one of two images is `linear`. */
typedef enum frag_tone {
    FRAG_TONE_AUTO,   /* filmic if anything is brighter than white, and otherwise sRGB */
    FRAG_TONE_FILMIC, /* a tone map, and sRGB's curve */
    FRAG_TONE_SRGB,   /* the curve alone, which the way back undoes */
    FRAG_TONE_NONE,   /* the numbers are kept */
} frag_tone;

/* Zero is the default of every field. */
typedef struct frag_convert_options {
    frag_tone tone;
    float exposure; /* stops added to linear light on its way to display values */
    frag_cpu cpu;
    frag_stop cancel;
} frag_convert_options;

/* Fills `to` from an image of any size and format, linear or not. The two must not overlap. A
 * larger image is averaged and a smaller one interpolated, with colour weighted by alpha. `options`
 * may be NULL. */
FRAG_API frag_status frag_image_convert(const frag_image *to, const frag_image *from,
                                        const frag_convert_options *options, frag_error *error);

/* The same into a sink, as one frame of this size. */
FRAG_API frag_status frag_sink_convert(const frag_sink *sink, int width, int height,
                                       const frag_image *from, const frag_convert_options *options,
                                       frag_error *error);

/* What FRAG_TONE_AUTO stands for with this image. */
FRAG_API frag_tone frag_tone_for(const frag_image *image, float exposure);

typedef enum frag_sky_layout { FRAG_SKY_EQUIRECT, FRAG_SKY_CROSS, FRAG_SKY_STRIP } frag_sky_layout;

/* Lays a cubemap out in a new image, which the caller releases with frag_image_free; after a
 * failure it is zeroed. A size of 0 x 0 keeps that of the faces. A cross or a strip that is taller
 * than wide stands upright. */
FRAG_API frag_status frag_cubemap_to_image(frag_image *image, const frag_texture *cube,
                                           frag_sky_layout layout, int width, int height,
                                           frag_cpu cpu, frag_error *error);

#endif
