/* Raw video frames, and converting them from and to pixels. The library does this itself, as it is
 * several times faster than ffmpeg at it, halves what goes through the pipes, and gives the same
 * pixels everywhere. */
#ifndef FRAG_MEDIA_PLANES_H
#define FRAG_MEDIA_PLANES_H

#include <softfrag/image.h>

typedef enum frag_matrix { FRAG_BT601, FRAG_BT709, FRAG_BT2020 } frag_matrix;
typedef enum frag_transfer { FRAG_SDR, FRAG_HLG, FRAG_PQ } frag_transfer;

/* A frame is planes of Y, Cb, Cr and perhaps alpha, end to end, with no gaps between rows. */
typedef struct frag_planes {
    int width, height;
    int depth; /* above 8, a sample is a little-endian word; at 32, a float of G, B, R or A */
    bool alpha;
    bool packed;          /* it is instead one plane of RGB or RGBA, with 8 or 16 bits a sample */
    int shift_x, shift_y; /* 1 where chroma has half as many samples */
    bool centered;        /* such a sample lies between two columns, and not on the left one */
    bool full_range;
    frag_matrix matrix;
    frag_transfer transfer;
} frag_planes;

/* The converters may read or write this many bytes past a frame. */
enum { FRAG_PLANES_SLACK = 256 };

static inline int frag_plane_width(const frag_planes *planes, int plane) {
    int shift = plane == 1 || plane == 2 ? planes->shift_x : 0;
    return (planes->width + shift) >> shift;
}

static inline int frag_plane_height(const frag_planes *planes, int plane) {
    int shift = plane == 1 || plane == 2 ? planes->shift_y : 0;
    return (planes->height + shift) >> shift;
}

static inline size_t frag_plane_stride(const frag_planes *planes, int plane) {
    return (size_t)frag_plane_width(planes, plane) * (size_t)((planes->depth + 7) / 8);
}

static inline size_t frag_plane_size(const frag_planes *planes, int plane) {
    return frag_plane_stride(planes, plane) * (size_t)frag_plane_height(planes, plane);
}

/* The bytes before a plane. */
static inline size_t frag_plane_start(const frag_planes *planes, int plane) {
    size_t start = 0;
    while (plane-- > 0) start += frag_plane_size(planes, plane);
    return start;
}

static inline size_t frag_planes_size(const frag_planes *planes) {
    return frag_plane_start(planes, 3 + planes->alpha);
}

/* The numbers in the conversion, in either direction. Red's and blue's are their shares of luma. */
typedef struct frag_yuv_scale {
    float red, green, blue;
    float black, luma_range, neutral, chroma_range, opaque; /* in levels */
} frag_yuv_scale;

frag_yuv_scale frag_yuv_scale_of(const frag_planes *planes);

/* What players assume of a clip that does not say. */
static inline frag_matrix frag_usual_matrix(int width, int height) {
    return width >= 1280 || height > 576 ? FRAG_BT709 : FRAG_BT601;
}

/* Takes the depth, alpha and subsampling from ffmpeg's name for a format, such as yuva420p10le.
 * False if it is not planar YUV that these can describe. */
bool frag_planes_parse(frag_planes *planes, const char *name);

/* The reverse, which also serves packed frames. */
typedef struct frag_planes_name {
    char text[32];
} frag_planes_name;
frag_planes_name frag_planes_name_of(const frag_planes *planes);

static inline frag_format frag_planes_format(const frag_planes *planes) {
    return planes->depth > 8 ? FRAG_RGBA16 : FRAG_RGBA8;
}

/* Fills rows from `top` of an image that has the frame's size and frag_planes_format. High dynamic
 * range is mapped down to BT.709. */
void frag_planes_to_rows(frag_isa isa, const frag_planes *planes, const uint8_t *frame,
                         const frag_image *image, int top, int count);

/* The reverse, for planar frames. `planes` may be a pixel wider and higher than the image, whose
 * edge then repeats. If it has no alpha, the image is put over black. */
void frag_planes_from_image(frag_isa isa, const frag_planes *planes, uint8_t *const starts[4],
                            const frag_image *image);

#endif
