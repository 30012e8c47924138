/* The mip level that suits the steps from a pixel to its neighbours. */

LANE_FN bool has_mipmaps(const frag_texture *texture) {
    return texture->sampler.filter == FRAG_FILTER_TRILINEAR && texture->level_count > 1;
}

/* How many full-size texels a step from p crosses, squared. */
LANE_FN vfloat squared_step(frag_texture_kind kind, const frag_texture_shape *shape, vec3 p,
                            vec3 by) {
    if (kind == FRAG_TEXTURE_CUBE) {
        /* Take out the part of the step that is along p, which leaves the part in the face. */
        cube_point at = point_on_cube(p);
        vfloat along = select(at.on_z, flip_sign(by.z, p.z),
                              select(at.on_x, flip_sign(by.x, p.x), flip_sign(by.y, p.y)));
        by = scale3(sub3(by, scale3(p, along * at.reach)), at.reach * ((float)shape->width / 2));
        return dot3(by, by);
    }
    vec2 across = {by.x * (float)shape->width, by.y * (float)shape->height};
    if (kind != FRAG_TEXTURE_3D) return dot2(across, across);
    vfloat deep = by.z * (float)shape->layers;
    return dot2(across, across) + deep * deep;
}

LANE_FN vfloat level_for(frag_texture_kind kind, const frag_texture_shape *shape, vec3 p, vec3 dx,
                         vec3 dy) {
    vfloat longest = greater(squared_step(kind, shape, p, dx), squared_step(kind, shape, p, dy));
    return 0.5f * rough_log2(greater(longest, 0));
}

/* A step's sign does not matter, so each pixel takes the one to its neighbour. */
#define STEP_ACROSS(x) (shuffle(x, x, FRAG_BESIDE) - (x))
#define STEP_UP(x) (shuffle(x, x, FRAG_OVER) - (x))

LANE_FN vfloat level_in_quad(frag_texture_kind kind, const frag_texture_shape *shape,
                             const vec4 *at) {
    vec3 p = {at->x, at->y, at->z}; /* GCC would copy the whole struct in 16-byte pieces */
    return level_for(kind, shape, p, (vec3){STEP_ACROSS(p.x), STEP_ACROSS(p.y), STEP_ACROSS(p.z)},
                     (vec3){STEP_UP(p.x), STEP_UP(p.y), STEP_UP(p.z)});
}

/* In 256ths, like a position, and rounded down: so an error in a derivative's last bits never blurs
 * a texture that is drawn at its own size. */
LANE_FN vint rounded_level(const frag_texture *texture, vfloat level) {
    return to_index(clamp(level, 0, (float)(texture->level_count - 1)) * FRAG_SUBTEXELS);
}
