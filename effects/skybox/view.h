/* Which way each pixel looks. */
#define view LANES(view)
#define view_along LANES(view_along)
#define equirect_ray LANES(equirect_ray)
#define layout_ray LANES(layout_ray)
#define view_of LANES(view_of)
#define step_of LANES(step_of)

/* For what most frames leave out, so that it does not crowd their loop. */
#define SKY_RARE static __attribute__((noinline))

typedef struct view {
    vec3 ray;   /* of any length */
    vfloat lod; /* log2 of its step from one sample to the next */
} view;

/* The angle between samples, from a view's two parts. */
LANE_FN vfloat step_of(vfloat lod, vfloat length) { return exp2(lod) / (length * sqrt(length)); }

/* For a unit direction that changes unevenly from pixel to pixel. */
LANE_FN view view_along(vec3 d) {
    vec3 dx = {dfdx(d.x), dfdx(d.y), dfdx(d.z)}, dy = {dfdy(d.x), dfdy(d.y), dfdy(d.z)};
    return (view){d, 0.5f * rough_log2(greater(greater(dot3(dx, dx), dot3(dy, dy)), 1e-6f))};
}

SKY_RARE vec3 equirect_ray(const sky_camera *camera, vec2 coord) {
    vfloat longitude = (coord.x / camera->centre.x - 1) * FRAG_PI;
    vfloat latitude = (coord.y / camera->centre.y - 1) * (FRAG_PI / 2);
    return make3(cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude));
}

/* A cell with no face gets a ray with NaN in it. */
SKY_RARE vec3 layout_ray(const sky_camera *camera, vec2 coord) {
    vec2 from_top = {coord.x, 2 * camera->centre.y - coord.y}, size = lanes2(camera->cell);
    vec2 cell = floor2(div2(from_top, size));
    vec2 within = div2(sub2(from_top, mul2(cell, size)), size);
    vint face = lanes_int(0);
    vfloat turn = lanes(FRAG_NAN);
    for (int i = 0; i < 6; i++) {
        struct frag_cube_cell place = camera->layout->faces[i];
        vmask here = (cell.x == (float)place.column) & (cell.y == (float)place.row);
        face = select_int(here, i, face);
        turn = select(here, place.upside_down ? -1.0f : 1.0f, turn);
    }
    return face_direction(face, (2 * within.x - 1) * turn, (2 * within.y - 1) * turn);
}

/* Sets `empty` in the unused cells of a cross. */
LANE_FN view view_of(const sky_camera *camera, const fragment *in, vmask *empty) {
    vec3 local;
    vfloat lod = lanes(camera->sample_lod);
    if (camera->projection == FRAG_PROJECTION_PERSPECTIVE) {
        vec2 screen = scale2(sub2(in->coord, lanes2(camera->centre)), camera->pixel_step);
        local = make3(screen.x, screen.y, 1);
        /* Off the axis a pixel is longer one way than its area tells. */
        lod += scaled_log2(dot2(screen, screen) + 1, 0.25f);
    } else if (camera->projection == FRAG_PROJECTION_EQUIRECT) {
        local = equirect_ray(camera, in->coord);
    } else {
        local = layout_ray(camera, in->coord);
        *empty = is_nan(local.z);
        local = select3(*empty, make3(0, 0, 1), local);
    }
    /* The camera never rolls, so `right` is level. */
    vec3 ray = add3(scale3(lanes3(camera->up), local.y), scale3(lanes3(camera->forward), local.z));
    ray.x += camera->right.x * local.x;
    ray.z += camera->right.z * local.x;
    return (view){ray, lod};
}
