/* The skybox, step by step. Its parameters and its once-a-frame work are in skybox/setup.c.
 *
 * Each step runs over a span of vectors before the next begins. From a pixel to its texels to its
 * colour is too long a chain for a processor to overlap with the next pixel's; short loops do. */
#define FRAG_FUSE
#include "skybox/weather.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>
#include <softfrag/lanes/quads.h>
#include <softfrag/lanes/tone.h>

#include "skybox/span.h"

#include "skybox/noise.h"
#include "skybox/window.h"

#include "skybox/day.h"
#include "skybox/flare.h"
#include "skybox/maps.h"
#include "skybox/night.h"
#include "skybox/solids.h"
#include "skybox/view.h"

typedef sky_weather params;

SKY_STEP void paint_layer(vec3 *restrict colors, const span *all, const params *p,
                          const sky_layer *layer) {
    switch (layer->source) {
    case SKY_MAP: paint_map(colors, all, layer); break;
    case SKY_DAY: paint_day(colors, all, layer); break;
    case SKY_NIGHT: paint_night(colors, all, layer); break;
    }
    if (!layer->needs_developing) return;
    FOR_EACH_VECTOR (all->count)
        colors[i] = p->linear ? to_linear(colors[i]) : to_display(scale3(colors[i], p->gain));
}

/* Cross-fades to `second` first, if there is one. */
SKY_STEP void add_fog_and_sun(span *restrict all, const vec3 *second, const params *restrict p) {
    const frag_skybox_params given = p->given;
    const vec3 sunlight = lanes3(p->sunlight);
    FOR_EACH_VECTOR (all->count) {
        const vec3 *d = &all->at[i].direction;
        vec3 color = scale3(all->color[i], second ? 1 - given.fade : 1);
        if (second) color = add_share(color, second[i], given.fade);
        color = mix3(color, lanes3(given.fog_color), saturate(given.fog_height - d->y));
        if (given.fancy) {
            vfloat glow = 1 / (distance3(lanes3(given.sun), *d) * given.sun_falloff);
            color = add_share(color, sunlight, clamp(glow, 0.01f, 1));
        }
        all->color[i] = color;
    }
}

/* From the span's views to its colours. */
LANE_FN void paint_sky(span *all, const params *p) {
    vec3 second[SPAN_VECTORS];
    paint_layer(all->color, all, p, &p->layers[0]);
    if (p->layer_count == 2) paint_layer(second, all, p, &p->layers[1]);
    add_fog_and_sun(all, p->layer_count == 2 ? second : NULL, p);
}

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

LANE_FN void paint_span(span *all, const params *p) {
    enum { HALF = SPAN_VECTORS / 2 };
    aim(all, &p->camera);
    paint_sky(all, p);
    for (int i = 0; p->given.occluder.w > 0 && i < all->count; i += HALF)
        add_occluder(all->color + i, all->at + i, all->count - i < HALF ? all->count - i : HALF,
                     lanes(FRAG_INFINITY), p);
    if (p->flare.shows) add_flare(all, p);
    if (p->camera.layout) blank_empty_cells(all, &p->camera);
}

LANE_ENTRY(frag_status, shade_sky, const frag_tile *tile, frag_error *error) {
    (void)error;
    span all;
    for (first_span(&all, tile); all.count > 0; next_span(&all, tile)) {
        paint_span(&all, tile->params);
        store_span(&all, tile);
    }
    return FRAG_OK;
}

/* The mesh. */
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

FRAG_QUADS_ENTRY(SKY_FLAGS)
FRAG_ONCE(const frag_shader frag_sky_painter = {FRAG_SHADER_VERSION, "skybox", .flags = SKY_FLAGS,
                                                .params_size = sizeof(params),
                                                .shade = FRAG_EACH_TARGET(shade_sky),
                                                .shade_quads = FRAG_EACH_TARGET(frag_shade_quads)};)
