/* The occluder and the mesh, which reflect the sky. */
LANE_FN void paint_sky(span *all, const params *p);

/* A polished surface needs two views of the sky: its reflection, and the light from all round. */
LANE_FN void add_surface(span *surfaces, vec3 d, vec3 normal) {
    surfaces->at[surfaces->count++] = view_along(reflect3(d, normal));
    surfaces->at[surfaces->count++] = (view){normal, lanes(0), normal}; /* blurred by a radian */
}

LANE_FN vec3 surface_color(const span *surfaces, int index, const params *p, vec3 d,
                           frag_vec3 paint) {
    return polished(p, lanes3(paint), d, surfaces->at[2 * index + 1].direction,
                    surfaces->color[2 * index], surfaces->color[2 * index + 1]);
}

/* Puts the sphere in front of whatever is `depth` away, for up to half a span's vectors. */
SKY_STEP void add_occluder(vec3 *colors, const view *at, int count, vfloat depth, const params *p) {
    const frag_vec3 slate = {0.10f, 0.11f, 0.13f};
    span surfaces;
    surfaces.count = 0, surfaces.scattered = true;
    vfloat cover[SPAN_VECTORS / 2];
    chosen covered;
    covered.count = 0;
    FOR_EACH_VECTOR (count) {
        sphere_hit hit = hit_sphere(p->given.occluder, at[i].direction, p->camera.pixel_step);
        cover[i] = select(hit.depth < depth, hit.cover, 0);
        if (!any(cover[i] > 0)) continue;
        covered.vectors[covered.count++] = i;
        add_surface(&surfaces, at[i].direction, hit.normal);
    }
    if (covered.count > 0) paint_sky(&surfaces, p);
    for (int k = 0; k < covered.count; k++) {
        const int i = covered.vectors[k];
        vec3 sphere = surface_color(&surfaces, k, p, at[i].direction, slate);
        colors[i] = select3(cover[i] > 0, mix3(colors[i], sphere, cover[i]), colors[i]);
    }
}

/* A fragment of the mesh. */
LANE_FN vec4 shade(fragment *in, const params *p) {
    vec3 ray = varying3(in, SKY_POSITION), d = normalize3(ray);
    span surface;
    surface.count = 0, surface.scattered = true;
    add_surface(&surface, d, model_normal(in));
    paint_sky(&surface, p);
    vec3 color = surface_color(&surface, 0, p, d, p->given.mesh_color);
    if (p->given.occluder.w > 0) add_occluder(&color, &(view){.direction = d}, 1, length3(ray), p);
    if (p->flare.shows) color = add3(color, lens_flare(p, in->coord, ALL_GHOSTS));
    return with_alpha(color, 1);
}
