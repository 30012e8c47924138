/* The skybox, step by step. Its parameters and its once-a-frame work are in skybox/setup.c.
 * The // lines are docs/shaders/skybox.glsl, the same shader in GLSL.
 *
 * Each step runs over a span of vectors before the next begins. In one long loop the processor
 * could not overlap one pixel's texture reads with the next pixel's, and in short loops it can. */
#define FRAG_FUSE
#include "skybox/weather.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>
#include <softfrag/lanes/quads.h>
#include <softfrag/lanes/tone.h>

#include "skybox/span.h"

#include "skybox/noise.h"
#include "skybox/plane.h"

#include "skybox/day.h"
#include "skybox/flare.h"
#include "skybox/maps.h"
#include "skybox/night.h"
#include "skybox/solids.h"
#include "skybox/view.h"

typedef sky_weather params;

#include "skybox/layer.h"
#include "skybox/reflections.h"

/* Cross-fades to `second` first, if there is one. */
SKY_STEP void add_fog_and_sun(span *restrict all, const vec3 *second, const params *restrict p) {
    const frag_skybox_params given = p->given;
    const vec3 sunlight = lanes3(p->sunlight);
    FOR_EACH_VECTOR (all->count) {
        const vec3 *d = &all->at[i].direction;
        // vec3 sky = mix(first, second, FADE);
        vec3 color = scale3(all->color[i], second ? 1 - given.fade : 1);
        if (second) color = add_share(color, second[i], given.fade);
        // sky = mix(sky, FOG_COLOR, clamp(FOG_HEIGHT - d.y, 0.0, 1.0));
        color = mix3(color, lanes3(given.fog_color), saturate(given.fog_height - d->y));
        if (given.fancy) {
            // float glow = clamp(1.0 / (distance(normalize(SUN), d) * SUN_FALLOFF), 0.01, 1.0);
            vfloat glow = 1 / (distance3(lanes3(given.sun), *d) * given.sun_falloff);
            // color = vec4(sky + glow * SUN_COLOR * SUN_POWER, 1.0);
            color = add_share(color, sunlight, clamp(glow, 0.01f, 1));
        }
        all->color[i] = color;
    }
}

/* From the span's views to its colours. */
LANE_FN void paint_sky(span *all, const params *p) {
    vec3 second[SPAN_VECTORS];
    // vec3 first = texture(iChannel0, turned(d, ANGLE + SPIN * iTime)).rgb;
    paint_layer(all->color, all, p, &p->layers[0]);
    // vec3 second = texture(iChannel1, turned(d, ANGLE2 + SPIN2 * iTime)).rgb;
    if (p->layer_count == 2) paint_layer(second, all, p, &p->layers[1]);
    add_fog_and_sun(all, p->layer_count == 2 ? second : NULL, p);
}

LANE_FN void paint_span(span *all, const params *p) {
    enum { HALF = SPAN_VECTORS / 2 };
    // vec3 d = normalize(vec3(screen * tan(radians(FOV) / 2.0), 1.0));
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

FRAG_QUADS_ENTRY(SKY_FLAGS)
FRAG_ONCE(const frag_shader frag_sky_painter = {FRAG_SHADER_VERSION, "skybox", .flags = SKY_FLAGS,
                                                .params_size = sizeof(params),
                                                .shade = FRAG_EACH_TARGET(shade_sky),
                                                .shade_quads = FRAG_EACH_TARGET(frag_shade_quads)};)
