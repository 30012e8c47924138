/* Textures: images that shaders sample. Lane shaders do so through <softfrag/lanes/sampling.h>. */
#ifndef SOFTFRAG_TEXTURE_H
#define SOFTFRAG_TEXTURE_H

#include <softfrag/image.h>

typedef enum frag_filter {
    FRAG_FILTER_TRILINEAR, /* bilinear on the two nearest mip levels */
    FRAG_FILTER_BILINEAR,
    FRAG_FILTER_NEAREST,
} frag_filter;

typedef enum frag_wrap { FRAG_WRAP_REPEAT, FRAG_WRAP_CLAMP, FRAG_WRAP_MIRROR } frag_wrap;

/* When a new value passes against a stored one. The bits stand for less, equal and greater. */
typedef enum frag_comparison {
    FRAG_IF_DEFAULT,
    FRAG_IF_LESS,
    FRAG_IF_EQUAL,
    FRAG_IF_LESS_EQUAL,
    FRAG_IF_GREATER,
    FRAG_IF_NOT_EQUAL,
    FRAG_IF_GREATER_EQUAL,
    FRAG_ALWAYS,
    FRAG_NEVER,
} frag_comparison;

/* How texels are read. All zeros is trilinear, repeating and upright: v = 0 is an image's bottom
 * edge. `flip` turns the picture, or a cubemap's whole sky, upside down. */
typedef struct frag_sampler {
    frag_filter filter;
    frag_wrap wrap;
    bool flip;
    frag_comparison comparison; /* of a shadow sampler's reference; by default, less or equal */
} frag_sampler;

typedef enum frag_texture_kind {
    FRAG_TEXTURE_2D,
    FRAG_TEXTURE_CUBE, /* six square layers: +X -X +Y -Y +Z -Z, turned as in OpenGL */
    FRAG_TEXTURE_3D,
    FRAG_TEXTURE_ARRAY,
} frag_texture_kind;

/* What a texture is to be. */
typedef struct frag_texture_shape {
    frag_texture_kind kind;
    int width, height;
    int layers;         /* of a 3D texture or an array; the other kinds fill it in */
    frag_format format; /* FRAG_DEPTH32F has no mipmaps, and reads as depth, 0, 0, 1 */
    bool mipmaps;
    bool half;           /* with FRAG_RGBA16: the channels are 16-bit floats, not levels */
    bool opaque, linear; /* as in frag_image */
} frag_texture_shape;

/* One mip level, its layers stacked from the top down. */
typedef struct frag_texture_level {
    char *texels;     /* the first layer's top left texel, inside any border */
    ptrdiff_t stride; /* bytes from a row to the one below */
    int width, height, layers;
} frag_texture_level;

#define FRAG_MAX_LEVELS 19 /* halvings from FRAG_MAX_SIDE to 1 */

/* Only `sampler` is the caller's to change. A copy of this struct is a view: it shares the texels,
 * has a sampler of its own, and is not freed. Any number of threads may sample at once. */
typedef struct frag_texture {
    frag_sampler sampler;
    frag_texture_shape shape;
    /* 1 if each layer has a border of one texel, so that filtering across an edge is no special
     * case: a cubemap's comes from the faces around it, and any other's from the opposite edge. */
    int border;
    int level_count;
    frag_texture_level levels[FRAG_MAX_LEVELS];
    /* The levels' texels and strides again, in 32-bit words, for each lane to look up its own. They
     * start from the full-size level, or from the next if that one lies `apart`. */
    int32_t starts[FRAG_MAX_LEVELS], strides[FRAG_MAX_LEVELS];
    bool apart;
    float position; /* if it is a moving texture's picture: seconds into that input */
    const struct frag_samplers *samplers; /* the library's code, so that shaders need no copy */
    void *memory;
    const struct frag_feed *feed; /* makes it a moving texture: see <softfrag/feed.h> */
} frag_texture;

/* Reads an image file into a 2D texture with mipmaps. */
FRAG_API frag_status frag_texture_load(frag_texture *texture, const char *path, frag_cpu cpu,
                                       frag_error *error);

/* Reads a sky into a cubemap with mipmaps: a folder of six faces, or one image that holds a cross,
 * a strip or an equirectangular panorama. */
FRAG_API frag_status frag_cubemap_load(frag_texture *texture, const char *path, frag_cpu cpu,
                                       frag_error *error);

/* The same from an image in memory. Its proportions tell its layout. */
FRAG_API frag_status frag_cubemap_from_image(frag_texture *texture, const frag_image *image,
                                             frag_cpu cpu, frag_error *error);

/* Where a cubemap's faces lie in one image, in cells counted from the top left. */
typedef struct frag_cube_layout {
    int columns, rows;
    struct frag_cube_cell {
        int column, row;
        bool upside_down;
    } faces[6];
} frag_cube_layout;

/* A cross or else a strip, upright or else on its side. */
FRAG_API const frag_cube_layout *frag_cubemap_layout(bool is_cross, bool upright);

/* Copies `count` images of one size, a layer each, into a texture with mipmaps. */
FRAG_API frag_status frag_texture_from_images(frag_texture *texture, frag_texture_kind kind,
                                              const frag_image *images, int count, frag_cpu cpu,
                                              frag_error *error);

/* Allocates a texture of zeros, to be filled through frag_texture_layer. */
FRAG_API frag_status frag_texture_create(frag_texture *texture, frag_texture_shape shape,
                                         frag_error *error);

/* Makes a 2D texture that reads the image's own pixels, which must outlive it and be aligned to
 * four bytes. Its mipmaps, if it has any, are zeros until frag_texture_update. */
FRAG_API frag_status frag_texture_wrap(frag_texture *texture, const frag_image *image, bool mipmaps,
                                       frag_error *error);

/* A view of one layer at full size, to read, write or render into. */
FRAG_API frag_image frag_texture_layer(const frag_texture *texture, int layer);

/* Call this after changing the texels: it rebuilds the mipmaps and the borders. */
FRAG_API frag_status frag_texture_update(const frag_texture *texture, frag_cpu cpu,
                                         frag_error *error);

/* Releases a texture, which ends its views, and zeroes it. A zeroed texture is harmless. */
FRAG_API void frag_texture_free(frag_texture *texture);

/* One sample, bit for bit what a lane shader gets. `lod` is the mip level, 0 for full size. Any
 * coordinate is safe, and a NULL texture gives 0,0,0,1. */
FRAG_API frag_vec4 frag_sample_2d(const frag_texture *texture, float u, float v, float lod);
FRAG_API frag_vec4 frag_sample_cube(const frag_texture *texture, float x, float y, float z,
                                    float lod);
/* For an array, `w` is the layer's number. */
FRAG_API frag_vec4 frag_sample_3d(const frag_texture *texture, float u, float v, float w,
                                  float lod);

#endif
