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

/* Reads a file or a pipe: PNG, JPEG, Radiance HDR, PFM, TGA, PPM, PGM, PBM or PAM, and through
 * ffmpeg, WebP or OpenEXR. */
FRAG_API frag_status frag_image_load(frag_image *image, const char *path, frag_error *error);

/* The same from a file's bytes, which are neither changed nor kept. */
FRAG_API frag_status frag_image_decode(frag_image *image, const void *data, size_t size,
                                       frag_error *error);

/* Every frame of a file: those of an APNG, or whole pictures one after another, as a writer puts
 * them in a PPM or PAM file or on standard output. Any other file has one frame. */
typedef struct frag_frames {
    int count;
    bool timed; /* the file says how long its frames last */
    double fps; /* if so, and they all last equally long; otherwise 0 */
    /* The current frame. All have one size, format and set of flags. The caller may free it early.
     */
    frag_image image;
    struct frag_frame_source *source;
} frag_frames;

/* Reads the file and its first frame. `path` must outlive the frames, which frag_frames_close
 * frees, also after a failure. */
FRAG_API frag_status frag_frames_open(frag_frames *frames, const char *path, frag_error *error);

/* Moves to the next frame. Call it at most count - 1 times. */
FRAG_API frag_status frag_frames_next(frag_frames *frames, frag_error *error);

/* Zeroed frames are harmless. */
FRAG_API void frag_frames_close(frag_frames *frames);

/* Each reads the colour tag of a PNG or JPEG file, for frag_write_options. It is empty if the file
 * has none, or only a damaged one. The caller releases it with frag_color_tag_free. */
FRAG_API frag_status frag_color_tag_load(frag_color_tag *tag, const char *path, frag_error *error);
FRAG_API frag_status frag_color_tag_decode(frag_color_tag *tag, const void *data, size_t size,
                                           frag_error *error);
FRAG_API void frag_color_tag_free(frag_color_tag *tag);

/* Whether a file would look the same without the tag. A tag with an ICC profile gives false, as
 * profiles are not parsed. */
FRAG_API bool frag_color_tag_is_srgb(const frag_color_tag *tag);

#endif
