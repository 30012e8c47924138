/* GLSL's texture functions. One family serves every kind of texture: `p` is u, v and 0 for a 2D
 * one, a direction for a cubemap, u, v, w for a 3D one, and u, v and the layer for an array.
 * `offset` is NULL, or three numbers of texels. Any coordinate is safe, and a NULL texture gives
 * 0, 0, 0, 1. */
#include <softfrag/samplers.h>

/* texture(): the mip level comes from the quad's derivatives, so it needs FRAG_SHADER_QUADS. */
#define frag_texture_auto(t, p, bias, offset) FRAG_(sample_by_quads)(t, p, lanes(bias), offset)
#define frag_texture_lod(t, p, lod, offset) FRAG_(sample_by_level)(t, p, lanes(lod), offset)
#define frag_texture_grad(t, p, dx, dy, offset) FRAG_(sample_by_gradient)(t, p, dx, dy, offset)
/* texelFetch(): outside the texture it gives zeros. */
#define frag_texture_fetch(t, x, y, z, lod) \
    FRAG_(sample_by_index)(t, lanes_int(x), lanes_int(y), lanes_int(z), lanes_int(lod))
/* A shadow sampler: the share of the texels around `p` that `reference` passes against. */
#define frag_texture_shadow(t, p, reference, offset) \
    FRAG_(sample_by_comparison)(t, p, lanes(reference), offset)
/* textureSize(), for axis 0, 1 or 2. Axis 3 gives the number of mip levels that its filter reads.
 */
#define frag_texture_size(t, axis, lod) FRAG_(size_of_level)(t, axis, lanes_int(lod))

/* The usual cases, for shaders written by hand. */
#define texture2d(t, uv) FRAG_(sample_2d_by_quads)(t, uv)
#define texture_cube(t, direction) frag_texture_auto(t, direction, 0, NULL)

#define FRAG_SAMPLER(t, by) ((t) ? (t)->samplers->by[FRAG_TARGET] : NULL)

/* `by` is one of the texture's tables of samplers, and `vectors` has `count` arguments. */
LANE_FN vec4 FRAG_(call_sampler)(frag_sampler_entry *const by[], const frag_texture *t,
                                 const int *offset, vfloat *vectors, int count) {
#if FRAG_LANES > 1
    (void)count;
    by[FRAG_TARGET](t, offset, vectors, 1);
#else
    t->samplers->at_one_lane(by, t, offset, vectors, count);
#endif
    return (vec4){vectors[0], vectors[1], vectors[2], vectors[3]};
}

#define FRAG_SAMPLE(t, by, offset, arguments)                             \
    ((t) ? FRAG_(call_sampler)((t)->samplers->by, t, offset, arguments,   \
                               (int)(sizeof(arguments) / sizeof(vfloat))) \
         : make4(0, 0, 0, 1))

LANE_FN vec4 FRAG_(sample_by_level)(const frag_texture *t, vec3 p, vfloat lod, const int *offset) {
    vfloat arguments[] = {p.x, p.y, p.z, lod};
    return FRAG_SAMPLE(t, by_level, offset, arguments);
}

/* One lane has no neighbours, so there the level is the bias. */
LANE_FN vec4 FRAG_(sample_by_quads)(const frag_texture *t, vec3 p, vfloat bias, const int *offset) {
    if (FRAG_LANES == 1) return frag_texture_lod(t, p, bias, offset);
    vfloat arguments[] = {p.x, p.y, p.z, bias};
    return FRAG_SAMPLE(t, by_quads, offset, arguments);
}

LANE_FN vec4 FRAG_(sample_2d_by_quads)(const frag_texture *t, vec2 uv) {
    return frag_texture_auto(t, make3(uv.x, uv.y, 0), 0, NULL);
}

LANE_FN vec4 FRAG_(sample_by_gradient)(const frag_texture *t, vec3 p, vec3 dx, vec3 dy,
                                       const int *offset) {
    vfloat arguments[] = {p.x, p.y, p.z, lanes(0), dx.x, dx.y, dx.z, dy.x, dy.y, dy.z};
    return FRAG_SAMPLE(t, by_gradient, offset, arguments);
}

LANE_FN vfloat FRAG_(sample_by_comparison)(const frag_texture *t, vec3 p, vfloat reference,
                                           const int *offset) {
    vfloat arguments[] = {p.x, p.y, p.z, reference};
    return FRAG_SAMPLE(t, by_comparison, offset, arguments).x;
}

LANE_FN vec4 FRAG_(sample_by_index)(const frag_texture *t, vint x, vint y, vint z, vint lod) {
    vfloat arguments[] = {as_float((vuint)x), as_float((vuint)y), as_float((vuint)z),
                          as_float((vuint)lod)};
    return FRAG_SAMPLE(t, by_index, NULL, arguments);
}

LANE_FN vint FRAG_(size_of_level)(const frag_texture *t, int axis, vint lod) {
    if (!t) return lanes_int(0);
    if (axis == 3)
        return lanes_int(t->sampler.filter == FRAG_FILTER_TRILINEAR ? t->level_count : 1);
    int size = axis == 0 ? t->shape.width : axis == 1 ? t->shape.height : t->shape.layers;
    if (axis == 2 && t->shape.kind != FRAG_TEXTURE_3D) return lanes_int(size);
    vint halved = lanes_int(size) >> select_int((vuint)lod > 31, 31, lod);
    return select_int(halved < 1, 1, halved);
}
