/* Which way each pixel looks. */

/* For a unit direction that changes unevenly from pixel to pixel. */
LANE_FN view view_along(vec3 d) {
    vec3 dx = {dfdx(d.x), dfdx(d.y), dfdx(d.z)}, dy = {dfdy(d.x), dfdy(d.y), dfdy(d.z)};
    return (view){d, 0.5f * rough_log2(greater(greater(dot3(dx, dx), dot3(dy, dy)), 1e-6f)), d};
}

LANE_FN vec3 equirect_ray(const sky_camera *camera, vec2 coord) {
    vfloat longitude = (coord.x / camera->center.x - 1) * FRAG_PI;
    vfloat latitude = (coord.y / camera->center.y - 1) * (FRAG_PI / 2);
    return make3(cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude));
}

/* A cell with no face gets a ray with NaN in it. */
LANE_FN vec3 layout_ray(const sky_camera *camera, vec2 coord) {
    vec2 from_top = {coord.x, 2 * camera->center.y - coord.y}, size = lanes2(camera->cell);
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

/* The camera never rolls, so `right` is level. */
LANE_FN vec3 from_camera(const sky_camera *camera, vec3 local) {
    vec3 ray = add_share(scale3(lanes3(camera->forward), local.z), lanes3(camera->up), local.y);
    return (vec3){fma(camera->right.x, local.x, ray.x), ray.y,
                  fma(camera->right.z, local.x, ray.z)};
}

LANE_FN view view_through(const sky_camera *camera, vec3 local, vfloat lod) {
    vec3 ray = from_camera(camera, local);
    return (view){ray, lod, scale3(ray, 1 / length3(local))};
}

/* Sets the span's views. */
SKY_STEP void aim(span *restrict all, const sky_camera *restrict given) {
    const sky_camera camera = *given;
    const vfloat y = coord_of(all, 0).y;
    if (camera.projection != FRAG_PROJECTION_PERSPECTIVE) {
        FOR_EACH_VECTOR (all->count) {
            vec2 coord = {coord_of(all, i).x, y};
            vec3 local = camera.layout ? layout_ray(&camera, coord) : equirect_ray(&camera, coord);
            local = select3(is_nan(local.z), make3(0, 0, 1), local);
            all->at[i] = view_through(&camera, local, lanes(camera.sample_lod));
        }
        return;
    }
    FOR_EACH_VECTOR (all->count) {
        vec3 local = {(coord_of(all, i).x - camera.center.x) * camera.pixel_step,
                      (y - camera.center.y) * camera.pixel_step, lanes(1)};
        /* Off the axis a pixel is longer one way than its area tells. */
        all->at[i] = view_through(&camera, local,
                                  camera.sample_lod + scaled_log2(dot3(local, local), 0.25f));
    }
}

SKY_STEP void blank_empty_cells(span *all, const sky_camera *camera) {
    FOR_EACH_VECTOR (all->count) {
        vmask empty = is_nan(layout_ray(camera, coord_of(all, i)).z);
        all->color[i] = select3(empty, make3(0, 0, 0), all->color[i]);
    }
}
