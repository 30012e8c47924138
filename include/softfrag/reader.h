/* Reading image files. The format is told by the content, never by the name.
 *
 * The image is FRAG_RGBA8, or FRAG_RGBA16 if the file has more than 8 bits a sample, or
 * FRAG_RGBA32F and `linear` if it holds floats. It is upright, and `opaque` if the file has no
 * alpha. Values are as stored: gamma and colour profiles are not applied.
 *
 * The caller releases the image with frag_image_free. After a failure it is zeroed: a cut or
 * damaged file never gives part of a picture. Each call uses only the thread that makes it, so load
 * several files at once from several threads. */
#ifndef SOFTFRAG_READER_H
#define SOFTFRAG_READER_H

#include <softfrag/image.h>

/* The largest file that frag_image_load reads, in bytes. */
#define FRAG_MAX_IMAGE_FILE ((size_t)4 << 30)

/* Reads a PNG, JPEG, Radiance HDR, PFM, TGA, PPM, PGM, PBM or PAM file, or a pipe. */
FRAG_API frag_status frag_image_load(frag_image *image, const char *path, frag_error *error);

/* The same from a file's bytes, which are neither changed nor kept. */
FRAG_API frag_status frag_image_decode(frag_image *image, const void *data, size_t size,
                                       frag_error *error);

/* Each reads the colour tag of a PNG or JPEG file, for frag_write_options. It is empty if the file
 * has none, or only a damaged one. The caller releases it with frag_color_tag_free. */
FRAG_API frag_status frag_color_tag_load(frag_color_tag *tag, const char *path, frag_error *error);
FRAG_API frag_status frag_color_tag_decode(frag_color_tag *tag, const void *data, size_t size,
                                           frag_error *error);
FRAG_API void frag_color_tag_free(frag_color_tag *tag);

#endif
