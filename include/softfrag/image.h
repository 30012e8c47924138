/* Pixels in memory. */
#ifndef SOFTFRAG_IMAGE_H
#define SOFTFRAG_IMAGE_H

#include <softfrag/base.h>

/* Four channels in this order, in the machine's byte order, with straight alpha. Integer formats
 * clamp to 0..1 (NaN gives 0) and round to the nearest level, with no gamma step. */
typedef enum frag_format {
    FRAG_RGBA8,
    FRAG_RGBA16,
    FRAG_RGBA32F,
    FRAG_BGRA8, /* what most window systems show; textures are not kept in it */
    /* Not colours, but one float: a scene's depth. Scenes draw into it, textures hold it, and
     * frag_image_copy turns it into grey. Nothing else takes it. */
    FRAG_DEPTH32F,
} frag_format;

/* frag_pixel_size, for code that the compiler should see through. */
#define FRAG_PIXEL_SIZE(format) ((format) == FRAG_RGBA32F ? 16U : (format) == FRAG_RGBA16 ? 8U : 4U)

/* The longest side of an image or a frame. */
#define FRAG_MAX_SIDE 262144
/* The most pixels of an image that the library allocates. Streamed frames may have more. */
#define FRAG_MAX_PIXELS (1 << 29)

/* A view of pixels. Fill one in to use memory of your own, aligned to one channel's size. */
typedef struct frag_image {
    void *pixels; /* the top row */
    int width, height;
    ptrdiff_t stride; /* bytes from a row to the one below: 0 for packed, negative for bottom up */
    frag_format format;
    bool opaque; /* alpha is 1 everywhere, so a file need not store it */
    bool linear; /* the values are linear light, as in HDR and PFM files, not display values */
} frag_image;

/* What a file says of its colours: an RGB profile, a gamma, primaries. It is never applied, only
 * carried from a file that is read (reader.h) to a PNG that is written. All zeros says nothing. */
typedef struct frag_color_tag {
    void *chunks; /* PNG's cICP, iCCP, sRGB, gAMA and cHRM, whole and end to end */
    size_t size;
} frag_color_tag;

FRAG_API size_t frag_pixel_size(frag_format format);

/* Refuses a side below 1 or above FRAG_MAX_SIDE. */
FRAG_API frag_status frag_size_check(int width, int height, frag_error *error);

/* Allocates a packed image of zeros, which frag_image_free releases. */
FRAG_API frag_status frag_image_create(frag_image *image, int width, int height, frag_format format,
                                       frag_error *error);

/* Releases an image that the library allocated, and zeroes it. A zeroed image is harmless. */
FRAG_API void frag_image_free(frag_image *image);

/* Row y, counted from the top. */
FRAG_API void *frag_image_row(const frag_image *image, int y);

/* A view of `part`, which must lie inside the image. It shares the pixels. */
FRAG_API frag_image frag_image_view(const frag_image *image, frag_rect part);

/* Copies between images of one size, converting the format. Values are kept: no gamma step. */
FRAG_API frag_status frag_image_copy(const frag_image *to, const frag_image *from,
                                     frag_error *error);

#endif
