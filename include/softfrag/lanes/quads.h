/* Lane shaders for triangles. Include this after <softfrag/lanes.h>, and define the shader with
 * FRAG_SURFACE_SHADER in place of FRAG_SHADER:
 *
 *     LANE_FN vec4 shade(fragment *in, const params *p) {
 *         return with_alpha(normalize3(varying3(in, 0)), 1);
 *     }
 *     FRAG_SURFACE_SHADER(show_normals, FRAG_SHADER_OPAQUE, .name = "normals")
 *
 * It can still fill a frame. `in->surface` is then NULL, and the varyings are 0. */
#include <softfrag/lanes/batch.h>

/* The varyings from float number `at` on. */
#define varying1(in, at) FRAG_(surface_row)(in, FRAG_ROW_VARYINGS + (at), 0)
#define varying2(in, at) ((vec2){varying1(in, at), varying1(in, (at) + 1)})
#define varying3(in, at) ((vec3){varying1(in, at), varying1(in, (at) + 1), varying1(in, (at) + 2)})
#define varying4(in, at) with_alpha(varying3(in, at), varying1(in, (at) + 3))

/* gl_FragCoord.z, gl_FragCoord.w and gl_FrontFacing. */
#define coord_z(in) FRAG_(surface_row)(in, FRAG_ROW_Z, 0.5f)
#define coord_w(in) FRAG_(surface_row)(in, FRAG_ROW_W, 1)
#define front_facing(in) (as_uint(FRAG_(surface_row)(in, FRAG_ROW_FRONT, 1)) != 0)

/* gl_PointCoord: from 0, 0 at a point's upper left to 1, 1. */
#define point_coord(in)                                      \
    ((vec2){FRAG_(surface_row)(in, FRAG_ROW_POINT_COORD, 0), \
            FRAG_(surface_row)(in, FRAG_ROW_POINT_COORD + 1, 0)})

/* gl_FragDepth, with FRAG_SHADER_SETS_DEPTH; and a colour, with FRAG_SHADER_OUTPUT(location). */
#define set_depth(in, z) FRAG_(set_surface_row)(in, FRAG_ROW_DEPTH, lanes(z))
#define set_output(in, location, color) FRAG_(set_output)(in, location, color)

/* One vector of a batch, where `column` points into the first row. */
#define load_row(column, row) load_lanes((const float *)(column) + (row)*FRAG_BATCH_STRIDE)
#define store_row(column, row, x) store_lanes((column) + (row)*FRAG_BATCH_STRIDE, (vuint)(x))

LANE_FN vfloat FRAG_(surface_row)(const fragment *in, int row, float without) {
    return in->surface ? as_float(load_row(in->surface, row)) : lanes(without);
}

LANE_FN void FRAG_(set_surface_row)(const fragment *in, int row, vfloat value) {
    if (in->surface) store_row((float *)in->surface, row, value);
}

LANE_FN void FRAG_(set_output)(const fragment *in, int location, vec4 color) {
    const int row = FRAG_ROW_COLOR + 4 * location;
    FRAG_(set_surface_row)(in, row, color.x), FRAG_(set_surface_row)(in, row + 1, color.y);
    FRAG_(set_surface_row)(in, row + 2, color.z), FRAG_(set_surface_row)(in, row + 3, color.w);
}

LANE_FN fragment FRAG_(fragment_in_batch)(const frag_tile *tile, const float *column) {
    vint x = (vint)load_row(column, FRAG_ROW_X), y = (vint)load_row(column, FRAG_ROW_Y);
    fragment in = fragment_at(tile, x, y);
    in.keep = (vmask)load_row(column, FRAG_ROW_KEEP);
    in.surface = column;
    return in;
}

LANE_FN void FRAG_(store_in_batch)(float *column, unsigned flags, vec4 color, vmask keep) {
    store_row(column, FRAG_ROW_COLOR + 0, color.x);
    store_row(column, FRAG_ROW_COLOR + 1, color.y);
    store_row(column, FRAG_ROW_COLOR + 2, color.z);
    store_row(column, FRAG_ROW_COLOR + 3, flags & FRAG_SHADER_OPAQUE ? lanes(1) : color.w);
    if (flags & FRAG_SHADER_DISCARDS) store_row(column, FRAG_ROW_KEEP, keep);
}

/* The loop over a batch, with `shade` inlined. FRAG_TILE_ENTRY explains the copies. */
#define FRAG_QUADS_ENTRY(flags)                                                              \
    LANE_FN void LANES(frag_quads_loop)(const frag_tile *given, const void *restrict values, \
                                        const void *restrict state, float *restrict rows,    \
                                        int count) {                                         \
        const frag_frame frame = *given->frame;                                              \
        const frag_tile tile = {&frame, values, state, .sample = given->sample};             \
        for (int i = 0; i < count; i += FRAG_LANES) {                                        \
            fragment in = FRAG_(fragment_in_batch)(&tile, rows + i);                         \
            vec4 color = shade(&in, values);                                                 \
            FRAG_(store_in_batch)(rows + i, flags, color, in.keep);                          \
        }                                                                                    \
    }                                                                                        \
    LANE_ENTRY(frag_status, frag_shade_quads, const frag_quads *quads, frag_error *error) {  \
        (void)error;                                                                         \
        const frag_tile *tile = quads->tile;                                                 \
        LANES(frag_quads_loop)(tile, tile->params, tile->state, quads->rows, quads->count);  \
        return FRAG_OK;                                                                      \
    }

/* As FRAG_SHADER. On triangles there is no `plan`, and `in->notes` is NULL. */
#define FRAG_SURFACE_SHADER(symbol, shader_flags, ...)                                   \
    FRAG_QUADS_ENTRY(shader_flags)                                                       \
    FRAG_SHADER(symbol, shader_flags, .shade_quads = FRAG_EACH_TARGET(frag_shade_quads), \
                __VA_ARGS__)
