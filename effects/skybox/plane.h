/* Filtering a mip level of RGBA8 faces. */
#include <softfrag/lanes/window.h>

/* A mip level as one tall picture of six faces, each in its border. */
typedef struct plane {
    const char *texels;
    ptrdiff_t stride;
    int width, height;
} plane;

LANE_FN plane plane_of(const frag_texture_level *level) {
    int side = level->width + 2;
    return (plane){level->texels - level->stride - 4, level->stride, side, 6 * side};
}

/* In subtexels from the centre of a plane's first texel. */
typedef struct position {
    lane_indices x, y;
} position;

LANE_FN vint face_position(vfloat s, int size) {
    float half = (float)size * (FRAG_SUBTEXELS / 2.0f);
    return to_index(fma(s, half, half + (FRAG_SUBTEXELS + 1) / 2.0f));
}

LANE_FN position position_on(plane faces, vint face, vfloat s, vfloat t) {
    return (position){{face_position(s, faces.width - 2)},
                      {face_position(t, faces.width - 2) + face * (faces.width * FRAG_SUBTEXELS)}};
}

typedef struct window {
    texel_window texels;
    bool usable;
} window;

/* It may reach past a row's end, but not past the plane's. */
LANE_FN void find_window(window *to, plane faces, const position *at) {
    if (FRAG_LANES == 4) return;
    const texel_window found = to->texels = window_around(&at->x, &at->y);
    ptrdiff_t start = found.top * faces.stride + found.left * (ptrdiff_t)4;
    ptrdiff_t last =
        (faces.height - FRAG_WINDOW_HEIGHT) * faces.stride + (faces.width - FRAG_WINDOW_WIDTH) * 4;
    /* On x86, mask_bits reads only the signs. */
    to->usable = !mask_bits(found.outside) && (size_t)start <= (size_t)last;
}

LANE_FN vec4 filter_plane(plane faces, const position *at, const window *in) {
#if FRAG_LANES > 4
    if (__builtin_expect(in->usable, 1))
        return filter_window(faces.texels, faces.stride, &in->texels);
#endif
    (void)in;
    vint x = at->x.together, y = at->y.together;
    lane_indices index = {(y >> FRAG_SUBTEXEL_BITS) * (int)(faces.stride / 4) +
                          (x >> FRAG_SUBTEXEL_BITS)};
    return blend_bytes(load_pairs(faces.texels, &index),
                       load_pairs(faces.texels + faces.stride, &index), x & (FRAG_SUBTEXELS - 1),
                       to_float(y & (FRAG_SUBTEXELS - 1)));
}
